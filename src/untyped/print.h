/* A cJSON tree as text that reads back as the same tree. */
#ifndef RC_UNTYPED_PRINT_H
#define RC_UNTYPED_PRINT_H

#include <cjson/cJSON.h>

#include "base/report.h"

/**
 * Appends `tree` and a line break. An array or object that holds no others takes one line. False
 * after a fault, which goes in `report` at `place`. `place` may be NULL.
 */
bool rc_untyped_print(rc_buffer *into, const cJSON *tree, const rc_place *place,
                      rowcast_report *report);

#endif

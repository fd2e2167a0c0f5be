/*
 * cJSON trees, built from our tokenizer. The caller frees them with cJSON_Delete.
 *
 * A number that a double would change (an integer past 2^53, or one too large to be finite) becomes
 * a raw node with its text. Members of one name are all kept.
 */
#ifndef RC_BASE_JSON_TREE_H
#define RC_BASE_JSON_TREE_H

#include <cjson/cJSON.h>

#include "base/json.h"
#include "base/report.h"

/** The node for a number as JSON spells it. NULL if memory ran out. */
cJSON *rc_json_tree_number(rc_text number, rc_heap *heap);

/**
 * Reads the one value that `json` holds, to its end. NULL after a fault, which goes in `report`, in
 * the file at `place`.
 */
cJSON *rc_json_tree(rc_json *json, const rc_place *place, rowcast_report *report);

#endif

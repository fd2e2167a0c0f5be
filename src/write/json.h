/* Values as compact JSON, with every field under its schema name. */
#ifndef RC_WRITE_JSON_H
#define RC_WRITE_JSON_H

#include <rowcast/lookup.h>

#include "write/line.h"
#include "write/output.h"

/** Appends one value of any type. A ref is its key. A failed load's lost values are null. */
void rc_write_json(rc_buffer *into, const rowcast_type *type, const void *value);

/** A struct's line, which speeds up rc_write_json_by. NULL if memory runs out. */
const rc_line *rc_json_line(rc_arena *arena, const rowcast_type *type);

/**
 * rc_write_json for reading back: a field is spelled so that its @none and default give its value.
 * `line` is for the structs in the value, or NULL.
 */
void rc_write_json_by(rc_buffer *into, const rowcast_type *type, const void *value,
                      const rc_line *line);

#endif

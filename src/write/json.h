/* Values as compact JSON, with every field under its schema name. */
#ifndef RC_WRITE_JSON_H
#define RC_WRITE_JSON_H

#include <rowcast/lookup.h>

#include "write/output.h"

/** Appends one value of any type. A ref is its key. A failed load's lost values are null. */
void rc_write_json(rc_buffer *into, const rowcast_type *type, const void *value);

/** The same, for reading back: a field is spelled so that its @none and default give its value. */
void rc_write_json_data(rc_buffer *into, const rowcast_type *type, const void *value);

/** Writes an array with a record on each line, or a singleton's one object. */
void rc_write_json_table(rc_output *output, const rowcast_table_info *table,
                         const rowcast_table *rows, unsigned threads);

#endif

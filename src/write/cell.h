/* One value as the text of a cell or an attribute: a scalar, packed text or JSON. */
#ifndef RC_WRITE_CELL_H
#define RC_WRITE_CELL_H

#include "write/line.h"
#include "write/writer.h"

/** A value, with the field whose attributes it is read under. */
typedef struct rc_datum {
    const rowcast_field *field;
    const rowcast_type *type; /**< The field's, or that of an element inside it. */
    const void *value;        /**< NULL if this record has nothing here. */
} rc_datum;

typedef enum rc_written {
    RC_WROTE_NOTHING,
    RC_WROTE_NUMBER,
    RC_WROTE_BOOLEAN,
    RC_WROTE_DATETIME,
    RC_WROTE_WORDS, /**< Text that means the same with spaces around it. */
    RC_WROTE_STRING /**< Text that must stay exactly as it is. */
} rc_written;

static inline const rowcast_type *rc_without_optional(const rowcast_type *type)
{
    return type->kind == ROWCAST_OPTIONAL ? type->element : type;
}

static inline bool rc_is_nested(const rowcast_type *type)
{
    return rc_without_optional(type)->kind > ROWCAST_REF;
}

/** Whether the source leaves numbers spelled as in JSON, and clear of its separator. */
static inline bool rc_has_usual_numbers(const rc_writer *writer)
{
    return !writer->source->decimal && !writer->source->separator;
}

/** How many separators it takes to pack the field's whole value, or SIZE_MAX if it lacks some. */
size_t rc_packed_levels(const rowcast_field *field);

static inline bool rc_packs(const rowcast_field *field)
{
    return rc_packed_levels(field) != SIZE_MAX;
}

/**
 * Appends the datum's text, with no quoting. Nested values are packed under @sep, and else JSON,
 * for which `json` may be the line of the structs in them.
 */
rc_written rc_write_cell(const rc_writer *writer, rc_buffer *into, const rc_datum *datum,
                         const rc_line *json);

#endif

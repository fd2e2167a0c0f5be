/*
 * The quick way to write a record's plain scalars, for every text format.
 *
 * A line has a step for each field or column. A step writes fixed text, a value that needs no
 * escaping, and fixed text again. The format itself writes whatever a step declines, and all of
 * a record whose line is NULL.
 */
#ifndef RC_WRITE_LINE_H
#define RC_WRITE_LINE_H

#include <rowcast/descriptors.h>

#include "base/text.h"

/** The bytes that a format must escape besides control characters. Repeat one to fill it. */
typedef struct rc_marks {
    char bytes[5];
} rc_marks;

/** Whether `text` holds a mark or a control character. It may read 15 bytes past the end. */
bool rc_has_marks(rc_text text, const rc_marks *marks);

/** All zeroes is a step that always declines. */
typedef struct rc_line_step {
    char lead[32];
    char trail[2];
    uint8_t lead_length;
    uint8_t trail_length;
    uint8_t kind;    /**< Of the scalar. */
    bool is_wrapped; /**< That lies in an optional or behind a ref. */
    const rowcast_type *type;
    size_t offset;
    const struct rc_line *inner; /**< For a field with structs in it: theirs. Or NULL. */
} rc_line_step;

typedef struct rc_line {
    rc_line_step *steps; /**< One more, which always declines, ends them. */
    rc_marks marks;
    bool is_bare; /**< Strings have no quotes, so they must start and end harmlessly. */
} rc_line;

/** A step for the field, which lies `offset` bytes into a record. */
rc_line_step rc_line_step_of(const rowcast_field *field, size_t offset, const char *lead,
                             const char *trail);

/** How a format spells a field: `before`, its name, `between`, its value and `after`. */
typedef struct rc_spelling {
    const char *before;
    const char *between;
    const char *after;
    const char *quote; /**< Stands on both sides of a string or an enum's name. */
    rc_marks marks;
} rc_spelling;

/** The line of a struct's fields. NULL if memory runs out, which costs only time. */
const rc_line *rc_line_of(rc_arena *arena, const rowcast_type *type, const rc_spelling *spelling);

/** The line for the structs in a field. `line` may be NULL. */
static inline const rc_line *rc_line_inner(const rc_line *line, size_t field)
{
    return line ? line->steps[field].inner : NULL;
}

size_t rc_line_run(const rc_line *line, size_t first, const void *record, rc_buffer *into);

/** Appends the steps from `first` on. Returns the one that declined, or their count. */
static inline size_t rc_line_write(const rc_line *line, size_t first, const void *record,
                                   rc_buffer *into)
{
    return line && line->steps[first].type ? rc_line_run(line, first, record, into) : first;
}

#endif

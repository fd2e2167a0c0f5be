/*
 * The quick way to write a record's plain scalars, for every text format.
 *
 * A line has a step for each field or column. A step writes fixed text, a value that needs no
 * escaping, and fixed text again. The format itself writes whatever a step declines.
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
    bool takes_empty; /**< Whether it writes an empty string. */
    const rowcast_type *type;
    size_t offset;
} rc_line_step;

typedef struct rc_line {
    rc_line_step *steps;
    size_t count;
    rc_marks marks;
    bool is_bare; /**< Strings have no quotes, so they must start and end harmlessly. */
} rc_line;

/** A step for the value `offset` bytes into a record. `lead` is NULL if it could not be made. */
rc_line_step rc_line_step_of(const rowcast_type *type, size_t offset, const char *lead,
                             const char *trail);

/** Appends the steps from `first` on. Returns the one that declined, or `count`. */
size_t rc_line_write(const rc_line *line, size_t first, const void *record, rc_buffer *into);

#endif

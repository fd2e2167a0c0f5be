/* The value rules for scalars: from a cell in any form to a key of a type. */
#ifndef RC_RECORD_SCALAR_H
#define RC_RECORD_SCALAR_H

#include "base/number.h"
#include "record/cell.h"
#include "record/value.h"
#include "schema/names.h"

typedef struct rc_scalar_reader {
    const rowcast_type *type; /**< A scalar, enum or flags. */
    const rc_names *names;    /**< Of an enum or flags. */
    const char *format;       /**< `@format` */
    const char *separator;    /**< Parts flags as `,` and `|` do. Or NULL. */
    char decimal;             /**< `decimal:` */
    bool semicolons;          /**< The grid's separator is a semicolon. */
    bool terse;               /**< Nobody will read the complaint, so spare the suggestion. */

    /* What reading gives. */
    rc_text text; /**< A string's value. It may lie in `digits`. */
    char digits[RC_NUMBER_SIZE];
    rowcast_code code; /**< If it failed: why. */
    char complaint[512];
} rc_scalar_reader;

/** Reads a cell that is not empty. A string is left in `reader->text`, and not in `key`. */
bool rc_scalar_read(rc_scalar_reader *reader, const rc_cell *cell, rowcast_key *key);

/** Reads text from a schema or a command line. A string is borrowed. */
bool rc_scalar_read_plain(rc_scalar_reader *reader, const char *text, rowcast_key *key);

/** The same cell in a form that has text, which is written to `digits` if need be. */
rc_cell rc_cell_with_text(const rc_cell *cell, char *digits);

/** Whether a cell is one of a field's `@none` values, as written or as a number. */
bool rc_is_none(const rowcast_field *field, const rc_cell *cell, char decimal);

/**
 * Stores a key as a scalar, optional or ref. A ref gets a stand-in from `arena`. A string is not
 * copied. False if memory runs out.
 */
bool rc_key_store(rc_arena *arena, const rowcast_type *type, rowcast_key key, void *value);

#endif

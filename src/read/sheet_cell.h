/* What a sheet's `c` element means, once its type, formula and stored text are known. */
#ifndef RC_READ_SHEET_CELL_H
#define RC_READ_SHEET_CELL_H

#include "read/workbook_parts.h"

typedef enum rc_stored_type {
    RC_STORED_NUMBER,
    RC_STORED_SHARED,
    RC_STORED_INLINE,
    RC_STORED_STRING, /**< A formula's text. */
    RC_STORED_BOOLEAN,
    RC_STORED_DATE,
    RC_STORED_ERROR,
    RC_STORED_UNKNOWN
} rc_stored_type;

typedef struct rc_stored {
    rc_stored_type type;
    bool has_formula;
    bool has_value; /**< It has a `v` or an `is`, though perhaps an empty one. */
    bool is_rich;   /**< It has an `is`, whose escapes are decoded already. */
} rc_stored;

/** The type that a cell's `t` attribute names. */
rc_stored_type rc_stored_type_of(rc_text name);

/**
 * Makes the cell whose stored text is `markup->text`. Unless it is a shared string, the cell's own
 * text lasts only as long as that does. A fault stops the parse.
 */
rc_cell rc_stored_cell(rc_workbook *workbook, rc_markup *markup, const rc_stored *stored);

#endif

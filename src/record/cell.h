/* One value as a reader found it, before anything is known of its type. */
#ifndef RC_RECORD_CELL_H
#define RC_RECORD_CELL_H

#include "base/text.h"

/** Where a value comes from, which decides the rules that it is read by. */
typedef enum rc_form {
    RC_FORM_CELL,        /**< An unquoted cell or a sheet's text, already trimmed. */
    RC_FORM_QUOTED,      /**< A quoted cell or SQL text: a string keeps its spaces. */
    RC_FORM_TEXT,        /**< XML element text or a name, already trimmed. */
    RC_FORM_ATTRIBUTE,   /**< An XML attribute: a string keeps its spaces. */
    RC_FORM_JSON_STRING, /**< A string is kept as it is, even when empty. */
    RC_FORM_NUMBER,      /**< The text of a number whose decimal mark is known to be a point. */
    RC_FORM_SERIAL_1900, /**< A sheet's number: exact to 15 digits, and perhaps a date. */
    RC_FORM_SERIAL_1904, /**< The same in a workbook whose dates count from 1904. */
    RC_FORM_BOOLEAN,     /**< "true" or "false", stored as a boolean. */
    RC_FORM_BROKEN,      /**< No value: the text says why, and is the error if the cell is read. */
    RC_FORM_NULL,        /**< This and the forms below have no text, and a `length` of 0. */
    RC_FORM_SIGNED,
    RC_FORM_UNSIGNED,
    RC_FORM_REAL,
    RC_FORM_SINGLE /**< A `real` that was stored as a float. */
} rc_form;

/** Every cell that a merge covers holds the value of its top-left one, and these flags. */
enum { RC_MERGED_FROM_LEFT = 1, RC_MERGED_FROM_ABOVE = 2 };

/** This many bytes can be read past the end of text that is said to be padded. */
#define RC_CELL_PADDING 32

/** Text is borrowed, valid UTF-8 with no NUL, LF for line breaks, and RC_MAX_VALUE at most. */
typedef struct rc_cell {
    union {
        const char *text; /**< Never NULL in the forms that have text. */
        int64_t integer;
        double real;
    };
    uint32_t length;
    uint8_t form;
    uint8_t merged;
} rc_cell;

static inline rc_cell rc_cell_of(rc_text text, rc_form form)
{
    return (rc_cell){.text = text.data, .length = (uint32_t)text.length, .form = (uint8_t)form};
}

/** An empty cell of a grid. */
#define RC_EMPTY_CELL ((rc_cell){.text = ""})

/** "" for the forms that have no text. */
static inline rc_text rc_cell_text(const rc_cell *cell)
{
    return (rc_text){cell->form < RC_FORM_NULL ? cell->text : "", cell->length};
}

static inline bool rc_cell_is_empty(const rc_cell *cell)
{
    return cell->length == 0 && cell->form <= RC_FORM_NULL;
}

/** One row of a text file, a sheet or a query. */
typedef struct rc_row {
    const rc_cell *cells;
    size_t count;
    uint32_t number; /**< From 1. Empty rows count, but need not be handed on. */
    uint32_t line;   /**< Differs from `number` below a cell with a line break in it. */
} rc_row;

/** Takes a row, which lasts for the call. Returns false to stop the reader. */
typedef bool rc_row_fn(void *context, const rc_row *row);

#endif

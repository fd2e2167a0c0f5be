/* What a sheet's `c` element means, once its type, formula and stored text are known. */
#include "read/sheet_cell.h"

#include "base/datetime.h"
#include "base/number.h"
#include "read/sheet_merges.h"

#define RECALCULATE "open the workbook in a spreadsheet program, recalculate it and save it"

rc_stored_type rc_stored_type_of(rc_text name)
{
    if (name.length == 1) {
        switch (name.data[0]) {
        case 's': return RC_STORED_SHARED;
        case 'n': return RC_STORED_NUMBER;
        case 'b': return RC_STORED_BOOLEAN;
        case 'd': return RC_STORED_DATE;
        case 'e': return RC_STORED_ERROR;
        default: return RC_STORED_UNKNOWN;
        }
    }
    if (rc_text_is(name, "inlineStr"))
        return RC_STORED_INLINE;
    if (rc_text_is(name, "str"))
        return RC_STORED_STRING;
    return name.length ? RC_STORED_UNKNOWN : RC_STORED_NUMBER;
}

static rc_text stored_text(const rc_markup *markup)
{
    return (rc_text){markup->text.size ? markup->text.data : "", markup->text.size};
}

static rc_cell replaced(rc_markup *markup, rc_form form, const char *lead, const char *text)
{
    markup->text.size = 0;
    rc_buffer_printf(&markup->text, "%s%s", lead, text);
    return rc_cell_of(stored_text(markup), form);
}

static rc_cell broken(const char *message)
{
    return rc_cell_of(rc_text_of(message), RC_FORM_BROKEN);
}

static rc_cell text_cell(rc_markup *markup, bool has_escapes)
{
    if (has_escapes)
        rc_text_unescape(&markup->text, 0);
    rc_form form = rc_text_finish(&markup->text, 0);
    return rc_cell_of(stored_text(markup), form);
}

static rc_cell shared_cell(rc_workbook *workbook, rc_markup *markup, rc_text number)
{
    if (RC_UNLIKELY(workbook->strings_part != RC_NO_PART)) {
        if (!rc_strings_read(&workbook->strings, &workbook->archive, workbook->strings_part)) {
            rc_sax_stop(&markup->sax);
            return RC_EMPTY_CELL;
        }
        workbook->strings_part = RC_NO_PART;
    }
    rc_cell cell = RC_EMPTY_CELL;
    if (RC_UNLIKELY(!rc_strings_get(&workbook->strings, rc_read_index(number), &cell)))
        rc_sax_fail(&markup->sax, ROWCAST_CODE_SYNTAX, "there is no shared string %s",
                    rc_quote(number).text);
    return cell;
}

static rc_cell boolean_cell(rc_markup *markup, rc_text text)
{
    if (rc_text_is(text, "1") || rc_text_is(text, "true"))
        return rc_cell_of(rc_text_of("true"), RC_FORM_BOOLEAN);
    if (rc_text_is(text, "0") || rc_text_is(text, "false"))
        return rc_cell_of(rc_text_of("false"), RC_FORM_BOOLEAN);
    return replaced(markup, RC_FORM_BROKEN, "the cell is neither true nor false, but ",
                    rc_quote(text).text);
}

static rc_cell error_cell(rc_markup *markup, rc_text text)
{
    rc_phrase quoted = rc_quote(text);
    quoted.text[strlen(quoted.text) - 1] = '\0';
    return replaced(markup, RC_FORM_BROKEN, "the cell holds the error ", quoted.text + 1);
}

/* A time was a fraction of a day before it was text, so it may end in `59.99999999997`. */
static rc_cell date_cell(rc_markup *markup, rc_text text)
{
    const size_t to_milliseconds = strlen("2024-01-31T08:00:00.000");
    size_t end = to_milliseconds;
    while (end < text.length && rc_is_digit(text.data[end]))
        end++;
    int64_t milliseconds;
    if (end > to_milliseconds && text.data[to_milliseconds - 4] == '.' &&
        (end == text.length || rc_text_is(rc_text_after(text, end), "Z")) &&
        rc_read_datetime((rc_text){text.data, to_milliseconds}, NULL, &milliseconds) ==
            RC_DATETIME_OK) {
        char rounded[RC_NUMBER_SIZE];
        rc_write_datetime(milliseconds + (text.data[to_milliseconds] >= '5'), rounded);
        return replaced(markup, RC_FORM_CELL, "", rounded);
    }
    return text_cell(markup, false);
}

/* Why a formula's stored text is not its result, or NULL if it is. */
static const char *doubt_about(const rc_workbook *workbook, const rc_stored *stored, rc_text text)
{
    bool may_be_empty = stored->type == RC_STORED_STRING || stored->type == RC_STORED_INLINE;
    if (!stored->has_value || (!text.length && !may_be_empty))
        return "the formula has no stored result; " RECALCULATE;
    /* A library that cannot calculate stores one of these, and asks to be recalculated. */
    if (workbook->uncalculated &&
        (!text.length || (stored->type == RC_STORED_NUMBER && rc_text_is(text, "0"))))
        return "the formula has no stored result, only a placeholder; " RECALCULATE;
    return NULL;
}

rc_cell rc_stored_cell(rc_workbook *workbook, rc_markup *markup, const rc_stored *stored)
{
    rc_text text = rc_text_trim(stored_text(markup));
    const char *doubt = stored->has_formula ? doubt_about(workbook, stored, text) : NULL;
    if (doubt)
        return broken(doubt);
    if (!text.length)
        return stored->type == RC_STORED_ERROR ? broken("the cell holds an error") : RC_EMPTY_CELL;

    switch (stored->type) {
    case RC_STORED_NUMBER:
        return rc_cell_of(text, workbook->epoch_1904 ? RC_FORM_SERIAL_1904 : RC_FORM_SERIAL_1900);
    case RC_STORED_SHARED: return shared_cell(workbook, markup, text);
    case RC_STORED_INLINE:
    case RC_STORED_STRING: return text_cell(markup, !stored->is_rich);
    case RC_STORED_BOOLEAN: return boolean_cell(markup, text);
    case RC_STORED_DATE: return date_cell(markup, text);
    case RC_STORED_ERROR: return error_cell(markup, text);
    default: return broken("the cell has an unknown type");
    }
}

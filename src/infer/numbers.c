/* Which type of number holds all of a column without loss, if any does. */
#include "base/json_tree.h"
#include "infer/sketch.h"

typedef struct numbers {
    rc_scalar_reader reader;
    int64_t lowest;
    uint64_t highest;
    bool has_real;
    bool needs_double;
    bool is_ambiguous;
    bool has_point; /**< Some value can only have a decimal point. */
    bool has_comma;
    const rc_datum *as_list; /**< A value that could also be a list, such as `100,200`. */
    bool is_no_list;         /**< Another one shows that they are not. */
    const char *loss;        /**< What a number would lose, if the values look like numbers. */
} numbers;

static bool has_byte(rc_text text, char byte)
{
    return memchr(text.data, byte, text.length) != NULL;
}

static bool lose(numbers *found, const char *what)
{
    found->loss = what;
    return false;
}

static bool add_integer(numbers *found, int64_t value)
{
    found->lowest = RC_MIN(found->lowest, value);
    found->highest = value > 0 ? RC_MAX(found->highest, (uint64_t)value) : found->highest;
    return true;
}

static size_t significant_digits(rc_text text)
{
    size_t count = 0;
    size_t zeros = 0;
    for (size_t i = 0; i < text.length && rc_lower(text.data[i]) != 'e'; i++) {
        if (text.data[i] == '0') {
            zeros += count > 0;
        } else if (rc_is_digit(text.data[i])) {
            count += zeros + 1;
            zeros = 0;
        }
    }
    return count;
}

/** Whether the float nearest to `value` is written as `value` is. */
static bool fits_float(double value, rc_text text)
{
    double size = value < 0 ? -value : value;
    if (size > 1e30 || (size < 1e-30 && size > 0))
        return false;
    if (text.length <= 6 || significant_digits(text) <= 6)
        return true;
    char digits[RC_NUMBER_SIZE];
    rc_text written = {digits, rc_write_real((float)value, true, digits)};
    double again = 0;
    rc_read_real(written, (rc_number_style){.decimal = '.'}, false, &again);
    return again == value;
}

static bool add_real(numbers *found, double value, rc_text text)
{
    if (text.length > 17 && significant_digits(text) > 17)
        return lose(found, "digits");
    found->has_real = true;
    found->needs_double = found->needs_double || !fits_float(value, text);
    return true;
}

/** False for what reads as a number, but whose spelling means more: `007`, `+4420…`, `1E15`. */
static bool is_only_a_number(numbers *found, rc_text text)
{
    bool has_plus = rc_text_skip(&text, "+");
    rc_text_skip_minus(&text);
    rc_text digits = rc_text_take_digits(&text);
    if (digits.length > 1 && digits.data[0] == '0')
        return lose(found, "its leading zero");
    if (has_plus && !has_byte(text, '.') && digits.length + text.length > 6)
        return lose(found, "its plus sign");
    if (text.length > 2 && rc_lower(text.data[0]) == 'e' && rc_is_digit(text.data[1]))
        return lose(found, "its spelling");
    return true;
}

/** Notes whether commas or spaces in a number could part a list instead. */
static void weigh_as_list(numbers *found, const rc_datum *value)
{
    rc_text text = rc_datum_text(value);
    char mark = has_byte(text, ',') ? ',' : ' ';
    if (!has_byte(text, mark))
        return;
    found->as_list = value;
    found->is_no_list |= mark == ',' && (found->reader.semicolons || text.data[0] == '0');
    while (text.length) {
        rc_text part = rc_text_take_until(&text, mark);
        int64_t integer;
        const char *end = part.data + part.length;
        found->is_no_list |= rc_scan_integer(part.data, end, &integer) != end;
    }
}

static bool add_spelled(numbers *found, const rc_datum *value)
{
    rc_text text = rc_datum_text(value);
    rowcast_key key;
    if (value->cell.form == RC_FORM_BROKEN || rc_text_trim(text).length != text.length)
        return false;
    text = rc_text_trim_blanks(text);
    bool by_point = rc_read_real(text, (rc_number_style){.decimal = '.'}, false, &key.real) == 0;
    bool by_comma = rc_read_real(text, (rc_number_style){.decimal = ','}, false, &key.real) == 0;
    if (value->cell.form < RC_FORM_NUMBER && (by_point || by_comma)) {
        if (!is_only_a_number(found, text))
            return false;
        found->has_point |= !by_comma;
        found->has_comma |= !by_point;
        weigh_as_list(found, value);
    }
    /* `12.0` is an integer by the rules, but says that its column holds floats. */
    char mark = found->reader.decimal == ',' || !by_point ? ',' : '.';
    bool is_serial = rc_datum_is_serial(value);
    bool is_real = value->cell.form >= RC_FORM_REAL || (!is_serial && has_byte(text, mark));
    if (!is_real && rc_reads_as(ROWCAST_I64, value, &found->reader, &key))
        return add_integer(found, key.integer);
    if (!is_real && rc_reads_as(ROWCAST_U64, value, &found->reader, &key)) {
        found->highest = RC_MAX(found->highest, (uint64_t)key.integer);
        return true;
    }
    if (!rc_reads_as(ROWCAST_F64, value, &found->reader, &key)) {
        found->is_ambiguous |= found->reader.code == ROWCAST_CODE_AMBIGUOUS;
        return found->reader.code == ROWCAST_CODE_AMBIGUOUS;
    }
    if (!is_real && !is_serial && (key.real >= 1e18 || key.real <= -1e18) && !has_byte(text, 'e') &&
        !has_byte(text, 'E'))
        return lose(found, "digits");
    return add_real(found, key.real, found->reader.text);
}

/** False if it is no number. Plain ones, which most are, go a short way. */
static bool add_number(numbers *found, const rc_datum *value)
{
    const rc_cell *cell = &value->cell;
    if (cell->form == RC_FORM_SIGNED)
        return add_integer(found, cell->integer);
    if (cell->form > RC_FORM_SERIAL_1904 || (rc_datum_is_serial(value) && cell->length > 15))
        return add_spelled(found, value);
    const char *end = cell->text + cell->length;
    int64_t integer = 0;
    double real = 0;
    const char *whole_end = rc_scan_integer(cell->text, end, &integer);
    if (whole_end == end)
        return add_integer(found, integer);
    bool is_plain = whole_end && *whole_end == '.' && !found->reader.semicolons &&
                    found->reader.decimal != ',' && !rc_datum_is_serial(value);
    if (!is_plain || rc_scan_real(cell->text, end, false, &real) != end)
        return add_spelled(found, value);
    found->has_point |= cell->form < RC_FORM_NUMBER;
    return add_real(found, real, rc_cell_text(cell));
}

/** Whether 0 and 1 under this name say no and yes. */
static bool names_a_truth(rc_text words)
{
    rc_text last = rc_last_word(words);
    return rc_starts_with(words, "is has can allow allows should enable show hide") ||
           rc_word_is_in(last, "enabled disabled active visible hidden locked unlocked required") ||
           (last.length > 5 && rc_text_is(rc_text_after(last, last.length - 4), "able"));
}

static rowcast_kind as_text(rc_sketch_field *field, const char *why)
{
    field->note = why;
    return ROWCAST_STRING;
}

static rowcast_kind narrowest(const numbers *found, rc_sketch_field *field, rowcast_kind declared)
{
    uint64_t largest = RC_MAX(found->highest, 0 - (uint64_t)found->lowest);
    bool is_real = found->has_real || declared == ROWCAST_F32 || declared == ROWCAST_F64;
    if (is_real ? largest > (uint64_t)RC_LARGEST_EXACT
                : found->highest > INT64_MAX && found->lowest < 0)
        return as_text(field, "Text: no one type of number holds all of these exactly.");
    if (is_real)
        return found->needs_double || largest > 1 << 24 || declared == ROWCAST_F64 ? ROWCAST_F64
                                                                                   : ROWCAST_F32;
    if (found->highest > INT64_MAX)
        return ROWCAST_U64;
    bool is_wide = found->highest > INT32_MAX || found->lowest < INT32_MIN;
    return is_wide || declared == ROWCAST_I64 ? ROWCAST_I64 : ROWCAST_I32;
}

rowcast_kind rc_kind_of_numbers(rc_typing *typing, rc_sketch_field *field, rc_data values,
                                rowcast_kind declared)
{
    numbers found = {.reader = {.decimal = typing->table->decimal, .terse = true}};
    found.reader.semicolons = typing->grid == RC_GRID_SEMICOLONS;
    for (size_t i = 0; i < values.count; i++) {
        if (add_number(&found, rc_data_at(values, i)))
            continue;
        if (found.loss)
            field->note = RC_PRINT(typing->store, "Text: as a number, %s would lose %s.",
                                   rc_quote(rc_datum_text(values.items[i])).text, found.loss);
        return ROWCAST_STRING;
    }
    if (found.has_point && found.has_comma)
        return ROWCAST_STRING;
    if (found.as_list && !found.is_no_list)
        return as_text(field, RC_PRINT(typing->store, "Text: %s could be one number or a list.",
                                       rc_quote(rc_datum_text(found.as_list)).text));
    typing->met_point |= found.has_point;
    typing->met_comma |= found.has_comma;
    typing->met_ambiguous |= found.is_ambiguous;
    if (found.is_ambiguous)
        return as_text(field, "Text: these are numbers once the source names their decimal: mark.");
    if (found.has_real && rc_ends_in(field->words, "version ver"))
        return as_text(field, "Text: as versions, 1.1 and 1.10 would differ.");
    if (!found.has_real && found.lowest == 0 && found.highest <= 1 &&
        (declared == ROWCAST_OPTIONAL ? names_a_truth(field->words) : declared == ROWCAST_BOOL))
        return ROWCAST_BOOL;
    return narrowest(&found, field, declared);
}

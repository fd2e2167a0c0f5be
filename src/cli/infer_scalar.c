/* Choosing the scalar type of a column. Whether a value fits is for the library's rules to say. */
#include "base/datetime.h"
#include "base/json_tree.h"
#include "cli/infer.h"
#include "record/scalar.h"

#define MOST_MEMBERS 24
#define LONGEST_MEMBER 32

typedef struct column {
    rc_typing *typing;
    rc_sketch_field *field;
    rc_text words; /**< Of its name. */
    rc_data values;
} column;

static bool reads_as(rowcast_kind kind, const rc_datum *value, rc_scalar_reader *reader,
                     rowcast_key *key)
{
    reader->type = &rc_scalar_types[kind];
    return rc_scalar_read(reader, &value->cell, key);
}

static bool is_serial(const rc_datum *value)
{
    return value->cell.form == RC_FORM_SERIAL_1900 || value->cell.form == RC_FORM_SERIAL_1904;
}

static bool has_byte(rc_text text, char byte)
{
    return memchr(text.data, byte, text.length) != NULL;
}

bool rc_datum_is_number(const rc_datum *datum)
{
    double real = 0;
    return datum->cell.form > RC_FORM_NULL ||
           rc_read_real(rc_datum_text(datum), (rc_number_style){0}, false, &real) !=
               RC_NUMBER_INVALID;
}

const char *rc_why_unreadable(const rc_sketch_type *type, const rc_datum *value)
{
    rc_scalar_reader reader = {0};
    rowcast_key key;
    if (value->cell.form == RC_FORM_BROKEN)
        return value->cell.text;
    if (type->kind == ROWCAST_STRING && is_serial(value) &&
        !reads_as(ROWCAST_STRING, value, &reader, &key))
        return "a number among its text has more than the 15 digits that a spreadsheet keeps";
    return NULL;
}

/** What a row of types says that the column holds. ROWCAST_OPTIONAL if it says nothing known. */
static rowcast_kind declared_kind(const column *self)
{
    static const struct {
        const char *words;
        rowcast_kind kind;
    } kinds[] = {
        {"bool boolean", ROWCAST_BOOL},      {"int integer int32 i32 uint short byte", ROWCAST_I32},
        {"long int64 i64", ROWCAST_I64},     {"float float32 f32", ROWCAST_F32},
        {"double float64 f64", ROWCAST_F64}, {"string str text", ROWCAST_STRING},
        {"datetime date", ROWCAST_DATETIME}};
    if (!self->field->declared.length)
        return ROWCAST_OPTIONAL;
    rc_text words = rc_words_of(self->typing->store, self->field->declared);
    for (size_t i = 0; i < RC_COUNT(kinds); i++)
        if (rc_word_is_in(words, kinds[i].words))
            return kinds[i].kind;
    return ROWCAST_OPTIONAL;
}

/* Numbers ---------------------------------------------------------------------------------- */

typedef struct numbers {
    rc_scalar_reader reader;
    int64_t lowest;
    uint64_t highest;
    bool has_zero;
    bool has_real;
    bool needs_double;
    bool is_ambiguous;
    bool has_point; /**< Some value can only have a decimal point. */
    bool has_comma;
    const rc_datum *as_list; /**< A value that could also be a list, such as `100,200`. */
    bool is_no_list;         /**< Another one shows that they are not. */
    const char *loss;        /**< What a number would lose, if the values look like numbers. */
} numbers;

static bool add_integer(numbers *found, int64_t value)
{
    found->has_zero |= value == 0;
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
    double again;
    return rc_read_real(written, (rc_number_style){.decimal = '.'}, false, &again) ==
               RC_NUMBER_OK &&
           again == value;
}

static bool add_real(numbers *found, double value, rc_text text)
{
    if (text.length > 17 && significant_digits(text) > 17) {
        found->loss = "digits";
        return false;
    }
    found->has_real = true;
    found->needs_double = found->needs_double || !fits_float(value, text);
    return true;
}

/** Text that the rules read as a number, but whose spelling means more: `007`, `+4420…`, `1E15`. */
static bool is_code(numbers *found, rc_text text)
{
    bool has_plus = rc_text_skip(&text, "+");
    rc_text_skip_minus(&text);
    rc_text digits = rc_text_take_digits(&text);
    if (digits.length > 1 && digits.data[0] == '0')
        found->loss = "its leading zero";
    else if (has_plus && !has_byte(text, '.') && digits.length + text.length > 6)
        found->loss = "its plus sign";
    else if (text.length > 2 && rc_lower(text.data[0]) == 'e' && rc_is_digit(text.data[1]))
        found->loss = "its spelling";
    return found->loss != NULL;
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
    double real = 0;
    if (value->cell.form == RC_FORM_BROKEN || rc_text_trim(text).length != text.length)
        return false;
    bool by_point = rc_read_real(text, (rc_number_style){.decimal = '.'}, false, &real) == 0;
    bool by_comma = rc_read_real(text, (rc_number_style){.decimal = ','}, false, &real) == 0;
    if (value->cell.form < RC_FORM_NUMBER && (by_point || by_comma)) {
        if (is_code(found, text))
            return false;
        found->has_point |= !by_comma;
        found->has_comma |= !by_point;
        weigh_as_list(found, value);
    }
    /* `12.0` is an integer by the rules, but says that its column holds floats. */
    char mark = found->reader.decimal == ',' || !by_point ? ',' : '.';
    bool is_real = value->cell.form >= RC_FORM_REAL || (!is_serial(value) && has_byte(text, mark));
    if (!is_real && reads_as(ROWCAST_I64, value, &found->reader, &key))
        return add_integer(found, key.integer);
    if (!is_real && reads_as(ROWCAST_U64, value, &found->reader, &key)) {
        found->highest = RC_MAX(found->highest, (uint64_t)key.integer);
        return true;
    }
    if (!reads_as(ROWCAST_F64, value, &found->reader, &key)) {
        found->is_ambiguous |= found->reader.code == ROWCAST_CODE_AMBIGUOUS;
        return found->reader.code == ROWCAST_CODE_AMBIGUOUS;
    }
    if (!is_real && !is_serial(value) && (key.real >= 1e18 || key.real <= -1e18) &&
        !has_byte(text, 'e') && !has_byte(text, 'E')) {
        found->loss = "digits";
        return false;
    }
    return add_real(found, key.real, found->reader.text);
}

static bool add_number(numbers *found, const rc_datum *value)
{
    const rc_cell *cell = &value->cell;
    if (cell->form == RC_FORM_SIGNED)
        return add_integer(found, cell->integer);
    if (cell->form > RC_FORM_SERIAL_1904 || (is_serial(value) && cell->length > 15))
        return add_spelled(found, value);
    const char *end = cell->text + cell->length;
    int64_t integer = 0;
    double real = 0;
    if (rc_scan_integer(cell->text, end, &integer) == end)
        return add_integer(found, integer);
    bool is_plain = !found->reader.semicolons && found->reader.decimal != ',' &&
                    !is_serial(value) && has_byte(rc_cell_text(cell), '.');
    if (!is_plain || rc_scan_real(cell->text, end, false, &real) != end)
        return add_spelled(found, value);
    found->has_point |= cell->form < RC_FORM_NUMBER;
    return add_real(found, real, rc_cell_text(cell));
}

static void note_loss(const column *self, const rc_datum *value, const char *loss)
{
    char digits[RC_NUMBER_SIZE];
    rc_cell written = rc_cell_with_text(&value->cell, digits);
    self->field->note = rc_store_printf(self->typing->store, "Text: as a number, %s would lose %s.",
                                        rc_quote(rc_cell_text(&written)).text, loss);
}

static rowcast_kind kind_of_numbers(const column *self, const numbers *found)
{
    uint64_t largest = RC_MAX(found->highest, 0 - (uint64_t)found->lowest);
    if (found->has_real && largest <= (uint64_t)RC_LARGEST_EXACT)
        return found->needs_double || largest > 1 << 24 ? ROWCAST_F64 : ROWCAST_F32;
    if (found->has_real || (found->highest > INT64_MAX && found->lowest < 0)) {
        self->field->note = "Text: no one type of number holds all of these exactly.";
        return ROWCAST_STRING;
    }
    if (found->highest > INT64_MAX)
        return ROWCAST_U64;
    bool is_wide = found->highest > INT32_MAX || found->lowest < INT32_MIN;
    return is_wide || declared_kind(self) == ROWCAST_I64 ? ROWCAST_I64 : ROWCAST_I32;
}

/** Whether a column of nothing but 0 and 1 says yes and no. */
static bool are_truths(const column *self, const numbers *found)
{
    rc_text last = rc_last_word(self->words);
    if (declared_kind(self) != ROWCAST_OPTIONAL)
        return declared_kind(self) == ROWCAST_BOOL;
    if (rc_word_is_in(rc_first_word(self->words),
                      "is has can allow allows should enable show hide") ||
        rc_word_is_in(last, "enabled disabled active visible hidden locked unlocked required") ||
        (last.length > 5 && rc_text_is(rc_text_after(last, last.length - 4), "able")))
        return true;
    return found->has_zero && found->highest && self->values.count >= 8 &&
           !rc_is_plural(self->typing->store, self->field->spelling) &&
           !rc_has_any_word(self->words, "id type kind class mode state count number num level "
                                         "index slot order group min max x y z value first second "
                                         "third fourth flag sex gender side team size amount cost");
}

/** A sheet keeps a date as a number, so only the column's name tells. */
static bool holds_sheet_dates(const column *self)
{
    if (declared_kind(self) != ROWCAST_DATETIME &&
        !rc_word_is_in(rc_last_word(self->words), "date time at since until start end released "
                                                  "created updated expires deadline birthday"))
        return false;
    rc_scalar_reader reader = {0};
    for (size_t i = 0; i < self->values.count; i++) {
        rowcast_key day;
        /* From 1995 to 2049, and never a round count of seconds. */
        if (!is_serial(self->values.items[i]) ||
            !reads_as(ROWCAST_F64, self->values.items[i], &reader, &day) || day.real < 34700 ||
            day.real > 54800 || (day.real == (int)day.real && (int)day.real % 600 == 0))
            return false;
    }
    self->field->note = "By its name, these numbers are the sheet's dates.";
    return true;
}

/** ROWCAST_STRING if they are not all numbers. */
static rowcast_kind judge_numbers(const column *self)
{
    rc_typing *typing = self->typing;
    numbers found = {.reader = {.decimal = typing->table->decimal, .terse = true}};
    found.reader.semicolons = typing->grid == RC_GRID_SEMICOLONS;
    for (size_t i = 0; i < self->values.count; i++) {
        if (add_number(&found, self->values.items[i]))
            continue;
        if (found.loss)
            note_loss(self, self->values.items[i], found.loss);
        return ROWCAST_STRING;
    }
    if (found.has_point && found.has_comma)
        return ROWCAST_STRING;
    if (found.as_list && !found.is_no_list) {
        self->field->note =
            rc_store_printf(typing->store, "Text: %s could be one number or a list.",
                            rc_quote(rc_datum_text(found.as_list)).text);
        return ROWCAST_STRING;
    }
    typing->met_point |= found.has_point;
    typing->met_comma |= found.has_comma;
    typing->met_ambiguous |= found.is_ambiguous;
    if (found.is_ambiguous) {
        self->field->note = "Text: these are numbers once the source names their decimal: mark.";
        return ROWCAST_STRING;
    }
    if (found.has_real && rc_text_is(rc_last_word(self->words), "version")) {
        self->field->note = "Text: as versions, 1.1 and 1.10 would differ.";
        return ROWCAST_STRING;
    }
    found.has_real |= declared_kind(self) == ROWCAST_F32 || declared_kind(self) == ROWCAST_F64;
    found.needs_double |= declared_kind(self) == ROWCAST_F64;
    if (!found.has_real && found.lowest == 0 && found.highest <= 1 && are_truths(self, &found))
        return ROWCAST_BOOL;
    return holds_sheet_dates(self) ? ROWCAST_DATETIME : kind_of_numbers(self, &found);
}

/* Truths, dates and words ------------------------------------------------------------------ */

/** A column of nothing but `F`, or of `n` and `t`, is more likely one of codes. */
static bool holds_truths(const column *self, bool is_quoted)
{
    rc_scalar_reader reader = {0};
    char letters[2] = {0};
    for (size_t i = 0; i < self->values.count; i++) {
        rowcast_key truth;
        if (!reads_as(ROWCAST_BOOL, self->values.items[i], &reader, &truth) ||
            (is_quoted && reader.text.length == 1))
            return false;
        if (reader.text.length == 1 && !rc_is_digit(reader.text.data[0]))
            letters[truth.integer] = rc_lower(reader.text.data[0]);
    }
    return (!letters[0] && !letters[1]) || (letters[0] == 'f' && letters[1] == 't') ||
           (letters[0] == 'n' && letters[1] == 'y');
}

/** An offset from UTC would be lost, though the moment is kept. */
static bool has_offset(rc_text text)
{
    const char *colon = memchr(text.data, ':', text.length);
    rc_text time = colon ? rc_text_after(text, (size_t)(colon - text.data)) : rc_text_of("");
    return has_byte(time, '+') || has_byte(time, '-');
}

static bool all_are_dates(const column *self, const char *format)
{
    for (size_t i = 0; i < self->values.count; i++) {
        int64_t moment;
        const rc_datum *value = self->values.items[i];
        if (value->cell.form > RC_FORM_JSON_STRING ||
            rc_read_datetime(rc_datum_text(value), format, &moment) != RC_DATETIME_OK)
            return false;
    }
    return true;
}

static bool holds_dates(const column *self, bool takes_format)
{
    static const char *const formats[][2] = {{"%d/%m/%Y", "%m/%d/%Y"},
                                             {"%d-%m-%Y", "%m-%d-%Y"},
                                             {"%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"},
                                             {"%d/%m/%Y %T", "%m/%d/%Y %T"}};
    if (rc_text_is(rc_last_word(self->words), "version"))
        return false;
    if (all_are_dates(self, NULL)) {
        for (size_t i = 0; i < self->values.count && !self->field->note; i++)
            if (has_offset(rc_datum_text(self->values.items[i])))
                self->field->note = "Read as UTC. As a string, it would keep its offset.";
        return true;
    }
    for (size_t i = 0; i < RC_COUNT(formats) && takes_format; i++) {
        bool by_day = all_are_dates(self, formats[i][0]);
        bool by_month = all_are_dates(self, formats[i][1]);
        if (by_day && by_month) {
            self->field->note = "Text: dates with the day or the month first. A datetime with a "
                                "@format would settle it.";
        } else if (by_day || by_month) {
            self->field->extra =
                rc_store_printf(self->typing->store, "@format(\"%s\")", formats[i][by_month]);
            return true;
        }
    }
    return false;
}

/** Whether a value could be a member, and keep its meaning under an ASCII name. */
static bool is_word(rc_text text)
{
    size_t spaces = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = rc_lower(text.data[i]);
        spaces += c == ' ';
        if (!(c >= 'a' && c <= 'z') && !(i && (rc_is_digit(c) || strchr(" _-()", c))))
            return false;
    }
    return text.length && text.length <= LONGEST_MEMBER && spaces <= 3 &&
           text.data[text.length - 1] != ' ';
}

static rc_sketch_type *enum_of(const column *self)
{
    rc_store *store = self->typing->store;
    if (rc_word_is_in(rc_last_word(self->words),
                      "name names title text desc description label key id file filename path "
                      "icon image sound music model comment note notes value author info"))
        return NULL;
    rc_sketch_type *type = rc_type_declare(store, ROWCAST_ENUM, self->field->spelling);
    rc_dict exact = {0};
    rc_dict loose = {0};
    for (size_t i = 0; i < self->values.count; i++) {
        rc_text text = rc_datum_text(self->values.items[i]);
        if (rc_dict_get(&exact, text))
            continue;
        if (exact.count == MOST_MEMBERS || !is_word(text) ||
            self->values.items[i]->cell.form > RC_FORM_JSON_STRING)
            return NULL;
        rc_store_entry(store, &exact, text)->value = type;
        rc_store_entry(store, &loose, rc_words_of(store, rc_store_fold(store, text)));
        rc_field_add(store, type->sketch, text);
    }
    /* The set is small and closed if its words come again and again. */
    bool names_a_kind = rc_word_is_in(rc_last_word(self->words),
                                      "type kind class category rarity quality element race "
                                      "faction role roles slot mode state tier school");
    size_t least = names_a_kind ? exact.count * 3 / 2 + 1 : exact.count * 3;
    bool is_closed = exact.count >= 2 && self->values.count >= least;
    return is_closed && loose.count == exact.count ? type : NULL;
}

static size_t count_of(rc_data values, rc_form form)
{
    size_t count = 0;
    for (size_t i = 0; i < values.count; i++)
        count += values.items[i]->cell.form == form;
    return count;
}

static rowcast_kind judge(const column *self)
{
    rowcast_kind declared = declared_kind(self);
    if (declared == ROWCAST_STRING || (!self->values.count && declared != ROWCAST_OPTIONAL))
        return declared;
    if (!self->values.count) {
        self->field->note = "No value in the data tells its type.";
        return ROWCAST_STRING;
    }
    /* JSON says itself what is text. */
    bool is_quoted = self->values.items[0]->cell.form == RC_FORM_JSON_STRING &&
                     count_of(self->values, RC_FORM_JSON_STRING) == self->values.count;
    rowcast_kind kind = is_quoted ? ROWCAST_STRING : judge_numbers(self);
    if (kind != ROWCAST_STRING || self->field->note)
        return kind;
    if (holds_truths(self, is_quoted))
        return ROWCAST_BOOL;
    return holds_dates(self, !self->field->extra) ? ROWCAST_DATETIME : ROWCAST_STRING;
}

rc_sketch_type *rc_type_of_scalars(rc_typing *typing, rc_sketch_field *field, rc_data values)
{
    column self = {typing, field, rc_words_of(typing->store, field->spelling), values};
    rowcast_kind kind = judge(&self);
    rc_sketch_type *type =
        kind == ROWCAST_STRING && !field->note && values.count ? enum_of(&self) : NULL;
    if (!type)
        type = rc_type_new(typing->store, kind, NULL);
    type->values = values;
    return type;
}

rc_sketch_type *rc_type_of_names(rc_store *store, rc_data names)
{
    rc_sketch_type *type = rc_type_new(store, ROWCAST_I32, NULL);
    type->values = names;
    for (size_t i = 0; i < names.count && type->kind != ROWCAST_STRING; i++) {
        rc_text text = rc_datum_text(names.items[i]);
        const char *end = text.data + text.length;
        int64_t value = 0;
        if (rc_scan_integer(text.data, end, &value) != end || rc_text_is(text, "-0"))
            type->kind = ROWCAST_STRING;
        else if (value < INT32_MIN || value > INT32_MAX)
            type->kind = ROWCAST_I64;
    }
    return type;
}

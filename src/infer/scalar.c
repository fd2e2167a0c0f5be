/* Choosing the scalar type of a column. Whether a value fits is for the library's rules to say. */
#include "base/datetime.h"
#include "base/utf8.h"
#include "infer/numbers.h"

#define MOST_MEMBERS 24
#define LONGEST_MEMBER 32

const char *rc_why_unreadable(const rc_sketch_type *type, const rc_datum *value)
{
    rc_scalar_reader reader = {0};
    rowcast_key key;
    if (value->cell.form == RC_FORM_BROKEN)
        return value->cell.text;
    if (type->kind == ROWCAST_STRING && rc_is_serial(value) &&
        !rc_reads_as(ROWCAST_STRING, value, &reader, &key))
        return "a number among its text has more than the 15 digits that a spreadsheet keeps";
    return NULL;
}

/** What a row of types says that the column holds. ROWCAST_OPTIONAL if it says nothing known. */
static rowcast_kind declared_kind(rc_store *store, rc_text declared)
{
    static const struct {
        const char *words;
        rowcast_kind kind;
    } kinds[] = {
        {"bool boolean", ROWCAST_BOOL},      {"int integer int32 i32 uint short byte", ROWCAST_I32},
        {"long int64 i64", ROWCAST_I64},     {"float float32 f32", ROWCAST_F32},
        {"double float64 f64", ROWCAST_F64}, {"string str text", ROWCAST_STRING},
        {"datetime date", ROWCAST_DATETIME}};
    if (!declared.length)
        return ROWCAST_OPTIONAL;
    rc_text words = rc_words_of(store, declared);
    for (size_t i = 0; i < RC_COUNT(kinds); i++)
        if (rc_word_is_in(words, kinds[i].words))
            return kinds[i].kind;
    return ROWCAST_OPTIONAL;
}

/* Truths, dates and words ------------------------------------------------------------------ */

/** A column of nothing but `F`, or of `n` and `t`, is more likely one of codes. */
static bool holds_truths(const rc_sample *self, bool is_quoted)
{
    rc_scalar_reader reader = {0};
    char letters[2] = {0};
    for (size_t i = 0; i < self->values.count; i++) {
        rowcast_key truth;
        if (!rc_reads_as(ROWCAST_BOOL, rc_data_at(self->values, i), &reader, &truth) ||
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
    return rc_has_byte(time, '+') || rc_has_byte(time, '-');
}

static bool all_are_dates(const rc_sample *self, const char *format)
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

/** Whether a sheet shows these as dates, and any text among them is a date too. */
static bool holds_shown_dates(const rc_sample *self)
{
    rc_scalar_reader reader = {.terse = true};
    rowcast_key moment;
    bool is_shown = false;
    for (size_t i = 0; i < self->values.count && self->typing->grid == RC_GRID_SHEET; i++) {
        const rc_datum *value = self->values.items[i];
        is_shown |= value->shows_date && rc_is_serial(value);
        if ((rc_is_serial(value) && !value->shows_date && !value->cell.merged) ||
            !rc_reads_as(ROWCAST_DATETIME, value, &reader, &moment))
            return false;
    }
    return is_shown;
}

/** Warns that a string field would get the number behind a sheet's date. */
static void note_shown_dates(const rc_sample *self)
{
    for (size_t i = 0; i < self->values.count && self->typing->grid == RC_GRID_SHEET; i++)
        if (self->values.items[i]->shows_date && rc_is_serial(self->values.items[i]))
            self->field->note = "Text, so the sheet's dates in it read as their day numbers.";
}

static bool holds_dates(const rc_sample *self, bool takes_format)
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

/** Whether a value is a few words in any script, rather than prose or a code. */
static bool is_word(rc_text text)
{
    size_t spaces = 0;
    if (!text.length || text.length > LONGEST_MEMBER || text.data[text.length - 1] == ' ')
        return false;
    for (rc_text rest = text; rest.length;) {
        bool is_first = rest.data == text.data;
        uint32_t code = rc_utf8_take(&rest);
        spaces += code == ' ';
        if (!rc_is_letter(code) &&
            (is_first || code > 'z' || !strchr("0123456789 _-()", (int)code)))
            return false;
    }
    return spaces <= 3;
}

static rc_sketch_type *enum_of(const rc_sample *self)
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
        rc_text text = rc_datum_text(rc_data_at(self->values, i));
        if (rc_dict_get(&exact, text))
            continue;
        if (exact.count == MOST_MEMBERS || !is_word(text) ||
            self->values.items[i]->cell.form > RC_FORM_JSON_STRING)
            return NULL;
        rc_store_entry(store, &exact, text)->value = type;
        rc_store_entry(store, &loose, rc_store_fold(store, text));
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
        count += rc_data_at(values, i)->cell.form == form;
    return count;
}

static rowcast_kind judge(const rc_sample *self)
{
    rowcast_kind declared = self->declared;
    if (declared == ROWCAST_STRING || (!self->values.count && declared != ROWCAST_OPTIONAL))
        return declared;
    if (!self->values.count) {
        self->field->note = "No value in the data tells its type.";
        return ROWCAST_STRING;
    }
    if (holds_shown_dates(self))
        return ROWCAST_DATETIME;
    /* JSON says itself what is text. */
    bool is_quoted = self->values.items[0]->cell.form == RC_FORM_JSON_STRING &&
                     count_of(self->values, RC_FORM_JSON_STRING) == self->values.count;
    rowcast_kind kind = is_quoted ? ROWCAST_STRING : rc_judge_numbers(self);
    if (kind != ROWCAST_STRING || self->field->note)
        return kind;
    if (holds_truths(self, is_quoted))
        return ROWCAST_BOOL;
    return holds_dates(self, !self->field->extra) ? ROWCAST_DATETIME : ROWCAST_STRING;
}

rc_sketch_type *rc_type_of_scalars(rc_typing *typing, rc_sketch_field *field, rc_data values)
{
    rc_sample self = {typing, field, rc_words_of(typing->store, field->spelling),
                      declared_kind(typing->store, field->declared), values};
    rowcast_kind kind = judge(&self);
    if (kind == ROWCAST_STRING)
        note_shown_dates(&self);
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

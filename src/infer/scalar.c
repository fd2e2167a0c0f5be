/* Choosing the scalar type of a column. Whether a value fits is for the library's rules to say. */
#include "base/datetime.h"
#include "base/utf8.h"
#include "infer/sketch.h"

#define MOST_MEMBERS 24
#define LONGEST_MEMBER 32

/** What the grid says that a field holds, or ROWCAST_OPTIONAL. */
static rowcast_kind declared_kind(rc_store *store, const rc_sketch_field *field)
{
    static const char *const names[] = {[ROWCAST_BOOL] = "bool boolean",
                                        [ROWCAST_I32] = "int integer int32 i32 uint short byte",
                                        [ROWCAST_I64] = "long int64 i64",
                                        [ROWCAST_F32] = "float float32 f32",
                                        [ROWCAST_F64] = "double float64 f64 real",
                                        [ROWCAST_STRING] = "string str text",
                                        [ROWCAST_DATETIME] = "datetime date"};
    for (size_t kind = 0; kind < RC_COUNT(names) && field->heading.type.length; kind++)
        if (names[kind] && rc_word_is_in(rc_words_of(store, field->heading.type), names[kind]))
            return (rowcast_kind)kind;
    return ROWCAST_OPTIONAL;
}

/** A column of nothing but `F`, or of `n` and `t`, is more likely one of codes. */
static bool are_truths(rc_data values, bool is_quoted)
{
    rc_scalar_reader reader = {0};
    char letters[2] = {0};
    for (size_t i = 0; i < values.count; i++) {
        rowcast_key truth;
        if (!rc_reads_as(ROWCAST_BOOL, rc_data_at(values, i), &reader, &truth) ||
            (is_quoted && reader.text.length == 1))
            return false;
        if (reader.text.length == 1 && !rc_is_digit(reader.text.data[0]))
            letters[truth.integer] = rc_lower(reader.text.data[0]);
    }
    return (!letters[0] && !letters[1]) || (letters[0] == 'f' && letters[1] == 't') ||
           (letters[0] == 'n' && letters[1] == 'y');
}

/* Dates ------------------------------------------------------------------------------------ */

/** A number is a date only if its sheet shows it as one, or `takes_numbers`. */
static bool have_format(rc_data values, const char *format, bool takes_numbers)
{
    rc_scalar_reader reader = {.format = format, .terse = true};
    for (size_t i = 0; i < values.count; i++) {
        rowcast_key moment;
        const rc_datum *value = values.items[i];
        bool is_spread = value->cell.merged && values.sorts & RC_IS_DATE;
        if ((rc_datum_is(value, RC_IS_NUMBER) && !takes_numbers && !is_spread) ||
            !rc_reads_as(ROWCAST_DATETIME, value, &reader, &moment))
            return false;
    }
    return true;
}

static bool has_offset(rc_text text)
{
    rc_text_take_until(&text, ':');
    return memchr(text.data, '+', text.length) || memchr(text.data, '-', text.length);
}

static bool are_dates(rc_store *store, rc_sketch_field *field, rc_data values)
{
    static const char *const formats[][2] = {{"%d/%m/%Y", "%m/%d/%Y"},
                                             {"%d-%m-%Y", "%m-%d-%Y"},
                                             {"%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"},
                                             {"%d/%m/%Y %T", "%m/%d/%Y %T"}};
    if (rc_ends_in(field->words, "version"))
        return false;
    if (have_format(values, NULL, false)) {
        for (size_t i = 0; i < values.count && !field->note; i++)
            if (has_offset(rc_datum_text(values.items[i])))
                field->note = "Read as UTC. As a string, it would keep its offset.";
        return true;
    }
    for (size_t i = 0; i < RC_COUNT(formats) && !field->extra; i++) {
        bool by_day = have_format(values, formats[i][0], false);
        bool by_month = have_format(values, formats[i][1], false);
        if (by_day && by_month) {
            field->note = "Text: dates with the day or the month first. A datetime with a @format "
                          "would settle it.";
        } else if (by_day || by_month) {
            field->extra = RC_PRINT(store, "@format(\"%s\")", formats[i][by_month]);
            return true;
        }
    }
    return false;
}

/* Enums ------------------------------------------------------------------------------------ */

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

static rc_sketch_type *enum_of(rc_store *store, rc_text words, rc_data values)
{
    if (rc_ends_in(words, "name names title text desc description label key id file "
                          "filename path icon image sound music model comment note notes "
                          "value"))
        return NULL;
    rc_sketch_type *type = rc_type_declare(store, ROWCAST_ENUM, words);
    rc_dict exact = {0};
    rc_dict loose = {0};
    for (size_t i = 0; i < values.count; i++) {
        rc_text text = rc_datum_text(rc_data_at(values, i));
        if (!rc_store_add(store, &exact, text))
            continue;
        if (exact.count > MOST_MEMBERS || values.items[i]->cell.form > RC_FORM_JSON_STRING ||
            !is_word(text) || !rc_store_add(store, &loose, rc_store_fold(store, text)))
            return NULL;
        rc_field_add(store, type->sketch, text);
    }
    /* The set is small and closed if its words come again and again. */
    bool names_a_kind = rc_ends_in(words, "type kind class category rarity quality element "
                                          "race faction role slot mode state tier school");
    size_t least = names_a_kind ? exact.count * 3 / 2 + 1 : exact.count * 3;
    return exact.count >= 2 && values.count >= least ? type : NULL;
}

/* Any scalar ------------------------------------------------------------------------------- */

static rowcast_kind kind_of(rc_typing *typing, rc_sketch_field *field, rc_data values)
{
    rowcast_kind declared = declared_kind(typing->store, field);
    /* In SQL, a value is judged by what is stored, but a bool is stored as a number. */
    if (typing->grid == RC_GRID_SQL && values.count && declared != ROWCAST_BOOL)
        declared = ROWCAST_OPTIONAL;
    if (declared == ROWCAST_STRING || (!values.count && declared != ROWCAST_OPTIONAL))
        return declared;
    if (!values.count) {
        field->note = "No value in the data tells its type.";
        return ROWCAST_STRING;
    }
    bool is_declared_date = typing->grid == RC_GRID_SHEET && declared == ROWCAST_DATETIME;
    if ((is_declared_date || values.sorts & RC_IS_DATE) &&
        have_format(values, NULL, is_declared_date))
        return ROWCAST_DATETIME;
    /* JSON says itself what is text. */
    bool is_quoted = !(values.sorts & ~RC_ANY_STRING);
    rowcast_kind kind =
        is_quoted ? ROWCAST_STRING : rc_kind_of_numbers(typing, field, values, declared);
    if (kind != ROWCAST_STRING || field->note)
        return kind;
    if (are_truths(values, is_quoted))
        return ROWCAST_BOOL;
    return are_dates(typing->store, field, values) ? ROWCAST_DATETIME : ROWCAST_STRING;
}

rc_sketch_type *rc_type_of_scalars(rc_typing *typing, rc_sketch_field *field, rc_data values)
{
    rowcast_kind kind = kind_of(typing, field, values);
    if (kind == ROWCAST_STRING && values.sorts & RC_IS_DATE)
        field->note = "Text, so the sheet's dates in it read as their day numbers.";
    bool may_be_enum = kind == ROWCAST_STRING && !field->note;
    rc_sketch_type *type = may_be_enum ? enum_of(typing->store, field->words, values) : NULL;
    if (!type)
        type = rc_type_new(typing->store, kind, NULL);
    type->values = values;
    type->decimal = typing->table->decimal;
    return type;
}

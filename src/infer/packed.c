/* Finding the lists, structs and JSON that are packed into text. */
#include <limits.h>

#include "infer/sketch.h"

#define LONGEST_PART 48
#define MOST_FIELDS 4

/** Text that is all JSON arrays or all JSON objects; or NULL. */
static rc_sketch_type *type_of_embedded(rc_typing *typing, rc_sketch_field *field, rc_data values)
{
    rc_store *store = typing->store;
    for (size_t i = 0; i < values.count; i++) {
        rc_text text = rc_datum_text(values.items[i]);
        if (!text.length || (text.data[0] != '[' && text.data[0] != '{'))
            return NULL;
    }
    rc_arena scratch = {0};
    bool is_json = true;
    for (size_t i = 0; i < values.count && is_json; i++) {
        rc_json json;
        rc_json_open_text(&json, rc_datum_text(values.items[i]), &scratch);
        /* The levels around the text count towards the limit on nesting. */
        json.depth = RC_MAX_DEPTH / 2;
        rc_tape_add_json(store, &json, 0);
        is_json = rc_json_finish(&json);
        rc_require_memory(!json.out_of_memory);
        rc_arena_reset(&scratch);
    }
    rc_arena_free(&scratch);
    rc_data parsed = rc_tape_finish(store);
    return is_json ? rc_type_of_json(typing, field, parsed) : NULL;
}

/** The values of a column, cut at one separator. */
typedef struct cut {
    rc_data parts;
    size_t fewest; /**< In one value. */
    size_t most;
    bool is_spaced; /**< A space follows some separator, as in prose. */
} cut;

/** Whether a part has brackets that do not pair, so that the separator stood inside them. */
static bool is_cut_from_brackets(rc_text part)
{
    static const signed char nesting[UCHAR_MAX + 1] = {
        ['('] = 1, ['['] = 1, ['{'] = 1, [')'] = -1, [']'] = -1, ['}'] = -1};
    int depth = 0;
    for (size_t i = 0; i < part.length && depth >= 0; i++)
        depth += nesting[(unsigned char)part.data[i]];
    return depth != 0;
}

/** False if a part is missing, is like prose or is cut out of brackets. */
static bool cut_value(rc_store *store, const rc_datum *value, char separator, cut *result)
{
    /* A cell that is stored as a number is its own one part. */
    if (!rc_datum_is(value, RC_IS_TEXT)) {
        rc_data_add(store, &result->parts, value);
        return value->cell.form != RC_FORM_BROKEN;
    }
    rc_form form = value->cell.form <= RC_FORM_QUOTED ? RC_FORM_CELL : RC_FORM_TEXT;
    for (rc_text rest = rc_datum_text(value); rest.length;) {
        result->is_spaced |= *rest.data == ' ';
        rc_text part = rc_text_trim(rc_text_take_until(&rest, separator));
        if (!part.length || part.length > LONGEST_PART || part.data[part.length - 1] == '.' ||
            is_cut_from_brackets(part))
            return false;
        rc_data_add_text(store, &result->parts, part, form);
    }
    return true;
}

static size_t count_marks(rc_data values, char separator)
{
    size_t count = 0;
    for (size_t i = 0; i < values.count; i++) {
        rc_text text = rc_datum_text(rc_data_at(values, i));
        for (size_t at = 0; at < text.length; at++)
            count += text.data[at] == separator;
    }
    return count;
}

static bool cut_at(rc_store *store, rc_data values, char separator, cut *result)
{
    *result = (cut){.fewest = SIZE_MAX};
    rc_data_reserve(store, &result->parts, values.count + count_marks(values, separator));
    for (size_t i = 0; i < values.count; i++) {
        size_t before = result->parts.count;
        if (!cut_value(store, rc_data_at(values, i), separator, result))
            return false;
        size_t count = result->parts.count - before;
        result->fewest = RC_MIN(result->fewest, count);
        result->most = RC_MAX(result->most, count);
        /* Most text has spaces, which part it only beside numbers. */
        if (separator == ' ' && count && !rc_looks_like_number(result->parts.items[before]) &&
            !rc_looks_like_number(result->parts.items[before + count - 1]))
            return false;
    }
    return result->most > 1;
}

static bool is_number_type(const rc_sketch_type *type)
{
    return type->kind >= ROWCAST_I8 && type->kind <= ROWCAST_F64;
}

/** The struct of parts such as `5:2` or `fire=30`, which all have as many fields, one a number. */
static rc_sketch_type *struct_of(rc_typing *typing, rc_text words, rc_data parts, char separator)
{
    static const char *const names[MOST_FIELDS] = {"first", "second", "third", "fourth"};
    rc_store *store = typing->store;
    cut inner;
    if (!cut_at(store, parts, separator, &inner) || inner.fewest != inner.most ||
        inner.most > MOST_FIELDS)
        return NULL;
    rc_sketch_type *type = rc_type_declare(store, ROWCAST_STRUCT, words);
    size_t numbers = 0;
    for (size_t place = 0; place < inner.most; place++) {
        rc_data values = {0};
        rc_data_reserve(store, &values, parts.count);
        for (size_t i = place; i < inner.parts.count; i += inner.most)
            rc_data_add(store, &values, inner.parts.items[i]);
        rc_sketch_field *part = rc_field_add(store, type->sketch, rc_text_of(names[place]));
        part->is_unspelled = true;
        part->type = rc_type_of_scalars(typing, part, values);
        numbers += is_number_type(part->type);
        /* A time of day, such as 12:05, is no pair. */
        if (part->note)
            return NULL;
    }
    for (size_t i = 0; i < 2 && inner.most == 2 && numbers == 1; i++) {
        rc_sketch_field *part = type->sketch->fields.items[i];
        part->spelling = part->words = rc_text_of(is_number_type(part->type) ? "value" : "name");
    }
    return numbers ? type : NULL;
}

/** `occurs` tells for each byte whether some value has it. */
static rc_sketch_type *list_of(rc_typing *typing, rc_sketch_field *field, rc_data values,
                               char separator, const bool *occurs)
{
    rc_store *store = typing->store;
    cut outer;
    if (!occurs[(unsigned char)separator] || !cut_at(store, values, separator, &outer))
        return NULL;
    rc_sketch_field trial = {.words = field->words};
    rc_sketch_type *element = rc_type_of_scalars(typing, &trial, outer.parts);
    bool is_numbers = is_number_type(element);
    for (const char *mark = ":=, "; *mark && !is_numbers && separator != ' '; mark++) {
        bool may_part = *mark != separator && occurs[(unsigned char)*mark];
        rc_sketch_type *parts =
            may_part ? struct_of(typing, field->words, outer.parts, *mark) : NULL;
        if (parts) {
            field->separators = RC_PRINT(store, "%c%c", separator, *mark);
            field->note = "The data does not name the parts of each element.";
            return rc_type_new(store, ROWCAST_LIST, parts);
        }
    }
    bool is_tight = separator == ',' ? !occurs[' '] : !outer.is_spaced;
    if (!is_numbers &&
        (separator == ' ' || trial.note || !(rc_is_plural(field->words) || is_tight)))
        return NULL;
    field->separators = RC_PRINT(store, "%c", separator);
    field->extra = trial.extra;
    field->note = trial.note;
    return rc_type_new(store, ROWCAST_LIST, element);
}

rc_sketch_type *rc_type_of_texts(rc_typing *typing, rc_sketch_field *field, rc_data values)
{
    rc_sketch_type *scalar = rc_type_of_scalars(typing, field, values);
    if (scalar->kind != ROWCAST_STRING || !values.count ||
        rc_text_is_caseless(field->heading.type, "string") ||
        (field->note && !rc_is_plural(field->words)))
        return scalar;
    rc_sketch_type *packed = type_of_embedded(typing, field, values);
    if (packed || rc_ends_in(field->words, "name title text desc description comment comments note "
                                           "notes remark remarks label message address formula "
                                           "script"))
        return packed ? packed : scalar;
    bool occurs[UCHAR_MAX + 1] = {0};
    for (size_t i = 0; i < values.count; i++)
        for (const char *at = rc_datum_text(rc_data_at(values, i)).data; *at; at++)
            occurs[(unsigned char)*at] = true;
    for (const char *separator = "|;, "; *separator && !packed && !occurs['\n']; separator++)
        packed = list_of(typing, field, values, *separator, occurs);
    return packed ? packed : scalar;
}

/* Finding the lists, structs and JSON that are packed into text. */
#include "infer/infer.h"
#include "record/scalar.h"

#define LONGEST_PART 48
#define MOST_FIELDS 4
#define SAMPLES 512

/** Text that is all JSON arrays or all JSON objects. */
static rc_sketch_type *type_of_embedded(rc_typing *typing, rc_sketch_field *field, rc_data values)
{
    rc_buffer tape = {0};
    rc_arena scratch = {0};
    bool is_json = true;
    for (size_t i = 0; i < values.count && is_json; i++) {
        rc_text text = rc_datum_text(values.items[i]);
        is_json = text.length && (text.data[0] == '[' || text.data[0] == '{');
        if (!is_json)
            break;
        rc_json json;
        rc_json_open_text(&json, text, &scratch);
        /* The levels around the text count towards the limit on nesting. */
        json.depth = RC_MAX_DEPTH / 2;
        rc_tape_add_json(typing->store, &tape, &json, (rc_text){0});
        is_json = rc_json_finish(&json);
        rc_needed(json.out_of_memory ? NULL : &json);
        rc_arena_reset(&scratch);
    }
    rc_arena_free(&scratch);
    if (is_json)
        return rc_type_of_json(typing, field, rc_tape_finish(typing->store, &tape));
    rc_buffer_free(&tape);
    return NULL;
}

/** The values of a column, cut at one separator. */
typedef struct cut {
    rc_data parts;
    size_t fewest; /**< In one value. */
    size_t most;
    bool has_spaces; /**< In a part. */
    bool is_spaced;  /**< A space follows some separator, as in prose. */
} cut;

static bool occurs_in(rc_data values, char separator)
{
    for (size_t i = 0; i < values.count; i += values.count / SAMPLES + 1) {
        rc_text text = rc_datum_text(values.items[i]);
        if (memchr(text.data, separator, text.length))
            return true;
    }
    return false;
}

static bool has_lone_bracket(rc_text text)
{
    int depth = 0;
    for (size_t i = 0; i < text.length && depth >= 0; i++) {
        char c = text.data[i];
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
    }
    return depth != 0;
}

/** False if some part is empty, cut out of brackets, or too long to be anything but prose. */
static bool cut_value(rc_store *store, const rc_datum *value, char separator, cut *result)
{
    /* A cell that is stored as a number is its own one part. */
    if (value->cell.form > RC_FORM_JSON_STRING) {
        *RC_PUSH(store, result->parts) = value;
        return value->cell.form != RC_FORM_BROKEN;
    }
    rc_form form = value->cell.form <= RC_FORM_QUOTED ? RC_FORM_CELL : RC_FORM_TEXT;
    for (rc_text rest = rc_datum_text(value); rest.length;) {
        rc_text spaced = rc_text_take_until(&rest, separator);
        rc_text part = rc_text_trim(spaced);
        if (!part.length || part.length > LONGEST_PART || memchr(part.data, '\n', part.length) ||
            part.data[part.length - 1] == '.' || has_lone_bracket(part))
            return false;
        result->is_spaced |= spaced.data != part.data;
        result->has_spaces |= memchr(part.data, ' ', part.length) != NULL;
        *RC_PUSH(store, result->parts) = rc_datum_new(store, part, form);
    }
    return true;
}

static bool cut_at(rc_store *store, rc_data values, char separator, cut *result)
{
    *result = (cut){.fewest = SIZE_MAX};
    if (!occurs_in(values, separator))
        return false;
    for (size_t i = 0; i < values.count; i++) {
        size_t before = result->parts.count;
        if (!cut_value(store, rc_data_at(values, i), separator, result))
            return false;
        size_t count = result->parts.count - before;
        result->fewest = RC_MIN(result->fewest, count);
        result->most = RC_MAX(result->most, count);
        /* Most text has spaces, and is not worth cutting to its end. */
        if (separator == ' ' && count && !rc_datum_is_number(result->parts.items[before]) &&
            !rc_datum_is_number(result->parts.items[result->parts.count - 1]))
            return false;
    }
    return result->most > 1;
}

static bool is_number_type(const rc_sketch_type *type)
{
    return type->kind >= ROWCAST_I8 && type->kind <= ROWCAST_F64;
}

/** The struct of parts such as `5:2` or `fire=30`, which all have as many fields, one a number. */
static rc_sketch_type *struct_of(rc_typing *typing, const rc_sketch_field *field, rc_data parts,
                                 char separator)
{
    static const char *const names[] = {"first", "second", "third", "fourth"};
    rc_store *store = typing->store;
    cut inner;
    if (!cut_at(store, parts, separator, &inner) || inner.fewest != inner.most ||
        inner.most > MOST_FIELDS)
        return NULL;
    rc_sketch_type *type = rc_type_declare(store, ROWCAST_STRUCT, field->spelling);
    bool has_number = false;
    for (size_t place = 0; place < inner.most; place++) {
        rc_data values = rc_data_new(store, parts.count);
        for (size_t i = place; i < inner.parts.count; i += inner.most)
            values.items[values.count++] = inner.parts.items[i];
        rc_sketch_field *part = rc_field_add(store, type->sketch, rc_text_of(names[place]));
        part->is_unspelled = true;
        part->type = rc_type_of_scalars(typing, part, values);
        has_number |= is_number_type(part->type);
        /* A time of day, such as 12:05, is no pair. */
        if (part->note)
            return NULL;
    }
    rc_sketch_field **pair = type->sketch->fields.items;
    if (inner.most == 2 && is_number_type(pair[0]->type) != is_number_type(pair[1]->type))
        for (size_t i = 0; i < 2; i++)
            pair[i]->spelling = rc_text_of(is_number_type(pair[i]->type) ? "value" : "name");
    return has_number ? type : NULL;
}

static const char *text_of(rc_store *store, char separator)
{
    return rc_store_text(store, (rc_text){&separator, 1});
}

static rc_sketch_type *list_of(rc_typing *typing, rc_sketch_field *field, rc_data values,
                               char separator)
{
    rc_store *store = typing->store;
    cut outer;
    if (!cut_at(store, values, separator, &outer))
        return NULL;
    bool is_plural = rc_is_plural(store, field->spelling);
    rc_sketch_field trial = {.spelling = field->spelling};
    rc_sketch_type *element = rc_type_of_scalars(typing, &trial, outer.parts);
    bool is_numbers = is_number_type(element);
    for (const char *mark = ":=, "; *mark && element->kind >= ROWCAST_STRING && separator != ' ';
         mark++) {
        rc_sketch_type *parts =
            *mark == separator ? NULL : struct_of(typing, field, outer.parts, *mark);
        if (parts) {
            field->separators[0] = text_of(store, separator);
            field->separators[1] = text_of(store, *mark);
            field->note = "The data does not name the parts of each element.";
            return rc_type_new(store, ROWCAST_LIST, parts);
        }
    }
    bool is_tight = !outer.is_spaced && !(separator == ',' && outer.has_spaces);
    if (!is_numbers && (separator == ' ' || trial.note || !(is_plural || is_tight)))
        return NULL;
    field->separators[0] = text_of(store, separator);
    field->extra = trial.extra;
    field->note = trial.note;
    bool is_fixed = is_numbers && !is_plural && values.count > 2 && outer.fewest == outer.most &&
                    outer.most <= MOST_FIELDS;
    rc_sketch_type *type = rc_type_new(store, is_fixed ? ROWCAST_ARRAY : ROWCAST_LIST, element);
    type->length = outer.most;
    return type;
}

rc_sketch_type *rc_type_of_texts(rc_typing *typing, rc_sketch_field *field, rc_data values)
{
    rc_store *store = typing->store;
    rc_sketch_type *scalar = rc_type_of_scalars(typing, field, values);
    if (scalar->kind != ROWCAST_STRING || rc_text_is_caseless(field->declared, "string") ||
        !values.count || (field->note && !rc_is_plural(store, field->spelling)))
        return scalar;
    rc_sketch_type *packed = type_of_embedded(typing, field, values);
    rc_text last = rc_last_word(rc_words_of(store, field->spelling));
    if (rc_word_is_in(last, "name title text desc description comment comments note notes remark "
                            "remarks label message address formula script"))
        return packed ? packed : scalar;
    for (const char *separator = "|;, "; *separator && !packed; separator++)
        packed = list_of(typing, field, values, *separator);
    return packed ? packed : scalar;
}

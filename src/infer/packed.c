/* Finding the lists, structs and JSON that are packed into text. */
#include <limits.h>

#include "infer/sketch.h"

#define LONGEST_PART 48
#define MOST_FIELDS 4

/** Text that is all JSON arrays or all JSON objects. */
static rc_sketch_type *type_of_embedded(rc_typing *typing, rc_sketch_field *field, rc_data values)
{
    rc_buffer tape = {0};
    rc_arena scratch = {0};
    size_t count = 0;
    for (; count < values.count; count++) {
        rc_text text = rc_datum_text(values.items[count]);
        if (!text.length || (text.data[0] != '[' && text.data[0] != '{'))
            break;
        rc_json json;
        rc_json_open_text(&json, text, &scratch);
        /* The levels around the text count towards the limit on nesting. */
        json.depth = RC_MAX_DEPTH / 2;
        rc_tape_add_json(typing->store, &tape, &json, (rc_text){0});
        bool is_json = rc_json_finish(&json);
        rc_require_memory(!json.out_of_memory);
        if (!is_json)
            break;
        rc_arena_reset(&scratch);
    }
    rc_arena_free(&scratch);
    if (count == values.count)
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

/** Takes a part from `rest`. It is "" if it is cut out of brackets, or is like prose. */
static rc_text take_part(rc_text *rest, char separator, cut *result)
{
    static const signed char nesting[UCHAR_MAX + 1] = {
        ['('] = 1, ['['] = 1, ['{'] = 1, [')'] = -1, [']'] = -1, ['}'] = -1, ['\n'] = SCHAR_MIN};
    size_t length = 0;
    size_t spaces = 0;
    int depth = 0;
    for (; length < rest->length && rest->data[length] != separator && depth >= 0; length++) {
        depth += nesting[(unsigned char)rest->data[length]];
        spaces += rest->data[length] == ' ';
    }
    rc_text part = rc_text_trim((rc_text){rest->data, length});
    result->is_spaced |= part.data != rest->data;
    result->has_spaces |= spaces > length - part.length;
    *rest = rc_text_after(*rest, RC_MIN(length + 1, rest->length));
    if (depth || part.length > LONGEST_PART || (part.length && part.data[part.length - 1] == '.'))
        part.length = 0;
    return part;
}

/** The parts go in `room`, at their places in the result. */
static bool cut_value(const rc_datum *value, char separator, rc_datum *room, cut *result)
{
    /* A cell that is stored as a number is its own one part. */
    if (value->cell.form > RC_FORM_JSON_STRING) {
        result->parts.items[result->parts.count++] = value;
        return value->cell.form != RC_FORM_BROKEN;
    }
    rc_form form = value->cell.form <= RC_FORM_QUOTED ? RC_FORM_CELL : RC_FORM_TEXT;
    for (rc_text rest = rc_datum_text(value); rest.length;) {
        rc_text text = take_part(&rest, separator, result);
        if (!text.length)
            return false;
        rc_datum *part = &room[result->parts.count];
        *part = (rc_datum){.cell = rc_cell_of(text, form), .span = 1};
        result->parts.items[result->parts.count++] = part;
    }
    return true;
}

static bool cut_at(rc_store *store, rc_data values, char separator, cut *result)
{
    size_t most = values.count + count_marks(values, separator);
    if (most == values.count)
        return false;
    rc_datum *room = rc_needed(rc_arena_take(&store->arena, most * sizeof *room, 8));
    *result = (cut){rc_data_new(store, most), .fewest = SIZE_MAX};
    for (size_t i = 0; i < values.count; i++) {
        size_t before = result->parts.count;
        if (!cut_value(rc_data_at(values, i), separator, room, result))
            return false;
        size_t count = result->parts.count - before;
        result->fewest = RC_MIN(result->fewest, count);
        result->most = RC_MAX(result->most, count);
        /* Most text has spaces, which part it only beside numbers. */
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
        rc_data values = rc_data_new(store, parts.count);
        for (size_t i = place; i < inner.parts.count; i += inner.most)
            values.items[values.count++] = inner.parts.items[i];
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

static rc_sketch_type *list_of(rc_typing *typing, rc_sketch_field *field, rc_data values,
                               char separator)
{
    rc_store *store = typing->store;
    cut outer;
    if (!cut_at(store, values, separator, &outer))
        return NULL;
    rc_sketch_field trial = {.words = field->words};
    rc_sketch_type *element = rc_type_of_scalars(typing, &trial, outer.parts);
    bool is_numbers = is_number_type(element);
    for (const char *mark = ":=, "; *mark && !is_numbers && separator != ' '; mark++) {
        rc_sketch_type *parts =
            *mark == separator ? NULL : struct_of(typing, field->words, outer.parts, *mark);
        if (parts) {
            field->separators = rc_store_printf(store, "%c%c", separator, *mark).data;
            field->note = "The data does not name the parts of each element.";
            return rc_type_new(store, ROWCAST_LIST, parts);
        }
    }
    bool is_tight = !outer.is_spaced && !(separator == ',' && outer.has_spaces);
    if (!is_numbers &&
        (separator == ' ' || trial.note || !(rc_is_plural(field->words) || is_tight)))
        return NULL;
    field->separators = rc_store_printf(store, "%c", separator).data;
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
    bool is_prose = rc_ends_in(field->words, "name title text desc description comment comments "
                                             "note notes remark remarks label message address "
                                             "formula script");
    for (const char *separator = "|;, "; *separator && !packed && !is_prose; separator++)
        packed = list_of(typing, field, values, *separator);
    return packed ? packed : scalar;
}

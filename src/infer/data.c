/* Recording values, and lists of them. */
#include "infer/data.h"

#include "base/number.h"

bool rc_datum_is_number(const rc_datum *datum)
{
    double real = 0;
    return datum->cell.form > RC_FORM_NULL ||
           rc_read_real(rc_datum_text(datum), (rc_number_style){0}, false, &real) !=
               RC_NUMBER_INVALID;
}

const rc_datum *rc_datum_new(rc_store *store, rc_text text)
{
    rc_datum *datum = RC_MAKE(store, rc_datum, 1);
    *datum = (rc_datum){.cell = rc_cell_of(text, RC_FORM_TEXT), .span = 1};
    return datum;
}

/* Lists of data ---------------------------------------------------------------------------- */

rc_data rc_data_new(rc_store *store, size_t most)
{
    size_t size = sizeof(rc_datum *);
    return (rc_data){rc_needed(rc_arena_take(&store->arena, (most + 1) * size, size)), 0};
}

rc_data rc_data_of(rc_store *store, const rc_datum *only)
{
    rc_data data = {0};
    *RC_PUSH(store, data) = only;
    return data;
}

rc_data rc_data_join(rc_store *store, rc_data first, rc_data second)
{
    rc_data both = rc_data_new(store, first.count + second.count);
    for (; both.count < first.count + second.count; both.count++)
        both.items[both.count] = both.count < first.count ? first.items[both.count]
                                                          : second.items[both.count - first.count];
    return both;
}

rc_data rc_data_children(rc_store *store, rc_data parents)
{
    /* Room that is never touched costs nothing. */
    size_t most = 0;
    for (size_t i = 0; i < parents.count; i++)
        most += rc_data_at(parents, i)->span - 1;
    rc_data children = rc_data_new(store, most);
    for (size_t i = 0; i < parents.count; i++)
        for (RC_EACH_CHILD(child, rc_data_at(parents, i)))
            children.items[children.count++] = child;
    return children;
}

rc_data rc_data_filled(rc_store *store, rc_data data)
{
    rc_data filled = rc_data_new(store, data.count);
    for (size_t i = 0; i < data.count; i++)
        if (!rc_datum_is_empty(rc_data_at(data, i)))
            filled.items[filled.count++] = data.items[i];
    return filled;
}

size_t rc_count_kind(rc_data data, rc_datum_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < data.count; i++)
        count += data.items[i]->kind == kind;
    return count;
}

size_t rc_count_form(rc_data data, rc_form form)
{
    size_t count = 0;
    for (size_t i = 0; i < data.count; i++)
        count += data.items[i]->cell.form == form;
    return count;
}

bool rc_data_have_parts(rc_data data)
{
    for (size_t i = 0; i < data.count; i++)
        if (data.items[i]->span > 1)
            return true;
    return false;
}

size_t rc_data_holder(rc_data outer, size_t from, const rc_datum *inner)
{
    /* They may be of different files, so pointers cannot be compared. */
    while (((uintptr_t)inner - (uintptr_t)outer.items[from]) / sizeof *inner >=
           outer.items[from]->span)
        from++;
    return from;
}

/* Recording -------------------------------------------------------------------------------- */

rc_datum *rc_row_new(rc_store *store, const rc_row *row)
{
    rc_datum *copy = RC_MAKE(store, rc_datum, row->count + 1);
    rc_cell where = {.integer = (int64_t)((uint64_t)row->line << 32 | row->number),
                     .form = RC_FORM_SIGNED};
    *copy = (rc_datum){where, (uint32_t)row->count + 1, .kind = RC_DATUM_ARRAY};
    for (size_t i = 0; i < row->count; i++)
        rc_datum_fill(store, &copy[i + 1], &row->cells[i]);
    return copy;
}

void rc_tape_close(rc_buffer *tape, size_t place)
{
    ((rc_datum *)tape->data)[place].span = (uint32_t)(tape->size / sizeof(rc_datum) - place);
}

void rc_tape_add_json(rc_store *store, rc_buffer *tape, rc_json *json, rc_text name)
{
    rc_json_token token = rc_json_value(json);
    bool is_object = token.kind == RC_JSON_OBJECT;
    rc_cell cell = {.form = RC_FORM_NULL};
    if (is_object || token.kind == RC_JSON_ARRAY) {
        size_t place =
            rc_tape_add(store, tape, is_object ? RC_DATUM_OBJECT : RC_DATUM_ARRAY, name, &cell);
        rc_json_token member = {0};
        while (is_object ? rc_json_member(json, &member) : rc_json_element(json))
            rc_tape_add_json(store, tape, json, member.text);
        rc_json_release(json);
        rc_tape_close(tape, place);
        return;
    }
    if (token.kind == RC_JSON_STRING)
        cell = rc_cell_of(token.text, RC_FORM_JSON_STRING);
    else if (token.kind == RC_JSON_NUMBER)
        cell = rc_cell_of(token.text, RC_FORM_NUMBER);
    else if (token.kind == RC_JSON_TRUE || token.kind == RC_JSON_FALSE)
        cell = rc_cell_of(token.text, RC_FORM_BOOLEAN);
    rc_tape_add(store, tape, RC_DATUM_SCALAR, name, &cell);
}

rc_data rc_tape_finish(rc_store *store, rc_buffer *tape)
{
    rc_buffer_trim(tape);
    const rc_datum *data = (const rc_datum *)tape->data;
    rc_data top = {0};
    for (size_t at = 0; at < tape->size / sizeof *data; at += data[at].span)
        *RC_PUSH(store, top) = &data[at];
    *RC_PUSH(store, store->buffers) = *tape;
    *tape = (rc_buffer){0};
    return top;
}

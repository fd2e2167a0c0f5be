/* Recording values, and lists of them. */
#include "infer/data.h"

#include "base/number.h"

const rc_datum rc_nothing = {.cell.text = "", .span = 1};

bool rc_looks_like_number(const rc_datum *datum)
{
    double real = 0;
    return datum->cell.form > RC_FORM_NULL ||
           rc_read_real(rc_datum_text(datum), (rc_number_style){0}, false, &real) !=
               RC_NUMBER_INVALID;
}

RC_ALWAYS_INLINE rc_sort sort_of(const rc_cell *cell)
{
    if (cell->form == RC_FORM_JSON_STRING)
        return cell->length ? RC_IS_STRING : RC_IS_BLANK;
    if (rc_cell_is_empty(cell))
        return RC_IS_NOTHING;
    if (cell->form == RC_FORM_BOOLEAN)
        return *cell->text == 't' ? RC_IS_TRUE : RC_IS_FALSE;
    if (cell->form < RC_FORM_NUMBER)
        return RC_IS_TEXT;
    return cell->form == RC_FORM_BROKEN ? RC_IS_BROKEN : RC_IS_NUMBER;
}

RC_ALWAYS_INLINE void copy_cell(rc_store *store, rc_datum *into, const rc_cell *cell, unsigned name)
{
    *into = (rc_datum){{*cell}, 1, name, RC_SORT_BIT(sort_of(cell))};
    if (cell->form < RC_FORM_NULL)
        into->cell.text = cell->length ? rc_store_text(store, rc_cell_text(cell)).data : "";
}

/* Lists of data ---------------------------------------------------------------------------- */

void rc_data_reserve(rc_store *store, rc_data *data, size_t room)
{
    size_t size = sizeof *data->items;
    void *items = rc_needed(rc_arena_take(&store->arena, (room + 1) * size, size));
    data->items = data->count ? memcpy(items, data->items, data->count * size) : items;
    data->room = room;
}

void rc_data_add_all(rc_store *store, rc_data *data, rc_data more)
{
    for (size_t i = 0; i < more.count; i++)
        rc_data_add(store, data, rc_data_at(more, i));
}

void rc_data_add_text(rc_store *store, rc_data *data, rc_text text, rc_form form)
{
    rc_datum *datum = rc_needed(rc_arena_take(&store->arena, sizeof *datum, _Alignof(rc_datum)));
    *datum = (rc_datum){{rc_cell_of(text, form)},
                        1,
                        .sort_bit = RC_SORT_BIT(text.length ? RC_IS_TEXT : RC_IS_BLANK)};
    rc_data_add(store, data, datum);
}

rc_data rc_data_children(rc_store *store, rc_data parents)
{
    size_t most = 0;
    for (size_t i = 0; i < parents.count; i++)
        most += rc_data_at(parents, i)->span - 1;
    rc_data children = {0};
    rc_data_reserve(store, &children, most);
    for (size_t i = 0; i < parents.count; i++)
        for (RC_EACH_CHILD(child, rc_data_at(parents, i)))
            rc_data_add(store, &children, child);
    return children;
}

rc_data rc_data_without(rc_store *store, rc_data data, unsigned sorts)
{
    if (!(data.sorts & sorts))
        return data;
    rc_data rest = {0};
    rc_data_reserve(store, &rest, data.count);
    for (size_t i = 0; i < data.count && data.sorts & ~sorts; i++)
        if (!rc_datum_is(rc_data_at(data, i), sorts))
            rc_data_add(store, &rest, data.items[i]);
    return rest;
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
    *copy = (rc_datum){.place = {row->number, row->line},
                       (uint32_t)row->count + 1,
                       .sort_bit = RC_SORT_BIT(RC_IS_ARRAY)};
    for (size_t i = 0; i < row->count; i++)
        copy_cell(store, &copy[i + 1], &row->cells[i], 0);
    return copy;
}

size_t rc_tape_add(rc_store *store, unsigned name, const rc_cell *cell)
{
    copy_cell(store, rc_needed(rc_buffer_extend(&store->tape, sizeof(rc_datum))), cell, name);
    return store->tape.size / sizeof(rc_datum) - 1;
}

void rc_tape_close(rc_store *store, size_t place, rc_sort sort)
{
    rc_datum *parent = (rc_datum *)store->tape.data + place;
    parent->span = (uint32_t)(store->tape.size / sizeof *parent - place);
    parent->sort_bit = RC_SORT_BIT(sort);
}

void rc_tape_add_json(rc_store *store, rc_json *json, unsigned name)
{
    rc_json_token token = rc_json_value(json);
    rc_cell cell = {.form = RC_FORM_NULL};
    if (token.kind == RC_JSON_STRING)
        cell = rc_cell_of(token.text, RC_FORM_JSON_STRING);
    else if (token.kind == RC_JSON_NUMBER)
        cell = rc_cell_of(token.text, RC_FORM_NUMBER);
    else if (token.kind == RC_JSON_TRUE || token.kind == RC_JSON_FALSE)
        cell = rc_cell_of(token.text, RC_FORM_BOOLEAN);
    size_t place = rc_tape_add(store, name, &cell);
    bool is_object = token.kind == RC_JSON_OBJECT;
    if (!is_object && token.kind != RC_JSON_ARRAY)
        return;
    while (is_object ? rc_json_member(json, &token) : rc_json_element(json))
        rc_tape_add_json(store, json, is_object ? rc_name_number(store, token.text, false) : 0);
    rc_json_release(json);
    rc_tape_close(store, place, is_object ? RC_IS_OBJECT : RC_IS_ARRAY);
}

rc_data rc_tape_finish(rc_store *store)
{
    rc_buffer_trim(&store->tape);
    const rc_datum *data = (const rc_datum *)store->tape.data;
    rc_data top = {0};
    for (size_t at = 0; at < store->tape.size / sizeof *data; at += data[at].span)
        rc_data_add(store, &top, &data[at]);
    *RC_PUSH(store, store->finished_tapes) = store->tape;
    store->tape = (rc_buffer){0};
    return top;
}

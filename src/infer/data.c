/* Recording values, and gathering them by name. */
#include "infer/data.h"

#include <stdio.h>
#include <stdlib.h>

#define MOST_NAMES ((size_t)1 << 28)

/** What a gathering knows of all the names with one loose form. */
typedef struct kin {
    uint32_t gathering;
    bool clashes; /**< Some parent has two of them. */
    size_t parent;
    const struct known_name *latest;
    rc_member *member;
} kin;

typedef struct known_name {
    rc_text text;
    uint32_t number;
    uint32_t gathering;
    size_t count;
    kin *kin;
    rc_member *member;
} known_name;

void *rc_needed(void *made)
{
    if (made)
        return made;
    (void)fputs("rowcast: error: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

void rc_store_free(rc_store *store)
{
    for (size_t at = 0; at < store->tapes.size; at += sizeof(rc_buffer))
        rc_buffer_free((rc_buffer *)(store->tapes.data + at));
    rc_buffer_free(&store->tapes);
    rc_buffer_free(&store->names);
    rc_arena_free(&store->arena);
}

void *rc_store_grow(rc_store *store, void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *larger = rc_needed(rc_arena_zeroed(&store->arena, count ? 2 * count : 1, size));
    return count ? memcpy(larger, items, count * size) : larger;
}

const char *rc_store_text(rc_store *store, rc_text text)
{
    return rc_needed(rc_arena_text(&store->arena, text.data, text.length));
}

rc_text rc_store_take(rc_store *store, rc_buffer *text)
{
    rc_text whole = {rc_buffer_text(text), text->size};
    rc_needed(text->failed ? NULL : text);
    whole.data = rc_store_text(store, whole);
    rc_buffer_free(text);
    return whole;
}

const char *rc_store_printf(rc_store *store, const char *format, ...)
{
    rc_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    rc_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return rc_store_take(store, &text).data;
}

rc_dict_entry *rc_store_entry(rc_store *store, rc_dict *dict, rc_text key)
{
    return rc_needed(rc_dict_put(dict, &store->arena, key));
}

rc_text rc_store_fold(rc_store *store, rc_text text)
{
    char *folded = RC_MAKE(store, char, text.length + 1);
    size_t length = rc_name_fold(text, folded);
    return length ? (rc_text){folded, length} : text;
}

bool rc_texts_have(rc_texts texts, rc_text text)
{
    for (size_t i = 0; i < texts.count; i++)
        if (rc_text_equal(texts.items[i], text))
            return true;
    return false;
}

/* Lists of data ---------------------------------------------------------------------------- */

rc_data rc_data_new(rc_store *store, size_t most)
{
    size_t size = sizeof(rc_datum *);
    return (rc_data){rc_needed(rc_arena_take(&store->arena, (most + 1) * size, size)), 0};
}

rc_data rc_data_of(rc_store *store, const rc_datum *only)
{
    rc_data data = rc_data_new(store, 1);
    data.items[data.count++] = only;
    return data;
}

rc_data rc_data_join(rc_store *store, rc_data first, rc_data second)
{
    rc_data both = rc_data_new(store, first.count + second.count);
    for (size_t i = 0; i < first.count; i++)
        both.items[both.count++] = first.items[i];
    for (size_t i = 0; i < second.count; i++)
        both.items[both.count++] = second.items[i];
    return both;
}

size_t rc_data_count(rc_data data, rc_datum_kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < data.count; i++)
        count += data.items[i]->kind == kind;
    return count;
}

rc_data rc_data_children(rc_store *store, rc_data parents)
{
    size_t most = 0;
    for (size_t i = 0; i < parents.count; i++)
        for (const rc_datum *parent = rc_data_at(parents, i), *child = parent;
             (child = rc_next_child(parent, child));)
            most++;
    rc_data children = rc_data_new(store, most);
    for (size_t i = 0; i < parents.count; i++)
        for (const rc_datum *parent = rc_data_at(parents, i), *child = parent;
             (child = rc_next_child(parent, child));)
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

const rc_datum *rc_datum_new(rc_store *store, rc_text text, rc_form form)
{
    rc_datum *datum = RC_MAKE(store, rc_datum, 1);
    *datum = (rc_datum){.cell = rc_cell_of(text, form), .span = 1};
    return datum;
}

/* Names ------------------------------------------------------------------------------------ */

static known_name *name_of(const rc_store *store, const rc_datum *datum)
{
    return ((known_name **)store->names.data)[datum->name];
}

rc_text rc_datum_name(const rc_store *store, const rc_datum *datum)
{
    return name_of(store, datum)->text;
}

rc_data rc_data_names(rc_store *store, rc_data data)
{
    rc_data names = rc_data_new(store, data.count);
    for (size_t i = 0; i < data.count; i++)
        names.items[names.count++] =
            rc_datum_new(store, rc_datum_name(store, data.items[i]), RC_FORM_TEXT);
    return names;
}

static uint32_t number_of(rc_store *store, rc_text text)
{
    known_name *known = rc_dict_get(&store->exact, text);
    if (RC_LIKELY(known))
        return known->number;
    rc_dict_entry *entry = rc_store_entry(store, &store->exact, text);
    known_name *added = entry->value = RC_MAKE(store, known_name, 1);
    *added = (known_name){.text = entry->key, .number = (uint32_t)store->exact.count - 1};
    bool is_kept = rc_buffer_append(&store->names, &added, sizeof added);
    rc_needed(is_kept && added->number < MOST_NAMES ? added : NULL);
    return added->number;
}

/* Recording -------------------------------------------------------------------------------- */

size_t rc_tape_add(rc_store *store, rc_buffer *tape, rc_datum_kind kind, rc_text name,
                   const rc_cell *cell)
{
    rc_datum datum = {*cell, 1, name.data ? number_of(store, name) : 0, .kind = kind};
    if (cell->form < RC_FORM_NULL)
        datum.cell.text = cell->length ? rc_store_text(store, rc_cell_text(cell)) : "";
    *(rc_datum *)rc_needed(rc_buffer_extend(tape, sizeof datum)) = datum;
    return tape->size / sizeof datum - 1;
}

void rc_tape_close(rc_buffer *tape, size_t place)
{
    ((rc_datum *)tape->data)[place].span = (uint32_t)(tape->size / sizeof(rc_datum) - place);
}

void rc_tape_add_json(rc_store *store, rc_buffer *tape, rc_json *json, rc_text name)
{
    static const rc_form forms[RC_JSON_OBJECT + 1] = {
        RC_FORM_NULL,   RC_FORM_NULL,        RC_FORM_BOOLEAN, RC_FORM_BOOLEAN,
        RC_FORM_NUMBER, RC_FORM_JSON_STRING, RC_FORM_NULL,    RC_FORM_NULL};
    rc_json_token token = rc_json_value(json);
    rc_cell cell = rc_cell_of(token.text, forms[token.kind]);
    if (cell.form == RC_FORM_NULL)
        cell.length = 0;
    bool is_object = token.kind == RC_JSON_OBJECT;
    if (!is_object && token.kind != RC_JSON_ARRAY) {
        rc_tape_add(store, tape, RC_DATUM_SCALAR, name, &cell);
        return;
    }
    size_t place =
        rc_tape_add(store, tape, is_object ? RC_DATUM_OBJECT : RC_DATUM_ARRAY, name, &cell);
    rc_json_token member = {0};
    while (is_object ? rc_json_member(json, &member) : rc_json_element(json))
        rc_tape_add_json(store, tape, json, member.text);
    rc_json_release(json);
    rc_tape_close(tape, place);
}

void rc_tape_add_row(rc_store *store, rc_buffer *tape, const rc_row *row)
{
    rc_cell where = {.integer = (int64_t)((uint64_t)row->line << 32 | row->number),
                     .form = RC_FORM_SIGNED};
    size_t place = rc_tape_add(store, tape, RC_DATUM_ARRAY, (rc_text){0}, &where);
    for (size_t i = 0; i < row->count; i++)
        rc_tape_add(store, tape, RC_DATUM_SCALAR, (rc_text){0}, &row->cells[i]);
    rc_tape_close(tape, place);
}

rc_data rc_tape_finish(rc_store *store, rc_buffer *tape)
{
    rc_buffer_trim(tape);
    const rc_datum *data = (const rc_datum *)tape->data;
    size_t size = tape->size / sizeof *data;
    rc_data top = {0};
    for (size_t at = 0; at < size; at += data[at].span)
        *RC_PUSH(store, top) = &data[at];
    *(rc_buffer *)rc_needed(rc_buffer_extend(&store->tapes, sizeof *tape)) = *tape;
    *tape = (rc_buffer){0};
    return top;
}

/* Gathering -------------------------------------------------------------------------------- */

typedef struct names {
    known_name **items;
    size_t count;
} names;

static void meet(rc_store *store, known_name *met, names *seen)
{
    if (!met->kin) {
        rc_dict_entry *entry =
            rc_store_entry(store, &store->loose, rc_store_fold(store, met->text));
        if (!entry->value)
            entry->value = RC_MAKE(store, kin, 1);
        met->kin = entry->value;
    }
    if (met->kin->gathering != store->gathering)
        *met->kin = (kin){.gathering = store->gathering, .parent = SIZE_MAX};
    met->gathering = store->gathering;
    met->count = 0;
    *RC_PUSH(store, *seen) = met;
}

static names count_names(rc_store *store, rc_data parents)
{
    names seen = {0};
    store->gathering++;
    for (size_t i = 0; i < parents.count; i++) {
        for (const rc_datum *parent = rc_data_at(parents, i), *child = parent;
             (child = rc_next_child(parent, child));) {
            known_name *met = name_of(store, child);
            if (RC_UNLIKELY(met->gathering != store->gathering))
                meet(store, met, &seen);
            met->count++;
            met->kin->clashes |= met->kin->parent == i && met->kin->latest != met;
            met->kin->parent = i;
            met->kin->latest = met;
        }
    }
    return seen;
}

rc_members rc_gather(rc_store *store, rc_data parents)
{
    names seen = count_names(store, parents);
    rc_members members = {RC_MAKE(store, rc_member, seen.count), 0};
    for (size_t i = 0; i < seen.count; i++) {
        known_name *met = seen.items[i];
        if (met->kin->clashes || !met->kin->member) {
            met->kin->member = &members.items[members.count++];
            *met->kin->member = (rc_member){.name = met->text, .has_twin = met->kin->clashes};
        }
        met->member = met->kin->member;
        met->member->data.count += met->count;
    }
    for (size_t i = 0; i < members.count; i++)
        members.items[i].data = rc_data_new(store, members.items[i].data.count);

    /* For each member, the last parent that had it, and that had a value for it, from 1. */
    struct latest {
        size_t had, filled;
    } *latest = RC_MAKE(store, struct latest, members.count);
    for (size_t i = 1; i <= parents.count; i++) {
        for (const rc_datum *parent = rc_data_at(parents, i - 1), *child = parent;
             (child = rc_next_child(parent, child));) {
            rc_member *member = name_of(store, child)->member;
            struct latest *last = &latest[member - members.items];
            member->data.items[member->data.count++] = child;
            member->repeats |= last->had == i;
            last->had = i;
            if (last->filled != i && !rc_datum_is_empty(child)) {
                member->owners++;
                last->filled = i;
            }
        }
    }
    return members;
}

bool rc_has_member(rc_members members, rc_text name)
{
    for (size_t i = 0; i < members.count; i++)
        if (rc_names_match(members.items[i].name, name))
            return true;
    return false;
}

double rc_likeness(rc_store *store, rc_data parents)
{
    /* The first ones say enough, and a large file is not walked once more. */
    parents.count = RC_MIN(parents.count, 256);
    rc_members members = rc_gather(store, parents);
    double pairs = 0;
    double total = 0;
    for (size_t i = 0; i < members.count; i++) {
        double count = (double)RC_MAX(members.items[i].owners, 1);
        pairs += count * (count - 1);
        total += count * ((double)parents.count - 1);
    }
    return total > 0 ? pairs / total : 0;
}

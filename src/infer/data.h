/*
 * The data that `rowcast infer` looks at: every value of every file, as it was written.
 *
 * Inference is a chain of small allocations that end in one text, so running out of memory ends the
 * command there and then, before anything is printed. No function of it returns NULL for that.
 */
#ifndef RC_INFER_DATA_H
#define RC_INFER_DATA_H

#include "base/dict.h"
#include "base/json.h"
#include "record/cell.h"

typedef enum rc_datum_kind {
    RC_DATUM_SCALAR,
    RC_DATUM_ARRAY, /**< A grid's row too, for rc_row_value and the like. */
    RC_DATUM_OBJECT,
    RC_DATUM_ELEMENT,
    RC_DATUM_ATTRIBUTE
} rc_datum_kind;

/** One value. Its children follow it in memory, each with its own children behind it. */
typedef struct rc_datum {
    rc_cell cell;
    uint32_t span;           /**< 1, and all that it holds. */
    unsigned name : 28;      /**< For rc_datum_name. */
    unsigned shows_date : 1; /**< A sheet has a date's format for it. */
    unsigned kind : 3;
} rc_datum;

/** The child that follows `child`, or NULL. The first child follows `parent` itself. */
static inline const rc_datum *rc_next_child(const rc_datum *parent, const rc_datum *child)
{
    child += child == parent ? 1 : child->span;
    return child < parent + parent->span ? child : NULL;
}

typedef struct rc_data {
    const rc_datum **items;
    size_t count;
} rc_data;

/** For a loop over many data, which lie far apart: fetches those to come, and then their text. */
static inline const rc_datum *rc_data_at(rc_data data, size_t index)
{
    if (index + 24 < data.count) {
        __builtin_prefetch(data.items[index + 24]);
        __builtin_prefetch(data.items[index + 12]->cell.text);
    }
    return data.items[index];
}

typedef struct rc_texts {
    rc_text *items;
    size_t count;
} rc_texts;

bool rc_texts_have(rc_texts texts, rc_text text);

/** Owns all data and all that is inferred from it. Start from zeroes. */
typedef struct rc_store {
    rc_arena arena;
    rc_buffer tapes; /**< The rc_buffers that hold data. */
    rc_buffer names; /**< By their numbers. */
    rc_dict exact;
    rc_dict loose;
    uint32_t gathering;
} rc_store;

void rc_store_free(rc_store *store);

/** Returns `made`, or ends the command if that is NULL. */
void *rc_needed(void *made);

#define RC_MAKE(store, type, count) ((type *)rc_needed(RC_NEW(&(store)->arena, type, count)))

/** Adds an item to a struct of `items` and `count` that only this has grown. Returns its address.
 */
#define RC_PUSH(store, list)                                                                       \
    ((list).items = rc_store_grow((store), (list).items, (list).count, sizeof *(list).items),      \
     &(list).items[(list).count++])
void *rc_store_grow(rc_store *store, void *items, size_t count, size_t size);

const char *rc_store_text(rc_store *store, rc_text text);
const char *rc_store_printf(rc_store *store, const char *format, ...) RC_PRINTF(2, 3);

/** Frees a buffer, and returns a copy of what it held. */
rc_text rc_store_take(rc_store *store, rc_buffer *text);

/** The entry for `key`, whose value is NULL if it is new. */
rc_dict_entry *rc_store_entry(rc_store *store, rc_dict *dict, rc_text key);

/** A name's loose form, or the name itself if nothing would be left. */
rc_text rc_store_fold(rc_store *store, rc_text text);

/** Room for `most` data, none of them there yet. */
rc_data rc_data_new(rc_store *store, size_t most);
rc_data rc_data_of(rc_store *store, const rc_datum *only);
rc_data rc_data_join(rc_store *store, rc_data first, rc_data second);

size_t rc_data_count(rc_data data, rc_datum_kind kind);

/** The children of all these, in order. */
rc_data rc_data_children(rc_store *store, rc_data parents);

/** Leaves out what gives no value: JSON's null, and empty cells, attributes and elements. */
rc_data rc_data_filled(rc_store *store, rc_data data);
static inline bool rc_datum_is_empty(const rc_datum *datum)
{
    return rc_cell_is_empty(&datum->cell) && datum->span == 1 &&
           datum->cell.form != RC_FORM_JSON_STRING && datum->kind != RC_DATUM_ARRAY &&
           datum->kind != RC_DATUM_OBJECT;
}

/** Whether `inner` is `outer`, or lies in it. They may be of different files. */
static inline bool rc_datum_holds(const rc_datum *outer, const rc_datum *inner)
{
    return ((uintptr_t)inner - (uintptr_t)outer) / sizeof *outer < outer->span;
}

static inline rc_text rc_datum_text(const rc_datum *datum)
{
    return rc_cell_text(&datum->cell);
}

/** The cell in a column of a row, or NULL if that is empty. */
static inline const rc_datum *rc_row_value(const rc_datum *row, size_t column)
{
    const rc_datum *value = column + 1 < row->span ? row + 1 + column : NULL;
    return value && !rc_cell_is_empty(&value->cell) ? value : NULL;
}

static inline uint32_t rc_row_number(const rc_datum *row)
{
    return (uint32_t)row->cell.integer;
}

static inline uint32_t rc_row_line(const rc_datum *row)
{
    return (uint32_t)((uint64_t)row->cell.integer >> 32);
}

/** A value that stands by itself, such as a part of a cell. It borrows the text. */
const rc_datum *rc_datum_new(rc_store *store, rc_text text, rc_form form);

rc_text rc_datum_name(const rc_store *store, const rc_datum *datum);

/** The names of these data, as values. */
rc_data rc_data_names(rc_store *store, rc_data data);

/* Recording. A tape is an rc_buffer of data, which starts from zeroes. ---------------------- */

/** Appends a copy of `cell`, and returns its place. `name.data` may be NULL. */
size_t rc_tape_add(rc_store *store, rc_buffer *tape, rc_datum_kind kind, rc_text name,
                   const rc_cell *cell);

/** Makes all that was added since the datum at `place` its children. */
void rc_tape_close(rc_buffer *tape, size_t place);

/** Appends the next value. After a fault in `json`, the tape is of no use. */
void rc_tape_add_json(rc_store *store, rc_buffer *tape, rc_json *json, rc_text name);

void rc_tape_add_row(rc_store *store, rc_buffer *tape, const rc_row *row);

/** Hands the tape over to the store, and returns the values at its top level. */
rc_data rc_tape_finish(rc_store *store, rc_buffer *tape);

/* Gathering. --------------------------------------------------------------------------------- */

/** The children of some parents that would fill one field. */
typedef struct rc_member {
    rc_text name;
    rc_data data;
    size_t owners; /**< How many parents have one that is not empty. */
    bool repeats;  /**< Some parent has two. */
    bool has_twin; /**< Another member's name differs only in case or punctuation. */
} rc_member;

typedef struct rc_members {
    rc_member *items;
    size_t count;
} rc_members;

/** Sorts children by name. Loosely equal names are one member, unless some parent has both. */
rc_members rc_gather(rc_store *store, rc_data parents);

/** Whether one has this name, loosely. */
bool rc_has_member(rc_members members, rc_text name);

/** How likely it is that a name in one of these parents is in another one too, from 0 to 1. */
double rc_likeness(rc_store *store, rc_data parents);

#endif

/* The data that inference looks at: every value of every file, as it was written. */
#ifndef RC_INFER_DATA_H
#define RC_INFER_DATA_H

#include <rowcast/descriptors.h>

#include "base/json.h"
#include "infer/store.h"
#include "record/cell.h"

typedef enum rc_datum_kind {
    RC_DATUM_SCALAR,
    RC_DATUM_ARRAY, /**< A grid's row too. */
    RC_DATUM_OBJECT,
    RC_DATUM_ELEMENT,
    RC_DATUM_ATTRIBUTE
} rc_datum_kind;

#define RC_NAME_BITS 28

/** One value. Its children follow it in memory, each with its own children behind it. */
typedef struct rc_datum {
    rc_cell cell;
    uint32_t span;                /**< 1, and all that it holds. */
    unsigned name : RC_NAME_BITS; /**< For rc_datum_name. */
    unsigned shows_date : 1;      /**< A sheet has a date's format for it. */
    unsigned kind : 3;
} rc_datum;

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is declared. */
/** What stands in the brackets of a `for` over a datum's children. */
#define RC_EACH_CHILD(child, parent)                                                               \
    const rc_datum *child = (parent) + 1, *child##_end = child - 1 + child[-1].span;               \
    child < child##_end;                                                                           \
    child += child->span
/* NOLINTEND(bugprone-macro-parentheses) */

static inline rc_text rc_datum_text(const rc_datum *datum)
{
    return rc_cell_text(&datum->cell);
}

/** Whether it gives no value: JSON's null, and an empty cell, attribute or element. */
static inline bool rc_datum_is_empty(const rc_datum *datum)
{
    return rc_cell_is_empty(&datum->cell) && datum->span == 1 &&
           datum->cell.form != RC_FORM_JSON_STRING && datum->kind != RC_DATUM_ARRAY &&
           datum->kind != RC_DATUM_OBJECT;
}

/** Whether it is a sheet's number. */
static inline bool rc_datum_is_serial(const rc_datum *datum)
{
    return datum->cell.form == RC_FORM_SERIAL_1900 || datum->cell.form == RC_FORM_SERIAL_1904;
}

bool rc_datum_is_number(const rc_datum *datum);

/** A value that stands by itself, such as a name. It borrows the text. */
const rc_datum *rc_datum_new(rc_store *store, rc_text text);

/* Lists of data ---------------------------------------------------------------------------- */

typedef RC_LIST(const rc_datum *) rc_data;

/** For a loop over many data, which lie far apart: fetches those to come, and then their text. */
static inline const rc_datum *rc_data_at(rc_data data, size_t index)
{
    if (index + 24 < data.count) {
        __builtin_prefetch(data.items[index + 24]);
        __builtin_prefetch(data.items[index + 12]->cell.text);
    }
    return data.items[index];
}

/** Room for `most` data, none of them there yet. */
rc_data rc_data_new(rc_store *store, size_t most);
rc_data rc_data_of(rc_store *store, const rc_datum *only);
rc_data rc_data_join(rc_store *store, rc_data first, rc_data second);

/** The children of all these, in order. */
rc_data rc_data_children(rc_store *store, rc_data parents);

/** Those that are not empty. */
rc_data rc_data_filled(rc_store *store, rc_data data);

size_t rc_count_kind(rc_data data, rc_datum_kind kind);
size_t rc_count_form(rc_data data, rc_form form);

/** Whether any has children. */
bool rc_data_have_parts(rc_data data);

/** The place of the one among `outer` that holds `inner`, which is `from` or later. */
size_t rc_data_holder(rc_data outer, size_t from, const rc_datum *inner);

/* Trees are recorded on a tape: an rc_buffer of data, which starts from zeroes. ------------ */

/** The number that stands for a name in a datum of this kind. */
unsigned rc_name_number(rc_store *store, rc_text name, rc_datum_kind kind);

RC_ALWAYS_INLINE void rc_datum_fill(rc_store *store, rc_datum *into, const rc_cell *cell)
{
    into->cell = *cell;
    into->span = 1;
    if (cell->form < RC_FORM_NULL)
        into->cell.text = cell->length ? rc_store_text(store, rc_cell_text(cell)).data : "";
}

/** Appends a copy of `cell`, and returns its place. `name.data` may be NULL. */
RC_ALWAYS_INLINE size_t rc_tape_add(rc_store *store, rc_buffer *tape, rc_datum_kind kind,
                                    rc_text name, const rc_cell *cell)
{
    unsigned number = name.data ? rc_name_number(store, name, kind) : 0;
    rc_datum *datum = rc_needed(rc_buffer_extend(tape, sizeof *datum));
    *datum = (rc_datum){.name = number, .kind = kind};
    rc_datum_fill(store, datum, cell);
    return tape->size / sizeof *datum - 1;
}

/** Makes all that was added since the datum at `place` its children. */
void rc_tape_close(rc_buffer *tape, size_t place);

/** Appends the next value. After a fault in `json`, the tape is of no use. */
void rc_tape_add_json(rc_store *store, rc_buffer *tape, rc_json *json, rc_text name);

/** Hands the tape over to the store, and returns the values at its top level. */
rc_data rc_tape_finish(rc_store *store, rc_buffer *tape);

/* Rows. Each keeps its number and line in its own cell. ------------------------------------ */

/** A copy of `row`. */
rc_datum *rc_row_new(rc_store *store, const rc_row *row);

static inline uint32_t rc_row_number(const rc_datum *row)
{
    return (uint32_t)row->cell.integer;
}

static inline uint32_t rc_row_line(const rc_datum *row)
{
    return (uint32_t)((uint64_t)row->cell.integer >> 32);
}

static inline size_t rc_row_length(const rc_datum *row)
{
    return row->span - 1;
}

/** The cell in a column, or NULL if that is empty. */
static inline const rc_datum *rc_row_value(const rc_datum *row, size_t column)
{
    bool is_filled = column < rc_row_length(row) && !rc_cell_is_empty(&row[1 + column].cell);
    return is_filled ? &row[1 + column] : NULL;
}

/* members.c -------------------------------------------------------------------------------- */

rc_text rc_datum_name(const rc_store *store, const rc_datum *datum);

/** The names of these data, as values. */
rc_data rc_data_names(rc_store *store, rc_data data);

/** The type for such names as keys: an integer if all are plain ones, or else a string. */
rowcast_kind rc_kind_of_names(rc_data names);

/** The children of some parents that would fill one field. */
typedef struct rc_member {
    rc_text name;
    rc_data data;
    size_t owners; /**< How many parents have one that is not empty. */
    bool repeats;  /**< Some parent has two. */
    bool is_mixed; /**< They differ in kind or form, or in whether they have text. */
    bool has_twin; /**< It had to be kept apart from a member whose name is loosely the same. */
} rc_member;

typedef RC_LIST(rc_member) rc_members;

/**
 * Sorts children by name. Loosely equal names are one member, and so are an attribute and an
 * element of one name, unless one field could not take both.
 */
rc_members rc_gather(rc_store *store, rc_data parents);

/** Whether one has this name, loosely. */
bool rc_has_member(rc_members members, rc_text name);

/** How likely it is that a name in one of these parents is in another one too, from 0 to 1. */
double rc_likeness(rc_store *store, rc_data parents);

#endif

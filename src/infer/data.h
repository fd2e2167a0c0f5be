/* The data that inference looks at: every value of every file, as it was written. */
#ifndef RC_INFER_DATA_H
#define RC_INFER_DATA_H

#include <rowcast/descriptors.h>

#include "base/json.h"
#include "infer/store.h"
#include "record/cell.h"

/** Each datum is of one sort. They are bits, so that a list of data can tell all that it holds. */
typedef enum rc_sort {
    RC_IS_NOTHING = 1 << 0, /**< JSON's null, or an empty cell, attribute or element. */
    RC_IS_TEXT = 1 << 1,    /**< It may spell a value of any type. */
    RC_IS_STRING = 1 << 2,  /**< JSON's, but for "", which is blank. */
    RC_IS_BLANK = 1 << 3,
    RC_IS_NUMBER = 1 << 4,
    RC_IS_DATE = 1 << 5, /**< A number that a sheet shows as a date. */
    RC_IS_TRUE = 1 << 6,
    RC_IS_FALSE = 1 << 7,
    RC_IS_ARRAY = 1 << 8, /**< A grid's row too. */
    RC_IS_OBJECT = 1 << 9,
    RC_IS_ELEMENT = 1 << 10, /**< With attributes or children, and no text. */
    RC_IS_MIXED = 1 << 11,   /**< An element with those and text. */
    RC_IS_BROKEN = 1 << 12,  /**< Such as a sheet's #N/A. */

    RC_ANY_STRING = RC_IS_STRING | RC_IS_BLANK,
    RC_ANY_TRUTH = RC_IS_TRUE | RC_IS_FALSE,
    RC_ANY_PARENT = RC_IS_ARRAY | RC_IS_OBJECT | RC_IS_ELEMENT | RC_IS_MIXED
} rc_sort;

#define RC_NAME_BITS 28

/** One value. Its children follow it in memory, each with its own children behind it. */
typedef struct rc_datum {
    union {
        rc_cell cell;
        struct {
            uint32_t number, line;
        } place; /**< Of a grid's row. */
    };
    uint32_t span; /**< 1, and all that it holds. */
    unsigned name
        : RC_NAME_BITS; /**< For rc_datum_name. With no name it is 0, which stands for "". */
    unsigned sort_bit : 4;
} rc_datum;

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is declared. */
/** What stands in the brackets of a `for` over a datum's children. */
#define RC_EACH_CHILD(child, parent)                                                               \
    const rc_datum *child = (parent) + 1, *child##_end = child - 1 + child[-1].span;               \
    child < child##_end;                                                                           \
    child += child->span
/* NOLINTEND(bugprone-macro-parentheses) */

#define RC_SORT_BIT(sort) ((unsigned)__builtin_ctz(sort))

/** Whether it is of one of these sorts. */
static inline bool rc_datum_is(const rc_datum *datum, unsigned sorts)
{
    return 1U << datum->sort_bit & sorts;
}

static inline rc_text rc_datum_text(const rc_datum *datum)
{
    return rc_cell_text(&datum->cell);
}

/** Whether it is a sheet's number. */
static inline bool rc_datum_is_serial(const rc_datum *datum)
{
    return datum->cell.form == RC_FORM_SERIAL_1900 || datum->cell.form == RC_FORM_SERIAL_1904;
}

bool rc_looks_like_number(const rc_datum *datum);

/* Lists of data ---------------------------------------------------------------------------- */

typedef struct rc_data {
    const rc_datum **items;
    size_t count;
    size_t room;
    unsigned sorts; /**< Of all its items. */
} rc_data;

/** Room that a list outgrows is not freed, so a long one should reserve all that it needs. */
void rc_data_reserve(rc_store *store, rc_data *data, size_t room);

static inline void rc_data_add(rc_store *store, rc_data *data, const rc_datum *datum)
{
    if (RC_UNLIKELY(data->count == data->room))
        rc_data_reserve(store, data, 4 * data->count + 1);
    data->items[data->count++] = datum;
    data->sorts |= 1U << datum->sort_bit;
}

/** For a loop over many data, which lie far apart: fetches those to come, and then their text. */
static inline const rc_datum *rc_data_at(rc_data data, size_t index)
{
    if (index + 24 < data.count) {
        __builtin_prefetch(data.items[index + 24]);
        __builtin_prefetch(data.items[index + 12]->cell.text);
    }
    return data.items[index];
}

void rc_data_add_all(rc_store *store, rc_data *data, rc_data more);

/** Adds a value that stands by itself, such as a name. It borrows the text. */
void rc_data_add_text(rc_store *store, rc_data *data, rc_text text, rc_form form);

/** The children of all these, in order. */
rc_data rc_data_children(rc_store *store, rc_data parents);

/** Those that are of none of these sorts. */
rc_data rc_data_without(rc_store *store, rc_data data, unsigned sorts);

/** The place of the one among `outer` that holds `inner`, which is `from` or later. */
size_t rc_data_holder(rc_data outer, size_t from, const rc_datum *inner);

/* Recording on the store's tape ------------------------------------------------------------ */

/** Appends a copy of `cell`, and returns its place. */
size_t rc_tape_add(rc_store *store, unsigned name, const rc_cell *cell);

/** Makes all that was added since the datum at `place` its children, and gives it its sort. */
void rc_tape_close(rc_store *store, size_t place, rc_sort sort);

/** Appends the next value. After a fault in `json`, the tape is of no use. */
void rc_tape_add_json(rc_store *store, rc_json *json, unsigned name);

/** Returns the values at the tape's top level, and starts a new one. */
rc_data rc_tape_finish(rc_store *store);

/* Rows ------------------------------------------------------------------------------------- */

/** A copy of `row`. */
rc_datum *rc_row_new(rc_store *store, const rc_row *row);

static inline size_t rc_row_length(const rc_datum *row)
{
    return row->span - 1;
}

/** What a row has where it is empty. */
extern const rc_datum rc_nothing;

static inline bool rc_row_has(const rc_datum *row, size_t column)
{
    return column < rc_row_length(row) && !rc_datum_is(&row[1 + column], RC_IS_NOTHING);
}

static inline const rc_datum *rc_row_value(const rc_datum *row, size_t column)
{
    return rc_row_has(row, column) ? &row[1 + column] : &rc_nothing;
}

/* members.c -------------------------------------------------------------------------------- */

/** The number that stands for a name in a datum. */
unsigned rc_name_number(rc_store *store, rc_text name, bool is_attribute);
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
    bool has_attribute;
    bool has_twin; /**< It had to be kept apart from a member whose name is loosely the same. */

    /* While it is gathered: the last parent that had one, and that had a value. From 1. */
    size_t last_parent;
    size_t last_owner;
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

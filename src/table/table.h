/* A finished table: its rows, the memory that they point into, and its indexes. */
#ifndef RC_TABLE_TABLE_H
#define RC_TABLE_TABLE_H

#include <rowcast/lookup.h>
#include <stdatomic.h>

#include "base/memory.h"

typedef struct rc_indexes rc_indexes;

/** Counted, so that versions of live data can share it. Every rowcast_table is one of these. */
typedef struct rc_table {
    rowcast_table view;
    const rowcast_table_info *info;
    rc_heap *heap;
    atomic_size_t holders;
    rc_buffer rows;         /**< Where `view.rows` lies, if the table owns them. */
    rc_arena arena;         /**< Strings, lists and the like. */
    rc_indexes *indexes;    /**< NULL until one is built. */
    struct rc_draft *draft; /**< Where its values came from, for as long as that is needed. */
    /** While it is being assembled: a finished version whose indexes may still serve, or NULL. */
    const struct rc_table *earlier;
    /** Memory that the rows point into, but others own: `give_back` is called last of all. */
    void *borrowed;
    void (*give_back)(void *borrowed);
} rc_table;

/** A table of no schema, in which every query finds nothing. */
extern const rc_table rc_empty_table;

/** A table with no rows and one holder, or NULL. */
rc_table *rc_table_new(rc_heap *heap, const rowcast_table_info *info);
rc_table *rc_table_retain(rc_table *table);
void rc_table_drop(rc_table *table);

static inline void *rc_table_row(const rc_table *table, size_t row)
{
    return (char *)table->view.rows + row * table->view.stride;
}

#endif

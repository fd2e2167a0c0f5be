/* The life of a table. */
#include "table/table.h"

#include "table/draft.h"
#include "table/index.h"

const rc_table rc_empty_table = {.info = NULL};

rc_table *rc_table_new(rc_heap *heap, const rowcast_table_info *info)
{
    rc_table *table = rc_allocate_zeroed(heap, 1, sizeof *table);
    if (!table)
        return NULL;
    table->view.stride = info->type->size;
    table->info = info;
    table->heap = rc_heap_retain(heap);
    table->rows.heap = heap;
    table->arena.heap = heap;
    atomic_init(&table->holders, 1);
    return table;
}

rc_table *rc_table_retain(rc_table *table)
{
    atomic_fetch_add_explicit(&table->holders, 1, memory_order_relaxed);
    return table;
}

void rc_table_drop(rc_table *table)
{
    if (!table || atomic_fetch_sub_explicit(&table->holders, 1, memory_order_acq_rel) != 1)
        return;
    rc_heap *heap = table->heap;
    rc_draft_free(table->draft);
    rc_indexes_free(table);
    rc_buffer_free(&table->rows);
    rc_arena_free(&table->arena);
    if (table->borrowed)
        table->give_back(table->borrowed);
    rc_release(heap, table);
    rc_heap_drop(heap);
}

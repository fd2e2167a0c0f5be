/* The life of a db. */
#include "table/db.h"

#include <cjson/cJSON.h>

rc_db *rc_db_new(rc_heap *heap, const rowcast_schema *schema)
{
    rc_db *db = rc_allocate(heap, sizeof *db + schema->table_count * sizeof(rowcast_table *));
    if (!db)
        return NULL;
    const rowcast_table **tables = (const rowcast_table **)(db + 1);
    for (size_t i = 0; i < schema->table_count; i++)
        tables[i] = &rc_empty_table.view;
    *db = (rc_db){.view = {schema, tables},
                  .schema = schema,
                  .heap = rc_heap_retain(heap),
                  .arena.heap = heap};
    atomic_init(&db->holders, 1);
    return db;
}

bool rc_db_set_variant(rc_db *db, rc_text variant, rowcast_report *report)
{
    if (!variant.length)
        return true;
    db->variant = rc_arena_text(&db->arena, variant.data, variant.length);
    return db->variant || rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

void rc_db_set_table(rc_db *db, size_t position, rc_table *table)
{
    if (rc_db_table(db, position) != &rc_empty_table)
        rc_table_drop(rc_db_table(db, position));
    ((const rowcast_table **)(db + 1))[position] = table ? &table->view : &rc_empty_table.view;
}

const rowcast_table *rowcast_table_fetch(const rowcast_db *db, const rowcast_schema *schema,
                                         size_t table)
{
    const rc_db *self = rc_db_of(db);
    if (!self || self->schema != schema || table >= schema->table_count)
        return &rc_empty_table.view;
    if (self->lazy)
        self->lazy->load(self->lazy, table, NULL);
    return db->tables[table];
}

rowcast_db *rowcast_retain(const rowcast_db *db)
{
    if (db)
        atomic_fetch_add_explicit(&rc_db_of(db)->holders, 1, memory_order_relaxed);
    return (rowcast_db *)db;
}

void rowcast_close(rowcast_db *db)
{
    rc_db *self = rc_db_of(db);
    if (!self || atomic_fetch_sub_explicit(&self->holders, 1, memory_order_acq_rel) != 1)
        return;
    rc_heap *heap = self->heap;
    for (size_t i = 0; i < self->schema->table_count; i++)
        rc_db_set_table(self, i, NULL);
    if (self->lazy)
        self->lazy->release(self->lazy);
    cJSON_Delete(self->index);
    rc_arena_free(&self->arena);
    rc_release(heap, self);
    rc_heap_drop(heap);
}

/* Copying finished tables, and moving their refs from one version's records to the next one's. */
#include "live/relink.h"

#include "base/workers.h"
#include "table/index.h"
#include "table/link.h"

/** How many rows a thread takes at a time. Fewer in all are not worth a thread. */
#define STRETCH_ROWS ((size_t)32768)

typedef struct stretch {
    const rc_relinking *relinking;
    size_t table;
    size_t begin;
    size_t end;
    rc_arena arena;
    bool failed;
} stretch;

static bool copy_table(const rc_relinking *self, size_t position)
{
    const rc_table *old = rc_db_table(self->old, position);
    rc_table *table = rc_table_new(self->db->heap, old->info);
    if (!table)
        return false;
    rc_db_set_table(self->db, position, table);
    table->view.rows = rc_buffer_extend(&table->rows, old->view.count * old->view.stride);
    table->view.count = table->view.rows ? old->view.count : 0;
    return table->view.rows && rc_indexes_share(table, old);
}

static const rc_shape *shape_of(const stretch *self)
{
    return self->relinking->load->plan->tables[self->table].shape;
}

static void copy_rows(void *stretches, size_t task)
{
    stretch *self = (stretch *)stretches + task;
    const rc_table *old = rc_db_table(self->relinking->old, self->table);
    size_t count = self->end - self->begin;
    char *rows = rc_table_row(rc_db_table(self->relinking->db, self->table), self->begin);
    memcpy(rows, rc_table_row(old, self->begin), count * old->view.stride);
    /* An arena of its own, so that threads write to no line of memory in common. */
    rc_arena arena = self->arena;
    self->failed = !rc_rows_detach(&arena, shape_of(self), rows, count);
    self->arena = arena;
}

static void move_refs(void *stretches, size_t task)
{
    stretch *self = (stretch *)stretches + task;
    const rc_db *db = self->relinking->db;
    self->failed =
        !rc_progress_step(self->relinking->load->reading.progress, 0) ||
        !rc_link_again(db, shape_of(self), rc_db_table(db, self->table), self->begin, self->end);
}

static bool for_each_stretch(const rc_relinking *self, unsigned threads, rc_task_fn *task)
{
    rc_heap *heap = self->db->heap;
    rc_buffer list = {.heap = heap};
    size_t rows = 0;
    for (size_t table = 0; table < self->db->schema->table_count; table++) {
        size_t count = self->chosen[table] ? self->db->view.tables[table]->count : 0;
        rows += count;
        for (size_t begin = 0; begin < count; begin += STRETCH_ROWS) {
            stretch next = {self, table, begin, RC_MIN(begin + STRETCH_ROWS, count),
                            .arena.heap = heap};
            rc_buffer_append(&list, &next, sizeof next);
        }
    }
    stretch *stretches = (stretch *)list.data;
    size_t count = list.size / sizeof *stretches;
    rc_parallel(rows > STRETCH_ROWS ? threads : 1, count, task, stretches);
    bool failed = list.failed;
    for (size_t i = 0; i < count; i++) {
        failed |= stretches[i].failed;
        rc_arena_adopt(&rc_db_table(self->db, stretches[i].table)->arena, &stretches[i].arena);
    }
    rc_buffer_free(&list);
    return !failed;
}

bool rc_relink_copy(const rc_relinking *relinking)
{
    size_t count = relinking->db->schema->table_count;
    for (size_t i = 0; i < count; i++)
        if (relinking->chosen[i] && !copy_table(relinking, i))
            return false;
    return for_each_stretch(relinking, relinking->load->request.options.threads, copy_rows);
}

bool rc_relink(const rc_relinking *relinking)
{
    const rowcast_schema *schema = relinking->db->schema;
    unsigned threads = relinking->load->request.options.threads;
    for (size_t i = 0; i < schema->table_count; i++)
        if (relinking->chosen[i] && rc_link_changes_targets(&schema->tables[i]))
            threads = 1;
    return for_each_stretch(relinking, threads, move_refs);
}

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
    /* Refs often repeat, and a lookup by key costs more than a look here. */
    struct move {
        const void *from;
        const void *to;
        const rc_slot *slot;
    } * moves;
} stretch;

#define MOVES 1024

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

static void copy_rows(void *stretches, size_t task)
{
    const stretch *self = (stretch *)stretches + task;
    const rc_table *old = rc_db_table(self->relinking->old, self->table);
    memcpy(rc_table_row(rc_db_table(self->relinking->db, self->table), self->begin),
           rc_table_row(old, self->begin), (self->end - self->begin) * old->view.stride);
}

static void move_ref(void *context, const rc_frame *frame, const rc_slot *slot)
{
    stretch *self = context;
    void *value = rc_slot_value(frame, slot);
    const void *from = slot->kind == ROWCAST_REF ? rc_pointer_load(value) : NULL;
    if (!from)
        return;
    struct move *move = &self->moves[rc_dict_mix((uintptr_t)slot, (uintptr_t)from) % MOVES];
    if (move->from != from || move->slot != slot) {
        rowcast_key key;
        rc_key_load(slot->type, value, &key);
        *move =
            (struct move){from, rc_ref_target(&self->relinking->db->view, slot->type, &key), slot};
    }
    self->failed |= !move->to;
    rc_pointer_store(value, move->to ? move->to : from);
}

static void move_refs(void *stretches, size_t task)
{
    /* A copy of its own, so that threads write to no line of memory in common. */
    stretch self = ((stretch *)stretches)[task];
    struct move moves[MOVES] = {{0}};
    self.moves = moves;
    const rc_load *load = self.relinking->load;
    const rc_table *table = rc_db_table(self.relinking->db, self.table);
    rc_frame frame = {.shape = load->plan->tables[self.table].shape};
    self.failed = !rc_progress_step(load->reading.progress, 0);
    for (size_t row = self.begin; row < self.end && !self.failed; row++) {
        frame.data = rc_table_row(table, row);
        if (rc_slot_detach(&self.arena, &frame, frame.shape->slots))
            rc_walk(&frame, RC_REFS, move_ref, &self);
        else
            self.failed = true;
    }
    self.moves = NULL;
    ((stretch *)stretches)[task] = self;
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

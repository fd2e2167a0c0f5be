/* Finding the records and index nodes in which two versions differ. */
#include "live/changes.h"

#include "live/compare.h"
#include "live/shelf.h"
#include "record/value.h"

enum { ADDED, CHANGED, REMOVED, KINDS };

typedef struct rc_table_changes {
    bool is_known;
    rc_buffer lists[KINDS]; /**< Of rowcast_record_change. */
} rc_table_changes;

typedef struct collector {
    const rowcast_table_info *info;
    const rowcast_table *old;
    const rowcast_table *new;
    rc_table_changes *found;
    rc_arena *arena;
    bool failed;
} collector;

static const rowcast_key *key_of(collector *self, const void *record)
{
    const rowcast_index_info *index = &self->info->key;
    if (!index->field_count)
        return NULL;
    rowcast_key *key = RC_NEW(self->arena, rowcast_key, index->field_count);
    self->failed |= !key;
    for (size_t i = 0; key && i < index->field_count; i++) {
        const rowcast_field *field = &self->info->type->fields[index->fields[i]];
        rc_key_load(field->type, rc_field_at(record, field->offset), &key[i]);
    }
    return key;
}

static void collect(void *context, size_t old_row, size_t new_row)
{
    collector *self = context;
    const void *before = rowcast_table_at(self->old, old_row);
    const void *after = rowcast_table_at(self->new, new_row);
    rowcast_record_change change = {key_of(self, after ? after : before), before, after};
    rc_buffer *list = &self->found->lists[!before ? ADDED : after ? CHANGED : REMOVED];
    self->failed |= !rc_buffer_append(list, &change, sizeof change);
}

bool rc_tables_surely_equal(const rc_table *old, const rc_table *new)
{
    const rc_recipe *a = rc_recipe_of(old);
    const rc_recipe *b = rc_recipe_of(new);
    return old == new ||
           (rc_recipes_match(a, b) && !rc_recipe_lacks_refs(a) && !rc_recipe_lacks_refs(b));
}

static void clear(rc_table_changes *table, rc_heap *heap)
{
    for (size_t kind = 0; kind < KINDS; kind++) {
        rc_buffer_free(&table->lists[kind]);
        table->lists[kind] = (rc_buffer){.heap = heap};
    }
}

bool rc_changes_find(rc_changes *changes, rc_db *old, const rc_db *new, size_t table,
                     unsigned threads)
{
    if (changes->old != old) {
        rc_changes_free(changes);
        changes->arena.heap = old->heap;
        changes->tables = RC_NEW(&changes->arena, rc_table_changes, old->schema->table_count);
        if (!changes->tables)
            return false;
        changes->old = rc_db_of(rowcast_retain(&old->view));
    }
    rc_table_changes *found = &changes->tables[table];
    if (found->is_known || rc_tables_surely_equal(rc_db_table(old, table), rc_db_table(new, table)))
        return true;
    clear(found, old->heap);
    collector self = {.info = &old->schema->tables[table],
                      .old = old->view.tables[table],
                      .new = new->view.tables[table],
                      .found = found,
                      .arena = &changes->arena};
    found->is_known =
        rc_compare_rows(old->heap, threads, self.info, self.old, self.new, collect, &self) &&
        !self.failed;
    return found->is_known;
}

static rowcast_record_changes list_of(const rc_buffer *list)
{
    return (rowcast_record_changes){(const rowcast_record_change *)list->data,
                                    list->size / sizeof(rowcast_record_change)};
}

bool rc_changes_show(const rc_changes *changes, size_t table, rowcast_live_change *change)
{
    const rc_buffer *lists = changes->tables[table].lists;
    change->added = list_of(&lists[ADDED]);
    change->changed = list_of(&lists[CHANGED]);
    change->removed = list_of(&lists[REMOVED]);
    return change->added.count || change->changed.count || change->removed.count;
}

void rc_changes_free(rc_changes *changes)
{
    for (size_t i = 0; changes->old && i < changes->old->schema->table_count; i++)
        clear(&changes->tables[i], NULL);
    rc_arena_free(&changes->arena);
    rowcast_close((rowcast_db *)changes->old);
    *changes = (rc_changes){0};
}

static bool texts_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* cJSON_Compare takes quadratic time, and lets numbers differ by a little. */
bool rc_nodes_equal(const cJSON *a, const cJSON *b)
{
    if (!a || !b)
        return a == b;
    if ((a->type & 0xFF) != (b->type & 0xFF) || a->valuedouble != b->valuedouble ||
        !texts_equal(a->valuestring, b->valuestring))
        return false;
    bool is_object = cJSON_IsObject(a);
    for (a = a->child, b = b->child; a && b; a = a->next, b = b->next)
        if ((is_object && !texts_equal(a->string, b->string)) || !rc_nodes_equal(a, b))
            return false;
    return a == b;
}

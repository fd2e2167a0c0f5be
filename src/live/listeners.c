/* Finding how a version differs from the last, and telling each listener what concerns it. */
#include <rowcast/reflect.h>

#include "live/live.h"

/* Changes ---------------------------------------------------------------------------------- */

enum { ADDED, CHANGED, REMOVED, KINDS };

/** One table's. */
typedef struct rc_changes {
    bool is_known;
    rc_buffer lists[KINDS]; /**< Of rowcast_record_change. */
} rc_changes;

typedef struct collector {
    rc_outcome *outcome;
    size_t table;
    bool failed;
} collector;

static void collect(void *context, size_t old_row, size_t new_row)
{
    collector *self = context;
    rc_outcome *outcome = self->outcome;
    const rowcast_table_info *info = &outcome->db->schema->tables[self->table];
    const void *before = rowcast_table_at(outcome->old->view.tables[self->table], old_row);
    const void *after = rowcast_table_at(outcome->db->view.tables[self->table], new_row);
    size_t parts = info->key.field_count;
    rowcast_key *key = parts ? RC_NEW(&outcome->arena, rowcast_key, parts) : NULL;
    for (size_t i = 0; key && i < parts; i++) {
        const rowcast_field *field = &info->type->fields[info->key.fields[i]];
        rc_key_load(field->type, rc_field_at(after ? after : before, field->offset), &key[i]);
    }
    rowcast_record_change change = {key, before, after};
    rc_buffer *list = &outcome->changes[self->table].lists[!before ? ADDED
                                                           : after ? CHANGED
                                                                   : REMOVED];
    list->heap = outcome->arena.heap;
    self->failed |= (parts && !key) || !rc_buffer_append(list, &change, sizeof change);
}

static void forget_changes(rc_outcome *outcome)
{
    for (size_t i = 0; outcome->old && i < outcome->old->schema->table_count; i++)
        for (size_t kind = 0; kind < KINDS; kind++)
            rc_buffer_free(&outcome->changes[i].lists[kind]);
    rc_arena_free(&outcome->arena);
    rowcast_close((rowcast_db *)outcome->old);
    outcome->old = NULL;
}

bool rc_outcome_compare(rc_outcome *outcome, rc_db *old, size_t table, unsigned threads)
{
    if (outcome->old != old) {
        forget_changes(outcome);
        outcome->arena.heap = old->heap;
        outcome->changes = RC_NEW(&outcome->arena, rc_changes, old->schema->table_count);
        if (!outcome->changes)
            return false;
        outcome->old = rc_db_of(rowcast_retain(&old->view));
    }
    collector self = {outcome, table, false};
    if (outcome->changes[table].is_known ||
        (rc_compare_rows(old->heap, threads, &old->schema->tables[table], old->view.tables[table],
                         outcome->db->view.tables[table], collect, &self) &&
         !self.failed))
        return outcome->changes[table].is_known = true;
    forget_changes(outcome);
    return false;
}

void rc_outcome_free(rc_outcome *outcome)
{
    forget_changes(outcome);
    rc_report_clear(&outcome->report);
    rowcast_close((rowcast_db *)outcome->db);
}

/* Listeners -------------------------------------------------------------------------------- */

/** Its subject is the table that it listens to, or NULL. */
static rc_listener listener_of(const rowcast_live *live, const char *name, int priority,
                               rowcast_live_listener *call, void *user)
{
    return (rc_listener){name, (rc_listener_fn *)call, user, priority,
                         rowcast_schema_table(live->schema, name)};
}

rowcast_status rowcast_live_listen(rowcast_live *live, const char *name, int priority,
                                   rowcast_live_listener *listener, void *user)
{
    if (!live || !listener)
        return ROWCAST_ERROR_ARGUMENT;
    pthread_mutex_lock(&live->turn);
    bool added =
        rc_listeners_add(&live->listeners, listener_of(live, name, priority, listener, user));
    pthread_mutex_unlock(&live->turn);
    return added ? ROWCAST_OK : ROWCAST_ERROR_MEMORY;
}

rowcast_status rowcast_live_unlisten(rowcast_live *live, const char *name,
                                     rowcast_live_listener *listener, void *user)
{
    if (!live || !listener)
        return ROWCAST_ERROR_ARGUMENT;
    pthread_mutex_lock(&live->turn);
    bool found = rc_listeners_remove(&live->listeners, listener_of(live, name, 0, listener, user));
    pthread_mutex_unlock(&live->turn);
    return found ? ROWCAST_OK : ROWCAST_ERROR_NOT_FOUND;
}

static size_t table_position(const rowcast_live *live, rc_listener each)
{
    return (size_t)((const rowcast_table_info *)each.subject - live->schema->tables);
}

void rc_live_prepare(rowcast_live *live, rc_outcome *outcome)
{
    rc_db *old = rc_current_peek(&live->current);
    for (size_t i = 0; outcome->db && i < rc_listeners_count(&live->listeners); i++) {
        rc_listener each = rc_listeners_at(&live->listeners, i);
        if (each.subject && !rc_outcome_compare(outcome, old, table_position(live, each),
                                                live->builder.request.options.threads)) {
            rc_report_fail(&outcome->report, ROWCAST_ERROR_MEMORY);
            rowcast_close(&outcome->db->view);
            outcome->db = NULL;
        }
    }
}

static rowcast_record_changes list_of(const rc_buffer *list)
{
    return (rowcast_record_changes){(const rowcast_record_change *)list->data,
                                    list->size / sizeof(rowcast_record_change)};
}

/** Fills in what concerns this listener. False if nothing does. */
static bool concerns(rc_listener each, const rc_changes *changes, rowcast_live_change *change)
{
    change->name = each.name;
    if (!each.name || !change->new_db)
        return true;
    if (each.subject) {
        const rc_buffer *lists = changes[table_position(change->live, each)].lists;
        change->added = list_of(&lists[ADDED]);
        change->changed = list_of(&lists[CHANGED]);
        change->removed = list_of(&lists[REMOVED]);
        return change->added.count || change->changed.count || change->removed.count;
    }
    change->old_node = rowcast_index_get(change->old_db, each.name);
    change->new_node = rowcast_index_get(change->new_db, each.name);
    return !rc_nodes_equal(change->old_node, change->new_node);
}

void rc_live_publish(rowcast_live *live, rc_outcome *outcome, rowcast_live_cause cause,
                     const char *package)
{
    rowcast_db *db = rowcast_retain((rowcast_db *)outcome->db);
    rc_db *old =
        db ? rc_current_exchange(&live->current, outcome->db) : rc_current_acquire(&live->current);
    /* Those that come meanwhile take no part. */
    size_t count = rc_listeners_count(&live->listeners);
    live->listeners.is_telling = true;
    for (size_t i = 0; i < count && !live->is_closed; i++) {
        rc_listener each =
            rc_listeners_at(&live->listeners, cause == ROWCAST_LIVE_UNMOUNT ? count - 1 - i : i);
        rowcast_live_change change = {.live = live,
                                      .cause = cause,
                                      .package = package,
                                      .status = outcome->report.status,
                                      .report = &outcome->report,
                                      .old_db = &old->view,
                                      .new_db = db};
        if (each.call && concerns(each, outcome->changes, &change))
            ((rowcast_live_listener *)each.call)(&change, each.user);
    }
    rc_listeners_end_telling(&live->listeners);
    rowcast_close(&old->view);
}

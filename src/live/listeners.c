/* Telling each listener what concerns it. */
#include <rowcast/reflect.h>

#include "live/live.h"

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
        if (each.subject &&
            !rc_changes_find(&outcome->changes, old, outcome->db, table_position(live, each),
                             live->builder.request.options.threads)) {
            rc_report_fail(&outcome->report, ROWCAST_ERROR_MEMORY);
            rowcast_close(&outcome->db->view);
            outcome->db = NULL;
        }
    }
}

/** Fills in what concerns this listener. False if nothing does. */
static bool concerns(rc_listener each, const rc_changes *changes, rowcast_live_change *change)
{
    change->name = each.name;
    if (!each.name || !change->new_db)
        return true;
    if (each.subject)
        return rc_changes_show(changes, table_position(change->live, each), change);
    change->old_node = rowcast_index_get(change->old_db, each.name);
    change->new_node = rowcast_index_get(change->new_db, each.name);
    return !rc_nodes_equal(change->old_node, change->new_node);
}

void rc_live_tell(rowcast_live *live, const rowcast_live_change *change, const rc_changes *changes)
{
    /* Those that come meanwhile take no part. */
    size_t count = rc_listeners_count(&live->listeners);
    live->listeners.is_telling = true;
    for (size_t i = 0; i < count && !live->is_closed; i++) {
        rc_listener each = rc_listeners_at(
            &live->listeners, change->cause == ROWCAST_LIVE_UNMOUNT ? count - 1 - i : i);
        rowcast_live_change own = *change;
        if (each.call && concerns(each, changes, &own))
            ((rowcast_live_listener *)each.call)(&own, each.user);
    }
    rc_listeners_end_telling(&live->listeners);
}

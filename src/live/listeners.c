/* Keeping the listeners in order, and telling each what concerns it. */
#include <rowcast/reflect.h>

#include "live/live.h"

typedef struct hearer {
    rc_ring ring;
    rowcast_live_listener *listener; /**< NULL once it is removed, until the telling ends. */
    void *user;
    int priority;
    bool is_new;                     /**< It came during this telling, and takes no part. */
    const char *name;                /**< Or NULL. */
    const rowcast_table_info *table; /**< Or NULL. */
} hearer;

rowcast_status rowcast_live_listen(rowcast_live *live, const char *name, int priority,
                                   rowcast_live_listener *listener, void *user)
{
    if (!live || !listener)
        return ROWCAST_ERROR_ARGUMENT;
    size_t size = name ? strlen(name) + 1 : 0;
    hearer *added = rc_allocate(live->heap, sizeof *added + size);
    if (!added)
        return ROWCAST_ERROR_MEMORY;
    pthread_mutex_lock(&live->turn);
    rc_ring *before = live->listeners.previous;
    while (before != &live->listeners && ((hearer *)before)->priority < priority)
        before = before->previous;
    *added = (hearer){.ring = {before->next, before},
                      .listener = listener,
                      .user = user,
                      .priority = priority,
                      .is_new = live->is_telling,
                      .name = name ? memcpy(added + 1, name, size) : NULL,
                      .table = rowcast_schema_table(live->schema, name)};
    before->next->previous = &added->ring;
    before->next = &added->ring;
    pthread_mutex_unlock(&live->turn);
    return ROWCAST_OK;
}

static void discard(rowcast_live *live, rc_ring *ring)
{
    ring->previous->next = ring->next;
    ring->next->previous = ring->previous;
    rc_release(live->heap, ring);
}

rowcast_status rowcast_live_unlisten(rowcast_live *live, const char *name,
                                     rowcast_live_listener *listener, void *user)
{
    if (!live || !listener)
        return ROWCAST_ERROR_ARGUMENT;
    rowcast_status status = ROWCAST_ERROR_NOT_FOUND;
    pthread_mutex_lock(&live->turn);
    for (rc_ring *ring = live->listeners.next; ring != &live->listeners; ring = ring->next) {
        hearer *each = (hearer *)ring;
        if (each->listener == listener && each->user == user &&
            (name && each->name ? strcmp(name, each->name) == 0 : name == each->name)) {
            each->listener = NULL;
            if (!live->is_telling)
                discard(live, ring);
            status = ROWCAST_OK;
            break;
        }
    }
    pthread_mutex_unlock(&live->turn);
    return status;
}

static size_t table_position(const rowcast_live *live, const hearer *each)
{
    return (size_t)(each->table - live->schema->tables);
}

void rc_listeners_prepare(rowcast_live *live, rc_outcome *outcome)
{
    rc_db *old = rc_current_peek(&live->current);
    for (rc_ring *ring = live->listeners.next; ring != &live->listeners; ring = ring->next) {
        const hearer *each = (hearer *)ring;
        if (outcome->db && each->table &&
            !rc_changes_find(&outcome->changes, old, outcome->db, table_position(live, each))) {
            rc_report_fail(&outcome->report, ROWCAST_ERROR_MEMORY);
            rowcast_close(&outcome->db->view);
            outcome->db = NULL;
        }
    }
}

/** Fills in what concerns this listener. False if nothing does. */
static bool concerns(const hearer *each, const rc_changes *changes, rowcast_live_change *change)
{
    change->name = each->name;
    if (!each->name || !change->new_db)
        return true;
    if (each->table)
        return rc_changes_show(changes, table_position(change->live, each), change);
    const char *path = each->name + (*each->name == '/');
    change->old_node = rowcast_index_get(change->old_db, path);
    change->new_node = rowcast_index_get(change->new_db, path);
    return !rc_nodes_equal(change->old_node, change->new_node);
}

void rc_listeners_tell(rowcast_live *live, const rowcast_live_change *change,
                       const rc_changes *changes)
{
    live->is_telling = true;
    rc_ring *ring = &live->listeners;
    while (!live->is_closed) {
        ring = change->cause == ROWCAST_LIVE_UNMOUNT ? ring->previous : ring->next;
        if (ring == &live->listeners)
            break;
        const hearer *each = (hearer *)ring;
        rowcast_live_change own = *change;
        if (each->listener && !each->is_new && concerns(each, changes, &own))
            each->listener(&own, each->user);
    }
    live->is_telling = false;
    for (ring = live->listeners.next; ring != &live->listeners;) {
        hearer *each = (hearer *)ring;
        ring = ring->next;
        each->is_new = false;
        if (!each->listener)
            discard(live, &each->ring);
    }
}

void rc_listeners_free(rowcast_live *live)
{
    while (live->listeners.next != &live->listeners)
        discard(live, live->listeners.next);
}

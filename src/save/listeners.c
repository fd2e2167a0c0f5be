/* Which paths of a save can be listened to, and telling those who do. */
#include "save/tree.h"

/** The slot that `step` leads to, or NULL. */
static const rc_slot *follow(rowcast_save *save, const rc_slot *slot, rc_text step)
{
    const rowcast_type *type = slot->type;
    if (rc_slot_is_sequence(slot)) {
        const rc_slot position = {
            .kind = ROWCAST_U32, .type = &rc_scalar_types[ROWCAST_U32], .field = slot->field};
        const rc_slot *key_slot = slot->kind == ROWCAST_MAP ? rc_slot_key(slot) : &position;
        rowcast_key key;
        bool is_ours = rc_key_of_step(save, key_slot, step, &key) &&
                       rc_text_equal(rc_step_of_key(save, key_slot, key), step);
        return is_ours ? rc_slot_element(slot) : NULL;
    }
    for (size_t i = 0; i < type->field_count; i++)
        if (rc_text_is(step, type->fields[i].name))
            return &rc_slot_fields(slot)->children[i];
    for (size_t i = 0; slot->kind == ROWCAST_UNION && i < type->member_count; i++)
        if (rc_text_is(step, type->members[i].name))
            return slot->cases[i]->slots;
    return NULL;
}

rowcast_status rowcast_save_listen(rowcast_save *save, const char *path,
                                   rowcast_save_listener *listener, void *user)
{
    if (!save || !path || !listener)
        return rc_save_wrong_call(save, "the path or the listener is NULL");
    rc_text rest = rc_text_of(path);
    const rc_slot *slot = rest.length && path[rest.length - 1] == '/' ? NULL : save->root;
    while (slot && rest.length)
        slot = follow(save, slot, rc_text_take_until(&rest, '/'));
    rc_arena_reset(&save->scratch);
    rc_listener wanted = {path, (rc_listener_fn *)listener, .user = user};
    if (!slot)
        rc_save_refuse(save, NULL, ROWCAST_CODE_NAME, "%s has no path %s", save->type->name,
                       rc_quote(rc_text_of(path)).text);
    else if (!save->out_of_memory && rc_save_got(save, rc_listeners_add(&save->listeners, wanted)))
        return ROWCAST_OK;
    return rc_save_refused(save);
}

rowcast_status rowcast_save_unlisten(rowcast_save *save, const char *path,
                                     rowcast_save_listener *listener, void *user)
{
    if (!save || !path || !listener)
        return rc_save_wrong_call(save, "the path or the listener is NULL");
    rc_listener unwanted = {path, (rc_listener_fn *)listener, .user = user};
    if (rc_listeners_remove(&save->listeners, unwanted))
        return ROWCAST_OK;
    rc_save_refuse(save, NULL, ROWCAST_CODE_NAME, "there is no such listener");
    return rc_save_refused(save);
}

/** Whether one path is the other, or lies below it. */
static bool are_related(const char *heard, const char *changed)
{
    size_t same = 0;
    while (heard[same] && heard[same] == changed[same])
        same++;
    return !*heard || (!heard[same] && (!changed[same] || changed[same] == '/')) ||
           (!changed[same] && heard[same] == '/');
}

void rc_save_tell(rowcast_save *save)
{
    rc_listeners *listeners = &save->listeners;
    rc_buffer *events = &save->events;
    if (listeners->is_telling)
        return;
    listeners->is_telling = true;
    while (events->size && !save->groups.size) {
        /* Listeners may cause events, and must not move the path that they were given. */
        rc_buffer batch = *events;
        *events = (rc_buffer){.heap = batch.heap};
        rc_log_span all = rc_log_entries(&batch);
        for (const rc_log_entry *event = all.first; event != all.end;
             event = rc_entry_next(event)) {
            for (size_t i = 0, count = rc_listeners_count(listeners); i < count; i++) {
                rc_listener each = rc_listeners_at(listeners, i);
                if (each.call && are_related(each.name, event->path))
                    ((rowcast_save_listener *)each.call)(save, event->path, each.user);
            }
        }
        batch.size = 0;
        if (events->data)
            rc_buffer_free(&batch);
        else
            *events = batch;
    }
    rc_listeners_end_telling(listeners);
}

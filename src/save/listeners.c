/* Which paths of a save can be listened to, and telling those who do. */
#include "save/leaf.h"
#include "save/save.h"

/** The slot that `step` leads to, or NULL. */
static const rc_slot *follow(rc_save_state *state, const rc_slot *slot, rc_text step)
{
    const rowcast_type *type = slot->type;
    if (rc_slot_is_sequence(slot)) {
        const rc_slot position = {
            .kind = ROWCAST_U32, .type = &rc_scalar_types[ROWCAST_U32], .field = slot->field};
        const rc_slot *key_slot = slot->kind == ROWCAST_MAP ? rc_slot_key(slot) : &position;
        rowcast_key key;
        rc_text ours = rc_key_of_step(state, key_slot, step, &key)
                           ? rc_step_of_key(state, key_slot, key)
                           : (rc_text){0};
        return ours.data && rc_text_equal(ours, step) ? rc_slot_element(slot) : NULL;
    }
    for (size_t i = 0; i < type->field_count; i++)
        if (rc_text_is(step, type->fields[i].name))
            return rc_slot_field(slot, i);
    for (size_t i = 0; slot->kind == ROWCAST_UNION && i < type->member_count; i++)
        if (rc_text_is(step, type->members[i].name))
            return slot->cases[i]->slots;
    return NULL;
}

static bool can_hear(rc_save_state *state, const rc_slot *root, rc_text path)
{
    const char *name = root->type->name;
    const rc_slot *slot = path.length && path.data[path.length - 1] == '/' ? NULL : root;
    state->why.status = ROWCAST_OK;
    for (rc_text rest = path; slot && rest.length;)
        slot = follow(state, slot, rc_text_take_until(&rest, '/'));
    return slot || (state->why.status != ROWCAST_ERROR_MEMORY &&
                    rc_save_refuse(state, NULL, ROWCAST_CODE_NAME, "%s has no path %s", name,
                                   rc_quote(path).text));
}

rowcast_status rowcast_save_listen(rowcast_save *save, const char *path,
                                   rowcast_save_listener *listener, void *user)
{
    if (!save || !path || !listener)
        return rc_save_wrong_call(save, "the path or the listener is NULL");
    rc_listener wanted = {path, (rc_listener_fn *)listener, .user = user};
    bool added = can_hear(&save->state, save->root, rc_text_of(path)) &&
                 rc_save_got(&save->state, rc_listeners_add(&save->listeners, wanted));
    rc_arena_reset(&save->state.scratch);
    return added ? ROWCAST_OK : rc_save_refused(save);
}

rowcast_status rowcast_save_unlisten(rowcast_save *save, const char *path,
                                     rowcast_save_listener *listener, void *user)
{
    if (!save || !path || !listener)
        return rc_save_wrong_call(save, "the path or the listener is NULL");
    rc_listener unwanted = {path, (rc_listener_fn *)listener, .user = user};
    if (rc_listeners_remove(&save->listeners, unwanted))
        return ROWCAST_OK;
    rc_save_refuse(&save->state, NULL, ROWCAST_CODE_NAME, "there is no such listener");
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

void rc_save_tell_events(rowcast_save *save)
{
    rc_listeners *listeners = &save->listeners;
    rc_buffer *events = &save->state.events;
    if (listeners->is_telling)
        return;
    listeners->is_telling = true;
    while (events->size && !save->groups.size) {
        /* Listeners may cause events, and must not move the path that they were given. */
        rc_buffer batch = *events;
        *events = (rc_buffer){.heap = batch.heap};
        for (const char *path = batch.data; path < batch.data + batch.size;
             path += strlen(path) + 1) {
            for (size_t i = 0, count = rc_listeners_count(listeners); i < count; i++) {
                rc_listener each = rc_listeners_at(listeners, i);
                if (each.call && are_related(each.name, path))
                    ((rowcast_save_listener *)each.call)(save, path, each.user);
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

/* Who listens to which paths of a save. */
#include "save/listeners.h"

#include "save/leaf.h"

typedef struct listener {
    char *path;
    rowcast_save_listener *call; /**< NULL once it is removed, until it is swept. */
    void *user;
} listener;

static size_t count_of(const rc_save_listeners *listeners)
{
    return listeners->all.size / sizeof(listener);
}

static listener *listener_at(const rc_save_listeners *listeners, size_t position)
{
    return (listener *)(void *)listeners->all.data + position;
}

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

bool rc_save_listeners_can_hear(rc_save_state *state, const rc_slot *root, rc_text path)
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

bool rc_save_listeners_add(rc_save_listeners *listeners, const char *path,
                           rowcast_save_listener *call, void *user)
{
    size_t size = strlen(path) + 1;
    listener added = {rc_allocate(listeners->all.heap, size), call, user};
    if (added.path && rc_buffer_append(&listeners->all, &added, sizeof added)) {
        memcpy(added.path, path, size);
        return true;
    }
    rc_release(listeners->all.heap, added.path);
    return false;
}

static void sweep(rc_save_listeners *listeners)
{
    size_t kept = 0;
    for (size_t i = 0; i < count_of(listeners); i++) {
        listener each = *listener_at(listeners, i);
        if (each.call)
            *listener_at(listeners, kept++) = each;
        else
            rc_release(listeners->all.heap, each.path);
    }
    listeners->all.size = kept * sizeof(listener);
}

bool rc_save_listeners_remove(rc_save_listeners *listeners, const char *path,
                              rowcast_save_listener *call, void *user)
{
    for (size_t i = 0; i < count_of(listeners); i++) {
        listener *each = listener_at(listeners, i);
        if (each->call == call && each->user == user && strcmp(each->path, path) == 0) {
            each->call = NULL;
            if (!listeners->telling)
                sweep(listeners);
            return true;
        }
    }
    return false;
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

void rc_save_listeners_tell(rc_save_listeners *listeners, rowcast_save *save, rc_buffer *events,
                            const rc_buffer *groups)
{
    if (listeners->telling)
        return;
    listeners->telling = true;
    while (events->size && !groups->size) {
        /* Listeners may cause events, and must not move the path that they were given. */
        rc_buffer batch = *events;
        *events = (rc_buffer){.heap = batch.heap};
        for (const char *path = batch.data; path < batch.data + batch.size;
             path += strlen(path) + 1) {
            for (size_t i = 0, count = count_of(listeners); i < count; i++) {
                listener each = *listener_at(listeners, i);
                if (each.call && are_related(each.path, path))
                    each.call(save, path, each.user);
            }
        }
        batch.size = 0;
        if (events->data)
            rc_buffer_free(&batch);
        else
            *events = batch;
    }
    listeners->telling = false;
    sweep(listeners);
}

void rc_save_listeners_free(rc_save_listeners *listeners)
{
    for (size_t i = 0; i < count_of(listeners); i++)
        rc_release(listeners->all.heap, listener_at(listeners, i)->path);
    rc_buffer_free(&listeners->all);
}

/* Adding, removing and ordering listeners. */
#include "base/listeners.h"

static rc_listener *items_of(const rc_listeners *listeners)
{
    return (rc_listener *)(void *)listeners->all.data;
}

/** Puts `added` among the first `count`, which are in order and have room for it. */
static void insert(rc_listener *items, size_t count, rc_listener added)
{
    for (; count && items[count - 1].priority < added.priority; count--)
        items[count] = items[count - 1];
    items[count] = added;
}

bool rc_listeners_add(rc_listeners *listeners, rc_listener added)
{
    size_t count = rc_listeners_count(listeners);
    size_t size = added.name ? strlen(added.name) + 1 : 0;
    char *name = size ? rc_allocate(listeners->all.heap, size) : NULL;
    if (name)
        added.name = memcpy(name, added.name, size);
    if ((size && !name) || !rc_buffer_append(&listeners->all, &added, sizeof added)) {
        rc_release(listeners->all.heap, name);
        return false;
    }
    if (!listeners->is_telling)
        insert(items_of(listeners), count, added);
    return true;
}

bool rc_listeners_remove(rc_listeners *listeners, rc_listener removed)
{
    for (size_t i = 0; i < rc_listeners_count(listeners); i++) {
        rc_listener *each = &items_of(listeners)[i];
        if (each->call == removed.call && each->user == removed.user &&
            (each->name && removed.name ? strcmp(each->name, removed.name) == 0
                                        : each->name == removed.name)) {
            each->call = NULL;
            if (!listeners->is_telling)
                rc_listeners_end_telling(listeners);
            return true;
        }
    }
    return false;
}

void rc_listeners_end_telling(rc_listeners *listeners)
{
    rc_listener *items = items_of(listeners);
    size_t kept = 0;
    for (size_t i = 0; i < rc_listeners_count(listeners); i++) {
        if (items[i].call)
            insert(items, kept++, items[i]);
        else
            rc_release(listeners->all.heap, (void *)items[i].name);
    }
    listeners->all.size = kept * sizeof *items;
    listeners->is_telling = false;
}

void rc_listeners_free(rc_listeners *listeners)
{
    for (size_t i = 0; i < rc_listeners_count(listeners); i++)
        rc_release(listeners->all.heap, (void *)items_of(listeners)[i].name);
    rc_buffer_free(&listeners->all);
}

/* A list of listeners, which may add and remove each other while they are being told. */
#ifndef RC_BASE_LISTENERS_H
#define RC_BASE_LISTENERS_H

#include "base/memory.h"

/** Any function. Whoever calls it casts it back. */
typedef void rc_listener_fn(void);

typedef struct rc_listener {
    const char *name;     /**< What it listens to, or NULL. */
    rc_listener_fn *call; /**< NULL once it is removed, until the telling ends. */
    void *user;
    int priority;
    const void *subject; /**< What the list's owner takes `name` for. */
} rc_listener;

/**
 * By falling priority, and then by age. During a telling none moves, and new ones go to the end.
 * Start from `{.all.heap = heap}`.
 */
typedef struct rc_listeners {
    rc_buffer all;
    bool is_telling; /**< Set it to begin, and end with rc_listeners_end_telling. */
} rc_listeners;

static inline size_t rc_listeners_count(const rc_listeners *listeners)
{
    return listeners->all.size / sizeof(rc_listener);
}

/** A copy, since a listener that adds another can move the list. */
static inline rc_listener rc_listeners_at(const rc_listeners *listeners, size_t position)
{
    return ((const rc_listener *)(void *)listeners->all.data)[position];
}

/** Copies the name. False if memory runs out. */
bool rc_listeners_add(rc_listeners *listeners, rc_listener added);

/** Removes the first with this name, function and user. False if there is none. */
bool rc_listeners_remove(rc_listeners *listeners, rc_listener removed);

void rc_listeners_end_telling(rc_listeners *listeners);
void rc_listeners_free(rc_listeners *listeners);

#endif

/* Changes to memory that can be taken back. */
#include "save/undo.h"

typedef enum action_kind { ALLOCATED, RELEASED, WRITTEN, MOVED } action_kind;

/** The bytes that a write replaced lie before its action, so the buffer is read from its end. */
typedef struct action {
    action_kind kind;
    char *at;
    char *moved_to;
    size_t size;
} action;

static size_t saved_size(action_kind kind, size_t size)
{
    return kind == WRITTEN ? (size + 7) & ~(size_t)7 : 0;
}

RC_ALWAYS_INLINE bool push(rc_undo *undo, action done)
{
    size_t size = saved_size(done.kind, done.size);
    char *saved = rc_buffer_extend(&undo->actions, size + sizeof done);
    if (!saved)
        return false;
    *(action *)(void *)(saved + size) = done;
    if (size)
        memcpy(saved, done.at, done.size);
    return true;
}

/** The saved bytes are then just past the buffer's end. */
static action pop(rc_undo *undo)
{
    action done = ((const action *)(void *)(undo->actions.data + undo->actions.size))[-1];
    undo->actions.size -= saved_size(done.kind, done.size) + sizeof done;
    return done;
}

void *rc_undo_allocate(rc_undo *undo, size_t size)
{
    void *block = rc_allocate(undo->actions.heap, size);
    if (!block || push(undo, (action){.kind = ALLOCATED, .at = block}))
        return block;
    rc_release(undo->actions.heap, block);
    return NULL;
}

bool rc_undo_release(rc_undo *undo, const void *block)
{
    return !block || push(undo, (action){.kind = RELEASED, .at = (char *)block});
}

bool rc_undo_write(rc_undo *undo, void *into, const void *from, size_t size)
{
    if (!push(undo, (action){.kind = WRITTEN, .at = into, .size = size}))
        return false;
    if (from)
        memcpy(into, from, size);
    return true;
}

static bool move(rc_undo *undo, char *to, char *from, size_t size)
{
    if (!push(undo, (action){MOVED, from, to, size}))
        return false;
    memmove(to, from, size);
    return true;
}

bool rc_undo_open(rc_undo *undo, void *at, size_t size, size_t gap)
{
    return move(undo, (char *)at + gap, at, size);
}

bool rc_undo_close(rc_undo *undo, void *at, size_t size, size_t gap)
{
    return rc_undo_write(undo, at, NULL, gap) && move(undo, at, (char *)at + gap, size);
}

void rc_undo_revert(rc_undo *undo, size_t mark)
{
    while (undo->actions.size > mark) {
        action done = pop(undo);
        if (done.kind == ALLOCATED)
            rc_release(undo->actions.heap, done.at);
        else if (done.kind == WRITTEN)
            memcpy(done.at, undo->actions.data + undo->actions.size, done.size);
        else if (done.kind == MOVED)
            memmove(done.at, done.moved_to, done.size);
    }
}

void rc_undo_keep(rc_undo *undo)
{
    while (undo->actions.size) {
        action done = pop(undo);
        if (done.kind == RELEASED)
            rc_release(undo->actions.heap, done.at);
    }
}

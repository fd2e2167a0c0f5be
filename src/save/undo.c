/*
 * Changes to memory that can be taken back: what a rollback, or a setter that fails midway, needs.
 *
 * Nothing is freed before rc_undo_keep, so the addresses that are remembered stay good.
 */
#include "save/save.h"

typedef enum action_kind { ALLOCATED, RELEASED, WRITTEN, MOVED } action_kind;

/** The bytes that a write replaced lie before its action, so the buffer is read from its end. */
typedef struct action {
    action_kind kind;
    char *at;
    char *moved_to;
    size_t size;
} action;

static size_t saved_size(action done)
{
    return done.kind == WRITTEN ? (done.size + 7) & ~(size_t)7 : 0;
}

RC_ALWAYS_INLINE bool push(rowcast_save *save, action done)
{
    char *saved = rc_buffer_extend(&save->undo, saved_size(done) + sizeof done);
    if (!rc_save_got(save, saved))
        return false;
    *(action *)(void *)(saved + saved_size(done)) = done;
    if (done.kind == WRITTEN)
        memcpy(saved, done.at, done.size);
    return true;
}

/** The saved bytes are then just past the buffer's end. */
static action pop(rc_buffer *undo)
{
    action done = ((const action *)(void *)(undo->data + undo->size))[-1];
    undo->size -= saved_size(done) + sizeof done;
    return done;
}

void *rc_undo_allocate(rowcast_save *save, size_t size)
{
    void *block = rc_allocate(save->heap, size);
    if (rc_save_got(save, block) && push(save, (action){.kind = ALLOCATED, .at = block}))
        return block;
    rc_release(save->heap, block);
    return NULL;
}

void rc_undo_release(rowcast_save *save, const void *block)
{
    if (block)
        push(save, (action){.kind = RELEASED, .at = (char *)block});
}

bool rc_undo_write(rowcast_save *save, void *into, const void *from, size_t size)
{
    if (!push(save, (action){.kind = WRITTEN, .at = into, .size = size}))
        return false;
    if (from)
        memcpy(into, from, size);
    return true;
}

bool rc_undo_move(rowcast_save *save, void *to, void *from, size_t size)
{
    if (!push(save, (action){MOVED, from, to, size}))
        return false;
    memmove(to, from, size);
    return true;
}

void rc_undo_revert(rowcast_save *save, size_t mark)
{
    while (save->undo.size > mark) {
        action done = pop(&save->undo);
        if (done.kind == ALLOCATED)
            rc_release(save->heap, done.at);
        else if (done.kind == WRITTEN)
            memcpy(done.at, save->undo.data + save->undo.size, done.size);
        else if (done.kind == MOVED)
            memmove(done.at, done.moved_to, done.size);
    }
}

void rc_undo_keep(rowcast_save *save)
{
    while (save->undo.size) {
        action done = pop(&save->undo);
        if (done.kind == RELEASED)
            rc_release(save->heap, done.at);
    }
}

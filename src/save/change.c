/* The public calls that change a save, in groups or alone. */
#include "save/edit.h"
#include "save/save.h"

/* After a change that needed more room than this, the room is given back. */
#define ROOMY ((size_t)256 << 10)

/** How much the state had gathered at some moment. */
typedef struct mark {
    size_t undo;
    size_t log;
    size_t events;
} mark;

static mark mark_of(const rc_save_state *state)
{
    return (mark){rc_undo_mark(&state->undo), state->log.size, state->events.size};
}

static void revert(rc_save_state *state, mark to)
{
    rc_undo_revert(&state->undo, to.undo);
    state->log.size = to.log;
    state->events.size = to.events;
}

rowcast_status rc_save_refused(rowcast_save *save)
{
    const rc_save_complaint *why = &save->state.why;
    bool has_words = why->status != ROWCAST_ERROR_MEMORY;
    bool has_field = has_words && why->culprit;
    (void)snprintf(save->refusal, sizeof save->refusal, "%s%s%s",
                   has_field ? why->culprit->name : "", has_field ? ": " : "",
                   has_words ? why->text : rowcast_status_text(why->status));
    return why->status;
}

rowcast_status rc_save_wrong_call(rowcast_save *save, const char *why)
{
    if (!save)
        return ROWCAST_ERROR_ARGUMENT;
    rc_save_refuse(&save->state, NULL, ROWCAST_CODE_CALL, "%s", why);
    return rc_save_refused(save);
}

const char *rowcast_save_refusal(const rowcast_save *save)
{
    return save ? save->refusal : "";
}

bool rc_save_publish(rowcast_save *save)
{
    rc_save_state *state = &save->state;
    if (!save->read_only && !rc_save_got(state, rc_save_writer_submit(&save->writer, &state->log)))
        return false;
    state->log.size = 0;
    rc_undo_keep(&state->undo);
    if (RC_UNLIKELY(state->log.capacity + state->undo.actions.capacity > ROOMY)) {
        rc_buffer_free(&state->log);
        rc_buffer_free(&state->undo.actions);
    }
    return true;
}

void rc_save_abandon(rowcast_save *save)
{
    revert(&save->state, (mark){0});
    save->groups.size = 0;
}

/** Ends a change or a group that started at `start`. */
static rowcast_status conclude(rowcast_save *save, bool done, mark start)
{
    if (RC_UNLIKELY(!done || (!save->groups.size && !rc_save_publish(save)))) {
        revert(&save->state, start);
        return rc_save_refused(save);
    }
    rc_save_tell(save);
    return ROWCAST_OK;
}

static rowcast_status change(rowcast_save *save, const rowcast_type *type, rc_edit *edit)
{
    if (!save || type != save->type)
        return rc_save_wrong_call(save, "this setter is for another save");
    if (save->read_only)
        return rc_save_wrong_call(save, "the save is read-only");
    if ((edit->depth && !edit->place) || (!edit->value && edit->kind != RC_EDIT_REMOVE))
        return rc_save_wrong_call(save, "the place or the value is NULL");
    rc_save_state *state = &save->state;
    mark start = mark_of(state);
    const char *unused = state->scratch.next;
    state->listening = save->listeners.all.size != 0;
    rc_save_return(state, (rc_save_depth){0});
    edit->writer = save->groups.size ? NULL : &save->writer;
    bool done = rc_edit_apply(state, save->root, save->view, edit);
    if (done && !state->log.size && !state->events.size && !rc_undo_mark(&state->undo) &&
        state->scratch.next == unused)
        return ROWCAST_OK;
    if (state->scratch.total > ROOMY)
        rc_arena_free(&state->scratch);
    else
        rc_arena_reset(&state->scratch);
    return conclude(save, done, start);
}

rowcast_status rowcast_save_set(rowcast_save *save, const rowcast_type *type,
                                const rowcast_key *place, size_t depth, const void *value)
{
    return change(save, type, &(rc_edit){RC_EDIT_SET, place, depth, value, NULL});
}

rowcast_status rowcast_save_append(rowcast_save *save, const rowcast_type *type,
                                   const rowcast_key *place, size_t depth, const void *value)
{
    return change(save, type, &(rc_edit){RC_EDIT_APPEND, place, depth, value, NULL});
}

rowcast_status rowcast_save_remove(rowcast_save *save, const rowcast_type *type,
                                   const rowcast_key *place, size_t depth)
{
    return change(save, type, &(rc_edit){RC_EDIT_REMOVE, place, depth, NULL, NULL});
}

/* Groups ----------------------------------------------------------------------------------- */

rowcast_status rowcast_save_begin(rowcast_save *save)
{
    if (!save)
        return ROWCAST_ERROR_ARGUMENT;
    mark start = mark_of(&save->state);
    return rc_save_got(&save->state, rc_buffer_append(&save->groups, &start, sizeof start))
               ? ROWCAST_OK
               : rc_save_refused(save);
}

static mark end_group(rowcast_save *save)
{
    mark start;
    save->groups.size -= sizeof start;
    memcpy(&start, save->groups.data + save->groups.size, sizeof start);
    return start;
}

rowcast_status rowcast_save_commit(rowcast_save *save)
{
    if (!save || !save->groups.size)
        return rc_save_wrong_call(save, "there is no begin to commit");
    return conclude(save, true, end_group(save));
}

rowcast_status rowcast_save_rollback(rowcast_save *save)
{
    if (!save || !save->groups.size)
        return rc_save_wrong_call(save, "there is no begin to roll back");
    revert(&save->state, end_group(save));
    rc_save_tell(save);
    return ROWCAST_OK;
}

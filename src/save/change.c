/* How changes end, alone or in groups: refused, taken back, or handed to the writer. */
#include "base/utf8.h"
#include "save/save.h"

/* After a change that needed more room than this, the room is given back. */
#define ROOMY ((size_t)256 << 10)

bool rc_save_refuse(rowcast_save *save, const rc_slot *slot, rowcast_code code, const char *format,
                    ...)
{
    rc_save_complaint *why = &save->why;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
    why->text[rc_utf8_valid_prefix(rc_text_of(why->text))] = '\0';
    why->culprit = slot && *slot->field->name ? slot->field : NULL;
    why->code = code;
    return false;
}

rowcast_status rc_save_refused(rowcast_save *save)
{
    const rc_save_complaint *why = &save->why;
    rowcast_status status = why->code == ROWCAST_CODE_CALL   ? ROWCAST_ERROR_ARGUMENT
                            : why->code == ROWCAST_CODE_NAME ? ROWCAST_ERROR_NOT_FOUND
                                                             : ROWCAST_ERROR_DATA;
    if (save->out_of_memory) {
        status = ROWCAST_ERROR_MEMORY;
        rc_save_refuse(save, NULL, why->code, "%s", rowcast_status_text(status));
        save->out_of_memory = false;
    }
    (void)snprintf(save->refusal, sizeof save->refusal, "%s%s%s",
                   why->culprit ? why->culprit->name : "", why->culprit ? ": " : "", why->text);
    return status;
}

rowcast_status rc_save_wrong_call(rowcast_save *save, const char *why)
{
    if (!save)
        return ROWCAST_ERROR_ARGUMENT;
    rc_save_refuse(save, NULL, ROWCAST_CODE_CALL, "%s", why);
    return rc_save_refused(save);
}

const char *rowcast_save_refusal(const rowcast_save *save)
{
    return save ? save->refusal : "";
}

void rc_save_revert(rowcast_save *save, rc_save_mark to)
{
    rc_undo_revert(save, to.undo);
    save->log.size = to.log;
    save->events.size = to.events;
}

bool rc_save_publish(rowcast_save *save)
{
    if (save->out_of_memory ||
        (!save->file.read_only &&
         !rc_save_got(save, rc_save_writer_submit(&save->writer, &save->log))))
        return false;
    save->log.size = 0;
    rc_undo_keep(save);
    if (RC_UNLIKELY(save->log.capacity + save->undo.capacity > ROOMY)) {
        rc_buffer_free(&save->log);
        rc_buffer_free(&save->undo);
    }
    return true;
}

rowcast_status rc_save_conclude(rowcast_save *save, bool done, rc_save_mark start)
{
    if (save->scratch.total > ROOMY)
        rc_arena_free(&save->scratch);
    else
        rc_arena_reset(&save->scratch);
    if (!done || save->out_of_memory || (!save->groups.size && !rc_save_publish(save))) {
        rc_save_revert(save, start);
        return rc_save_refused(save);
    }
    if (save->events.size)
        rc_save_tell(save);
    return ROWCAST_OK;
}

rowcast_status rowcast_save_begin(rowcast_save *save)
{
    if (!save)
        return ROWCAST_ERROR_ARGUMENT;
    rc_save_mark start = rc_save_mark_of(save);
    return rc_save_got(save, rc_buffer_append(&save->groups, &start, sizeof start))
               ? ROWCAST_OK
               : rc_save_refused(save);
}

static rc_save_mark end_group(rowcast_save *save)
{
    save->groups.size -= sizeof(rc_save_mark);
    return *(const rc_save_mark *)(void *)(save->groups.data + save->groups.size);
}

rowcast_status rowcast_save_commit(rowcast_save *save)
{
    if (!save || !save->groups.size)
        return rc_save_wrong_call(save, "there is no begin to commit");
    return rc_save_conclude(save, true, end_group(save));
}

rowcast_status rowcast_save_rollback(rowcast_save *save)
{
    if (!save || !save->groups.size)
        return rc_save_wrong_call(save, "there is no begin to roll back");
    rc_save_revert(save, end_group(save));
    rc_save_tell(save);
    return ROWCAST_OK;
}

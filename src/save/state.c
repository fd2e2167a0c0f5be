/* What loading and changing a save work with. */
#include "save/state.h"

#include "base/number.h"
#include "base/utf8.h"

void rc_save_state_init(rc_save_state *state, rc_heap *heap, const rowcast_schema *schema)
{
    const rc_buffer empty = {.heap = heap};
    *state = (rc_save_state){.heap = heap,
                             .schema = schema,
                             .undo = {empty},
                             .log = empty,
                             .events = empty,
                             .path = empty,
                             .shown = empty,
                             .notes = {.heap = heap},
                             .text = empty,
                             .scratch = {.heap = heap}};
}

void rc_save_state_free(rc_save_state *state)
{
    rc_buffer_free(&state->undo.actions);
    rc_buffer_free(&state->log);
    rc_buffer_free(&state->events);
    rc_buffer_free(&state->path);
    rc_buffer_free(&state->shown);
    rc_buffer_free(&state->text);
    rc_arena_free(&state->notes);
    rc_arena_free(&state->scratch);
    rc_checker_free(&state->checker);
}

bool rc_save_refuse(rc_save_state *state, const rc_slot *slot, rowcast_code code,
                    const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(state->why.text, sizeof state->why.text, format, arguments);
    va_end(arguments);
    state->why.text[rc_utf8_valid_prefix(rc_text_of(state->why.text))] = '\0';
    state->why.culprit = slot && *slot->field->name ? slot->field : NULL;
    state->why.code = code;
    state->why.status = code == ROWCAST_CODE_CALL   ? ROWCAST_ERROR_ARGUMENT
                        : code == ROWCAST_CODE_NAME ? ROWCAST_ERROR_NOT_FOUND
                                                    : ROWCAST_ERROR_DATA;
    return false;
}

bool rc_save_run_checks(rc_save_state *state, const rc_slot *slot, const void *inside)
{
    state->checker.out_of_memory = false;
    return rc_check(&state->checker, slot, inside) ||
           (rc_save_got(state, !state->checker.out_of_memory) &&
            rc_save_refuse(state, slot, ROWCAST_CODE_CHECK, "%s", state->checker.complaint));
}

static bool append_number(rc_buffer *path, uint64_t number)
{
    char digits[RC_NUMBER_SIZE];
    return rc_step_append(path, (rc_text){digits, rc_write_unsigned(number, digits)});
}

bool rc_save_enter_element(rc_save_state *state, size_t position, uint64_t id)
{
    return rc_save_got(state, append_number(&state->path, id) &&
                                  (!state->listening || append_number(&state->shown, position)));
}

bool rc_save_changed(rc_save_state *state)
{
    state->changes++;
    if (!state->listening)
        return true;
    if (!rc_buffer_append(&state->events, state->shown.data, state->shown.size))
        return rc_save_got(state, false);
    state->events.data[state->events.size - 1] = '\0';
    return true;
}

/* Rows that are not as this schema would write them: old names, and values that do not fit. */
#include "save/leaf.h"
#include "save/loader.h"

/** Of two groups for one value, which counts: our own spelling, then the right shape. */
static bool is_better(const rc_slot *slot, const rc_row_group *rows, const rc_row_group *other)
{
    if (rows->is_renamed != other->is_renamed)
        return other->is_renamed;
    return rows->is_own != other->is_own && rows->is_own == rc_slot_is_leaf(slot);
}

/** Logs that the rows move to the place at hand, whose last step begins at `start`. */
static bool move_here(rc_save_state *state, const rc_row_group *rows, size_t start)
{
    rc_buffer *path = &state->text;
    for (const rc_log_entry *row = rows->rows.first; row != rows->rows.end;
         row = rc_entry_next(row)) {
        for (int is_new = 0; is_new < 2; is_new++) {
            rc_text rest = rc_text_after(rc_entry_path(row), is_new ? rows->end : rows->start);
            path->size = 0;
            if (!rc_buffer_append(path, state->path.data, is_new ? state->path.size - 1 : start) ||
                !rc_buffer_append(path, rest.data, rest.length) ||
                !rc_log_add(&state->log, (rc_text){path->data, path->size},
                            is_new ? rc_entry_datum(row) : (rc_datum){.kind = RC_ENTRY_DROP}))
                return rc_save_got(state, false);
        }
    }
    return true;
}

bool rc_group_enter(rc_save_state *state, rc_text step, const rc_row_group *rows)
{
    size_t start = state->path.size;
    return rc_save_enter(state, step) && (!rows->is_renamed || move_here(state, rows, start));
}

bool rc_save_warn(rc_save_loader *self, const rc_slot *slot, const char *outcome)
{
    rc_save_state *state = self->state;
    if (state->why.status == ROWCAST_ERROR_MEMORY)
        return false;
    bool is_deeper = state->why.culprit && slot && state->why.culprit != slot->field;
    state->path.data[state->path.size - 1] = '\0';
    self->fault.code = state->why.code;
    self->fault.field = state->path.data;
    rc_report_add(self->report, &self->fault, "%s%s%s; %s",
                  is_deeper ? state->why.culprit->name : "", is_deeper ? ": " : "", state->why.text,
                  outcome);
    state->path.data[state->path.size - 1] = '/';
    return true;
}

bool rc_group_pass_over(rc_save_loader *self, const rc_row_group *rows)
{
    rc_save_depth depth = rc_save_here(self->state);
    bool warned = self->state->why.status != ROWCAST_ERROR_MEMORY &&
                  rc_save_enter(self->state, rc_group_step(rows)) &&
                  rc_save_warn(self, NULL, "it is left out, and stays in the file");
    rc_save_return(self->state, depth);
    return warned;
}

bool rc_save_note_misshapen(rc_save_state *state)
{
    rc_dict_entry *entry = rc_dict_put(&state->misshapen, &state->notes, rc_save_path(state));
    if (entry)
        entry->value = state;
    return rc_save_got(state, entry);
}

bool rc_save_read_known_flags(rc_save_loader *self, const rc_slot *slot, rc_datum datum,
                              void *inside)
{
    rc_save_state *state = self->state;
    rowcast_key known = {0};
    rc_text names = {datum.text, rc_datum_length(datum)};
    while (names.length && state->why.status != ROWCAST_ERROR_MEMORY)
        if (rc_leaf_read(state, slot, rc_datum_of_text(rc_text_take_until(&names, '|')), inside))
            known.integer |= rc_integer_load(rc_storage_kind(slot->type), inside);
    return known.integer && rc_leaf_store(state, slot, known, inside) &&
           rc_save_warn(self, slot, "it is left out, and stays in the file");
}

bool rc_group_choose(rc_save_loader *self, const rc_slot *slot, rc_row_group *kept,
                     rc_row_group other)
{
    if (is_better(slot, &other, kept)) {
        rc_row_group worse = *kept;
        *kept = other;
        other = worse;
    }
    if (rc_text_equal(rc_group_step(kept), rc_group_step(&other)))
        return true;
    rc_save_refuse(self->state, NULL, ROWCAST_CODE_DUPLICATE, "the file also has this value as %s",
                   rc_quote(rc_group_step(kept)).text);
    return rc_group_pass_over(self, &other);
}

/*
 * Patches and inheritance, in two passes. The first finds the row for each patch, and adds it to
 * that row's history. The second replays the histories, each base before its heirs.
 */
#include "patch/patch.h"

#include "base/platform.h"
#include "patch/merge.h"
#include "record/fault.h"
#include "table/index.h"
#include "table/verify.h"

#define NO_ROW SIZE_MAX

/** Patches land all over a table, so the memory of a row is asked for so many turns early. */
#define AHEAD 16

typedef struct patcher {
    rc_draft *draft;
    rc_dict added; /**< The rows that patches added, which the index lacks, by their keys. */
    rc_buffer key;
    size_t *twins;     /**< For each indexed row, the next with its key, or 0. NULL if none has. */
    rc_buffer changed; /**< The rows that the first pass gave a history. */
    rc_buffer chain;   /**< Rows that wait for their bases. */
    rc_arena scratch;
} patcher;

/* Finding rows ----------------------------------------------------------------------------- */

/** A record's key as bytes, which last until the next call. */
static rc_text key_bytes(patcher *self, const void *record)
{
    const rc_table_plan *plan = self->draft->plan;
    self->key.size = 0;
    for (size_t i = 0; i < plan->info->key.field_count; i++) {
        const rc_slot *slot = rc_key_slot(plan, i);
        rowcast_key key = {0};
        bool is_text = rc_key_load(slot->type, rc_field_at(record, slot->offset), &key) &&
                       rc_key_type(slot->type)->kind == ROWCAST_STRING;
        rc_buffer_append(&self->key, is_text ? (const void *)key.text : &key.integer,
                         is_text ? strlen(key.text) + 1 : sizeof key.integer);
    }
    return self->key.data ? (rc_text){self->key.data, self->key.size} : rc_text_of("");
}

/** The last row that had the key of `record`, even if it has been deleted since; or NO_ROW. */
static size_t find_row(patcher *self, const void *record)
{
    const rc_draft *draft = self->draft;
    if (!draft->plan->info->key.field_count)
        return draft->plan->info->flags & ROWCAST_TABLE_SINGLETON && draft->count ? draft->count - 1
                                                                                  : NO_ROW;
    const size_t *added =
        self->added.count ? rc_dict_get(&self->added, key_bytes(self, record)) : NULL;
    if (added)
        return *added;
    const char *found = rc_index_find_like(draft->table, record);
    return found ? (size_t)(found - draft->table->rows.data) / draft->plan->shape->size : NO_ROW;
}

static bool is_there(const rc_draft *draft, size_t row)
{
    return row != NO_ROW && !(rc_draft_note(draft, row)->flags & RC_DROPPED);
}

static void note_twin(void *context, size_t first, size_t row)
{
    size_t *twins = context;
    twins[row] = twins[first];
    twins[first] = row;
}

/** Under `@lenient` a key may repeat, and which record stays is known only after the checks. */
static bool index_rows(patcher *self)
{
    rc_draft *draft = self->draft;
    if (!draft->plan->info->key.field_count)
        return true;
    if (!rc_verify_key(draft))
        return false;
    if (draft->has_key_index || !rc_draft_is_lenient(draft))
        return true;
    self->twins = RC_NEW(&draft->arena, size_t, draft->count);
    return (self->twins && rc_index_build(draft->table, RC_KEY_INDEX, note_twin, self->twins)) ||
           rc_draft_out_of_memory(draft);
}

static size_t twin_of(const patcher *self, size_t row)
{
    bool has_twin = self->twins && row < self->draft->table->view.count && self->twins[row];
    return has_twin ? self->twins[row] : NO_ROW;
}

/* The first pass --------------------------------------------------------------------------- */

static void note_base(rc_history *history, const rc_touch *touch)
{
    const rc_control *control = rc_control_of(touch->edit);
    for (size_t i = 0; control && i < control->clear.count; i++)
        if (rc_names_base(((const char *const *)control->clear.items)[i]))
            history->heir_by = NULL;
    if (control && control->base)
        history->heir_by = touch;
}

/** NULL if memory runs out. */
static rc_history *history_of(patcher *self, size_t row)
{
    if (!rc_draft_history(self->draft, row))
        rc_buffer_append(&self->changed, &row, sizeof row);
    return rc_draft_make_history(self->draft, row);
}

static bool start_history(patcher *self, size_t row, const rc_edit *edit)
{
    rc_history *history = history_of(self, row);
    if (history) {
        history->first.edit = edit;
        note_base(history, &history->first);
    }
    return history != NULL;
}

static bool add_row(patcher *self, size_t segment, const rc_touch *touch)
{
    rc_draft *draft = self->draft;
    size_t row = draft->count;
    if (!rc_draft_append(draft, segment, touch->row, 1) ||
        (touch->edit && !start_history(self, row, touch->edit)))
        return false;
    rc_fill_from(draft, row, touch->edit);
    if (!draft->plan->info->key.field_count)
        return true;
    rc_dict_entry *entry =
        rc_dict_put(&self->added, &draft->arena, key_bytes(self, rc_draft_frame(draft, row).data));
    size_t *number = entry ? RC_NEW(&draft->arena, size_t, 1) : NULL;
    if (!number)
        return rc_draft_out_of_memory(draft);
    *number = row;
    entry->value = number;
    return true;
}

static bool touch_row(patcher *self, size_t row, const rc_touch *touch)
{
    rc_draft *draft = self->draft;
    rc_history *history = history_of(self, row);
    rc_touch *copy = history ? RC_NEW(&draft->arena, rc_touch, 1) : NULL;
    if (!copy)
        return rc_draft_out_of_memory(draft);
    *copy = *touch;
    history->last = history->last->newer = copy;
    note_base(history, copy);
    return true;
}

static void warn_of_unknown_key(rc_draft *draft, const rc_touch *touch)
{
    rc_subject subject = {draft->plan->info, .record = rc_touch_frame(draft, touch).data};
    rc_fault fault = {ROWCAST_WARNING, ROWCAST_CODE_PATCH,
                      .place = rc_segment_place(touch->segment, touch->position, NULL)};
    rc_report_in(&draft->report, subject, fault, "there is no such record to delete");
}

static bool take_patch(patcher *self, size_t segment, const rc_touch *touch)
{
    rc_draft *draft = self->draft;
    const rc_control *control = rc_control_of(touch->edit);
    bool deletes = control && control->remove;
    size_t row = find_row(self, rc_touch_frame(draft, touch).data);
    if (row != NO_ROW) {
        const rc_history *history = rc_draft_history(draft, row);
        rc_touch last = history ? *history->last : rc_draft_giver(draft, row, NULL);
        if (last.segment->job->layer == touch->segment->job->layer) {
            rc_spot_report_clash(&(rc_spot){.draft = draft, .row = row, .giver = touch},
                                 &draft->report, ROWCAST_ERROR,
                                 draft->plan->info->key.field_count ? "the key" : "the one record",
                                 &last);
            return true;
        }
    }
    if (is_there(draft, row)) {
        for (; row != NO_ROW; row = twin_of(self, row)) {
            rc_draft_note(draft, row)->flags |= deletes ? RC_DROPPED : 0;
            if (!touch_row(self, row, touch))
                return false;
        }
        return true;
    }
    if (deletes && !draft->lossy)
        warn_of_unknown_key(draft, touch);
    /* Even a deletion gets a row, so that its key cannot come again in this layer. */
    if (!add_row(self, segment, touch))
        return false;
    rc_draft_note(draft, draft->count - 1)->flags |= deletes ? RC_DROPPED : 0;
    return true;
}

static void prefetch_rows(patcher *self, const rc_segment *segment, size_t first)
{
    const rc_draft *draft = self->draft;
    for (size_t i = first; i < RC_MIN(first + AHEAD, segment->count); i++) {
        size_t row = find_row(self, segment->rows.data + i * draft->plan->shape->size);
        if (row < draft->histories.size / sizeof(rc_history *)) {
            __builtin_prefetch(rc_draft_note(draft, row));
            __builtin_prefetch(draft->histories.data + row * sizeof(rc_history *));
        }
    }
}

static bool take_patches(patcher *self, size_t position, const rc_edit *edits, size_t edit_count)
{
    const rc_segment *segment = self->draft->segments[position];
    for (size_t row = 0, edit = 0; row < segment->count; row++) {
        if (row % AHEAD == 0)
            prefetch_rows(self, segment, row);
        rc_touch touch = {.segment = segment, .row = row};
        touch.position = rc_note_at(self->draft->plan, &segment->notes, row)->position;
        touch.edit = edit < edit_count && edits[edit].row == row ? &edits[edit++] : NULL;
        if (!take_patch(self, position, &touch))
            return false;
    }
    return true;
}

static bool take_segments(patcher *self)
{
    rc_draft *draft = self->draft;
    size_t first_row = 0;
    for (size_t i = 0; i < draft->segment_count; i++) {
        const rc_segment *segment = draft->segments[i];
        const rc_edit *edits = (const rc_edit *)segment->edits.data;
        size_t edit_count = segment->edits.size / sizeof *edits;
        if (segment->job->layer && !take_patches(self, i, edits, edit_count))
            return false;
        for (size_t edit = 0; !segment->job->layer && edit < edit_count; edit++)
            if (!start_history(self, first_row + edits[edit].row, &edits[edit]))
                return false;
        first_row += segment->count;
    }
    return true;
}

/* The second pass -------------------------------------------------------------------------- */

/** Reports a `_base` that cannot be used. The values that it might have given are not missed. */
static void refuse_base(rc_draft *draft, size_t row, bool is_cycle)
{
    const rowcast_table_info *info = draft->plan->info;
    rc_history *history = rc_draft_history(draft, row);
    const void *base = rc_control_of(history->heir_by->edit)->base;
    if (is_cycle || !draft->lossy)
        rc_patch_report(&(rc_spot){.draft = draft, .row = row, .giver = history->heir_by},
                        ROWCAST_ERROR, ROWCAST_CODE_REF, "its _base %s %s",
                        rc_quote_key(info->type, &info->key, base).text,
                        is_cycle ? "leads back to this record" : "is not a key of this table");
    rc_note *note = rc_draft_note(draft, row);
    note->flags |= RC_FLAWED;
    for (size_t word = 0; word < draft->plan->shape->words; word++)
        note->given[word] |= draft->plan->shape->required[false][word];
}

/** The row of a row's base, which then has a history; or NO_ROW. */
static size_t find_base(patcher *self, size_t row)
{
    rc_draft *draft = self->draft;
    const rc_touch *heir_by = rc_draft_history(draft, row)->heir_by;
    if (!heir_by)
        return NO_ROW;
    size_t base = find_row(self, rc_control_of(heir_by->edit)->base);
    const rc_history *history = is_there(draft, base) ? rc_draft_make_history(draft, base) : NULL;
    if (history && history->state != RC_RESOLVING)
        return base;
    refuse_base(draft, row, history != NULL);
    return NO_ROW;
}

/** Follows a row's bases as far as they are unresolved, and replays them from the far end. */
static void resolve(patcher *self, size_t row)
{
    rc_draft *draft = self->draft;
    while (row != NO_ROW && rc_draft_history(draft, row)->state == RC_UNRESOLVED &&
           rc_buffer_append(&self->chain, &row, sizeof row)) {
        rc_draft_history(draft, row)->state = RC_RESOLVING;
        row = find_base(self, row);
    }
    for (size_t base = row; self->chain.size && !self->chain.failed; base = row) {
        self->chain.size -= sizeof row;
        memcpy(&row, self->chain.data + self->chain.size, sizeof row);
        rc_history *history = rc_draft_history(draft, row);
        rc_frame frame = rc_draft_frame(draft, base == NO_ROW ? row : base);
        if (base != NO_ROW) {
            history->base = rc_draft_history(draft, base);
            rc_draft_note(draft, row)->flags |= rc_draft_note(draft, base)->flags & RC_FLAWED;
        }
        rc_replay(draft, row, history->base ? &frame : NULL, &self->scratch);
        history->state = RC_RESOLVED;
    }
}

static void resolve_changed(patcher *self)
{
    const rc_draft *draft = self->draft;
    const size_t *rows = (const size_t *)self->changed.data;
    size_t count = self->changed.size / sizeof *rows;
    for (size_t i = 0; i < count; i++) {
        size_t later = rows[RC_MIN(i + AHEAD, count - 1)];
        rc_frame frame = rc_draft_frame(draft, later);
        __builtin_prefetch(frame.data);
        __builtin_prefetch(frame.data + frame.shape->size - 1);
        __builtin_prefetch(frame.given);
        __builtin_prefetch(draft->histories.data + later * sizeof(rc_history *));
        if (is_there(draft, rows[i]))
            resolve(self, rows[i]);
    }
}

/** Only a hint. For many patches it asks for huge pages, which cost less to touch than small. */
static void expect_touches(rc_draft *draft, size_t touches)
{
    size_t room = touches * (sizeof(rc_history) + sizeof(rc_touch));
    if (room < RC_OS_PAGES / 2)
        return;
    rc_arena_grow(&draft->arena, RC_MAX(room, RC_OS_PAGES));
    if (draft->count * sizeof(rc_history *) >= RC_OS_PAGES / 2)
        rc_buffer_reserve(&draft->histories, 2 * RC_OS_PAGES);
}

bool rc_patch(rc_draft *draft)
{
    size_t touches = 0;
    bool has_layers = false;
    for (size_t i = 0; i < draft->segment_count; i++) {
        const rc_segment *segment = draft->segments[i];
        has_layers |= segment->job->layer > 0;
        touches += segment->job->layer ? segment->count : segment->edits.size / sizeof(rc_edit);
    }
    if (!has_layers && !touches)
        return true;
    expect_touches(draft, touches);
    rc_heap *heap = draft->report.heap;
    draft->is_patched = true;
    patcher self = {draft, .key.heap = heap, .changed.heap = heap, .chain.heap = heap,
                    .scratch.heap = heap};
    if (index_rows(&self) && take_segments(&self))
        resolve_changed(&self);
    if (self.key.failed || self.changed.failed || self.chain.failed)
        rc_draft_out_of_memory(draft);
    rc_buffer_free(&self.key);
    rc_buffer_free(&self.changed);
    rc_buffer_free(&self.chain);
    rc_arena_free(&self.scratch);
    return draft->report.status < ROWCAST_ERROR_MEMORY;
}

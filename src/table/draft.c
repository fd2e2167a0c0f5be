/* Joining segments into a table's rows, and telling where their values came from. */
#include "table/draft.h"

#include "base/platform.h"
#include "base/workers.h"
#include "record/fault.h"

static void show_rows(rc_draft *draft)
{
    draft->table->view.rows = draft->table->rows.data;
}

typedef struct copying {
    char *into;
    const char *from;
    size_t size;
} copying;

static void copy_pages(void *context, size_t task)
{
    const copying *self = context;
    size_t done = task * RC_OS_PAGES;
    memcpy(self->into + done, self->from + done, RC_MIN(self->size - done, RC_OS_PAGES));
}

/** Most of a large copy's time goes to fresh pages, which threads can take side by side. */
static bool append(const rc_draft *draft, rc_buffer *buffer, const void *from, size_t size)
{
    copying work = {rc_buffer_extend(buffer, size), from, size};
    if (work.into)
        rc_parallel(size >= 4 * RC_OS_PAGES ? draft->threads : 1,
                    (size + RC_OS_PAGES - 1) / RC_OS_PAGES, copy_pages, &work);
    return work.into != NULL;
}

bool rc_rows_detach(rc_arena *arena, const rc_shape *shape, char *rows, size_t count)
{
    bool shares = shape->visits[RC_BOXES].count > 0;
    for (size_t i = 0; i < shape->visits[RC_REFS].count; i++)
        shares |= shape->visits[RC_REFS].items[i]->kind != ROWCAST_REF;
    for (size_t row = 0; shares && row < count; row++) {
        rc_frame frame = {.data = rows + row * shape->size, .shape = shape};
        if (!rc_slot_detach(arena, &frame, shape->slots))
            return false;
    }
    return true;
}

bool rc_draft_append(rc_draft *draft, size_t segment, size_t first, size_t count)
{
    const rc_segment *from = draft->segments[segment];
    size_t size = draft->plan->shape->size;
    if (!count)
        return true;
    if (!append(draft, &draft->table->rows, from->rows.data + first * size, count * size) ||
        !append(draft, &draft->notes, rc_note_at(draft->plan, &from->notes, first),
                count * rc_note_size(draft->plan)))
        return rc_draft_out_of_memory(draft);
    show_rows(draft);
    char *rows = rc_table_row(draft->table, draft->count);
    for (size_t end = draft->count + count; draft->count < end; draft->count++)
        rc_draft_note(draft, draft->count)->segment = segment & 0x3FFFFFFF;
    return !draft->copies ||
           rc_rows_detach(&draft->table->arena, draft->plan->shape, rows, count) ||
           rc_draft_out_of_memory(draft);
}

static void take_buffer(rc_buffer *into, rc_buffer *from)
{
    *into = *from;
    *from = (rc_buffer){.heap = from->heap};
}

static bool join_rows(rc_draft *draft)
{
    size_t next = 0;
    if (!draft->copies && draft->segment_count && !draft->segments[0]->job->layer) {
        rc_segment *first = draft->segments[next++];
        take_buffer(&draft->table->rows, &first->rows);
        take_buffer(&draft->notes, &first->notes);
        draft->count = first->count;
    }
    size_t more = 0;
    for (size_t i = next; i < draft->segment_count; i++)
        more += draft->segments[i]->job->layer ? 0 : draft->segments[i]->count;
    if (more && (!rc_buffer_reserve(&draft->table->rows, more * draft->plan->shape->size) ||
                 !rc_buffer_reserve(&draft->notes, more * rc_note_size(draft->plan))))
        return rc_draft_out_of_memory(draft);
    for (; next < draft->segment_count && !draft->segments[next]->job->layer; next++) {
        rc_segment *segment = draft->segments[next];
        if (!rc_draft_append(draft, next, 0, segment->count))
            return false;
        if (!draft->copies) {
            rc_buffer_free(&segment->rows);
            rc_buffer_free(&segment->notes);
        }
    }
    show_rows(draft);
    draft->table->view.count = draft->count;
    return true;
}

static bool name_table(void *name, const rc_diagnostic *diagnostic, rc_fault *fault)
{
    (void)diagnostic;
    fault->table = name;
    return true;
}

rc_draft *rc_draft_new(const rc_table_plan *plan, rc_heap *heap, bool copies)
{
    rc_table *table = rc_table_new(heap, plan->info);
    rc_draft *draft = table ? rc_allocate(heap, sizeof *draft) : NULL;
    if (!draft) {
        rc_table_drop(table);
        return NULL;
    }
    *draft = (rc_draft){.plan = plan,
                        .table = table,
                        .notes = {.heap = heap},
                        .histories = {.heap = heap},
                        .copies = copies,
                        .arena = {.heap = heap},
                        .report = {.heap = heap}};
    return table->draft = draft;
}

bool rc_draft_join(rc_draft *draft, rc_job *const *jobs, size_t job_count)
{
    size_t count = 0;
    for (size_t i = 0; i < job_count; i++)
        for (const rc_segment *segment = jobs[i]->segments; segment; segment = segment->next)
            count++;
    draft->segments = RC_NEW(&draft->arena, rc_segment *, count + 1);
    if (!draft->segments)
        return rc_draft_out_of_memory(draft);

    size_t keyless = 0;
    for (size_t i = 0; i < job_count; i++) {
        rc_report_rewrite(&draft->report, &jobs[i]->report, name_table,
                          (void *)draft->plan->info->type->name);
        draft->lossy |= jobs[i]->report.status != ROWCAST_OK;
        for (rc_segment *segment = jobs[i]->segments; segment; segment = segment->next) {
            draft->segments[draft->segment_count++] = segment;
            rc_report_merge(&draft->report, &segment->report);
            draft->lossy |= segment->lossy;
            keyless += segment->keyless;
            if (!draft->copies)
                rc_arena_adopt(&draft->table->arena, &segment->arena);
        }
    }
    draft->keyless = draft->lossy ? 0 : keyless;
    draft->lossy |= keyless > 0;
    return draft->report.status < ROWCAST_ERROR_MEMORY && join_rows(draft);
}

void rc_draft_free(rc_draft *draft)
{
    if (!draft)
        return;
    draft->table->draft = NULL;
    draft->table->earlier = NULL;
    rc_buffer_free(&draft->notes);
    rc_buffer_free(&draft->histories);
    rc_arena_free(&draft->arena);
    rc_report_clear(&draft->report);
    rc_release(draft->table->heap, draft);
}

void rc_draft_compact(rc_draft *draft)
{
    size_t size = draft->plan->shape->size;
    size_t note_size = rc_note_size(draft->plan);
    char *rows = draft->table->rows.data;
    rc_history **histories = (rc_history **)draft->histories.data;
    size_t listed = draft->histories.size / sizeof(rc_history *);
    size_t kept = 0;
    for (size_t row = 0; row < draft->count; row++) {
        if (rc_draft_note(draft, row)->flags & RC_DROPPED)
            continue;
        if (kept < row) {
            memcpy(rows + kept * size, rows + row * size, size);
            memcpy(rc_draft_note(draft, kept), rc_draft_note(draft, row), note_size);
            if (kept < listed)
                histories[kept] = rc_draft_history(draft, row);
        }
        kept++;
    }
    draft->has_key_index &= kept == draft->count && kept == draft->table->view.count;
    draft->table->view.count = draft->count = kept;
    draft->table->rows.size = kept * size;
    draft->notes.size = kept * note_size;
}

/* Histories -------------------------------------------------------------------------------- */

static rc_touch first_touch(const rc_draft *draft, size_t row)
{
    const rc_note *note = rc_draft_note(draft, row);
    return (rc_touch){.segment = draft->segments[note->segment], .position = note->position};
}

rc_history *rc_draft_make_history(rc_draft *draft, size_t row)
{
    rc_history *history = rc_draft_history(draft, row);
    if (history)
        return history;
    size_t more = draft->count * sizeof(rc_history *) - draft->histories.size;
    void *fresh = rc_buffer_extend(&draft->histories, more);
    if (fresh) {
        memset(fresh, 0, more);
        history = rc_arena_zeroed(&draft->arena, 1,
                                  sizeof *history + draft->plan->shape->words * sizeof(uint32_t));
    }
    if (!history) {
        rc_draft_out_of_memory(draft);
        return NULL;
    }
    history->first = first_touch(draft, row);
    history->last = &history->first;
    return ((rc_history **)draft->histories.data)[row] = history;
}

static bool gives(const rc_draft *draft, const rc_touch *touch, const rc_slot *slot)
{
    rc_frame frame = rc_touch_frame(draft, touch);
    bool is_given = rc_is_given(&frame, slot);
    for (int plane = RC_PLANE_REMOVE; plane <= RC_PLANE_ADD && !slot->field->from; plane++)
        is_given |= rc_edit_frame(draft->plan, touch->edit, (rc_plane)plane, &frame) &&
                    rc_is_given(&frame, slot);
    return is_given;
}

rc_touch rc_draft_giver(const rc_draft *draft, size_t row, const rc_slot *slot)
{
    const rc_history *history = rc_draft_history(draft, row);
    if (!history || !slot || slot->field->flags & ROWCAST_FIELD_KEY)
        return first_touch(draft, row);
    while (history->base && rc_bit_is_set(history->inherited, slot->index))
        history = history->base;
    const rc_touch *giver = &history->first;
    for (const rc_touch *touch = giver->newer; touch; touch = touch->newer)
        giver = gives(draft, touch, slot) ? touch : giver;
    return *giver;
}

/* Faults ----------------------------------------------------------------------------------- */

const rc_slot *rc_spot_top(const rc_spot *spot)
{
    const rc_slot *slot = spot->slot;
    for (const rc_frame *frame = spot->frame; slot && frame->parent; frame = frame->parent)
        slot = frame->via;
    return slot;
}

bool rc_spot_is_inherited(const rc_spot *spot)
{
    const rc_history *history = rc_draft_history(spot->draft, spot->row);
    return history && rc_bit_is_set(history->inherited, rc_spot_top(spot)->index);
}

void rc_spot_vreport(const rc_spot *spot, rc_fault fault, rowcast_report *report,
                     const char *format, va_list arguments)
{
    const rc_draft *draft = spot->draft;
    const rc_slot *top = rc_spot_top(spot);
    rc_touch giver = spot->giver ? *spot->giver : rc_draft_giver(draft, spot->row, top);
    rc_subject subject = {draft->plan->info, rc_draft_frame(draft, spot->row).data, spot->frame,
                          fault.field ? NULL : spot->slot};
    fault.place = rc_segment_place(giver.segment, giver.position, top);
    rc_diagnostic *diagnostic = rc_report_vin(report, subject, fault, format, arguments);
    if (diagnostic)
        diagnostic->record = giver.position;
}

void rc_spot_report(const rc_spot *spot, rowcast_report *report, rowcast_severity severity,
                    rowcast_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    rc_spot_vreport(spot, (rc_fault){.severity = severity, .code = code}, report, format,
                    arguments);
    va_end(arguments);
}

void rc_spot_report_clash(const rc_spot *spot, rowcast_report *report, rowcast_severity severity,
                          const char *what, const rc_touch *first)
{
    rc_buffer text = {.heap = report->heap};
    rc_place place = rc_segment_place(first->segment, first->position, rc_spot_top(spot));
    rc_place_write(&text, &place);
    rc_spot_report(spot, report, severity, ROWCAST_CODE_DUPLICATE, "%s is already used at %s%s",
                   what, rc_buffer_text(&text),
                   severity == ROWCAST_WARNING ? "; the record is skipped" : "");
    if (text.failed)
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    rc_buffer_free(&text);
}

/* Making and freeing segments. */
#include "record/segment.h"

rc_segment *rc_segment_new(rc_job *job, const char *sheet)
{
    rc_heap *heap = job->reading->heap;
    size_t named_size = job->plan->shape->words * sizeof(uint32_t);
    size_t sheet_size = sheet ? strlen(sheet) + 1 : 0;
    rc_segment *segment = rc_allocate_zeroed(heap, 1, sizeof *segment + named_size + sheet_size);
    if (!segment) {
        rc_report_fail(&job->report, ROWCAST_ERROR_MEMORY);
        return NULL;
    }
    *segment = (rc_segment){.job = job,
                            .place = job->place,
                            .rows = {.heap = heap},
                            .notes = {.heap = heap},
                            .edits = {.heap = heap},
                            .arena = {.heap = heap},
                            .drafts = {.heap = heap},
                            .report = {.heap = heap},
                            .named = (uint32_t *)(segment + 1)};
    if (sheet)
        segment->place.sheet = memcpy((char *)segment->named + named_size, sheet, sheet_size);
    rc_segment **link = &job->segments;
    for (; *link; link = &(*link)->next)
        segment->place.rank++;
    *link = segment;
    return segment;
}

double rc_segment_expect_rows(rc_segment *segment, uint64_t bytes, uint64_t total)
{
    if (!bytes || total <= bytes)
        return 0;
    /* Only a hint: if the memory cannot be had, the rows grow as they come. */
    double growth = 1.125 * (double)(total - bytes) / (double)bytes;
    rc_buffer *buffers[] = {&segment->rows, &segment->notes};
    for (size_t i = 0; i < RC_COUNT(buffers); i++) {
        double more = RC_MIN(growth * (double)buffers[i]->size, 2.0 * (double)total);
        rc_buffer_reserve(buffers[i], (size_t)RC_MIN(more, (double)(SIZE_MAX / 8)));
        buffers[i]->failed = false;
    }
    return growth;
}

/** Frees the segment at `link`, and all that follow it. */
static void free_segments(rc_segment **link)
{
    while (*link) {
        rc_segment *segment = *link;
        *link = segment->next;
        rc_buffer_free(&segment->rows);
        rc_buffer_free(&segment->notes);
        rc_buffer_free(&segment->edits);
        rc_arena_free(&segment->arena);
        rc_arena_free(&segment->drafts);
        rc_report_clear(&segment->report);
        rc_release(segment->report.heap, segment);
    }
}

void rc_job_discard_last(rc_job *job)
{
    rc_segment **link = &job->segments;
    while (*link && (*link)->next)
        link = &(*link)->next;
    free_segments(link);
}

void rc_job_clear(rc_job *job)
{
    free_segments(&job->segments);
    rc_report_clear(&job->report);
}

bool rc_edit_frame(const rc_table_plan *table, const rc_edit *edit, rc_plane plane, rc_frame *frame)
{
    char *data = edit ? edit->planes[plane] : NULL;
    const rc_shape *shape = plane == RC_PLANE_CONTROL ? table->control : table->shape;
    if (data)
        rc_box_frame(frame, shape, data);
    return data != NULL;
}

rc_place rc_segment_place(const rc_segment *segment, rc_position record, const rc_slot *slot)
{
    rc_place place = segment->place;
    place.line = record.line;
    place.column = record.column;
    while (segment->columns && slot && !segment->columns[slot->index])
        slot = slot->parent;
    if (segment->columns && slot)
        *(segment->transposed ? &place.line : &place.column) = segment->columns[slot->index];
    return place;
}

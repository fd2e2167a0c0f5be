/* What a table's sources lack as a whole. */
#include "record/fault.h"
#include "table/verify.h"

RC_PRINTF(6, 7)
static void report(rc_draft *draft, const rc_segment *segment, const rc_slot *slot,
                   rowcast_severity severity, rowcast_code code, const char *format, ...)
{
    rc_frame frame = {.shape = draft->plan->shape};
    rc_subject subject = {draft->plan->info, NULL, &frame, slot};
    rc_fault fault = {.severity = severity, .code = code, .place = segment->place};
    fault.place.line = segment->header_line;
    va_list arguments;
    va_start(arguments, format);
    rc_report_vin(&draft->report, subject, fault, format, arguments);
    va_end(arguments);
}

/** Whether the data names the slot, or a struct around it as a whole. */
static bool is_named(const uint32_t *named, const rc_slot *slot)
{
    if (rc_bit_is_set(named, slot->index) || slot->field->from)
        return true;
    const rc_slot *above = slot->parent;
    while (above->parent && !rc_bit_is_set(named, above->index))
        above = above->parent;
    for (size_t i = 0; above->parent && i < above->type->field_count; i++)
        if (rc_bit_is_set(named, above->children[i].index))
            return false;
    return above->parent != NULL;
}

/** The slots that any segment names or, with `patches`, any of a patch. */
static const uint32_t *named_by_any(rc_draft *draft, bool patches)
{
    size_t words = draft->plan->shape->words;
    uint32_t *named = RC_NEW(&draft->arena, uint32_t, words);
    for (size_t i = 0; named && i < draft->segment_count; i++)
        for (size_t word = 0; word < words && (!patches || draft->segments[i]->job->layer); word++)
            named[word] |= draft->segments[i]->named[word];
    return named;
}

/** A required column that is not there is one error, rather than one for each row. */
static bool verify_columns(rc_draft *draft, size_t position, const uint32_t *patched)
{
    const rc_segment *segment = draft->segments[position];
    const rc_shape *shape = draft->plan->shape;
    const uint32_t *required = shape->required[!!(draft->plan->info->flags & ROWCAST_TABLE_SPARSE)];
    if (!segment->columns || !segment->count || segment->inherits || segment->job->layer)
        return true;
    for (const rc_slot *slot = shape->slots + 1; slot < shape->slots + shape->count; slot++) {
        if (!rc_bit_is_set(required, slot->index) || is_named(segment->named, slot) ||
            is_named(patched, slot))
            continue;
        if (!draft->columnless[position])
            draft->columnless[position] = RC_NEW(&draft->arena, uint32_t, shape->words);
        if (!draft->columnless[position])
            return false;
        rc_bit_set(draft->columnless[position], slot->index);
        report(draft, segment, slot, ROWCAST_ERROR, ROWCAST_CODE_MISSING,
               "there is no column for this field, and it has no default");
    }
    return true;
}

/** Judges the `path:` of the source whose segments start at `first`. Returns where they end. */
static size_t verify_path(rc_draft *draft, size_t first)
{
    const rc_job *job = draft->segments[first]->job;
    const rc_segment *best = draft->segments[first];
    size_t end = first;
    for (; end < draft->segment_count && draft->segments[end]->job->source == job->source &&
           draft->segments[end]->job->package == job->package;
         end++) {
        const rc_segment *segment = draft->segments[end];
        if (segment->path_matched > best->path_matched ||
            (segment->path_matched == best->path_matched && !best->path_passed_names))
            best = segment;
    }
    if (!job->source->path || job->package || !best->path_passed_names)
        return end;
    rc_text rest = rc_text_of(job->source->path);
    rc_text step = rest;
    for (size_t i = 0; i <= best->path_matched; i++)
        step = rc_text_take_until(&rest, '/');
    if (step.length) {
        report(draft, best, NULL, ROWCAST_ERROR, ROWCAST_CODE_LAYOUT,
               "nothing is named %s where the source's path: %s leads", rc_quote(step).text,
               rc_quote(rc_text_of(job->source->path)).text);
        draft->lossy = true;
    }
    return end;
}

static bool verify_partial(rc_draft *draft)
{
    const rc_slot *record = draft->plan->shape->slots;
    const uint32_t *named = named_by_any(draft, false);
    if (!named)
        return false;
    for (size_t i = 0; i < record->type->field_count; i++) {
        const rc_slot *slot = &record->children[i];
        if (!is_named(named, slot) &&
            !(slot->field->flags & (ROWCAST_FIELD_KEY | ROWCAST_FIELD_VALUE)))
            report(draft, draft->segments[0], slot, ROWCAST_WARNING, ROWCAST_CODE_NAME,
                   "no record or header names this field");
    }
    return true;
}

void rc_verify_sources(rc_draft *draft)
{
    const uint32_t *patched = named_by_any(draft, true);
    draft->columnless = RC_NEW(&draft->arena, uint32_t *, draft->segment_count + 1);
    bool sound = patched && draft->columnless;
    for (size_t i = 0; sound && i < draft->segment_count; i++)
        sound = verify_columns(draft, i, patched);
    for (size_t i = 0; !draft->lossy && i < draft->segment_count;)
        i = verify_path(draft, i);
    bool has_names = draft->count || (draft->segment_count && draft->segments[0]->header_line);
    if (sound && draft->plan->info->flags & ROWCAST_TABLE_PARTIAL && has_names && !draft->lossy)
        sound = verify_partial(draft);
    if (!sound)
        rc_draft_out_of_memory(draft);
}

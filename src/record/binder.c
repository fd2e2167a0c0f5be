/* The life of a record in the binder, and its faults. */
#include "record/binder.h"

#include "base/path.h"
#include "base/utf8.h"
#include "record/container.h"
#include "record/fault.h"

bool rc_binder_open(rc_binder *binder, rc_job *job, const char *sheet)
{
    rc_heap *heap = job->reading->heap;
    *binder = (rc_binder){.segment = rc_segment_new(job, sheet),
                          .table = job->plan,
                          .job = job,
                          .quick = !job->reading->trace,
                          .quick_reals = job->source->decimal != ',',
                          .sparse = job->table->flags & ROWCAST_TABLE_SPARSE,
                          .faults = {.heap = heap},
                          .scratch = {.heap = heap},
                          .stack = {.heap = heap},
                          .arena = {.heap = heap}};
    if (!binder->segment)
        return false;
    binder->lexicons = RC_NEW(&binder->arena, struct rc_lexicon *, job->plan->plan->struct_count);
    return binder->lexicons || rc_out_of_memory(binder);
}

void rc_binder_close(rc_binder *binder)
{
    rc_report_merge(&binder->segment->report, &binder->faults);
    rc_report_clear(&binder->faults);
    rc_arena_free(&binder->scratch);
    rc_buffer_free(&binder->stack);
    rc_arena_free(&binder->arena);
}

void rc_binder_expect(rc_binder *binder, uint64_t bytes, uint64_t total)
{
    rc_segment *segment = binder->segment;
    double growth = rc_segment_expect_rows(segment, bytes, total);
    rc_arena_expect(&segment->arena, (uint64_t)(growth * (double)segment->arena.total));
    rc_arena_expect(&segment->drafts, (uint64_t)(growth * (double)segment->drafts.total));
}

/* Faults ----------------------------------------------------------------------------------- */

bool rc_out_of_memory(rc_binder *binder)
{
    return rc_report_fail(&binder->segment->report, ROWCAST_ERROR_MEMORY);
}

static rc_place place_at(const rc_binder *binder, rc_position position)
{
    return rc_segment_place(binder->segment, position, NULL);
}

void rc_give_all(const rc_frame *frame, const rc_slot *slot)
{
    rc_mark_given(frame, slot);
    for (size_t i = 0; slot->children && i < slot->type->field_count; i++)
        rc_give_all(frame, &slot->children[i]);
}

bool rc_bad_value(rc_binder *binder, const rc_frame *frame, const rc_slot *slot, rowcast_code code,
                  const char *format, ...)
{
    if (binder->quiet)
        return false;
    bool is_skipped =
        binder->table->info->flags & ROWCAST_TABLE_LENIENT && code != ROWCAST_CODE_LIMIT;
    rc_fault fault = {.severity = is_skipped ? ROWCAST_WARNING : ROWCAST_ERROR,
                      .code = code,
                      .place = place_at(binder, binder->at)};
    rc_buffer complaint = {.heap = binder->faults.heap};
    va_list arguments;
    va_start(arguments, format);
    rc_buffer_vprintf(&complaint, format, arguments);
    va_end(arguments);
    rc_report_in(&binder->faults, (rc_subject){binder->table->info, NULL, frame, slot}, fault,
                 "%s%s", rc_buffer_text(&complaint), is_skipped ? "; the record is skipped" : "");
    if (complaint.failed)
        rc_out_of_memory(binder);
    rc_buffer_free(&complaint);

    binder->note->flags |= RC_FLAWED;
    if (frame == &binder->record && (!slot->parent || slot->field->flags & ROWCAST_FIELD_KEY))
        binder->has_key = false;
    rc_give_all(frame, slot);
    while (frame->parent)
        frame = frame->parent;
    binder->has_bad_control |= frame == &binder->planes[RC_PLANE_CONTROL];
    return false;
}

bool rc_bad_source(rc_binder *binder, rowcast_severity severity, rowcast_code code,
                   const char *format, ...)
{
    rc_fault fault = {.severity = severity,
                      .code = code,
                      .place = place_at(binder, binder->at),
                      .table = binder->table->info->type->name};
    va_list arguments;
    va_start(arguments, format);
    rc_report_vadd(&binder->segment->report, &fault, format, arguments);
    va_end(arguments);
    binder->segment->lossy |= severity == ROWCAST_ERROR;
    return false;
}

void rc_trace(rc_binder *binder, const rc_frame *frame, const rc_slot *slot)
{
    const rc_reading *reading = binder->job->reading;
    if (binder->quick)
        return;
    rc_buffer path = {.heap = reading->heap};
    rc_path_write(&path, frame, slot);
    rc_place record = place_at(binder, binder->record.position);
    rc_place value = place_at(binder, binder->at);
    reading->trace(reading->trace_user, &record, rc_buffer_text(&path), &value);
    if (path.failed)
        rc_out_of_memory(binder);
    rc_buffer_free(&path);
}

/* Frames ----------------------------------------------------------------------------------- */

void *rc_scratch(rc_binder *binder, size_t size)
{
    return rc_binder_got(binder, rc_arena_zeroed(&binder->scratch, 1, size));
}

static rc_cell from_cell(const rc_binder *binder, rowcast_from from, rc_text name)
{
    const rc_place *place = &binder->segment->place;
    if (from == ROWCAST_FROM_NAME)
        return rc_cell_of(name, RC_FORM_TEXT);
    if (from == ROWCAST_FROM_SHEET)
        return rc_cell_of(rc_text_of(place->sheet ? place->sheet : ""), RC_FORM_TEXT);
    rc_text file = rc_text_of(place->file);
    name = from == ROWCAST_FROM_FILE ? rc_path_stem(file) : rc_path_name(rc_path_folder(file));
    if (rc_utf8_valid_prefix(name) == name.length)
        return rc_cell_of(name, RC_FORM_TEXT);
    return rc_cell_of(rc_text_of("comes from a file or folder whose name is not UTF-8; rename it"),
                      RC_FORM_BROKEN);
}

void rc_frame_fill_from(rc_binder *binder, rc_frame *frame, rc_text name)
{
    rc_slots slots = frame->shape->visits[RC_FROM];
    for (size_t i = 0; i < slots.count; i++) {
        const rc_slot *slot = slots.items[i];
        if (rc_is_given(frame, slot))
            continue;
        rc_cell cell = from_cell(binder, slot->field->from, name);
        if (!cell.length)
            continue;
        /* A patch's own file says nothing about a record that is already there. */
        binder->quiet = frame == &binder->record && binder->job->layer &&
                        !(slot->field->flags & ROWCAST_FIELD_KEY);
        rc_frame *into = binder->quiet ? rc_record_plane(binder, RC_PLANE_ADD) : frame;
        binder->at = frame->position;
        if (into)
            rc_put(binder, into, slot, &cell);
        binder->quiet = false;
    }
}

/* Records ---------------------------------------------------------------------------------- */

rc_frame *rc_record_begin(rc_binder *binder, rc_position position)
{
    rc_segment *segment = binder->segment;
    const rc_shape *shape = binder->table->shape;
    char *data = rc_buffer_extend(&segment->rows, shape->size);
    rc_note *note = data ? rc_buffer_extend(&segment->notes, rc_note_size(binder->table)) : NULL;
    if (!rc_binder_got(binder, note))
        return NULL;
    *note = (rc_note){.position = position};
    binder->record =
        (rc_frame){.data = data, .given = note->given, .shape = shape, .position = position};
    rc_frame_blank(&binder->record);
    binder->note = note;
    binder->at = position;
    binder->name = (rc_text){NULL, 0};
    binder->part = 0;
    binder->has_key = true;
    const rc_reading *reading = binder->job->reading;
    if (RC_UNLIKELY(reading->is_traced))
        binder->quick = !reading->is_traced(reading->trace_user, position);
    return &binder->record;
}

rc_frame *rc_record_plane(rc_binder *binder, rc_plane plane)
{
    rc_frame *frame = &binder->planes[plane];
    const rc_shape *shape =
        plane == RC_PLANE_CONTROL ? binder->table->control : binder->table->shape;
    return frame->data || rc_frame_make(binder, frame, shape, &binder->segment->drafts) ? frame
                                                                                        : NULL;
}

/** Whether a record's member name goes to some field other than its key. */
static bool name_is_taken(const rc_shape *shape)
{
    for (size_t i = 0; i < shape->visits[RC_FROM].count; i++) {
        const rowcast_field *field = shape->visits[RC_FROM].items[i]->field;
        if (field->from == ROWCAST_FROM_NAME && !(field->flags & ROWCAST_FIELD_KEY))
            return true;
    }
    return false;
}

void rc_record_file_under(rc_binder *binder, rc_text name)
{
    rc_frame *record = &binder->record;
    binder->name = name;
    if (binder->table->info->key.field_count != 1 || !binder->has_key)
        return;
    const rc_slot *slot = rc_key_slot(binder->table, 0);
    rowcast_key inside;
    rowcast_key outside;
    bool repeated =
        rc_is_given(record, slot) && rc_key_load(slot->type, rc_slot_value(record, slot), &inside);
    if (repeated && name_is_taken(record->shape))
        return;
    if (repeated)
        rc_slot_reset(record, slot);
    rc_cell cell = rc_cell_of(name, RC_FORM_JSON_STRING);
    binder->at = record->position;
    rc_put(binder, record, slot, &cell);
    const rowcast_type *type = rc_key_type(slot->type);
    if (!repeated || !binder->has_key || !rc_is_given(record, slot) ||
        !rc_key_load(slot->type, rc_slot_value(record, slot), &outside) ||
        rc_key_compare(type, inside, outside) == 0)
        return;
    char number[RC_NUMBER_SIZE];
    rc_bad_value(binder, record, slot, ROWCAST_CODE_VALUE, "is %s, but the record stands under %s",
                 rc_key_text(type, inside, number), rc_quote(name).text);
}

static void require_key(rc_binder *binder)
{
    for (size_t i = 0; i < binder->table->info->key.field_count; i++) {
        const rc_slot *slot = rc_key_slot(binder->table, i);
        if (RC_LIKELY(rc_is_given(&binder->record, slot)) || slot->field->default_text)
            continue;
        rc_place place = rc_segment_place(binder->segment, binder->record.position, slot);
        binder->at = (rc_position){place.line, place.column};
        rc_bad_value(binder, &binder->record, slot, ROWCAST_CODE_MISSING, "the key is missing");
    }
}

static bool add_key(void *key, const rc_diagnostic *diagnostic, rc_fault *fault)
{
    (void)diagnostic;
    fault->key = key;
    return true;
}

static RC_COLD void release_faults(rc_binder *binder)
{
    const rowcast_table_info *info = binder->table->info;
    rc_buffer key = {.heap = binder->faults.heap};
    if (binder->has_key)
        rc_record_key_write(&key, info->type, &info->key, binder->record.data);
    rc_report_rewrite(&binder->segment->report, &binder->faults, add_key,
                      key.size ? (void *)rc_buffer_text(&key) : NULL);
    rc_report_clear(&binder->faults);
    if (key.failed)
        rc_out_of_memory(binder);
    rc_buffer_free(&key);
}

/** With its `_base` or `_delete` unreadable, nobody can tell which values a record lacks. */
static RC_COLD void excuse_missing(rc_binder *binder)
{
    const rc_frame *control = &binder->planes[RC_PLANE_CONTROL];
    const rc_shape *shape = binder->record.shape;
    rc_frame_blank(control);
    for (size_t word = 0; word < shape->words; word++)
        binder->record.given[word] |= shape->required[false][word];
}

static void leave_planes(rc_binder *binder, bool is_kept)
{
    if (binder->has_bad_control && binder->planes[RC_PLANE_CONTROL].data)
        excuse_missing(binder);
    binder->has_bad_control = false;
    rc_edit *edit =
        is_kept ? rc_binder_got(binder, rc_buffer_extend(&binder->segment->edits, sizeof *edit))
                : NULL;
    if (edit)
        edit->row = binder->segment->count;
    for (int plane = 0; plane < RC_PLANE_COUNT; plane++) {
        if (edit)
            edit->planes[plane] = binder->planes[plane].data;
        binder->planes[plane].data = NULL;
    }
}

RC_ALWAYS_INLINE void leave_record(rc_binder *binder, bool is_kept)
{
    rc_segment *segment = binder->segment;
    if (binder->planes[RC_PLANE_CONTROL].data || binder->planes[RC_PLANE_ADD].data ||
        binder->planes[RC_PLANE_REMOVE].data)
        leave_planes(binder, is_kept);
    if (is_kept) {
        segment->count++;
    } else {
        segment->rows.size -= binder->record.shape->size;
        segment->notes.size -= rc_note_size(binder->table);
    }
    /* Once the stack has failed to grow, lists come out empty. */
    if (RC_UNLIKELY(binder->stack.failed))
        rc_out_of_memory(binder);
    if (binder->scratch.blocks)
        rc_arena_reset(&binder->scratch);
}

bool rc_record_end(rc_binder *binder)
{
    rc_segment *segment = binder->segment;
    if (binder->open)
        rc_close_lists(binder, NULL);
    if (binder->record.shape->visits[RC_FROM].count)
        rc_frame_fill_from(binder, &binder->record, binder->name);
    require_key(binder);

    bool is_kept = true;
    if (RC_UNLIKELY(binder->note->flags)) {
        release_faults(binder);
        /* A flawed record stays if it can, so that refs to it do not fail as well. */
        bool lenient = binder->table->info->flags & ROWCAST_TABLE_LENIENT;
        is_kept = binder->has_key && !lenient;
        segment->keyless += !is_kept && !lenient;
    }
    leave_record(binder, is_kept);
    return segment->report.status < ROWCAST_ERROR_MEMORY;
}

void rc_record_abandon(rc_binder *binder)
{
    /* What is missing from half a record is no news. */
    binder->quiet = true;
    rc_close_lists(binder, NULL);
    for (size_t i = 0; i < binder->table->info->key.field_count; i++)
        binder->has_key &= rc_is_given(&binder->record, rc_key_slot(binder->table, i));
    binder->quiet = false;
    release_faults(binder);
    binder->segment->lossy = true;
    leave_record(binder, false);
}

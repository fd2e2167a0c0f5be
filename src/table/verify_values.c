/* Missing values and the schema's checks, on a draft's final rows. */
#include "base/inside.h"
#include "base/path.h"
#include "record/check.h"
#include "table/verify.h"

typedef struct verifier {
    rc_stretch *stretch;
    const rc_folders *folders;
    size_t row;
    rc_note *note;
    rc_checker checker;
    rc_arena scratch;
} verifier;

static void reject(verifier *self, const rc_frame *frame, const rc_slot *slot, rowcast_code code,
                   const char *complaint)
{
    rc_spot spot = {self->stretch->draft, self->row, frame, slot, NULL};
    bool is_lenient = rc_draft_is_lenient(spot.draft);
    if (is_lenient)
        self->note->flags |= RC_DROPPED;
    if (is_lenient || !rc_spot_is_inherited(&spot))
        rc_spot_report(&spot, &self->stretch->report, is_lenient ? ROWCAST_WARNING : ROWCAST_ERROR,
                       code, "%s%s", complaint, is_lenient ? "; the record is skipped" : "");
}

static void on_missing(void *context, const rc_frame *frame, const rc_slot *slot)
{
    verifier *self = context;
    const rc_draft *draft = self->stretch->draft;
    const uint32_t *columnless = frame->parent ? NULL : draft->columnless[self->note->segment];
    self->note->flags |= RC_FLAWED;
    /* The value may have been in a patch, or the whole record in a file, that could not be read. */
    bool may_be_lost = draft->lossy && draft->segments[draft->segment_count - 1]->job->layer;
    /* What an heir lacks, its base lacks too. */
    const rc_history *history = rc_draft_history(draft, self->row);
    bool is_echo = history && history->base && !frame->parent && !rc_draft_is_lenient(draft);
    if (!may_be_lost && !is_echo && !(columnless && rc_bit_is_set(columnless, slot->index)))
        reject(self, frame, slot, ROWCAST_CODE_MISSING, "the value is missing");
}

static bool file_exists(verifier *self, const char *folder, const char *path, bool is_trusted)
{
    const char *whole = rc_path_join(&self->scratch, folder, rc_text_of(path));
    if (whole && !is_trusted && !rc_path_is_inside(self->folders->files, folder, whole))
        return false;
    rowcast_status status =
        whole ? rc_file_find(self->folders->files, whole) : ROWCAST_ERROR_MEMORY;
    self->checker.out_of_memory |= status == ROWCAST_ERROR_MEMORY;
    return status == ROWCAST_OK;
}

static bool stays_below(rc_text path)
{
    if (!path.length || rc_path_root(path).length)
        return false;
    while (path.length)
        if (rc_text_is(rc_path_take_step(&path), ".."))
            return false;
    return true;
}

static void check_file(verifier *self, const rc_frame *frame, const rc_slot *slot)
{
    const rc_folders *folders = self->folders;
    rc_spot spot = {self->stretch->draft, self->row, frame, slot, NULL};
    if (folders->snapshot &&
        rc_draft_giver(spot.draft, spot.row, rc_spot_top(&spot)).segment->place.file ==
            folders->snapshot)
        return;
    rc_text name = rc_text_of(rc_pointer_load(rc_slot_value(frame, slot)));
    rc_arena_reset(&self->scratch);
    const char *path = rc_path_join(&self->scratch, slot->field->file, name);
    bool is_below = path && stays_below(name);
    bool exists = is_below && file_exists(self, folders->data, path, true);
    for (size_t i = 0; is_below && !exists && i < folders->package_count; i++)
        exists = file_exists(self, folders->packages[i], path, false);
    if (exists)
        return;
    const char *complaint =
        rc_arena_printf(&self->scratch, "there is no file %s in the folder %s", rc_quote(name).text,
                        rc_quote(rc_text_of(slot->field->file)).text);
    if (path && complaint)
        reject(self, frame, slot, ROWCAST_CODE_CHECK, complaint);
    else
        self->checker.out_of_memory = true;
}

static void on_checked(void *context, const rc_frame *frame, const rc_slot *slot)
{
    verifier *self = context;
    if (self->note->flags & RC_FLAWED && rc_slot_may_be_lost(frame, slot))
        return;
    if (!rc_check(&self->checker, slot, rc_slot_value(frame, slot)))
        reject(self, frame, slot, ROWCAST_CODE_CHECK, self->checker.complaint);
    else if (slot->field->file && slot->kind == ROWCAST_STRING)
        check_file(self, frame, slot);
}

void rc_verify_values(rc_stretch *stretch, const rc_folders *folders)
{
    const rc_draft *draft = stretch->draft;
    const rc_shape *shape = draft->plan->shape;
    bool sparse = draft->plan->info->flags & ROWCAST_TABLE_SPARSE;
    const uint32_t *required = shape->required[sparse];
    verifier self = {stretch, folders, .scratch = {.heap = stretch->report.heap}};
    for (self.row = stretch->begin; self.row < stretch->end; self.row++) {
        self.note = rc_draft_note(draft, self.row);
        uint32_t lacking = 0;
        for (size_t word = 0; word < shape->words; word++)
            lacking |= required[word] & ~self.note->given[word];
        if (!(lacking | shape->visits[RC_BOXES].count | shape->visits[RC_CHECKS].count) ||
            self.note->flags & RC_DROPPED)
            continue;
        rc_frame frame = rc_draft_frame(draft, self.row);
        if (lacking | shape->visits[RC_BOXES].count)
            rc_walk_missing(&frame, sparse, on_missing, &self);
        if (shape->visits[RC_CHECKS].count)
            rc_walk(&frame, RC_CHECKS, on_checked, &self);
    }
    if (self.checker.out_of_memory)
        rc_report_fail(&stretch->report, ROWCAST_ERROR_MEMORY);
    rc_checker_free(&self.checker);
    rc_arena_free(&self.scratch);
}

/* Changing one row by another record. */
#include "patch/merge.h"

#include "patch/fault.h"
#include "patch/lists.h"
#include "record/route.h"

typedef struct replay {
    rc_draft *draft;
    size_t row;
    rc_history *history;
    const rc_touch *touch; /**< The one that is being applied. */
    rc_list_edits *lists;
} replay;

static void copy_slot(rc_draft *draft, const rc_frame *into, const rc_frame *from,
                      const rc_slot *slot)
{
    memcpy(into->data + slot->start, from->data + slot->start, slot->whole->size);
    rc_bit_set(into->given, slot->index);
    if (slot->kind >= ROWCAST_STRUCT && !rc_slot_detach(&draft->table->arena, into, slot))
        rc_draft_out_of_memory(draft);
}

/** Finds both frames' boxes for a slot, if they have one each and of the same kind. */
static bool match_boxes(const rc_frame *into, const rc_frame *from, const rc_slot *slot,
                        rc_frame boxes[2])
{
    return rc_frame_box(into, slot, &boxes[0]) && rc_frame_box(from, slot, &boxes[1]) &&
           (slot->boxed || ((const rowcast_union *)rc_slot_value(into, slot))->kind ==
                               ((const rowcast_union *)rc_slot_value(from, slot))->kind);
}

static void merge(rc_draft *draft, const rc_frame *into, const rc_frame *from, bool overrides);

static void merge_slot(rc_draft *draft, const rc_frame *into, const rc_frame *from,
                       const rc_slot *slot, bool overrides)
{
    bool has_own = rc_is_given(into, slot);
    rc_frame boxes[2];
    if (!rc_is_given(from, slot)) {
        if (slot->kind == ROWCAST_STRING &&
            rc_pointer_load(rc_slot_value(from, slot)) == rc_empty_text)
            rc_pointer_store(rc_slot_value(into, slot), rc_empty_text);
    } else if (has_own && slot->kind >= ROWCAST_STRUCT && match_boxes(into, from, slot, boxes)) {
        merge(draft, &boxes[0], &boxes[1], overrides);
    } else if (!slot->children && (overrides || !has_own)) {
        copy_slot(draft, into, from, slot);
    }
}

/**
 * Copies what `from` gives. Where both give a value, `from` wins only if it `overrides`. Its empty
 * text serves for a string that would be missing.
 */
static void merge(rc_draft *draft, const rc_frame *into, const rc_frame *from, bool overrides)
{
    const rc_shape *shape = into->shape;
    for (size_t word = 0; word < shape->words; word++)
        for (uint32_t bits =
                 from->given[word] | (shape->required[false][word] & ~into->given[word]);
             bits; bits &= bits - 1)
            merge_slot(draft, into, from, &shape->slots[32 * word + (size_t)__builtin_ctz(bits)],
                       overrides);
}

void rc_fill_from(rc_draft *draft, size_t row, const rc_edit *edit)
{
    rc_frame record = rc_draft_frame(draft, row);
    rc_frame fallbacks;
    if (!rc_edit_frame(draft->plan, edit, RC_PLANE_ADD, &fallbacks))
        return;
    for (size_t i = 0; i < record.shape->visits[RC_FROM].count; i++) {
        const rc_slot *slot = record.shape->visits[RC_FROM].items[i];
        if (rc_is_given(&fallbacks, slot) && !rc_is_given(&record, slot))
            copy_slot(draft, &record, &fallbacks, slot);
    }
}

/* Lists ------------------------------------------------------------------------------------ */

static void edit_lists(const replay *self, const rc_frame *into, const rc_frame *edits, bool adds)
{
    const rc_shape *shape = into->shape;
    for (const rc_slot *slot = shape->slots + 1; slot < shape->slots + shape->count; slot++) {
        rc_frame boxes[2];
        if (!rc_is_given(edits, slot) || (slot->kind != ROWCAST_LIST && !slot->boxed))
            continue;
        if (!slot->boxed)
            rc_list_edit(self->lists, into, slot, self->touch,
                         rc_elements(slot->type, rc_slot_value(edits, slot)), adds);
        else if (match_boxes(into, edits, slot, boxes))
            edit_lists(self, &boxes[0], &boxes[1], adds);
        else if (adds)
            copy_slot(self->draft, into, edits, slot);
        else
            rc_patch_report(&(rc_spot){self->draft, self->row, into, slot, self->touch},
                            &self->draft->report, ROWCAST_WARNING, ROWCAST_CODE_PATCH,
                            "is absent, so nothing can be removed from it");
        if (!into->parent)
            rc_bit_clear(self->history->inherited, slot->index);
    }
}

/* Clearing --------------------------------------------------------------------------------- */

/** Makes the field at the end of `route` missing. False if the route leads into a list or map. */
static bool clear_route(rc_path_search *search, const rc_frame *frame, const rc_route *route)
{
    rc_frame box;
    if (route->step == RC_STEP_END) {
        rc_slot_reset(frame, route->slot);
        return true;
    }
    if (route->step != RC_STEP_BOX && route->step != RC_STEP_CASE)
        return false;
    if (!rc_frame_box(frame, route->slot, &box))
        return true;
    route = route->step == RC_STEP_BOX ? route->next
                                       : rc_path_find(search, box.shape->slots, route->text);
    return !route || clear_route(search, &box, route);
}

static void clear_field(const replay *self, const rc_frame *record, const char *name)
{
    rc_draft *draft = self->draft;
    rc_spot spot = {.draft = draft, .row = self->row, .giver = self->touch};
    rc_text path = rc_text_of(name);
    rc_path_search search = RC_PATH_SEARCH(self->lists->scratch);
    const rc_route *route = rc_path_find(&search, record->shape->slots, path);
    const rowcast_type *type = draft->plan->info->type;
    if (search.is_ambiguous)
        rc_patch_report(&spot, &draft->report, ROWCAST_ERROR, ROWCAST_CODE_AMBIGUOUS,
                        "%s in _clear fits two fields; spell it as the schema does",
                        rc_quote(path).text);
    else if (!route && !search.is_omitted)
        rc_patch_report(&spot, &draft->report, ROWCAST_WARNING, ROWCAST_CODE_NAME,
                        "%s in _clear is not a field of %s%s", rc_quote(path).text, type->name,
                        rc_report_is_full(&draft->report, ROWCAST_WARNING)
                            ? ""
                            : rc_names_suggest(type, path).text);
    else if (route && (route->slot->field->flags & ROWCAST_FIELD_KEY ||
                       !clear_route(&search, record, route)))
        rc_patch_report(&spot, &draft->report, ROWCAST_ERROR, ROWCAST_CODE_PATCH,
                        "_clear cannot take %s: it is a key, a tag, or a part of a list or map",
                        rc_quote(path).text);
    if (search.out_of_memory)
        rc_draft_out_of_memory(draft);
}

/* Replaying -------------------------------------------------------------------------------- */

static void inherit(rc_draft *draft, rc_history *history, const rc_frame *record,
                    const rc_frame *base)
{
    for (size_t word = 0; word < record->shape->words; word++)
        history->inherited[word] |= base->given[word] & ~record->given[word];
    merge(draft, record, base, false);
}

static void apply_patch(const replay *self, const rc_frame *record, const rc_frame *base)
{
    rc_draft *draft = self->draft;
    rc_history *history = self->history;
    const rc_control *control = rc_control_of(self->touch->edit);
    rc_frame patch = rc_touch_frame(draft, self->touch);
    for (size_t i = 0; control && i < control->clear.count; i++) {
        const char *name = ((const char *const *)control->clear.items)[i];
        if (*name && !rc_names_base(name))
            clear_field(self, record, name);
    }
    if (base && control && control->clear.count)
        inherit(draft, history, record, base);
    merge(draft, record, &patch, true);
    for (size_t word = 0; word < record->shape->words; word++)
        history->inherited[word] &= ~patch.given[word];
    rc_draft_note(draft, self->row)->flags |=
        rc_note_at(draft->plan, &self->touch->segment->notes, self->touch->row)->flags & RC_FLAWED;
}

void rc_replay(rc_draft *draft, size_t row, const rc_frame *base, rc_arena *scratch)
{
    rc_history *history = rc_draft_history(draft, row);
    rc_frame record = rc_draft_frame(draft, row);
    /* A key that has its default is still the record's own. */
    for (size_t i = 0; i < draft->plan->info->key.field_count; i++)
        rc_bit_set(record.given, rc_key_slot(draft->plan, i)->index);
    if (base)
        inherit(draft, history, &record, base);
    rc_list_edits lists = {draft, row, .scratch = scratch};
    for (replay self = {draft, row, history, &history->first, &lists}; self.touch;
         self.touch = self.touch->newer) {
        rc_frame edits;
        if (self.touch != &history->first)
            apply_patch(&self, &record, base);
        if (rc_edit_frame(draft->plan, self.touch->edit, RC_PLANE_REMOVE, &edits))
            edit_lists(&self, &record, &edits, false);
        if (rc_edit_frame(draft->plan, self.touch->edit, RC_PLANE_ADD, &edits))
            edit_lists(&self, &record, &edits, true);
    }
    rc_lists_finish(&lists);
    rc_arena_reset(scratch);
}

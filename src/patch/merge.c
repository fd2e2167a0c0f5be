/* Changing one row by another record. */
#include "patch/merge.h"

#include <stdlib.h>

#include "record/route.h"
#include "table/index.h"

typedef struct replay {
    rc_draft *draft;
    size_t row;
    rc_history *history;
    const rc_touch *touch; /**< The one that is being applied. */
    rc_arena *scratch;
    struct waiting_list *lists; /**< Those that have been edited, in that order. */
    struct waiting_list **last_link;
} replay;

void rc_patch_report(const rc_spot *spot, rowcast_severity severity, rowcast_code code,
                     const char *format, ...)
{
    rc_draft *draft = (rc_draft *)spot->draft;
    const void *record = rc_draft_frame(draft, spot->row).data;
    if (spot->giver->segment->job->layer && draft->plan->info->key.field_count &&
        spot->row < draft->table->view.count && rc_index_find_like(draft->table, record) != record)
        return;
    va_list arguments;
    va_start(arguments, format);
    rc_spot_vreport(spot, (rc_fault){.severity = severity, .code = code}, &draft->report, format,
                    arguments);
    va_end(arguments);
}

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

/*
 * A list's edits wait until its record has had all its patches, and are then made in one pass, so
 * that many packages can edit one long list. Till then the list may be replaced, but not read.
 */

/** The count of a list whose `items` is its waiting_list. */
#define WAITING SIZE_MAX

/** An element that a list starts with, gains or loses. */
typedef struct event {
    const rowcast_type *type;
    const void *value;
    const rc_touch *remover; /**< NULL if it is added. */
    bool is_met;             /**< It is added and removed again, or removed and found. */
} event;

typedef struct waiting_list {
    struct waiting_list *next;
    const rc_frame *frame;
    const rc_slot *slot;
    rc_buffer events;
    size_t added;
} waiting_list;

/** A box's frame, and those around it, lie on the stack. NULL if memory runs out. */
static const rc_frame *keep_frame(rc_arena *arena, const rc_frame *frame)
{
    rc_frame *copy = RC_NEW(arena, rc_frame, 1);
    if (!copy)
        return NULL;
    *copy = *frame;
    copy->parent = frame->parent ? keep_frame(arena, frame->parent) : NULL;
    return copy->parent || !frame->parent ? copy : NULL;
}

static void add_events(waiting_list *list, rowcast_list values, const rc_touch *remover)
{
    const rowcast_type *type = list->slot->type->element;
    for (size_t i = 0; i < values.count; i++) {
        event each = {type, rc_field_at(values.items, i * type->size), remover, false};
        rc_buffer_append(&list->events, &each, sizeof each);
    }
    list->added += remover ? 0 : values.count;
}

static void edit_list(replay *self, const rc_frame *into, const rc_frame *edits,
                      const rc_slot *slot, bool adds)
{
    rowcast_list *value = rc_slot_value(into, slot);
    if (value->count != WAITING) {
        waiting_list *list = RC_NEW(self->scratch, waiting_list, 1);
        const rc_frame *frame = keep_frame(self->scratch, into);
        if (!list || !frame) {
            rc_draft_out_of_memory(self->draft);
            return;
        }
        *list = (waiting_list){.frame = frame, .slot = slot, .events.heap = self->scratch->heap};
        add_events(list, *value, NULL);
        *value = (rowcast_list){list, WAITING};
        *self->last_link = list;
        self->last_link = &list->next;
    }
    add_events((waiting_list *)value->items, rc_elements(slot->type, rc_slot_value(edits, slot)),
               adds ? NULL : self->touch);
    if (adds || !rc_slot_is_absent(into, slot))
        rc_slot_give(into, slot);
}

/** By value, and then by time. */
static int compare_events(const void *a, const void *b)
{
    const event *first = *(const event *const *)a;
    const event *second = *(const event *const *)b;
    int order = rc_value_compare(first->type, first->value, second->value);
    return order ? order : (first > second) - (first < second);
}

/** Lets each removal meet the equal elements that were added before it. */
static bool match_events(rc_arena *scratch, event *events, size_t count)
{
    event **order = RC_NEW(scratch, event *, count);
    if (!order)
        return false;
    for (size_t i = 0; i < count; i++)
        order[i] = &events[i];
    qsort((void *)order, count, sizeof(event *), compare_events);
    for (size_t i = 0, present = 0; i < count; i++) {
        event *now = order[i];
        bool is_same = i && rc_value_equal(now->type, order[i - 1]->value, now->value);
        present = (is_same ? present : 0) + !now->remover;
        if (!now->remover)
            continue;
        /* One patch may name an element twice. */
        now->is_met =
            present || (is_same && order[i - 1]->remover == now->remover && order[i - 1]->is_met);
        for (; present; present--)
            order[i - present]->is_met = true;
    }
    return true;
}

static void warn_of_absent(const replay *self, const waiting_list *list, const event *removal)
{
    char number[RC_NUMBER_SIZE];
    rowcast_key key;
    const rowcast_type *type = removal->type;
    bool is_shown = type->kind <= ROWCAST_REF && rc_key_load(type, removal->value, &key);
    rc_spot spot = {self->draft, self->row, list->frame, list->slot, removal->remover};
    if (!(rc_draft_note(self->draft, self->row)->flags & RC_FLAWED))
        rc_patch_report(&spot, ROWCAST_WARNING, ROWCAST_CODE_PATCH,
                        "%s is to be removed, but is not in the list",
                        is_shown
                            ? rc_quote(rc_text_of(rc_key_text(rc_key_type(type), key, number))).text
                            : "an element");
}

/** A list that has been replaced since is owed only its warnings. False if memory runs out. */
static bool finish_list(const replay *self, const waiting_list *list)
{
    const rowcast_type *type = list->slot->type->element;
    rc_arena *arena = &self->draft->table->arena;
    event *events = (event *)list->events.data;
    size_t count = list->events.size / sizeof *events;
    rowcast_list *value = rc_slot_value(list->frame, list->slot);
    char *items = NULL;
    if (value->items == list) {
        *value = (rowcast_list){0};
        items = rc_arena_take(arena, list->added * type->size, type->alignment);
        if (!items)
            return false;
    }
    if (list->events.failed || (list->added < count && !match_events(self->scratch, events, count)))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!events[i].is_met && events[i].remover) {
            warn_of_absent(self, list, &events[i]);
        } else if (!events[i].is_met && items) {
            memcpy(items + value->count++ * type->size, events[i].value, type->size);
            value->items = items;
        }
    }
    return !items || rc_slot_detach(arena, list->frame, list->slot);
}

static void edit_lists(replay *self, const rc_frame *into, const rc_frame *edits, bool adds)
{
    const rc_shape *shape = into->shape;
    for (const rc_slot *slot = shape->slots + 1; slot < shape->slots + shape->count; slot++) {
        rc_frame boxes[2];
        if (!rc_is_given(edits, slot) || (slot->kind != ROWCAST_LIST && !slot->boxed))
            continue;
        if (!slot->boxed)
            edit_list(self, into, edits, slot, adds);
        else if (match_boxes(into, edits, slot, boxes))
            edit_lists(self, &boxes[0], &boxes[1], adds);
        else if (adds)
            copy_slot(self->draft, into, edits, slot);
        else
            rc_patch_report(&(rc_spot){self->draft, self->row, into, slot, self->touch},
                            ROWCAST_WARNING, ROWCAST_CODE_PATCH,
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
    rc_path_search search = RC_PATH_SEARCH(self->scratch);
    const rc_route *route = rc_path_find(&search, record->shape->slots, path);
    const rowcast_type *type = draft->plan->info->type;
    if (search.is_ambiguous)
        rc_patch_report(&spot, ROWCAST_ERROR, ROWCAST_CODE_AMBIGUOUS,
                        "%s in _clear fits two fields; spell it as the schema does",
                        rc_quote(path).text);
    else if (!route && !search.is_omitted)
        rc_patch_report(&spot, ROWCAST_WARNING, ROWCAST_CODE_NAME,
                        "%s in _clear is not a field of %s%s", rc_quote(path).text, type->name,
                        rc_report_is_full(&draft->report, ROWCAST_WARNING)
                            ? ""
                            : rc_names_suggest(type, path).text);
    else if (route && (route->slot->field->flags & ROWCAST_FIELD_KEY ||
                       !clear_route(&search, record, route)))
        rc_patch_report(&spot, ROWCAST_ERROR, ROWCAST_CODE_PATCH,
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
    replay self = {draft, row, history, &history->first, scratch, NULL, &self.lists};
    for (; self.touch; self.touch = self.touch->newer) {
        rc_frame edits;
        if (self.touch != &history->first)
            apply_patch(&self, &record, base);
        if (rc_edit_frame(draft->plan, self.touch->edit, RC_PLANE_REMOVE, &edits))
            edit_lists(&self, &record, &edits, false);
        if (rc_edit_frame(draft->plan, self.touch->edit, RC_PLANE_ADD, &edits))
            edit_lists(&self, &record, &edits, true);
    }
    for (waiting_list *list = self.lists; list; list = list->next) {
        if (!finish_list(&self, list))
            rc_draft_out_of_memory(draft);
        rc_buffer_free(&list->events);
    }
    rc_arena_reset(scratch);
}

/* Collecting the edits of a row's lists, and making them all at once. */
#include "patch/lists.h"

#include <stdlib.h>

#include "patch/fault.h"

/** The count of a list whose `items` is its rc_waiting_list. */
#define WAITING SIZE_MAX

/** Some elements that a list starts with, gains or loses. */
typedef struct change {
    struct change *next;
    const rc_touch *touch;
    rowcast_list values;
    bool adds;
} change;

typedef struct rc_waiting_list {
    struct rc_waiting_list *next;
    const rc_frame *frame;
    const rc_slot *slot;
    change first; /**< What it held before. */
    change *last;
    size_t added; /**< With those. */
    size_t removed;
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

static waiting_list *wait_for_edits(rc_list_edits *edits, const rc_frame *frame,
                                    const rc_slot *slot)
{
    rowcast_list *list = rc_slot_value(frame, slot);
    if (list->count == WAITING)
        return (waiting_list *)list->items;
    waiting_list *self = RC_NEW(edits->scratch, waiting_list, 1);
    const rc_frame *kept = keep_frame(edits->scratch, frame);
    if (!self || !kept)
        return NULL;
    *self = (waiting_list){.frame = kept,
                           .slot = slot,
                           .first = {.values = *list, .adds = true},
                           .last = &self->first,
                           .added = list->count};
    *list = (rowcast_list){self, WAITING};
    *(edits->first ? &edits->last->next : &edits->first) = self;
    return edits->last = self;
}

void rc_list_edit(rc_list_edits *edits, const rc_frame *frame, const rc_slot *slot,
                  const rc_touch *touch, rowcast_list values, bool adds)
{
    change *next = RC_NEW(edits->scratch, change, 1);
    waiting_list *list = next ? wait_for_edits(edits, frame, slot) : NULL;
    if (!list) {
        rc_draft_out_of_memory(edits->draft);
        return;
    }
    *next = (change){NULL, touch, values, adds};
    list->last = list->last->next = next;
    *(adds ? &list->added : &list->removed) += values.count;
    if (adds || !rc_slot_is_absent(frame, slot))
        rc_slot_give(frame, slot);
}

/* Finishing -------------------------------------------------------------------------------- */

/** An element that is added or removed, and when. */
typedef struct event {
    const rowcast_type *type;
    const void *value;
    size_t time; /**< The position of its change. */
    bool is_found;
} event;

static int compare_events(const void *a, const void *b)
{
    const event *first = a;
    const event *second = b;
    int order = rc_value_compare(first->type, first->value, second->value);
    return order ? order : (first->time > second->time) - (first->time < second->time);
}

typedef struct removals {
    event *items; /**< By value, and then by time. */
    size_t count;
} removals;

/** The first removal of the same value that is no earlier than `sought`, or NULL. */
static event *find_removal(removals all, event sought)
{
    size_t low = 0;
    for (size_t high = all.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_events(&all.items[middle], &sought) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < all.count && rc_value_compare(sought.type, all.items[low].value, sought.value) == 0
               ? &all.items[low]
               : NULL;
}

static event event_at(const waiting_list *list, const change *each, size_t index, size_t time)
{
    const rowcast_type *type = list->slot->type->element;
    return (event){type, rc_field_at(each->values.items, index * type->size), time, false};
}

static removals sort_removals(const waiting_list *list, rc_arena *arena)
{
    removals all = {RC_NEW(arena, event, list->removed + 1), 0};
    size_t time = 0;
    for (const change *each = &list->first; all.items && each; each = each->next, time++)
        for (size_t i = 0; !each->adds && i < each->values.count; i++)
            all.items[all.count++] = event_at(list, each, i, time);
    if (all.items)
        qsort(all.items, all.count, sizeof *all.items, compare_events);
    return all;
}

static void warn_of_absent(const rc_list_edits *edits, const waiting_list *list,
                           const rc_touch *touch, event removal)
{
    char number[RC_NUMBER_SIZE];
    rowcast_key key;
    const rowcast_type *type = removal.type;
    bool is_shown = type->kind <= ROWCAST_REF && rc_key_load(type, removal.value, &key);
    if (rc_draft_note(edits->draft, edits->row)->flags & RC_FLAWED)
        return;
    rc_patch_report(
        &(rc_spot){edits->draft, edits->row, list->frame, list->slot, touch}, &edits->draft->report,
        ROWCAST_WARNING, ROWCAST_CODE_PATCH, "%s is to be removed, but is not in the list",
        is_shown ? rc_quote(rc_text_of(rc_key_text(rc_key_type(type), key, number))).text
                 : "an element");
}

/** Copies the elements that stay to `into`, unless that is NULL, and returns how many they are. */
static size_t keep_elements(const rc_list_edits *edits, const waiting_list *list, removals all,
                            char *into)
{
    size_t count = 0;
    size_t time = 0;
    for (const change *each = &list->first; each; each = each->next, time++) {
        for (size_t i = 0; i < each->values.count; i++) {
            event now = event_at(list, each, i, time);
            event *removal = find_removal(all, now);
            if (!removal && into)
                memcpy(into + count++ * now.type->size, now.value, now.type->size);
            else if (removal && each->adds)
                removal->is_found = true;
            else if (removal && !removal->is_found)
                warn_of_absent(edits, list, each->touch, now);
        }
    }
    return count;
}

/** A list that has been replaced since is owed only its warnings. */
static bool finish_list(const rc_list_edits *edits, const waiting_list *list)
{
    const rowcast_type *element = list->slot->type->element;
    rc_arena *arena = &edits->draft->table->arena;
    rowcast_list *value = rc_slot_value(list->frame, list->slot);
    bool is_current = value->items == list;
    if (is_current)
        *value = (rowcast_list){0};
    removals all = sort_removals(list, edits->scratch);
    char *items =
        is_current ? rc_arena_take(arena, list->added * element->size, element->alignment) : NULL;
    if (!all.items || (is_current && !items))
        return false;
    size_t count = keep_elements(edits, list, all, items);
    if (!count)
        return true;
    *value = (rowcast_list){items, count};
    return rc_slot_detach(arena, list->frame, list->slot);
}

void rc_lists_finish(const rc_list_edits *edits)
{
    for (const waiting_list *list = edits->first; list; list = list->next)
        if (!finish_list(edits, list))
            rc_draft_out_of_memory(edits->draft);
}

/* Lists, maps and boxes that stay open, since the names in data can fill them in any order. */
#include <stdlib.h>

#include "record/container.h"
#include "record/scalar.h"

typedef struct open_element {
    struct open_element *below[2]; /**< By the next bit of their numbers' hashes. */
    struct open_element *older;
    uint64_t number;
    rc_frame frame;
} open_element;

/** A list that can still be added to, or a box. */
typedef struct rc_opening {
    const rc_slot *slot;
    rc_frame *owner;             /**< NULL once it has been withdrawn. */
    struct rc_opening *below[2]; /**< In the same owner, by the next bit of their slots' indexes. */
    struct rc_opening *older;    /**< Among the binder's open lists. */
    open_element *root;          /**< Of the tree of its elements. */
    open_element *newest;
    size_t count;
    uint64_t next_number; /**< One more than the highest. */
    bool is_shuffled;     /**< They were not added in the order of their numbers. */
    rc_dict entries;      /**< Frames, by the text of their keys. */
    rc_frame box;
    rc_frame *waiting; /**< The first element, if `text` may yet turn out to be the whole list. */
    rc_cell text;
} rc_opening;

/* Open lists ------------------------------------------------------------------------------- */

/** Where a slot's opening is, or would be added. */
static rc_opening **link_to(rc_frame *frame, const rc_slot *slot)
{
    rc_opening **link = &frame->openings;
    for (uint32_t bits = slot->index; *link && !((*link)->slot == slot && (*link)->owner);
         bits >>= 1)
        link = &(*link)->below[bits & 1];
    return link;
}

static rc_opening *opening_of(rc_binder *binder, rc_frame *frame, const rc_slot *slot, bool create)
{
    rc_opening **link = link_to(frame, slot);
    if (*link)
        return *link;
    rc_opening *opening =
        create && rc_claim(binder, frame, slot) ? rc_scratch(binder, sizeof *opening) : NULL;
    if (!opening)
        return NULL;
    opening->slot = slot;
    opening->owner = frame;
    *link = opening;
    if (rc_slot_is_sequence(slot)) {
        opening->older = binder->open;
        opening->box.position = binder->at;
        binder->open = opening;
    }
    if (!binder->quick)
        rc_trace(binder, frame, slot);
    rc_slot_give(frame, slot);
    return opening;
}

/** Where the element with this number is, or would be added. It is 64 steps away at most. */
static open_element **link_to_element(rc_opening *list, uint64_t number)
{
    open_element **link = &list->root;
    for (uint64_t bits = number * 0x9E3779B97F4A7C15U; *link && (*link)->number != number;
         bits <<= 1)
        link = &(*link)->below[bits >> 63];
    return link;
}

static rc_frame *element_of(rc_binder *binder, rc_opening *list, uint64_t number, bool create)
{
    number = number == RC_NEXT_NUMBER ? list->next_number : number;
    open_element **link = link_to_element(list, number);
    if (*link || !create)
        return *link ? &(*link)->frame : NULL;
    open_element *element = rc_scratch(binder, sizeof *element);
    if (!element || !rc_frame_make(binder, &element->frame, list->slot->inner, &binder->scratch))
        return NULL;
    element->frame.parent = list->owner;
    element->frame.via = list->slot;
    element->frame.index = list->count++;
    element->number = number;
    element->older = list->newest;
    list->newest = *link = element;
    list->is_shuffled |= number < list->next_number;
    list->next_number = RC_MAX(list->next_number, number + 1);
    return &element->frame;
}

rc_frame *rc_element(rc_binder *binder, rc_frame *frame, const rc_slot *slot, uint64_t number,
                     bool create)
{
    rc_opening *list = opening_of(binder, frame, slot, create);
    /* An array's empty cells keep their places. */
    return list ? element_of(binder, list, number, create || slot->kind == ROWCAST_ARRAY) : NULL;
}

void rc_add_entry_text(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *cell)
{
    rc_frame *element = rc_element(binder, frame, slot, RC_NEXT_NUMBER, true);
    rc_opening *list = element ? opening_of(binder, frame, slot, false) : NULL;
    if (list && list->count > 1) {
        rc_put(binder, element, element->shape->slots, cell);
    } else if (list) {
        list->waiting = element;
        list->text = *cell;
    }
}

/** Puts the text that has waited, now that the list has no more to come. */
static void settle_text(rc_binder *binder, rc_opening *list)
{
    rc_frame *frame = list->waiting;
    const rc_slot *slot = frame->shape->slots;
    binder->at = frame->position;
    list->waiting = NULL;
    if (list->count == 1) {
        frame = list->owner;
        slot = list->slot;
        rc_withdraw(frame, slot);
    }
    rc_put(binder, frame, slot, &list->text);
}

rc_frame *rc_map_entry(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *key,
                       bool create)
{
    rc_opening *map = opening_of(binder, frame, slot, create);
    if (!map)
        return NULL;
    /* Only a variant comes back to a scalar. Any other is a repeated key, which closing finds. */
    rc_dict_entry *known = NULL;
    if (slot->inner->slots[RC_VALUE_SLOT].kind >= ROWCAST_STRUCT || binder->job->reading->variant) {
        known = rc_dict_put(&map->entries, &binder->scratch, rc_cell_text(key));
        if (!rc_binder_got(binder, known) || known->value)
            return known ? known->value : NULL;
    }
    rc_frame *entry = element_of(binder, map, RC_NEXT_NUMBER, create);
    if (entry)
        rc_put(binder, entry, RC_ENTRY_KEY(entry), key);
    if (known)
        known->value = entry;
    return entry;
}

static int compare_numbers(const void *a, const void *b)
{
    uint64_t first = (*(open_element *const *)a)->number;
    uint64_t second = (*(open_element *const *)b)->number;
    return (first > second) - (first < second);
}

static void close_list(rc_binder *binder, rc_opening *list)
{
    open_element **order = rc_scratch(binder, list->count * sizeof(open_element *));
    if (!order)
        return;
    for (size_t i = list->count; i--; list->newest = list->newest->older)
        order[i] = list->newest;
    if (list->is_shuffled)
        qsort((void *)order, list->count, sizeof(open_element *), compare_numbers);
    size_t base = binder->stack.size;
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        order[i]->frame.index = count;
        rc_element_keep(binder, &order[i]->frame, (rc_text){NULL, 0});
        count = order[i]->frame.index;
    }
    binder->at = list->box.position;
    rc_store_elements(binder, list->owner, list->slot, base, count);
}

void rc_close_lists(rc_binder *binder, const rc_opening *until)
{
    while (binder->open != until) {
        rc_opening *list = binder->open;
        if (RC_UNLIKELY(list->waiting) && list->owner) {
            settle_text(binder, list);
            continue;
        }
        binder->open = list->older;
        if (list->owner)
            close_list(binder, list);
    }
}

void rc_withdraw(rc_frame *frame, const rc_slot *slot)
{
    rc_opening *opening = *link_to(frame, slot);
    if (opening)
        opening->owner = NULL;
    for (size_t i = 0; slot->children && i < slot->type->field_count; i++)
        rc_withdraw(frame, &slot->children[i]);
    rc_slot_reset(frame, slot);
    /* An element that `@none` dropped may get a value after all. */
    if (!slot->name)
        frame->dropped = false;
}

/* Boxes ------------------------------------------------------------------------------------ */

static rc_frame *make_box(rc_binder *binder, rc_opening *opening, const rc_shape *shape,
                          void *pointer)
{
    rc_frame *box = &opening->box;
    if (!rc_frame_make(binder, box, shape, &binder->segment->arena))
        return NULL;
    box->parent = opening->owner;
    box->via = opening->slot;
    rc_pointer_store(pointer, box->data);
    return box;
}

rc_frame *rc_box(rc_binder *binder, rc_frame *frame, const rc_slot *slot, bool create)
{
    rc_opening *opening = opening_of(binder, frame, slot, create);
    if (opening && opening->box.data)
        return &opening->box;
    return opening && create ? make_box(binder, opening, slot->inner, rc_slot_value(frame, slot))
                             : NULL;
}

rc_frame *rc_choose(rc_binder *binder, rc_frame *frame, const rc_slot *slot, const rc_cell *tag)
{
    const rowcast_type *type = slot->type;
    char digits[RC_NUMBER_SIZE];
    rc_cell written = rc_cell_with_text(tag, digits);
    rc_text name = rc_text_trim(rc_cell_text(&written));
    int kind = rc_names_find(slot->names, name);
    if (!rc_claim(binder, frame, slot))
        return NULL;
    if (!name.length)
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_MISSING, "its tag \"%s\" is missing",
                     type->tag);
    else if (kind < 0)
        rc_bad_value(binder, frame, slot, ROWCAST_CODE_VALUE, "%s %s of %s%s", rc_quote(name).text,
                     kind == RC_TWO_NAMES ? "fits two members" : "is not a member", type->name,
                     rc_wants_suggestions(binder) ? rc_names_suggest(type, name).text : "");
    return kind >= 0 ? rc_choose_member(binder, frame, slot, kind) : NULL;
}

rc_frame *rc_choose_member(rc_binder *binder, rc_frame *frame, const rc_slot *slot, int kind)
{
    rc_opening *opening = opening_of(binder, frame, slot, true);
    if (!opening)
        return NULL;
    rowcast_union *choice = rc_slot_value(frame, slot);
    choice->kind = kind;
    return make_box(binder, opening, slot->cases[kind], &choice->value);
}

bool rc_enter_struct(rc_binder *binder, rc_frame **frame, const rc_slot **slot)
{
    if ((*slot)->boxed) {
        *frame = rc_box(binder, *frame, *slot, true);
        if (!*frame)
            return false;
        *slot = (*frame)->shape->slots;
    }
    if (RC_UNLIKELY(rc_is_given(*frame, *slot)))
        return rc_claim(binder, *frame, *slot);
    rc_slot_give(*frame, *slot);
    return true;
}

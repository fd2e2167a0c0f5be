/* Lists, arrays, maps and boxes while they are being read. */
#include "record/container.h"

#include <stdlib.h>

#include "record/scalar.h"

/** In a splay tree by number: the next one is found at once, and any order takes n log n. */
typedef struct open_element {
    struct open_element *sides[2]; /**< The lower and the higher. */
    uint64_t number;
    rc_frame frame;
} open_element;

/** A list that can still be added to, or a box. */
typedef struct rc_opening {
    const rc_slot *slot;
    rc_frame *owner;             /**< NULL once it has been withdrawn. */
    struct rc_opening *below[2]; /**< In the same owner, by the next bit of their slots' indexes. */
    struct rc_opening *older;    /**< Among the binder's open lists. */
    open_element *root;
    size_t count;
    rc_dict entries; /**< Frames, by the text of their keys. */
    rc_frame box;
    rc_frame *waiting; /**< The first element, if `text` may yet turn out to be the whole list. */
    rc_cell text;
} rc_opening;

/* Sequences -------------------------------------------------------------------------------- */

bool rc_sequence_open(rc_binder *binder, rc_sequence *sequence, rc_frame *frame,
                      const rc_slot *slot)
{
    if (!rc_claim(binder, frame, slot) ||
        !rc_frame_make(binder, &sequence->element, slot->inner, &binder->scratch))
        return false;
    if (!binder->quick)
        rc_trace(binder, frame, slot);
    rc_slot_give(frame, slot);
    sequence->owner = frame;
    sequence->slot = slot;
    sequence->base = binder->stack.size;
    sequence->open = binder->open;
    sequence->position = binder->at;
    sequence->element.parent = frame;
    sequence->element.via = slot;
    return true;
}

static void report_missing(void *context, const rc_frame *frame, const rc_slot *slot)
{
    rc_binder *binder = context;
    bool is_key = frame->via->kind == ROWCAST_MAP && slot == RC_ENTRY_KEY(frame);
    binder->at = frame->position;
    rc_bad_value(binder, frame, slot, ROWCAST_CODE_MISSING, "%s is missing",
                 is_key ? "a key" : "the value");
}

static inline void keep_element(rc_binder *binder, rc_frame *element, rc_text name)
{
    const rc_shape *shape = element->shape;
    if (element->dropped)
        return;
    if (shape->visits[RC_FROM].count)
        rc_frame_fill_from(binder, element, name.data ? name : binder->name);
    if (shape->words > 1 || shape->visits[RC_BOXES].count ||
        shape->required[binder->sparse][0] & ~element->given[0])
        rc_walk_missing(element, binder->sparse, report_missing, binder);
    if (!rc_buffer_append(&binder->stack, element->data, shape->size))
        rc_out_of_memory(binder);
    element->index++;
}

void rc_sequence_keep(rc_binder *binder, rc_sequence *sequence, rc_text name)
{
    if (binder->open != sequence->open)
        rc_close_lists(binder, sequence->open);
    keep_element(binder, &sequence->element, name);
}

typedef struct sort_entry {
    uint64_t head; /**< Orders the keys as far as one word can. */
    rowcast_key key;
    const rowcast_type *type;
    const char *data;
} sort_entry;

static uint64_t head_of(const rowcast_type *type, rowcast_key key)
{
    if (type->kind != ROWCAST_STRING)
        return (uint64_t)key.integer ^ (uint64_t)(rc_storage_kind(type) != ROWCAST_U64) << 63;
    uint64_t head = 0;
    for (size_t i = 0; i < sizeof head; i++) {
        head = head << 8 | (unsigned char)*key.text;
        key.text += *key.text != '\0';
    }
    return head;
}

static int compare_entries(const void *a, const void *b)
{
    const sort_entry *first = a;
    const sort_entry *second = b;
    if (RC_LIKELY(first->head != second->head))
        return first->head < second->head ? -1 : 1;
    return rc_key_compare(first->type, first->key, second->key);
}

enum { FEW_ENTRIES = 16 };

/** An entry's place among few is counted, since a processor cannot foresee a sort's branches. */
static size_t place_among(const sort_entry *entries, size_t count, size_t which)
{
    size_t place = 0;
    size_t ties = 0;
    for (size_t i = 0; i < count; i++) {
        place += entries[i].head < entries[which].head;
        ties += entries[i].head == entries[which].head;
    }
    for (size_t i = 0; ties > 1 && i < count; i++)
        place += entries[i].head == entries[which].head &&
                 compare_entries(&entries[i], &entries[which]) < (i < which);
    return place;
}

static RC_COLD void report_repeated_key(rc_binder *binder, const rc_frame *owner,
                                        const rc_slot *slot, const sort_entry *entry)
{
    /* Keys that could not be read are all blank, and have been reported. */
    bool is_blank = entry->type->kind == ROWCAST_STRING ? !*entry->key.text : !entry->key.integer;
    if (is_blank && binder->note->flags & RC_FLAWED)
        return;
    rc_buffer key = {.heap = binder->stack.heap};
    rc_key_write(&key, entry->type, entry->key);
    rc_bad_value(binder, owner, slot, ROWCAST_CODE_DUPLICATE, "the key %s is given twice",
                 rc_quote(rc_text_of(rc_buffer_text(&key))).text);
    rc_buffer_free(&key);
}

static bool copy_sorted(rc_binder *binder, const rc_frame *owner, const rc_slot *slot,
                        const char *from, char *into, size_t count)
{
    const rc_shape *shape = slot->inner;
    const rc_slot *key = &shape->slots[1];
    sort_entry few[FEW_ENTRIES];
    const sort_entry *order[FEW_ENTRIES];
    sort_entry *entries = count <= FEW_ENTRIES ? few : rc_scratch(binder, count * sizeof *entries);
    if (!entries)
        return false;
    for (size_t i = 0; i < count; i++) {
        entries[i].type = key->type;
        entries[i].data = from + i * shape->size;
        rc_key_load(key->type, entries[i].data + key->offset, &entries[i].key);
        entries[i].head = head_of(key->type, entries[i].key);
    }
    if (entries != few)
        qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; entries == few && i < count; i++)
        order[place_among(few, count, i)] = &few[i];
    const sort_entry *last = NULL;
    for (size_t i = 0; i < count; i++) {
        const sort_entry *entry = entries == few ? order[i] : &entries[i];
        memcpy(into + i * shape->size, entry->data, shape->size);
        if (last && last->head == entry->head && compare_entries(last, entry) == 0)
            report_repeated_key(binder, owner, slot, entry);
        last = entry;
    }
    return true;
}

static void store_array(rc_binder *binder, const rc_frame *owner, const rc_slot *slot,
                        const char *from, size_t count)
{
    const rc_shape *shape = slot->inner;
    bool is_buildable = true;
    for (size_t word = 0; word < shape->words; word++)
        is_buildable &= !shape->required[binder->sparse][word];
    size_t length = slot->type->length;
    if (count > length || (count < length && !is_buildable))
        rc_bad_value(binder, owner, slot, ROWCAST_CODE_VALUE,
                     "has %zu element%s, but needs exactly %zu", count, count == 1 ? "" : "s",
                     length);
    char *into = rc_slot_value(owner, slot);
    for (size_t i = 0; i < length; i++) {
        size_t offset = i * shape->size;
        memcpy(into + offset, i < count ? from + offset : shape->blank, shape->size);
    }
}

/** A short list is copied with what follows it, since a copy of one size is quicker. */
static void copy_list(const rc_binder *binder, const char *from, char *into, size_t size)
{
    enum { SHORT = 64 };
    if (size <= SHORT && binder->segment->arena.room >= SHORT &&
        binder->stack.capacity - binder->stack.size >= SHORT)
        memcpy(into, from, SHORT);
    else
        memcpy(into, from, size);
}

void rc_store_elements(rc_binder *binder, const rc_frame *owner, const rc_slot *slot, size_t base,
                       size_t count)
{
    size_t size = binder->stack.size - base;
    count = binder->stack.failed ? 0 : count;
    const char *from = count ? binder->stack.data + base : NULL;
    if (slot->kind == ROWCAST_ARRAY) {
        store_array(binder, owner, slot, from, count);
    } else if (count) {
        char *items = rc_arena_take(&binder->segment->arena, size, slot->type->element->alignment);
        bool is_copied = items != NULL;
        if (!items)
            rc_out_of_memory(binder);
        else if (slot->kind == ROWCAST_MAP)
            is_copied = copy_sorted(binder, owner, slot, from, items, count);
        else
            copy_list(binder, from, items, size);
        if (is_copied)
            *(rowcast_list *)rc_slot_value(owner, slot) = (rowcast_list){items, count};
    }
    binder->stack.size = base;
}

void rc_sequence_close(rc_binder *binder, rc_sequence *sequence)
{
    binder->at = sequence->position;
    rc_store_elements(binder, sequence->owner, sequence->slot, sequence->base,
                      sequence->element.index);
}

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
    rc_trace(binder, frame, slot);
    rc_slot_give(frame, slot);
    return opening;
}

/** Makes the root the element with this number, or else the nearest on one side of it. */
static open_element *splay(rc_opening *list, uint64_t number)
{
    open_element *root = list->root;
    if (!root || root->number == number || !root->sides[number > root->number])
        return root;
    open_element *passed[2] = {NULL, NULL};
    open_element **ends[2] = {&passed[0], &passed[1]};
    while (root->number != number && root->sides[number > root->number]) {
        bool side = number > root->number;
        open_element *child = root->sides[side];
        if (child->number != number && (number > child->number) == side) {
            root->sides[side] = child->sides[!side];
            child->sides[!side] = root;
            root = child;
            if (!root->sides[side])
                break;
        }
        *ends[!side] = root;
        ends[!side] = &root->sides[side];
        root = root->sides[side];
    }
    for (int side = 0; side < 2; side++) {
        *ends[side] = root->sides[side];
        root->sides[side] = passed[side];
    }
    return list->root = root;
}

/** Adds the element that `splay` has just failed to find. */
static rc_frame *add_element(rc_binder *binder, rc_opening *list, uint64_t number)
{
    open_element *element = rc_scratch(binder, sizeof *element);
    if (!element || !rc_frame_make(binder, &element->frame, list->slot->inner, &binder->scratch))
        return NULL;
    element->frame.parent = list->owner;
    element->frame.via = list->slot;
    element->frame.index = list->count++;
    element->number = number;
    if (list->root) {
        bool side = number > list->root->number;
        element->sides[side] = list->root->sides[side];
        element->sides[!side] = list->root;
        list->root->sides[side] = NULL;
    }
    list->root = element;
    return &element->frame;
}

static rc_frame *append_element(rc_binder *binder, rc_opening *list)
{
    const open_element *last = splay(list, RC_NEXT_NUMBER);
    return add_element(binder, list, last ? last->number + 1 : 0);
}

/** Takes the element with the lowest number out of a list that has any. */
static rc_frame *take_first(rc_opening *list)
{
    open_element *first = list->root;
    for (open_element *lower; (lower = first->sides[0]); first = lower) {
        first->sides[0] = lower->sides[1];
        lower->sides[1] = first;
    }
    list->root = first->sides[1];
    return &first->frame;
}

rc_frame *rc_element(rc_binder *binder, rc_frame *frame, const rc_slot *slot, uint64_t number,
                     bool create)
{
    rc_opening *list = opening_of(binder, frame, slot, create);
    if (!list)
        return NULL;
    /* An array's empty cells keep their places. */
    create |= slot->kind == ROWCAST_ARRAY;
    if (number == RC_NEXT_NUMBER)
        return create ? append_element(binder, list) : NULL;
    open_element *near = splay(list, number);
    if (near && near->number == number)
        return &near->frame;
    return create ? add_element(binder, list, number) : NULL;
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
    /* A scalar comes in one piece: a second one is a repeated key, which closing finds. */
    rc_dict_entry *known = NULL;
    if (slot->inner->slots[2].kind >= ROWCAST_STRUCT) {
        known = rc_dict_put(&map->entries, &binder->scratch, rc_cell_text(key));
        if (!known)
            rc_out_of_memory(binder);
        if (!known || known->value)
            return known ? known->value : NULL;
    }
    rc_frame *entry = create ? append_element(binder, map) : NULL;
    if (entry)
        rc_put(binder, entry, RC_ENTRY_KEY(entry), key);
    if (known)
        known->value = entry;
    return entry;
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
        if (!list->owner)
            continue;
        size_t base = binder->stack.size;
        size_t count = 0;
        while (list->root) {
            rc_frame *element = take_first(list);
            element->index = count;
            keep_element(binder, element, (rc_text){NULL, 0});
            count = element->index;
        }
        binder->at = list->box.position;
        rc_store_elements(binder, list->owner, list->slot, base, count);
    }
}

static void withdraw_openings(rc_frame *frame, const rc_slot *slot)
{
    rc_opening *opening = *link_to(frame, slot);
    if (opening)
        opening->owner = NULL;
    for (size_t i = 0; slot->children && i < slot->type->field_count; i++)
        withdraw_openings(frame, &slot->children[i]);
}

void rc_withdraw(rc_frame *frame, const rc_slot *slot)
{
    withdraw_openings(frame, slot);
    rc_slot_reset(frame, slot);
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
    rc_text name = rc_cell_text(tag);
    if (tag->form >= RC_FORM_SERIAL_1900) {
        rc_cell written = rc_cell_with_text(tag, digits);
        name = rc_cell_text(&written);
    }
    name = rc_text_trim(name);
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
    rc_opening *opening = kind >= 0 ? opening_of(binder, frame, slot, true) : NULL;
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

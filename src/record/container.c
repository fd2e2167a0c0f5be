/* Finishing the elements of a list, array or map, and storing them. */
#include "record/container.h"

#include <stdlib.h>

static void report_missing(void *context, const rc_frame *frame, const rc_slot *slot)
{
    rc_binder *binder = context;
    bool is_key = frame->via->kind == ROWCAST_MAP && slot == RC_ENTRY_KEY(frame);
    binder->at = frame->position;
    rc_bad_value(binder, frame, slot, ROWCAST_CODE_MISSING, "%s is missing",
                 is_key ? "a key" : "the value");
}

void rc_element_keep(rc_binder *binder, rc_frame *element, rc_text name)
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

static RC_NEVER_INLINE void store_array(rc_binder *binder, const rc_frame *owner,
                                        const rc_slot *slot, const char *from, size_t count)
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

/* A map's entries are put in the order of their keys. An entry starts with its key. */

enum { FEW_ENTRIES = 16 };

/** A word that orders keys as far as one word can: a string by its first eight bytes. */
static uint64_t head_of(const rowcast_type *type, const char *key)
{
    rowcast_kind kind = rc_storage_kind(type);
    if (kind != ROWCAST_STRING)
        return (uint64_t)rc_integer_load(kind, key) ^ (uint64_t)(kind != ROWCAST_U64) << 63;
    const unsigned char *text = rc_pointer_load(key);
    uint64_t head = 0;
    for (size_t i = 0; i < sizeof head; i++) {
        head = head << 8 | *text;
        text += *text != '\0';
    }
    return head;
}

/**
 * Each entry's place is counted, since a processor cannot foresee a sort's branches. False if two
 * keys have the same head.
 */
static bool copy_few(const rc_shape *shape, const char *from, char *into, size_t count)
{
    const rowcast_type *type = shape->slots[RC_KEY_SLOT].type;
    uint64_t heads[FEW_ENTRIES];
    for (size_t i = 0; i < count; i++)
        heads[i] = head_of(type, from + i * shape->size);
    uint32_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        for (size_t other = 0; other < count; other++)
            place += heads[other] < heads[i];
        taken |= (uint32_t)1 << place;
        memcpy(into + place * shape->size, from + i * shape->size, shape->size);
    }
    return taken == ((uint32_t)1 << count) - 1;
}

typedef struct sort_entry {
    uint64_t head;
    rowcast_key key;
    const rowcast_type *type;
    const char *data;
} sort_entry;

static int compare_entries(const void *a, const void *b)
{
    const sort_entry *first = a;
    const sort_entry *second = b;
    if (RC_LIKELY(first->head != second->head))
        return first->head < second->head ? -1 : 1;
    return rc_key_compare(first->type, first->key, second->key);
}

static RC_COLD void report_repeated_key(rc_binder *binder, const rc_frame *owner,
                                        const rc_slot *slot, const sort_entry *entry)
{
    /* Keys that could not be read are all blank, and have been reported. */
    bool is_blank = entry->type->kind == ROWCAST_STRING ? !*entry->key.text : !entry->key.integer;
    char number[RC_NUMBER_SIZE];
    if (!is_blank || !(binder->note->flags & RC_FLAWED))
        rc_bad_value(binder, owner, slot, ROWCAST_CODE_DUPLICATE, "the key %s is given twice",
                     rc_quote(rc_text_of(rc_key_text(entry->type, entry->key, number))).text);
}

/** It reports repeated keys. False if memory runs out. */
static bool copy_entries(rc_binder *binder, const rc_frame *owner, const rc_slot *slot,
                         const char *from, char *into, size_t count)
{
    const rc_shape *shape = slot->inner;
    if (count <= FEW_ENTRIES && copy_few(shape, from, into, count))
        return true;
    sort_entry *entries = rc_scratch(binder, count * sizeof *entries);
    if (!entries)
        return false;
    for (size_t i = 0; i < count; i++) {
        entries[i].type = shape->slots[RC_KEY_SLOT].type;
        entries[i].data = from + i * shape->size;
        entries[i].head = head_of(entries[i].type, entries[i].data);
        rc_key_load(entries[i].type, entries[i].data, &entries[i].key);
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++) {
        memcpy(into + i * shape->size, entries[i].data, shape->size);
        if (i && compare_entries(&entries[i - 1], &entries[i]) == 0)
            report_repeated_key(binder, owner, slot, &entries[i]);
    }
    return true;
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
        bool is_copied = rc_binder_got(binder, items) != NULL;
        if (items && slot->kind == ROWCAST_MAP)
            is_copied = copy_entries(binder, owner, slot, from, items, count);
        else if (items)
            memcpy(items, from, size);
        if (is_copied)
            *(rowcast_list *)rc_slot_value(owner, slot) = (rowcast_list){items, count};
    }
    binder->stack.size = base;
}

/* Putting a map's entries in the order of their keys. An entry starts with its key. */
#include <stdlib.h>

#include "record/container.h"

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

bool rc_copy_entries(rc_binder *binder, const rc_frame *owner, const rc_slot *slot,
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

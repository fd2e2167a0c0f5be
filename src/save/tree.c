/* Making, copying and freeing a save's values. */
#include "save/tree.h"

#include <stdlib.h>

rc_items *rc_items_new(rowcast_save *save, const rc_slot *slot, rowcast_list *list, size_t capacity)
{
    size_t id_size = slot->kind == ROWCAST_LIST ? sizeof(uint64_t) : 0;
    if (!rc_save_got(save, capacity < SIZE_MAX / 2 / (slot->inner->size + id_size)))
        return NULL;
    size_t size = (capacity * slot->inner->size + 7) & ~(size_t)7;
    rc_items *head = rc_undo_allocate(save, sizeof *head + size + capacity * id_size);
    if (!head)
        return NULL;
    *head = (rc_items){.block = head,
                       .capacity = capacity,
                       .ids = id_size ? (void *)((char *)(head + 1) + size) : NULL};
    list->items = head + 1;
    return head;
}

/* Keys ------------------------------------------------------------------------------------- */

/** With its top bit flipped, a signed number has the order of an unsigned one. */
static uint64_t rank_of(rowcast_kind kind, int64_t integer)
{
    return (uint64_t)integer ^ (uint64_t)(kind != ROWCAST_U64) << 63;
}

RC_ALWAYS_INLINE int compare_entry(rowcast_kind kind, const void *entry, rowcast_key key)
{
    if (kind == ROWCAST_STRING)
        return strcmp(rc_pointer_load(entry), key.text);
    uint64_t own = rank_of(kind, rc_integer_load(kind, entry));
    return (own > rank_of(kind, key.integer)) - (own < rank_of(kind, key.integer));
}

bool rc_map_find(const rc_slot *slot, const rowcast_list *map, rowcast_key key, size_t *position)
{
    rowcast_kind kind = rc_storage_kind(rc_slot_key(slot)->type);
    const char *items = map->items;
    size_t size = slot->inner->size;
    *position = 0;
    if (!map->count || (kind == ROWCAST_STRING && !key.text))
        return false;
    if (kind != ROWCAST_STRING) {
        /* Keys often count up from the first. */
        uint64_t guess = (uint64_t)key.integer - (uint64_t)rc_integer_load(kind, items);
        *position = (size_t)guess;
        if (guess < map->count && rc_integer_load(kind, items + guess * size) == key.integer)
            return true;
    }
    size_t low = 0;
    for (size_t count = map->count; count > 1; count -= count / 2) {
        size_t middle = low + count / 2;
        low = compare_entry(kind, items + (middle - 1) * size, key) < 0 ? middle : low;
    }
    int order = compare_entry(kind, items + low * size, key);
    *position = low + (order < 0);
    return order == 0;
}

rc_keyed rc_keyed_of(const rc_slot *slot, rowcast_key key, size_t position)
{
    rowcast_kind kind =
        slot->kind == ROWCAST_MAP ? rc_storage_kind(rc_slot_key(slot)->type) : ROWCAST_I64;
    return kind == ROWCAST_STRING ? (rc_keyed){key.text, 0, position}
                                  : (rc_keyed){NULL, rank_of(kind, key.integer), position};
}

static int by_key_and_position(const void *left, const void *right)
{
    const rc_keyed *a = left;
    const rc_keyed *b = right;
    int order = rc_keyed_compare(a, b);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

void rc_keyed_sort(rc_keyed *keys, size_t count)
{
    size_t sorted = 1;
    while (sorted < count && by_key_and_position(&keys[sorted - 1], &keys[sorted]) < 0)
        sorted++;
    if (sorted < count)
        qsort(keys, count, sizeof *keys, by_key_and_position);
}

/* Copying ---------------------------------------------------------------------------------- */

/** A cleared struct, to which the pointer at `holder` then leads; or NULL. */
static void *new_box(rowcast_save *save, const rowcast_type *type, void *holder)
{
    void *box = rc_undo_allocate(save, type->size);
    rc_pointer_store(holder, box);
    return box ? memset(box, 0, type->size) : NULL;
}

void *rc_tree_open(rowcast_save *save, const rc_slot *slot, void *whole)
{
    if (slot->boxed)
        return new_box(save, slot->type, whole);
    if (slot->offset != slot->start)
        *(bool *)whole = true;
    return (char *)whole + (slot->offset - slot->start);
}

bool rc_tree_choose(rowcast_save *save, const rc_slot *slot, rowcast_union *held, size_t member)
{
    held->kind = (int32_t)member;
    return new_box(save, slot->type->members[member].type, (void *)&held->value) != NULL;
}

static bool start_union(rowcast_save *save, const rc_slot *slot, rowcast_union *into,
                        const rowcast_union *from)
{
    if (!from || from->kind < 0 || (size_t)from->kind >= slot->type->member_count || !from->value)
        return rc_save_refuse(save, slot, ROWCAST_CODE_MISSING, "a member of %s is needed",
                              slot->type->name);
    return rc_tree_choose(save, slot, into, (size_t)from->kind);
}

/** Gives the entries of `into` the keys of a caller's map. Returns where each is from, or NULL. */
static const rc_keyed *copy_keys(rowcast_save *save, const rc_slot *slot, const rowcast_list *into,
                                 const rowcast_list *from)
{
    rc_keyed *keys = RC_NEW(&save->scratch, rc_keyed, from->count);
    if (!rc_save_got(save, keys))
        return NULL;
    for (size_t i = 0; i < from->count; i++) {
        if (!rc_leaf_allows(save, rc_slot_key(slot), rc_key_at(slot, from, i)))
            return NULL;
        keys[i] = rc_keyed_of(slot, rc_key_at(slot, from, i), i);
    }
    rc_keyed_sort(keys, from->count);
    for (size_t i = 0; i < from->count; i++) {
        if (i && rc_keyed_compare(&keys[i - 1], &keys[i]) == 0) {
            rc_save_refuse(save, slot, ROWCAST_CODE_DUPLICATE, "two entries have the same key");
            return NULL;
        }
        if (!rc_leaf_store(save, rc_slot_key(slot), rc_key_at(slot, from, keys[i].position),
                           rc_item_at(slot, into, i)))
            return NULL;
    }
    return keys;
}

/** Gives `into` as many cleared items as `from` has, with their ids or keys. */
static bool start_items(rowcast_save *save, const rc_slot *slot, rowcast_list *into,
                        const rowcast_list *from, const rc_keyed **order)
{
    if (!from || !from->count)
        return true;
    if (!from->items)
        return rc_save_refuse(save, slot, ROWCAST_CODE_MISSING, "it has a count, but no items");
    rc_items *head = rc_items_new(save, slot, into, from->count);
    if (!head)
        return false;
    into->count = from->count;
    memset(head + 1, 0, into->count * slot->inner->size);
    for (; head->ids && head->next_id < into->count; head->next_id++)
        head->ids[head->next_id] = head->next_id;
    *order = head->ids ? NULL : copy_keys(save, slot, into, from);
    return head->ids || *order;
}

bool rc_tree_copy_inside(rowcast_save *save, const rc_slot *slot, void *into, const void *from,
                         size_t depth)
{
    if (rc_slot_is_leaf(slot))
        return rc_leaf_copy(save, slot, from, into);
    const rc_keyed *order = NULL;
    if ((slot->kind == ROWCAST_UNION && !start_union(save, slot, into, from)) ||
        (rc_slot_has_items(slot) && !start_items(save, slot, into, from, &order)))
        return false;
    for (size_t i = 0, count = rc_part_count(slot, into); i < count; i++) {
        const void *part =
            from ? rc_part_at(slot, from, order ? order[i].position : i).whole : NULL;
        if (!rc_tree_copy(save, rc_part_at(slot, into, i), part, depth + 1))
            return false;
    }
    return rc_save_check(save, slot, into);
}

bool rc_tree_copy(rowcast_save *save, rc_part into, const void *from, size_t depth)
{
    const rc_slot *slot = into.slot;
    if (depth > RC_MAX_DEPTH)
        return rc_save_refuse(save, slot, ROWCAST_CODE_LIMIT, RC_TOO_DEEP);
    if (!slot->optional)
        return rc_tree_copy_inside(save, slot, into.whole, from, depth);
    const void *held = from ? rc_slot_inside(slot, from) : NULL;
    if (from ? !held : !slot->name || !slot->field->default_text)
        return true;
    void *inside = rc_tree_open(save, slot, into.whole);
    /* A default whose record has gone leaves the ref absent. */
    return inside && (rc_tree_copy_inside(save, slot, inside, held, depth) ||
                      (!from && slot->kind == ROWCAST_REF));
}

/* Freeing ---------------------------------------------------------------------------------- */

/** The block that holds a value's text or its parts, or NULL. */
static const void *block_of(const rc_slot *slot, const void *inside)
{
    if (rc_slot_is_leaf(slot))
        return rc_leaf_block(slot, inside);
    if (rc_slot_has_items(slot))
        return rc_items_of(inside) ? rc_items_of(inside)->block : NULL;
    if (slot->kind == ROWCAST_UNION)
        return ((const rowcast_union *)inside)->value;
    return slot->boxed ? inside : NULL;
}

void rc_tree_free(rowcast_save *save, rc_part value, bool now)
{
    const rc_slot *slot = value.slot;
    const void *inside = rc_slot_inside(slot, value.whole);
    if (!inside)
        return;
    for (size_t i = 0, count = rc_part_count(slot, inside); i < count; i++) {
        if (slot->kind == ROWCAST_MAP)
            rc_tree_free(save, (rc_part){rc_slot_key(slot), rc_item_at(slot, inside, i)}, now);
        rc_tree_free(save, rc_part_at(slot, inside, i), now);
    }
    if (now)
        rc_release(save->heap, (void *)block_of(slot, inside));
    else
        rc_undo_release(save, block_of(slot, inside));
}

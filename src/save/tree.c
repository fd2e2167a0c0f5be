/* Making, copying and freeing a save's values. */
#include "save/tree.h"

#include <stdlib.h>

#include "save/leaf.h"

void *rc_items_new(rc_save_state *state, const rc_slot *slot, size_t capacity)
{
    size_t id_size = slot->kind == ROWCAST_LIST ? sizeof(uint64_t) : 0;
    if (!rc_save_got(state, capacity < SIZE_MAX / 2 / (slot->inner->size + id_size)))
        return NULL;
    size_t size = (capacity * slot->inner->size + 7) & ~(size_t)7;
    rc_items *head = rc_undo_allocate(&state->undo, sizeof *head + size + capacity * id_size);
    if (!rc_save_got(state, head))
        return NULL;
    *head = (rc_items){.block = head,
                       .capacity = capacity,
                       .ids = id_size ? (void *)((char *)(head + 1) + size) : NULL};
    return head + 1;
}

bool rc_items_hide(rc_save_state *state, const rc_slot *slot, rowcast_list *list,
                   rc_log_span hidden)
{
    if (hidden.first == hidden.end)
        return true;
    size_t size = (size_t)((char *)hidden.end - (char *)hidden.first);
    if (!list->items)
        list->items = rc_items_new(state, slot, 0);
    char *copy = list->items ? rc_undo_allocate(&state->undo, size) : NULL;
    if (copy)
        rc_items_of(list)->hidden =
            (rc_log_span){memcpy(copy, hidden.first, size), (void *)(copy + size)};
    return rc_save_got(state, copy);
}

/* Keys ------------------------------------------------------------------------------------- */

static bool find_integer(const rc_slot *slot, const rowcast_list *map, int64_t key,
                         size_t *position)
{
    rowcast_kind kind = rc_storage_kind(rc_slot_key(slot)->type);
    const char *items = map->items;
    size_t size = slot->inner->size;
    /* Keys often count up from the first. */
    uint64_t guess = (uint64_t)key - (uint64_t)rc_integer_load(kind, items);
    if (guess < map->count && rc_integer_load(kind, items + guess * size) == key) {
        *position = (size_t)guess;
        return true;
    }
    /* With its top bit flipped, a u64 has the order of an i64. */
    int64_t flip = kind == ROWCAST_U64 ? INT64_MIN : 0;
    size_t low = 0;
    for (size_t count = map->count; count > 1; count -= count / 2) {
        size_t middle = low + count / 2;
        int64_t before = rc_integer_load(kind, items + (middle - 1) * size);
        low = (before ^ flip) < (key ^ flip) ? middle : low;
    }
    int64_t found = rc_integer_load(kind, items + low * size);
    *position = low + ((found ^ flip) < (key ^ flip));
    return found == key;
}

static bool find_text(const rc_slot *slot, const rowcast_list *map, const char *key,
                      size_t *position)
{
    size_t low = 0;
    for (size_t high = map->count; low < high;) {
        *position = low + (high - low) / 2;
        int order = strcmp(rc_pointer_load(rc_item_at(slot, map->items, *position)), key);
        if (order == 0)
            return true;
        if (order < 0)
            low = *position + 1;
        else
            high = *position;
    }
    *position = low;
    return false;
}

bool rc_map_find(const rc_slot *slot, const rowcast_list *map, rowcast_key key, size_t *position)
{
    *position = 0;
    if (rc_slot_key(slot)->kind == ROWCAST_STRING)
        return key.text && find_text(slot, map, key.text, position);
    return map->count && find_integer(slot, map, key.integer, position);
}

static int compare_as(rowcast_kind kind, const rc_keyed *a, const rc_keyed *b)
{
    int order = rc_key_compare(&rc_scalar_types[kind], a->key, b->key);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

static int by_text(const void *a, const void *b)
{
    return compare_as(ROWCAST_STRING, a, b);
}

static int by_signed(const void *a, const void *b)
{
    return compare_as(ROWCAST_I64, a, b);
}

static int by_unsigned(const void *a, const void *b)
{
    return compare_as(ROWCAST_U64, a, b);
}

void rc_keyed_sort(const rowcast_type *type, rc_keyed *keys, size_t count)
{
    rowcast_kind kind = rc_storage_kind(type);
    int (*compare)(const void *, const void *) = kind == ROWCAST_STRING ? by_text
                                                 : kind == ROWCAST_U64  ? by_unsigned
                                                                        : by_signed;
    for (size_t i = 1; i < count; i++) {
        if (compare(&keys[i - 1], &keys[i]) > 0) {
            qsort(keys, count, sizeof *keys, compare);
            return;
        }
    }
}

/* Copying ---------------------------------------------------------------------------------- */

void *rc_tree_box(rc_save_state *state, const rowcast_type *type, void *holder)
{
    void *box = rc_undo_allocate(&state->undo, type->size);
    if (!rc_save_got(state, box))
        return NULL;
    rc_pointer_store(holder, box);
    return memset(box, 0, type->size);
}

void *rc_tree_open(rc_save_state *state, const rc_slot *slot, void *whole)
{
    if (slot->boxed)
        return rc_tree_box(state, slot->type, whole);
    if (slot->offset != slot->start)
        *(bool *)whole = true;
    return (char *)whole + (slot->offset - slot->start);
}

static bool copy_leaf(rc_save_state *state, const rc_slot *slot, const void *from, void *into)
{
    rowcast_key key = {0};
    if (!from)
        return rc_leaf_start(state, slot, into);
    if (!rc_key_load(slot->type, from, &key) && slot->kind != ROWCAST_STRING)
        return rc_save_refuse(state, slot, ROWCAST_CODE_MISSING, "a value is needed, not NULL");
    return rc_leaf_store(state, slot, key, into);
}

static bool copy_union(rc_save_state *state, const rc_slot *slot, const rowcast_union *from,
                       rowcast_union *into, size_t depth)
{
    if (!from || from->kind < 0 || (size_t)from->kind >= slot->type->member_count || !from->value)
        return rc_save_refuse(state, slot, ROWCAST_CODE_MISSING, "a member of %s is needed",
                              slot->type->name);
    const rc_slot *member = slot->cases[from->kind]->slots;
    void *box = rc_tree_box(state, member->type, (void *)&into->value);
    into->kind = from->kind;
    return box && rc_tree_copy(state, member, from->value, box, depth + 1);
}

/** The keys of a caller's map, in order; or NULL. */
static const rc_keyed *sorted_keys(rc_save_state *state, const rc_slot *slot, rowcast_list map)
{
    const rowcast_type *type = rc_slot_key(slot)->type;
    rc_keyed *keys = RC_NEW(&state->scratch, rc_keyed, map.count);
    if (!rc_save_got(state, keys))
        return NULL;
    for (size_t i = 0; i < map.count; i++) {
        keys[i] = (rc_keyed){rc_key_at(slot, map.items, i), i};
        if (!rc_leaf_allows(state, rc_slot_key(slot), keys[i].key))
            return NULL;
    }
    rc_keyed_sort(type, keys, map.count);
    for (size_t i = 1; i < map.count; i++) {
        if (rc_key_compare(type, keys[i - 1].key, keys[i].key) == 0) {
            rc_save_refuse(state, slot, ROWCAST_CODE_DUPLICATE, "two entries have the same key");
            return NULL;
        }
    }
    return keys;
}

static bool copy_items(rc_save_state *state, const rc_slot *slot, rowcast_list from,
                       rowcast_list *into, size_t depth)
{
    if (!from.count)
        return true;
    if (!from.items)
        return rc_save_refuse(state, slot, ROWCAST_CODE_MISSING, "it has a count, but no items");
    const rc_keyed *keys = slot->kind == ROWCAST_MAP ? sorted_keys(state, slot, from) : NULL;
    void *items = slot->kind == ROWCAST_MAP && !keys ? NULL : rc_items_new(state, slot, from.count);
    if (!items)
        return false;
    *into = (rowcast_list){memset(items, 0, from.count * slot->inner->size), from.count};
    rc_items *head = rc_items_of(into);
    for (size_t i = 0; i < from.count; i++) {
        if (!keys)
            head->ids[i] = head->next_id++;
        else if (!rc_leaf_store(state, rc_slot_key(slot), keys[i].key, rc_item_at(slot, items, i)))
            return false;
        if (!rc_tree_copy(state, rc_slot_element(slot),
                          rc_element_at(slot, from.items, keys ? keys[i].position : i),
                          rc_element_at(slot, items, i), depth + 1))
            return false;
    }
    return true;
}

static bool copy_part(rc_save_state *state, const rc_slot *part, size_t offset, const char *from,
                      char *into, size_t depth)
{
    return rc_tree_copy(state, part, from ? from + offset : NULL, into + offset, depth + 1);
}

bool rc_tree_copy_inside(rc_save_state *state, const rc_slot *slot, const void *from, void *into,
                         size_t depth)
{
    const rowcast_type *type = slot->type;
    bool copied = true;
    switch (slot->kind) {
    case ROWCAST_STRUCT:
        for (size_t i = 0; copied && i < type->field_count; i++)
            copied =
                copy_part(state, rc_slot_field(slot, i), type->fields[i].offset, from, into, depth);
        break;
    case ROWCAST_ARRAY:
        for (size_t i = 0; copied && i < type->length; i++)
            copied =
                copy_part(state, rc_slot_element(slot), i * slot->inner->size, from, into, depth);
        break;
    case ROWCAST_UNION: copied = copy_union(state, slot, from, into, depth); break;
    case ROWCAST_LIST:
    case ROWCAST_MAP:
        copied = !from || copy_items(state, slot, rc_elements(type, from), into, depth);
        break;
    default: return copy_leaf(state, slot, from, into);
    }
    return copied && rc_save_check(state, slot, into);
}

bool rc_tree_copy(rc_save_state *state, const rc_slot *slot, const void *from, void *into,
                  size_t depth)
{
    if (depth > RC_MAX_DEPTH)
        return rc_save_refuse(state, slot, ROWCAST_CODE_LIMIT, RC_TOO_DEEP);
    if (!slot->optional)
        return rc_tree_copy_inside(state, slot, from, into, depth);
    const void *held = from ? rc_slot_inside(slot, from) : NULL;
    if (from ? !held : !slot->name || !slot->field->default_text)
        return true;
    void *inside = rc_tree_open(state, slot, into);
    /* A default whose record has gone leaves the ref absent. */
    return inside &&
           (rc_tree_copy_inside(state, slot, held, inside, depth) ||
            (!from && slot->kind == ROWCAST_REF && state->why.status != ROWCAST_ERROR_MEMORY));
}

/* Freeing ---------------------------------------------------------------------------------- */

typedef bool release_fn(void *context, const void *block);

static bool release_all(const rc_slot *slot, const void *whole, release_fn *release, void *context);

static bool release_items(const rc_slot *slot, const void *inside, release_fn *release,
                          void *context)
{
    rowcast_list list = rc_elements(slot->type, inside);
    for (size_t i = 0; i < list.count; i++)
        if (!release_all(slot->inner->slots, rc_item_at(slot, list.items, i), release, context))
            return false;
    const rc_items *head = slot->kind == ROWCAST_ARRAY ? NULL : rc_items_of(&list);
    return !head || (release(context, head->hidden.first) && release(context, head->block));
}

/** Calls `release` for each block that a value points to, after those that the block points to. */
static bool release_all(const rc_slot *slot, const void *whole, release_fn *release, void *context)
{
    const char *inside = rc_slot_inside(slot, whole);
    if (!inside || rc_slot_is_leaf(slot)) {
        const void *block = inside ? rc_leaf_block(slot, inside) : NULL;
        return !block || release(context, block);
    }
    if (slot->kind == ROWCAST_UNION) {
        const rowcast_union *held = (const void *)inside;
        return release_all(slot->cases[held->kind]->slots, held->value, release, context) &&
               release(context, held->value);
    }
    if (slot->kind != ROWCAST_STRUCT)
        return release_items(slot, inside, release, context);
    for (size_t i = 0; i < slot->type->field_count; i++)
        if (!release_all(rc_slot_field(slot, i), inside + slot->type->fields[i].offset, release,
                         context))
            return false;
    return !slot->boxed || release(context, inside);
}

static bool release_later(void *undo, const void *block)
{
    return rc_undo_release(undo, block);
}

static bool release_now(void *heap, const void *block)
{
    rc_release(heap, (void *)block);
    return true;
}

bool rc_tree_retire(rc_save_state *state, const rc_slot *slot, const void *whole)
{
    return rc_save_got(state, release_all(slot, whole, release_later, &state->undo));
}

void rc_tree_free(rc_heap *heap, const rc_slot *slot, const void *whole)
{
    release_all(slot, whole, release_now, heap);
}

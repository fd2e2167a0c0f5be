/* The state in memory: plain structs, with a block for each string, list and box. */
#ifndef RC_SAVE_TREE_H
#define RC_SAVE_TREE_H

#include "save/state.h"

/** What lies before the items of a list or map, if it has any items or hidden steps. */
typedef struct rc_items {
    /** Holds this, the items and the ids. All three move up as the first item goes. */
    void *block;
    size_t capacity;
    /** A list's elements keep their ids, which ascend, so that removing one moves no rows. */
    uint64_t *ids;
    _Alignas(8) uint64_t next_id;
    /**
     * The steps of items that are in the file and not in the view, as a block of entries. First
     * come other spellings of the key whose step is their text, and then erasures.
     */
    rc_log_span hidden;
} rc_items;

/** NULL if there is none. */
static inline rc_items *rc_items_of(const rowcast_list *list)
{
    char *items = (char *)list->items;
    return items ? (rc_items *)(void *)(items - (uintptr_t)items % _Alignof(rc_items)) - 1 : NULL;
}

/** The item at a position, in a list, map or array of this slot. */
static inline char *rc_item_at(const rc_slot *slot, const void *items, size_t position)
{
    return (char *)items + position * slot->inner->size;
}

/** The element or the map's value there. */
static inline char *rc_element_at(const rc_slot *slot, const void *items, size_t position)
{
    return rc_item_at(slot, items, position) + rc_slot_element(slot)->start;
}

static inline rowcast_key rc_key_at(const rc_slot *map, const void *items, size_t position)
{
    rowcast_key key = {0};
    rc_key_load(rc_slot_key(map)->type, rc_item_at(map, items, position), &key);
    return key;
}

/** Room for the items of a list or map, not cleared, or NULL. */
void *rc_items_new(rc_save_state *state, const rc_slot *slot, size_t capacity);

/** Gives a new list a copy of these hidden steps, and a block if it needs one for that. */
bool rc_items_hide(rc_save_state *state, const rc_slot *slot, rowcast_list *list,
                   rc_log_span hidden);

/** Whether the map has this key. `position` is where its entry is, or would go. */
bool rc_map_find(const rc_slot *slot, const rowcast_list *map, rowcast_key key, size_t *position);

/** A key, and the position that it came from. */
typedef struct rc_keyed {
    rowcast_key key;
    size_t position;
} rc_keyed;

/** Sorts keys of the scalar `type`, and equal ones by position. It is quick if they are sorted. */
void rc_keyed_sort(const rowcast_type *type, rc_keyed *keys, size_t count);

/** A cleared struct, to which the pointer at `holder` then leads; or NULL. */
void *rc_tree_box(rc_save_state *state, const rowcast_type *type, void *holder);

/** Makes a cleared value present, and returns its inside; or NULL. */
void *rc_tree_open(rc_save_state *state, const rc_slot *slot, void *whole);

/**
 * Copies a value into cleared memory if the schema allows all of it, or with a NULL `from` makes
 * the default. It lies `depth` steps down. After a failure, revert the undo log.
 */
bool rc_tree_copy(rc_save_state *state, const rc_slot *slot, const void *from, void *into,
                  size_t depth);

/** The same for the inside of a value. */
bool rc_tree_copy_inside(rc_save_state *state, const rc_slot *slot, const void *from, void *into,
                         size_t depth);

/** Frees all that a value points to, once the change is kept. */
bool rc_tree_retire(rc_save_state *state, const rc_slot *slot, const void *whole);

/** Frees all that a value points to, now. */
void rc_tree_free(rc_heap *heap, const rc_slot *slot, const void *whole);

#endif

/* The state in memory: plain structs, with a block for each string, list and box. */
#ifndef RC_SAVE_TREE_H
#define RC_SAVE_TREE_H

#include "save/leaf.h"

/** A step below a list or map that is in the file and not in the view. It lies in the notes. */
typedef struct rc_stray {
    const struct rc_stray *next;
    rc_text step;
    rc_text ours; /**< For another spelling of a key: our own. */
} rc_stray;

typedef struct rc_strays {
    const rc_stray *left_out;
    const rc_stray *spellings;
} rc_strays;

/** What lies before the items of a list or map, if it has any items or strays. */
typedef struct rc_items {
    /** Holds this, the items and the ids. All three move up as the first item goes. */
    void *block;
    size_t capacity;
    /** A list's elements keep their ids, which ascend, so that removing one moves no rows. */
    uint64_t *ids;
    _Alignas(8) uint64_t next_id;
    rc_strays strays;
} rc_items;

/** NULL if there is none. */
static inline rc_items *rc_items_of(const rowcast_list *list)
{
    char *items = (char *)list->items;
    return items ? (rc_items *)(void *)(items - (uintptr_t)items % _Alignof(rc_items)) - 1 : NULL;
}

static inline bool rc_items_have_strays(const rc_items *head)
{
    return head && (head->strays.left_out || head->strays.spellings);
}

static inline bool rc_slot_has_items(const rc_slot *slot)
{
    return slot->kind == ROWCAST_LIST || slot->kind == ROWCAST_MAP;
}

/** NULL if the value is absent. */
static inline void *rc_slot_inside(const rc_slot *slot, const void *whole)
{
    return (void *)(slot->optional ? rc_optional_value(slot->whole, whole) : whole);
}

static inline const rc_slot *rc_slot_key(const rc_slot *map)
{
    return &map->inner->slots[RC_KEY_SLOT];
}

/** Of a list's or array's elements, or a map's values. `start` is its offset in an item. */
static inline const rc_slot *rc_slot_element(const rc_slot *slot)
{
    return &slot->inner->slots[slot->kind == ROWCAST_MAP ? RC_VALUE_SLOT : 0];
}

/** A list's or array's element, or a map's entry. */
static inline char *rc_item_at(const rc_slot *slot, const void *inside, size_t position)
{
    return (char *)rc_elements(slot->type, inside).items + position * slot->inner->size;
}

static inline rowcast_key rc_key_at(const rc_slot *slot, const rowcast_list *map, size_t position)
{
    rowcast_key key = {0};
    rc_key_load(rc_slot_key(slot)->type, rc_item_at(slot, map, position), &key);
    return key;
}

/** What is one step below a value: a field, an element, a map's value, or a union's struct. */
typedef struct rc_part {
    const rc_slot *slot;
    char *whole;
} rc_part;

static inline size_t rc_part_count(const rc_slot *slot, const void *inside)
{
    if (rc_slot_is_sequence(slot))
        return rc_elements(slot->type, inside).count;
    return slot->kind == ROWCAST_UNION ? 1 : slot->type->field_count;
}

static inline rc_part rc_part_at(const rc_slot *slot, const void *inside, size_t position)
{
    const rowcast_union *held = inside;
    if (slot->kind == ROWCAST_STRUCT)
        return (rc_part){&rc_slot_fields(slot)->children[position],
                         (char *)inside + slot->type->fields[position].offset};
    if (slot->kind == ROWCAST_UNION)
        return (rc_part){slot->cases[held->kind]->slots, (char *)held->value};
    const rc_slot *element = rc_slot_element(slot);
    return (rc_part){element, rc_item_at(slot, inside, position) + element->start};
}

/** Leads `list` to a new block, whose items are not cleared. Returns its head, or NULL. */
rc_items *rc_items_new(rowcast_save *save, const rc_slot *slot, rowcast_list *list,
                       size_t capacity);

/** Whether the map has this key. `position` is where its entry is, or would go. */
bool rc_map_find(const rc_slot *slot, const rowcast_list *map, rowcast_key key, size_t *position);

/** A key in a form that needs no type to be ordered, and the position that it came from. */
typedef struct rc_keyed {
    const char *text; /**< NULL for a number. */
    uint64_t rank;
    size_t position;
} rc_keyed;

/** Of a map's key, or a list's id. */
rc_keyed rc_keyed_of(const rc_slot *slot, rowcast_key key, size_t position);

static inline int rc_keyed_compare(const rc_keyed *a, const rc_keyed *b)
{
    return a->text ? strcmp(a->text, b->text) : (a->rank > b->rank) - (a->rank < b->rank);
}

/** Equal keys go by position. It is quick if they are sorted. */
void rc_keyed_sort(rc_keyed *keys, size_t count);

/** Makes a cleared value present, and returns its inside; or NULL. */
void *rc_tree_open(rowcast_save *save, const rc_slot *slot, void *whole);

/** Makes a union hold a cleared struct of this member. */
bool rc_tree_choose(rowcast_save *save, const rc_slot *slot, rowcast_union *held, size_t member);

/**
 * Copies a value into cleared memory if the schema allows all of it, or with a NULL `from` makes
 * the default. It lies `depth` steps down. After a failure, revert the undo log.
 */
bool rc_tree_copy(rowcast_save *save, rc_part into, const void *from, size_t depth);

/** The same for the inside of a value. */
bool rc_tree_copy_inside(rowcast_save *save, const rc_slot *slot, void *into, const void *from,
                         size_t depth);

/** Frees all that a value points to: `now`, or else once the change is kept. */
void rc_tree_free(rowcast_save *save, rc_part value, bool now);

#endif

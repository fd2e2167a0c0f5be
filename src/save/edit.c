/* Setting, appending and removing at a place in a save's state. */
#include "save/edit.h"

#include "save/leaf.h"
#include "save/rows.h"

#define LEAST_CAPACITY 4

/** An edit on its way down. */
typedef struct cursor {
    rc_save_state *state;
    const rc_edit *edit;
    const rc_slot *slot;
    char *whole;
    size_t depth;
    bool done; /**< Adding what was absent has completed the edit. */
} cursor;

static bool is_last_step(const cursor *at, rc_edit_kind kind)
{
    return at->edit->kind == kind && at->depth + 1 == at->edit->depth;
}

static bool overwrite(rc_save_state *state, void *into, const void *from, size_t size)
{
    return rc_save_got(state, rc_undo_write(&state->undo, into, from, size));
}

/** Cleared room for a value, which lasts for the edit. */
static void *scratch_for(rc_save_state *state, const rowcast_type *type)
{
    void *room = rc_arena_take(&state->scratch, type->size, 8);
    return rc_save_got(state, room) ? memset(room, 0, type->size) : NULL;
}

/** Puts `fresh`, a value of the state's own, in the place of the one at the cursor. */
static bool exchange(const cursor *at, void *fresh, size_t mark)
{
    rc_save_state *state = at->state;
    size_t changes = state->changes;
    if (!rc_rows_update(state, at->slot, at->whole, fresh, true))
        return false;
    /* What the game holds of the view stays good for as long as nothing changes. */
    if (state->changes == changes) {
        rc_undo_revert(&state->undo, mark);
        return true;
    }
    return rc_tree_retire(state, at->slot, at->whole) &&
           overwrite(state, at->whole, fresh, at->slot->whole->size);
}

static bool set(const cursor *at)
{
    size_t mark = rc_undo_mark(&at->state->undo);
    void *fresh = scratch_for(at->state, at->slot->whole);
    return fresh && rc_tree_copy(at->state, at->slot, at->edit->value, fresh, at->depth) &&
           exchange(at, fresh, mark);
}

/* Lists and maps --------------------------------------------------------------------------- */

/** Moves the items to a block of another size. */
static bool resize(rc_save_state *state, const rc_slot *slot, rowcast_list *list, size_t capacity)
{
    const rc_items *old = rc_items_of(list);
    rowcast_list moved = {NULL, list->count};
    if (capacity || (old && old->hidden.first)) {
        void *items = rc_items_new(state, slot, capacity);
        if (!items)
            return false;
        moved.items = items;
        rc_items *head = rc_items_of(&moved);
        if (old) {
            memcpy(items, list->items, list->count * slot->inner->size);
            head->next_id = old->next_id;
            head->hidden = old->hidden;
        }
        if (old && old->ids)
            memcpy(head->ids, old->ids, list->count * sizeof *old->ids);
    }
    return rc_save_got(state, rc_undo_release(&state->undo, old)) &&
           overwrite(state, list, &moved, sizeof moved);
}

static bool recount(rc_save_state *state, const rc_slot *slot, rowcast_list *list, size_t count)
{
    return rc_rows_recount(state, list->count, count) &&
           overwrite(state, &list->count, &count, sizeof count) && rc_save_check(state, slot, list);
}

/** Adds an item whose element is a copy of `value`, or the default. `key` is a map's. */
static bool insert(const cursor *at, rowcast_list *list, size_t position, rowcast_key key,
                   const void *value)
{
    rc_save_state *state = at->state;
    const rc_slot *slot = at->slot;
    size_t size = slot->inner->size;
    /* The value may lie in this very list, so it is copied before anything moves. */
    char *item = scratch_for(state, slot->type->element);
    if (!item ||
        (slot->kind == ROWCAST_MAP && !rc_leaf_store(state, rc_slot_key(slot), key, item)) ||
        !rc_tree_copy(state, rc_slot_element(slot), value, rc_element_at(slot, item, 0),
                      at->depth + 1))
        return false;
    if ((!list->items || list->count == rc_items_of(list)->capacity) &&
        !resize(state, slot, list, RC_MAX(LEAST_CAPACITY, 2 * list->count)))
        return false;
    rc_items *head = rc_items_of(list);
    char *place = rc_item_at(slot, list->items, position);
    if (!rc_save_got(state,
                     rc_undo_open(&state->undo, place, (list->count - position) * size, size)))
        return false;
    memcpy(place, item, size);
    if (head->ids) {
        if (!overwrite(state, &head->next_id, NULL, sizeof head->next_id))
            return false;
        head->ids[position] = head->next_id++;
    }
    return recount(state, slot, list, list->count + 1) &&
           rc_rows_add_item(state, slot, *list, position);
}

static bool take_out(cursor *at, rowcast_list *list, size_t position)
{
    rc_save_state *state = at->state;
    const rc_slot *slot = at->slot;
    rc_items *head = rc_items_of(list);
    rc_save_depth depth = rc_save_here(state);
    if (!rc_save_enter_item(state, slot, *list, position) ||
        !rc_save_log_kind(state, RC_ENTRY_ERASE))
        return false;
    /* The elements after it move up, so in a list it is the list that changes. */
    if (head->ids)
        rc_save_return(state, depth);
    if (!rc_save_changed(state))
        return false;
    rc_save_return(state, depth);
    at->done = true;

    char *item = rc_item_at(slot, list->items, position);
    size_t after = list->count - position - 1;
    size_t size = slot->inner->size;
    size_t id_size = sizeof *head->ids;
    return rc_tree_retire(state, slot->inner->slots, item) &&
           rc_save_got(state, rc_undo_close(&state->undo, item, after * size, size) &&
                                  (!head->ids || rc_undo_close(&state->undo, &head->ids[position],
                                                               after * id_size, id_size))) &&
           recount(state, slot, list, list->count - 1) &&
           (list->count > head->capacity / 8 || resize(state, slot, list, 2 * list->count));
}

/** The position of the first entry whose key is not below `key`, and whether that is `key`. */
static bool find_key(const rc_slot *slot, const rowcast_list *map, rowcast_key key,
                     size_t *position)
{
    const rowcast_type *type = rc_slot_key(slot)->type;
    size_t low = 0;
    *position = 0;
    if (!map->count)
        return false;
    for (size_t count = map->count; count > 1; count -= count / 2) {
        size_t middle = low + count / 2;
        low = rc_key_compare(type, rc_key_at(slot, map->items, middle - 1), key) < 0 ? middle : low;
    }
    int order = rc_key_compare(type, rc_key_at(slot, map->items, low), key);
    *position = low + (order < 0);
    return order == 0;
}

static bool step_into_items(cursor *at, void *inside, rowcast_key step)
{
    rc_save_state *state = at->state;
    const rc_slot *slot = at->slot;
    bool is_map = slot->kind == ROWCAST_MAP;
    size_t position = (size_t)step.integer;
    if (is_map && !rc_leaf_allows(state, rc_slot_key(slot), step))
        return false;
    bool found = is_map ? find_key(slot, inside, step, &position)
                        : (uint64_t)step.integer < rc_elements(slot->type, inside).count;
    if (!found && (!is_map || at->edit->kind == RC_EDIT_REMOVE))
        return rc_save_refuse(state, slot, ROWCAST_CODE_NAME, "there is no such %s",
                              is_map ? "key" : "element");
    if (!found) {
        at->done = is_last_step(at, RC_EDIT_SET);
        if (!insert(at, inside, position, step, at->done ? at->edit->value : NULL))
            return false;
        state->listening = false;
    }
    if (slot->kind != ROWCAST_ARRAY && is_last_step(at, RC_EDIT_REMOVE))
        return take_out(at, inside, position);
    rowcast_list list = rc_elements(slot->type, inside);
    at->slot = rc_slot_element(slot);
    at->whole = rc_element_at(slot, list.items, position);
    return rc_save_enter_item(state, slot, list, position);
}

/* Going down ------------------------------------------------------------------------------- */

static bool is_absent(const cursor *at)
{
    return rc_save_refuse(at->state, at->slot, ROWCAST_CODE_NAME, "it is absent");
}

/** The inside of the value at the cursor, which is given its default if it is absent; or NULL. */
static void *make_present(const cursor *at)
{
    rc_save_state *state = at->state;
    const rc_slot *slot = at->slot;
    void *inside = rc_slot_inside(slot, at->whole);
    if (RC_LIKELY(inside) || (at->edit->kind == RC_EDIT_REMOVE && !is_absent(at)))
        return inside;
    size_t mark = rc_undo_mark(&state->undo);
    void *fresh = scratch_for(state, slot->whole);
    inside = fresh ? rc_tree_open(state, slot, fresh) : NULL;
    /* A list or map is checked once it has its first item. */
    if (!inside ||
        (slot->kind != ROWCAST_LIST && slot->kind != ROWCAST_MAP &&
         !rc_tree_copy_inside(state, slot, NULL, inside, at->depth)) ||
        !exchange(at, fresh, mark))
        return NULL;
    /* Listeners have heard of the whole, which covers what follows below it. */
    state->listening = false;
    return rc_slot_inside(slot, at->whole);
}

/** Only a setter of the member itself takes another member's place. */
static bool step_into_union(cursor *at, size_t member)
{
    rc_save_state *state = at->state;
    const rc_slot *slot = at->slot;
    const rc_slot *box_slot = slot->cases[member]->slots;
    const rowcast_union *held = rc_slot_inside(slot, at->whole);
    if (!held || (size_t)held->kind != member) {
        at->done = is_last_step(at, RC_EDIT_SET);
        if (held && !at->done)
            return rc_save_refuse(state, slot, ROWCAST_CODE_NAME, "it holds %s, not %s",
                                  slot->type->members[held->kind].name,
                                  slot->type->members[member].name);
        if (at->edit->kind == RC_EDIT_REMOVE)
            return is_absent(at);
        size_t mark = rc_undo_mark(&state->undo);
        void *fresh = scratch_for(state, slot->whole);
        rowcast_union *made = fresh ? rc_tree_open(state, slot, fresh) : NULL;
        void *box = made ? rc_tree_box(state, box_slot->type, (void *)&made->value) : NULL;
        if (!box ||
            !rc_tree_copy(state, box_slot, at->done ? at->edit->value : NULL, box, at->depth + 1))
            return false;
        made->kind = (int32_t)member;
        if (!exchange(at, fresh, mark))
            return false;
        state->listening = false;
        held = made;
    }
    at->slot = box_slot;
    at->whole = (char *)held->value;
    return rc_save_enter(state, rc_text_of(slot->type->members[member].name));
}

static bool is_no_place(const cursor *at)
{
    return rc_save_refuse(at->state, at->slot, ROWCAST_CODE_CALL,
                          "the schema has no such place for this call");
}

static bool step_into(cursor *at, rowcast_key step)
{
    const rc_slot *slot = at->slot;
    const rowcast_type *type = slot->type;
    size_t position = (size_t)step.integer;
    if (!rc_slot_is_sequence(slot) &&
        (rc_slot_is_leaf(slot) || (uint64_t)step.integer >= type->field_count + type->member_count))
        return is_no_place(at);
    if (slot->kind == ROWCAST_UNION)
        return step_into_union(at, position);
    char *inside = make_present(at);
    if (!inside || slot->kind != ROWCAST_STRUCT)
        return inside && step_into_items(at, inside, step);
    at->slot = rc_slot_field(slot, position);
    at->whole = inside + type->fields[position].offset;
    return rc_save_enter(at->state, rc_text_of(at->slot->name));
}

bool rc_edit_apply(rc_save_state *state, const rc_slot *root, void *view, const rc_edit *edit)
{
    cursor at = {.state = state, .edit = edit, .slot = root, .whole = view};
    for (; at.depth < edit->depth && !at.done; at.depth++)
        if (!step_into(&at, edit->place[at.depth]))
            return false;
    if (at.done)
        return true;
    if (edit->kind == RC_EDIT_SET)
        return set(&at);
    if (edit->kind == RC_EDIT_REMOVE || at.slot->kind != ROWCAST_LIST)
        return is_no_place(&at);
    rowcast_list *list = make_present(&at);
    return list && insert(&at, list, list->count, (rowcast_key){0}, edit->value);
}

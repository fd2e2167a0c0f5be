/* Setting, appending and removing at a place in a save. */
#include "save/rows.h"

#define LEAST_CAPACITY 4

typedef enum edit_kind { SET, APPEND, REMOVE } edit_kind;

/** A step that has been taken: to the part at `position` of a value. */
typedef struct step_taken {
    const rc_slot *slot;
    const void *inside;
    size_t position;
} step_taken;

/** An edit on its way down. Most need no path, so the steps are spelled only on demand. */
typedef struct cursor {
    rowcast_save *save;
    edit_kind kind;
    const void *value;
    size_t goal; /**< The depth of its place. */
    rc_part part;
    size_t depth;
    size_t spelled; /**< How many of `steps` the save's path has. */
    step_taken *steps;
    bool done; /**< It was completed on the way. */
} cursor;

/** Makes the cursor's place the save's place at hand. */
static void spell(cursor *at)
{
    for (; at->spelled < at->depth; at->spelled++) {
        const step_taken *step = &at->steps[at->spelled];
        rc_save_enter_part(at->save, step->slot, step->inside, step->position);
    }
}

static bool is_last_step(const cursor *at, edit_kind kind)
{
    return at->kind == kind && at->depth + 1 == at->goal;
}

/** Cleared room for a value, which lasts for the edit. */
static void *scratch_for(rowcast_save *save, const rowcast_type *type)
{
    void *room = rc_arena_take(&save->scratch, type->size, 8);
    return rc_save_got(save, room) ? memset(room, 0, type->size) : NULL;
}

/** Puts `fresh`, which was made since the undo log's `mark`, in the place of the cursor's value. */
static bool exchange(cursor *at, void *fresh, size_t mark)
{
    rowcast_save *save = at->save;
    size_t changes = save->changes;
    spell(at);
    rc_rows_update(save, at->part.whole, (rc_part){at->part.slot, fresh}, true);
    /* What the game holds of the view stays good for as long as nothing changes. */
    if (save->changes == changes) {
        rc_undo_revert(save, mark);
        return true;
    }
    rc_tree_free(save, at->part, false);
    return rc_undo_write(save, at->part.whole, fresh, at->part.slot->whole->size);
}

/** Whether the edit is all about a value whose row is a number, of a size that never changes. */
static bool is_plain_number(const cursor *at)
{
    const rc_slot *slot = at->part.slot;
    return slot->kind <= ROWCAST_F64 && !slot->optional && !at->save->groups.size &&
           !at->save->log.size && (slot->kind != ROWCAST_U64 || *(const int64_t *)at->value >= 0);
}

/** The common case, in which there is nothing to take back: the writer gets the row at once. */
static bool set_number(cursor *at)
{
    rowcast_save *save = at->save;
    const rc_slot *slot = at->part.slot;
    void *whole = at->part.whole;
    rowcast_key key = {0};
    if (rc_is_integer_kind(slot->kind))
        key.integer = rc_integer_load(slot->kind, at->value);
    else if (rc_key_load(slot->type, at->value, &key) && !rc_leaf_allows(save, slot, key))
        return false;
    if (!rc_save_check(save, slot, at->value))
        return false;
    if (save->listening && memcmp(whole, at->value, slot->type->size) != 0) {
        spell(at);
        rc_save_changed(save);
    }
    rc_datum datum = {slot->kind <= ROWCAST_U64 ? RC_ROW_INTEGER : RC_ROW_REAL,
                      .bits = (uint64_t)key.integer};
    if (save->out_of_memory || !rc_save_writer_amend(&save->writer, whole, datum.bits)) {
        spell(at);
        if (save->out_of_memory ||
            !rc_save_writer_put(&save->writer, whole, rc_path_in(&save->path), datum))
            return rc_save_got(save, false);
    }
    memmove(whole, at->value, slot->type->size);
    return true;
}

static bool set(cursor *at)
{
    size_t mark = at->save->undo.size;
    rc_part fresh = {at->part.slot, scratch_for(at->save, at->part.slot->whole)};
    return fresh.whole && rc_tree_copy(at->save, fresh, at->value, at->depth) &&
           exchange(at, fresh.whole, mark);
}

/* Lists and maps --------------------------------------------------------------------------- */

/** Moves the items to a block of another size. */
static bool resize(rowcast_save *save, const rc_slot *slot, rowcast_list *list, size_t capacity)
{
    const rc_items *old = rc_items_of(list);
    rowcast_list moved = {NULL, list->count};
    if (capacity || rc_items_have_strays(old)) {
        rc_items *head = rc_items_new(save, slot, &moved, capacity);
        if (!head)
            return false;
        if (old) {
            memcpy(head + 1, list->items, list->count * slot->inner->size);
            head->next_id = old->next_id;
            head->strays = old->strays;
        }
        if (old && old->ids)
            memcpy(head->ids, old->ids, list->count * sizeof *old->ids);
    }
    rc_undo_release(save, old ? old->block : NULL);
    return rc_undo_write(save, list, &moved, sizeof moved);
}

static bool recount(rowcast_save *save, const rc_slot *slot, rowcast_list *list, size_t count)
{
    rc_rows_recount(save, list->count, count);
    return rc_undo_write(save, &list->count, &count, sizeof count) &&
           rc_save_check(save, slot, list);
}

/** Adds an item whose element is a copy of `value`, or the default. `key` is a map's. */
static bool insert(cursor *at, rowcast_list *list, size_t position, rowcast_key key,
                   const void *value)
{
    rowcast_save *save = at->save;
    const rc_slot *slot = at->part.slot;
    size_t size = slot->inner->size;
    /* The value may lie in this very list, so it is copied before anything moves. */
    char *item = scratch_for(save, slot->type->element);
    if (!item ||
        (slot->kind == ROWCAST_MAP && !rc_leaf_store(save, rc_slot_key(slot), key, item)) ||
        !rc_tree_copy(save, rc_part_at(slot, &(rowcast_list){item, 1}, 0), value, at->depth + 1))
        return false;
    if ((!list->items || list->count == rc_items_of(list)->capacity) &&
        !resize(save, slot, list, RC_MAX(LEAST_CAPACITY, 2 * list->count)))
        return false;
    rc_items *head = rc_items_of(list);
    char *place = rc_item_at(slot, list, position);
    if (!rc_undo_move(save, place + size, place, (list->count - position) * size))
        return false;
    memcpy(place, item, size);
    if (head->ids) {
        if (!rc_undo_write(save, &head->next_id, NULL, sizeof head->next_id))
            return false;
        head->ids[position] = head->next_id++;
    }
    spell(at);
    if (!recount(save, slot, list, list->count + 1))
        return false;
    rc_rows_add_item(save, slot, list, position);
    return true;
}

/** Removes the `size` bytes at `at`, by moving up the `count` others like them that follow. */
static bool move_up(rowcast_save *save, void *at, size_t size, size_t count)
{
    return rc_undo_write(save, at, NULL, size) &&
           rc_undo_move(save, at, (char *)at + size, count * size);
}

/** Closes the gap of an item. That of the first moves no other, so a list can serve as a queue. */
static bool close_gap(rowcast_save *save, const rc_slot *slot, rowcast_list *list, size_t position)
{
    rc_items head = *rc_items_of(list);
    size_t after = list->count - position - 1;
    if (position)
        return move_up(save, rc_item_at(slot, list, position), slot->inner->size, after) &&
               (!head.ids || move_up(save, &head.ids[position], sizeof *head.ids, after));
    const void *second = rc_item_at(slot, list, 1);
    head.capacity--;
    head.ids = head.ids ? head.ids + 1 : NULL;
    return rc_undo_write(save, (void *)&list->items, (const void *)&second, sizeof second) &&
           rc_undo_write(save, rc_items_of(list), &head, sizeof head);
}

static bool take_out(cursor *at, rowcast_list *list, size_t position)
{
    rowcast_save *save = at->save;
    const rc_slot *slot = at->part.slot;
    at->done = true;
    spell(at);
    rc_rows_erase_item(save, slot, list, position);
    if (slot->kind == ROWCAST_LIST)
        rc_save_changed(save);
    rc_tree_free(save, (rc_part){slot->inner->slots, rc_item_at(slot, list, position)}, false);
    return close_gap(save, slot, list, position) && recount(save, slot, list, list->count - 1) &&
           (list->count > rc_items_of(list)->capacity / 8 ||
            resize(save, slot, list, 2 * list->count));
}

/** Finds the item that `step` names. If need be it adds the entry, or completes a removal. */
static bool find_item(cursor *at, void *inside, rowcast_key step, size_t *position)
{
    const rc_slot *slot = at->part.slot;
    bool is_map = slot->kind == ROWCAST_MAP;
    if (is_map ? rc_map_find(slot, inside, step, position)
               : (uint64_t)step.integer < rc_part_count(slot, inside))
        return slot->kind == ROWCAST_ARRAY || !is_last_step(at, REMOVE) ||
               take_out(at, inside, *position);
    if (!is_map || at->kind == REMOVE)
        return rc_save_refuse(at->save, slot, ROWCAST_CODE_NAME, "there is no such %s",
                              is_map ? "key" : "element");
    at->done = is_last_step(at, SET);
    bool added = rc_leaf_allows(at->save, rc_slot_key(slot), step) &&
                 insert(at, inside, *position, step, at->done ? at->value : NULL);
    /* Listeners have heard of the whole, which covers what follows below it. */
    at->save->listening = false;
    return added;
}

/* Going down ------------------------------------------------------------------------------- */

/**
 * Gives the absent value at the cursor its default, or makes a union hold `member`. Only a setter
 * of the member itself takes another member's place. Returns the value's inside, or NULL.
 */
static RC_NEVER_INLINE void *make_present(cursor *at, const rowcast_union *held, size_t member)
{
    rowcast_save *save = at->save;
    const rc_slot *slot = at->part.slot;
    size_t mark = save->undo.size;
    void *fresh = scratch_for(save, slot->whole);
    void *inside = fresh ? rc_tree_open(save, slot, fresh) : NULL;
    at->done = slot->kind == ROWCAST_UNION && is_last_step(at, SET);
    bool made;
    if (held && !at->done)
        made =
            rc_save_refuse(save, slot, ROWCAST_CODE_NAME, "it holds %s, not %s",
                           slot->type->members[held->kind].name, slot->type->members[member].name);
    else if (at->kind == REMOVE)
        made = rc_save_refuse(save, slot, ROWCAST_CODE_NAME, "it is absent");
    else if (slot->kind == ROWCAST_UNION)
        made = inside && rc_tree_choose(save, slot, inside, member) &&
               rc_tree_copy(save, rc_part_at(slot, inside, 0), at->done ? at->value : NULL,
                            at->depth + 1);
    else /* A list or map is checked once it has its first item. */
        made = inside && (rc_slot_has_items(slot) ||
                          rc_tree_copy_inside(save, slot, inside, NULL, at->depth));
    if (!made || !exchange(at, fresh, mark))
        return NULL;
    save->listening = false;
    return rc_slot_inside(slot, at->part.whole);
}

static bool is_no_place(const cursor *at)
{
    return rc_save_refuse(at->save, at->part.slot, ROWCAST_CODE_CALL,
                          "the schema has no such place for this call");
}

static bool step_into(cursor *at, rowcast_key step)
{
    const rc_slot *slot = at->part.slot;
    const rowcast_type *type = slot->type;
    size_t position = (size_t)step.integer;
    if (!rc_slot_is_sequence(slot) &&
        (rc_slot_is_leaf(slot) || (uint64_t)step.integer >= type->field_count + type->member_count))
        return is_no_place(at);
    void *inside = rc_slot_inside(slot, at->part.whole);
    const rowcast_union *held = inside;
    bool is_absent = !inside && slot->optional;
    bool holds_another = inside && slot->kind == ROWCAST_UNION && (size_t)held->kind != position;
    if (RC_UNLIKELY(is_absent || holds_another))
        inside = make_present(at, held, position);
    if (!inside || (rc_slot_is_sequence(slot) && !find_item(at, inside, step, &position)))
        return false;
    at->steps[at->depth++] = (step_taken){slot, inside, position};
    if (!at->done)
        at->part = rc_part_at(slot, inside, position);
    return true;
}

static bool apply(cursor *at, const rowcast_key *place)
{
    if (at->goal > RC_MAX_DEPTH)
        return rc_save_refuse(at->save, NULL, ROWCAST_CODE_LIMIT, RC_TOO_DEEP);
    while (at->depth < at->goal && !at->done)
        if (!step_into(at, place[at->depth]))
            return false;
    if (at->done)
        return true;
    if (at->kind == SET)
        return is_plain_number(at) ? set_number(at) : set(at);
    if (at->kind == REMOVE || at->part.slot->kind != ROWCAST_LIST)
        return is_no_place(at);
    rowcast_list *list = rc_slot_inside(at->part.slot, at->part.whole);
    if (at->part.slot->optional && !list)
        list = make_present(at, NULL, 0);
    return list && insert(at, list, list->count, (rowcast_key){0}, at->value);
}

static rowcast_status edit(rowcast_save *save, const rowcast_type *type, const rowcast_key *place,
                           size_t depth, const void *value, edit_kind kind)
{
    if (!save || type != save->type)
        return rc_save_wrong_call(save, "this setter is for another save");
    if (save->file.read_only)
        return rc_save_wrong_call(save, "the save is read-only");
    if ((depth && !place) || (!value && kind != REMOVE))
        return rc_save_wrong_call(save, "the place or the value is NULL");
    rc_save_mark start = rc_save_mark_of(save);
    step_taken steps[RC_MAX_DEPTH];
    cursor at = {save, kind, value, depth, {save->root, save->view}, .steps = steps};
    save->listening = save->listeners.all.size != 0;
    save->path.size = save->shown.size = 0;
    const char *unused = save->scratch.next;
    bool done = apply(&at, place);
    /* A plain number leaves nothing to conclude. */
    if (done && !save->log.size && !save->events.size && !save->undo.size && !save->out_of_memory &&
        save->scratch.next == unused)
        return ROWCAST_OK;
    return rc_save_conclude(save, done, start);
}

rowcast_status rowcast_save_set(rowcast_save *save, const rowcast_type *type,
                                const rowcast_key *place, size_t depth, const void *value)
{
    return edit(save, type, place, depth, value, SET);
}

rowcast_status rowcast_save_append(rowcast_save *save, const rowcast_type *type,
                                   const rowcast_key *place, size_t depth, const void *value)
{
    return edit(save, type, place, depth, value, APPEND);
}

rowcast_status rowcast_save_remove(rowcast_save *save, const rowcast_type *type,
                                   const rowcast_key *place, size_t depth)
{
    return edit(save, type, place, depth, NULL, REMOVE);
}

/* Setting, appending and removing at a place in a save's state. */
#include "save/edit.h"

#include "save/leaf.h"
#include "save/rows.h"

#define LEAST_CAPACITY 4

/** A step that has been taken: to the part at `position` of a value. */
typedef struct step_taken {
    const rc_slot *slot;
    const void *inside;
    size_t position;
} step_taken;

/** An edit on its way down. Most need no path, so the steps are spelled only on demand. */
typedef struct cursor {
    rc_save_state *state;
    const rc_edit *edit;
    const rc_slot *slot;
    char *whole;
    size_t depth;
    size_t spelled; /**< How many of `steps` the state's path has. */
    step_taken *steps;
    bool done; /**< Adding what was absent has completed the edit. */
} cursor;

/** Makes the cursor's place the state's place at hand. */
static bool spell(cursor *at)
{
    for (; at->spelled < at->depth; at->spelled++) {
        const step_taken *step = &at->steps[at->spelled];
        if (!rc_save_enter_part(at->state, step->slot, step->inside, step->position))
            return false;
    }
    return true;
}

static bool descend(cursor *at, const void *inside, size_t position, const rc_slot *part,
                    const void *whole)
{
    at->steps[at->depth] = (step_taken){at->slot, inside, position};
    at->slot = part;
    at->whole = (char *)whole;
    return true;
}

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
static bool exchange(cursor *at, void *fresh, size_t mark)
{
    rc_save_state *state = at->state;
    size_t changes = state->changes;
    if (!spell(at) || !rc_rows_update(state, at->slot, at->whole, fresh, true))
        return false;
    /* What the game holds of the view stays good for as long as nothing changes. */
    if (state->changes == changes) {
        rc_undo_revert(&state->undo, mark);
        return true;
    }
    return rc_tree_retire(state, at->slot, at->whole) &&
           overwrite(state, at->whole, fresh, at->slot->whole->size);
}

/** Whether the edit is all about a value whose row is a number, of a size that never changes. */
static bool is_plain_number(const cursor *at)
{
    const rc_slot *slot = at->slot;
    return slot->kind <= ROWCAST_F64 && !slot->optional && !at->state->log.size &&
           (slot->kind != ROWCAST_U64 || *(const int64_t *)at->edit->value >= 0);
}

/** The common case, in which there is nothing to take back: the writer gets the row at once. */
static bool set_number(cursor *at)
{
    rc_save_state *state = at->state;
    rc_save_writer *writer = at->edit->writer;
    const void *value = at->edit->value;
    size_t size = at->slot->type->size;
    rc_datum datum = {0};
    if (!rc_leaf_number(state, at->slot, value, &datum) ||
        (state->listening && memcmp(at->whole, value, size) != 0 &&
         !(spell(at) && rc_save_changed(state))))
        return false;
    if (!rc_save_writer_amend(writer, at->whole, datum.bits) &&
        !(spell(at) &&
          rc_save_got(state, rc_save_writer_put(writer, at->whole, rc_save_path(state), datum))))
        return false;
    memmove(at->whole, value, size);
    return true;
}

static bool set(cursor *at)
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
    return rc_save_got(state, rc_undo_release(&state->undo, old ? old->block : NULL)) &&
           overwrite(state, list, &moved, sizeof moved);
}

static bool recount(rc_save_state *state, const rc_slot *slot, rowcast_list *list, size_t count)
{
    return rc_rows_recount(state, list->count, count) &&
           overwrite(state, &list->count, &count, sizeof count) && rc_save_check(state, slot, list);
}

/** Adds an item whose element is a copy of `value`, or the default. `key` is a map's. */
static bool insert(cursor *at, rowcast_list *list, size_t position, rowcast_key key,
                   const void *value)
{
    rc_save_state *state = at->state;
    const rc_slot *slot = at->slot;
    size_t size = slot->inner->size;
    /* The value may lie in this very list, so it is copied before anything moves. */
    char *item = scratch_for(state, slot->type->element);
    if (!item || !spell(at) ||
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

/** Closes the gap of an item. That of the first moves no other, so a list can serve as a queue. */
static bool close_gap(rc_save_state *state, const rc_slot *slot, rowcast_list *list,
                      size_t position)
{
    rc_items head = *rc_items_of(list);
    if (!position) {
        const void *second = rc_item_at(slot, list->items, 1);
        head.capacity--;
        head.ids = head.ids ? head.ids + 1 : NULL;
        return overwrite(state, (void *)&list->items, (const void *)&second, sizeof second) &&
               overwrite(state, rc_items_of(list), &head, sizeof head);
    }
    size_t after = list->count - position - 1;
    size_t size = slot->inner->size;
    size_t id_size = sizeof *head.ids;
    return rc_save_got(state, rc_undo_close(&state->undo, rc_item_at(slot, list->items, position),
                                            after * size, size) &&
                                  (!head.ids || rc_undo_close(&state->undo, &head.ids[position],
                                                              after * id_size, id_size)));
}

static bool take_out(cursor *at, rowcast_list *list, size_t position)
{
    rc_save_state *state = at->state;
    const rc_slot *slot = at->slot;
    at->done = true;
    if (!spell(at) || !rc_rows_erase_item(state, slot, list, position) ||
        (slot->kind == ROWCAST_LIST && !rc_save_changed(state)))
        return false;
    return rc_tree_retire(state, slot->inner->slots, rc_item_at(slot, list->items, position)) &&
           close_gap(state, slot, list, position) && recount(state, slot, list, list->count - 1) &&
           (list->count > rc_items_of(list)->capacity / 8 ||
            resize(state, slot, list, 2 * list->count));
}

static bool step_into_items(cursor *at, void *inside, rowcast_key step)
{
    rc_save_state *state = at->state;
    const rc_slot *slot = at->slot;
    bool is_map = slot->kind == ROWCAST_MAP;
    size_t position = (size_t)step.integer;
    bool found = is_map ? rc_map_find(slot, inside, step, &position)
                        : (uint64_t)step.integer < rc_elements(slot->type, inside).count;
    if (!found && (!is_map || at->edit->kind == RC_EDIT_REMOVE))
        return rc_save_refuse(state, slot, ROWCAST_CODE_NAME, "there is no such %s",
                              is_map ? "key" : "element");
    if (!found) {
        at->done = is_last_step(at, RC_EDIT_SET);
        if (!rc_leaf_allows(state, rc_slot_key(slot), step) ||
            !insert(at, inside, position, step, at->done ? at->edit->value : NULL))
            return false;
        state->listening = false;
    }
    if (slot->kind != ROWCAST_ARRAY && is_last_step(at, RC_EDIT_REMOVE))
        return take_out(at, inside, position);
    return descend(at, inside, position, rc_slot_element(slot),
                   rc_element_at(slot, rc_elements(slot->type, inside).items, position));
}

/* Going down ------------------------------------------------------------------------------- */

static bool is_absent(const cursor *at)
{
    return rc_save_refuse(at->state, at->slot, ROWCAST_CODE_NAME, "it is absent");
}

/** Gives the absent value at the cursor its default. Returns its inside, or NULL. */
static RC_NEVER_INLINE void *add_default(cursor *at)
{
    rc_save_state *state = at->state;
    const rc_slot *slot = at->slot;
    if (at->edit->kind == RC_EDIT_REMOVE && !is_absent(at))
        return NULL;
    size_t mark = rc_undo_mark(&state->undo);
    void *fresh = scratch_for(state, slot->whole);
    void *inside = fresh ? rc_tree_open(state, slot, fresh) : NULL;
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

static void *make_present(cursor *at)
{
    void *inside = rc_slot_inside(at->slot, at->whole);
    return RC_LIKELY(inside) ? inside : add_default(at);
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
    return descend(at, held, 0, box_slot, held->value);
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
    return descend(at, inside, position, rc_slot_field(slot, position),
                   inside + type->fields[position].offset);
}

bool rc_edit_apply(rc_save_state *state, const rc_slot *root, void *view, const rc_edit *edit)
{
    step_taken steps[RC_MAX_DEPTH];
    cursor at = {.state = state, .edit = edit, .slot = root, .whole = view, .steps = steps};
    if (edit->depth > RC_MAX_DEPTH)
        return rc_save_refuse(state, NULL, ROWCAST_CODE_LIMIT, RC_TOO_DEEP);
    for (; at.depth < edit->depth && !at.done; at.depth++)
        if (!step_into(&at, edit->place[at.depth]))
            return false;
    if (at.done)
        return true;
    if (edit->kind == RC_EDIT_SET)
        return edit->writer && is_plain_number(&at) ? set_number(&at) : set(&at);
    if (edit->kind == RC_EDIT_REMOVE || at.slot->kind != ROWCAST_LIST)
        return is_no_place(&at);
    rowcast_list *list = make_present(&at);
    return list && insert(&at, list, list->count, (rowcast_key){0}, edit->value);
}

/* From values to the rows that store them. */
#include "save/rows.h"

#include "save/leaf.h"

/** One part of a struct, union, list, map or array. */
typedef struct part {
    const rc_slot *slot;
    char *whole;
} part;

static size_t part_count(const rc_slot *slot, const void *inside)
{
    if (slot->kind == ROWCAST_STRUCT)
        return slot->type->field_count;
    return slot->kind == ROWCAST_UNION ? 1 : rc_elements(slot->type, inside).count;
}

static part part_at(const rc_slot *slot, const void *inside, size_t position)
{
    const rowcast_union *held = inside;
    if (slot->kind == ROWCAST_UNION)
        return (part){slot->cases[held->kind]->slots, (char *)held->value};
    if (slot->kind == ROWCAST_STRUCT)
        return (part){rc_slot_field(slot, position),
                      (char *)inside + slot->type->fields[position].offset};
    return (part){rc_slot_element(slot),
                  rc_element_at(slot, rc_elements(slot->type, inside).items, position)};
}

bool rc_save_enter_part(rc_save_state *state, const rc_slot *slot, const void *inside,
                        size_t position)
{
    const rowcast_union *held = inside;
    if (slot->kind == ROWCAST_UNION)
        return rc_save_enter(state, rc_text_of(slot->type->members[held->kind].name));
    if (slot->kind == ROWCAST_STRUCT)
        return rc_save_enter(state, rc_text_of(slot->type->fields[position].name));
    if (slot->kind == ROWCAST_ARRAY)
        return rc_save_enter_element(state, position, position);
    const rowcast_list *list = inside;
    if (slot->kind == ROWCAST_LIST)
        return rc_save_enter_element(state, position, rc_items_of(list)->ids[position]);
    return rc_save_enter_key(state, rc_slot_key(slot), rc_key_at(slot, list->items, position));
}

bool rc_rows_add(rc_save_state *state, const rc_slot *slot, const void *whole)
{
    const void *inside = rc_slot_inside(slot, whole);
    if (!inside)
        return rc_save_log_kind(state, RC_ROW_NULL);
    if (rc_slot_is_leaf(slot))
        return rc_leaf_log(state, slot, inside);
    rc_save_depth depth = rc_save_here(state);
    size_t count = part_count(slot, inside);
    for (size_t i = 0; i < count; i++) {
        part each = part_at(slot, inside, i);
        if (!rc_save_enter_part(state, slot, inside, i) ||
            !rc_rows_add(state, each.slot, each.whole))
            return false;
        rc_save_return(state, depth);
    }
    return count || !depth.path || rc_save_log_kind(state, RC_ROW_BLOB);
}

bool rc_rows_add_item(rc_save_state *state, const rc_slot *slot, rowcast_list list, size_t position)
{
    rc_save_depth depth = rc_save_here(state);
    /* A new element's id is past every hidden one, but a key may be that of a hidden entry. */
    bool may_have_rows = slot->kind == ROWCAST_MAP && rc_items_of(&list)->hidden.first;
    bool added =
        rc_save_enter_part(state, slot, &list, position) &&
        rc_save_log_kind(state, may_have_rows ? RC_ENTRY_ERASE : RC_ENTRY_FRESH) &&
        rc_rows_add(state, rc_slot_element(slot), rc_element_at(slot, list.items, position)) &&
        rc_save_changed(state);
    rc_save_return(state, depth);
    return added;
}

bool rc_rows_recount(rc_save_state *state, size_t from, size_t to)
{
    return (from && to) || rc_save_log_kind(state, to ? RC_ENTRY_DROP : RC_ROW_BLOB);
}

/* Differences ------------------------------------------------------------------------------ */

static bool update_part(rc_save_state *state, const rc_slot *slot, const void *old, size_t before,
                        void *fresh, size_t after)
{
    rc_save_depth depth = rc_save_here(state);
    part now = part_at(slot, fresh, after);
    bool updated =
        rc_save_enter_part(state, slot, fresh, after) &&
        rc_rows_update(state, now.slot, part_at(slot, old, before).whole, now.whole, false);
    rc_save_return(state, depth);
    return updated;
}

static bool erase_step(rc_save_state *state, rc_text step)
{
    rc_save_depth depth = rc_save_here(state);
    bool erased = rc_save_enter(state, step) && rc_save_log_kind(state, RC_ENTRY_ERASE);
    rc_save_return(state, depth);
    return erased;
}

/** Erases the rows under other spellings of an entry's key, which would else bring it back. */
static bool erase_spellings(rc_save_state *state, const rc_slot *slot, const rowcast_list *map,
                            size_t position)
{
    rc_log_span hidden = rc_items_of(map)->hidden;
    rc_text ours = rc_step_of_key(state, rc_slot_key(slot), rc_key_at(slot, map->items, position));
    for (const rc_log_entry *entry = hidden.first;
         ours.data && entry != hidden.end && entry->kind == RC_ROW_TEXT;
         entry = rc_entry_next(entry))
        if (rc_text_is(ours, rc_entry_datum(entry).text) &&
            !erase_step(state, rc_entry_path(entry)))
            return false;
    return ours.data != NULL;
}

bool rc_rows_erase_item(rc_save_state *state, const rc_slot *slot, const rowcast_list *list,
                        size_t position)
{
    rc_save_depth depth = rc_save_here(state);
    bool is_map = slot->kind == ROWCAST_MAP;
    bool erased = rc_save_enter_part(state, slot, list, position) &&
                  rc_save_log_kind(state, RC_ENTRY_ERASE) && (!is_map || rc_save_changed(state));
    rc_save_return(state, depth);
    return erased && (!is_map || erase_spellings(state, slot, list, position));
}

/** It spares a key that the game has added since, whose rows are now those of the view. */
static bool erase_hidden(rc_save_state *state, const rc_slot *slot, const rowcast_list *list,
                         rc_log_span hidden)
{
    for (const rc_log_entry *entry = hidden.first; entry != hidden.end;
         entry = rc_entry_next(entry)) {
        rowcast_key key;
        size_t position;
        state->why.status = ROWCAST_OK;
        bool is_in_use = slot->kind == ROWCAST_MAP && entry->kind == RC_ENTRY_ERASE &&
                         rc_key_of_step(state, rc_slot_key(slot), rc_entry_path(entry), &key) &&
                         rc_map_find(slot, list, key, &position);
        if (state->why.status == ROWCAST_ERROR_MEMORY ||
            (!is_in_use && !erase_step(state, rc_entry_path(entry))))
            return false;
        state->changes++;
    }
    return true;
}

static bool same_item(const rc_slot *slot, const rowcast_list *old, size_t before,
                      const rowcast_list *fresh, size_t after)
{
    return rc_value_equal(slot->type->element, rc_item_at(slot, old->items, before),
                          rc_item_at(slot, fresh->items, after));
}

/** Whether `fresh` is `old` with some elements taken out. */
static bool is_filtered(const rc_slot *slot, const rowcast_list *old, const rowcast_list *fresh)
{
    size_t after = 0;
    for (size_t before = 0; fresh->count < old->count && before < old->count; before++)
        after += after < fresh->count && same_item(slot, old, before, fresh, after);
    return fresh->count < old->count && after == fresh->count;
}

/** Elements are paired by position, unless the change only takes some out. */
static bool update_list(rc_save_state *state, const rc_slot *slot, const rowcast_list *old,
                        rowcast_list *fresh)
{
    const rc_items *was = rc_items_of(old);
    rc_items *head = rc_items_of(fresh);
    bool filtered = is_filtered(slot, old, fresh);
    size_t after = 0;
    if (head)
        head->next_id = was ? was->next_id : 0;
    for (size_t before = 0; was && before < old->count; before++) {
        bool stays = head && after < fresh->count &&
                     (!filtered || same_item(slot, old, before, fresh, after));
        if (stays)
            head->ids[after] = was->ids[before];
        if (stays ? !update_part(state, slot, old, before, fresh, after++)
                  : !rc_rows_erase_item(state, slot, old, before))
            return false;
    }
    for (; head && after < fresh->count; after++) {
        head->ids[after] = head->next_id++;
        if (!rc_rows_add_item(state, slot, *fresh, after))
            return false;
    }
    return fresh->count >= old->count || rc_save_changed(state);
}

static bool update_map(rc_save_state *state, const rc_slot *slot, const rowcast_list *old,
                       rowcast_list *fresh)
{
    bool updated = true;
    for (size_t before = 0, after = 0; updated && (before < old->count || after < fresh->count);) {
        int order = before == old->count ? 1 : -1;
        if (before < old->count && after < fresh->count)
            order = rc_key_compare(rc_slot_key(slot)->type, rc_key_at(slot, old->items, before),
                                   rc_key_at(slot, fresh->items, after));
        if (order < 0)
            updated = rc_rows_erase_item(state, slot, old, before++);
        else if (order > 0)
            updated = rc_rows_add_item(state, slot, *fresh, after++);
        else
            updated = update_part(state, slot, old, before++, fresh, after++);
    }
    return updated;
}

static bool update_items(rc_save_state *state, const rc_slot *slot, const rowcast_list *old,
                         rowcast_list *fresh, bool named)
{
    rc_log_span hidden = old->items ? rc_items_of(old)->hidden : (rc_log_span){0};
    return (named ? erase_hidden(state, slot, old, hidden)
                  : rc_items_hide(state, slot, fresh, hidden)) &&
           (slot->kind == ROWCAST_LIST ? update_list : update_map)(state, slot, old, fresh) &&
           ((!named && old->count == fresh->count) ||
            rc_rows_recount(state, old->count, fresh->count));
}

static bool holds_another_member(const rc_slot *slot, const rowcast_union *was,
                                 const rowcast_union *now)
{
    return slot->kind == ROWCAST_UNION && was->kind != now->kind;
}

static bool is_misshapen(const rc_save_state *state, const rc_slot *slot)
{
    return (slot->kind == ROWCAST_STRUCT || slot->kind == ROWCAST_ARRAY) &&
           rc_dict_get(&state->misshapen, rc_save_path(state));
}

static bool rewrite(rc_save_state *state, const rc_slot *slot, const void *old, const void *fresh)
{
    /* Even an equal value has to take the old one's place, since its ids are now the file's. */
    state->changes += rc_slot_inside(slot, fresh) != NULL;
    return rc_save_log_kind(state, RC_ENTRY_ERASE) && rc_rows_add(state, slot, fresh) &&
           (rc_value_equal(slot->whole, old, fresh) || rc_save_changed(state));
}

bool rc_rows_update(rc_save_state *state, const rc_slot *slot, const void *old, void *fresh,
                    bool named)
{
    const void *was = rc_slot_inside(slot, old);
    void *now = rc_slot_inside(slot, fresh);
    if (was && now && rc_slot_is_leaf(slot))
        return rc_value_equal(slot->type, was, now)
                   ? !named || rc_leaf_log(state, slot, now)
                   : rc_leaf_log(state, slot, now) && rc_save_changed(state);
    if (!was && !now && !named)
        return true;
    if (!was || !now || holds_another_member(slot, was, now) ||
        (named && is_misshapen(state, slot)))
        return rewrite(state, slot, old, fresh);
    if (slot->kind == ROWCAST_LIST || slot->kind == ROWCAST_MAP)
        return update_items(state, slot, was, now, named);
    for (size_t i = 0, count = part_count(slot, now); i < count; i++)
        if (!update_part(state, slot, was, i, now, i))
            return false;
    return true;
}

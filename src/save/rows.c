/* From values to the rows that store them. */
#include "save/rows.h"

/* The place at hand ------------------------------------------------------------------------ */

RC_ALWAYS_INLINE void add_step(rowcast_save *save, rc_buffer *path, rc_text step)
{
    char *at = rc_buffer_extend(path, 1 + step.length);
    if (rc_save_got(save, at)) {
        *at = '/';
        memcpy(at + 1, step.data, step.length);
    }
}

void rc_save_enter(rowcast_save *save, rc_text step)
{
    add_step(save, &save->path, step);
    if (save->listening)
        add_step(save, &save->shown, step);
}

static void add_number(rowcast_save *save, rc_buffer *path, uint64_t number)
{
    add_step(save, path, (rc_text){save->digits, rc_write_unsigned(number, save->digits)});
}

void rc_save_enter_part(rowcast_save *save, const rc_slot *slot, const void *inside,
                        size_t position)
{
    const rowcast_union *held = inside;
    if (slot->kind == ROWCAST_STRUCT) {
        rc_save_enter(save, rc_text_of(slot->type->fields[position].name));
    } else if (slot->kind == ROWCAST_UNION) {
        rc_save_enter(save, rc_text_of(slot->type->members[held->kind].name));
    } else if (slot->kind == ROWCAST_MAP) {
        rowcast_key key = rc_key_at(slot, inside, position);
        rc_save_enter(save, rc_step_of_key(save, rc_slot_key(slot), key));
    } else {
        add_number(save, &save->path,
                   slot->kind == ROWCAST_LIST ? rc_items_of(inside)->ids[position] : position);
        if (save->listening)
            add_number(save, &save->shown, position);
    }
}

/** No step has a `/` in it. */
static void drop_step(rc_buffer *path)
{
    size_t size = path->size;
    while (size && path->data[--size] != '/')
        continue;
    path->size = size;
}

static void leave(rowcast_save *save)
{
    drop_step(&save->path);
    drop_step(&save->shown);
}

void rc_save_changed(rowcast_save *save)
{
    save->changes++;
    if (save->listening)
        rc_save_got(save, rc_log_add(&save->events, rc_path_in(&save->shown), (rc_datum){0}));
}

static void log_kind(rowcast_save *save, rc_entry_kind kind)
{
    rc_save_log(save, (rc_datum){.kind = kind});
}

/* Adding and erasing ----------------------------------------------------------------------- */

void rc_rows_add(rowcast_save *save, rc_part value)
{
    const void *inside = rc_slot_inside(value.slot, value.whole);
    size_t count = inside ? rc_part_count(value.slot, inside) : 0;
    if (inside && rc_slot_is_leaf(value.slot))
        rc_save_log(save, rc_leaf_datum(save, value.slot, inside));
    else if (!count && save->path.size)
        log_kind(save, inside ? RC_ROW_BLOB : RC_ROW_NULL);
    for (size_t i = 0; i < count; i++) {
        rc_save_enter_part(save, value.slot, inside, i);
        rc_rows_add(save, rc_part_at(value.slot, inside, i));
        leave(save);
    }
}

void rc_rows_add_item(rowcast_save *save, const rc_slot *slot, const rowcast_list *list,
                      size_t position)
{
    /* A new element's id is past every stray one, but a key may be that of a stray entry. */
    bool may_have_rows = slot->kind == ROWCAST_MAP && rc_items_have_strays(rc_items_of(list));
    rc_save_enter_part(save, slot, list, position);
    log_kind(save, may_have_rows ? RC_ENTRY_ERASE : RC_ENTRY_FRESH);
    rc_rows_add(save, rc_part_at(slot, list, position));
    rc_save_changed(save);
    leave(save);
}

static void erase_stray(rowcast_save *save, const rc_stray *stray)
{
    rc_save_enter(save, stray->step);
    log_kind(save, RC_ENTRY_ERASE);
    leave(save);
}

void rc_rows_erase_item(rowcast_save *save, const rc_slot *slot, const rowcast_list *list,
                        size_t position)
{
    rc_save_enter_part(save, slot, list, position);
    log_kind(save, RC_ENTRY_ERASE);
    if (slot->kind == ROWCAST_MAP)
        rc_save_changed(save);
    leave(save);
    /* The rows under other spellings of the key would bring the entry back. */
    for (const rc_stray *other = rc_items_of(list)->strays.spellings; other; other = other->next)
        if (rc_text_equal(other->ours,
                          rc_step_of_key(save, rc_slot_key(slot), rc_key_at(slot, list, position))))
            erase_stray(save, other);
}

/** It spares a key that the game has added since, whose rows are now those of the view. */
static void erase_strays(rowcast_save *save, const rc_slot *slot, const rowcast_list *list)
{
    rc_strays strays = rc_items_of(list)->strays;
    rowcast_key key;
    size_t position;
    for (const rc_stray *stray = strays.spellings; stray; stray = stray->next)
        erase_stray(save, stray);
    for (const rc_stray *stray = strays.left_out; stray; stray = stray->next)
        if (slot->kind == ROWCAST_LIST ||
            !rc_key_of_step(save, rc_slot_key(slot), stray->step, &key) ||
            !rc_map_find(slot, list, key, &position))
            erase_stray(save, stray);
    save->changes++;
}

void rc_rows_recount(rowcast_save *save, size_t from, size_t to)
{
    if (!from || !to)
        log_kind(save, to ? RC_ENTRY_DROP : RC_ROW_BLOB);
}

/* Differences ------------------------------------------------------------------------------ */

static void update_part(rowcast_save *save, const rc_slot *slot, const void *old, size_t before,
                        void *fresh, size_t after)
{
    rc_save_enter_part(save, slot, fresh, after);
    rc_rows_update(save, rc_part_at(slot, old, before).whole, rc_part_at(slot, fresh, after),
                   false);
    leave(save);
}

static bool same_item(const rc_slot *slot, const rowcast_list *old, size_t before,
                      const rowcast_list *fresh, size_t after)
{
    return rc_value_equal(slot->type->element, rc_item_at(slot, old, before),
                          rc_item_at(slot, fresh, after));
}

/** Whether `fresh` is `old` with some elements taken out. */
static bool is_filtered(const rc_slot *slot, const rowcast_list *old, const rowcast_list *fresh)
{
    size_t after = 0;
    for (size_t before = 0; fresh->count < old->count && before < old->count; before++)
        after += after < fresh->count && same_item(slot, old, before, fresh, after);
    return fresh->count < old->count && after == fresh->count;
}

/** Entries are paired by key, and elements by position, unless the change only takes some out. */
static void pair_items(rowcast_save *save, const rc_slot *slot, const rowcast_list *old,
                       rowcast_list *fresh)
{
    bool is_list = slot->kind == ROWCAST_LIST;
    bool filtered = is_list && is_filtered(slot, old, fresh);
    rc_items *head = rc_items_of(fresh);
    for (size_t before = 0, after = 0; before < old->count || after < fresh->count;) {
        /* Below 0 the old item goes, above 0 the fresh one is new, and at 0 they are a pair. */
        int order = (before == old->count) - (after == fresh->count);
        if (!order && !is_list)
            order = rc_key_compare(rc_slot_key(slot)->type, rc_key_at(slot, old, before),
                                   rc_key_at(slot, fresh, after));
        if (order < 0 || (filtered && !same_item(slot, old, before, fresh, after))) {
            rc_rows_erase_item(save, slot, old, before++);
            continue;
        }
        if (is_list)
            head->ids[after] = order ? head->next_id++ : rc_items_of(old)->ids[before];
        if (order)
            rc_rows_add_item(save, slot, fresh, after++);
        else
            update_part(save, slot, old, before++, fresh, after++);
    }
    if (is_list && fresh->count < old->count)
        rc_save_changed(save);
}

static RC_NEVER_INLINE void update_items(rowcast_save *save, const rc_slot *slot,
                                         const rowcast_list *old, rowcast_list *fresh, bool named)
{
    const rc_items *was = rc_items_of(old);
    if (rc_items_have_strays(was) && named)
        erase_strays(save, slot, old);
    else if (rc_items_have_strays(was) && (fresh->items || rc_items_new(save, slot, fresh, 0)))
        rc_items_of(fresh)->strays = was->strays;
    if (fresh->items)
        rc_items_of(fresh)->next_id = was ? was->next_id : 0;
    pair_items(save, slot, old, fresh);
    if (named || old->count != fresh->count)
        rc_rows_recount(save, old->count, fresh->count);
}

/** Whether the rows of a value that is present before and after cannot be changed one by one. */
static bool changes_shape(const rowcast_save *save, const rc_slot *slot, const rowcast_union *was,
                          const rowcast_union *now, bool named)
{
    if (slot->kind == ROWCAST_UNION)
        return was->kind != now->kind;
    return named && (slot->kind == ROWCAST_STRUCT || slot->kind == ROWCAST_ARRAY) &&
           rc_dict_get(&save->notes.misshapen, rc_path_in(&save->path));
}

void rc_rows_update(rowcast_save *save, const void *old, rc_part fresh, bool named)
{
    const rc_slot *slot = fresh.slot;
    const void *was = rc_slot_inside(slot, old);
    void *now = rc_slot_inside(slot, fresh.whole);
    if (!was && !now && !named)
        return;
    if (was && now && rc_slot_is_leaf(slot)) {
        bool differs = !rc_value_equal(slot->type, was, now);
        if (differs || named)
            rc_save_log(save, rc_leaf_datum(save, slot, now));
        if (differs)
            rc_save_changed(save);
    } else if (!was || !now || changes_shape(save, slot, was, now, named)) {
        /* Even an equal value has to take the old one's place, since its ids are now the file's. */
        save->changes += now != NULL;
        log_kind(save, RC_ENTRY_ERASE);
        rc_rows_add(save, fresh);
        if (!rc_value_equal(slot->whole, old, fresh.whole))
            rc_save_changed(save);
    } else if (rc_slot_has_items(slot)) {
        update_items(save, slot, was, now, named);
    } else {
        for (size_t i = 0, count = rc_part_count(slot, now); i < count; i++)
            update_part(save, slot, was, i, now, i);
    }
}

/* Loading lists and maps. */
#include "save/leaf.h"
#include "save/loader.h"
#include "save/tree.h"

#define LONGEST_NUMBER 20

/** The two parts of a list's or map's hidden steps, while they gather. */
typedef struct left_out {
    rc_buffer spellings;
    rc_buffer steps;
} left_out;

static bool hide(rc_save_state *state, rc_buffer *hidden, rc_text step)
{
    return rc_save_got(state, rc_log_add(hidden, step, (rc_datum){.kind = RC_ENTRY_ERASE}));
}

static bool read_key(rc_save_state *state, const rc_slot *slot, rc_row_group *rows)
{
    rc_text step = rc_group_step(rows);
    if (slot->kind == ROWCAST_LIST) {
        rows->key.integer = rc_step_number(step);
        return rows->key.integer >= 0 ||
               rc_save_refuse(state, slot, ROWCAST_CODE_VALUE, "a list's elements go by numbers");
    }
    const rc_slot *key = rc_slot_key(slot);
    const char *end = step.data + step.length;
    int64_t *number = &rows->key.integer;
    if (key->quick == RC_QUICK_INTEGER && rc_scan_integer(step.data, end, number) == end &&
        *number && *number >= key->lowest && *number <= key->highest)
        return true;
    if (!rc_key_of_step(state, key, step, &rows->key))
        return false;
    if (key->kind == ROWCAST_STRING && step.length && !memchr(step.data, '%', step.length))
        return true;
    rc_text ours = rc_step_of_key(state, key, rows->key);
    rows->is_renamed = ours.data && !rc_text_equal(ours, step);
    return ours.data != NULL;
}

/** Pushes a group for each step that is a key. */
static bool find_items(rc_save_loader *self, const rc_slot *slot, const rc_row_group *parent,
                       rc_buffer *hidden)
{
    rc_save_state *state = self->state;
    for (rc_log_entry *next = rc_group_first(parent); next != parent->rows.end;) {
        rc_row_group *rows = rc_buffer_extend(&self->groups, sizeof *rows);
        if (!rc_save_got(state, rows))
            return false;
        rc_group_take(parent, &next, rows);
        if (read_key(state, slot, rows))
            continue;
        if (!rc_group_pass_over(self, rows) || !hide(state, hidden, rc_group_step(rows)))
            return false;
        self->groups.size -= sizeof *rows;
    }
    return true;
}

static const rowcast_type *key_type_of(const rc_slot *slot)
{
    return slot->kind == ROWCAST_MAP ? rc_slot_key(slot)->type : &rc_scalar_types[ROWCAST_I64];
}

/** Of a number's group: negative ones come first, the longest of them at 0. */
static size_t bucket_of(const rc_row_group *rows)
{
    size_t length = RC_MIN(rows->end - rows->start, LONGEST_NUMBER);
    return rows->key.integer < 0 ? LONGEST_NUMBER - length : LONGEST_NUMBER + length;
}

/** Numbers that are in the order of their text need only be dealt out by sign and length. */
static void deal_numbers(const rc_row_group *run, size_t count, size_t base, rc_keyed *keys)
{
    size_t next[2 * LONGEST_NUMBER + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[bucket_of(&run[i])]++;
    /* The negative ones fill their buckets from the end. */
    for (size_t bucket = 0, total = 0; bucket < RC_COUNT(next); bucket++) {
        size_t start = total;
        total += next[bucket];
        next[bucket] = bucket < LONGEST_NUMBER ? total : start;
    }
    for (size_t i = 0; i < count; i++) {
        size_t bucket = bucket_of(&run[i]);
        keys[bucket < LONGEST_NUMBER ? --next[bucket] : next[bucket]++] =
            (rc_keyed){run[i].key, base + i};
    }
}

/** Lists the groups from `base` on in the order of their keys, or gives NULL. */
static const rc_keyed *order_items(const rc_save_loader *self, const rc_slot *slot, size_t base)
{
    size_t count = rc_group_count(self) - base;
    const rowcast_type *type = key_type_of(slot);
    rc_keyed *keys = rc_arena_take(&self->state->scratch, count * sizeof *keys, _Alignof(rc_keyed));
    if (!rc_save_got(self->state, keys))
        return NULL;
    if (rc_is_integer_kind(type->kind))
        deal_numbers(rc_group_at(self, base), count, base, keys);
    for (size_t i = 0; !rc_is_integer_kind(type->kind) && i < count; i++)
        keys[i] = (rc_keyed){rc_group_at(self, base + i)->key, base + i};
    rc_keyed_sort(type, keys, count);
    return keys;
}

/** Clears the next item of `list`, and gives it its id or key. Returns its element, or NULL. */
static void *start_item(rc_save_state *state, const rc_slot *slot, const rc_row_group *rows,
                        const rowcast_list *list)
{
    const rowcast_field *field = slot->field;
    if (slot->name && field->flags & ROWCAST_FIELD_LENGTH && list->count == field->length[1]) {
        rc_save_refuse(state, slot, ROWCAST_CODE_CHECK, "there is room for only %zu elements",
                       field->length[1]);
        return NULL;
    }
    char *item = memset(rc_item_at(slot, list->items, list->count), 0, slot->inner->size);
    if (slot->kind == ROWCAST_LIST)
        rc_items_of(list)->ids[list->count] = (uint64_t)rows->key.integer;
    else if (rc_slot_key(slot)->kind != ROWCAST_STRING)
        rc_integer_store(rc_slot_key(slot)->type->size, item, rows->key.integer);
    else if (!rc_leaf_store(state, rc_slot_key(slot), rows->key, item))
        return NULL;
    return rc_element_at(slot, item, 0);
}

/** Adds an item to `list`, or else hides it. */
static bool add_item(rc_save_loader *self, const rc_slot *slot, const rc_row_group *rows,
                     rowcast_list *list, rc_buffer *hidden, size_t depth)
{
    rc_save_state *state = self->state;
    const rc_slot *element = rc_slot_element(slot);
    size_t mark = rc_undo_mark(&state->undo);
    void *whole = start_item(state, slot, rows, list);
    if (whole && rc_group_read_quickly(state, element, rows, whole, depth + 1)) {
        list->count++;
        return true;
    }
    rc_save_depth parent = rc_save_here(state);
    rc_text step = rows->is_renamed ? rc_step_of_key(state, rc_slot_key(slot), rows->key)
                                    : rc_group_step(rows);
    bool added = step.data && rc_group_enter(state, step, rows);
    rc_save_depth here = rc_save_here(state);
    if (added && whole &&
        (element->optional ? rc_group_read_or_start : rc_group_read)(self, element, rows, whole,
                                                                     depth + 1)) {
        list->count++;
    } else if (added) {
        rc_undo_revert(&state->undo, mark);
        rc_save_return(state, here);
        added = rc_save_warn(self, slot, "it is left out, and stays in the file") &&
                hide(state, hidden, rc_text_after(rc_save_path(state), parent.path));
    }
    rc_save_return(state, parent);
    return added;
}

/** Notes another spelling of a key, whose rows must go when the entry is removed. */
static bool hide_spelling(rc_save_state *state, const rc_slot *slot, const rc_row_group *rows,
                          rc_buffer *spellings)
{
    if (!rows->is_renamed)
        return true;
    rc_text ours = rc_step_of_key(state, rc_slot_key(slot), rows->key);
    return ours.data &&
           rc_save_got(state, rc_log_add(spellings, rc_group_step(rows), rc_datum_of_text(ours)));
}

static bool add_items(rc_save_loader *self, const rc_slot *slot, size_t base, rowcast_list *list,
                      left_out *left, size_t depth)
{
    size_t count = rc_group_count(self) - base;
    const rc_keyed *keys = order_items(self, slot, base);
    list->items = keys ? rc_items_new(self->state, slot, count) : NULL;
    if (!list->items)
        return false;
    if (slot->kind == ROWCAST_LIST)
        rc_items_of(list)->next_id = (uint64_t)keys[count - 1].key.integer + 1;
    for (size_t i = 0; i < count;) {
        rc_row_group rows = *rc_group_at(self, keys[i].position);
        while (++i < count && rc_key_compare(key_type_of(slot), keys[i].key, rows.key) == 0) {
            rc_row_group other = *rc_group_at(self, keys[i].position);
            if (!hide_spelling(self->state, slot, &rows, &left->spellings) ||
                !hide_spelling(self->state, slot, &other, &left->spellings) ||
                !rc_group_choose(self, rc_slot_element(slot), &rows, other))
                return false;
        }
        if (!add_item(self, slot, &rows, list, &left->steps, depth))
            return false;
    }
    return true;
}

bool rc_group_read_items(rc_save_loader *self, const rc_slot *slot, const rc_row_group *parent,
                         rowcast_list *list, size_t depth)
{
    size_t base = rc_group_count(self);
    rc_save_state *state = self->state;
    left_out left = {{.heap = state->heap}, {.heap = state->heap}};
    bool read =
        find_items(self, slot, parent, &left.steps) &&
        (rc_group_count(self) == base || add_items(self, slot, base, list, &left, depth)) &&
        rc_save_got(state, !left.steps.size || rc_buffer_append(&left.spellings, left.steps.data,
                                                                left.steps.size)) &&
        rc_items_hide(state, slot, list, rc_log_entries(&left.spellings));
    self->groups.size = base * sizeof(rc_row_group);
    rc_buffer_free(&left.spellings);
    rc_buffer_free(&left.steps);
    return read;
}

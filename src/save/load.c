/* From a file's rows to a state, under a schema that may not be the one that wrote them. */
#include "save/rows.h"

/* Ids stop well short of 2^63, so that counting on from one cannot overflow. */
#define HIGHEST_ID INT64_C(99999999999999999)
#define LONGEST_NUMBER 20

#define LEFT_OUT "it is left out, and stays in the file"

/** The one row that ends with a step, or else all the rows that lie below that step. */
typedef struct group {
    rc_log_span rows;
    const struct group *parent;
    const char *ours; /**< How we would spell the step, if that is in another way. */
    rowcast_key key;  /**< An id or a key, or the position of a field, member or element. */
    uint32_t start;   /**< Of the step, in each row's path. */
    uint32_t end;
    uint32_t depth;
    bool is_own;
} group;

typedef struct loader {
    rowcast_save *save;
    rc_buffer groups; /**< A stack, with a run for each value on the way down. It moves. */
    rowcast_report *report;
} loader;

static bool read_value(loader *self, const group *rows, rc_part into);

/* Groups ----------------------------------------------------------------------------------- */

static rc_text step_of(const group *rows)
{
    return (rc_text){rows->rows.first->path + rows->start, rows->end - rows->start};
}

static rc_text our_step(const group *rows)
{
    return rows->ours ? rc_text_of(rows->ours) : step_of(rows);
}

/** Stands just before the first of the groups below `parent`. */
static group before_first(const group *parent)
{
    return (group){.rows.end = parent->is_own ? parent->rows.end : parent->rows.first,
                   .parent = parent,
                   .start = parent->parent ? parent->end + 1 : 0,
                   .depth = parent->depth + 1};
}

/** Moves on to the next group below the same parent. False if there is none. */
RC_ALWAYS_INLINE bool advance(group *rows)
{
    rc_log_entry *first = rows->rows.end;
    const rc_log_entry *last = rows->parent->rows.end;
    if (first == last)
        return false;
    uint32_t start = rows->start;
    uint32_t end = start;
    while (end < first->path_length && first->path[end] != '/')
        end++;
    rows->is_own = end == first->path_length;
    rc_log_entry *after = rc_entry_next(first);
    while (!rows->is_own && after != last && after->path_length > end &&
           memcmp(after->path + start, first->path + start, end + 1 - start) == 0)
        after = rc_entry_next(after);
    rows->rows = (rc_log_span){first, after};
    rows->end = end;
    rows->ours = NULL;
    return true;
}

/** The groups on the stack from the byte `base` on. */
static group *run_at(const loader *self, size_t base)
{
    return (group *)(void *)(self->groups.data + base);
}

/** Makes the group's place, as we spell it, the save's place at hand. */
static void go_to(rowcast_save *save, const group *rows)
{
    if (!rows->parent) {
        save->path.size = 0;
        return;
    }
    go_to(save, rows->parent);
    rc_save_enter(save, our_step(rows));
}

/* Old names, and what does not fit --------------------------------------------------------- */

/** Logs that the rows move to the step as we spell it. */
static void rename_rows(rowcast_save *save, const group *rows)
{
    for (const rc_log_entry *row = rows->rows.first; row != rows->rows.end;
         row = rc_entry_next(row)) {
        go_to(save, rows->parent);
        rc_save_enter(save, rc_text_after(rc_entry_path(row), rows->start));
        rc_save_log(save, (rc_datum){.kind = RC_ENTRY_DROP});
        go_to(save, rows);
        if (!rows->is_own)
            rc_save_enter(save, rc_text_after(rc_entry_path(row), rows->end + 1));
        rc_save_log(save, rc_entry_datum(row));
    }
}

/** Reports the save's complaint about the rows. It names its culprit, if that lies below `slot`. */
static void warn(loader *self, const group *rows, const rc_slot *slot, const char *outcome)
{
    rowcast_save *save = self->save;
    const rc_save_complaint *why = &save->why;
    go_to(save, rows);
    if (!rc_save_got(save, rc_buffer_append(&save->path, "", 1)) || save->out_of_memory)
        return;
    bool is_deeper = why->culprit && slot && why->culprit != slot->field;
    rc_fault fault = {ROWCAST_WARNING, why->code, save->file.place, save->type->name,
                      .field = rc_path_in(&save->path).data};
    rc_report_add(self->report, &fault, "%s%s%s; %s", is_deeper ? why->culprit->name : "",
                  is_deeper ? ": " : "", why->text, outcome);
}

static void note_misshapen(rowcast_save *save, const group *rows)
{
    go_to(save, rows);
    rc_dict_entry *entry =
        rc_dict_put(&save->notes.misshapen, &save->notes.arena, rc_path_in(&save->path));
    if (rc_save_got(save, entry))
        entry->value = save;
}

static void note_stray(rowcast_save *save, const rc_stray **list, rc_text step, rc_text ours)
{
    rc_arena *arena = &save->notes.arena;
    rc_stray *stray = RC_NEW(arena, rc_stray, 1);
    step.data = rc_arena_text(arena, step.data, step.length);
    ours.data = rc_arena_text(arena, ours.data, ours.length);
    if (rc_save_got(save, stray && step.data && ours.data)) {
        *stray = (rc_stray){*list, step, ours};
        *list = stray;
    }
}

/** Of two groups for one value, which counts: our own spelling, then the right shape. */
static bool is_better(const rc_slot *slot, const group *rows, const group *other)
{
    if (!rows->ours != !other->ours)
        return !rows->ours;
    return rows->is_own != other->is_own && rows->is_own == rc_slot_is_leaf(slot);
}

/** Leaves the better of two groups for one value in `kept`, and returns the other. */
static group choose(loader *self, const rc_slot *slot, group *kept, group other)
{
    if (is_better(slot, &other, kept)) {
        group worse = *kept;
        *kept = other;
        other = worse;
    }
    if (!rc_text_equal(step_of(kept), step_of(&other))) {
        group as_stored = other;
        as_stored.ours = NULL;
        rc_save_refuse(self->save, NULL, ROWCAST_CODE_DUPLICATE,
                       "the file also has this value as %s", rc_quote(step_of(kept)).text);
        warn(self, &as_stored, NULL, LEFT_OUT);
    }
    return other;
}

/** Reads flags without their unknown names, which are a warning. False if none is known. */
static bool read_known_flags(loader *self, const group *rows, const rc_slot *slot, void *inside)
{
    rc_datum datum = rc_entry_datum(rows->rows.first);
    rowcast_key known = {0};
    for (rc_text names = {datum.text, rc_datum_length(datum)}; names.length;) {
        rc_datum name = rc_datum_of_text(rc_text_take_until(&names, '|'));
        if (rc_leaf_read(self->save, slot, &name, inside))
            known.integer |= rc_integer_load(rc_storage_kind(slot->type), inside);
    }
    if (!known.integer || !rc_leaf_store(self->save, slot, known, inside))
        return false;
    warn(self, rows, slot, LEFT_OUT);
    return true;
}

/** Reads a value. One that does not fit is a warning and takes its default, if it has one. */
static bool read_or_start(loader *self, const group *rows, rc_part into)
{
    rowcast_save *save = self->save;
    size_t mark = save->undo.size;
    if (RC_LIKELY(read_value(self, rows, into)))
        return true;
    rc_undo_revert(save, mark);
    memset(into.whole, 0, into.slot->whole->size);
    /* If there is no default either, the first complaint is the one to pass on. */
    rc_save_complaint first = save->why;
    bool started = rc_tree_copy(save, into, NULL, rows->depth);
    save->why = first;
    if (started)
        warn(self, rows, into.slot, "it reads as the default, and stays in the file");
    if (started && !rc_slot_is_leaf(into.slot) && !into.slot->optional)
        note_misshapen(save, rows);
    return started;
}

/* Structs, arrays and unions --------------------------------------------------------------- */

/** Sets the key to the number that the step spells as we would, if it is within these bounds. */
RC_ALWAYS_INLINE bool find_number(group *rows, int64_t lowest, int64_t highest)
{
    rc_text step = step_of(rows);
    const char *end = step.data + step.length;
    int64_t *number = &rows->key.integer;
    return rc_scan_integer(step.data, end, number) == end && (*number || step.length == 1) &&
           *number >= lowest && *number <= highest;
}

/** Sets the key to the field or member that the step names, if there is one. */
RC_ALWAYS_INLINE bool find_name(const rc_slot *slot, group *rows)
{
    const rowcast_type *type = slot->type;
    rc_text step = step_of(rows);
    int position = rc_names_find_exact(slot->names, step);
    if (position < 0 || slot->kind == ROWCAST_UNION || type->fields[position].names) {
        position = rc_names_find(slot->names, step);
        if (position < 0)
            return false;
        const char *ours = slot->kind == ROWCAST_UNION ? type->members[position].name
                                                       : type->fields[position].name;
        rows->ours = rc_text_is(step, ours) ? NULL : ours;
    }
    rows->key.integer = position;
    return true;
}

/** Reads a struct or an array. Its run has a group for each field or element. */
static bool read_parts(loader *self, const group *parent, const rc_slot *slot, void *inside)
{
    rowcast_save *save = self->save;
    size_t count = rc_part_count(slot, inside);
    size_t base = self->groups.size;
    group *run = rc_buffer_extend(&self->groups, count * sizeof *run);
    if (!rc_save_got(save, run))
        return false;
    for (size_t i = 0; i < count; i++)
        run[i].parent = NULL;
    for (group rows = before_first(parent); advance(&rows);) {
        if (slot->kind == ROWCAST_STRUCT ? find_name(slot, &rows)
                                         : find_number(&rows, 0, (int64_t)count - 1)) {
            size_t position = (size_t)rows.key.integer;
            if (RC_UNLIKELY(run[position].parent))
                choose(self, rc_part_at(slot, inside, position).slot, &run[position], rows);
            else
                run[position] = rows;
        } else if (slot->kind == ROWCAST_ARRAY) {
            rc_save_refuse(save, NULL, ROWCAST_CODE_VALUE, "%s has no such element",
                           slot->type->name);
            warn(self, &rows, NULL, LEFT_OUT);
            note_misshapen(save, parent);
        }
    }
    bool read = true;
    for (size_t i = 0; read && i < count; i++) {
        group rows = run_at(self, base)[i];
        rc_part part = rc_part_at(slot, inside, i);
        if (rows.parent && rows.ours)
            rename_rows(save, &rows);
        read = rows.parent ? read_or_start(self, &rows, part)
                           : rc_tree_copy(save, part, NULL, parent->depth + 1);
    }
    self->groups.size = base;
    return read;
}

static bool read_union(loader *self, const group *parent, const rc_slot *slot, rowcast_union *held)
{
    group chosen = {0};
    group rows = before_first(parent);
    while (advance(&rows)) {
        if (!find_name(slot, &rows))
            continue;
        if (chosen.parent)
            choose(self, slot, &chosen, rows);
        else
            chosen = rows;
    }
    if (!chosen.parent)
        return rc_save_refuse(self->save, slot, ROWCAST_CODE_VALUE, "%s is not a member of %s",
                              rc_quote(step_of(&rows)).text, slot->type->name);
    if (chosen.ours)
        rename_rows(self->save, &chosen);
    return rc_tree_choose(self->save, slot, held, (size_t)chosen.key.integer) &&
           read_value(self, &chosen, rc_part_at(slot, held, 0));
}

/* Lists and maps --------------------------------------------------------------------------- */

/** Sets the key to the id or the map's key that the step spells, or leaves a complaint. */
static bool find_key(rowcast_save *save, const rc_slot *slot, group *rows)
{
    if (slot->kind == ROWCAST_LIST)
        return find_number(rows, 0, HIGHEST_ID) ||
               rc_save_refuse(save, slot, ROWCAST_CODE_VALUE, "a list's elements go by numbers");
    const rc_slot *key = rc_slot_key(slot);
    if (key->quick == RC_QUICK_INTEGER && find_number(rows, key->lowest, key->highest))
        return true;
    if (!rc_key_of_step(save, key, step_of(rows), &rows->key))
        return false;
    rc_text ours = rc_step_of_key(save, key, rows->key);
    if (rc_text_equal(ours, step_of(rows)))
        return true;
    rows->ours = rc_arena_text(&save->scratch, ours.data, ours.length);
    return rc_save_got(save, rows->ours);
}

/** Numbers come in the order of their text, so dealing them out by length mostly sorts them. */
static size_t bucket_of(const rc_slot *slot, const group *rows)
{
    bool is_text = slot->kind == ROWCAST_MAP && rc_slot_key(slot)->kind == ROWCAST_STRING;
    return is_text ? 0 : RC_MIN(rows->end - rows->start, LONGEST_NUMBER);
}

/** Lists a run of groups in the order of their keys, or gives NULL. */
static const rc_keyed *order_items(loader *self, const rc_slot *slot, size_t base, size_t count)
{
    rc_keyed *keys = rc_arena_take(&self->save->scratch, count * sizeof *keys, _Alignof(rc_keyed));
    if (!rc_save_got(self->save, keys))
        return NULL;
    size_t next[LONGEST_NUMBER + 2] = {0};
    for (size_t i = 0; i < count; i++)
        next[bucket_of(slot, &run_at(self, base)[i]) + 1]++;
    for (size_t bucket = 1; bucket < RC_COUNT(next); bucket++)
        next[bucket] += next[bucket - 1];
    for (size_t i = 0; i < count; i++) {
        const group *rows = &run_at(self, base)[i];
        keys[next[bucket_of(slot, rows)]++] = rc_keyed_of(slot, rows->key, i);
    }
    rc_keyed_sort(keys, count);
    return keys;
}

/** Reads the item that would be the next of `list`. */
static bool read_item(loader *self, const group *rows, const rc_slot *slot, rowcast_list *list)
{
    const rowcast_field *field = slot->field;
    if (slot->name && field->flags & ROWCAST_FIELD_LENGTH && list->count == field->length[1])
        return rc_save_refuse(self->save, slot, ROWCAST_CODE_CHECK,
                              "there is room for only %zu elements", field->length[1]);
    char *item = memset(rc_item_at(slot, list, list->count), 0, slot->inner->size);
    if (slot->kind == ROWCAST_LIST)
        rc_items_of(list)->ids[list->count] = (uint64_t)rows->key.integer;
    else if (!rc_leaf_store(self->save, rc_slot_key(slot), rows->key, item))
        return false;
    rc_part element = rc_part_at(slot, list, list->count);
    return (element.slot->optional ? read_or_start : read_value)(self, rows, element);
}

static void leave_out(loader *self, const group *rows, const rc_slot *slot, rc_strays *strays)
{
    warn(self, rows, slot, LEFT_OUT);
    note_stray(self->save, &strays->left_out, our_step(rows), rc_text_of(""));
}

/** Reads a list or map that has rows below it. Its run has a group for each step that is a key. */
static bool read_items(loader *self, const group *parent, const rc_slot *slot, rowcast_list *list)
{
    rowcast_save *save = self->save;
    size_t base = self->groups.size;
    rc_strays strays = {0};
    for (group rows = before_first(parent); advance(&rows);) {
        if (find_key(save, slot, &rows))
            rc_save_got(save, rc_buffer_append(&self->groups, &rows, sizeof rows));
        else
            leave_out(self, &rows, NULL, &strays);
    }
    size_t count = (self->groups.size - base) / sizeof(group);
    const rc_keyed *keys = order_items(self, slot, base, count);
    rc_items *head = keys ? rc_items_new(save, slot, list, count) : NULL;
    for (size_t i = 0; head && i < count;) {
        group rows = run_at(self, base)[keys[i].position];
        while (++i < count && rc_keyed_compare(&keys[i - 1], &keys[i]) == 0) {
            group other =
                choose(self, rc_slot_element(slot), &rows, run_at(self, base)[keys[i].position]);
            if (other.ours)
                note_stray(save, &strays.spellings, step_of(&other), our_step(&other));
        }
        if (rows.ours)
            rename_rows(save, &rows);
        if (slot->kind == ROWCAST_LIST)
            head->next_id = (uint64_t)rows.key.integer + 1;
        size_t mark = save->undo.size;
        if (read_item(self, &rows, slot, list)) {
            list->count++;
        } else {
            rc_undo_revert(save, mark);
            leave_out(self, &rows, slot, &strays);
        }
    }
    if (head)
        head->strays = strays;
    self->groups.size = base;
    return head != NULL;
}

/* Any value -------------------------------------------------------------------------------- */

static bool has_shape_of(const rc_slot *slot, const group *rows)
{
    if (!rows->is_own)
        return !rc_slot_is_leaf(slot);
    const rc_log_entry *row = rows->rows.first;
    if (rc_slot_is_leaf(slot))
        return row->kind != RC_ROW_NULL && row->kind != RC_ROW_BLOB;
    return row->kind == RC_ROW_BLOB && !row->bits && slot->kind != ROWCAST_UNION;
}

/** Reads a value into cleared memory, or leaves a complaint. */
static bool read_value(loader *self, const group *rows, rc_part into)
{
    rowcast_save *save = self->save;
    const rc_slot *slot = into.slot;
    if (rows->depth > RC_MAX_DEPTH)
        return rc_save_refuse(save, slot, ROWCAST_CODE_LIMIT, RC_TOO_DEEP);
    if (!has_shape_of(slot, rows))
        return (slot->optional && rows->is_own && rows->rows.first->kind == RC_ROW_NULL) ||
               rc_save_refuse(save, slot, ROWCAST_CODE_VALUE, "what is stored is no %s",
                              slot->type->name);
    void *inside = slot->optional ? rc_tree_open(save, slot, into.whole) : into.whole;
    if (!inside)
        return false;
    rc_datum datum = rc_entry_datum(rows->rows.first);
    if (rc_slot_is_leaf(slot))
        return rc_leaf_read(save, slot, &datum, inside) ||
               (slot->kind == ROWCAST_FLAGS && read_known_flags(self, rows, slot, inside));
    if (slot->kind == ROWCAST_UNION)
        return read_union(self, rows, slot, inside);
    return (rc_slot_has_items(slot) ? rows->is_own || read_items(self, rows, slot, inside)
                                    : read_parts(self, rows, slot, inside)) &&
           rc_save_check(save, slot, inside);
}

bool rc_save_load(rowcast_save *save, rc_log_span rows, void *view, rowcast_report *report)
{
    loader self = {save, {.heap = save->heap}, report};
    save->listening = false;
    bool loaded = read_parts(&self, &(group){.rows = rows}, save->root, view);
    rc_buffer_free(&self.groups);
    return loaded && !save->out_of_memory;
}

bool rc_save_claims_any(const rowcast_save *save, rc_log_span rows)
{
    const group top = {.rows = rows};
    for (group field = before_first(&top); advance(&field);)
        if (find_name(save->root, &field))
            return true;
    return false;
}

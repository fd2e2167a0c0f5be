/* From a file's rows to a state, under a schema that may not be the one that wrote them. */
#include "save/load.h"

#include "base/number.h"
#include "save/leaf.h"
#include "save/tree.h"

/* Ids stop well short of the 18 digits that can be scanned, so that the next one can be too. */
#define HIGHEST_ID INT64_C(99999999999999999)
#define LONGEST_NUMBER 20

/** The one row that ends with a step, or else all the rows that lie below that step. */
typedef struct group {
    rc_log_span rows;
    uint32_t start; /**< Of the step, in each row's path. */
    uint32_t end;
    bool is_own;
    bool is_renamed; /**< We would spell the step in another way. */
    rowcast_key key; /**< In a list or map. */
} group;

typedef struct loader {
    rc_save_state *state;
    rc_buffer groups; /**< A stack, with a run for each value on the way down. It moves. */
    rc_fault fault;
    rowcast_report *report;
} loader;

static bool read_value(loader *self, const rc_slot *slot, const group *rows, void *whole,
                       size_t depth);

/* Groups ----------------------------------------------------------------------------------- */

static rc_text step_of(const group *rows)
{
    return (rc_text){rows->rows.first->path + rows->start, rows->end - rows->start};
}

/** Takes the next group from those below `parent`, which start at `*next`. */
RC_ALWAYS_INLINE group take_group(const group *parent, rc_log_entry **next)
{
    const rc_log_entry *first = *next;
    uint32_t start = parent->end + 1;
    uint32_t end = start;
    while (end < first->path_length && first->path[end] != '/')
        end++;
    group rows = {{*next, rc_entry_next(first)}, start, end, .is_own = end == first->path_length};
    while (!rows.is_own && rows.rows.end != parent->rows.end && rows.rows.end->path_length > end &&
           memcmp(rows.rows.end->path + start, first->path + start, end + 1 - start) == 0)
        rows.rows.end = rc_entry_next(rows.rows.end);
    *next = rows.rows.end;
    return rows;
}

/** Where the groups below `parent` start. */
static rc_log_entry *first_below(const group *parent)
{
    return parent->is_own ? parent->rows.end : parent->rows.first;
}

static group *group_at(const loader *self, size_t position)
{
    return (group *)(void *)self->groups.data + position;
}

static size_t group_count(const loader *self)
{
    return self->groups.size / sizeof(group);
}

/** Of two groups for one value, which counts: our own spelling, and then the shape that it needs.
 */
static bool is_better(const rc_slot *slot, const group *rows, const group *other)
{
    if (rows->is_renamed != other->is_renamed)
        return other->is_renamed;
    return rows->is_own != other->is_own && rows->is_own == rc_slot_is_leaf(slot);
}

/** Logs that the rows move to the place at hand, from its sibling whose path `start` bytes share.
 */
static bool move_here(rc_save_state *state, const group *rows, size_t start)
{
    rc_buffer *path = &state->text;
    for (const rc_log_entry *row = rows->rows.first; row != rows->rows.end;
         row = rc_entry_next(row)) {
        for (int is_new = 0; is_new < 2; is_new++) {
            rc_text rest = rc_text_after(rc_entry_path(row), is_new ? rows->end : rows->start);
            path->size = 0;
            if (!rc_buffer_append(path, state->path.data, is_new ? state->path.size - 1 : start) ||
                !rc_buffer_append(path, rest.data, rest.length) ||
                !rc_log_add(&state->log, (rc_text){path->data, path->size},
                            is_new ? rc_entry_datum(row) : (rc_datum){.kind = RC_ENTRY_DROP}))
                return rc_save_got(state, false);
        }
    }
    return true;
}

/** Goes down by the step as we spell it. */
static bool enter(rc_save_state *state, rc_text step, const group *rows)
{
    size_t start = state->path.size;
    return rc_save_enter(state, step) && (!rows->is_renamed || move_here(state, rows, start));
}

/* What does not fit ------------------------------------------------------------------------ */

/** Reports the state's complaint about the place at hand. False if it was a lack of memory. */
static bool warn(loader *self, const rc_slot *slot, const char *outcome)
{
    rc_save_state *state = self->state;
    if (state->why.status == ROWCAST_ERROR_MEMORY)
        return false;
    bool is_deeper = state->why.culprit && slot && state->why.culprit != slot->field;
    state->path.data[state->path.size - 1] = '\0';
    self->fault.code = state->why.code;
    self->fault.field = state->path.data;
    rc_report_add(self->report, &self->fault, "%s%s%s; %s",
                  is_deeper ? state->why.culprit->name : "", is_deeper ? ": " : "", state->why.text,
                  outcome);
    state->path.data[state->path.size - 1] = '/';
    return true;
}

/** Warns that some rows below the place at hand are not read, for the state's complaint. */
static bool pass_over(loader *self, const group *rows)
{
    rc_save_depth depth = rc_save_here(self->state);
    bool warned = self->state->why.status != ROWCAST_ERROR_MEMORY &&
                  rc_save_enter(self->state, step_of(rows)) &&
                  warn(self, NULL, "it is left out, and stays in the file");
    rc_save_return(self->state, depth);
    return warned;
}

static bool note_misshapen(rc_save_state *state)
{
    rc_dict_entry *entry = rc_dict_put(&state->misshapen, &state->notes, rc_save_path(state));
    if (entry)
        entry->value = state;
    return rc_save_got(state, entry);
}

/** Leaves the better of two groups for one value in `kept`. */
static bool choose(loader *self, const rc_slot *slot, group *kept, group other)
{
    if (is_better(slot, &other, kept)) {
        group worse = *kept;
        *kept = other;
        other = worse;
    }
    if (rc_text_equal(step_of(kept), step_of(&other)))
        return true;
    rc_save_refuse(self->state, NULL, ROWCAST_CODE_DUPLICATE, "the file also has this value as %s",
                   rc_quote(step_of(kept)).text);
    return pass_over(self, &other);
}

/** Reads a value that has a default to fall back on. */
static bool read_or_start(loader *self, const rc_slot *slot, const group *rows, void *whole,
                          size_t depth)
{
    rc_save_state *state = self->state;
    size_t mark = rc_undo_mark(&state->undo);
    rc_save_depth here = rc_save_here(state);
    if (RC_LIKELY(read_value(self, slot, rows, whole, depth)))
        return true;
    rc_undo_revert(&state->undo, mark);
    rc_save_return(state, here);
    memset(whole, 0, slot->whole->size);
    /* If there is no default either, the first complaint is the one to pass on. */
    rc_save_complaint first = state->why;
    bool started =
        first.status != ROWCAST_ERROR_MEMORY && rc_tree_copy(state, slot, NULL, whole, depth);
    if (state->why.status != ROWCAST_ERROR_MEMORY)
        state->why = first;
    return started && warn(self, slot, "it reads as the default, and stays in the file") &&
           (rc_slot_is_leaf(slot) || slot->optional || note_misshapen(state));
}

/* Structs, arrays and unions --------------------------------------------------------------- */

/** The id or position that a step spells, or -1. */
static int64_t number_of(rc_text step)
{
    int64_t number = -1;
    const char *end = step.data + step.length;
    return rc_scan_integer(step.data, end, &number) == end && step.data[0] != '-' &&
                   number <= HIGHEST_ID
               ? number
               : -1;
}

/** The field or member that a group names, or a negative number. */
static int position_of(const rc_slot *slot, group *rows)
{
    const rowcast_type *type = slot->type;
    rc_text step = step_of(rows);
    int position = rc_names_find_exact(slot->names, step);
    if (position >= 0 && slot->kind == ROWCAST_STRUCT && !type->fields[position].names)
        return position;
    position = rc_names_find(slot->names, step);
    if (position >= 0)
        rows->is_renamed =
            !rc_text_is(step, slot->kind == ROWCAST_UNION ? type->members[position].name
                                                          : type->fields[position].name);
    return position;
}

static const rc_slot *part_of(const rc_slot *slot, size_t position)
{
    return slot->kind == ROWCAST_ARRAY ? rc_slot_element(slot) : rc_slot_field(slot, position);
}

/** Fills a run of `count` groups from `base` on, one for each field or element. */
static bool find_parts(loader *self, const rc_slot *slot, const group *parent, size_t base,
                       size_t count)
{
    bool is_array = slot->kind == ROWCAST_ARRAY;
    for (rc_log_entry *next = first_below(parent); next != parent->rows.end;) {
        group rows = take_group(parent, &next);
        int64_t position = is_array ? number_of(step_of(&rows)) : position_of(slot, &rows);
        if ((uint64_t)position < count) {
            group *kept = group_at(self, base + (size_t)position);
            if (!kept->rows.first)
                *kept = rows;
            else if (!choose(self, part_of(slot, (size_t)position), kept, rows))
                return false;
        } else if (is_array) {
            rc_save_refuse(self->state, NULL, ROWCAST_CODE_VALUE, "%s has no such element",
                           slot->type->name);
            if (!pass_over(self, &rows) || !note_misshapen(self->state))
                return false;
        }
    }
    return true;
}

static bool read_parts(loader *self, const rc_slot *slot, const group *parent, char *inside,
                       size_t depth)
{
    rc_save_state *state = self->state;
    const rowcast_type *type = slot->type;
    bool is_array = slot->kind == ROWCAST_ARRAY;
    size_t count = is_array ? type->length : type->field_count;
    size_t base = group_count(self);
    group *run = rc_buffer_extend(&self->groups, count * sizeof *run);
    if (!rc_save_got(state, run))
        return false;
    for (size_t i = 0; i < count; i++)
        run[i].rows.first = NULL;
    bool read = find_parts(self, slot, parent, base, count);
    rc_save_depth here = rc_save_here(state);
    for (size_t i = 0; read && i < count; i++) {
        group rows = *group_at(self, base + i);
        char *whole = inside + (is_array ? i * slot->inner->size : type->fields[i].offset);
        if (rows.rows.first)
            read = enter(state, rows.is_renamed ? rc_text_of(type->fields[i].name) : step_of(&rows),
                         &rows) &&
                   read_or_start(self, part_of(slot, i), &rows, whole, depth + 1);
        else
            read = rc_tree_copy(state, part_of(slot, i), NULL, whole, depth + 1);
        rc_save_return(state, here);
    }
    self->groups.size = base * sizeof(group);
    return read;
}

static bool read_union(loader *self, const rc_slot *slot, const group *parent, rowcast_union *held,
                       size_t depth)
{
    group chosen = {0};
    group rows = {0};
    int member = RC_NO_NAME;
    for (rc_log_entry *next = parent->rows.first; next != parent->rows.end;) {
        rows = take_group(parent, &next);
        int position = position_of(slot, &rows);
        if (position >= 0 && member < 0) {
            member = position;
            chosen = rows;
        } else if (position >= 0) {
            group kept = chosen;
            if (!choose(self, slot, &chosen, rows))
                return false;
            member = chosen.rows.first == kept.rows.first ? member : position;
        }
    }
    if (member < 0)
        return rc_save_refuse(self->state, slot, ROWCAST_CODE_VALUE, "%s is not a member of %s",
                              rc_quote(step_of(&rows)).text, slot->type->name);
    const rc_slot *box_slot = slot->cases[member]->slots;
    void *box = rc_tree_box(self->state, box_slot->type, (void *)&held->value);
    held->kind = member;
    return box && enter(self->state, rc_text_of(slot->type->members[member].name), &chosen) &&
           read_value(self, box_slot, &chosen, box, depth + 1);
}

/* Lists and maps --------------------------------------------------------------------------- */

static bool hide(rc_save_state *state, rc_buffer *hidden, rc_text step)
{
    return rc_save_got(state, rc_log_add(hidden, step, (rc_datum){.kind = RC_ENTRY_ERASE}));
}

static bool read_key(rc_save_state *state, const rc_slot *slot, group *rows)
{
    rc_text step = step_of(rows);
    if (slot->kind == ROWCAST_LIST) {
        rows->key.integer = number_of(step);
        return rows->key.integer >= 0 ||
               rc_save_refuse(state, slot, ROWCAST_CODE_VALUE, "a list's elements go by numbers");
    }
    if (!rc_key_of_step(state, rc_slot_key(slot), step, &rows->key))
        return false;
    rc_text ours = rc_step_of_key(state, rc_slot_key(slot), rows->key);
    rows->is_renamed = ours.data && !rc_text_equal(ours, step);
    return ours.data != NULL;
}

/** Pushes a group for each step that is a key. */
static bool find_items(loader *self, const rc_slot *slot, const group *parent, rc_buffer *hidden)
{
    rc_save_state *state = self->state;
    for (rc_log_entry *next = first_below(parent); next != parent->rows.end;) {
        group rows = take_group(parent, &next);
        if (read_key(state, slot, &rows)
                ? !rc_save_got(state, rc_buffer_append(&self->groups, &rows, sizeof rows))
                : !pass_over(self, &rows) || !hide(state, hidden, step_of(&rows)))
            return false;
    }
    return true;
}

static const rowcast_type *key_type_of(const rc_slot *slot)
{
    return slot->kind == ROWCAST_MAP ? rc_slot_key(slot)->type : &rc_scalar_types[ROWCAST_I64];
}

/** Lists the groups from `base` on in the order of their keys, or gives NULL. */
static const rc_keyed *order_items(const loader *self, const rc_slot *slot, size_t base)
{
    size_t count = group_count(self) - base;
    rc_keyed *keys = RC_NEW(&self->state->scratch, rc_keyed, count);
    if (!rc_save_got(self->state, keys))
        return NULL;
    /* Numbers that are in the order of their text mostly need only be sorted by their length. */
    size_t longest = rc_is_integer_kind(key_type_of(slot)->kind) ? LONGEST_NUMBER : 0;
    size_t starts[LONGEST_NUMBER + 2] = {0};
    const group *run = group_at(self, base);
    for (size_t i = 0; i < count; i++)
        starts[RC_MIN(run[i].end - run[i].start, longest) + 1]++;
    for (size_t length = 0; length < longest; length++)
        starts[length + 1] += starts[length];
    for (size_t i = 0; i < count; i++)
        keys[starts[RC_MIN(run[i].end - run[i].start, longest)]++] =
            (rc_keyed){run[i].key, base + i};
    rc_keyed_sort(key_type_of(slot), keys, count);
    return keys;
}

/** Reads the item at the place at hand into the next position of `list`, or says why not. */
static bool read_item(loader *self, const rc_slot *slot, const group *rows, rowcast_list *list,
                      size_t depth)
{
    const rc_slot *element = rc_slot_element(slot);
    const rowcast_field *field = slot->field;
    if (slot->name && field->flags & ROWCAST_FIELD_LENGTH && list->count == field->length[1])
        return rc_save_refuse(self->state, slot, ROWCAST_CODE_CHECK,
                              "there is room for only %zu elements", field->length[1]);
    char *item = memset(rc_item_at(slot, list->items, list->count), 0, slot->inner->size);
    if (slot->kind == ROWCAST_LIST)
        rc_items_of(list)->ids[list->count] = (uint64_t)rows->key.integer;
    else if (!rc_leaf_store(self->state, rc_slot_key(slot), rows->key, item))
        return false;
    bool read = (element->optional ? read_or_start : read_value)(self, element, rows,
                                                                 item + element->start, depth + 1);
    list->count += read;
    return read;
}

/** Adds an item to `list`, or else hides it. */
static bool add_item(loader *self, const rc_slot *slot, const group *rows, rowcast_list *list,
                     rc_buffer *hidden, size_t depth)
{
    rc_save_state *state = self->state;
    rc_save_depth parent = rc_save_here(state);
    rc_text step =
        rows->is_renamed ? rc_step_of_key(state, rc_slot_key(slot), rows->key) : step_of(rows);
    bool added = step.data && enter(state, step, rows);
    rc_save_depth here = rc_save_here(state);
    size_t mark = rc_undo_mark(&state->undo);
    if (added && !read_item(self, slot, rows, list, depth)) {
        rc_undo_revert(&state->undo, mark);
        rc_save_return(state, here);
        added = warn(self, slot, "it is left out, and stays in the file") &&
                hide(state, hidden, rc_text_after(rc_save_path(state), parent.path));
    }
    rc_save_return(state, parent);
    return added;
}

static bool add_items(loader *self, const rc_slot *slot, size_t base, rowcast_list *list,
                      rc_buffer *hidden, size_t depth)
{
    size_t count = group_count(self) - base;
    const rc_keyed *keys = order_items(self, slot, base);
    list->items = keys ? rc_items_new(self->state, slot, count) : NULL;
    if (!list->items)
        return false;
    if (slot->kind == ROWCAST_LIST)
        rc_items_of(list)->next_id = (uint64_t)keys[count - 1].key.integer + 1;
    for (size_t i = 0; i < count;) {
        group rows = *group_at(self, keys[i].position);
        while (++i < count && rc_key_compare(key_type_of(slot), keys[i].key, rows.key) == 0)
            if (!choose(self, rc_slot_element(slot), &rows, *group_at(self, keys[i].position)))
                return false;
        if (!add_item(self, slot, &rows, list, hidden, depth))
            return false;
    }
    return true;
}

static bool read_items(loader *self, const rc_slot *slot, const group *parent, rowcast_list *list,
                       size_t depth)
{
    size_t base = group_count(self);
    rc_buffer hidden = {.heap = self->state->heap};
    bool read = find_items(self, slot, parent, &hidden) &&
                (group_count(self) == base || add_items(self, slot, base, list, &hidden, depth)) &&
                rc_items_hide(self->state, slot, list, rc_log_entries(&hidden));
    self->groups.size = base * sizeof(group);
    rc_buffer_free(&hidden);
    return read;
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

static bool read_value(loader *self, const rc_slot *slot, const group *rows, void *whole,
                       size_t depth)
{
    rc_save_state *state = self->state;
    if (depth > RC_MAX_DEPTH)
        return rc_save_refuse(state, slot, ROWCAST_CODE_LIMIT, RC_TOO_DEEP);
    if (!has_shape_of(slot, rows))
        return (slot->optional && rows->is_own && rows->rows.first->kind == RC_ROW_NULL) ||
               rc_save_refuse(state, slot, ROWCAST_CODE_VALUE, "what is stored is no %s",
                              slot->type->name);
    void *inside = slot->optional ? rc_tree_open(state, slot, whole) : whole;
    if (!inside || rc_slot_is_leaf(slot))
        return inside && rc_leaf_read(state, slot, rc_entry_datum(rows->rows.first), inside);
    if (slot->kind == ROWCAST_UNION)
        return read_union(self, slot, rows, inside, depth);
    return (slot->kind == ROWCAST_LIST || slot->kind == ROWCAST_MAP
                ? read_items(self, slot, rows, inside, depth)
                : read_parts(self, slot, rows, inside, depth)) &&
           rc_save_check(state, slot, inside);
}

/** All rows, as a group whose step ends just before their paths start. */
static group top_of(rc_log_span rows)
{
    return (group){.rows = rows, .end = UINT32_MAX};
}

bool rc_save_load(rc_save_state *state, const rc_slot *root, rc_log_span rows, void *view,
                  const char *file, rowcast_report *report)
{
    loader self = {
        state,
        {.heap = state->heap},
        {.severity = ROWCAST_WARNING, .place = {.file = file}, .table = root->type->name},
        report};
    group top = top_of(rows);
    state->misshapen = (rc_dict){0};
    rc_arena_free(&state->notes);
    bool loaded = read_parts(&self, root, &top, view, 0);
    rc_buffer_free(&self.groups);
    return loaded;
}

bool rc_save_claims_any(const rc_slot *root, rc_log_span rows)
{
    group top = top_of(rows);
    for (rc_log_entry *next = rows.first; next != rows.end;) {
        group field = take_group(&top, &next);
        if (position_of(root, &field) >= 0)
            return true;
    }
    return false;
}

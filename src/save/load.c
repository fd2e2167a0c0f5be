/* From a file's rows to a state, under a schema that may not be the one that wrote them. */
#include "save/load.h"

#include "save/leaf.h"
#include "save/loader.h"
#include "save/tree.h"

bool rc_group_read_or_start(rc_save_loader *self, const rc_slot *slot, const rc_row_group *rows,
                            void *whole, size_t depth)
{
    rc_save_state *state = self->state;
    size_t mark = rc_undo_mark(&state->undo);
    rc_save_depth here = rc_save_here(state);
    if (RC_LIKELY(rc_group_read(self, slot, rows, whole, depth)))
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
    return started && rc_save_warn(self, slot, "it reads as the default, and stays in the file") &&
           (rc_slot_is_leaf(slot) || slot->optional || rc_save_note_misshapen(state));
}

/* Structs, arrays and unions --------------------------------------------------------------- */

/** The field or member that a group names, or a negative number. */
static int position_of(const rc_slot *slot, rc_row_group *rows)
{
    const rowcast_type *type = slot->type;
    rc_text step = rc_group_step(rows);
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
static bool find_parts(rc_save_loader *self, const rc_slot *slot, const rc_row_group *parent,
                       size_t base, size_t count)
{
    bool is_array = slot->kind == ROWCAST_ARRAY;
    for (rc_log_entry *next = rc_group_first(parent); next != parent->rows.end;) {
        rc_row_group rows;
        rc_group_take(parent, &next, &rows);
        int64_t position =
            is_array ? rc_step_number(rc_group_step(&rows)) : position_of(slot, &rows);
        if ((uint64_t)position < count) {
            rc_row_group *kept = rc_group_at(self, base + (size_t)position);
            if (!kept->rows.first)
                *kept = rows;
            else if (!rc_group_choose(self, part_of(slot, (size_t)position), kept, rows))
                return false;
        } else if (is_array) {
            rc_save_refuse(self->state, NULL, ROWCAST_CODE_VALUE, "%s has no such element",
                           slot->type->name);
            if (!rc_group_pass_over(self, &rows) || !rc_save_note_misshapen(self->state))
                return false;
        }
    }
    return true;
}

static bool read_parts(rc_save_loader *self, const rc_slot *slot, const rc_row_group *parent,
                       char *inside, size_t depth)
{
    rc_save_state *state = self->state;
    const rowcast_type *type = slot->type;
    bool is_array = slot->kind == ROWCAST_ARRAY;
    size_t count = is_array ? type->length : type->field_count;
    size_t base = rc_group_count(self);
    rc_row_group *run = rc_buffer_extend(&self->groups, count * sizeof *run);
    if (!rc_save_got(state, run))
        return false;
    for (size_t i = 0; i < count; i++)
        run[i].rows.first = NULL;
    bool read = find_parts(self, slot, parent, base, count);
    rc_save_depth here = rc_save_here(state);
    for (size_t i = 0; read && i < count; i++) {
        rc_row_group rows = *rc_group_at(self, base + i);
        char *whole = inside + (is_array ? i * slot->inner->size : type->fields[i].offset);
        if (rows.rows.first &&
            rc_group_read_quickly(state, part_of(slot, i), &rows, whole, depth + 1))
            continue;
        if (rows.rows.first)
            read = rc_group_enter(state,
                                  rows.is_renamed ? rc_text_of(type->fields[i].name)
                                                  : rc_group_step(&rows),
                                  &rows) &&
                   rc_group_read_or_start(self, part_of(slot, i), &rows, whole, depth + 1);
        else
            read = rc_tree_copy(state, part_of(slot, i), NULL, whole, depth + 1);
        rc_save_return(state, here);
    }
    self->groups.size = base * sizeof(rc_row_group);
    return read;
}

static bool read_union(rc_save_loader *self, const rc_slot *slot, const rc_row_group *parent,
                       rowcast_union *held, size_t depth)
{
    rc_row_group chosen = {0};
    rc_row_group rows = {0};
    int member = RC_NO_NAME;
    for (rc_log_entry *next = parent->rows.first; next != parent->rows.end;) {
        rc_group_take(parent, &next, &rows);
        int position = position_of(slot, &rows);
        if (position >= 0 && member < 0) {
            member = position;
            chosen = rows;
        } else if (position >= 0) {
            rc_row_group kept = chosen;
            if (!rc_group_choose(self, slot, &chosen, rows))
                return false;
            member = chosen.rows.first == kept.rows.first ? member : position;
        }
    }
    if (member < 0)
        return rc_save_refuse(self->state, slot, ROWCAST_CODE_VALUE, "%s is not a member of %s",
                              rc_quote(rc_group_step(&rows)).text, slot->type->name);
    const rc_slot *box_slot = slot->cases[member]->slots;
    void *box = rc_tree_box(self->state, box_slot->type, (void *)&held->value);
    held->kind = member;
    return box &&
           rc_group_enter(self->state, rc_text_of(slot->type->members[member].name), &chosen) &&
           rc_group_read(self, box_slot, &chosen, box, depth + 1);
}

/* Any value -------------------------------------------------------------------------------- */

static bool has_shape_of(const rc_slot *slot, const rc_row_group *rows)
{
    if (!rows->is_own)
        return !rc_slot_is_leaf(slot);
    const rc_log_entry *row = rows->rows.first;
    if (rc_slot_is_leaf(slot))
        return row->kind != RC_ROW_NULL && row->kind != RC_ROW_BLOB;
    return row->kind == RC_ROW_BLOB && !row->bits && slot->kind != ROWCAST_UNION;
}

bool rc_group_read(rc_save_loader *self, const rc_slot *slot, const rc_row_group *rows, void *whole,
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
    if (!inside)
        return false;
    if (rc_slot_is_leaf(slot)) {
        rc_datum datum = rc_entry_datum(rows->rows.first);
        return rc_leaf_read(state, slot, datum, inside) ||
               (slot->kind == ROWCAST_FLAGS && rc_save_read_known_flags(self, slot, datum, inside));
    }
    if (slot->kind == ROWCAST_UNION)
        return read_union(self, slot, rows, inside, depth);
    return (slot->kind == ROWCAST_LIST || slot->kind == ROWCAST_MAP
                ? rc_group_read_items(self, slot, rows, inside, depth)
                : read_parts(self, slot, rows, inside, depth)) &&
           rc_save_check(state, slot, inside);
}

/** All rows, as a group whose step ends just before their paths start. */
static rc_row_group top_of(rc_log_span rows)
{
    return (rc_row_group){.rows = rows, .end = UINT32_MAX};
}

bool rc_save_load(rc_save_state *state, const rc_slot *root, rc_log_span rows, void *view,
                  const char *file, rowcast_report *report)
{
    rc_save_loader self = {
        state,
        {.heap = state->heap},
        {.severity = ROWCAST_WARNING, .place = {.file = file}, .table = root->type->name},
        report};
    rc_row_group top = top_of(rows);
    state->misshapen = (rc_dict){0};
    rc_arena_free(&state->notes);
    bool loaded = read_parts(&self, root, &top, view, 0);
    rc_buffer_free(&self.groups);
    return loaded;
}

bool rc_save_claims_any(const rc_slot *root, rc_log_span rows)
{
    rc_row_group top = top_of(rows);
    for (rc_log_entry *next = rows.first; next != rows.end;) {
        rc_row_group field;
        rc_group_take(&top, &next, &field);
        if (position_of(root, &field) >= 0)
            return true;
    }
    return false;
}

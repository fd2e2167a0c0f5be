/* Finding the refs and `@file` checks in a table's records, at any depth. */
#include "live/needs.h"

typedef struct search {
    rc_needs *needs;
    rc_arena *arena;
    rc_arena scratch;
    rc_dict seen; /**< Shapes, since a struct may hold itself. */
} search;

static bool search_shape(search *self, const rc_shape *shape);

static bool search_slot(search *self, const rc_slot *slot)
{
    self->needs->names_files |= slot->field && slot->field->file;
    if (slot->kind == ROWCAST_REF) {
        rc_target *target = RC_NEW(self->arena, rc_target, 1);
        if (!target)
            return false;
        *target = (rc_target){self->needs->targets, slot->type->table};
        self->needs->targets = target;
    }
    for (size_t i = 0; slot->cases && i < slot->type->member_count; i++)
        if (!search_shape(self, slot->cases[i]))
            return false;
    return !slot->inner || search_shape(self, slot->inner);
}

static bool search_shape(search *self, const rc_shape *shape)
{
    rc_dict_entry *entry = rc_dict_put(&self->seen, &self->scratch, RC_BYTES_OF(shape));
    if (!entry || entry->value)
        return entry != NULL;
    entry->value = self;
    for (size_t i = 0; i < shape->count; i++)
        if (!search_slot(self, &shape->slots[i]))
            return false;
    return true;
}

rc_needs *rc_needs_of(const rc_plan *plan, rc_arena *arena)
{
    rc_needs *needs = RC_NEW(arena, rc_needs, plan->schema->table_count + 1);
    for (size_t i = 0; needs && i < plan->schema->table_count; i++) {
        search self = {.needs = &needs[i], .arena = arena, .scratch.heap = arena->heap};
        if (!search_shape(&self, plan->tables[i].shape))
            needs = NULL;
        rc_arena_free(&self.scratch);
    }
    return needs;
}

void rc_needs_spread(const rc_needs *needs, size_t count, bool *marked)
{
    for (bool spreads = true; spreads;) {
        spreads = false;
        for (size_t i = 0; i < count; i++)
            for (const rc_target *each = needs[i].targets; each && !marked[i]; each = each->next)
                if (marked[each->table])
                    spreads = marked[i] = true;
    }
}

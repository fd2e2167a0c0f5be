/* Finding the refs and `@file` checks in a record, at any depth. */
#include "db/load.h"

/** A list takes the place of recursion, since types can form long chains. */
typedef struct search {
    rc_arena arena;
    rc_dict seen;
    rc_buffer types; /**< Those still to look into. */
} search;

static void meet(search *self, const rowcast_type *type)
{
    if (!type || type->kind < ROWCAST_REF || rc_dict_get(&self->seen, RC_BYTES_OF(type)))
        return;
    rc_dict_entry *entry = rc_dict_put(&self->seen, &self->arena, RC_BYTES_OF(type));
    if (entry && rc_buffer_append(&self->types, &type, sizeof(void *)))
        entry->value = self;
    else
        self->types.failed = true;
}

bool rc_needs_find(rc_needs *needs, const rowcast_type *record, bool past_refs, rc_arena *arena)
{
    search self = {.arena.heap = arena->heap, .types.heap = arena->heap};
    for (meet(&self, record); self.types.size && !self.types.failed;) {
        self.types.size -= sizeof(void *);
        const rowcast_type *type = rc_pointer_load(self.types.data + self.types.size);
        if (type->kind == ROWCAST_REF) {
            struct rc_target *target = RC_NEW(arena, struct rc_target, 1);
            if (target)
                *target = (struct rc_target){needs->targets, type->table};
            needs->targets = target;
            self.types.failed = !target;
        }
        if (type->kind != ROWCAST_REF || past_refs)
            meet(&self, type->element);
        for (size_t i = 0; i < type->field_count; i++) {
            needs->names_files |= type->fields[i].file != NULL;
            meet(&self, type->fields[i].type);
        }
        for (size_t i = 0; i < type->member_count; i++)
            meet(&self, type->members[i].type);
    }
    bool is_complete = !self.types.failed;
    rc_buffer_free(&self.types);
    rc_arena_free(&self.arena);
    return is_complete;
}

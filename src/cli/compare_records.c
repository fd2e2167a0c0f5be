/* The innermost values in which two records differ, with their paths. */
#include "cli/compare.h"
#include "record/value.h"
#include "write/json.h"

typedef struct walk {
    rc_buffer path;
    rc_value_change_fn *changed;
    void *context;
} walk;

/** Tells of the differences between two values that are not equal. Either may be NULL. */
static void descend(walk *state, const rowcast_type *type, const void *old, const void *new);

static void descend_fields(walk *state, const rowcast_type *type, const void *old, const void *new)
{
    size_t length = state->path.size;
    for (size_t i = 0; i < type->field_count; i++) {
        const rowcast_field *f = &type->fields[i];
        if (rc_value_equal(f->type, rc_field_at(old, f->offset), rc_field_at(new, f->offset)))
            continue;
        if (length)
            rc_append_byte(&state->path, '.');
        rc_append_text(&state->path, rc_text_of(f->name));
        descend(state, f->type, rc_field_at(old, f->offset), rc_field_at(new, f->offset));
        state->path.size = length;
    }
}

/** Which of two entries of a map comes first. One that is NULL comes last. */
static int order_entries(const rowcast_field *key, const void *old, const void *new)
{
    if (!old || !new)
        return old ? -1 : 1;
    rowcast_key first;
    rowcast_key second;
    rc_key_load(key->type, rc_field_at(old, key->offset), &first);
    rc_key_load(key->type, rc_field_at(new, key->offset), &second);
    return rc_key_compare(key->type, first, second);
}

/** Pairs the elements of lists by position, and the entries of maps by key. */
static void descend_items(walk *state, const rowcast_type *type, rowcast_list old, rowcast_list new)
{
    const rowcast_type *item = type->element;
    const rowcast_field *key = type->kind == ROWCAST_MAP ? &item->fields[0] : NULL;
    rowcast_field value = key ? item->fields[1] : (rowcast_field){.type = item};
    size_t length = state->path.size;
    for (size_t i = 0, j = 0; i < old.count || j < new.count;) {
        const void *first = i < old.count ? rc_field_at(old.items, i * item->size) : NULL;
        const void *second = j < new.count ? rc_field_at(new.items, j * item->size) : NULL;
        int order = key ? order_entries(key, first, second) : 0;
        const void *before = order <= 0 ? rc_field_at(first, value.offset) : NULL;
        const void *after = order >= 0 ? rc_field_at(second, value.offset) : NULL;
        if (!rc_value_equal(value.type, before, after)) {
            rc_append_byte(&state->path, '[');
            if (key)
                rc_write_json(&state->path, key->type,
                              rc_field_at(before ? first : second, key->offset));
            else
                rc_buffer_printf(&state->path, "%zu", i);
            rc_append_byte(&state->path, ']');
            descend(state, value.type, before, after);
            state->path.size = length;
        }
        i += order <= 0;
        j += order >= 0;
    }
}

/** Descends if both values have the same shape. */
static bool descend_alike(walk *state, const rowcast_type *type, const void *old, const void *new)
{
    const rowcast_union *old_union = old;
    const rowcast_union *new_union = new;
    switch (type->kind) {
    case ROWCAST_STRUCT: descend_fields(state, type, old, new); return true;
    case ROWCAST_UNION:
        if (old_union->kind != new_union->kind)
            return false;
        descend_fields(state, type->members[old_union->kind].type, old_union->value,
                       new_union->value);
        return true;
    case ROWCAST_MAP:
    case ROWCAST_LIST:
    case ROWCAST_ARRAY:
        if (type->kind != ROWCAST_MAP &&
            rc_elements(type, old).count != rc_elements(type, new).count)
            return false;
        descend_items(state, type, rc_elements(type, old), rc_elements(type, new));
        return true;
    case ROWCAST_OPTIONAL:
        old = rc_optional_value(type, old);
        new = rc_optional_value(type, new);
        if (!old || !new)
            return false;
        return descend_alike(state, type->element, old, new);
    default: return false;
    }
}

static void descend(walk *state, const rowcast_type *type, const void *old, const void *new)
{
    if (!old || !new || !descend_alike(state, type, old, new))
        state->changed(state->context, rc_buffer_text(&state->path), type, old, new);
}

bool rc_compare_records(const rowcast_type *type, const void *old_record, const void *new_record,
                        rc_value_change_fn *changed, void *context)
{
    walk state = {.changed = changed, .context = context};
    descend_fields(&state, type, old_record, new_record);
    bool complete = !state.path.failed;
    rc_buffer_free(&state.path);
    return complete;
}

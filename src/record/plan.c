/* Making shapes, and their slots, from descriptors. */
#include "record/pattern.h"
#include "record/planning.h"

/** Structs that each hold another twice would otherwise fill memory from a few lines of schema. */
#define MOST_FIELDS 262144

static const rowcast_field no_attributes = {.name = ""};

static bool out_of_memory(rc_plan *plan)
{
    return rc_report_fail(plan->report, ROWCAST_ERROR_MEMORY);
}

void *rc_plan_array(rc_plan *plan, size_t count, size_t size)
{
    void *array = rc_arena_zeroed(&plan->arena, count, size);
    if (!array)
        out_of_memory(plan);
    return array;
}

/** Where what was made from `first` and `second` is kept. It moves when another is added. */
static void **made_from(rc_plan *plan, const void *first, const void *second)
{
    const void *key[] = {first, second};
    rc_dict_entry *entry = rc_dict_put(&plan->made, &plan->arena, RC_BYTES_OF(key));
    if (!entry)
        out_of_memory(plan);
    return entry ? &entry->value : NULL;
}

bool rc_plan_names(rc_plan *plan, const rowcast_type *type, const rc_names **names)
{
    *names = NULL;
    if (type->kind != ROWCAST_STRUCT && !type->member_count)
        return true;
    void **made = made_from(plan, type, NULL);
    if (made && !*made)
        *made = rc_names_new(&plan->arena, type);
    *names = made ? *made : NULL;
    return *names || out_of_memory(plan);
}

/* Slots ------------------------------------------------------------------------------------ */

static const rc_shape *shape_of(rc_plan *plan, const rc_slot *root, bool is_entry);

static const rc_shape *struct_shape(rc_plan *plan, const rowcast_type *type)
{
    return shape_of(plan, &(rc_slot){.whole = type, .field = &no_attributes}, false);
}

/** Whether `@none` can match no integer above 0, as with the usual 0 and -1. */
static bool spares_positives(const char *const *none)
{
    for (; *none; none++)
        if (**none != '-' && strcmp(*none, "0") != 0 && **none && **none <= '9')
            return false;
    return true;
}

static void choose_quick(rc_slot *slot)
{
    const rowcast_type *type = slot->type;
    slot->indirect = slot->start != slot->offset || type->kind == ROWCAST_REF;
    if (type->kind == ROWCAST_REF) {
        slot->key_offset = (uint32_t)rc_ref_field(type)->offset;
        type = rc_ref_field(type)->type;
    }
    static const uint8_t quicks[ROWCAST_OPTIONAL + 1] = {
        [ROWCAST_BOOL] = RC_QUICK_BOOL, [ROWCAST_F32] = RC_QUICK_F32,
        [ROWCAST_F64] = RC_QUICK_F64,   [ROWCAST_STRING] = RC_QUICK_STRING,
        [ROWCAST_ENUM] = RC_QUICK_ENUM, [ROWCAST_DATETIME] = RC_QUICK_DATETIME,
    };
    const char *const *none = slot->field->none;
    slot->width = (uint8_t)type->size;
    if (!rc_is_integer_kind(type->kind)) {
        slot->quick = none ? RC_QUICK_NONE : quicks[type->kind];
    } else if (!none || spares_positives(none)) {
        slot->quick = RC_QUICK_INTEGER;
        slot->lowest = none ? 1 : rc_integer_lowest(type->kind);
        slot->highest = (int64_t)RC_MIN(rc_integer_highest(type->kind), (uint64_t)INT64_MAX);
    }
}

static bool prepare_inner(rc_plan *plan, rc_slot *slot)
{
    const rowcast_type *type = slot->type;
    if (slot->kind == ROWCAST_UNION) {
        slot->cases = rc_plan_array(plan, type->member_count, sizeof(rc_shape *));
        for (size_t i = 0; slot->cases && i < type->member_count; i++) {
            const rc_names *fields;
            slot->cases[i] = struct_shape(plan, type->members[i].type);
            if (!slot->cases[i] || !rc_plan_names(plan, type->members[i].type, &fields))
                return false;
            slot->has_exact_tag |= rc_names_find(fields, rc_text_of(type->tag)) != RC_NO_NAME;
        }
        return slot->cases != NULL;
    }
    if (!slot->boxed && !rc_slot_is_sequence(slot))
        return true;
    rc_slot element = {.whole = type->element, .field = slot->field, .level = slot->level + 1};
    slot->inner = slot->boxed ? struct_shape(plan, type)
                              : shape_of(plan, &element, slot->kind == ROWCAST_MAP);
    return slot->inner != NULL;
}

/** Completes a slot whose `whole`, `field`, `name`, `level` and `start` are set. */
static bool prepare_slot(rc_plan *plan, rc_slot *slot)
{
    slot->word = slot->index / 32;
    slot->bit = (uint32_t)1 << slot->index % 32;
    slot->optional = slot->whole->kind == ROWCAST_OPTIONAL;
    slot->type = slot->optional ? slot->whole->element : slot->whole;
    slot->kind = (uint8_t)slot->type->kind;
    slot->offset = slot->start + (uint32_t)(slot->optional ? slot->whole->value_offset : 0);
    slot->boxed = slot->optional && slot->kind == ROWCAST_STRUCT;
    choose_quick(slot);
    bool drops_refs = slot->kind == ROWCAST_LIST && slot->field->flags & ROWCAST_FIELD_WEAK &&
                      slot->type->element->kind == ROWCAST_REF;
    slot->concerns = (uint8_t)((slot->kind == ROWCAST_REF || drops_refs) << RC_REFS |
                               (slot->boxed || slot->kind == ROWCAST_UNION) << RC_BOXES |
                               (slot->name && slot->field->from) << RC_FROM);
    return rc_plan_names(plan, rc_key_type(slot->type), &slot->names) &&
           rc_plan_checks(plan, slot) && prepare_inner(plan, slot);
}

static void add_children(rc_shape *shape, rc_slot *slot, bool is_entry)
{
    rc_slot *children = &shape->slots[shape->count];
    slot->children = children;
    for (size_t i = 0; i < slot->type->field_count; i++) {
        const rowcast_field *field = &slot->type->fields[i];
        children[i] = (rc_slot){.index = (uint32_t)shape->count++,
                                .start = slot->offset + (uint32_t)field->offset,
                                .whole = field->type,
                                .field = field,
                                .name = is_entry ? NULL : field->name,
                                .parent = slot};
        if (field->flags & ROWCAST_FIELD_VALUE)
            slot->value = &children[i];
    }
    if (is_entry) {
        children[1].field = slot->field;
        children[1].level = slot->level + 1;
    }
}

/* Shapes ----------------------------------------------------------------------------------- */

/** With those of the structs that it holds by value. It gives up past the limit. */
static size_t count_fields(const rowcast_type *type)
{
    size_t count = 0;
    for (size_t i = 0; i < type->field_count && count <= MOST_FIELDS; i++)
        count += 1 + count_fields(type->fields[i].type);
    return count;
}

/** The shape has only its first slot until fill_shape comes to it. */
static const rc_shape *shape_of(rc_plan *plan, const rc_slot *root, bool is_entry)
{
    void **made = made_from(plan, root->whole, root->field);
    if (!made || *made)
        return made ? *made : NULL;
    size_t count = 1 + count_fields(root->whole);
    if (count - 1 > MOST_FIELDS) {
        rc_report_error(plan->report, ROWCAST_CODE_SCHEMA, NULL,
                        "%s is past the limit of %d fields, counting those of the structs in it",
                        root->whole->name, MOST_FIELDS);
        return NULL;
    }
    size_t size = root->whole->size;
    rc_planned *planned = rc_plan_array(plan, 1, sizeof *planned);
    rc_slot *slots = rc_plan_array(plan, count, sizeof *slots);
    if (!planned || !slots)
        return NULL;
    slots[0] = *root;
    planned->is_entry = is_entry;
    planned->shape = (rc_shape){.slots = slots,
                                .count = 1,
                                .size = size,
                                .words = (count + 31) / 32,
                                .given_offset = (size + 3) & ~(size_t)3};
    *(plan->last ? &plan->last->next : &plan->first) = planned;
    *made = plan->last = planned;
    return &planned->shape;
}

static bool fill_shape(rc_plan *plan, rc_planned *planned)
{
    rc_shape *shape = &planned->shape;
    for (rc_slot *slot = shape->slots; slot < shape->slots + shape->count; slot++) {
        if (!prepare_slot(plan, slot))
            return false;
        if (slot->whole->kind == ROWCAST_STRUCT) {
            slot->struct_id = plan->struct_count++;
            add_children(shape, slot, planned->is_entry && slot == shape->slots);
        }
    }
    return rc_plan_missing(plan, planned);
}

/* Tables ----------------------------------------------------------------------------------- */

static bool prepare_tables(rc_plan *plan)
{
    const rowcast_schema *schema = plan->schema;
    plan->tables = rc_plan_array(plan, schema->table_count, sizeof *plan->tables);
    if (!plan->tables)
        return false;
    for (size_t i = 0; i < schema->table_count; i++) {
        const rc_shape *shape = struct_shape(plan, schema->tables[i].type);
        const rowcast_type *type = shape ? rc_plan_control(plan, i) : NULL;
        const rc_shape *control = type ? struct_shape(plan, type) : NULL;
        if (!control)
            return false;
        plan->tables[i] = (rc_table_plan){plan, &schema->tables[i], shape, control};
    }
    for (rc_planned *each = plan->first; each; each = each->next)
        if (!fill_shape(plan, each))
            return false;
    return rc_plan_visits(plan);
}

rc_plan *rc_plan_new(const rowcast_schema *schema, rowcast_report *report)
{
    rc_heap *heap = report->heap;
    rc_plan *plan = rc_allocate(heap, sizeof *plan);
    if (!plan) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
        return NULL;
    }
    *plan = (rc_plan){.schema = schema, .arena = {.heap = heap}, .report = report};
    if (!prepare_tables(plan)) {
        rc_plan_free(plan);
        return NULL;
    }
    plan->report = NULL;
    return plan;
}

void rc_plan_free(rc_plan *plan)
{
    if (!plan)
        return;
    rc_heap *heap = plan->arena.heap;
    for (size_t i = 0; i < plan->patterns.capacity; i++)
        rc_pattern_free(plan->patterns.entries[i].value);
    rc_arena_free(&plan->arena);
    rc_release(heap, plan);
}

/* Making shapes from descriptors. */
#include "record/plan.h"

#include "record/pattern.h"
#include "record/scalar.h"

/** Structs that each hold another twice would otherwise fill memory from a few lines of schema. */
#define MOST_FIELDS 262144

/** A shape, and what planning knows of it. Lists take the place of recursion along long chains. */
typedef struct rc_planned {
    rc_shape shape;
    bool is_entry;
    bool is_concerned[RC_CONCERN_COUNT]; /**< Whether it has a slot to visit. */
    struct holder *holders;
    struct rc_planned *next;    /**< In the order in which they were asked for. */
    struct rc_planned *pending; /**< The next whose holders have yet to hear of a concern. */
} rc_planned;

/** A shape that has another as an element, entry or box. */
typedef struct holder {
    rc_planned *planned;
    struct holder *next;
} holder;

static const rowcast_field no_attributes = {.name = ""};

static bool out_of_memory(rc_plan *plan)
{
    return rc_report_fail(plan->report, ROWCAST_ERROR_MEMORY);
}

static void *plan_array(rc_plan *plan, size_t count, size_t size)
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

/** Finds the names of a struct, union, enum or flags. Other types have none. */
static bool names_of(rc_plan *plan, const rowcast_type *type, const rc_names **names)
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

/* Defaults --------------------------------------------------------------------------------- */

/** Reads a default or a bound of `field`, as a key of the scalar `type`. */
static bool read_constant(rc_plan *plan, const rowcast_field *field, const rowcast_type *type,
                          const char *text, rowcast_key *key)
{
    rc_scalar_reader reader = {.type = type};
    if (!names_of(plan, type, &reader.names))
        return false;
    return rc_scalar_read_plain(&reader, text, key) ||
           rc_report_error(plan->report, ROWCAST_CODE_SCHEMA, NULL, "the field %s: %s", field->name,
                           reader.complaint);
}

/** Writes what a value is before the data gives anything, over zeroes. */
static bool write_blank(rc_plan *plan, const rowcast_type *type, const rowcast_field *field,
                        char *data)
{
    rowcast_key key;
    if (field && field->default_text)
        return read_constant(plan, field, rc_key_type(type), field->default_text, &key) &&
               (rc_key_store(&plan->arena, type, key, data) || out_of_memory(plan));
    if (type->kind == ROWCAST_STRING || type->kind == ROWCAST_JSON) {
        /* Not rc_empty_text, with which a literal could be merged. */
        static char missing[1];
        rc_pointer_store(data, missing);
    }
    for (size_t i = 0; type->kind == ROWCAST_STRUCT && i < type->field_count; i++) {
        field = &type->fields[i];
        if (!write_blank(plan, field->type, field, data + field->offset))
            return false;
    }
    for (size_t i = 0; type->kind == ROWCAST_ARRAY && i < type->length; i++)
        if (!write_blank(plan, type->element, NULL, data + i * type->element->size))
            return false;
    return true;
}

static bool is_required(const rowcast_type *type, const rowcast_field *field, bool sparse)
{
    if (field && (field->default_text || field->flags & ROWCAST_FIELD_KEY))
        return !field->default_text;
    switch (type->kind) {
    case ROWCAST_OPTIONAL:
    case ROWCAST_LIST:
    case ROWCAST_MAP:
    case ROWCAST_FLAGS: return false;
    case ROWCAST_ENUM:
    case ROWCAST_REF:
    case ROWCAST_UNION:
    case ROWCAST_JSON: return true;
    case ROWCAST_ARRAY: return is_required(type->element, NULL, sparse);
    case ROWCAST_STRUCT:
        for (size_t i = 0; i < type->field_count; i++)
            if (is_required(type->fields[i].type, &type->fields[i], sparse))
                return true;
        return false;
    default: return !sparse;
    }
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
        [ROWCAST_ENUM] = RC_QUICK_ENUM,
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

static bool prepare_checks(rc_plan *plan, rc_slot *slot)
{
    const rowcast_field *field = slot->field;
    bool is_scalar = slot->kind < ROWCAST_REF;
    for (size_t i = 0; is_scalar && field->range[0] && i < RC_COUNT(slot->range); i++)
        if (!read_constant(plan, field, slot->type, field->range[i], &slot->range[i]))
            return false;
    if (slot->kind == ROWCAST_STRING && field->pattern) {
        rc_pattern *pattern = rc_pattern_new(field, plan->report);
        if (pattern && !rc_buffer_append(&plan->patterns, &pattern, sizeof(rc_pattern *))) {
            rc_pattern_free(plan->arena.heap, pattern);
            return out_of_memory(plan);
        }
        slot->pattern = pattern;
        if (!pattern)
            return false;
    }
    if ((is_scalar && (field->range[0] || field->pattern || field->file)) ||
        (slot->name && field->flags & ROWCAST_FIELD_LENGTH))
        slot->concerns |= 1 << RC_CHECKS;
    return true;
}

static bool prepare_inner(rc_plan *plan, rc_slot *slot)
{
    const rowcast_type *type = slot->type;
    if (slot->kind == ROWCAST_UNION) {
        slot->cases = plan_array(plan, type->member_count, sizeof(rc_shape *));
        for (size_t i = 0; slot->cases && i < type->member_count; i++) {
            slot->cases[i] = struct_shape(plan, type->members[i].type);
            if (!slot->cases[i])
                return false;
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
    return names_of(plan, rc_key_type(slot->type), &slot->names) && prepare_checks(plan, slot) &&
           prepare_inner(plan, slot);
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

static bool find_required(rc_plan *plan, rc_shape *shape, bool is_entry)
{
    for (int sparse = 0; sparse < 2; sparse++) {
        uint32_t *required = plan_array(plan, shape->words, sizeof *required);
        if (!required)
            return false;
        for (const rc_slot *slot = shape->slots; slot < shape->slots + shape->count; slot++)
            if (!slot->children &&
                is_required(slot->whole, slot->name ? slot->field : NULL, sparse))
                rc_bit_set(required, slot->index);
        if (is_entry)
            rc_bit_set(required, 1);
        shape->required[sparse] = required;
    }
    return true;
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
    rc_planned *planned = plan_array(plan, 1, sizeof *planned);
    rc_slot *slots = plan_array(plan, count, sizeof *slots);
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

/** The `position`th of the shapes behind a slot, or NULL past the last. */
static rc_planned *held_by(const rc_slot *slot, size_t position)
{
    if (slot->cases)
        return position < slot->type->member_count ? (rc_planned *)slot->cases[position] : NULL;
    return position ? NULL : (rc_planned *)slot->inner;
}

static bool note_holder(rc_plan *plan, rc_planned *planned, const rc_slot *slot)
{
    for (size_t i = 0; held_by(slot, i); i++) {
        rc_planned *held = held_by(slot, i);
        if (held->holders && held->holders->planned == planned)
            continue;
        holder *first = plan_array(plan, 1, sizeof *first);
        if (!first)
            return false;
        *first = (holder){planned, held->holders};
        held->holders = first;
    }
    return true;
}

static bool fill_shape(rc_plan *plan, rc_planned *planned)
{
    rc_shape *shape = &planned->shape;
    for (rc_slot *slot = shape->slots; slot < shape->slots + shape->count; slot++) {
        if (!prepare_slot(plan, slot) || !note_holder(plan, planned, slot))
            return false;
        if (slot->whole->kind == ROWCAST_STRUCT) {
            slot->struct_id = plan->struct_count++;
            add_children(shape, slot, planned->is_entry && slot == shape->slots);
        }
        for (int concern = 0; concern < RC_CONCERN_COUNT; concern++)
            planned->is_concerned[concern] |= slot->concerns >> concern & 1;
    }
    char *blank = plan_array(plan, 1, shape->size);
    shape->blank = blank;
    return blank && write_blank(plan, shape->slots->whole, NULL, blank) &&
           find_required(plan, shape, planned->is_entry);
}

/* Visits ----------------------------------------------------------------------------------- */

static bool looks_inside(rc_concern concern)
{
    return concern == RC_REFS || concern == RC_CHECKS;
}

/** Passes a concern on to all that hold a shape, however far away. */
static void tell_holders(rc_planned *planned, rc_concern concern)
{
    for (planned->pending = NULL; planned; planned = planned->pending) {
        for (const holder *each = planned->holders; each; each = each->next) {
            if (each->planned->is_concerned[concern])
                continue;
            each->planned->is_concerned[concern] = true;
            each->planned->pending = planned->pending;
            planned->pending = each->planned;
        }
    }
}

static bool must_visit(const rc_slot *slot, rc_concern concern)
{
    bool must = slot->concerns >> concern & 1;
    for (size_t i = 0; !must && looks_inside(concern) && held_by(slot, i); i++)
        must = held_by(slot, i)->is_concerned[concern];
    return must;
}

static bool find_visits(rc_plan *plan, rc_concern concern)
{
    for (rc_planned *each = plan->first; each && looks_inside(concern); each = each->next)
        if (each->is_concerned[concern])
            tell_holders(each, concern);
    for (rc_planned *each = plan->first; each; each = each->next) {
        if (!each->is_concerned[concern])
            continue;
        const rc_shape *shape = &each->shape;
        rc_slots *visits = &each->shape.visits[concern];
        visits->items = plan_array(plan, shape->count, sizeof(rc_slot *));
        if (!visits->items)
            return false;
        for (const rc_slot *slot = shape->slots; slot < shape->slots + shape->count; slot++)
            if (must_visit(slot, concern))
                visits->items[visits->count++] = slot;
    }
    return true;
}

/* Tables ----------------------------------------------------------------------------------- */

/** The descriptors of one table's rc_control. */
typedef struct control_types {
    rowcast_type control, optional, base, paths;
    rowcast_field fields[RC_CONTROL_COUNT];
} control_types;

/** `_base` is a ref to the table itself or, for a composite key, a record of the key's fields. */
static bool describe_base(rc_plan *plan, size_t table, rowcast_type *base)
{
    const rowcast_table_info *info = &plan->schema->tables[table];
    if (info->key.field_count == 1) {
        *base = (rowcast_type){.kind = ROWCAST_REF,
                               .name = info->type->name,
                               .size = sizeof(void *),
                               .element = info->type,
                               .table = table,
                               .target = info->key.fields[0]};
        return true;
    }
    rowcast_field *fields = plan_array(plan, info->key.field_count, sizeof *fields);
    for (size_t i = 0; fields && i < info->key.field_count; i++) {
        const rowcast_field *key = &info->type->fields[info->key.fields[i]];
        fields[i] = (rowcast_field){.name = key->name, .type = key->type, .offset = key->offset};
    }
    *base = (rowcast_type){.kind = ROWCAST_STRUCT,
                           .name = info->type->name,
                           .size = info->type->size,
                           .fields = fields,
                           .field_count = info->key.field_count};
    return fields != NULL;
}

static const rc_shape *control_shape(rc_plan *plan, size_t table)
{
    control_types *types = plan_array(plan, 1, sizeof *types);
    if (!types)
        return NULL;
    *types = (control_types){
        .control = {.kind = ROWCAST_STRUCT,
                    .size = sizeof(rc_control),
                    .fields = types->fields,
                    .field_count = RC_CONTROL_COUNT},
        .optional = {.kind = ROWCAST_OPTIONAL, .size = sizeof(void *), .element = &types->base},
        .paths = {.kind = ROWCAST_LIST,
                  .name = "list of field names",
                  .size = sizeof(rowcast_list),
                  .element = &rc_scalar_types[ROWCAST_STRING]},
        .fields = {{.name = "_base",
                    .type = &types->optional,
                    .offset = offsetof(rc_control, base)},
                   {.name = "_clear", .type = &types->paths, .offset = offsetof(rc_control, clear)},
                   {.name = "_delete",
                    .type = &rc_scalar_types[ROWCAST_BOOL],
                    .offset = offsetof(rc_control, remove),
                    .default_text = "false"}},
    };
    return describe_base(plan, table, &types->base) ? struct_shape(plan, &types->control) : NULL;
}

static bool prepare_tables(rc_plan *plan)
{
    const rowcast_schema *schema = plan->schema;
    plan->tables = plan_array(plan, schema->table_count, sizeof *plan->tables);
    if (!plan->tables)
        return false;
    for (size_t i = 0; i < schema->table_count; i++) {
        const rc_shape *shape = struct_shape(plan, schema->tables[i].type);
        const rc_shape *control = shape ? control_shape(plan, i) : NULL;
        if (!control)
            return false;
        plan->tables[i] = (rc_table_plan){plan, &schema->tables[i], shape, control};
    }
    for (rc_planned *each = plan->first; each; each = each->next)
        if (!fill_shape(plan, each))
            return false;
    for (int concern = 0; concern < RC_CONCERN_COUNT; concern++)
        if (!find_visits(plan, (rc_concern)concern))
            return false;
    return true;
}

rc_plan *rc_plan_new(const rowcast_schema *schema, rowcast_report *report)
{
    rc_heap *heap = report->heap;
    rc_plan *plan = rc_allocate(heap, sizeof *plan);
    if (!plan) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
        return NULL;
    }
    *plan = (rc_plan){
        .schema = schema, .arena = {.heap = heap}, .patterns = {.heap = heap}, .report = report};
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
    rc_pattern **patterns = (rc_pattern **)plan->patterns.data;
    for (size_t i = 0; i < plan->patterns.size / sizeof(rc_pattern *); i++)
        rc_pattern_free(heap, patterns[i]);
    rc_buffer_free(&plan->patterns);
    rc_arena_free(&plan->arena);
    rc_release(heap, plan);
}

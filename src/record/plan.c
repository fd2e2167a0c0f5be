/* Making shapes, and their slots, from descriptors. */
#include "record/plan.h"

#include "record/check.h"
#include "record/scalar.h"

/** Structs that each hold another twice would otherwise fill memory from a few lines of schema. */
#define MOST_FIELDS 262144

/** A shape, and what planning knows of it. Lists take the place of recursion along long chains. */
typedef struct planned {
    rc_shape shape;
    struct planned *next;
    bool is_entry;
    unsigned concerns; /**< A bit for each that it has a slot to visit for. */
} planned;

/** The first failure sticks, and no further slot is looked at. */
typedef struct planner {
    rc_plan *plan;
    rowcast_report *report;
    bool failed;
    rc_dict made;     /**< Shapes and names, by what they were made from. */
    planned *waiting; /**< Shapes that have only their first slot so far. */
    planned *filled;  /**< The others, so mostly each before those that hold it. */
} planner;

static const rowcast_field no_attributes = {.name = ""};

static void *got(planner *self, void *block)
{
    if (!block)
        rc_report_fail(self->report, ROWCAST_ERROR_MEMORY);
    self->failed |= !block;
    return block;
}

/** Cleared objects that last as long as the plan. */
static void *allocate(planner *self, size_t count, size_t size)
{
    return got(self, rc_arena_zeroed(&self->plan->arena, count, size));
}

/** Where what was made from `first` and `second` is kept. It moves when another is added. */
static rc_dict_entry *made_from(planner *self, const void *first, const void *second)
{
    const void *key[] = {first, second};
    return got(self, rc_dict_put(&self->made, &self->plan->arena, RC_BYTES_OF(key)));
}

/** The names of a struct, union, enum or flags. Other types have none. */
static const rc_names *names_of(planner *self, const rowcast_type *type)
{
    bool has_names = type->kind == ROWCAST_STRUCT || type->member_count;
    rc_dict_entry *made = has_names ? made_from(self, type, NULL) : NULL;
    if (made && !made->value)
        made->value = got(self, rc_names_new(&self->plan->arena, type));
    return made ? made->value : NULL;
}

/** Reads a default or a bound of `field`, as a key of the scalar `type`. */
static rowcast_key constant(planner *self, const rowcast_field *field, const rowcast_type *type,
                            const char *text)
{
    rc_scalar_reader reader = {.type = type, .names = names_of(self, type)};
    rowcast_key key = {0};
    if (!self->failed && !rc_scalar_read_plain(&reader, text, &key)) {
        rc_report_error(self->report, ROWCAST_CODE_SCHEMA, NULL, "the field %s: %s", field->name,
                        reader.complaint);
        self->failed = true;
    }
    return key;
}

/** With those of the structs that it holds by value. It gives up past the limit. */
static size_t count_fields(const rowcast_type *type)
{
    size_t count = 0;
    for (size_t i = 0; i < type->field_count && count <= MOST_FIELDS; i++)
        count += 1 + count_fields(type->fields[i].type);
    return count;
}

/** The shape whose first slot is like `root`. It has no others until fill_shape comes to it. */
static const rc_shape *shape_of(planner *self, rc_slot root, bool is_entry)
{
    rc_dict_entry *made = made_from(self, root.whole, root.field);
    if (self->failed || made->value)
        return self->failed ? NULL : made->value;
    size_t count = 1 + count_fields(root.whole);
    if (count - 1 > MOST_FIELDS) {
        rc_report_error(self->report, ROWCAST_CODE_SCHEMA, NULL,
                        "%s is past the limit of %d fields, counting those of the structs in it",
                        root.whole->name, MOST_FIELDS);
        self->failed = true;
        return NULL;
    }
    planned *fresh = allocate(self, 1, sizeof *fresh);
    rc_slot *slots = allocate(self, count, sizeof *slots);
    if (!fresh || !slots)
        return NULL;
    slots[0] = root;
    *fresh = (planned){.next = self->waiting, .is_entry = is_entry};
    fresh->shape = (rc_shape){.slots = slots,
                              .count = 1,
                              .size = root.whole->size,
                              .words = (count + 31) / 32,
                              .given_offset = (root.whole->size + 3) & ~(size_t)3};
    made->value = self->waiting = fresh;
    return &fresh->shape;
}

static const rc_shape *struct_shape(planner *self, const rowcast_type *type)
{
    return shape_of(self, (rc_slot){.whole = type, .field = &no_attributes}, false);
}

/* Slots ------------------------------------------------------------------------------------ */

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

static void prepare_inner(planner *self, rc_slot *slot)
{
    const rowcast_type *type = slot->type;
    rc_slot element = {.whole = type->element, .field = slot->field, .level = slot->level + 1};
    if (slot->boxed)
        slot->inner = struct_shape(self, type);
    else if (rc_slot_is_sequence(slot))
        slot->inner = shape_of(self, element, slot->kind == ROWCAST_MAP);
    else if (slot->kind == ROWCAST_UNION)
        slot->cases = allocate(self, type->member_count, sizeof(rc_shape *));
    for (size_t i = 0; slot->cases && i < type->member_count; i++) {
        const rc_names *fields = names_of(self, type->members[i].type);
        slot->cases[i] = struct_shape(self, type->members[i].type);
        slot->has_exact_tag |= fields && rc_names_find(fields, rc_text_of(type->tag)) != RC_NO_NAME;
    }
}

/** Makes a slot ready for rc_check, and returns whether it has any check. */
static bool prepare_checks(planner *self, rc_slot *slot)
{
    const rowcast_field *field = slot->field;
    bool is_string = slot->kind == ROWCAST_STRING;
    for (size_t i = 0; rc_has_range(slot) && i < RC_COUNT(slot->range); i++)
        slot->range[i] = constant(self, field, slot->type, field->range[i]);
    if (is_string && field->pattern && !self->failed) {
        rc_dict_entry *entry = got(self, rc_dict_put(&self->plan->patterns, &self->plan->arena,
                                                     rc_text_of(field->pattern)));
        if (entry && !entry->value)
            entry->value = rc_pattern_new(field, self->report);
        slot->pattern = entry ? entry->value : NULL;
        self->failed = !slot->pattern;
    }
    return rc_has_range(slot) || rc_has_length(slot) || slot->pattern || (is_string && field->file);
}

/** Completes a slot whose `whole`, `field`, `name`, `level` and `start` are set. */
static void prepare_slot(planner *self, rc_slot *slot)
{
    slot->word = slot->index / 32;
    slot->bit = (uint32_t)1 << slot->index % 32;
    slot->optional = slot->whole->kind == ROWCAST_OPTIONAL;
    slot->type = slot->optional ? slot->whole->element : slot->whole;
    slot->kind = (uint8_t)slot->type->kind;
    slot->offset = slot->start + (uint32_t)(slot->optional ? slot->whole->value_offset : 0);
    slot->boxed = slot->optional && slot->kind == ROWCAST_STRUCT;
    choose_quick(slot);
    slot->names = names_of(self, rc_key_type(slot->type));
    bool drops_refs = slot->kind == ROWCAST_LIST && slot->field->flags & ROWCAST_FIELD_WEAK &&
                      slot->type->element->kind == ROWCAST_REF;
    slot->concerns = (uint8_t)((slot->kind == ROWCAST_REF || drops_refs) << RC_REFS |
                               prepare_checks(self, slot) << RC_CHECKS |
                               (slot->boxed || slot->kind == ROWCAST_UNION) << RC_BOXES |
                               (slot->name && slot->field->from) << RC_FROM);
    prepare_inner(self, slot);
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

/** Writes what a value is before the data gives anything, over zeroes. */
static void write_blank(planner *self, const rowcast_type *type, const rowcast_field *field,
                        char *data)
{
    /* Not rc_empty_text, with which a literal could be merged. */
    static char missing[1];
    if (field && field->default_text) {
        rowcast_key key = constant(self, field, rc_key_type(type), field->default_text);
        if (!rc_key_store(&self->plan->arena, type, key, data))
            got(self, NULL);
    } else if (type->kind == ROWCAST_STRING || type->kind == ROWCAST_JSON) {
        rc_pointer_store(data, missing);
    }
    for (size_t i = 0; i < type->field_count; i++)
        write_blank(self, type->fields[i].type, &type->fields[i], data + type->fields[i].offset);
    for (size_t i = 0; i < type->length; i++)
        write_blank(self, type->element, NULL, data + i * type->element->size);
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

static void fill_shape(planner *self, rc_shape *shape, bool is_entry)
{
    char *blank = allocate(self, 1, shape->size);
    shape->blank = blank;
    for (int sparse = 0; sparse < 2; sparse++)
        shape->required[sparse] = allocate(self, shape->words, sizeof(uint32_t));
    for (size_t i = 0; i < shape->count && !self->failed; i++) {
        rc_slot *slot = &shape->slots[i];
        prepare_slot(self, slot);
        if (slot->whole->kind == ROWCAST_STRUCT) {
            slot->struct_id = self->plan->struct_count++;
            add_children(shape, slot, is_entry && i == 0);
        }
        for (int sparse = 0; sparse < 2 && !slot->children; sparse++)
            if ((is_entry && i == RC_KEY_SLOT) ||
                is_required(slot->whole, slot->name ? slot->field : NULL, sparse))
                rc_bit_set(shape->required[sparse], i);
    }
    if (!self->failed)
        write_blank(self, shape->slots->whole, NULL, blank);
}

/** The slot's own concerns, and those that are known to lie behind it. */
static unsigned concerns_of(const rc_slot *slot, bool assumes_all)
{
    const rc_shape *const *held = slot->cases ? slot->cases : &slot->inner;
    size_t count = slot->cases ? slot->type->member_count : slot->inner != NULL;
    unsigned behind = 0;
    for (size_t i = 0; i < count; i++)
        behind |= assumes_all ? ~0U : ((const planned *)held[i])->concerns;
    return slot->concerns | (behind & (1U << RC_REFS | 1U << RC_CHECKS));
}

/**
 * Passes concerns on to the shapes that hold others, until nothing changes. So that the time stays
 * linear, all are assumed after many rounds: a needless visit does no harm.
 */
static void spread_concerns(const planner *self)
{
    for (unsigned round = 0, news = 1; news; round++) {
        news = 0;
        for (planned *each = self->filled; each; each = each->next) {
            unsigned known = each->concerns;
            for (size_t i = 0; i < each->shape.count; i++)
                each->concerns |= concerns_of(&each->shape.slots[i], round > RC_MAX_DEPTH);
            news |= each->concerns & ~known;
        }
    }
}

/** Lists the slots that a walk must visit, so that it passes over all others. */
static void list_visits(planner *self, rc_shape *shape, rc_concern concern)
{
    rc_slots *visits = &shape->visits[concern];
    visits->items = allocate(self, shape->count, sizeof(rc_slot *));
    for (size_t i = 0; visits->items && i < shape->count; i++)
        if (concerns_of(&shape->slots[i], false) >> concern & 1)
            visits->items[visits->count++] = &shape->slots[i];
}

/* Tables ----------------------------------------------------------------------------------- */

static void prepare_tables(planner *self)
{
    rc_plan *plan = self->plan;
    plan->tables = allocate(self, plan->schema->table_count, sizeof *plan->tables);
    for (size_t i = 0; !self->failed && i < plan->schema->table_count; i++) {
        const rowcast_table_info *info = &plan->schema->tables[i];
        const rowcast_type *control = got(self, rc_control_type(&plan->arena, info));
        if (control)
            plan->tables[i] = (rc_table_plan){plan, info, struct_shape(self, info->type),
                                              struct_shape(self, control)};
    }
    while (self->waiting && !self->failed) {
        planned *next = self->waiting;
        self->waiting = next->next;
        next->next = self->filled;
        self->filled = next;
        fill_shape(self, &next->shape, next->is_entry);
    }
    if (self->failed)
        return;
    spread_concerns(self);
    for (planned *each = self->filled; each; each = each->next)
        for (int concern = 0; concern < RC_CONCERN_COUNT; concern++)
            if (each->concerns >> concern & 1)
                list_visits(self, &each->shape, (rc_concern)concern);
}

rc_plan *rc_plan_new(const rowcast_schema *schema, rowcast_report *report)
{
    planner self = {.report = report};
    self.plan = got(&self, rc_allocate(report->heap, sizeof *self.plan));
    if (self.plan) {
        *self.plan = (rc_plan){.schema = schema, .arena = {.heap = report->heap}};
        prepare_tables(&self);
    }
    if (self.failed)
        rc_plan_free(self.plan);
    return self.failed ? NULL : self.plan;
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

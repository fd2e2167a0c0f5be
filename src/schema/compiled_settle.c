/*
 * Makes a compiled schema's descriptors fit for use: refuses those that would make the loader take
 * one type for another, and lays out the rest as the C compiler does the generated structs.
 *
 * The rules of the language are the generator's. What breaks any other of them is harmless here:
 * an attribute is passed over, or planning or reading reports it.
 */
#include "schema/compiled_loader.h"

#define ELEMENTS (RC_KIND(OPTIONAL) | RC_KIND(LIST) | RC_KIND(ARRAY))
#define NULLABLE (RC_KIND(STRING) | RC_KIND(JSON) | RC_KIND(STRUCT) | RC_KIND(REF))
#define SINGLE (RC_KINDS(BOOL, REF) & ~RC_KIND(JSON))

/** What lies inside any optionals, lists or arrays that are among `containers`. */
static const rowcast_type *inside(const rowcast_type *type, unsigned containers)
{
    while (rc_is_among(type, containers))
        type = type->element;
    return type;
}

static bool is_json(rc_loader *loader, const char *text)
{
    rc_json json;
    rc_json_open_text(&json, rc_text_of(text), &loader->scratch);
    rc_json_skip(&json, rc_json_value(&json));
    bool valid = rc_json_finish(&json);
    if (json.out_of_memory)
        rc_loader_got(loader, NULL);
    return valid;
}

static void check_field(rc_loader *loader, const rowcast_field *field, bool in_table)
{
    const unsigned optional = RC_KIND(OPTIONAL);
    const unsigned sized = RC_KIND(STRING) | RC_KIND(LIST) | RC_KIND(MAP);
    const struct {
        const char *name;
        bool given;
        unsigned through;
        unsigned kinds;
    } needs[] = {
        {"the default", field->default_text, optional, RC_KINDS(BOOL, REF)},
        {"@key", field->flags & ROWCAST_FIELD_KEY, 0, in_table ? RC_KEY_KINDS : 0},
        {"@from", field->from != ROWCAST_FROM_NONE, optional, SINGLE},
        {"@length", field->flags & ROWCAST_FIELD_LENGTH, optional, sized},
        {"@weak", field->flags & ROWCAST_FIELD_WEAK, ELEMENTS, RC_KIND(REF)},
        {"@weak", field->flags & ROWCAST_FIELD_WEAK, RC_KIND(ARRAY), optional | RC_KIND(LIST)},
        {"@entries", field->entries[0], optional, RC_KIND(MAP) | RC_KIND(STRUCT)},
        {"@multirow", field->flags & ROWCAST_FIELD_MULTIROW, optional, RC_KIND(LIST)},
    };
    for (size_t i = 0; i < RC_COUNT(needs); i++)
        if (needs[i].given && !rc_is_among(inside(field->type, needs[i].through), needs[i].kinds))
            rc_loader_fail(loader, "%s does not fit %s", needs[i].name, field->name);
    /* Planning reads every other default, but this one would be written out as it stands. */
    if (field->default_text && inside(field->type, optional)->kind == ROWCAST_JSON &&
        !is_json(loader, field->default_text))
        rc_loader_fail(loader, "the default of %s is not JSON", field->name);
}

static void check_indexes(rc_loader *loader, const rowcast_table_info *table)
{
    for (size_t i = 0; i < table->index_count; i++) {
        for (size_t j = 0; j < table->indexes[i].field_count; j++) {
            const rowcast_field *field = &table->type->fields[table->indexes[i].fields[j]];
            if (!rc_is_among(inside(field->type, RC_KIND(OPTIONAL)), SINGLE))
                rc_loader_fail(loader, "%s cannot be in an index", field->name);
        }
    }
}

static void check_ref(rc_loader *loader, const rowcast_type *type)
{
    for (int steps = 0; type->kind == ROWCAST_REF && steps < RC_MAX_DEPTH; steps++)
        type = inside(type->element->fields[type->target].type, RC_KIND(OPTIONAL));
    if (!rc_is_among(type, RC_KEY_KINDS & ~RC_KIND(REF)))
        rc_loader_fail(loader, "it leads to no integer, string or enum");
}

/* Layout ----------------------------------------------------------------------------------- */

/** A value that is being put together. Limits on the parts keep `size` far from overflow. */
typedef struct extent {
    uint64_t size;
    size_t alignment;
    size_t depth;
} extent;

static uint64_t round_up(uint64_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static extent measure(rc_loader *loader, const rowcast_type *type, size_t level);

/** Adds a member at the end, and returns its offset. */
static size_t append(extent *whole, extent member)
{
    uint64_t offset = round_up(whole->size, member.alignment);
    whole->size = offset + member.size;
    whole->alignment = RC_MAX(whole->alignment, member.alignment);
    whole->depth = RC_MAX(whole->depth, member.depth + 1);
    return (size_t)offset;
}

static extent arrange(rc_loader *loader, rowcast_type *type, size_t level)
{
    size_t pointer = loader->model.pointer_size;
    /* The first byte is an optional's flag, or the char that an empty struct is generated with. */
    extent whole = {.size = !type->field_count, .alignment = 1, .depth = 1};
    rowcast_field *fields = (rowcast_field *)type->fields;
    switch (type->kind) {
    case ROWCAST_STRUCT:
        for (size_t i = 0; i < type->field_count; i++)
            fields[i].offset = append(&whole, measure(loader, fields[i].type, level + 1));
        return whole;
    case ROWCAST_UNION:
    case ROWCAST_LIST:
    case ROWCAST_MAP: return (extent){2 * pointer, pointer, 0};
    case ROWCAST_STRING:
    case ROWCAST_JSON:
    case ROWCAST_REF: return (extent){pointer, pointer, 0};
    case ROWCAST_ARRAY:
        whole = measure(loader, type->element, level + 1);
        return (extent){whole.size * type->length, whole.alignment, whole.depth + 1};
    case ROWCAST_OPTIONAL:
        if (rc_is_among(type->element, NULLABLE))
            return (extent){pointer, pointer, 0};
        type->value_offset = append(&whole, measure(loader, type->element, level + 1));
        return whole;
    case ROWCAST_ENUM:
    case ROWCAST_FLAGS: return measure(loader, type->element, level);
    default:
        return (extent){type->size, type->size == 8 ? loader->model.wide_alignment : type->size, 0};
    }
}

/** Lays out `type`, which lies `level` deep in a value, unless that has been done. */
static extent measure(rc_loader *loader, const rowcast_type *type, size_t level)
{
    if (type->kind <= ROWCAST_JSON)
        return arrange(loader, (rowcast_type *)type, level);
    rc_type_node *node = (rc_type_node *)type;
    if (!type->size && loader->status == ROWCAST_OK) {
        extent whole = {.alignment = 1, .depth = level};
        if (level <= RC_MAX_DEPTH)
            whole = arrange(loader, &node->type, level);
        whole.size = round_up(whole.size, whole.alignment);
        if (whole.depth > RC_MAX_DEPTH)
            rc_loader_fail(loader, "it holds itself, or its " RC_TOO_DEEP);
        if (whole.size > RC_MAX_VALUE)
            rc_loader_fail(loader, RC_TOO_LONG);
        node->type.size = (size_t)whole.size;
        node->type.alignment = whole.alignment;
        node->depth = whole.depth;
    }
    return loader->status ? (extent){1, 1, 0} : (extent){type->size, type->alignment, node->depth};
}

void rc_loader_settle(rc_loader *loader)
{
    for (rc_type_node *node = loader->nodes; node && !loader->status; node = node->next) {
        loader->subject = &node->type;
        for (size_t i = 0; i < node->type.field_count; i++)
            check_field(loader, &node->type.fields[i], node->table != NULL);
        if (node->type.kind == ROWCAST_REF)
            check_ref(loader, &node->type);
        if (node->table)
            check_indexes(loader, node->table);
        measure(loader, &node->type, 0);
    }
}

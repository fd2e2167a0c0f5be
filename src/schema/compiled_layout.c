/* Lays out the types of a compiled schema as the C compiler does the generated structs. */
#include "schema/compiled_loader.h"

#define NULLABLE (RC_KIND(STRING) | RC_KIND(JSON) | RC_KIND(STRUCT) | RC_KIND(REF))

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

void rc_loader_lay_out(rc_loader *loader)
{
    for (rc_type_node *node = loader->nodes; node; node = node->next) {
        loader->subject = &node->type;
        measure(loader, &node->type, 0);
    }
}

/* Describing `_base`, `_clear` and `_delete` as a struct, so that they are read like any field. */
#include "record/plan.h"
#include "schema/scalars.h"

static const rowcast_type paths = {ROWCAST_LIST, "list of field names",
                                   .size = sizeof(rowcast_list),
                                   .element = &rc_scalar_types[ROWCAST_STRING]};

rowcast_type *rc_control_type(rc_arena *arena, const rowcast_table_info *table)
{
    size_t parts = table->key.field_count;
    rowcast_type *types = RC_NEW(arena, rowcast_type, 3);
    rowcast_field *fields = RC_NEW(arena, rowcast_field, RC_CONTROL_COUNT + parts);
    if (!types || !fields)
        return NULL;
    rowcast_type *optional = &types[1];
    rowcast_type *base = &types[2];
    rowcast_field *key = &fields[RC_CONTROL_COUNT];
    for (size_t i = 0; i < parts; i++) {
        const rowcast_field *part = &table->type->fields[table->key.fields[i]];
        key[i] = (rowcast_field){part->name, .type = part->type, .offset = part->offset};
    }
    /* `_base` is a ref to the table itself, or a record of a composite key's fields. */
    if (parts == 1)
        *base = (rowcast_type){ROWCAST_REF, table->type->name, .size = sizeof(void *),
                               .element = table->type, .target = table->key.fields[0]};
    else
        *base = (rowcast_type){ROWCAST_STRUCT, table->type->name, .size = table->type->size,
                               .fields = key, .field_count = parts};
    *optional = (rowcast_type){ROWCAST_OPTIONAL, .size = sizeof(void *), .element = base};
    fields[RC_CONTROL_BASE] =
        (rowcast_field){"_base", .type = optional, .offset = offsetof(rc_control, base)};
    fields[RC_CONTROL_CLEAR] =
        (rowcast_field){"_clear", .type = &paths, .offset = offsetof(rc_control, clear)};
    fields[RC_CONTROL_DELETE] =
        (rowcast_field){"_delete", .type = &rc_scalar_types[ROWCAST_BOOL],
                        .offset = offsetof(rc_control, remove), .default_text = "false"};
    types[0] = (rowcast_type){ROWCAST_STRUCT, .size = sizeof(rc_control), .fields = fields,
                              .field_count = RC_CONTROL_COUNT};
    return types;
}

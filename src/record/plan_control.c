/* Describing `_base`, `_clear` and `_delete` as a struct, so that they are read like any field. */
#include "record/planning.h"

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
    rowcast_field *fields = rc_plan_array(plan, info->key.field_count, sizeof *fields);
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

const rowcast_type *rc_plan_control(rc_plan *plan, size_t table)
{
    control_types *types = rc_plan_array(plan, 1, sizeof *types);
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
    return describe_base(plan, table, &types->base) ? &types->control : NULL;
}

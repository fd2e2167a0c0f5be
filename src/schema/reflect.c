/* Finding the parts of a schema by name, and loading a compiled one, for <rowcast/reflect.h>. */
#include <rowcast/reflect.h>

#include "schema/compiled.h"

rowcast_status rowcast_schema_load(const char *json, size_t size,
                                   const rowcast_allocator *allocator, rowcast_schema **schema,
                                   rowcast_report **report)
{
    rowcast_report faults = {0};
    if (schema)
        *schema = NULL;
    if (!json || !schema)
        rc_report_error(&faults, ROWCAST_CODE_CALL, NULL, "json and schema must not be NULL");
    else if (!rc_heap_new(allocator, &faults.heap))
        rc_report_fail(&faults, ROWCAST_ERROR_MEMORY);
    else
        rc_schema_load(faults.heap, (rc_text){json, size}, NULL, schema, &faults);
    rc_heap *heap = faults.heap;
    rowcast_status status = rc_report_deliver(&faults, report);
    rc_heap_drop(heap);
    return status;
}

const rowcast_table_info *rowcast_schema_table(const rowcast_schema *schema, const char *name)
{
    for (size_t i = 0; schema && name && i < schema->table_count; i++)
        if (strcmp(schema->tables[i].type->name, name) == 0)
            return &schema->tables[i];
    return NULL;
}

static const rowcast_type *find_type(const rowcast_type *const *types, size_t count,
                                     const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(types[i]->name, name) == 0)
            return types[i];
    return NULL;
}

const rowcast_type *rowcast_schema_type(const rowcast_schema *schema, const char *name)
{
    if (!schema || !name)
        return NULL;
    const rowcast_table_info *table = rowcast_schema_table(schema, name);
    const rowcast_type *type =
        table ? table->type : find_type(schema->types, schema->type_count, name);
    return type ? type : find_type(schema->saves, schema->save_count, name);
}

const rowcast_field *rowcast_type_field(const rowcast_type *type, const char *name)
{
    for (size_t i = 0; type && name && i < type->field_count; i++)
        if (strcmp(type->fields[i].name, name) == 0)
            return &type->fields[i];
    return NULL;
}

const rowcast_member *rowcast_type_member(const rowcast_type *type, const char *name)
{
    for (size_t i = 0; type && name && i < type->member_count; i++)
        if (strcmp(type->members[i].name, name) == 0)
            return &type->members[i];
    return NULL;
}

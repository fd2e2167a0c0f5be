/* Walks a db by its descriptors, to sum its values and add up their size. */
#include "survey.h"

#include <rowcast/lookup.h>
#include <string.h>

enum { INTEGER_INDEX_BYTES = 8, STRING_INDEX_BYTES = 16 };

static int64_t integer_at(const rowcast_type *type, const void *value)
{
    switch (type->element ? type->element->kind : type->kind) {
    case ROWCAST_BOOL: return *(const bool *)value;
    case ROWCAST_I8: return *(const int8_t *)value;
    case ROWCAST_I16: return *(const int16_t *)value;
    case ROWCAST_I32: return *(const int32_t *)value;
    case ROWCAST_U8: return *(const uint8_t *)value;
    case ROWCAST_U16: return *(const uint16_t *)value;
    case ROWCAST_U32: return *(const uint32_t *)value;
    default: return *(const int64_t *)value;
    }
}

static const char *pointer_at(const void *value)
{
    return *(const char *const *)value;
}

/* Each of these returns the bytes that the value owns outside itself. */
static size_t walk(const rowcast_type *type, const void *value, bench_sum *sum);

static size_t walk_items(const rowcast_type *type, const char *items, size_t count, bench_sum *sum)
{
    size_t owned = 0;
    for (size_t i = 0; i < count; i++)
        owned += walk(type, items + i * type->size, sum);
    return owned;
}

static size_t walk_fields(const rowcast_type *type, const char *value, bench_sum *sum)
{
    size_t owned = 0;
    for (size_t i = 0; i < type->field_count; i++)
        owned += walk(type->fields[i].type, value + type->fields[i].offset, sum);
    return owned;
}

static size_t walk_ref(const rowcast_type *type, const char *target, bench_sum *sum)
{
    const rowcast_field *key = &type->element->fields[type->target];
    bench_sum_integer(sum, target != NULL);
    if (target)
        walk(key->type, target + key->offset, sum);
    return 0;
}

static size_t walk_optional(const rowcast_type *type, const char *value, bench_sum *sum)
{
    const rowcast_type *inner = type->element;
    if (inner->kind == ROWCAST_REF)
        return walk(inner, value, sum);
    bool present = type->value_offset ? *(const bool *)value : pointer_at(value) != NULL;
    bench_sum_integer(sum, present);
    if (!present)
        return 0;
    if (inner->kind == ROWCAST_STRUCT)
        return inner->size + walk(inner, pointer_at(value), sum);
    return walk(inner, value + type->value_offset, sum);
}

static size_t walk(const rowcast_type *type, const void *value, bench_sum *sum)
{
    switch (type->kind) {
    case ROWCAST_F32: bench_sum_real(sum, *(const float *)value); return 0;
    case ROWCAST_F64: bench_sum_real(sum, *(const double *)value); return 0;
    case ROWCAST_REF: return walk_ref(type, pointer_at(value), sum);
    case ROWCAST_STRUCT: return walk_fields(type, value, sum);
    case ROWCAST_ARRAY: return walk_items(type->element, value, type->length, sum);
    case ROWCAST_OPTIONAL: return walk_optional(type, value, sum);
    case ROWCAST_STRING:
    case ROWCAST_JSON: {
        const char *text = pointer_at(value);
        bench_sum_text(sum, text);
        return *text ? strlen(text) + 1 : 0;
    }
    case ROWCAST_LIST:
    case ROWCAST_MAP: {
        const rowcast_list *list = value;
        bench_sum_integer(sum, (int64_t)list->count);
        return list->count * type->element->size +
               walk_items(type->element, list->items, list->count, sum);
    }
    case ROWCAST_UNION: {
        const rowcast_union *choice = value;
        const rowcast_type *member = type->members[choice->kind].type;
        bench_sum_integer(sum, choice->kind);
        return member->size + walk(member, choice->value, sum);
    }
    default: bench_sum_integer(sum, integer_at(type, value)); return 0;
    }
}

static size_t survey_table(const rowcast_table_info *info, const rowcast_table *table,
                           bench_sum *sum)
{
    const rowcast_field *key = &info->type->fields[info->key.fields[0]];
    bool by_string = key->type->kind == ROWCAST_STRING;
    size_t needed =
        table->count * (info->type->size + (by_string ? STRING_INDEX_BYTES : INTEGER_INDEX_BYTES));
    for (size_t i = 0; i < table->count; i++) {
        const char *id = (const char *)table->rows + i * table->stride + key->offset;
        const void *record = by_string ? rowcast_table_find_string(table, pointer_at(id))
                                       : rowcast_table_find_int(table, integer_at(key->type, id));
        if (!record)
            bench_fail("a record is not found by its key");
        needed += walk(info->type, record, sum);
    }
    sum->records += table->count;
    return needed;
}

size_t bench_survey(const rowcast_schema *schema, const rowcast_db *db, bench_sum *sum)
{
    size_t needed = 0;
    for (size_t i = 0; i < schema->table_count; i++)
        needed += survey_table(&schema->tables[i], rowcast_table_of(db, schema, i), sum);
    return needed;
}

/* Records and their parts as typed views, for <rowcast/reflect.h>. */
#include <rowcast/reflect.h>

#include "base/number.h"
#include "db/key.h"
#include "record/value.h"
#include "table/db.h"
#include "write/json.h"

#define MOST_KEY_FIELDS 16

static const rowcast_value no_value = {NULL, NULL};

/** The view of what lies `offset` bytes into `base`, which may be NULL, with optionals opened. */
static rowcast_value view(const rowcast_type *type, const void *base, size_t offset)
{
    const void *data = base ? rc_field_at(base, offset) : NULL;
    if (type && type->kind == ROWCAST_OPTIONAL)
        return view(type->element, data ? rc_optional_value(type, data) : NULL, 0);
    return (rowcast_value){type, type ? data : NULL};
}

static rowcast_value opened(rowcast_value value)
{
    return view(value.type, value.data, 0);
}

const rowcast_schema *rowcast_db_schema(const rowcast_db *db)
{
    return db ? rc_db_of(db)->schema : NULL;
}

static const rowcast_table *rows_of(const rowcast_db *db, const rowcast_table_info *table)
{
    const rowcast_schema *schema = rc_db_of(db)->schema;
    return rowcast_table_of(db, schema, (size_t)(table - schema->tables));
}

const rowcast_table *rowcast_db_table(const rowcast_db *db, const char *table)
{
    const rowcast_table_info *info = rowcast_schema_table(rowcast_db_schema(db), table);
    return info ? rows_of(db, info) : NULL;
}

rowcast_value rowcast_db_record(const rowcast_db *db, const char *table, size_t index)
{
    const rowcast_table_info *info = rowcast_schema_table(rowcast_db_schema(db), table);
    if (!info)
        return no_value;
    const rowcast_table *rows = rows_of(db, info);
    return view(info->type, index < rows->count ? rows->rows : NULL, index * rows->stride);
}

rowcast_value rowcast_db_find(const rowcast_db *db, const char *table, const char *const *key,
                              size_t count)
{
    const rowcast_table_info *info = rowcast_schema_table(rowcast_db_schema(db), table);
    rowcast_key parts[MOST_KEY_FIELDS];
    if (!info || !key || !count || count != info->key.field_count || count > RC_COUNT(parts))
        return no_value;
    bool fits = true;
    for (size_t i = 0; i < count && fits; i++)
        fits =
            key[i] && rc_key_read(info->type->fields[info->key.fields[i]].type, key[i], parts + i);
    const void *record = fits ? rowcast_table_find(rows_of(db, info), parts) : NULL;
    return view(info->type, record, 0);
}

static bool has_elements(const rowcast_type *type)
{
    return type->kind == ROWCAST_LIST || type->kind == ROWCAST_ARRAY || type->kind == ROWCAST_MAP;
}

size_t rowcast_value_count(rowcast_value value)
{
    value = opened(value);
    if (!value.type || !value.data)
        return 0;
    return has_elements(value.type) ? rc_elements(value.type, value.data).count
                                    : value.type->field_count;
}

rowcast_value rowcast_value_part(rowcast_value value, size_t index)
{
    value = opened(value);
    const rowcast_type *type = value.type;
    if (type && index < type->field_count)
        return view(type->fields[index].type, value.data, type->fields[index].offset);
    if (!type || !has_elements(type) || (type->kind == ROWCAST_ARRAY && index >= type->length))
        return no_value;
    if (index >= rowcast_value_count(value))
        return view(type->element, NULL, 0);
    return view(type->element, rc_elements(type, value.data).items, index * type->element->size);
}

static const rowcast_member *held_member(rowcast_value value)
{
    return value.data ? &value.type->members[((const rowcast_union *)value.data)->kind] : NULL;
}

rowcast_value rowcast_value_target(rowcast_value value)
{
    value = opened(value);
    if (!value.type)
        return value;
    if (value.type->kind == ROWCAST_REF)
        return view(value.type->element, value.data ? rc_pointer_load(value.data) : NULL, 0);
    if (value.data && value.type->kind == ROWCAST_UNION)
        return view(held_member(value)->type, ((const rowcast_union *)value.data)->value, 0);
    return value;
}

/* Paths ------------------------------------------------------------------------------------ */

static rowcast_value field_of(const rowcast_type *type, const void *data, rc_text name)
{
    for (size_t i = 0; i < type->field_count; i++)
        if (rc_text_is(name, type->fields[i].name))
            return view(type->fields[i].type, data, type->fields[i].offset);
    return no_value;
}

static rowcast_value step_into_union(rowcast_value value, rc_text name)
{
    const rowcast_type *type = value.type;
    const rowcast_member *held = held_member(value);
    if (rc_text_is(name, type->tag))
        return view(&rc_scalar_types[ROWCAST_STRING], held, offsetof(rowcast_member, name));
    rowcast_value found =
        held ? field_of(held->type, rowcast_value_target(value).data, name) : no_value;
    for (size_t i = 0; !found.type && i < type->member_count; i++)
        found = field_of(type->members[i].type, NULL, name);
    return found;
}

static rowcast_value step_into_map(rowcast_value value, rc_text name)
{
    const rowcast_field *entry_fields = value.type->element->fields;
    char short_text[128];
    char *text = name.length < sizeof short_text ? short_text : rc_allocate(NULL, name.length + 1);
    if (!text)
        return no_value;
    memcpy(text, name.data, name.length);
    text[name.length] = '\0';

    rowcast_value found = no_value;
    rowcast_key key;
    if (rc_key_read(entry_fields[0].type, text, &key)) {
        rowcast_list entries = value.data ? rc_elements(value.type, value.data) : (rowcast_list){0};
        const void *entry = rowcast_map_find(value.type, entries.items, entries.count, key);
        found = view(entry_fields[1].type, entry, entry_fields[1].offset);
    }
    if (text != short_text)
        rc_release(NULL, text);
    return found;
}

static rowcast_value step(rowcast_value value, rc_text name)
{
    const char *end = name.data + name.length;
    int64_t position = 0;
    switch (value.type->kind) {
    case ROWCAST_REF: return field_of(value.type->element, rowcast_value_target(value).data, name);
    case ROWCAST_STRUCT: return field_of(value.type, value.data, name);
    case ROWCAST_UNION: return step_into_union(value, name);
    case ROWCAST_MAP: return step_into_map(value, name);
    default:
        if (rc_scan_integer(name.data, end, &position) != end || position < 0)
            return no_value;
        return rowcast_value_part(value, (size_t)RC_MIN((uint64_t)position, SIZE_MAX));
    }
}

/** Reads the step at `at`. Returns where it ends, or NULL if it is malformed. */
static const char *read_step(const char *at, bool is_first, rc_text *name)
{
    if (*at == '[') {
        const char *closing = at[1] == '"' ? "\"]" : "]";
        size_t width = strlen(closing);
        const char *end = strstr(at + width, closing);
        if (end)
            *name = (rc_text){at + width, (size_t)(end - at) - width};
        return end ? end + width : NULL;
    }
    if (!is_first && *at++ != '.')
        return NULL;
    *name = (rc_text){at, strcspn(at, ".[")};
    return name->length ? at + name->length : NULL;
}

rowcast_value rowcast_value_at(rowcast_value value, const char *path)
{
    value = path ? opened(value) : no_value;
    for (const char *at = path; value.type && *at;) {
        rc_text name;
        at = read_step(at, at == path, &name);
        if (!at)
            return no_value;
        value = step(value, name);
    }
    return value;
}

/* Scalars ---------------------------------------------------------------------------------- */

/** Reads a scalar or a ref's key, and returns its type; or NULL if the value is neither. */
static const rowcast_type *read_scalar(rowcast_value value, rowcast_key *key)
{
    value = opened(value);
    if (!value.data || value.type->kind > ROWCAST_REF || !rc_key_load(value.type, value.data, key))
        return NULL;
    return rc_key_type(value.type);
}

/** Reads any kind of integer as a sign and 64 bits. */
static bool read_integer(rowcast_value value, int64_t *bits, bool *negative)
{
    rowcast_key key;
    const rowcast_type *type = read_scalar(value, &key);
    if (!type || !rc_is_integer_kind(rc_storage_kind(type)))
        return false;
    *bits = key.integer;
    *negative = key.integer < 0 && rc_storage_kind(type) != ROWCAST_U64;
    return true;
}

bool rowcast_value_int(rowcast_value value, int64_t *integer)
{
    int64_t bits;
    bool negative;
    if (!read_integer(value, &bits, &negative) || (bits < 0 && !negative))
        return false;
    *integer = bits;
    return true;
}

bool rowcast_value_uint(rowcast_value value, uint64_t *integer)
{
    int64_t bits;
    bool negative;
    if (!read_integer(value, &bits, &negative) || negative)
        return false;
    *integer = (uint64_t)bits;
    return true;
}

bool rowcast_value_real(rowcast_value value, double *real)
{
    rowcast_key key;
    const rowcast_type *type = read_scalar(value, &key);
    if (!type || type->kind < ROWCAST_I8 || type->kind > ROWCAST_F64)
        return false;
    if (type->kind == ROWCAST_U64)
        *real = (double)(uint64_t)key.integer;
    else
        *real = rc_is_integer_kind(type->kind) ? (double)key.integer : key.real;
    return true;
}

const char *rowcast_value_text(rowcast_value value)
{
    value = opened(value);
    if (value.data && value.type->kind == ROWCAST_UNION)
        return held_member(value)->name;
    rowcast_key key;
    const rowcast_type *type = read_scalar(value, &key);
    if (type && type->kind == ROWCAST_ENUM) {
        const rowcast_member *member = rc_enum_member(type, key.integer);
        return member ? member->name : NULL;
    }
    return type && (type->kind == ROWCAST_STRING || type->kind == ROWCAST_JSON) ? key.text : NULL;
}

size_t rowcast_value_json(rowcast_value value, char *into, size_t size)
{
    rc_buffer text = {0};
    if (value.type)
        rc_write_json(&text, value.type, value.data);
    size_t length = text.failed ? 0 : text.size;
    size_t copied = length < size ? length : 0;
    if (copied)
        memcpy(into, text.data, copied);
    if (size)
        into[copied] = '\0';
    rc_buffer_free(&text);
    return length;
}

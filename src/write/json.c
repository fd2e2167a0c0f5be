/* Values as compact JSON, with every field under its schema name. */
#include "write/json.h"

#include "base/datetime.h"
#include "base/json.h"
#include "base/utf8.h"
#include "write/blocks.h"
#include "write/scalar.h"

typedef struct manner {
    const rc_line *line; /**< For the structs in the value, or NULL. */
    bool as_data;        /**< The text is for rowcast to read back. */
} manner;

static void put_value(rc_buffer *into, const rowcast_type *type, const void *value, manner how);

static void put_datetime(rc_buffer *into, int64_t milliseconds)
{
    char text[RC_NUMBER_SIZE];
    rc_json_quote(into, (rc_text){text, rc_write_datetime(milliseconds, text)});
}

static void put_enum(rc_buffer *into, const rowcast_type *type, const void *value)
{
    rowcast_kind kind = rc_storage_kind(type);
    const rowcast_member *member = rc_enum_member(type, rc_integer_load(kind, value));
    if (member)
        rc_json_quote(into, rc_text_of(member->name));
    else
        rc_write_number(into, kind, value);
}

/** Ends an array or object, each of whose parts was followed by a comma. */
static void close_with(rc_buffer *into, char bracket)
{
    if (into->size && into->data[into->size - 1] == ',')
        into->size--;
    rc_append_byte(into, bracket);
}

static void put_flags(rc_buffer *into, const rowcast_type *type, const void *value)
{
    uint64_t mask = (uint64_t)rc_integer_load(rc_storage_kind(type), value);
    rc_append_byte(into, '[');
    for (size_t i = 0; i < type->member_count; i++)
        if (rc_has_flag(mask, &type->members[i]))
            rc_append_between(into, "\"", rc_text_of(type->members[i].name), "\",");
    close_with(into, ']');
}

static inline void put_field(rc_buffer *into, const rowcast_field *field, const void *record,
                             manner how)
{
    const void *value = rc_field_at(record, field->offset);
    const char *stand_in = how.as_data && field->none ? rc_none_stand_in(field, value) : NULL;
    rc_append_between(into, "\"", rc_text_of(field->name), "\":");
    if (!stand_in)
        put_value(into, field->type, value, how);
    else if (*stand_in || !rc_optional_value(field->type, value))
        rc_json_quote(into, rc_text_of(stand_in));
    else
        rc_buffer_puts(into, "null");
    rc_append_byte(into, ',');
}

static void put_fields(rc_buffer *into, const rowcast_type *type, const void *record, manner how)
{
    for (size_t i = 0; (i = rc_line_write(how.line, i, record, into)) < type->field_count; i++)
        put_field(into, &type->fields[i], record,
                  (manner){rc_line_inner(how.line, i), how.as_data});
    close_with(into, '}');
}

static void put_union(rc_buffer *into, const rowcast_type *type, const rowcast_union *value,
                      manner how)
{
    const rowcast_member *member = &type->members[value->kind];
    if (!value->value) {
        put_value(into, member->type, NULL, how);
        return;
    }
    rc_append_byte(into, '{');
    rc_json_quote(into, rc_text_of(type->tag));
    rc_append_between(into, ":\"", rc_text_of(member->name), "\",");
    put_fields(into, member->type, value->value, how);
}

static void put_entry(rc_buffer *into, const rowcast_type *type, const void *entry, manner how)
{
    const rowcast_field *key = &type->fields[0];
    const rowcast_field *value = &type->fields[1];
    bool is_number = rc_is_integer_kind(key->type->kind);
    if (is_number)
        rc_append_byte(into, '"');
    put_value(into, key->type, rc_field_at(entry, key->offset), how);
    if (is_number)
        rc_append_byte(into, '"');
    rc_append_byte(into, ':');
    put_value(into, value->type, rc_field_at(entry, value->offset), how);
}

static void put_elements(rc_buffer *into, const rowcast_type *type, const void *value, manner how)
{
    bool is_map = type->kind == ROWCAST_MAP;
    rowcast_list list = rc_elements(type, value);
    rc_append_byte(into, is_map ? '{' : '[');
    for (size_t i = 0; i < list.count; i++) {
        const void *element = rc_field_at(list.items, i * type->element->size);
        (is_map ? put_entry : put_value)(into, type->element, element, how);
        rc_append_byte(into, ',');
    }
    close_with(into, is_map ? '}' : ']');
}

static void put_verbatim(rc_buffer *into, const char *json)
{
    rc_buffer_puts(into, *json ? json : "null");
}

static void put_value(rc_buffer *into, const rowcast_type *type, const void *value, manner how)
{
    value = rc_unwrap(&type, value);
    if (!value) {
        rc_append_text(into, rc_text_of("null"));
        return;
    }
    switch (type->kind) {
    case ROWCAST_BOOL:
        rc_append_text(into, *(const bool *)value ? rc_text_of("true") : rc_text_of("false"));
        break;
    case ROWCAST_STRING: rc_json_quote(into, rc_text_of(rc_pointer_load(value))); break;
    case ROWCAST_DATETIME: put_datetime(into, *(const int64_t *)value); break;
    case ROWCAST_JSON: put_verbatim(into, rc_pointer_load(value)); break;
    case ROWCAST_ENUM: put_enum(into, type, value); break;
    case ROWCAST_FLAGS: put_flags(into, type, value); break;
    case ROWCAST_STRUCT:
        rc_append_byte(into, '{');
        put_fields(into, type, value, how);
        break;
    case ROWCAST_UNION: put_union(into, type, value, how); break;
    case ROWCAST_LIST:
    case ROWCAST_ARRAY:
    case ROWCAST_MAP: put_elements(into, type, value, how); break;
    default: rc_write_number(into, type->kind, value); break;
    }
}

void rc_write_json(rc_buffer *into, const rowcast_type *type, const void *value)
{
    put_value(into, type, value, (manner){0});
}

void rc_write_json_by(rc_buffer *into, const rowcast_type *type, const void *value,
                      const rc_line *line)
{
    put_value(into, type, value, (manner){line, true});
}

const rc_line *rc_json_line(rc_arena *arena, const rowcast_type *type)
{
    static const rc_spelling spelling = {"\"", "\":", ",", "\"", {{'"', '\\', '"', '"', '"'}}};
    return rc_line_of(arena, type, &spelling);
}

/** Respells the JSON from `start` on in ASCII. Only its strings can hold anything else. */
static void escape_from(rc_buffer *json, size_t start)
{
    if (json->failed || !json->data)
        return;
    rc_buffer ascii = {.heap = json->heap};
    for (rc_text rest = {json->data + start, json->size - start}; rest.length;) {
        uint32_t code = rc_utf8_take(&rest);
        if (code < 0x80)
            rc_append_byte(&ascii, (char)code);
        else if (code < 0x10000)
            rc_buffer_printf(&ascii, "\\u%04x", code);
        else
            rc_buffer_printf(&ascii, "\\u%04x\\u%04x", 0xD7C0 + (code >> 10), 0xDC00 + code % 1024);
    }
    json->size = start;
    rc_buffer_append(json, ascii.data, ascii.size);
    json->failed |= ascii.failed;
    rc_buffer_free(&ascii);
}

static void put_records(const void *line, rc_block block)
{
    const rc_writer *writer = block.writer;
    size_t start = block.into->size;
    for (size_t i = block.first; i < block.end; i++) {
        rc_append_text(block.into, rc_text_of("\n{"));
        put_fields(block.into, writer->table->type, rc_writer_record(writer, i),
                   (manner){.line = line});
        rc_append_byte(block.into, i + 1 < writer->rows->count ? ',' : '\n');
    }
    if (writer->is_ascii)
        escape_from(block.into, start);
}

void rc_write_json_table(rc_writer *writer, rc_buffer *into)
{
    const rowcast_type *type = writer->table->type;
    if (writer->table->flags & ROWCAST_TABLE_SINGLETON) {
        rc_write_json(into, type, writer->rows->rows);
        if (writer->is_ascii)
            escape_from(into, 0);
    } else {
        rc_append_byte(into, '[');
        rc_write_blocks(writer, writer->rows->count, put_records, rc_json_line(writer->arena, type),
                        into);
        rc_append_byte(into, ']');
    }
    rc_append_byte(into, '\n');
}

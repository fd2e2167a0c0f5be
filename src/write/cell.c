/* One value as the text of a cell or an attribute: a scalar, packed text or JSON. */
#include "write/cell.h"

#include "base/datetime.h"
#include "base/number.h"
#include "record/packed.h"
#include "record/value.h"
#include "write/json.h"
#include "write/scalar.h"

/** How many levels of parts a type has, or SIZE_MAX if the separators from `level` on are few. */
static size_t count_levels(const rowcast_type *type, const char *const *separators, size_t level)
{
    type = rc_without_optional(type);
    if (type->kind <= ROWCAST_REF && type->kind != ROWCAST_JSON)
        return level;
    if (type->kind <= ROWCAST_REF || type->kind == ROWCAST_UNION ||
        !rc_separator_at(separators, level).length)
        return SIZE_MAX;
    size_t levels = level + 1;
    if (type->kind != ROWCAST_STRUCT)
        return count_levels(type->element, separators, levels);
    for (size_t i = 0; i < type->field_count; i++) {
        size_t inner = count_levels(type->fields[i].type, separators, level + 1);
        levels = RC_MAX(levels, inner);
    }
    return levels;
}

size_t rc_packed_levels(const rowcast_field *field)
{
    return field->separators ? count_levels(field->type, field->separators, 0) : SIZE_MAX;
}

static void put_real(const rc_writer *writer, rc_buffer *into, rowcast_kind kind, const void *value)
{
    size_t start = into->size;
    rc_write_number(into, kind, value);
    if (into->failed || (!writer->source->decimal && writer->source->separator != ';'))
        return;
    char *point = memchr(into->data + start, '.', into->size - start);
    if (point && writer->source->decimal)
        *point = writer->source->decimal;
    /* Among semicolons, 1.234 could be a thousand. */
    else if (point && into->data + into->size - point == 4 && rc_is_digit(point[2]))
        rc_append_byte(into, '0');
}

/** With several flags in a packed part, a mask stays clear of every separator. */
static rc_written put_flags(rc_buffer *into, const rowcast_type *type, const void *value,
                            bool as_mask)
{
    uint64_t mask = (uint64_t)rc_integer_load(rc_storage_kind(type), value);
    if (!mask || (as_mask && (mask & (mask - 1)))) {
        rc_write_number(into, rc_storage_kind(type), value);
        return RC_WROTE_NUMBER;
    }
    size_t start = into->size;
    for (size_t i = 0; i < type->member_count; i++) {
        if (!rc_has_flag(mask, &type->members[i]))
            continue;
        if (into->size > start)
            rc_append_byte(into, '|');
        rc_append_text(into, rc_text_of(type->members[i].name));
    }
    return RC_WROTE_WORDS;
}

static rc_written put_scalar(const rc_writer *writer, rc_buffer *into, const rc_datum *datum,
                             bool is_packed)
{
    const rowcast_type *type = datum->type;
    char text[RC_NUMBER_SIZE];
    switch (type->kind) {
    case ROWCAST_BOOL:
        rc_append_text(into,
                       *(const bool *)datum->value ? rc_text_of("true") : rc_text_of("false"));
        return RC_WROTE_BOOLEAN;
    case ROWCAST_F32:
    case ROWCAST_F64: put_real(writer, into, type->kind, datum->value); return RC_WROTE_NUMBER;
    case ROWCAST_STRING:
    case ROWCAST_JSON:
        rc_append_text(into, rc_text_of(rc_pointer_load(datum->value)));
        return type->kind == ROWCAST_STRING ? RC_WROTE_STRING : RC_WROTE_WORDS;
    case ROWCAST_DATETIME:
        rc_append_text(into,
                       (rc_text){text, rc_write_datetime(*(const int64_t *)datum->value, text)});
        return RC_WROTE_DATETIME;
    case ROWCAST_ENUM:
        rc_key_write(into, type,
                     (rowcast_key){rc_integer_load(rc_storage_kind(type), datum->value)});
        return RC_WROTE_WORDS;
    case ROWCAST_FLAGS: return put_flags(into, type, datum->value, is_packed);
    default: rc_write_number(into, type->kind, datum->value); return RC_WROTE_NUMBER;
    }
}

/** Appends what must stand for a whole field's value under @none. False if nothing must. */
static bool put_stand_in(rc_buffer *into, const rc_datum *datum)
{
    if (!datum->value || !datum->field->none || datum->type != datum->field->type)
        return false;
    const char *stand_in = rc_none_stand_in(datum->field, datum->value);
    if (stand_in)
        rc_buffer_puts(into, stand_in);
    return stand_in != NULL;
}

static void put_packed(const rc_writer *writer, rc_buffer *into, rc_datum datum,
                       const char *const *separators, size_t level)
{
    if (put_stand_in(into, &datum) || !(datum.value = rc_unwrap(&datum.type, datum.value)))
        return;
    const rowcast_type *type = datum.type;
    if (!rc_is_nested(type)) {
        put_scalar(writer, into, &datum, true);
        return;
    }
    bool is_struct = type->kind == ROWCAST_STRUCT;
    rowcast_list list =
        is_struct ? (rowcast_list){datum.value, type->field_count} : rc_elements(type, datum.value);
    rc_text separator = rc_separator_at(separators, level);
    for (size_t i = 0; i < list.count; i++) {
        if (i)
            rc_append_text(into, separator);
        const rowcast_field *field = is_struct ? &type->fields[i] : datum.field;
        rc_datum part = {
            field, is_struct ? field->type : type->element,
            rc_field_at(list.items, is_struct ? field->offset : i * type->element->size)};
        put_packed(writer, into, part, separators, level + 1);
    }
}

/** Whether it is an empty list, map or set of flags that an empty cell says just as well. */
static bool is_implied(const rc_datum *datum)
{
    const rowcast_type *type = datum->type;
    if (!datum->value || type != datum->field->type || datum->field->default_text)
        return false;
    if (type->kind == ROWCAST_FLAGS)
        return !rc_integer_load(rc_storage_kind(type), datum->value);
    return (type->kind == ROWCAST_LIST || type->kind == ROWCAST_MAP) &&
           !rc_elements(type, datum->value).count;
}

rc_written rc_write_cell(const rc_writer *writer, rc_buffer *into, const rc_datum *datum,
                         const rc_line *json)
{
    size_t start = into->size;
    if (RC_UNLIKELY(put_stand_in(into, datum)))
        return into->size > start ? RC_WROTE_WORDS : RC_WROTE_NOTHING;
    if (datum->type->kind >= ROWCAST_FLAGS && is_implied(datum))
        return RC_WROTE_NOTHING;

    rc_datum opened = *datum;
    opened.value = rc_unwrap(&opened.type, opened.value);
    if (!opened.value)
        return RC_WROTE_NOTHING;
    rc_written written = RC_WROTE_WORDS;
    if (opened.type->kind < ROWCAST_REF)
        written = put_scalar(writer, into, &opened, datum->field->separators != NULL);
    else if (rc_packs(datum->field))
        put_packed(writer, into, opened, datum->field->separators, 0);
    else
        rc_write_json_by(into, opened.type, opened.value, json);
    return into->size > start ? written : RC_WROTE_NOTHING;
}

/* Keys and equality of typed values. */
#include "record/value.h"

#include "base/datetime.h"
#include "base/number.h"

const rowcast_type *rc_key_type(const rowcast_type *type)
{
    while (type->kind == ROWCAST_OPTIONAL || type->kind == ROWCAST_REF)
        type = type->kind == ROWCAST_REF ? rc_ref_field(type)->type : type->element;
    return type;
}

bool rc_key_load(const rowcast_type *type, const void *value, rowcast_key *key)
{
    switch (type->kind) {
    case ROWCAST_OPTIONAL:
        value = rc_optional_value(type, value);
        return value && rc_key_load(type->element, value, key);
    case ROWCAST_REF: {
        const rowcast_field *field = rc_ref_field(type);
        value = rc_pointer_load(value);
        return value && rc_key_load(field->type, rc_field_at(value, field->offset), key);
    }
    case ROWCAST_STRING:
    case ROWCAST_JSON: key->text = rc_pointer_load(value); return key->text != NULL;
    case ROWCAST_F32: key->real = *(const float *)value; return true;
    case ROWCAST_F64: key->real = *(const double *)value; return true;
    default: key->integer = rc_integer_load(rc_storage_kind(type), value); return true;
    }
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

int rc_key_compare(const rowcast_type *type, rowcast_key a, rowcast_key b)
{
    switch (rc_storage_kind(type)) {
    case ROWCAST_STRING:
    case ROWCAST_JSON: return strcmp(a.text, b.text);
    case ROWCAST_F32:
    case ROWCAST_F64: return ORDER(a.real, b.real);
    case ROWCAST_U64: return ORDER((uint64_t)a.integer, (uint64_t)b.integer);
    default: return ORDER(a.integer, b.integer);
    }
}

const rowcast_member *rc_enum_member(const rowcast_type *type, int64_t value)
{
    /* Values mostly count up. */
    const rowcast_member *members = type->members;
    uint64_t guess = type->member_count ? (uint64_t)value - (uint64_t)members[0].value : 0;
    if (guess < type->member_count && members[guess].value == value)
        return &members[guess];
    for (size_t low = 0, high = type->member_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const rowcast_member *member = &members[middle] + members[middle].to_sorted;
        if (member->value == value)
            return member;
        if (member->value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const char *rc_key_text(const rowcast_type *type, rowcast_key key, char *number)
{
    const char *text = number;
    const rowcast_member *member =
        type->kind == ROWCAST_ENUM ? rc_enum_member(type, key.integer) : NULL;
    if (member)
        text = member->name;
    else if (type->kind == ROWCAST_STRING || type->kind == ROWCAST_JSON)
        text = key.text;
    else if (type->kind == ROWCAST_BOOL)
        text = key.integer ? "true" : "false";
    else if (type->kind == ROWCAST_DATETIME)
        rc_write_datetime(key.integer, number);
    else if (type->kind == ROWCAST_F32 || type->kind == ROWCAST_F64)
        rc_write_real(key.real, type->kind == ROWCAST_F32, number);
    else if (rc_storage_kind(type) == ROWCAST_U64)
        rc_write_unsigned((uint64_t)key.integer, number);
    else
        rc_write_signed(key.integer, number);
    return text;
}

void rc_key_write(rc_buffer *into, const rowcast_type *type, rowcast_key key)
{
    char number[RC_NUMBER_SIZE];
    rc_buffer_puts(into, rc_key_text(type, key, number));
}

bool rc_record_key_write(rc_buffer *into, const rowcast_type *type, const rowcast_index_info *index,
                         const void *record)
{
    for (size_t i = 0; i < index->field_count; i++) {
        const rowcast_field *field = &type->fields[index->fields[i]];
        rowcast_key key;
        if (!rc_key_load(field->type, rc_field_at(record, field->offset), &key))
            return false;
        rc_buffer_puts(into, i ? ", " : "");
        rc_key_write(into, rc_key_type(field->type), key);
    }
    return true;
}

static int compare_elements(const rowcast_type *element, rowcast_list a, rowcast_list b)
{
    int order = ORDER(a.count, b.count);
    for (size_t i = 0; !order && i < a.count; i++) {
        size_t offset = i * element->size;
        order =
            rc_value_compare(element, rc_field_at(a.items, offset), rc_field_at(b.items, offset));
    }
    return order;
}

int rc_value_compare(const rowcast_type *type, const void *a, const void *b)
{
    if (!a || !b || a == b)
        return ORDER(a != NULL, b != NULL);
    switch (type->kind) {
    case ROWCAST_STRUCT:
        for (size_t i = 0; i < type->field_count; i++) {
            const rowcast_field *f = &type->fields[i];
            int order =
                rc_value_compare(f->type, rc_field_at(a, f->offset), rc_field_at(b, f->offset));
            if (order)
                return order;
        }
        return 0;
    case ROWCAST_UNION: {
        const rowcast_union *first = a;
        const rowcast_union *second = b;
        if (first->kind != second->kind)
            return ORDER(first->kind, second->kind);
        return rc_value_compare(type->members[first->kind].type, first->value, second->value);
    }
    case ROWCAST_LIST:
    case ROWCAST_ARRAY:
    case ROWCAST_MAP:
        return compare_elements(type->element, rc_elements(type, a), rc_elements(type, b));
    case ROWCAST_OPTIONAL:
        return rc_value_compare(type->element, rc_optional_value(type, a),
                                rc_optional_value(type, b));
    case ROWCAST_REF:
    case ROWCAST_STRING:
    case ROWCAST_JSON: {
        rowcast_key first;
        rowcast_key second;
        bool has_first = rc_key_load(type, a, &first);
        bool has_second = rc_key_load(type, b, &second);
        return has_first && has_second ? rc_key_compare(rc_key_type(type), first, second)
                                       : ORDER(has_first, has_second);
    }
    default: return memcmp(a, b, type->size);
    }
}

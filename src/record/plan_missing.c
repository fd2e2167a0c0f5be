/* What a frame holds where the data gives nothing, and where that is a fault. */
#include "record/planning.h"
#include "record/scalar.h"

bool rc_plan_constant(rc_plan *plan, const rowcast_field *field, const rowcast_type *type,
                      const char *text, rowcast_key *key)
{
    rc_scalar_reader reader = {.type = type};
    if (!rc_plan_names(plan, type, &reader.names))
        return false;
    return rc_scalar_read_plain(&reader, text, key) ||
           rc_report_error(plan->report, ROWCAST_CODE_SCHEMA, NULL, "the field %s: %s", field->name,
                           reader.complaint);
}

/** Writes what a value is before the data gives anything, over zeroes. */
static bool write_blank(rc_plan *plan, const rowcast_type *type, const rowcast_field *field,
                        char *data)
{
    rowcast_key key;
    if (field && field->default_text)
        return rc_plan_constant(plan, field, rc_key_type(type), field->default_text, &key) &&
               (rc_key_store(&plan->arena, type, key, data) ||
                rc_report_fail(plan->report, ROWCAST_ERROR_MEMORY));
    if (type->kind == ROWCAST_STRING || type->kind == ROWCAST_JSON) {
        /* Not rc_empty_text, with which a literal could be merged. */
        static char missing[1];
        rc_pointer_store(data, missing);
    }
    for (size_t i = 0; type->kind == ROWCAST_STRUCT && i < type->field_count; i++) {
        field = &type->fields[i];
        if (!write_blank(plan, field->type, field, data + field->offset))
            return false;
    }
    for (size_t i = 0; type->kind == ROWCAST_ARRAY && i < type->length; i++)
        if (!write_blank(plan, type->element, NULL, data + i * type->element->size))
            return false;
    return true;
}

static bool is_required(const rowcast_type *type, const rowcast_field *field, bool sparse)
{
    if (field && (field->default_text || field->flags & ROWCAST_FIELD_KEY))
        return !field->default_text;
    switch (type->kind) {
    case ROWCAST_OPTIONAL:
    case ROWCAST_LIST:
    case ROWCAST_MAP:
    case ROWCAST_FLAGS: return false;
    case ROWCAST_ENUM:
    case ROWCAST_REF:
    case ROWCAST_UNION:
    case ROWCAST_JSON: return true;
    case ROWCAST_ARRAY: return is_required(type->element, NULL, sparse);
    case ROWCAST_STRUCT:
        for (size_t i = 0; i < type->field_count; i++)
            if (is_required(type->fields[i].type, &type->fields[i], sparse))
                return true;
        return false;
    default: return !sparse;
    }
}

bool rc_plan_missing(rc_plan *plan, rc_planned *planned)
{
    rc_shape *shape = &planned->shape;
    for (int sparse = 0; sparse < 2; sparse++) {
        uint32_t *required = rc_plan_array(plan, shape->words, sizeof *required);
        if (!required)
            return false;
        for (const rc_slot *slot = shape->slots; slot < shape->slots + shape->count; slot++)
            if (!slot->children &&
                is_required(slot->whole, slot->name ? slot->field : NULL, sparse))
                rc_bit_set(required, slot->index);
        if (planned->is_entry)
            rc_bit_set(required, RC_KEY_SLOT);
        shape->required[sparse] = required;
    }
    char *blank = rc_plan_array(plan, 1, shape->size);
    shape->blank = blank;
    return blank && write_blank(plan, shape->slots->whole, NULL, blank);
}

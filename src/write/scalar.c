/* The spelling of scalars that all formats share. */
#include "write/scalar.h"

#include "record/scalar.h"

const char *rc_none_stand_in(const rowcast_field *field, const void *value)
{
    if (!field->none || !field->default_text || field->type->kind != ROWCAST_OPTIONAL)
        return NULL;
    if (!rc_optional_value(field->type, value))
        return field->none[0];
    const rowcast_type *type = rc_key_type(field->type);
    rowcast_key key;
    if (type->kind > ROWCAST_FLAGS || !rc_key_load(field->type, value, &key))
        return NULL;
    rc_buffer text = {0};
    rc_key_write(&text, type, key);
    rc_cell cell = rc_cell_of(rc_text_of(rc_buffer_text(&text)), RC_FORM_CELL);
    bool must_be_missing = rc_is_none(field, &cell, '.');
    rc_buffer_free(&text);
    return must_be_missing ? "" : NULL;
}

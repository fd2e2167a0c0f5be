/* The spelling of scalars that all formats share. */
#include "write/scalar.h"

/** @none compares a value as it is written, or as a number. */
static bool is_none(const rowcast_field *field, const char *text)
{
    const rc_number_style style = {.decimal = '.'};
    double number;
    bool is_number = rc_read_real(rc_text_of(text), style, false, &number) == RC_NUMBER_OK;
    for (const char *const *none = field->none; *none; none++) {
        double other;
        if (strcmp(*none, text) == 0 ||
            (is_number && rc_read_real(rc_text_of(*none), style, false, &other) == RC_NUMBER_OK &&
             other == number))
            return true;
    }
    return false;
}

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
    bool must_be_missing = is_none(field, rc_buffer_text(&text));
    rc_buffer_free(&text);
    return must_be_missing ? "" : NULL;
}

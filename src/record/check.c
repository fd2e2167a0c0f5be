/* The schema's checks on one value. */
#include "record/check.h"

#include "base/utf8.h"

RC_PRINTF(2, 3) RC_COLD static bool complain(rc_checker *checker, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(checker->complaint, sizeof checker->complaint, format, arguments);
    va_end(arguments);
    checker->complaint[rc_utf8_valid_prefix(rc_text_of(checker->complaint))] = '\0';
    return false;
}

static bool check_range(rc_checker *checker, const rc_slot *slot, const void *value)
{
    rowcast_key key;
    rc_key_load(slot->type, value, &key);
    if (rc_key_compare(slot->type, key, slot->range[0]) >= 0 &&
        rc_key_compare(slot->type, key, slot->range[1]) <= 0)
        return true;
    char digits[RC_NUMBER_SIZE];
    return complain(checker, "%s is outside the range %s to %s",
                    rc_key_text(slot->type, key, digits), slot->field->range[0],
                    slot->field->range[1]);
}

static bool check_pattern(rc_checker *checker, const rc_slot *slot, const char *text)
{
    rc_match match = rc_pattern_match(slot->pattern, text, &checker->matcher);
    checker->out_of_memory |= match == RC_MATCH_NO_MEMORY;
    return match == RC_MATCH ||
           complain(checker, "%s %s the pattern %s", rc_quote(rc_text_of(text)).text,
                    match == RC_NO_MATCH ? "does not match" : "goes past the match limit of",
                    slot->field->pattern);
}

static bool check_length(rc_checker *checker, const rc_slot *slot, const void *value)
{
    const size_t *bounds = slot->field->length;
    bool is_text = slot->kind == ROWCAST_STRING;
    size_t length = is_text ? rc_utf8_count(rc_text_of(rc_pointer_load(value)))
                            : rc_elements(slot->type, value).count;
    return (length >= bounds[0] && length <= bounds[1]) ||
           complain(checker, "has %zu %s%s, but needs %zu to %zu", length,
                    is_text ? "character" : "element", length == 1 ? "" : "s", bounds[0],
                    bounds[1]);
}

bool rc_check(rc_checker *checker, const rc_slot *slot, const void *value)
{
    const rowcast_field *field = slot->field;
    return (!field->range[0] || slot->kind >= ROWCAST_REF || check_range(checker, slot, value)) &&
           (!slot->name || !(field->flags & ROWCAST_FIELD_LENGTH) ||
            check_length(checker, slot, value)) &&
           (!slot->pattern || check_pattern(checker, slot, rc_pointer_load(value)));
}

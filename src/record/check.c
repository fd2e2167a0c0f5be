/* The schema's checks: which slots have them, and whether a value passes. */
#include "record/check.h"

#include "base/utf8.h"
#include "record/planning.h"

/* An element has its list's attributes, so each check must find the slot that it is meant for. */

static bool has_range(const rc_slot *slot)
{
    return slot->field->range[0] && slot->kind < ROWCAST_REF;
}

static bool has_length(const rc_slot *slot)
{
    return slot->field->flags & ROWCAST_FIELD_LENGTH && slot->name;
}

static bool plan_pattern(rc_plan *plan, rc_slot *slot)
{
    rc_dict_entry *entry =
        rc_dict_put(&plan->patterns, &plan->arena, rc_text_of(slot->field->pattern));
    if (!entry)
        return rc_report_fail(plan->report, ROWCAST_ERROR_MEMORY);
    if (!entry->value)
        entry->value = rc_pattern_new(slot->field, plan->report);
    slot->pattern = entry->value;
    return slot->pattern != NULL;
}

bool rc_plan_checks(rc_plan *plan, rc_slot *slot)
{
    const rowcast_field *field = slot->field;
    bool is_string = slot->kind == ROWCAST_STRING;
    for (size_t i = 0; has_range(slot) && i < RC_COUNT(slot->range); i++)
        if (!rc_plan_constant(plan, field, slot->type, field->range[i], &slot->range[i]))
            return false;
    if (is_string && field->pattern && !plan_pattern(plan, slot))
        return false;
    if (has_range(slot) || has_length(slot) || slot->pattern || (is_string && field->file))
        slot->concerns |= 1 << RC_CHECKS;
    return true;
}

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
    return (!has_range(slot) || check_range(checker, slot, value)) &&
           (!has_length(slot) || check_length(checker, slot, value)) &&
           (!slot->pattern || check_pattern(checker, slot, rc_pointer_load(value)));
}

/* Whether a value passes the schema's checks. Patterns go through PCRE2. */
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

#if ROWCAST_WITH_PCRE2
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#if PCRE2_MAJOR == 10 && PCRE2_MINOR < 30
#error "@pattern needs PCRE2 10.30 or later. Update it, or pass -DROWCAST_WITH_PCRE2=OFF."
#endif

/* A runaway pattern gives up after about a millisecond. An honest one needs steps for each byte. */
#define LEAST_STEPS 200000
#define STEPS_A_BYTE 16
#define HEAP_LIMIT_KIB 65536

rc_pattern *rc_pattern_new(const rowcast_field *field, rowcast_report *report)
{
    /* Given when matching instead, the anchors would turn the JIT off. So would \C. */
    uint32_t options = PCRE2_UTF | PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_NEVER_BACKSLASH_C;
    int error = 0;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)field->pattern, PCRE2_ZERO_TERMINATED, options,
                                     &error, &offset, NULL);
    if (code) {
        /* Where there is no JIT, pcre2_match interprets. */
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    } else if (error == PCRE2_ERROR_HEAP_FAILED) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    } else {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(error, message, sizeof message);
        rc_report_error(report, ROWCAST_CODE_SCHEMA, NULL, "the @pattern(\"%s\") of %s: %s",
                        field->pattern, field->name, (const char *)message);
    }
    return (rc_pattern *)code;
}

void rc_pattern_free(rc_pattern *pattern)
{
    pcre2_code_free((pcre2_code *)pattern);
}

static bool check_pattern(rc_checker *checker, const rc_slot *slot, const void *value)
{
    rc_text text = rc_text_of(rc_pointer_load(value));
    if (!checker->match_data)
        checker->match_data = pcre2_match_data_create(1, NULL);
    if (!checker->match_limits)
        checker->match_limits = pcre2_match_context_create(NULL);
    int result = PCRE2_ERROR_NOMEMORY;
    if (checker->match_data && checker->match_limits) {
        size_t steps = LEAST_STEPS + STEPS_A_BYTE * RC_MIN(text.length, RC_MAX_VALUE);
        pcre2_set_match_limit(checker->match_limits, (uint32_t)steps);
        pcre2_set_heap_limit(checker->match_limits, HEAP_LIMIT_KIB);
        result = PCRE2_ERROR_JIT_STACKLIMIT;
    }
    /* The JIT's stack is small: long text can need the interpreter. */
    for (uint32_t jit = 0; result == PCRE2_ERROR_JIT_STACKLIMIT; jit = PCRE2_NO_JIT)
        result =
            pcre2_match((const pcre2_code *)slot->pattern, (PCRE2_SPTR)text.data, text.length, 0,
                        PCRE2_NO_UTF_CHECK | jit, checker->match_data, checker->match_limits);
    checker->out_of_memory |= result == PCRE2_ERROR_NOMEMORY;
    /* 0 is a match whose groups found no room in the match data. */
    return result >= 0 || complain(checker, "%s %s the pattern %s", rc_quote(text).text,
                                   result == PCRE2_ERROR_NOMATCH ? "does not match"
                                                                 : "goes past the match limit of",
                                   slot->field->pattern);
}

void rc_checker_free(rc_checker *checker)
{
    pcre2_match_data_free(checker->match_data);
    pcre2_match_context_free(checker->match_limits);
}

#else

rc_pattern *rc_pattern_new(const rowcast_field *field, rowcast_report *report)
{
    rc_report_error(report, ROWCAST_CODE_UNSUPPORTED, NULL,
                    "the @pattern of %s needs a build with ROWCAST_WITH_PCRE2", field->name);
    return NULL;
}

/* No pattern exists, so the rest have nothing to work on. */

void rc_pattern_free(rc_pattern *pattern)
{
    (void)pattern;
}

static bool check_pattern(rc_checker *checker, const rc_slot *slot, const void *value)
{
    (void)checker, (void)slot, (void)value;
    return false;
}

void rc_checker_free(rc_checker *checker)
{
    (void)checker;
}

#endif

bool rc_check(rc_checker *checker, const rc_slot *slot, const void *value)
{
    return (!rc_has_range(slot) || check_range(checker, slot, value)) &&
           (!rc_has_length(slot) || check_length(checker, slot, value)) &&
           (!slot->pattern || check_pattern(checker, slot, value));
}

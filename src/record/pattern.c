/* `@pattern`, through PCRE2. */
#include "record/pattern.h"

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

rc_match rc_pattern_match(const rc_pattern *pattern, const char *text, rc_matcher *matcher)
{
    if (!matcher->data)
        matcher->data = pcre2_match_data_create(1, NULL);
    if (!matcher->limits)
        matcher->limits = pcre2_match_context_create(NULL);
    if (!matcher->data || !matcher->limits)
        return RC_MATCH_NO_MEMORY;
    size_t length = strlen(text);
    pcre2_set_match_limit(matcher->limits,
                          (uint32_t)(LEAST_STEPS + STEPS_A_BYTE * RC_MIN(length, RC_MAX_VALUE)));
    pcre2_set_heap_limit(matcher->limits, HEAP_LIMIT_KIB);
    int result = PCRE2_ERROR_JIT_STACKLIMIT;
    /* The JIT's stack is small: long text can need the interpreter. */
    for (uint32_t jit = 0; result == PCRE2_ERROR_JIT_STACKLIMIT; jit = PCRE2_NO_JIT)
        result = pcre2_match((const pcre2_code *)pattern, (PCRE2_SPTR)text, length, 0,
                             PCRE2_NO_UTF_CHECK | jit, matcher->data, matcher->limits);
    /* 0 is a match whose groups found no room in `data`. */
    if (result >= 0)
        return RC_MATCH;
    if (result == PCRE2_ERROR_NOMEMORY)
        return RC_MATCH_NO_MEMORY;
    return result == PCRE2_ERROR_NOMATCH ? RC_NO_MATCH : RC_MATCH_LIMIT;
}

void rc_matcher_free(rc_matcher *matcher)
{
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->limits);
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

rc_match rc_pattern_match(const rc_pattern *pattern, const char *text, rc_matcher *matcher)
{
    (void)pattern, (void)text, (void)matcher;
    return RC_NO_MATCH;
}

void rc_matcher_free(rc_matcher *matcher)
{
    (void)matcher;
}

#endif

/* `@pattern`, through PCRE2. */
#include "record/pattern.h"

#if ROWCAST_WITH_PCRE2
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* A runaway pattern gives up after about a millisecond, and below this much memory. */
#define MATCH_LIMIT 200000
#define HEAP_LIMIT_KIB 65536

struct rc_pattern {
    pcre2_code *code;
    pcre2_match_context *limits;
};

static bool compile(rc_pattern *pattern, const rowcast_field *field, rowcast_report *report)
{
    /* Given when matching instead, the anchors would turn the JIT off. */
    uint32_t options = PCRE2_UTF | PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_NEVER_BACKSLASH_C;
    int error = 0;
    PCRE2_SIZE offset;
    pattern->code = pcre2_compile((PCRE2_SPTR)field->pattern, PCRE2_ZERO_TERMINATED, options,
                                  &error, &offset, NULL);
    if (error == PCRE2_ERROR_HEAP_FAILED)
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    if (pattern->code)
        return true;
    PCRE2_UCHAR message[160];
    pcre2_get_error_message(error, message, sizeof message);
    return rc_report_error(report, ROWCAST_CODE_SCHEMA, NULL, "the @pattern(\"%s\") of %s: %s",
                           field->pattern, field->name, (const char *)message);
}

rc_pattern *rc_pattern_new(const rowcast_field *field, rowcast_report *report)
{
    rc_pattern *pattern = rc_allocate_zeroed(report->heap, 1, sizeof *pattern);
    if (pattern)
        pattern->limits = pcre2_match_context_create(NULL);
    if (!pattern || !pattern->limits)
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    if (!pattern || !pattern->limits || !compile(pattern, field, report)) {
        rc_pattern_free(report->heap, pattern);
        return NULL;
    }
    pcre2_set_match_limit(pattern->limits, MATCH_LIMIT);
    pcre2_set_heap_limit(pattern->limits, HEAP_LIMIT_KIB);
    /* Where there is no JIT, pcre2_match interprets. */
    pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE);
    return pattern;
}

void rc_pattern_free(rc_heap *heap, rc_pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_code_free(pattern->code);
    pcre2_match_context_free(pattern->limits);
    rc_release(heap, pattern);
}

rc_match rc_pattern_match(const rc_pattern *pattern, const char *text, rc_matcher **matcher)
{
    if (!*matcher)
        *matcher = (rc_matcher *)pcre2_match_data_create(1, NULL);
    if (!*matcher)
        return RC_MATCH_NO_MEMORY;
    size_t length = strlen(text);
    int result = PCRE2_ERROR_JIT_STACKLIMIT;
    /* The JIT's stack is small: long text can need the interpreter. */
    for (uint32_t jit = 0; result == PCRE2_ERROR_JIT_STACKLIMIT; jit = PCRE2_NO_JIT)
        result = pcre2_match(pattern->code, (PCRE2_SPTR)text, length, 0, PCRE2_NO_UTF_CHECK | jit,
                             (pcre2_match_data *)*matcher, pattern->limits);
    if (result >= 0)
        return RC_MATCH;
    if (result == PCRE2_ERROR_NOMEMORY)
        return RC_MATCH_NO_MEMORY;
    return result == PCRE2_ERROR_NOMATCH ? RC_NO_MATCH : RC_MATCH_LIMIT;
}

void rc_matcher_free(rc_matcher *matcher)
{
    pcre2_match_data_free((pcre2_match_data *)matcher);
}

#else

rc_pattern *rc_pattern_new(const rowcast_field *field, rowcast_report *report)
{
    rc_report_error(report, ROWCAST_CODE_UNSUPPORTED, NULL,
                    "the @pattern of %s needs a build with ROWCAST_WITH_PCRE2", field->name);
    return NULL;
}

/* No pattern exists, so the rest have nothing to work on. */

void rc_pattern_free(rc_heap *heap, rc_pattern *pattern)
{
    rc_release(heap, pattern);
}

rc_match rc_pattern_match(const rc_pattern *pattern, const char *text, rc_matcher **matcher)
{
    (void)pattern, (void)text, (void)matcher;
    return RC_NO_MATCH;
}

void rc_matcher_free(rc_matcher *matcher)
{
    (void)matcher;
}

#endif

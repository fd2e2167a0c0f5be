/* `@pattern`, through PCRE2. */
#ifndef RC_RECORD_PATTERN_H
#define RC_RECORD_PATTERN_H

#include "record/shape.h"

/** Compiles a field's pattern, or reports why it cannot. Any number of threads may share it. */
rc_pattern *rc_pattern_new(const rowcast_field *field, rowcast_report *report);

/** NULL is fine. */
void rc_pattern_free(rc_pattern *pattern);

/** One thread's memory for matching. Start from all zeroes. */
typedef struct rc_matcher {
    void *data;
    void *limits;
} rc_matcher;

typedef enum rc_match { RC_MATCH, RC_NO_MATCH, RC_MATCH_LIMIT, RC_MATCH_NO_MEMORY } rc_match;

/** Matches the whole of `text`, which is valid UTF-8. */
rc_match rc_pattern_match(const rc_pattern *pattern, const char *text, rc_matcher *matcher);
void rc_matcher_free(rc_matcher *matcher);

#endif

/* The schema's checks on one value: `@range`, `@pattern` and `@length`. */
#ifndef RC_RECORD_CHECK_H
#define RC_RECORD_CHECK_H

#include "record/shape.h"

/** One thread's state. Start from all zeroes, and end with rc_checker_free. */
typedef struct rc_checker {
    void *match_data; /**< PCRE2's, as is `match_limits`. */
    void *match_limits;
    bool out_of_memory;
    char complaint[512]; /**< Why the last check failed. */
} rc_checker;

/** Checks the value of a slot that is not absent. A walk for RC_CHECKS finds such slots. */
bool rc_check(rc_checker *checker, const rc_slot *slot, const void *value);
void rc_checker_free(rc_checker *checker);

/* An element has its list's attributes, so each check must find the slot that it is meant for. */

static inline bool rc_has_range(const rc_slot *slot)
{
    return slot->field->range[0] && slot->kind < ROWCAST_REF;
}

static inline bool rc_has_length(const rc_slot *slot)
{
    return slot->field->flags & ROWCAST_FIELD_LENGTH && slot->name;
}

/** Compiles a field's pattern, or reports why it cannot. Any number of threads may share it. */
rc_pattern *rc_pattern_new(const rowcast_field *field, rowcast_report *report);

/** NULL is fine. */
void rc_pattern_free(rc_pattern *pattern);

#endif

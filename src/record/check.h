/* The schema's checks on one value: `@range`, `@pattern` and `@length`. */
#ifndef RC_RECORD_CHECK_H
#define RC_RECORD_CHECK_H

#include "record/pattern.h"

/** One thread's state. Start from all zeroes, and end with rc_checker_free. */
typedef struct rc_checker {
    rc_matcher matcher;
    bool out_of_memory;
    char complaint[512]; /**< Why the last check failed. */
} rc_checker;

/** Checks the value of a slot that is not absent. A walk for RC_CHECKS finds such slots. */
bool rc_check(rc_checker *checker, const rc_slot *slot, const void *value);

static inline void rc_checker_free(rc_checker *checker)
{
    rc_matcher_free(&checker->matcher);
}

#endif

/* A datetime as it is written. */
#ifndef RC_BASE_DATETIME_PARTS_H
#define RC_BASE_DATETIME_PARTS_H

#include "base/text.h"

typedef enum rc_half_day { RC_WHOLE_DAY, RC_BEFORE_NOON, RC_AFTER_NOON } rc_half_day;

/** Nothing here has been checked against the calendar yet. */
typedef struct rc_moment {
    int year;
    int month;
    int day;
    int weekday; /**< From 1 for Monday, or 0 if none is given. */
    int hour;
    int minute;
    int second;
    int millisecond;
    rc_half_day half;
    int64_t shift;  /**< Milliseconds to add: an offset's opposite, or Unix time. */
    bool too_fine;  /**< There is a part of a millisecond too. */
    bool ambiguous; /**< The century or the order of day and month is open. */
} rc_moment;

/* Each of these reads the whole text. */
bool rc_moment_from_iso(rc_text text, rc_moment *moment);
bool rc_moment_from_prose(rc_text text, rc_moment *moment);
bool rc_moment_from_format(rc_text text, const char *format, rc_moment *moment);

#endif

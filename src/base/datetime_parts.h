/* A datetime as it is written, and the pieces that all its spellings share. */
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

/** Takes as many digits as there are, up to `most`, and wants at least `fewest`. */
RC_ALWAYS_INLINE bool rc_take_figure(rc_text *text, size_t fewest, size_t most, int *value)
{
    size_t count = 0;
    int sum = 0;
    for (; count < most && count < text->length && rc_is_digit(text->data[count]); count++)
        sum = sum * 10 + (text->data[count] - '0');
    if (count < fewest)
        return false;
    *text = rc_text_after(*text, count);
    *value = sum;
    return true;
}

/* Each of these takes nothing if it returns false. */
bool rc_take_blanks(rc_text *text);
bool rc_take_month(rc_text *text, int *month);
bool rc_take_weekday(rc_text *text, rc_moment *moment);
bool rc_take_half_day(rc_text *text, rc_moment *moment);
bool rc_take_zone(rc_text *text, rc_moment *moment);

/** Takes the digits after a second's decimal mark. */
bool rc_take_fraction(rc_text *text, rc_moment *moment);

/* Each of these reads the whole text. */
bool rc_moment_from_iso(rc_text text, rc_moment *moment);
bool rc_moment_from_prose(rc_text text, rc_moment *moment);
bool rc_moment_from_format(rc_text text, const char *format, rc_moment *moment);

#endif

/* Datetimes, as milliseconds since 1970 UTC, from text and back. Years run from 1 to 9999. */
#ifndef RC_BASE_DATETIME_H
#define RC_BASE_DATETIME_H

#include "base/text.h"

typedef enum rc_datetime_status {
    RC_DATETIME_OK,
    RC_DATETIME_INVALID,
    RC_DATETIME_AMBIGUOUS, /**< `03/04/2023`, a two-digit year or a bare number: needs @format. */
    RC_DATETIME_TOO_FINE   /**< It has a part of a millisecond, which would be lost. */
} rc_datetime_status;

/**
 * Reads trimmed text. With a `format`, only that form or ISO 8601 is taken. A format may hold
 * %Y %y %m %d %e %H %I %p %M %S %f %b %B %a %A %z %s %F %T and %%. A weekday must be the right one.
 */
rc_datetime_status rc_read_datetime(rc_text text, const char *format, int64_t *milliseconds);

/** Converts a spreadsheet's day number, to the nearest millisecond. False if it is no date. */
bool rc_datetime_from_serial(double serial, bool epoch_1904, int64_t *milliseconds);

/** Writes `2024-01-31T08:00:00Z`, with `.mmm` if not zero, into RC_NUMBER_SIZE bytes. */
size_t rc_write_datetime(int64_t milliseconds, char *into);

#endif

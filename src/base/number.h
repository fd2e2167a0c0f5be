/* Numbers from text and back, exactly and whatever the process's locale. */
#ifndef RC_BASE_NUMBER_H
#define RC_BASE_NUMBER_H

#include "base/text.h"

/**
 * Reads an optional `-` and digits up to INT64_MAX at `at`, with no leading zero (but for "0").
 * Returns where they end, or NULL if something else stands there. Reads nothing from `end` on.
 * Both scanners are quickest when `end` lies 8 bytes or more past the number.
 */
static inline const char *rc_scan_integer(const char *at, const char *end, int64_t *value);

/**
 * Reads a number as JSON spells it at `at`, correctly rounded to a float if `single`, else to a
 * double. Returns where it ends. NULL means that it is not plain (malformed, out of range or hard
 * to round): ask rc_read_real. Reads nothing from `end` on.
 */
static inline const char *rc_scan_real(const char *at, const char *end, bool single, double *value);

typedef enum rc_number_status {
    RC_NUMBER_OK,
    RC_NUMBER_INVALID,
    RC_NUMBER_FRACTION, /**< A number, but no integer. */
    RC_NUMBER_RANGE,    /**< Past 64 bits, or too large or too small for its width. */
    RC_NUMBER_AMBIGUOUS /**< `1,234`: the decimal mark must be named. */
} rc_number_status;

typedef struct rc_number_style {
    char decimal;         /**< '.' or ',', or 0 if the source does not say. */
    bool point_may_group; /**< With no `decimal`, `15.000` is ambiguous as `15,000` is. */
} rc_number_style;

typedef struct rc_integer {
    uint64_t magnitude;
    bool negative; /**< Never with a magnitude of 0. */
} rc_integer;

/** Reads trimmed text in any spelling that people use: `+4`, `0x1F`, `12.0`, `1e3`, `12 000`. */
rc_number_status rc_read_integer(rc_text text, rc_number_style style, rc_integer *value);

/** The same for floats, and `25%`. Correctly rounded to a float if `single`. */
rc_number_status rc_read_real(rc_text text, rc_number_style style, bool single, double *value);

/** Enough for any number or datetime that we write, and a NUL. */
#define RC_NUMBER_SIZE 40

/* These write a number as JSON spells it, and a NUL, and return its length. They may change all of
   RC_NUMBER_SIZE bytes. */
size_t rc_write_signed(int64_t value, char *into);
size_t rc_write_unsigned(uint64_t value, char *into);

/** The shortest form that reads back as the same finite float (if `single`) or double. */
size_t rc_write_real(double value, bool single, char *into);

/** Writes exactly `count` digits, led by zeros if need be, and no NUL. */
void rc_write_digits(uint64_t value, size_t count, char *into);

#include "base/number_scan.h"

#endif

/* Datetimes that are spelled as a field's @format says. */
#include "base/datetime_parts.h"
#include "base/number.h"

/** Unix seconds with more digits lie far outside the years that we hold. */
#define MOST_UNIX_DIGITS 15

typedef struct reader {
    const char *start;
    rc_text rest;
    rc_moment *moment;
} reader;

/** A leading zero may be left out, but not where digits run on: `2024111` has two readings. */
static bool take_two_digits(reader *self, int *value)
{
    bool runs_on = self->rest.data > self->start && rc_is_digit(self->rest.data[-1]);
    return rc_take_figure(&self->rest, runs_on ? 2 : 1, 2, value);
}

static bool take_unix_time(reader *self, bool with_fraction)
{
    bool negative = rc_text_skip_minus(&self->rest);
    rc_text digits = rc_text_take_digits(&self->rest);
    if (!digits.length || digits.length > MOST_UNIX_DIGITS)
        return false;
    uint64_t seconds = 0;
    rc_scan_digits(digits.data, digits.data + digits.length, &seconds);
    rc_moment *moment = self->moment;
    if (with_fraction && rc_text_skip(&self->rest, ".") && !rc_take_fraction(&self->rest, moment))
        return false;
    moment->shift = ((int64_t)seconds * 1000 + moment->millisecond) * (negative ? -1 : 1);
    moment->millisecond = 0;
    /* A later %f would count the wrong way from a negative time. */
    return with_fraction || !negative;
}

/** As in POSIX, 69 to 99 are in the twentieth century. */
static bool take_short_year(reader *self)
{
    int year;
    if (!rc_take_figure(&self->rest, 2, 2, &year))
        return false;
    self->moment->year = year + (year < 69 ? 2000 : 1900);
    return true;
}

static bool take_format(reader *self, const char *format);

/** `directive` points just past a `%`. */
static bool take_directive(reader *self, const char *directive)
{
    rc_moment *moment = self->moment;
    rc_text *rest = &self->rest;
    switch (*directive) {
    case 'Y': return rc_take_figure(rest, 4, 4, &moment->year);
    case 'y': return take_short_year(self);
    case 'm': return take_two_digits(self, &moment->month);
    case 'e': rc_take_blanks(rest); return take_two_digits(self, &moment->day);
    case 'd': return take_two_digits(self, &moment->day);
    case 'H': return take_two_digits(self, &moment->hour);
    case 'I': return take_two_digits(self, &moment->hour) && moment->hour && moment->hour <= 12;
    case 'p': return rc_take_half_day(rest, moment);
    case 'M': return take_two_digits(self, &moment->minute);
    case 'S': return take_two_digits(self, &moment->second);
    case 'f': return rc_take_fraction(rest, moment);
    case 'b':
    case 'B': return rc_take_month(rest, &moment->month);
    case 'a':
    case 'A': return rc_take_weekday(rest, moment);
    case 'z': return rc_take_zone(rest, moment);
    case 's': return take_unix_time(self, !strstr(directive, "%f"));
    case 'F': return take_format(self, "%Y-%m-%d");
    case 'T': return take_format(self, "%H:%M:%S");
    case '%': return rc_text_skip(rest, "%");
    default: return false;
    }
}

static bool take_format(reader *self, const char *format)
{
    for (; *format; format++) {
        if (*format == '%') {
            if (!take_directive(self, ++format))
                return false;
        } else if (*format == ' ') {
            rc_take_blanks(&self->rest);
        } else if (self->rest.length && rc_lower(self->rest.data[0]) == rc_lower(*format)) {
            self->rest = rc_text_after(self->rest, 1);
        } else {
            return false;
        }
    }
    return true;
}

bool rc_moment_from_format(rc_text text, const char *format, rc_moment *moment)
{
    *moment = (rc_moment){.year = 1970, .month = 1, .day = 1};
    reader self = {text.data, text, moment};
    return take_format(&self, format) && !self.rest.length;
}

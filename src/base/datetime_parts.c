/* The spellings of a datetime: ISO 8601, what people type or programs print, and any @format. */
#include "base/datetime_parts.h"

#include "base/number.h"

/** Unix seconds with more digits lie far outside the years that we hold. */
#define MOST_UNIX_DIGITS 15

/** No place is further from UTC. More is likelier to be the end of a span, as in `9:00-17:00`. */
#define FURTHEST_OFFSET (14 * 60)

/* A name, a half of the day, a zone or a fraction that is not there takes nothing of the text. */

/** Takes as many digits as there are, up to `most`, and wants at least `fewest`. */
RC_ALWAYS_INLINE bool take_figure(rc_text *text, size_t fewest, size_t most, int *value)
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

static bool is_letter(char c)
{
    return rc_lower(c) >= 'a' && rc_lower(c) <= 'z';
}

/** Takes a word that is given in lower case and written in any, unless more letters follow it. */
static bool take_word(rc_text *text, rc_text word)
{
    if (text->length < word.length)
        return false;
    for (size_t i = 0; i < word.length; i++)
        if (rc_lower(text->data[i]) != word.data[i])
            return false;
    if (text->length > word.length && is_letter(text->data[word.length]))
        return false;
    *text = rc_text_after(*text, word.length);
    return true;
}

RC_ALWAYS_INLINE bool skip_word(rc_text *text, const char *word)
{
    return take_word(text, rc_text_of(word));
}

/** Takes one of the names, or three or more of its first letters, and numbers it from 1. */
static bool take_name(rc_text *text, const char *const *names, int count, int *number)
{
    size_t length = 0;
    while (length < text->length && is_letter(text->data[length]))
        length++;
    for (int i = 0; i < count && length >= 3; i++) {
        if (length <= strlen(names[i]) && take_word(text, (rc_text){names[i], length})) {
            *number = i + 1;
            return true;
        }
    }
    return false;
}

static bool take_month(rc_text *text, int *month)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    return take_name(text, names, RC_COUNT(names), month);
}

static bool take_weekday(rc_text *text, rc_moment *moment)
{
    static const char *const names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday"};
    return take_name(text, names, RC_COUNT(names), &moment->weekday);
}

static bool take_blanks(rc_text *text)
{
    size_t before = text->length;
    while (rc_text_skip_blank(text))
        continue;
    return text->length < before;
}

static bool take_half_day(rc_text *text, rc_moment *moment)
{
    if (skip_word(text, "am") || skip_word(text, "a.m."))
        moment->half = RC_BEFORE_NOON;
    else if (skip_word(text, "pm") || skip_word(text, "p.m."))
        moment->half = RC_AFTER_NOON;
    else
        return false;
    return true;
}

static bool take_offset(rc_text *text, rc_moment *moment)
{
    rc_text rest = *text;
    bool behind = rc_text_skip_minus(&rest);
    if (!behind && !rc_text_skip(&rest, "+"))
        return false;
    int hours;
    int minutes = 0;
    if (!take_figure(&rest, 1, 2, &hours))
        return false;
    bool has_colon = rc_text_skip(&rest, ":");
    if (!take_figure(&rest, 2, 2, &minutes) && has_colon)
        return false;
    if (minutes > 59 || hours * 60 + minutes > FURTHEST_OFFSET)
        return false;
    moment->shift += (int64_t)(hours * 60 + minutes) * (behind ? 60000 : -60000);
    *text = rest;
    return true;
}

static bool take_zone(rc_text *text, rc_moment *moment)
{
    if (skip_word(text, "z"))
        return true;
    bool named = skip_word(text, "utc") || skip_word(text, "gmt");
    return take_offset(text, moment) || named;
}

/** Takes the digits after a second's decimal mark. */
static bool take_fraction(rc_text *text, rc_moment *moment)
{
    rc_text digits = rc_text_take_digits(text);
    moment->millisecond = 0;
    for (size_t i = 0; i < 3; i++)
        moment->millisecond =
            moment->millisecond * 10 + (i < digits.length ? digits.data[i] - '0' : 0);
    for (size_t i = 3; i < digits.length; i++)
        moment->too_fine |= digits.data[i] != '0';
    return digits.length > 0;
}

/** Takes the minutes and seconds, if any, after an hour. `colon` parts them, and may be "". */
RC_ALWAYS_INLINE bool take_rest_of_time(rc_text *text, const char *colon, rc_moment *moment)
{
    rc_text rest = *text;
    if (!rc_text_skip(&rest, colon) || !take_figure(&rest, 2, 2, &moment->minute))
        return false;
    *text = rest;
    if (!rc_text_skip(&rest, colon) || !take_figure(&rest, 2, 2, &moment->second))
        return true;
    *text = rest;
    if ((rc_text_skip(&rest, ".") || rc_text_skip(&rest, ",")) && take_fraction(&rest, moment))
        *text = rest;
    return true;
}

/** ISO 8601's extended form, or with "" for both marks its basic form, which needs a time. */
RC_ALWAYS_INLINE bool read_iso(rc_text text, const char *dash, const char *colon, rc_moment *moment)
{
    *moment = (rc_moment){0};
    if (!take_figure(&text, 4, 4, &moment->year) || !rc_text_skip(&text, dash) ||
        !take_figure(&text, 2, 2, &moment->month) || !rc_text_skip(&text, dash) ||
        !take_figure(&text, 2, 2, &moment->day))
        return false;
    if (!text.length)
        return dash[0] != '\0';
    bool marked = rc_text_skip(&text, "T") || rc_text_skip(&text, "t");
    if ((!marked && !rc_text_skip(&text, " ")) || !take_figure(&text, 2, 2, &moment->hour))
        return false;
    if (!take_rest_of_time(&text, colon, moment) && !marked)
        return false;
    if (!text.length || rc_text_is(text, "Z"))
        return true;
    rc_text zone = rc_text_trim(text);
    return take_zone(&zone, moment) && !zone.length;
}

bool rc_moment_from_iso(rc_text text, rc_moment *moment)
{
    return read_iso(text, "-", ":", moment);
}

/* Prose ------------------------------------------------------------------------------------ */

/** One of a date's three parts. */
typedef struct date_part {
    int value;
    size_t digits; /**< 0 for a month's name. */
    char mark;     /**< What follows: one of `-/.`, a space, or 'y' for a unit such as 年. */
} date_part;

/** Takes the Chinese, Japanese or Korean sign for year, month or day (`place` 0 to 2). */
static bool take_unit(rc_text *text, size_t place)
{
    static const char *const units[][2] = {{"年", "년"}, {"月", "월"}, {"日", "일"}};
    return rc_text_skip(text, units[place][0]) || rc_text_skip(text, units[place][1]);
}

static bool take_part(rc_text *text, date_part *part)
{
    size_t length = text->length;
    *part = (date_part){0};
    if (!take_figure(text, 1, 4, &part->value))
        return take_month(text, &part->value);
    part->digits = length - text->length;
    if (part->digits <= 2)
        (void)(skip_word(text, "st") || skip_word(text, "nd") || skip_word(text, "rd") ||
               skip_word(text, "th"));
    return part->digits != 3 && !(text->length && rc_is_digit(text->data[0]));
}

static char take_date_mark(rc_text *text, size_t place)
{
    char mark = ' ';
    if (take_unit(text, place))
        mark = 'y';
    else if (rc_text_skip(text, "-") || rc_text_skip(text, "/") || rc_text_skip(text, "."))
        mark = text->data[-1];
    rc_text_skip(text, ",");
    if (take_blanks(text) && skip_word(text, "of"))
        take_blanks(text);
    return mark;
}

static bool set_date(rc_moment *moment, date_part year, date_part month, date_part day)
{
    moment->year = year.value;
    moment->month = month.value;
    moment->day = day.value;
    moment->ambiguous |= year.digits != 4;
    return year.digits && day.digits && day.digits <= 2 && month.digits <= 2;
}

/** Decides which part is the year, which the month and which the day. */
static bool arrange_date(const date_part *parts, rc_moment *moment)
{
    date_part first = parts[0];
    date_part second = parts[1];
    if (!first.digits)
        return set_date(moment, parts[2], first, second);
    if (second.digits && (first.mark != second.mark || first.mark == ' '))
        return false;
    if (first.digits == 4 || first.mark == 'y')
        return set_date(moment, first, second, parts[2]);
    if (!second.digits || first.mark == '.' || first.value > 12)
        return set_date(moment, parts[2], second, first);
    moment->ambiguous =
        first.value && second.value && second.value <= 12 && first.value != second.value;
    return set_date(moment, parts[2], first, second);
}

/** Takes a time such as `8時30分` or `8时30分5秒`, from after its hour. */
static bool take_time_units(rc_text *text, rc_moment *moment)
{
    if (!rc_text_skip(text, "時") && !rc_text_skip(text, "时"))
        return false;
    return (!take_figure(text, 1, 2, &moment->minute) || rc_text_skip(text, "分")) &&
           (!take_figure(text, 1, 2, &moment->second) || rc_text_skip(text, "秒"));
}

/** Takes a time with its half of the day and its zone, and the blanks after it; or nothing. */
static bool take_time(rc_text *text, rc_moment *moment)
{
    rc_text rest = *text;
    rc_moment timed = *moment;
    if (!take_figure(&rest, 1, 2, &timed.hour))
        return false;
    bool is_time = take_rest_of_time(&rest, ":", &timed) || take_time_units(&rest, &timed);
    take_blanks(&rest);
    if (!take_half_day(&rest, &timed) && !is_time)
        return false;
    take_blanks(&rest);
    take_zone(&rest, &timed);
    take_blanks(&rest);
    *text = rest;
    *moment = timed;
    return true;
}

static void skip_pause(rc_text *text)
{
    rc_text_skip(text, ".");
    rc_text_skip(text, ",");
    take_blanks(text);
}

/** Reads what follows a date: a weekday, a time or a zone. */
static bool read_after_date(rc_text text, rc_moment *moment)
{
    take_unit(&text, 2);
    skip_pause(&text);
    if (!moment->weekday && take_weekday(&text, moment))
        skip_pause(&text);
    if (!text.length)
        return true;
    if (skip_word(&text, "t") || skip_word(&text, "at")) {
        take_blanks(&text);
        return take_time(&text, moment) && !text.length;
    }
    /* In `2024-01-31-08:00`, the end may be a time as well as an offset. */
    if (text.data[0] == '-')
        return false;
    return (take_time(&text, moment) || take_zone(&text, moment)) && !text.length;
}

bool rc_moment_from_prose(rc_text text, rc_moment *moment)
{
    if (read_iso(text, "", "", moment))
        return true;
    *moment = (rc_moment){0};
    if (take_weekday(&text, moment))
        skip_pause(&text);
    date_part parts[3];
    for (size_t i = 0; i < 2; i++) {
        if (!take_part(&text, &parts[i]))
            return false;
        parts[i].mark = take_date_mark(&text, i);
    }
    /* The `date` command and C's ctime put the time before the year. */
    bool timed = !parts[0].digits && take_time(&text, moment);
    if (!take_part(&text, &parts[2]) || !arrange_date(parts, moment))
        return false;
    return timed ? !text.length : read_after_date(text, moment);
}

/* Formats ---------------------------------------------------------------------------------- */

/** A leading zero may be left out, but not where digits run on: `2024111` has two readings. */
static bool take_two_digits(rc_text *text, const char *start, int *value)
{
    return take_figure(text, text->data > start && rc_is_digit(text->data[-1]) ? 2 : 1, 2, value);
}

static bool take_unix_time(rc_text *text, bool with_fraction, rc_moment *moment)
{
    bool negative = rc_text_skip_minus(text);
    rc_text digits = rc_text_take_digits(text);
    if (!digits.length || digits.length > MOST_UNIX_DIGITS ||
        (with_fraction && rc_text_skip(text, ".") && !take_fraction(text, moment)))
        return false;
    uint64_t seconds = 0;
    rc_scan_digits(digits.data, digits.data + digits.length, &seconds);
    moment->shift = ((int64_t)seconds * 1000 + moment->millisecond) * (negative ? -1 : 1);
    moment->millisecond = 0;
    /* A later %f would count the wrong way from a negative time. */
    return with_fraction || !negative;
}

/** As in POSIX, 69 to 99 are in the twentieth century. */
static bool take_short_year(rc_text *text, int *year)
{
    if (!take_figure(text, 2, 2, year))
        return false;
    *year += *year < 69 ? 2000 : 1900;
    return true;
}

static bool take_format(rc_text *text, const char *start, const char *format, rc_moment *moment);

/** `directive` points just past a `%`, and `start` to where the whole text starts. */
static bool take_directive(rc_text *text, const char *start, const char *directive,
                           rc_moment *moment)
{
    switch (*directive) {
    case 'Y': return take_figure(text, 4, 4, &moment->year);
    case 'y': return take_short_year(text, &moment->year);
    case 'm': return take_two_digits(text, start, &moment->month);
    case 'e': take_blanks(text); return take_two_digits(text, start, &moment->day);
    case 'd': return take_two_digits(text, start, &moment->day);
    case 'H': return take_two_digits(text, start, &moment->hour);
    case 'I':
        return take_two_digits(text, start, &moment->hour) && moment->hour && moment->hour <= 12;
    case 'p': return take_half_day(text, moment);
    case 'M': return take_two_digits(text, start, &moment->minute);
    case 'S': return take_two_digits(text, start, &moment->second);
    case 'f': return take_fraction(text, moment);
    case 'b':
    case 'B': return take_month(text, &moment->month);
    case 'a':
    case 'A': return take_weekday(text, moment);
    case 'z': return take_zone(text, moment);
    case 's': return take_unix_time(text, !strstr(directive, "%f"), moment);
    case 'F': return take_format(text, start, "%Y-%m-%d", moment);
    case 'T': return take_format(text, start, "%H:%M:%S", moment);
    case '%': return rc_text_skip(text, "%");
    default: return false;
    }
}

static bool take_format(rc_text *text, const char *start, const char *format, rc_moment *moment)
{
    for (; *format; format++) {
        if (*format == '%') {
            if (!take_directive(text, start, ++format, moment))
                return false;
        } else if (*format == ' ') {
            take_blanks(text);
        } else if (text->length && rc_lower(text->data[0]) == rc_lower(*format)) {
            *text = rc_text_after(*text, 1);
        } else {
            return false;
        }
    }
    return true;
}

bool rc_moment_from_format(rc_text text, const char *format, rc_moment *moment)
{
    *moment = (rc_moment){.year = 1970, .month = 1, .day = 1};
    return take_format(&text, text.data, format, moment) && !text.length;
}

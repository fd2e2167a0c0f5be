/* The calendar: from the parts of a datetime to milliseconds, and back. */
#include "base/datetime.h"

#include "base/datetime_parts.h"
#include "base/number.h"

#define DAY INT64_C(86400000)

/* Days since 1970: the first of year 1, and the first after year 9999. */
#define FIRST_DAY (-719162)
#define END_DAY 2932897

/* Years are counted from March here, which puts a leap day at the end. */
#define DAYS_BEFORE_1970 719468
#define DAYS_IN_400_YEARS 146097
#define DAYS_IN_4_YEARS 1461

static int days_in_month(int year, int month)
{
    static const unsigned char days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month - 1] + (month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

static int days_since_1970(const rc_moment *moment)
{
    unsigned year = (unsigned)moment->year - (moment->month < 3);
    unsigned month = (unsigned)moment->month + (moment->month < 3 ? 12 : 0) - 3;
    unsigned days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5;
    return (int)days + moment->day - 1 - DAYS_BEFORE_1970;
}

static rc_moment date_of(int64_t days)
{
    int64_t quarters = 4 * (days + DAYS_BEFORE_1970) + 3;
    int century = (int)(quarters / DAYS_IN_400_YEARS);
    int in_century = (int)(quarters % DAYS_IN_400_YEARS) | 3;
    int day = in_century % DAYS_IN_4_YEARS / 4;
    int month = (5 * day + 2) / 153;
    return (rc_moment){.year = 100 * century + in_century / DAYS_IN_4_YEARS + (month >= 10),
                       .month = (month + 2) % 12 + 1,
                       .day = day - (153 * month + 2) / 5 + 1};
}

static bool in_range(int64_t milliseconds)
{
    return milliseconds >= FIRST_DAY * DAY && milliseconds < END_DAY * DAY;
}

/** Milliseconds since midnight, or -1. `24:00` is the day's end. */
static int64_t time_of_day(const rc_moment *moment)
{
    int hour = moment->hour;
    if (moment->half != RC_WHOLE_DAY) {
        if (hour > 12 || (hour == 0 && moment->half == RC_AFTER_NOON))
            return -1;
        hour = hour % 12 + (moment->half == RC_AFTER_NOON ? 12 : 0);
    }
    int64_t time =
        ((hour * 60 + moment->minute) * 60 + moment->second) * 1000 + moment->millisecond;
    return moment->minute < 60 && moment->second < 60 && time <= DAY ? time : -1;
}

static rc_datetime_status settle(const rc_moment *moment, int64_t *milliseconds)
{
    if (moment->ambiguous)
        return RC_DATETIME_AMBIGUOUS;
    if (moment->year < 1 || moment->month < 1 || moment->month > 12 || moment->day < 1 ||
        moment->day > days_in_month(moment->year, moment->month))
        return RC_DATETIME_INVALID;
    int days = days_since_1970(moment);
    int64_t time = time_of_day(moment);
    int64_t total = days * DAY + time + moment->shift;
    if (time < 0 || !in_range(total) ||
        (moment->weekday && moment->weekday != (days - FIRST_DAY) % 7 + 1))
        return RC_DATETIME_INVALID;
    if (moment->too_fine)
        return RC_DATETIME_TOO_FINE;
    *milliseconds = total;
    return RC_DATETIME_OK;
}

static bool is_bare_number(rc_text text)
{
    double number;
    return rc_scan_real(text.data, text.data + text.length, false, &number) ==
               text.data + text.length ||
           (rc_text_take_digits(&text).length && !text.length);
}

rc_datetime_status rc_read_datetime(rc_text text, const char *format, int64_t *milliseconds)
{
    rc_moment moment;
    if (!text.length)
        return RC_DATETIME_INVALID;
    if (format && rc_moment_from_format(text, format, &moment)) {
        rc_datetime_status status = settle(&moment, milliseconds);
        if (status != RC_DATETIME_INVALID)
            return status;
    }
    if (rc_moment_from_iso(text, &moment) || (!format && rc_moment_from_prose(text, &moment)))
        return settle(&moment, milliseconds);
    return !format && is_bare_number(text) ? RC_DATETIME_AMBIGUOUS : RC_DATETIME_INVALID;
}

bool rc_datetime_from_serial(double serial, bool epoch_1904, int64_t *milliseconds)
{
    if (!(serial >= 0 && serial < 2 * END_DAY))
        return false;
    int64_t days = (int64_t)serial;
    int64_t total = days * DAY + (int64_t)((serial - (double)days) * (double)DAY + 0.5);
    days = total / DAY;
    /* The 1900 epoch has a day 0 that stands for no day, and a 29 February that never was. */
    if (!epoch_1904 && (days == 0 || days == 60))
        return false;
    total -= (epoch_1904 ? 24107 : 25569 - (days < 60)) * DAY;
    if (!in_range(total))
        return false;
    *milliseconds = total;
    return true;
}

size_t rc_write_datetime(int64_t milliseconds, char *into)
{
    /* A struct of the caller's can hold any number, and its text must still fit. */
    int64_t time = milliseconds % DAY;
    int64_t days = milliseconds / DAY - (time < 0);
    int64_t cycles = days < FIRST_DAY ? (FIRST_DAY - days) / DAYS_IN_400_YEARS + 1 : 0;
    rc_moment date = date_of(days + cycles * DAYS_IN_400_YEARS);
    int64_t year = date.year - cycles * 400;
    size_t length = 4;
    if (year >= 0 && year <= 9999)
        rc_write_digits((uint64_t)year, length, into);
    else
        length = rc_write_signed(year, into);

    uint64_t clock = (uint64_t)(time < 0 ? time + DAY : time);
    const uint64_t parts[] = {(uint64_t)date.month, (uint64_t)date.day, clock / 3600000,
                              clock / 60000 % 60, clock / 1000 % 60};
    for (size_t i = 0; i < RC_COUNT(parts); i++, length += 3) {
        into[length] = "--T::"[i];
        rc_write_digits(parts[i], 2, into + length + 1);
    }
    if (clock % 1000) {
        into[length] = '.';
        rc_write_digits(clock % 1000, 3, into + length + 1);
        length += 4;
    }
    memcpy(into + length, "Z", 2);
    return length + 1;
}

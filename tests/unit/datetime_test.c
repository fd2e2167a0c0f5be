/* Datetimes from text, formats and spreadsheets, and back to text. */
#include <math.h>
#include <time.h>

#include "base/datetime.h"
#include "base/number.h"
#include "support/support.h"

static const char *written(int64_t milliseconds)
{
    char text[RC_NUMBER_SIZE];
    size_t length = rc_write_datetime(milliseconds, text);
    ck_assert_uint_eq(length, strlen(text));
    return test_format("%s", text);
}

static void check_reading(const char *text, const char *format, const char *expected)
{
    static const char *const faults[] = {"", "invalid", "ambiguous", "too fine"};
    int64_t value;
    rc_datetime_status status = rc_read_datetime(rc_text_of(text), format, &value);
    const char *found = status == RC_DATETIME_OK ? written(value) : faults[status];
    ck_assert_msg(strcmp(found, expected) == 0, "\"%s\" gives %s, not %s", text, found, expected);
}

/** Checks each of the texts, which `|` parts. */
static void check_all(const char *expected, const char *texts)
{
    for (rc_text rest = rc_text_of(texts); rest.length;) {
        rc_text text = rc_text_take_until(&rest, '|');
        check_reading(test_format("%.*s", RC_TEXT_ARGS(text)), NULL, expected);
    }
}

START_TEST(a_date_with_one_reading_needs_no_format)
{
    check_all("2023-01-25T00:00:00Z",
              "2023-01-25|2023-1-25|2023/1/25|2023.01.25|2023. 01. 25.|2023年1月25日|"
              "2023년 1월 25일|2023-01-25Z|2023-Jan-25|25 Jan 2023|25-JAN-2023|25Jan2023|"
              "January 25, 2023|Jan. 25th, 2023|25th of January 2023|25.01.2023|25. 1. 2023|"
              "25/01/2023|1/25/2023|25-01-2023|Wed, 25 Jan 2023|Wednesday, January 25, 2023|"
              "2023-01-24T24:00|1/25/2023 12:00 AM");
    check_all("2023-04-03T00:00:00Z", "03.04.2023|3 April 2023|2023/04/03");
    check_all("2023-09-09T00:00:00Z", "9/9/2023|Sept 9 2023");
}
END_TEST

START_TEST(a_time_is_in_utc_unless_it_has_an_offset)
{
    check_all("2023-01-25T20:00:00Z",
              "2023-01-25T20:00:00Z|2023-01-25t20:00z|2023-01-25T20|2023-01-25 20:00:00.000000|"
              "20230125T200000Z|2023-01-26T05:00+09:00|2023-01-25T16:30:00-0330|"
              "2023-01-25 21:00:00+01|2023-01-25 20:00:00 UTC|2023-01-25 22:00 GMT+2|"
              "1/25/2023 8:00:00 PM|Jan 25, 2023, 8:00\u202FPM|January 25, 2023 at 8 p.m.|"
              "25 Jan 2023 8pm|Wed, 25 Jan 2023 20:00:00 GMT|Wed Jan 25 20:00:00 UTC 2023|"
              "Wed Jan 25 2023 21:00:00 GMT+0100|2023年1月25日 20時00分|2023年1月25日20:00");
    check_all("2023-01-25T12:30:00.250Z", "2023-01-25T12:30:00,25|2023/1/25 12:30:00.25 pm");
}
END_TEST

START_TEST(what_has_two_readings_is_ambiguous)
{
    check_all("ambiguous", "03/04/2023|03-04-2023|12/11/2024 8:00|25/01/23|25 Jan 23|01/02/03|"
                           "24-01-31|25.01.23|1674604800|20230125|45000.5|-1|0");
}
END_TEST

START_TEST(what_is_not_on_the_calendar_or_the_clock_is_refused)
{
    check_all("invalid", "|2023-02-29|2100-02-29|2024-13-01|2024-04-31|2024-00-10|0000-01-01|"
                         "0000-00-00 00:00:00|01.25.2023|25/13/2023|29 Feb 2023|25 Janvier 2023|"
                         "2024-01|Jan 2024|2024-01/31|2024-01-311|12024-01-31|Mon, 25 Jan 2023|"
                         "2024-01-31T|2024-01-31 25:00|2024-01-31 24:01|2024-01-31 8:60|"
                         "2024-01-31 23:59:60|2024-01-31 8|2024-01-31 08|2024-01-31 noon|8:00|"
                         "2024-01-31 13:00 PM|2024-01-31 8:00 CST|2024-01-31 09:00-17:00|"
                         "2024-01-31-08:00|2024-01-31T08:00+01:60|2024-01-31T08:00:00.|"
                         "9999-12-31T23:00-02:00|0001-01-01T00:00+01:00");
    check_all("too fine", "2024-01-31T08:00:00.0001Z");
}
END_TEST

START_TEST(a_format_takes_its_own_form_and_iso_only)
{
    static const char *const cases[][3] = {
        {"%d/%m/%Y", "3/4/2024", "2024-04-03T00:00:00Z"},
        {"%m/%d/%y %I:%M %p", "03/04/24 6:45 pm", "2024-03-04T18:45:00Z"},
        {"%d%m%y", "010269", "1969-02-01T00:00:00Z"},
        {"%a %b %e %T %Y", "Mon Mar  4 01:02:03 2024", "2024-03-04T01:02:03Z"},
        {"%A %d %B %Y%%", "Monday 4 March 2024%", "2024-03-04T00:00:00Z"},
        {"%F %H.%M.%S.%f%z", "2024-03-04 01.02.03.5+0100", "2024-03-04T00:02:03.500Z"},
        {"%Y-%d-%m", "2024-03-04", "2024-04-03T00:00:00Z"},
        {"%d%m%y", "01026", "invalid"},
        {"%s", "1.", "invalid"},
        {"%s", "1674604800", "2023-01-25T00:00:00Z"},
        {"%s", "-1.25", "1969-12-31T23:59:58.750Z"},
        {"%s.%f", "1.25", "1970-01-01T00:00:01.250Z"},
        {"%s", "1674604800000", "invalid"},
        {"%s", "18446744073709551617", "invalid"},
        {"%Y%m%d", "2024111", "invalid"},
        {"%d/%m/%Y", "2021-07-08 09:10", "2021-07-08T09:10:00Z"},
        {"%d/%m/%Y", "04/13/2024", "invalid"},
        {"%d/%m/%Y", "03/04/24", "invalid"},
        {"%d/%m/%Y", "03/04/2024 late", "invalid"},
        {"%d/%m/%Y", "25 Jan 2023", "invalid"},
        {"%d/%m/%Y", "2023/01/25", "invalid"},
        {"%Y%", "2024", "invalid"},
    };
    for (size_t i = 0; i < RC_COUNT(cases); i++)
        check_reading(cases[i][1], cases[i][0], cases[i][2]);
}
END_TEST

static const char *from_serial(double serial, bool epoch_1904)
{
    int64_t value;
    return rc_datetime_from_serial(serial, epoch_1904, &value) ? written(value) : "no date";
}

START_TEST(a_serial_counts_days_from_its_epoch)
{
    ck_assert_str_eq(from_serial(1, false), "1900-01-01T00:00:00Z");
    ck_assert_str_eq(from_serial(59.5, false), "1900-02-28T12:00:00Z");
    ck_assert_str_eq(from_serial(61, false), "1900-03-01T00:00:00Z");
    ck_assert_str_eq(from_serial(45322.333333333328, false), "2024-01-31T08:00:00Z");
    ck_assert_str_eq(from_serial(2958465, false), "9999-12-31T00:00:00Z");
    ck_assert_str_eq(from_serial(0, true), "1904-01-01T00:00:00Z");
    ck_assert_str_eq(from_serial(60, true), "1904-03-01T00:00:00Z");
    const double no_dates[] = {60, 60.5, 0, 0.5, -1, 2958466, 1e300, NAN};
    for (size_t i = 0; i < RC_COUNT(no_dates); i++)
        ck_assert_str_eq(from_serial(no_dates[i], false), "no date");
}
END_TEST

START_TEST(the_calendar_is_the_c_librarys)
{
    test_random random = {1};
    for (int i = 0; i < 100000; i++) {
        int64_t seconds = (int64_t)test_random_below(&random, 315537897600) - 62135596800;
        time_t time = (time_t)seconds;
        struct tm parts;
        char theirs[80];
        char ours[RC_NUMBER_SIZE];
        gmtime_r(&time, &parts);
        (void)snprintf(theirs, sizeof theirs, "%04d-%02d-%02dT%02d:%02d:%02d.007Z",
                       parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, parts.tm_hour,
                       parts.tm_min, parts.tm_sec);
        int64_t value = (int64_t)time * 1000 + 7;
        int64_t back = 0;
        rc_write_datetime(value, ours);
        if (strcmp(ours, theirs) != 0 || rc_read_datetime(rc_text_of(ours), NULL, &back) ||
            back != value)
            ck_abort_msg("%s is written %s and read as %s", theirs, ours, written(back));
    }
}
END_TEST

START_TEST(any_number_can_be_written)
{
    ck_assert_str_eq(written(INT64_MAX), "292278994-08-17T07:12:55.807Z");
    ck_assert_str_eq(written(INT64_MIN), "-292275055-05-16T16:47:04.192Z");
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("datetime", a_date_with_one_reading_needs_no_format,
                      a_time_is_in_utc_unless_it_has_an_offset, what_has_two_readings_is_ambiguous,
                      what_is_not_on_the_calendar_or_the_clock_is_refused,
                      a_format_takes_its_own_form_and_iso_only, a_serial_counts_days_from_its_epoch,
                      the_calendar_is_the_c_librarys, any_number_can_be_written);
}

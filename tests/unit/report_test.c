/* Which faults a report keeps, and in what order. */
#include "base/report.h"
#include "support/support.h"

#define LINES 500

/** Every third line has a warning, and the others an error. */
static rowcast_severity severity_at(uint32_t line)
{
    return line % 3 ? ROWCAST_ERROR : ROWCAST_WARNING;
}

/** Reports each line's fault, in a random order, to one of `count` reports. */
static void report_shuffled(rowcast_report *reports, size_t count, uint64_t seed)
{
    test_random random = {seed};
    uint32_t lines[LINES] = {0};
    for (uint32_t i = 0; i < LINES; i++) {
        size_t other = (size_t)test_random_below(&random, i + 1);
        lines[i] = lines[other];
        lines[other] = i + 1;
    }
    for (size_t i = 0; i < LINES; i++) {
        rc_fault fault = {.severity = severity_at(lines[i]),
                          .code = ROWCAST_CODE_VALUE,
                          .place = {.file = "a.tsv", .line = lines[i]}};
        rc_report_add(&reports[i % count], &fault, "wrong");
    }
}

START_TEST(the_first_hundred_of_each_severity_are_kept_whoever_finds_them_when)
{
    for (size_t count = 1; count <= 4; count++) {
        rowcast_report reports[4] = {{0}};
        report_shuffled(reports, count, count);
        for (size_t i = 1; i < count; i++) {
            rc_report_merge(reports, &reports[i]);
            rc_report_clear(&reports[i]);
        }
        size_t seen[2] = {0};
        size_t next = 0;
        for (uint32_t line = 1; line <= LINES; line++)
            if (++seen[severity_at(line)] <= RC_REPORT_LIMIT)
                ck_assert_uint_eq(rowcast_report_at(reports, next++)->line, line);
        ck_assert_uint_eq(rowcast_report_count(reports), next);
        ck_assert_uint_eq(rowcast_report_total(reports, ROWCAST_ERROR), seen[ROWCAST_ERROR]);
        ck_assert_uint_eq(rowcast_report_total(reports, ROWCAST_WARNING), seen[ROWCAST_WARNING]);
        rc_report_clear(reports);
    }
}
END_TEST

START_TEST(warnings_that_become_errors_share_the_errors_limit)
{
    rowcast_report report = {0};
    report_shuffled(&report, 1, 7);
    rc_report_harden(&report);
    ck_assert_uint_eq(rowcast_report_count(&report), RC_REPORT_LIMIT);
    for (size_t i = 0; i < RC_REPORT_LIMIT; i++) {
        ck_assert_uint_eq(rowcast_report_at(&report, i)->line, i + 1);
        ck_assert_int_eq(rowcast_report_at(&report, i)->severity, ROWCAST_ERROR);
    }
    ASSERT_CONTAINS(test_report_text(&report), "and 400 more errors\n");
    ck_assert_uint_eq(rowcast_report_total(&report, ROWCAST_WARNING), 0);
    rc_report_clear(&report);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("report", the_first_hundred_of_each_severity_are_kept_whoever_finds_them_when,
                      warnings_that_become_errors_share_the_errors_limit);
}

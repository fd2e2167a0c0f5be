/* Reading and writing numbers, against the C library and against what people type. */
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "support/support.h"

static const rc_number_style unsaid = {0};

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double real_of(uint64_t bits, bool single)
{
    uint32_t narrow_bits = (uint32_t)bits;
    float narrow;
    double wide;
    memcpy(&narrow, &narrow_bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return single ? narrow : wide;
}

/* The process is in the "C" locale unless a test leaves it. */
static double reference(const char *text, bool single)
{
    return single ? strtof(text, NULL) : strtod(text, NULL);
}

static const char *status_name(rc_number_status status)
{
    static const char *const names[] = {"ok", "invalid", "fraction", "range", "ambiguous"};
    return names[status];
}

static const char *as_integer(const char *text, rc_number_style style)
{
    rc_integer value;
    rc_number_status status = rc_read_integer(rc_text_of(text), style, &value);
    if (status != RC_NUMBER_OK)
        return status_name(status);
    return test_format("%s%llu", value.negative ? "-" : "", (unsigned long long)value.magnitude);
}

static const char *as_real(const char *text, rc_number_style style, bool single)
{
    double value;
    char written[RC_NUMBER_SIZE];
    rc_number_status status = rc_read_real(rc_text_of(text), style, single, &value);
    if (status != RC_NUMBER_OK)
        return status_name(status);
    size_t length = rc_write_real(value, single, written);
    ck_assert_uint_eq(length, strlen(written));
    return test_format("%s", written);
}

/* Text, as an integer, as a double. */
static const char *const spellings[][3] = {
    {"+4", "4", "4"},
    {"010", "10", "10"},
    {"0x1F", "31", "31"},
    {"-0XfF", "-255", "-255"},
    {"12.0", "12", "12"},
    {"2.5E2", "250", "250"},
    {"1500e-2", "15", "15"},
    {"-0", "0", "-0"},
    {"0e99999999999999999999", "0", "0"},
    {"\u22125", "-5", "-5"},
    {".5", "fraction", "0.5"},
    {"5.", "5", "5"},
    {"9007199254740993.0", "9007199254740993", "9007199254740992"},
    {"18446744073709551615", "18446744073709551615", "1.8446744073709552e+19"},
    {"18446744073709551616", "range", "1.8446744073709552e+19"},
    {"0x10000000000000000", "range", "range"},
    {"4.0000000000000000001", "fraction", "4"},
    {"1e99999999999999999999", "range", "range"},
    {"1e-99999999999999999999", "fraction", "range"},
    {"2e-324", "fraction", "range"},
    {"3e-324", "fraction", "5e-324"},
    {"1e15", "1000000000000000", "1000000000000000"},
    {"1e16", "10000000000000000", "1e+16"},
    {"1e-6", "fraction", "0.000001"},
    {"15e-8", "fraction", "1.5e-7"},
    {"57%", "invalid", "0.57"},
    {"12,5 %", "invalid", "0.125"},
    {"0,125", "fraction", "0.125"},
    {"1234,567", "fraction", "1234.567"},
    {"2,300.75", "fraction", "2300.75"},
    {"1.250,5", "fraction", "1250.5"},
    {"1.234.567", "1234567", "1234567"},
    {"1,000,000", "1000000", "1000000"},
    {"-2 500 000", "-2500000", "-2500000"},
    {"12\u00A0000", "12000", "12000"},
    {"1\u202F234,567", "fraction", "1234.567"},
    {"1'234.5", "fraction", "1234.5"},
    {"1\u2019234", "1234", "1234"},
    {"1,234E+05", "123400", "123400"},
    {"15.000", "15", "15"},
    {"1,234", "ambiguous", "ambiguous"},
    {"-250,500", "ambiguous", "ambiguous"},
};

START_TEST(each_spelling_has_its_one_reading)
{
    test_use_german_locale();
    for (size_t i = 0; i < RC_COUNT(spellings); i++) {
        ck_assert_str_eq(as_integer(spellings[i][0], unsaid), spellings[i][1]);
        ck_assert_str_eq(as_real(spellings[i][0], unsaid, false), spellings[i][2]);
    }
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "C"));
}
END_TEST

START_TEST(junk_is_no_number)
{
    static const char *const junk[] = {
        "",      "-",     ".",     ",",        "e5",    "1e",         "1e+",          "--3",
        "+-3",   "- 3",   "12x",   "0x",       "0x1G",  "1_000",      "NaN",          "inf",
        "%",     "5%%",   "%5",    "1.2.3",    "1 00",  "1,2.5",      "1.250,5,5",    "1,23,456",
        "0 123", "5,",    ",5",    "1, 234",   "1 e3",  "1 234'567",  "1234,567,890", "1.5 000",
        "1..2",  "1,2,3", "0x1p3", "1,234,56", "12 0x", "1.234,567.8"};
    for (size_t i = 0; i < RC_COUNT(junk); i++) {
        ck_assert_msg(strcmp(as_integer(junk[i], unsaid), "invalid") == 0, "%s", junk[i]);
        ck_assert_msg(strcmp(as_real(junk[i], unsaid, true), "invalid") == 0, "%s", junk[i]);
    }
}
END_TEST

START_TEST(the_style_settles_one_mark_before_three_digits)
{
    const rc_number_style point = {.decimal = '.'};
    const rc_number_style comma = {.decimal = ','};
    const rc_number_style cell = {.point_may_group = true};
    ck_assert_str_eq(as_real("1,234", point, false), "1234");
    ck_assert_str_eq(as_real("1,234", comma, false), "1.234");
    ck_assert_str_eq(as_integer("15.000", comma), "15000");
    ck_assert_str_eq(as_integer("15.000", cell), "ambiguous");
    ck_assert_str_eq(as_real("0.125", cell, false), "0.125");
    ck_assert_str_eq(as_real("0,125", point, false), "invalid");
    ck_assert_str_eq(as_real("1.5", comma, false), "invalid");
}
END_TEST

START_TEST(a_float_is_rounded_once_to_its_own_width)
{
    ck_assert_str_eq(as_real("7.038531e-26", unsaid, true), "7.038531e-26");
    ck_assert_str_eq(as_real("1.00000005960464477539062500001", unsaid, true), "1.0000001");
    ck_assert_str_eq(as_real("16777217", unsaid, true), "16777216");
    ck_assert_str_eq(as_real("3.4028235e38", unsaid, true), "3.4028235e+38");
    ck_assert_str_eq(as_real("3.4028236e38", unsaid, true), "range");
    ck_assert_str_eq(as_real("1e-45", unsaid, true), "1e-45");
    ck_assert_str_eq(as_real("1e-46", unsaid, true), "range");
    ck_assert_str_eq(as_real("7.00649232162408535461865e-46", unsaid, true), "1e-45");
    ck_assert_str_eq(as_real("7.00649232162408535461864e-46", unsaid, true), "range");
}
END_TEST

START_TEST(the_last_of_a_million_digits_breaks_a_tie)
{
    ck_assert_str_eq(as_real(test_format("9007199254740993.%01000000d", 0), unsaid, false),
                     "9007199254740992");
    ck_assert_str_eq(as_real(test_format("9007199254740993.%01000000d", 1), unsaid, false),
                     "9007199254740994");
    ck_assert_str_eq(as_integer(test_format("7%01000000de-1000000", 0), unsaid), "7");
    ck_assert_str_eq(as_integer(test_format("0.%01000000de1000000", 7), unsaid), "7");
    ck_assert_str_eq(as_integer(test_format("7.%01000000d", 1), unsaid), "fraction");
}
END_TEST

/** How much of `text` the scanners take, or -1. Each sees it with and without room to spare. */
static int scanned(const char *text, bool real)
{
    int taken[2];
    for (size_t spare = 0; spare < 2; spare++) {
        const char *padded = test_format("%s,\u00FF1234567890123", text);
        size_t size = rc_text_of(spare ? padded : text).length;
        char *copy = test_keep(malloc(size + !size));
        memcpy(copy, padded, size);
        int64_t integer;
        double value;
        const char *end = real ? rc_scan_real(copy, copy + size, false, &value)
                               : rc_scan_integer(copy, copy + size, &integer);
        taken[spare] = end ? (int)(end - copy) : -1;
    }
    ck_assert_int_eq(taken[0], taken[1]);
    return taken[0];
}

START_TEST(the_scanners_take_only_plain_numbers)
{
    static const struct {
        const char *text;
        int integer;
        int real;
    } cases[] = {{"", -1, -1},     {"-", -1, -1},   {"+1", -1, -1},  {"01", -1, -1},
                 {"-01", -1, -1},  {".5", -1, -1},  {"0", 1, 1},     {"-0", 2, 2},
                 {"1.", 1, -1},    {"1.e3", 1, -1}, {"1e", 1, -1},   {"1e+", 1, -1},
                 {"1.5x", 1, 3},   {"12:", 2, 2},   {"12/", 2, 2},   {"1E-3]", 1, 4},
                 {"1e999", 1, -1}, {"0x1", 1, 1},   {"1\xB1", 1, 1}, {"12345678", 8, 8}};
    for (size_t i = 0; i < RC_COUNT(cases); i++) {
        ck_assert_msg(scanned(cases[i].text, false) == cases[i].integer, "%s", cases[i].text);
        ck_assert_msg(scanned(cases[i].text, true) == cases[i].real, "%s", cases[i].text);
    }
    ck_assert_int_eq(scanned("-999999999999999999", false), 19);
    ck_assert_int_eq(scanned("9223372036854775807", false), 19);
    ck_assert_int_eq(scanned("9223372036854775808", false), -1);
    ck_assert_int_eq(scanned("0.00012345678901234567", true), 22);
}
END_TEST

START_TEST(integers_are_written_and_read_as_printf_has_them)
{
    test_random random = {1};
    for (int i = 0; i < 100000; i++) {
        uint64_t bits = i < 40 ? rc_tens[i / 2] - i % 2 : test_random_next(&random) >> i % 64;
        int64_t value = i == 40 ? INT64_MIN : (int64_t)(i % 3 ? bits : 0 - bits);
        char ours[RC_NUMBER_SIZE] = "";
        char theirs[RC_NUMBER_SIZE];
        (void)snprintf(theirs, sizeof theirs, "%llu", (unsigned long long)bits);
        if (rc_write_unsigned(bits, ours) != strlen(theirs) || strcmp(ours, theirs) != 0)
            ck_abort_msg("%s is written %s", theirs, ours);
        (void)snprintf(theirs, sizeof theirs, "%lld", (long long)value);
        size_t length = rc_write_signed(value, ours);
        int64_t back = value;
        const char *end = rc_scan_integer(ours, ours + length + i % 9, &back);
        if (strcmp(ours, theirs) != 0 || back != value ||
            end != (value != INT64_MIN ? ours + length : NULL))
            ck_abort_msg("%s is written %s and read as %lld", theirs, ours, (long long)back);
    }
}
END_TEST

/** Returns whether the scanner took it. */
static bool check_reading(const char *text, bool single)
{
    rc_text whole = rc_text_of(text);
    double expected = reference(text, single);
    bool lost =
        isinf(expected) || (expected == 0 && strcspn(text, "123456789") < strcspn(text, "e"));
    double value = 0;
    rc_number_status status = rc_read_real(whole, unsaid, single, &value);
    if (lost ? status != RC_NUMBER_RANGE : status || bits_of(value) != bits_of(expected))
        ck_abort_msg("%s is read as %a (%s), not %a", text, value, status_name(status), expected);
    const char *end = rc_scan_real(text, text + whole.length, single, &value);
    if (end && (lost || *end || bits_of(value) != bits_of(expected)))
        ck_abort_msg("%s is scanned as %a, not %a", text, value, expected);
    return end != NULL;
}

START_TEST(random_decimals_are_read_as_the_c_library_reads_them)
{
    test_random random = {2};
    int taken = 0;
    for (int i = 0; i < 150000; i++) {
        char text[80];
        int places = 1 + (int)test_random_below(&random, 19);
        int length =
            snprintf(text, sizeof text, "%s%llu.%0*llu", i % 5 ? "" : "-",
                     (unsigned long long)(test_random_next(&random) >> i % 64 >> 20), places,
                     (unsigned long long)test_random_below(&random, rc_tens[places]));
        if (i % 3 == 0)
            (void)snprintf(text + length, 16, "e%d", (int)test_random_below(&random, 700) - 360);
        taken += check_reading(text, false);
        check_reading(text, true);
    }
    ck_assert_int_gt(taken, 100000);
}
END_TEST

START_TEST(decimals_beside_a_tie_are_read_as_the_c_library_reads_them)
{
    test_random random = {3};
    for (int i = 0; i < 60000; i++) {
        bool single = i % 2;
        uint64_t bits = test_random_below(&random, single ? 0x7F7FFFFF : 0x7FEFFFFFFFFFFFFF);
        long double tie = ((long double)real_of(bits, single) + real_of(bits + 1, single)) / 2;
        char text[1200];
        int digits = i % 50 < 2 ? 800 : 6 + (int)test_random_below(&random, 20);
        (void)snprintf(text, sizeof text, tie > 1 && tie < 1e15 ? "%.*Lg" : "%.*Le", digits, tie);
        check_reading(text, single);
    }
}
END_TEST

START_TEST(a_long_decimal_beside_a_power_of_two_gets_the_nearest_double)
{
    /* MinGW's strtod misreads the first two. */
    static const struct {
        const char *text;
        double value;
    } rows[] = {{"3.839223843572815031213434e-239", 0x1.fffffffffffffp-793},
                {"4.0083367200179453334848302519801857867654e-292", 0x1.fffffffffffffp-969},
                {"0.999999999999999944488848768742172978818416595458984374", 0x1.fffffffffffffp-1},
                {"0.999999999999999944488848768742172978818416595458984375", 1},
                {"2.4703282292062327208828439643411068618252990130716238222e-324", 0x1p-1074},
                {"1.797693134862315807937289714053034150799e308", 0x1.fffffffffffffp1023}};
    for (size_t i = 0; i < RC_COUNT(rows); i++) {
        double value = 0;
        rc_read_real(rc_text_of(rows[i].text), (rc_number_style){0}, false, &value);
        ck_assert_msg(value == rows[i].value, "%s is read as %a", rows[i].text, value);
    }
}
END_TEST

static int significant_digits(const char *text)
{
    int count = 0;
    int last = 0;
    for (; *text && *text != 'e'; text++) {
        count += rc_is_digit(*text) && (count || *text != '0');
        last = rc_is_digit(*text) && *text != '0' ? count : last;
    }
    return last;
}

/** It reads back, one digit fewer does not, and it is the nearest of its length that does. */
static void check_writing(double value, bool single)
{
    char ours[RC_NUMBER_SIZE];
    char theirs[RC_NUMBER_SIZE];
    rc_write_real(value, single, ours);
    int digits = significant_digits(ours);
    if (reference(ours, single) != value)
        ck_abort_msg("%a is written %s", value, ours);
    (void)snprintf(theirs, sizeof theirs, "%.*e", digits - 1, value);
    if (reference(theirs, single) == value && strtold(theirs, NULL) != strtold(ours, NULL))
        ck_abort_msg("%s is nearer than %s", theirs, ours);
    (void)snprintf(theirs, sizeof theirs, "%.*e", RC_MAX(digits - 2, 0), value);
    if (digits > 1 && reference(theirs, single) == value)
        ck_abort_msg("%s is shorter than %s", theirs, ours);
    check_reading(ours, single);
}

START_TEST(floats_are_written_in_their_shortest_form)
{
    test_random random = {4};
    for (int single = 0; single < 2; single++) {
        int fraction_bits = single ? 23 : 52;
        uint64_t infinity = (uint64_t)(single ? 255 : 2047) << fraction_bits;
        for (uint64_t bits = 0; bits < infinity; bits += (uint64_t)1 << fraction_bits) {
            check_writing(real_of(bits + !bits, single), single);
            check_writing(real_of(bits + ((uint64_t)1 << fraction_bits) - 1, single), single);
        }
        for (uint64_t i = 1; i < 20000; i++) {
            double ordinary = (double)test_random_below(&random, 1000000) / (double)rc_tens[i % 12];
            check_writing(real_of(i, single), single);
            check_writing(real_of(test_random_below(&random, infinity), single), single);
            check_writing(single ? (float)-ordinary : ordinary, single);
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "number", each_spelling_has_its_one_reading, junk_is_no_number,
        the_style_settles_one_mark_before_three_digits, a_float_is_rounded_once_to_its_own_width,
        the_last_of_a_million_digits_breaks_a_tie, the_scanners_take_only_plain_numbers,
        integers_are_written_and_read_as_printf_has_them,
        random_decimals_are_read_as_the_c_library_reads_them,
        decimals_beside_a_tie_are_read_as_the_c_library_reads_them,
        a_long_decimal_beside_a_power_of_two_gets_the_nearest_double,
        floats_are_written_in_their_shortest_form);
}

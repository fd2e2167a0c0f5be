/* Checking, writing and converting UTF-8. */
#include <stdlib.h>

#include "base/input.h"
#include "base/utf8.h"
#include "support/support.h"

static bool is_character(uint32_t code)
{
    return code && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
}

/** The definition: bytes are valid if they are what some character is written as. */
static size_t reference_prefix(rc_text text)
{
    size_t done = 0;
    while (done < text.length) {
        const unsigned char *at = (const unsigned char *)text.data + done;
        size_t size = (size_t)1 + (at[0] >= 0xC0) + (at[0] >= 0xE0) + (at[0] >= 0xF0);
        if (size > text.length - done)
            break;
        uint32_t code = at[0] & 0xFFU >> size;
        for (size_t i = 1; i < size; i++)
            code = code << 6 | (at[i] & 0x3F);
        char again[4];
        if (!is_character(code) || rc_utf8_encode(code, again) != size ||
            memcmp(again, at, size) != 0)
            break;
        done += size;
    }
    return done;
}

static void check_prefix(rc_text text)
{
    size_t expected = reference_prefix(text);
    if (rc_utf8_valid_prefix(text) != expected || rc_utf8_portable_prefix(text) != expected)
        ck_abort_msg("%zu bytes are valid, not %zu or %zu", expected, rc_utf8_valid_prefix(text),
                     rc_utf8_portable_prefix(text));
}

START_TEST(every_character_is_written_checked_counted_and_read_back)
{
    char *all = test_keep(malloc((size_t)4 * 0x110000));
    rc_text text = {all, 0};
    for (uint32_t code = 0; code <= 0x10FFFF; code++)
        if (is_character(code))
            text.length += rc_utf8_encode(code, all + text.length);
    ck_assert_uint_eq(rc_utf8_valid_prefix(text), text.length);
    ck_assert_uint_eq(rc_utf8_portable_prefix(text), text.length);
    ck_assert_uint_eq(rc_utf8_count(text), 0x10FFFF - 0x800);
    ck_assert_ptr_nonnull(rc_text_find(text, rc_text_of("\u07FF\u0800")));
    ck_assert_ptr_nonnull(rc_text_find(text, rc_text_of("\U0001F600\U0001F601")));
    for (uint32_t code = 0; code <= 0x10FFFF; code++)
        if (is_character(code) && rc_utf8_take(&text) != code)
            ck_abort_msg("U+%X does not read back", (unsigned)code);
}
END_TEST

START_TEST(every_pair_of_bytes_is_judged_rightly_across_a_boundary)
{
    char bytes[200];
    for (unsigned pair = 0; pair < 0x10000; pair++) {
        for (size_t tail = 0; tail < 3; tail++) {
            char *at = bytes + 60 + (pair + tail) % 5;
            memset(bytes, 'a', sizeof bytes);
            memset(at + 2, 0x80, tail);
            at[0] = (char)(pair >> 8);
            at[1] = (char)pair;
            check_prefix((rc_text){bytes, sizeof bytes});
        }
    }
}
END_TEST

START_TEST(damaged_text_is_valid_up_to_the_damage)
{
    static const uint32_t limits[] = {0x7F, 0x7FF, 0xD7FF, 0x10FFFF};
    test_random random = {1};
    for (int i = 0; i < 20000; i++) {
        char bytes[400];
        size_t length = 1 + test_random_below(&random, sizeof bytes - 4);
        for (size_t done = 0; done < length;) {
            bool plain = test_random_below(&random, 1 + (uint64_t)i % 5 * 20) != 0;
            uint64_t code = 1 + test_random_below(&random, limits[plain ? 0 : i % 4]);
            done += rc_utf8_encode((uint32_t)code, bytes + done);
        }
        if (i % 3)
            bytes[test_random_below(&random, length)] = (char)test_random_next(&random);
        char *exact = malloc(length);
        check_prefix((rc_text){memcpy(exact, bytes, length), length});
        free(exact);
    }
}
END_TEST

/** Reads a file that is in `encoding`, as far as that goes. */
static void check_conversion(const char *bytes, const char *encoding, rc_input_state state,
                             const char *expected)
{
    rowcast_buffer buffer = test_buffer("a", bytes);
    rc_files *files = rc_files_of_buffers(NULL, &buffer, 1);
    rowcast_report report = {0};
    rc_file file;
    rc_input input;
    ck_assert_int_eq(rc_file_open(files, "a", &file), ROWCAST_OK);
    if (rc_input_open(&input, &file, encoding, NULL, &report, &(rc_place){0}))
        rc_input_slide(&input, input.start);
    else
        ASSERT_CONTAINS(test_report_text(&report), "unknown encoding");
    ck_assert_int_eq(input.state, state);
    ck_assert(strcmp(input.start, expected) == 0);
    rc_input_close(&input);
    rc_report_clear(&report);
    rc_files_free(files);
}

START_TEST(conversion_keeps_what_came_before_a_fault)
{
    check_conversion("5 \x80", "CP1252", RC_INPUT_ENDED, "5 €");
    check_conversion("Hoa", "CP1258", RC_INPUT_ENDED, "Hoa");
    check_conversion("", "GBK", RC_INPUT_ENDED, "");
    check_conversion("a\x81z", "CP1252", RC_INPUT_INVALID, "a");
    check_conversion("\xCC\xFA\xBD", "GBK", RC_INPUT_INVALID, "铁");
    check_conversion("a", "RUNIC-9", RC_INPUT_FAILED, "");
    check_conversion("a", "", RC_INPUT_FAILED, "");
    check_conversion("a", "CP1252//IGNORE", RC_INPUT_FAILED, "");
}
END_TEST

START_TEST(conversion_may_triple_the_size)
{
    char bytes[5001] = "";
    rc_buffer euros = {0};
    for (size_t i = 0; i < sizeof bytes - 1; i++) {
        bytes[i] = '\x80';
        rc_buffer_puts(&euros, "€");
    }
    check_conversion(bytes, "CP1252", RC_INPUT_ENDED, rc_buffer_text(&euros));
    rc_buffer_free(&euros);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("utf8", every_character_is_written_checked_counted_and_read_back,
                      every_pair_of_bytes_is_judged_rightly_across_a_boundary,
                      damaged_text_is_valid_up_to_the_damage,
                      conversion_keeps_what_came_before_a_fault, conversion_may_triple_the_size);
}

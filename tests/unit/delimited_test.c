/* The splitter of TSV and CSV, against a plain statement of its rules. */
#include "read/delimited.h"

#include <stdlib.h>

#include "support/support.h"

#define WINDOW ((size_t)64 << 10)

static void write_cell(rc_buffer *into, rc_text text, bool is_quoted)
{
    rc_buffer_printf(into, "%c%.*s|", is_quoted ? 'Q' : 'P', (int)RC_MIN(text.length, 200),
                     text.data);
}

static bool write_row(void *into, const rc_row *row)
{
    rc_buffer_printf(into, "%u:", (unsigned)row->line);
    for (size_t i = 0; i < row->count; i++)
        write_cell(into, rc_cell_text(&row->cells[i]), row->cells[i].form == RC_FORM_QUOTED);
    return rc_buffer_puts(into, "\n");
}

/** The rows as text, and "!" after a fault. */
static const char *split(const char *text, char separator, rowcast_report *report)
{
    rowcast_buffer buffer = test_buffer("rows", text);
    rc_files *files = rc_files_of_buffers(NULL, &buffer, 1);
    rc_file file;
    ck_assert_int_eq(rc_file_open(files, "rows", &file), ROWCAST_OK);
    rc_input input;
    ck_assert(rc_input_open(&input, &file, NULL, NULL, report, &(rc_place){.file = "rows"}));
    rc_buffer rows = {0};
    bool whole = rc_delimited_read(&input, separator, true, write_row, &rows);
    const char *result = test_format("%s%s", rc_buffer_text(&rows), whole ? "" : "!");
    rc_buffer_free(&rows);
    rc_input_close(&input);
    rc_file_close(&file);
    rc_files_free(files);
    return result;
}

/* The rules, one byte at a time, for text whose line breaks are LF. */

static const char *after_blanks(const char *at, char separator)
{
    return at + strspn(at, separator == '\t' ? " " : " \t");
}

/** Returns where the cell ends, or NULL at a fault. */
static const char *plain_cell(const char *at, char separator, rc_buffer *into, unsigned *line)
{
    const char ends[] = {separator, '\n', '\0'};
    at = after_blanks(at, separator);
    if (*at == '"') {
        char text[200];
        size_t length = 0;
        unsigned breaks = 0;
        const char *close = at + 1;
        for (; *close && (*close != '"' || close[1] == '"'); close += 1 + (*close == '"')) {
            text[length++] = *close;
            breaks += *close == '\n';
        }
        const char *end = *close ? after_blanks(close + 1, separator) : NULL;
        if (end && strchr(ends, *end)) {
            write_cell(into, (rc_text){text, length}, true);
            *line += breaks;
            return separator == '\t' && breaks && memchr(text, '\t', length) ? NULL : end;
        }
        if (separator != '\t' && (!end || breaks))
            return NULL;
    }
    write_cell(into, rc_text_trim((rc_text){at, strcspn(at, ends)}), false);
    return at + strcspn(at, ends);
}

static const char *split_plainly(const char *at, char separator)
{
    rc_buffer rows = {0};
    for (unsigned line = 1; at && *at; line++) {
        size_t before = rows.size;
        rc_buffer_printf(&rows, "%u:", line);
        while ((at = plain_cell(at, separator, &rows, &line)) && *at == separator)
            at++;
        if (at)
            at += *at == '\n';
        else
            rows.size = before;
        rc_buffer_puts(&rows, at ? "\n" : "!");
    }
    const char *result = test_format("%s", rc_buffer_text(&rows));
    rc_buffer_free(&rows);
    return result;
}

static const char *with_lf(const char *text)
{
    char *copy = test_keep(malloc(strlen(text) + 1));
    size_t length = 0;
    for (; *text; text += 1 + (text[0] == '\r' && text[1] == '\n'))
        copy[length++] = (char)(*text == '\r' ? '\n' : *text);
    copy[length] = '\0';
    return copy;
}

static const char *random_text(test_random *random, size_t count)
{
    static const char *const pieces[] = {",", ",", "\t", "\t", "\n",    "\r\n", "\r",  " ",
                                         "a", "é", "\"", "\v", "\"b\"", "\"\"", "word"};
    const char *text = "";
    while (count--)
        text = test_format("%s%s", text, pieces[test_random_below(random, RC_COUNT(pieces))]);
    return text;
}

static void compare(const char *text, char separator)
{
    rowcast_report report = {0};
    const char *expected = split_plainly(with_lf(text), separator);
    ck_assert_str_eq(split(text, separator, &report), expected);
    ck_assert_uint_eq(report.count, strchr(expected, '!') != NULL);
    rc_report_clear(&report);
}

START_TEST(random_text_splits_by_the_rules)
{
    test_random random = {1};
    for (size_t round = 0; round < 4000; round++)
        compare(random_text(&random, round % 48), round / 48 % 2 ? ',' : '\t');
}
END_TEST

START_TEST(the_end_of_a_window_may_fall_anywhere)
{
    test_random random = {2};
    char *text = test_keep(malloc(WINDOW + 200));
    for (size_t round = 0; round < 40; round++) {
        const char *tail = random_text(&random, 14);
        for (size_t inside = 0; inside <= strlen(tail); inside++) {
            memset(text, 'x', WINDOW);
            text[WINDOW - inside - 1] = '\n';
            memcpy(text + WINDOW - inside, tail, strlen(tail) + 1);
            compare(text, round % 2 ? ',' : '\t');
        }
    }
}
END_TEST

START_TEST(a_cell_past_the_limit_is_refused)
{
    char *text = test_keep(calloc(RC_MAX_VALUE + 8, 1));
    memset(text, 'x', RC_MAX_VALUE + 4);
    for (const char *first = "x\""; *first; first++) {
        rowcast_report report = {0};
        text[0] = *first;
        ck_assert_str_eq(split(text, ',', &report), "!");
        ASSERT_CONTAINS(test_report_text(&report), "16 MiB");
        rc_report_clear(&report);
    }
}
END_TEST

START_TEST(bad_bytes_are_reported_on_their_own_line)
{
    rowcast_report report = {0};
    ck_assert_str_eq(split("a\r\"b\nc\xFF\"\n", ',', &report), "1:Pa|\n!");
    ASSERT_CONTAINS(test_report_text(&report), "rows:3");
    rc_report_clear(&report);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("delimited", random_text_splits_by_the_rules,
                      the_end_of_a_window_may_fall_anywhere, a_cell_past_the_limit_is_refused,
                      bad_bytes_are_reported_on_their_own_line);
}

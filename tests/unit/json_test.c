/* The JSON tokenizer, with cJSON as the oracle. */
#include "base/json_tree.h"
#include "support/support.h"

#define PICK(random, choices) (choices)[test_random_below(random, RC_COUNT(choices))]

static void write_space(rc_buffer *into, test_random *random)
{
    static const char *const spaces[] = {"", "", "", " ", "\t", "\n", "\r\n  "};
    rc_buffer_puts(into, PICK(random, spaces));
}

static void write_string(rc_buffer *into, test_random *random, size_t ending)
{
    static const char *const pieces[] = {
        "a",   "sixteen letters.", "é",   "龍",  "🔥",       "\\\"",    "\\\\",           "\\/",
        "\\b", "\\f\\n\\r\\t",     "{[,", "]}:", "\\u00e9", "\\u20AC", "\\uD83C\\uDF19", "\x7F"};
    rc_buffer_puts(into, "\"");
    for (uint64_t left = test_random_below(random, 6); left; left--)
        rc_buffer_puts(into, PICK(random, pieces));
    rc_buffer_printf(into, "%zu\"", ending);
}

static void write_value(rc_buffer *into, test_random *random, int depth)
{
    static const char *const words[] = {"true", "false", "null", "\"\"", "0", "-0", "0.5"};
    static const char *const endings[] = {"", "", ".25", "e3", "E-2", ".001e+4"};
    uint64_t kind = depth ? test_random_below(random, depth < 4 ? 5 : 3) : 4;
    write_space(into, random);
    if (kind == 0) {
        rc_buffer_puts(into, PICK(random, words));
    } else if (kind == 1) {
        rc_buffer_printf(into, "%d", (int)test_random_below(random, 20000) - 10000);
        rc_buffer_puts(into, PICK(random, endings));
    } else if (kind == 2) {
        write_string(into, random, 0);
    } else {
        rc_buffer_puts(into, kind == 3 ? "[" : "{");
        for (size_t i = 0, count = test_random_below(random, 5); i < count; i++) {
            rc_buffer_puts(into, i ? "," : "");
            if (kind == 4) {
                write_string(into, random, i);
                write_space(into, random);
                rc_buffer_puts(into, ":");
            }
            write_value(into, random, depth + 1);
        }
        rc_buffer_puts(into, kind == 3 ? "]" : "}");
    }
    write_space(into, random);
}

/** Reads the text through a window, as from a file. Returns it in compact form, or its fault. */
static const char *compact(const char *text, size_t size)
{
    rowcast_report report = {0};
    rc_place place = {.file = "a.json"};
    rc_files *files = rc_files_of_buffers(NULL, &(rowcast_buffer){"a.json", text, size}, 1);
    rc_file file;
    rc_input input;
    rc_json json;
    rc_arena scratch = {0};
    rc_buffer copy = {0};
    ck_assert(rc_source_open(files, "a.json", &file, &report, &place) &&
              rc_input_open(&input, &file, NULL, NULL, &report, &place));
    rc_json_open(&json, &input, &scratch);
    rc_json_copy(&json, rc_json_value(&json), &copy);
    rc_json_finish(&json);
    const char *result = rc_json_report(&json, &report, &place)
                             ? test_format("%s", rc_buffer_text(&copy))
                             : test_report_text(&report);
    rc_buffer_free(&copy);
    rc_arena_free(&scratch);
    rc_input_close(&input);
    rc_file_close(&file);
    rc_files_free(files);
    rc_report_clear(&report);
    return result;
}

static bool is_fault(const char *result)
{
    return strncmp(result, "a.json:", strlen("a.json:")) == 0;
}

static void assert_cjson_agrees(const char *text)
{
    rc_arena scratch = {0};
    rowcast_report report = {0};
    rc_json json;
    rc_json_open_text(&json, rc_text_of(text), &scratch);
    cJSON *ours = rc_json_tree(&json, &(rc_place){.file = "a.json"}, &report);
    cJSON *theirs = cJSON_ParseWithOpts(text, NULL, true);
    ck_assert_msg(cJSON_Compare(ours, theirs, true), "cJSON reads %s in another way", text);
    cJSON_Delete(ours);
    cJSON_Delete(theirs);
    rc_arena_free(&scratch);
}

START_TEST(random_texts_mean_what_they_mean_to_cjson)
{
    for (uint64_t seed = 0; seed < 2000; seed++) {
        rc_buffer text = {0};
        write_value(&text, &(test_random){seed}, 0);
        assert_cjson_agrees(rc_buffer_text(&text));
        rc_buffer_free(&text);
    }
}
END_TEST

static bool has_trailing_comma(const char *text)
{
    for (const char *at = strchr(text, ','); at; at = strchr(at + 1, ','))
        if (strchr("]}", at[1 + strspn(at + 1, " \t\r\n")]))
            return true;
    return false;
}

START_TEST(damage_that_cjson_refuses_is_refused)
{
    static const char damage[] = "\"\\{}[],:-+.e0u \n";
    size_t refused = 0;
    for (uint64_t seed = 0; seed < 5000; seed++) {
        test_random random = {seed};
        rc_buffer text = {0};
        write_value(&text, &random, 0);
        size_t at = test_random_below(&random, text.size);
        text.data[at] = damage[test_random_below(&random, sizeof damage - 1)];
        cJSON *theirs = cJSON_ParseWithOpts(rc_buffer_text(&text), NULL, true);
        if (!theirs && !has_trailing_comma(text.data)) {
            ck_assert_msg(is_fault(compact(text.data, text.size)), "%s was read", text.data);
            refused++;
        }
        cJSON_Delete(theirs);
        rc_buffer_free(&text);
    }
    ck_assert_uint_gt(refused, 1000);
}
END_TEST

START_TEST(what_the_standard_forbids_is_refused)
{
    const char *const texts[] = {
        "01",        "1.",          ".5",          "+1",        "1e",      "-",
        "NaN",       "True",        "'a'",         "{a:1}",     "[,]",     "[1,,2]",
        "[1 2]",     "{\"a\"}",     "\"a\tb\"",    "\"a\nb\"",  "\"\\x\"", "\"\\u0000\"",
        "\"\\u12\"", "\"\\uD800\"", "\"\\uDC00\"", "\"\xC3(\"", "1 /* x",  "1 / 2"};
    for (size_t i = 0; i < RC_COUNT(texts); i++)
        ck_assert_msg(is_fault(compact(texts[i], strlen(texts[i]))), "%s was read", texts[i]);
}
END_TEST

START_TEST(the_end_of_the_window_may_cut_any_token)
{
    const char *tail = "{\"é\\uD83C\\uDF19\\\\\\\"\" /* * */ : // c\r\n[-12.5e3,true,\"龍\",],}";
    const char *faulty = "\r\n\r\n\"龍\" x";
    enum { WINDOW = 64 << 10 };
    for (int spaces = WINDOW - 70; spaces <= WINDOW; spaces++) {
        const char *text = test_format("%*s%s", spaces, "", tail);
        ck_assert_str_eq(compact(text, strlen(text)), "{\"é🌙\\\\\\\"\":[-12.5e3,true,\"龍\"]}");
        text = test_format("%*s%s", spaces, "", faulty);
        ASSERT_CONTAINS(compact(text, strlen(text)), "a.json:3:7:");
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("json", random_texts_mean_what_they_mean_to_cjson,
                      damage_that_cjson_refuses_is_refused, what_the_standard_forbids_is_refused,
                      the_end_of_the_window_may_cut_any_token);
}

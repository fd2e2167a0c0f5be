/* TSV and CSV give the same records and diagnostics, wherever they are split among threads. */
#include <rowcast/reflect.h>

#include "db/open.h"
#include "delimited_thread.rowcast.h"
#include "support/support.h"

#define PICK(random, choices) ((choices)[test_random_below(random, RC_COUNT(choices))])

typedef struct sample {
    const char *table;
    const char *file;
    const char *header; /**< In this and the cells, `~` stands for the separator. */
    bool is_multirow;
} sample;

static const sample samples[] = {
    {"Item", "item.txt", "Title\nid~name~tags~next~_base~spare~\n", false},
    {"Quest", "quest.txt", "id~name~item~count\n", true},
    {"Verse", "verse.txt", "number~name~item~count\n", true},
    {"Scrap", "scrap.txt", "", false},
};

/** Quoted cells hold what looks like rows, so that guesses go wrong. */
static const char *const names[] = {"Awl",      "",         " Grüße ",          "\"a \"\"b\"\"\"",
                                    "5\" nail", "\"x\ny\"", "\"\n1\n\n2\r\n\"", "\"Big\" axe"};
static const char *const flaws[] = {
    "x~y~z~bad\n",       "\"\n7~a~b~1\n8~a~b~1\n\"\n", "1~Again~a~1\n",   "~stray~a~1\n",
    "90~a~b~1~~~note\n", "91~a~b~1~~~~far\n",          "92~\"open~b~1\n", "93~\xFF~b~1\n"};
static const char *const fillers[] = {"\n", "# remark\n", "~~~\n", "// 5~old~a~1\n"};
static const char *const breaks[] = {"\n", "\r\n", "\r"};

static const char *random_file(test_random *random, const sample *kind, bool is_flawed)
{
    rc_buffer text = {0};
    const char *end = PICK(random, breaks);
    rc_buffer_puts(&text, kind->header);
    for (int id = 1; id <= 12; id++) {
        rc_buffer_printf(&text, "%d~%s~a|b~%d%s%s", id, PICK(random, names),
                         1 + (int)test_random_below(random, 12),
                         kind == samples && id % 4 == 0 ? "~1" : "", end);
        while (kind->is_multirow && test_random_below(random, 2))
            rc_buffer_printf(&text, "~~%s~2%s", PICK(random, names), end);
        if (!test_random_below(random, 4))
            rc_buffer_puts(&text, PICK(random, fillers));
        if (is_flawed && !test_random_below(random, 5))
            rc_buffer_puts(&text, PICK(random, flaws));
    }
    char separator = "\t,;"[test_random_below(random, *kind->header ? 3 : 1)];
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == '~')
            text.data[i] = separator;
    const char *file = test_format("%s", rc_buffer_text(&text));
    rc_buffer_free(&text);
    return file;
}

/** The diagnostics, and then the records. */
static const char *load(const sample *kind, const char *text, rc_request request,
                        rowcast_status *status)
{
    rowcast_buffer buffer = test_buffer(kind->file, text);
    test_files files;
    test_files_init(&files, &buffer, 1, 0);
    request.schema = &delimited_thread_schema;
    request.path = ".";
    request.only = rowcast_schema_table(request.schema, kind->table);
    request.options.files = &files.hooks;
    rowcast_db *db;
    rowcast_report *report;
    *status = rc_open(&request, &db, &report);
    const char *result = test_report_text(report);
    for (size_t i = 0; db && i < rowcast_db_table(db, kind->table)->count; i++) {
        char json[2048];
        rowcast_value_json(rowcast_db_record(db, kind->table, i), json, sizeof json);
        result = test_format("%s%s\n", result, json);
    }
    rowcast_report_free(report);
    rowcast_close(db);
    return result;
}

static void compare_splits(uint64_t seed, bool is_flawed)
{
    test_random random = {seed};
    for (size_t round = 0; round < 2 * RC_COUNT(samples); round++) {
        const sample *kind = &samples[round % RC_COUNT(samples)];
        const char *text = random_file(&random, kind, is_flawed);
        rowcast_status status;
        const char *expected = load(kind, text, (rc_request){.options.threads = 1}, &status);
        ck_assert_msg(is_flawed || status == ROWCAST_OK, "%s\n%s", text, expected);
        for (size_t size = 1; size < strlen(text) / 2; size += size < 48 ? 1 : 5) {
            rc_request request = {.options.threads = 1 + size % 4, .part_size = size};
            const char *result = load(kind, text, request, &status);
            ck_assert_msg(strcmp(result, expected) == 0, "parts of %zu:\n%s\n%s\n%s", size, text,
                          expected, result);
        }
    }
}

START_TEST(splits_change_no_record)
{
    compare_splits(1, false);
}
END_TEST

START_TEST(splits_change_no_diagnostic)
{
    compare_splits(2, true);
}
END_TEST

static void fail_each_allocation(const sample *kind, const char *text)
{
    rowcast_status status;
    const char *expected = load(kind, text, (rc_request){.options.threads = 1}, &status);
    test_allocator allocator = {.failed = true};
    for (size_t call = 1; allocator.failed; call++) {
        test_allocator_init(&allocator, call);
        rc_request request = {.options = {.threads = 2, .allocator = &allocator.hooks},
                              .part_size = 60};
        const char *result = load(kind, text, request, &status);
        const char *records = strchr(result, '{');
        bool is_right = records && strcmp(records, strchr(expected, '{')) == 0;
        ck_assert_msg(status == ROWCAST_ERROR_MEMORY || is_right, "call %zu of %s: %s", call,
                      kind->table, result);
        ck_assert_uint_eq(allocator.blocks, 0);
    }
}

START_TEST(any_allocation_may_fail)
{
    test_random random = {3};
    for (const sample *kind = samples; kind < samples + RC_COUNT(samples); kind++)
        fail_each_allocation(kind, random_file(&random, kind, false));
    fail_each_allocation(
        &(sample){.table = "Turned", .file = "turned.txt"},
        "Key;id;1;2\nrewards1;item;bell;\n;count;2\ntags;;a;b\ntags;;\"c\"\"\";d\n");
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("delimited_thread", splits_change_no_record, splits_change_no_diagnostic,
                      any_allocation_may_fail);
}

/* JSON that is split among threads gives what one thread gives. */
#include <stdlib.h>

#include "read/split.h"
#include "split.rowcast.h"
#include "support/outcome.h"
#include "support/support.h"

typedef enum layout { ARRAY, KEYED, LINES, ALONG_A_PATH, LAYOUT_COUNT } layout;

#define PICK(random, choices) (choices)[test_random_below(random, RC_COUNT(choices))]

static void write_record(rc_buffer *into, test_random *random, int id, bool keyed, const char *gap)
{
    /* Several of these look like the place between two records. */
    static const char *const names[] = {"\"Wolf\"", "\"},{\\\"id\\\":1},{\"", "\"\\\\\"",
                                        "\"é龍🔥\"", "\"]],\\\":\"",           "\"\""};
    static const char *const oddities[] = {
        "\"drops\":[{\"item\":1},{\"item\":2,\"chance\":0.5},]",
        "\"drops\":[{\"item\":1,\"hue\":2}]",
        "\"drops\":[{\"item\":\"many\"}]",
        "\"extra\":[\n{\"id\":900},\n{\"id\":901,\"ghost\":1},\n{\"id\":902}]",
        "/* }]},\n{\"id\":903,\"colour\":1},\n{\"id\":904,\"rare\":1},\n{\"id\":905, */",
        "// }}, {\"id\": 906}, {\"id\": 907},\n",
        "\"colour\":\"red\"",
        "\"_base\":1",
        "\"name@de\":\"Wolf\"",
    };
    rc_buffer_printf(into, keyed ? "\"%d\":%s{" : "{\"id\":%d,%s", id, gap);
    rc_buffer_printf(into, "\"name\":%s,%s\"friend\":%d,", PICK(random, names), gap,
                     test_random_below(random, 2) ? 1 : 999);
    if (id > 1 && test_random_below(random, 3) == 0)
        rc_buffer_puts(into, PICK(random, oddities));
    rc_buffer_puts(into, "}");
}

static void write_file(rc_buffer *into, test_random *random, layout form, int count)
{
    static const char *const gaps[] = {"", " ", "\n", "\r\n  ", "\r"};
    static const char *const openers[] = {"[", "{", "", "{\"a\": {\"pets\": ["};
    static const char *const closers[] = {"]", "}", "", "], \"toys\": [{\"id\":1},{\"id\":2}]}}"};
    const char *gap = form == LINES ? "" : PICK(random, gaps);
    rc_buffer_puts(into, test_random_below(random, 4) ? "" : "\xEF\xBB\xBF");
    rc_buffer_puts(into, openers[form]);
    for (int id = 1; id <= count; id++) {
        write_record(into, random, id, form == KEYED, gap);
        rc_buffer_printf(into, form == LINES ? "\n%s" : ",%s", gap);
        if (form == ALONG_A_PATH && test_random_below(random, 8) == 0)
            rc_buffer_puts(into, "], \"toys\": [{\"id\":1},{\"id\":2}]}, \"b\": {\"pets\": [");
    }
    rc_buffer_puts(into, closers[form]);
}

static char *outcome(const rc_buffer *text, layout form, unsigned threads, size_t part_size)
{
    static const char *const names[] = {"beasts.json", "beasts.json", "beasts.jsonl", "tame.json"};
    rowcast_buffer file = {names[form], text->data, text->size};
    test_files files;
    test_files_init(&files, &file, 1, 0);
    return test_outcome(&(rc_request){
        .schema = &split_schema,
        .path = ".",
        .options = {.threads = threads, .files = &files.hooks, .variant = "de"},
        .only = &split_schema.tables[form == ALONG_A_PATH ? SPLIT_TABLE_TAME : SPLIT_TABLE_BEAST],
        .part_size = part_size});
}

/** Tries each part size from `size` to `last`, and returns what all of them gave. */
static const char *assert_splits_agree(const rc_buffer *text, layout form, size_t size, size_t last)
{
    const char *wanted = test_keep(outcome(text, form, 1, 0));
    for (; size <= last; size++) {
        char *found = outcome(text, form, 2 + (unsigned)(size % 3), size);
        if (strcmp(found, wanted) != 0) {
            fprintf(stderr, "%.*s\nWanted: %s\nFound: %s", (int)text->size, text->data, wanted,
                    found);
            ck_abort_msg("parts of %zu bytes give another outcome", size);
        }
        free(found);
    }
    return wanted;
}

START_TEST(a_split_at_any_offset_gives_the_same_records_and_warnings)
{
    for (uint64_t seed = 0; seed < 2 * (uint64_t)LAYOUT_COUNT; seed++) {
        rc_buffer text = {0};
        layout form = (layout)(seed % LAYOUT_COUNT);
        write_file(&text, &(test_random){seed}, form, 12);
        const char *found = assert_splits_agree(&text, form, 1, text.size / 3);
        ASSERT_CONTAINS(found, "\n0 errors");
        ASSERT_CONTAINS(found, "{\"id\":1,");
        rc_buffer_free(&text);
    }
}
END_TEST

START_TEST(damage_anywhere_gives_the_same_errors)
{
    static const char damage[] = "\"\\{}[],:/x\n\xFF";
    for (uint64_t seed = 0; seed < 200; seed++) {
        test_random random = {seed};
        rc_buffer text = {0};
        layout form = (layout)(seed % LAYOUT_COUNT);
        write_file(&text, &random, form, 20);
        size_t at = test_random_below(&random, text.size);
        if (seed % 5)
            text.data[at] = PICK(&random, damage);
        else
            text.size = at;
        size_t size = 1 + test_random_below(&random, 200);
        assert_splits_agree(&text, form, size, size + 2);
        rc_buffer_free(&text);
    }
}
END_TEST

START_TEST(the_first_hundred_faults_and_their_total_are_the_same)
{
    rc_buffer text = {0};
    write_file(&text, &(test_random){7}, ARRAY, 800);
    ck_assert(!strstr(assert_splits_agree(&text, ARRAY, 300, 305), " 100 warnings"));
    rc_buffer_free(&text);
}
END_TEST

START_TEST(converted_text_is_split_too)
{
    rc_buffer text = {0};
    rc_buffer wide = {0};
    rc_buffer_puts(&text, "[");
    for (int id = 1; id < 40; id++)
        rc_buffer_printf(&text, "{\"id\": %d, \"name\": \"\xE9\", \"friend\": 99},\n", id);
    rc_buffer_puts(&text, "]");
    rc_buffer_puts(&wide, "\xFF\xFE");
    for (size_t i = 0; i < text.size; i++)
        rc_buffer_append(&wide, (char[]){text.data[i], 0}, 2);
    ASSERT_CONTAINS(assert_splits_agree(&wide, ARRAY, 90, 100), "{\"id\":39,\"name\":\"é\"");
    rc_buffer_free(&text);
    rc_buffer_free(&wide);
}
END_TEST

typedef struct cost {
    uint64_t bytes_read;
    size_t peak_bytes;
    const char *outcome;
} cost;

/** Loads a file for `Tame` with the parts that the library itself chooses. */
static cost cost_of(const rc_buffer *text, unsigned threads)
{
    rowcast_buffer file = {"tame.json", text->data, text->size};
    rc_progress progress = {0};
    test_files files;
    test_allocator allocator;
    test_files_init(&files, &file, 1, 0);
    test_allocator_init(&allocator, 0);
    char *found = test_outcome(&(rc_request){
        .schema = &split_schema,
        .path = ".",
        .options = {.threads = threads, .files = &files.hooks, .allocator = &allocator.hooks},
        .only = &split_schema.tables[SPLIT_TABLE_TAME],
        .progress = &progress});
    return (cost){progress.done, allocator.peak_bytes, test_keep(found)};
}

/** Records in arrays of `run` each. At 2.6 MiB, a part is shorter than a window. */
static void write_large_file(rc_buffer *into, const char *name, int run)
{
    rc_buffer_printf(into, "{\"a\": {\"%s\": [", name);
    for (int id = 1; id <= 5000; id++) {
        rc_buffer_printf(into, "{\"id\": %d, \"name\": \"%0500d\", \"friend\": %d},\n", id, id,
                         id % 1000 ? 1 : 0);
        if (id % run == 0)
            rc_buffer_printf(into, "]}, \"b\": {\"%s\": [", name);
    }
    rc_buffer_puts(into, "]}}");
}

START_TEST(a_large_file_is_split_with_little_read_twice)
{
    /* Where each array is short, nearly all that is guessed lies past its end. */
    for (int run = 80; run <= 8000; run *= 100) {
        rc_buffer text = {0};
        write_large_file(&text, "pets", run);
        cost alone = cost_of(&text, 1);
        cost split = cost_of(&text, 4);
        ck_assert(strstr(alone.outcome, "[5000].friend"));
        ck_assert(strcmp(split.outcome, alone.outcome) == 0);
        ck_assert_uint_gt(split.bytes_read, alone.bytes_read);
        ck_assert_uint_lt(split.bytes_read, alone.bytes_read * 3 / 2);
        rc_buffer_free(&text);
    }
}
END_TEST

START_TEST(what_lies_off_the_path_is_not_kept)
{
    rc_buffer text = {0};
    write_large_file(&text, "toys", 8000);
    ck_assert_uint_lt(cost_of(&text, 1).peak_bytes, text.size / 10);
    rc_buffer_free(&text);
}
END_TEST

static const char *guess_in(const char *text)
{
    char *padded = test_keep(calloc(1, strlen(text) + RC_PADDING));
    memcpy(padded, text, strlen(text) + 1);
    return rc_json_guess_item((rc_text){padded, strlen(text)});
}

START_TEST(a_guess_passes_over_strings_and_nested_values)
{
    ck_assert_str_eq(guess_in("e},{\",\"a\":[{\"b\":\"}]},\"},{\"b\":2}]}, {\"a\":[1,2"),
                     "{\"a\":[1,2");
    ck_assert_str_eq(guess_in("1,\"b\":2},\n \"7\":{\"a\":1,"), "\"7\":{\"a\":1,");
    ck_assert_ptr_null(guess_in("only the inside of a long string"));
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("json_split", a_split_at_any_offset_gives_the_same_records_and_warnings,
                      damage_anywhere_gives_the_same_errors,
                      the_first_hundred_faults_and_their_total_are_the_same,
                      converted_text_is_split_too, a_large_file_is_split_with_little_read_twice,
                      what_lies_off_the_path_is_not_kept,
                      a_guess_passes_over_strings_and_nested_values);
}

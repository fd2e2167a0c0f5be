/* The untyped view through its public header. tests/cli/test_cat.py has the rules of each format.
 */
#include <math.h>
#include <rowcast/untyped.h>
#include <stdlib.h>
#include <string.h>

#include "support/support.h"

static const rowcast_buffer *sample_files(size_t *count)
{
    static rowcast_buffer buffers[4];
    buffers[0] = test_buffer("data/Item.txt", "Index\tName\tCode\tCode\t\n# none\n"
                                              "7\tPotion\t007\t1\n9007199254740993\t\t8\t2\tx\n");
    buffers[1] = test_buffer("data/a.json", "[{\"id\": 1, \"tags\": [\"a\\n\", 1e999]}, null]");
    buffers[2] = test_buffer("data/b.xml", "<r><i id='1'>t<n>a</n><n xml:lang='de'/><n/></i></r>");
    buffers[3] = test_buffer("data/c.jsonl", "{\"id\": 1}\n{\"id\": 2}\n");
    *count = 4;
    return buffers;
}

static cJSON *read_text(const char *name, const char *text)
{
    const char *folder = test_folder();
    test_write(folder, name, text);
    cJSON *tree;
    ck_assert_int_eq(rowcast_untyped_read(folder, name, NULL, &tree, NULL), ROWCAST_OK);
    return tree;
}

static const char *name_of(const cJSON *record)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(record, "name"));
}

START_TEST(an_index_finds_integers_of_any_size_and_strings)
{
    cJSON *items = read_text("items.tsv", "id\tname\n7\tPotion\n-9223372036854775808\tPit\n\tNone\n"
                                          "9007199254740993\tOdd\n18446744073709551615\tTop\n");
    rowcast_untyped_index *index;
    ck_assert_int_eq(rowcast_untyped_index_new(items, "id", &index, NULL), ROWCAST_OK);
    ck_assert_str_eq(name_of(rowcast_untyped_find_int(index, 7)), "Potion");
    ck_assert_str_eq(name_of(rowcast_untyped_find_int(index, INT64_MIN)), "Pit");
    ck_assert_str_eq(name_of(rowcast_untyped_find_int(index, 9007199254740993)), "Odd");
    ck_assert_str_eq(name_of(rowcast_untyped_find_uint(index, UINT64_MAX)), "Top");
    ck_assert_ptr_null(rowcast_untyped_find_int(index, 9007199254740992));
    ck_assert_ptr_null(rowcast_untyped_find_int(index, -1));
    ck_assert_ptr_null(rowcast_untyped_find_int(index, 0));
    rowcast_untyped_index_free(index);

    ck_assert_int_eq(rowcast_untyped_index_new(items, "name", &index, NULL), ROWCAST_OK);
    ck_assert_ptr_eq(rowcast_untyped_find_string(index, "Potion"), items->child);
    ck_assert_ptr_null(rowcast_untyped_find_string(index, "potion"));
    ck_assert_ptr_null(rowcast_untyped_find_string(NULL, "Potion"));
    rowcast_untyped_index_free(index);
    cJSON_Delete(items);
}
END_TEST

START_TEST(one_cell_of_text_does_not_hide_the_integers_of_its_column)
{
    cJSON *items = read_text("items.csv", "id,name\n007,Spy\n7,Seven\n");
    rowcast_untyped_index *index;
    ck_assert_int_eq(rowcast_untyped_index_new(items, "id", &index, NULL), ROWCAST_OK);
    ck_assert_str_eq(name_of(rowcast_untyped_find_int(index, 7)), "Seven");
    ck_assert_str_eq(name_of(rowcast_untyped_find_string(index, "007")), "Spy");
    rowcast_untyped_index_free(index);
    cJSON_Delete(items);
}
END_TEST

START_TEST(an_index_that_could_mislead_is_refused)
{
    static const char *const cases[][2] = {
        {"[{\"id\": 1}, {\"id\": 2}, {\"id\": 1}]", "[2]: \"id\" is \"1\", as it is in [0]"},
        {"[{}, {\"id\": 2}, {\"id\": \"2\"}]", "[2]: \"id\" is \"2\", as it is in [1]"},
        {"[{\"id\": 1.5}]", "[0]: \"id\" is neither an integer nor a string"},
        {"[{\"ID\": 1}]", "no record has a member \"id\"; did you mean \"ID\"?"},
        {"7", "needs an array or object"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cJSON *records = cJSON_Parse(cases[i][0]);
        rowcast_untyped_index *index;
        rowcast_report *report;
        ck_assert_int_ne(rowcast_untyped_index_new(records, "id", &index, &report), ROWCAST_OK);
        ck_assert_ptr_null(index);
        ASSERT_CONTAINS(test_report_text(report), cases[i][1]);
        rowcast_report_free(report);
        cJSON_Delete(records);
    }
}
END_TEST

START_TEST(only_exact_integers_read_as_integers)
{
    cJSON *numbers = read_text("n.json", "[-3, 9223372036854775807, 9223372036854775808, 1.5, "
                                         "1e18, \"4\", null]");
    const bool is_signed[] = {true, true, false, false, false, false, false};
    const bool is_unsigned[] = {false, true, true, false, false, false, false};
    int64_t value = 0;
    uint64_t large = 0;
    for (int i = 0; i < 7; i++) {
        ck_assert(rowcast_untyped_int(cJSON_GetArrayItem(numbers, i), &value) == is_signed[i]);
        ck_assert(rowcast_untyped_uint(cJSON_GetArrayItem(numbers, i), &large) == is_unsigned[i]);
    }
    ck_assert(value == INT64_MAX && large == (uint64_t)INT64_MAX + 1);
    ck_assert(!rowcast_untyped_int(NULL, &value));
    cJSON_Delete(numbers);
}
END_TEST

START_TEST(every_double_reads_back_with_the_same_bits)
{
    test_use_german_locale();
    test_random random = {5};
    cJSON *numbers = cJSON_CreateArray();
    const double edges[] = {0.30000000000000004, 9007199254740991, 1e18, 1e21, -0.0, 5e-324};
    for (size_t i = 0; i < 20000; i++) {
        uint64_t bits = test_random_next(&random);
        double value;
        memcpy(&value, &bits, sizeof value);
        value = i < sizeof edges / sizeof *edges ? edges[i] : value;
        if (isfinite(value))
            cJSON_AddItemToArray(numbers, cJSON_CreateNumber(value));
    }
    const char *path = test_format("%s/out.json", test_folder());
    cJSON *again;
    ck_assert_int_eq(rowcast_untyped_write(numbers, path, NULL), ROWCAST_OK);
    ck_assert_int_eq(rowcast_untyped_read(NULL, path, NULL, &again, NULL), ROWCAST_OK);
    ck_assert_int_eq(cJSON_GetArraySize(again), cJSON_GetArraySize(numbers));
    for (const cJSON *a = numbers->child, *b = again->child; a; a = a->next, b = b->next)
        if (!cJSON_IsNumber(b) || a->valuedouble != b->valuedouble ||
            signbit(a->valuedouble) != signbit(b->valuedouble))
            ck_abort_msg("%a came back as %a", a->valuedouble, b->valuedouble);
    cJSON_Delete(numbers);
    cJSON_Delete(again);
}
END_TEST

static cJSON *nested_arrays(int depth)
{
    cJSON *array = cJSON_CreateArray();
    if (depth > 1)
        cJSON_AddItemToArray(array, nested_arrays(depth - 1));
    return array;
}

START_TEST(what_would_not_read_back_leaves_the_old_file)
{
    cJSON *values[] = {cJSON_CreateNumber(INFINITY), cJSON_CreateString("\xFF"),
                       cJSON_CreateRaw("1, \"x\": 2"), nested_arrays(63)};
    const char *faults[] = {"[0].price: cannot write NaN", "not UTF-8", "not JSON", "64 levels"};
    const char *path = test_write(test_folder(), "out.json", "old");
    for (size_t i = 0; i < 4; i++) {
        cJSON *tree = cJSON_Parse("[{}]");
        cJSON_AddItemToObject(tree->child, "price", values[i]);
        rowcast_report *report;
        ck_assert_int_eq(rowcast_untyped_write(tree, path, &report), ROWCAST_ERROR_DATA);
        ASSERT_CONTAINS(test_report_text(report), faults[i]);
        ck_assert_str_eq(test_read(path, NULL), "old");
        rowcast_report_free(report);
        cJSON_Delete(tree);
    }
}
END_TEST

START_TEST(a_file_that_cannot_be_read_or_written_is_named)
{
    const char *folder = test_folder();
    cJSON *tree = cJSON_CreateArray();
    rowcast_report *report;
    const char *path = test_format("%s/none/out.json", folder);
    ck_assert_int_eq(rowcast_untyped_write(tree, path, &report), ROWCAST_ERROR_IO);
    ASSERT_CONTAINS(test_report_text(report), "none/out.json: error: cannot write");
    rowcast_report_free(report);
    cJSON_Delete(tree);

    ck_assert_int_ne(rowcast_untyped_read(folder, "gone.tsv", NULL, &tree, &report), ROWCAST_OK);
    ck_assert_ptr_null(tree);
    ASSERT_CONTAINS(test_report_text(report), "gone.tsv");
    rowcast_report_free(report);
}
END_TEST

/** Reads a sample through hooks, and checks that it is whole or else that nothing is left. */
static bool read_sample(size_t which, size_t failing_allocation, size_t failing_read)
{
    size_t count;
    const rowcast_buffer *buffers = sample_files(&count);
    test_files files;
    test_allocator allocator;
    test_files_init(&files, buffers, count, failing_read);
    test_allocator_init(&allocator, failing_allocation);
    rowcast_options options = {.files = &files.hooks, .allocator = &allocator.hooks};
    cJSON *tree;
    rowcast_report *report;
    rowcast_status status =
        rowcast_untyped_read("data", buffers[which].name + 5, &options, &tree, &report);
    ck_assert((status == ROWCAST_OK) == (tree != NULL));
    if (tree)
        ck_assert_int_eq(cJSON_GetArraySize(tree), which == 2 ? 1 : 2);
    else if (allocator.failed)
        ck_assert_int_eq(status, ROWCAST_ERROR_MEMORY);
    ck_assert(!tree || !files.failed);
    cJSON_Delete(tree);
    rowcast_report_free(report);
    ck_assert_uint_eq(allocator.blocks, 0);
    ck_assert_uint_eq(files.open_files, 0);
    return status == ROWCAST_OK && !allocator.failed;
}

START_TEST(any_allocation_or_read_may_fail)
{
    for (size_t which = 0; which < 4; which++) {
        ck_assert(read_sample(which, 0, 0));
        for (size_t call = 1; !read_sample(which, call, 0);)
            call++;
        for (size_t call = 1; !read_sample(which, 0, call);)
            call++;
    }
}
END_TEST

static size_t calls_left;

static void *allocate_or_fail(size_t size)
{
    return --calls_left ? malloc(size) : NULL;
}

START_TEST(any_allocation_of_cjson_may_fail)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate_or_fail, free});
    for (size_t which = 0; which < 4; which++) {
        size_t call = 0;
        do
            calls_left = ++call;
        while (!read_sample(which, 0, 0));
        ck_assert_uint_gt(call, 5);
        ck_assert_uint_eq(calls_left, 1);
    }
    cJSON_InitHooks(NULL);
}
END_TEST

START_TEST(a_fault_in_writing_names_its_node)
{
    const char *path = test_format("%s/out.json", test_folder());
    const char *faults[] = {"a[1]: cannot write text that is not UTF-8",
                            "a[1]: cannot write a node of no type",
                            "a[1][0]: cannot write text that is not UTF-8"};
    cJSON *values[] = {cJSON_CreateRaw("\"\xFF\""), cJSON_CreateNull(), cJSON_CreateObject()};
    values[1]->type = cJSON_Invalid;
    cJSON_AddNullToObject(values[2], "\xFF");
    for (size_t i = 0; i < 3; i++) {
        cJSON *tree = cJSON_Parse("{\"a\": [0]}");
        cJSON_AddItemToArray(tree->child, values[i]);
        rowcast_report *report;
        ck_assert_int_eq(rowcast_untyped_write(tree, path, &report), ROWCAST_ERROR_DATA);
        ASSERT_CONTAINS(test_report_text(report), faults[i]);
        rowcast_report_free(report);
        cJSON_Delete(tree);
    }
}
END_TEST

START_TEST(what_cannot_be_read_without_doubt_is_refused)
{
    const char *folder = test_folder();
    test_write(folder, "a.csv", "id\n1\n");
    test_write(folder, "A.json", "[]");
    test_write(folder, "loose.xml", "<r>Hello<a/></r>");
    const struct {
        const char *data;
        rowcast_source source;
        const char *fault;
    } cases[] = {
        {folder, {.glob = "a"}, "A.json: error: \"a.csv\" has this name too"},
        {folder, {.glob = "a.csv", .transposed = true}, "need a schema"},
        {folder, {.glob = "loose"}, "error: the text \"Hello\" is in no child of the root"},
        {test_write(folder, "game.rcs", ""), {.glob = "a"}, "read it with its schema"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cJSON *tree;
        rowcast_report *report;
        rowcast_options options = {.strict = true};
        ck_assert_int_ne(
            rowcast_untyped_read_source(cases[i].data, &cases[i].source, &options, &tree, &report),
            ROWCAST_OK);
        ck_assert_ptr_null(tree);
        ASSERT_CONTAINS(test_report_text(report), cases[i].fault);
        rowcast_report_free(report);
    }
}
END_TEST

START_TEST(a_sheets_booleans_are_as_cjson_would_parse_them)
{
    const char *path =
        TEST_SOURCE_DIR "/tests/cases/sheets/formula-gives-its-stored-result/levels.xlsx";
    cJSON *rows;
    rowcast_status status = rowcast_untyped_read(NULL, path, NULL, &rows, NULL);
    ck_assert_int_eq(status, ROWCAST_WITH_LIBZIP ? ROWCAST_OK : ROWCAST_ERROR_UNSUPPORTED);
    int truths = 0;
    for (const cJSON *row = rows ? rows->child : NULL; row; row = row->next)
        for (const cJSON *cell = row->child; cell; cell = cell->next)
            truths += cJSON_IsTrue(cell) && cell->valueint == 1;
    ck_assert_int_eq(truths > 0, ROWCAST_WITH_LIBZIP);
    cJSON_Delete(rows);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "untyped", an_index_finds_integers_of_any_size_and_strings,
        one_cell_of_text_does_not_hide_the_integers_of_its_column,
        an_index_that_could_mislead_is_refused, only_exact_integers_read_as_integers,
        every_double_reads_back_with_the_same_bits, what_would_not_read_back_leaves_the_old_file,
        a_file_that_cannot_be_read_or_written_is_named, any_allocation_or_read_may_fail,
        any_allocation_of_cjson_may_fail, a_fault_in_writing_names_its_node,
        what_cannot_be_read_without_doubt_is_refused,
        a_sheets_booleans_are_as_cjson_would_parse_them);
}

/* The helpers that other tests rely on to make things fail. */
#include <string.h>

#include "support/support.h"

START_TEST(the_allocator_fails_only_the_chosen_call)
{
    test_allocator allocator;
    test_allocator_init(&allocator, 2);
    void *block = allocator.hooks.allocate(&allocator, 10);
    ck_assert_ptr_null(allocator.hooks.reallocate(&allocator, block, 100));
    ck_assert(allocator.failed);
    block = allocator.hooks.reallocate(&allocator, block, 100);
    ck_assert_uint_eq(allocator.blocks, 1);
    allocator.hooks.release(&allocator, block);
    ck_assert_uint_eq(allocator.blocks + allocator.bytes, 0);
    ck_assert_uint_ge(allocator.peak_bytes, 100);
}
END_TEST

START_TEST(the_files_fail_only_the_chosen_read)
{
    rowcast_buffer buffer = test_buffer("a.tsv", "id");
    test_files files;
    test_files_init(&files, &buffer, 1, 1);
    void *file;
    uint64_t size;
    char text[3] = "";
    ck_assert_int_eq(files.hooks.open(&files, "./a.tsv", &file, &size), ROWCAST_OK);
    ck_assert_int_eq(files.hooks.read(&files, file, 0, text, size), ROWCAST_ERROR_IO);
    ck_assert_int_eq(files.hooks.read(&files, file, 0, text, size), ROWCAST_OK);
    ck_assert_str_eq(text, "id");
}
END_TEST

static void note_entry(void *context, const char *name, bool is_folder)
{
    const char **seen = context;
    *seen = test_format("%s%s%s ", *seen, name, is_folder ? "/" : "");
}

START_TEST(the_files_list_each_entry_once)
{
    rowcast_buffer buffers[] = {test_buffer("a/b", ""), test_buffer("c", ""),
                                test_buffer("a/d/e", "")};
    test_files files;
    test_files_init(&files, buffers, 3, 0);
    const char *seen = "";
    files.hooks.list(&files, ".", note_entry, (void *)&seen);
    files.hooks.list(&files, "a", note_entry, (void *)&seen);
    ck_assert_str_eq(seen, "a/ c b d/ ");
    ck_assert_int_eq(files.hooks.list(&files, "c", note_entry, NULL), ROWCAST_ERROR_NOT_FOUND);
}
END_TEST

START_TEST(a_scratch_file_reads_back)
{
    ck_assert_str_eq(test_read(test_write(test_folder(), "a/b/c.txt", "text"), NULL), "text");
}
END_TEST

START_TEST(the_german_locale_prints_a_decimal_comma)
{
    test_use_german_locale();
    ck_assert_str_eq(test_format("%.1f", 1.5), "1,5");
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("support", the_allocator_fails_only_the_chosen_call,
                      the_files_fail_only_the_chosen_read, the_files_list_each_entry_once,
                      a_scratch_file_reads_back, the_german_locale_prints_a_decimal_comma);
}

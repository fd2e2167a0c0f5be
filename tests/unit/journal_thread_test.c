/* A journal notices every change to what was looked at, and nothing else. */
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/checksum.h"
#include "base/journal.h"
#include "support/support.h"

static const char *folder;
static rc_files *files;
static rc_journal *journal;

static void start(void)
{
    folder = test_folder();
    files = rc_files_new(NULL, NULL);
    journal = rc_journal_new(NULL);
    rc_files_keep_journal(files, journal);
}

static void stop(void)
{
    rc_files_free(files);
    rc_journal_free(journal);
}

static void read_whole(const char *path)
{
    rc_file file;
    rc_buffer bytes = {0};
    if (rc_file_open(files, path, &file) == ROWCAST_OK)
        ck_assert_int_eq(rc_file_read_all(&file, &bytes), ROWCAST_OK);
    rc_file_close(&file);
    rc_buffer_free(&bytes);
}

/** Whether anything has changed, on which the journal and a stored copy of it must agree. */
static bool changed(void)
{
    rc_buffer bytes = {0};
    ck_assert(rc_journal_write(journal, &bytes));
    rc_journal *copy = rc_journal_read(NULL, (rc_text){bytes.data, bytes.size});
    bool result = rc_journal_check(copy, files, RC_JOURNAL_BY_CONTENT, 4);
    ck_assert(rc_journal_check(journal, files, RC_JOURNAL_BY_STAMP, 1) == result);
    ck_assert_ptr_null(rc_journal_read(NULL, (rc_text){bytes.data, bytes.size - 1}));
    rc_journal_free(copy);
    rc_buffer_free(&bytes);
    return result;
}

START_TEST(one_byte_anywhere_in_a_large_file_is_a_change)
{
    start();
    size_t size = (5 << 20) + 7;
    const char *large = test_write_bytes(folder, "large", test_keep(calloc(size, 1)), size);
    const char *small = test_write(folder, "small", "text");
    usleep(30000);
    read_whole(large);
    read_whole(small);
    ck_assert(!changed());
    for (size_t offset = 0; offset < size; offset += (size - 1) / 6) {
        test_overwrite_keeping_time(large, (long)offset, "x", 1);
        ck_assert(changed());
        ck_assert(rc_journal_find(journal, RC_JOURNAL_FILE, large)->changed);
        ck_assert(!rc_journal_find(journal, RC_JOURNAL_FILE, small)->changed);
        test_overwrite_keeping_time(large, (long)offset, "\0", 1);
        ck_assert(!changed());
    }
    stop();
}
END_TEST

START_TEST(a_missing_file_that_appears_and_a_new_name_are_changes)
{
    start();
    rc_arena arena = {0};
    rc_entries entries;
    test_write(folder, "listed/a", "");
    read_whole(test_format("%s/missing", folder));
    rc_files_list(files, test_format("%s/listed", folder), &arena, &entries);
    test_write(folder, "unrelated", "");
    ck_assert(!changed());

    const char *appeared = test_write(folder, "missing", "");
    ck_assert(changed());
    rc_journal_forget_changed(journal);
    ck_assert_uint_eq(rc_journal_count(journal), 1);
    ck_assert_int_eq(rc_journal_at(journal, 0)->kind, RC_JOURNAL_FOLDER);
    read_whole(appeared);
    ck_assert(!changed());

    test_write(folder, "listed/b", "");
    ck_assert(changed());
    rc_arena_free(&arena);
    stop();
}
END_TEST

START_TEST(a_file_that_changed_between_two_reads_never_passes)
{
    start();
    const char *path = test_write(folder, "a", "one");
    read_whole(path);
    test_write(folder, "a", "two");
    read_whole(path);
    ck_assert(changed());
    test_write(folder, "a", "one");
    ck_assert(changed());
    rc_journal_forget_changed(journal);
    ck_assert_uint_eq(rc_journal_count(journal), 0);
    stop();
}
END_TEST

START_TEST(a_file_that_was_only_looked_for_changes_by_coming_or_going)
{
    start();
    const char *path = test_write(folder, "icon", "one");
    ck_assert_int_eq(rc_file_find(files, path), ROWCAST_OK);
    test_write(folder, "icon", "another");
    ck_assert(!changed());
    unlink(path);
    ck_assert(changed());
    stop();
}
END_TEST

START_TEST(checksums_are_xxh3_on_every_processor)
{
    char bytes[3000];
    test_random random = {1};
    for (size_t size = 0; size < sizeof bytes; bytes[size++] = (char)test_random_next(&random))
        ck_assert(rc_checksum(bytes, size, size % 2) ==
                  XXH3_64bits_withSeed(bytes, size, size % 2));
}
END_TEST

START_TEST(a_database_changes_with_its_file_or_its_log)
{
    start();
    const char *path = test_write(folder, "a.db", "pages");
    rc_files_note_database(files, path);
    test_write(folder, "a.db-wal", "");
    ck_assert(!changed());
    test_write(folder, "a.db-wal", "frames");
    ck_assert(changed());
    test_write(folder, "a.db-wal", "");
    ck_assert(!changed());
    test_overwrite_keeping_time(path, 0, "P", 1);
    ck_assert(changed());
    stop();
}
END_TEST

START_TEST(a_check_of_files_alone_leaves_a_folder_to_the_next)
{
    start();
    rc_arena arena = {0};
    rc_entries entries;
    ck_assert_int_eq(rc_files_list(files, folder, &arena, &entries), ROWCAST_OK);
    for (int i = 0; i < 300; i++)
        read_whole(test_write(folder, test_format("%d.tsv", i), "id"));
    ck_assert(!rc_journal_check(journal, files, RC_JOURNAL_FILES_BY_STAMP, 4));
    const char *path = test_write(folder, "299.tsv", "ID");
    ck_assert(rc_journal_check(journal, files, RC_JOURNAL_FILES_BY_STAMP, 4));
    ck_assert(rc_journal_find(journal, RC_JOURNAL_FILE, path)->changed &&
              !rc_journal_find(journal, RC_JOURNAL_FOLDER, folder)->changed);
    ck_assert(rc_journal_check(journal, files, RC_JOURNAL_BY_STAMP, 4));
    ck_assert(rc_journal_find(journal, RC_JOURNAL_FOLDER, folder)->changed);
    rc_arena_free(&arena);
    stop();
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("journal", one_byte_anywhere_in_a_large_file_is_a_change,
                      a_missing_file_that_appears_and_a_new_name_are_changes,
                      a_file_that_changed_between_two_reads_never_passes,
                      a_file_that_was_only_looked_for_changes_by_coming_or_going,
                      a_check_of_files_alone_leaves_a_folder_to_the_next,
                      checksums_are_xxh3_on_every_processor,
                      a_database_changes_with_its_file_or_its_log);
}

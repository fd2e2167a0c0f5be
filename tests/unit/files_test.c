/* Opening, listing and finding files, on disk, behind hooks and in memory. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/glob.h"
#include "support/support.h"

static const rowcast_buffer tree[] = {
    {"b.tsv", "b", 1},    {"a.tsv", "first", 5}, {"Z.tsv", "", 0},      {".a.tsv", "", 0},
    {"~$a.tsv", "", 0},   {"c[1].csv", "", 0},   {"m.tsv", "", 0},      {"m/x.tsv", "", 0},
    {"m/m/y.tsv", "", 0}, {"m/m/z.xml", "", 0},  {".git/h.tsv", "", 0}, {"d.tsv/e.xml", "", 0}};

static const char *const globs[][2] = {
    {"*.tsv", "Z.tsv a.tsv b.tsv m.tsv "},
    {"./a.tsv", "a.tsv "},
    {".*.tsv", ".a.tsv "},
    {"c[1].csv", "c[1].csv "},
    {"*/*", "d.tsv/e.xml m/x.tsv "},
    {"**/*.tsv", "Z.tsv a.tsv b.tsv m.tsv m/m/y.tsv m/x.tsv "},
    {"m/**", "m/m/y.tsv m/m/z.xml m/x.tsv "},
    {"**/**/m/**/y.tsv", "m/m/y.tsv "},
    {"m", ""},
    {"none/*", ""},
    {"a.tsv/*", ""},
};

/** The names without `folder`, each followed by a space, or by a slash if it is a folder. */
static const char *names_of(rc_entries entries, const char *folder)
{
    const char *names = "";
    for (size_t i = 0; i < entries.count; i++) {
        rc_text name = rc_text_of(entries.items[i].name);
        rc_text_skip(&name, test_format("%s/", folder));
        names = test_format("%s%s%c", names, name.data, entries.items[i].is_folder ? '/' : ' ');
    }
    return names;
}

static const char *matches(rc_files *files, const char *folder, const char *glob)
{
    rc_arena arena = {0};
    rc_matches found = rc_glob(&(rc_listings){files, &arena, {0}}, folder, glob);
    ck_assert_int_eq(found.status, ROWCAST_OK);
    const char *names = names_of(found.files, folder);
    rc_arena_free(&arena);
    return names;
}

/** Checks that `folder` holds the tree, and frees `files`. */
static void check_tree(rc_files *files, const char *folder)
{
    for (size_t i = 0; i < RC_COUNT(globs); i++)
        ck_assert_str_eq(matches(files, folder, globs[i][0]), globs[i][1]);
    rc_arena arena = {0};
    rc_entries entries;
    ck_assert_int_eq(rc_files_list(files, test_format("%s/m", folder), &arena, &entries),
                     ROWCAST_OK);
    ck_assert_str_eq(names_of(entries, ""), "m/x.tsv ");
    ck_assert_int_eq(rc_files_list(files, test_format("%s/a.tsv", folder), &arena, &entries),
                     ROWCAST_ERROR_NOT_FOUND);
    rc_arena_free(&arena);

    rc_file file;
    rc_buffer content = {0};
    ck_assert_int_eq(rc_file_open(files, test_format("%s/a.tsv", folder), &file), ROWCAST_OK);
    ck_assert_int_eq(rc_file_read_all(&file, &content), ROWCAST_OK);
    ck_assert_int_eq(rc_file_read(&file, 3, content.data, 2), ROWCAST_OK);
    ck_assert_int_eq(rc_file_read(&file, 4, content.data, 2), ROWCAST_ERROR_IO);
    ck_assert_str_eq(rc_buffer_text(&content), "strst");
    rc_buffer_free(&content);
    rc_file_close(&file);
    rc_files_free(files);
}

START_TEST(a_disk_hooks_and_buffers_look_alike)
{
    const char *folder = test_folder();
    for (size_t i = 0; i < RC_COUNT(tree); i++)
        test_write(folder, tree[i].name, tree[i].data);
    check_tree(rc_files_new(NULL, NULL), folder);
    check_tree(rc_files_of_buffers(NULL, tree, RC_COUNT(tree)), ".");
    test_files hooks;
    test_files_init(&hooks, tree, RC_COUNT(tree), 0);
    check_tree(rc_files_new(NULL, &hooks.hooks), ".");
    ck_assert_uint_eq(hooks.open_files, 0);
}
END_TEST

START_TEST(buffers_are_found_by_any_spelling_of_their_path)
{
    rowcast_buffer buffer = test_buffer("./m//x.tsv", "");
    rc_files *files = rc_files_of_buffers(NULL, &buffer, 1);
    ck_assert(!rc_files_are_native(files));
    ck_assert_str_eq(matches(files, "m", "../m/*"), "../m/x.tsv ");
    ck_assert_str_eq(matches(files, ".", "../m/*"), "");
    rc_files_free(files);
}
END_TEST

START_TEST(links_are_followed_but_not_in_circles)
{
    const char *folder = test_folder();
    test_write(folder, "data/a/x.tsv", "");
    test_write(folder, "common/y.tsv", "");
    static const char *const links[][2] = {{"data/a/up", ".."},       {"data/top", ".."},
                                           {"data/s", "../common"},   {"common/back", "../data"},
                                           {"data/l.tsv", "a/x.tsv"}, {"data/gone.tsv", "nowhere"}};
    for (size_t i = 0; i < RC_COUNT(links); i++)
        ck_assert_int_eq(symlink(links[i][1], test_format("%s/%s", folder, links[i][0])), 0);
    rc_files *files = rc_files_new(NULL, NULL);
    ck_assert_str_eq(matches(files, test_format("%s/data", folder), "**/*.tsv"),
                     "a/x.tsv l.tsv s/y.tsv ");
    rc_files_free(files);
}
END_TEST

START_TEST(a_pipe_or_a_folder_is_no_file)
{
    const char *folder = test_folder();
    const char *pipe = test_format("%s/pipe.tsv", folder);
    ck_assert_int_eq(mkfifo(pipe, 0600), 0);
    rc_files *files = rc_files_new(NULL, NULL);
    rc_file file;
    ck_assert_int_eq(rc_file_open(files, pipe, &file), ROWCAST_ERROR_NOT_FOUND);
    ck_assert_int_eq(rc_file_open(files, folder, &file), ROWCAST_ERROR_NOT_FOUND);
    ck_assert_str_eq(matches(files, folder, "*"), "");
    ck_assert_str_eq(matches(files, pipe, "*"), "");
    rc_files_free(files);
}
END_TEST

START_TEST(a_file_that_shrinks_is_an_io_error)
{
    const char *path = test_write(test_folder(), "a.tsv", "12345");
    rc_files *files = rc_files_new(NULL, NULL);
    rc_file file;
    rc_buffer content = {0};
    ck_assert_int_eq(rc_file_open(files, path, &file), ROWCAST_OK);
    ck_assert_int_eq(truncate(path, 2), 0);
    ck_assert_int_eq(rc_file_read_all(&file, &content), ROWCAST_ERROR_IO);
    ck_assert_uint_eq(content.size, 0);
    rc_buffer_free(&content);
    rc_file_close(&file);
    rc_files_free(files);
}
END_TEST

START_TEST(a_missing_or_huge_source_is_reported)
{
    const char *path = test_write(test_folder(), "a.tsv", "");
    ck_assert_int_eq(truncate(path, (off_t)RC_MAX_SOURCE + 1), 0);
    rc_files *files = rc_files_new(NULL, NULL);
    rowcast_report report = {0};
    rc_file file;
    ck_assert(!rc_source_open(files, path, &file, &report, NULL));
    ck_assert(!rc_source_open(files, test_format("%s.gone", path), &file, &report, NULL));
    ck_assert_uint_eq(report.count, 2);
    ASSERT_CONTAINS(test_report_text(&report), "2 GiB");
    ASSERT_CONTAINS(test_report_text(&report), "a.tsv.gone");
    rc_report_clear(&report);
    rc_files_free(files);
}
END_TEST

START_TEST(a_search_survives_each_failed_allocation)
{
    for (size_t fail_at = 2;; fail_at++) {
        test_allocator allocator;
        test_allocator_init(&allocator, fail_at);
        rc_heap *heap;
        ck_assert(rc_heap_new(&allocator.hooks, &heap));
        rc_arena arena = {.heap = heap};
        rc_files *files = rc_files_of_buffers(heap, tree, RC_COUNT(tree));
        rc_matches found = files ? rc_glob(&(rc_listings){files, &arena, {0}}, ".", "**/m/*.tsv")
                                 : (rc_matches){.status = ROWCAST_ERROR_MEMORY};
        ck_assert_int_eq(found.status, allocator.failed ? ROWCAST_ERROR_MEMORY : ROWCAST_OK);
        ck_assert_uint_eq(found.files.count, allocator.failed ? 0 : 2);
        rc_files_free(files);
        rc_arena_free(&arena);
        rc_heap_drop(heap);
        ck_assert_uint_eq(allocator.blocks, 0);
        if (!allocator.failed)
            break;
    }
}
END_TEST

START_TEST(a_folder_that_is_searched_often_is_listed_once_and_gives_the_same)
{
    static const char *const parts[] = {"a", "b", "ab", "é",    ".",   "[",
                                        "]", "*", "?",  "[ab]", "[!a]"};
    test_random random = {1};
    rowcast_buffer buffers[100];
    for (size_t i = 0; i < RC_COUNT(buffers); i++) {
        const char *name = "";
        for (int part = 0; part < 4; part++)
            name = test_format("%s%s", name, parts[test_random_below(&random, 7)]);
        buffers[i] = test_buffer(name, "");
    }
    rc_arena arena = {0};
    rc_listings listings = {rc_files_of_buffers(NULL, buffers, RC_COUNT(buffers)), &arena, {0}};
    size_t found = 0;
    for (int round = 0; round < 600; round++) {
        const char *glob = round % 2 ? "*" : "";
        for (int part = 0; part < 3; part++)
            glob = test_format("%s%s", glob, parts[test_random_below(&random, RC_COUNT(parts))]);
        rc_entries shared = rc_glob(&listings, ".", glob).files;
        ck_assert_str_eq(names_of(shared, "."), matches(listings.files, ".", glob));
        found += shared.count;
    }
    ck_assert_uint_gt(found, 600);
    ck_assert_uint_eq(listings.by_path.count, 1);
    ck_assert_uint_gt(rc_listing_known(&listings, ".")->tails.count, 0);
    rc_files_free(listings.files);
    rc_arena_free(&arena);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("files", a_disk_hooks_and_buffers_look_alike,
                      buffers_are_found_by_any_spelling_of_their_path,
                      links_are_followed_but_not_in_circles, a_pipe_or_a_folder_is_no_file,
                      a_file_that_shrinks_is_an_io_error, a_missing_or_huge_source_is_reported,
                      a_search_survives_each_failed_allocation,
                      a_folder_that_is_searched_often_is_listed_once_and_gives_the_same);
}

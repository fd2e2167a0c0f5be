/* What differs on Windows: the spelling of paths, and replacing a file that is in use. */
#include "base/glob.h"
#include "base/inside.h"
#include "base/path.h"
#include "base/platform/windows.h"
#include "support/support.h"

#define ASSERT_TEXT(text, expected)                                                                \
    ck_assert_str_eq(test_format("%.*s", RC_TEXT_ARGS(text)), expected)

static void write_whole(const char *path, const char *text)
{
    rc_os_output output;
    ck_assert(rc_os_output_open(&output, path));
    ck_assert(rc_os_output_write(&output, text, strlen(text)));
    ck_assert(rc_os_output_commit(&output));
}

/** The paths that match, each followed by a space. */
static const char *matches(const char *folder, const char *glob)
{
    rc_files *files = rc_files_new(NULL, NULL);
    rc_arena arena = {0};
    rc_matches result = rc_glob(&(rc_listings){files, &arena, {0}}, folder, glob);
    ck_assert_int_eq(result.status, ROWCAST_OK);
    rc_entries found = result.files;
    const char *names = "";
    for (size_t i = 0; i < found.count; i++)
        names = test_format("%s%s ", names, rc_path_name(rc_text_of(found.items[i].name)).data);
    rc_arena_free(&arena);
    rc_files_free(files);
    return names;
}

START_TEST(paths_have_drives_servers_and_either_slash)
{
    static const char *const rows[][4] = {
        {"C:\\game\\data\\a.tsv", "C:\\", "C:\\game\\data", "a.tsv"},
        {"C:/a.tsv", "C:/", "C:/", "a.tsv"},
        {"C:a.tsv", "C:", "C:", "a.tsv"},
        {"\\\\host\\share/a.tsv", "\\\\", "\\\\host\\share", "a.tsv"},
        {"data\\a.tsv", "", "data", "a.tsv"}};
    rc_arena arena = {0};
    for (size_t i = 0; i < RC_COUNT(rows); i++) {
        rc_text path = rc_text_of(rows[i][0]);
        ASSERT_TEXT(rc_path_root(path), rows[i][1]);
        ASSERT_TEXT(rc_path_folder(path), rows[i][2]);
        ASSERT_TEXT(rc_path_name(path), rows[i][3]);
        ck_assert_str_eq(rc_path_join(&arena, "top\\", path),
                         *rows[i][1] ? path.data : "top\\data\\a.tsv");
    }
    rc_arena_free(&arena);
}
END_TEST

START_TEST(a_path_is_utf_8_and_may_be_long)
{
    const char *top = test_folder();
    const char *folder = test_format("%s\\données\\%0150d/%0150d/", top, 1, 2);
    ck_assert(rc_os_make_folders(folder) && rc_os_make_folders(folder));
    const char *path = test_format("%s武器🗡.tsv", folder);
    write_whole(path, "id\r\n\x1A\n");
    ck_assert_str_eq(test_read(path, NULL), "id\r\n\x1A\n");
    ck_assert_str_eq(matches(top, "**/*.tsv"), "武器🗡.tsv ");
    ck_assert_str_eq(matches("elsewhere", test_format("%s*", folder)), "武器🗡.tsv ");
    char real[RC_OS_PATH_SIZE];
    ck_assert(rc_os_real_path(test_format("%s\\données\\.", top), real) && real[1] == ':');
    ck_assert_str_eq(strrchr(real, '/'), "/données");
    ck_assert(!rc_os_make_folders(path) && errno == ENOTDIR);
}
END_TEST

START_TEST(no_spelling_leads_out_of_a_folder)
{
    const char *top = test_folder();
    const char *secret = test_write(top, "secret", "");
    test_write(top, "mod/a/b", "");
    const char *mod = test_format("%s/mod", top);
    rc_files *files = rc_files_new(NULL, NULL);
    ck_assert(rc_path_is_inside(files, mod, test_format("%s/a\\b", mod)));
    ck_assert(rc_path_is_inside(files, mod, test_format("%s/a\\..\\a\\b", mod)));
    ck_assert(!rc_path_is_inside(files, mod, test_format("%s/a\\..\\..\\secret", mod)));
    ck_assert(!rc_path_is_inside(files, mod, test_format("%s/..\\missing", mod)));
    ck_assert_int_eq(chdir(mod), 0);
    ck_assert(!rc_path_is_inside(files, ".", secret));
    rc_files_free(files);
}
END_TEST

START_TEST(a_device_or_a_folder_is_no_file)
{
    const char *folder = test_folder();
    ck_assert_int_eq(rc_os_find("NUL"), ROWCAST_ERROR_NOT_FOUND);
    ck_assert_int_eq(rc_os_find(folder), ROWCAST_ERROR_NOT_FOUND);
    ck_assert_int_eq(rc_os_find("not \xFF UTF-8"), ROWCAST_ERROR_NOT_FOUND);
    write_whole("NUL", "nothing");
    rc_os_output output;
    ck_assert(!rc_os_output_open(&output, folder) && !rc_os_output_commit(&output));
    ck_assert_int_eq(output.error, EISDIR);
}
END_TEST

START_TEST(a_file_that_is_open_and_mapped_is_replaced)
{
    const char *folder = test_folder();
    const char *path = test_write(folder, "out", "old");
    void *file;
    uint64_t size;
    ck_assert_int_eq(rc_os_files.open(NULL, path, &file, &size), ROWCAST_OK);
    char *bytes = rc_os_map(file, size, 0);
    ck_assert(bytes && rc_os_map_protect(bytes, size, true));
    bytes[0] = 'O';
    ck_assert_str_eq(test_read(path, NULL), "old");
    write_whole(path, "new");
    ck_assert_str_eq(test_read(path, NULL), "new");
    ck_assert_mem_eq(bytes, "Old", 3);
    rc_os_unmap(bytes, size);
    rc_os_files.close(NULL, file);
    ck_assert_str_eq(matches(folder, ".*"), "");
}
END_TEST

START_TEST(a_locked_or_read_only_file_is_left_as_it_is)
{
    const char *folder = test_folder();
    const char *path = test_write(folder, "out", "old");
    HANDLE lock = CreateFileA(path, GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
    void *file;
    uint64_t size;
    ck_assert(rc_os_files.open(NULL, path, &file, &size) == ROWCAST_ERROR_IO && errno == EBUSY);
    rc_os_output output;
    ck_assert(rc_os_output_open(&output, path) && rc_os_output_write(&output, "new", 3));
    ck_assert(!rc_os_output_commit(&output));
    rc_phrase reason = rc_os_error_text(output.error);
    ASSERT_CONTAINS(reason.text, "Another program");
    CloseHandle(lock);

    ck_assert(SetFileAttributesA(path, FILE_ATTRIBUTE_READONLY));
    ck_assert(!rc_os_output_open(&output, path) && output.error == EACCES);
    ck_assert(SetFileAttributesA(path, FILE_ATTRIBUTE_NORMAL));
    ck_assert_str_eq(test_read(path, NULL), "old");
    ck_assert_str_eq(matches(folder, ".*"), "");
}
END_TEST

START_TEST(pages_keep_their_content_as_they_change_size)
{
    char *pages = rc_os_pages(NULL, 0, RC_OS_PAGES);
    pages[RC_OS_PAGES - 1] = 7;
    pages = rc_os_pages(pages, RC_OS_PAGES, 9 * RC_OS_PAGES);
    ck_assert(pages[RC_OS_PAGES - 1] == 7 && pages[9 * RC_OS_PAGES - 1] == 0);
    ck_assert_ptr_null(rc_os_pages(pages, 9 * RC_OS_PAGES, SIZE_MAX));
    ck_assert_int_eq(pages[RC_OS_PAGES - 1], 7);
    ck_assert_ptr_null(rc_os_pages(pages, 9 * RC_OS_PAGES, 0));
}
END_TEST

START_TEST(a_library_gives_its_functions)
{
    void *library = rc_os_library("version.dll");
    ck_assert(library && rc_os_library_function(library, "VerQueryValueW"));
    ck_assert(!rc_os_library_function(library, "missing") && !rc_os_library("C:/missing.dll"));
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("platform_windows", paths_have_drives_servers_and_either_slash,
                      a_path_is_utf_8_and_may_be_long, no_spelling_leads_out_of_a_folder,
                      a_device_or_a_folder_is_no_file, a_file_that_is_open_and_mapped_is_replaced,
                      a_locked_or_read_only_file_is_left_as_it_is,
                      pages_keep_their_content_as_they_change_size, a_library_gives_its_functions);
}

/* Pages, cores, and files that appear whole or not at all. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/platform.h"
#include "support/support.h"

START_TEST(pages_keep_their_content_and_alignment_as_they_change_size)
{
    static const size_t counts[] = {1, 2, 9, 3, 40, 1};
    char *pages = NULL;
    size_t old_size = 0;
    for (size_t i = 0; i < RC_COUNT(counts); i++) {
        size_t size = counts[i] * RC_OS_PAGES;
        pages = rc_os_pages(pages, old_size, size);
        ck_assert_ptr_nonnull(pages);
        ck_assert_uint_eq((uintptr_t)pages % RC_OS_PAGES, 0);
        ck_assert_int_eq(pages[0]++, i);
        ck_assert_int_eq(pages[size - 2], 0);
        old_size = size;
    }
    ck_assert_ptr_null(rc_os_pages(pages, old_size, SIZE_MAX));
    ck_assert_int_eq(pages[0], RC_COUNT(counts));
    ck_assert_ptr_null(rc_os_pages(pages, old_size, 0));
}
END_TEST

START_TEST(cores_are_those_that_the_process_may_use)
{
    ck_assert_uint_ge(rc_os_cores(), 1);
    ck_assert_int_le(rc_os_cores(), sysconf(_SC_NPROCESSORS_ONLN));
#ifdef __linux__
    cpu_set_t all;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert_int_eq(sched_getaffinity(0, sizeof all, &all), 0);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    ck_assert_uint_eq(rc_os_cores(), 1);
    ck_assert_int_eq(sched_setaffinity(0, sizeof all, &all), 0);
#endif
}
END_TEST

START_TEST(a_quota_is_the_least_of_a_group_and_those_above_it)
{
    const char *root = test_folder();
    ck_assert_uint_eq(rc_os_quota_cores(root), UINT_MAX);
    test_write(root, "proc/self/cgroup", "0::/pod/game\n");
    test_write(root, "sys/fs/cgroup/pod/game/cpu.max", "max 100000\n");
    ck_assert_uint_eq(rc_os_quota_cores(root), UINT_MAX);
    test_write(root, "sys/fs/cgroup/pod/cpu.max", "400000 100000\n");
    ck_assert_uint_eq(rc_os_quota_cores(root), 4);
    test_write(root, "sys/fs/cgroup/pod/game/cpu.max", "75000 50000\n");
    ck_assert_uint_eq(rc_os_quota_cores(root), 2);
    test_write(root, "sys/fs/cgroup/cpu.max", "1000 100000\n");
    ck_assert_uint_eq(rc_os_quota_cores(root), 1);
}
END_TEST

START_TEST(a_quota_of_version_1_is_found_where_a_container_mounts_it)
{
    const char *root = test_folder();
    test_write(root, "proc/self/cgroup", "3:cpuset:/other\n2:cpuacct,cpu:/docker/1f\n0::/\n");
    test_write(root, "sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "100000\n");
    test_write(root, "sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    test_write(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    test_write(root, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    ck_assert_uint_eq(rc_os_quota_cores(root), UINT_MAX);
    test_write(root, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
    ck_assert_uint_eq(rc_os_quota_cores(root), 2);
}
END_TEST

static void count_entry(void *count, const char *name, bool is_folder)
{
    (void)name;
    (void)is_folder;
    ++*(int *)count;
}

static int entries_in(const char *folder)
{
    int count = 0;
    ck_assert_int_eq(rc_os_files.list(NULL, folder, count_entry, &count), ROWCAST_OK);
    return count;
}

static void write_whole(const char *path, const char *text)
{
    rc_os_output output;
    ck_assert(rc_os_output_open(&output, path));
    ck_assert(rc_os_output_write(&output, text, strlen(text)));
    ck_assert(rc_os_output_commit(&output));
}

START_TEST(an_output_appears_only_when_committed)
{
    const char *folder = test_folder();
    const char *path = test_write(folder, "out", "old");
    rc_os_output kept;
    rc_os_output dropped;
    ck_assert(rc_os_output_open(&kept, path) && rc_os_output_write(&kept, "new", 3));
    ck_assert(rc_os_output_open(&dropped, path) && rc_os_output_write(&dropped, "other", 5));
    rc_os_output_abandon(&dropped);
    ck_assert_str_eq(test_read(path, NULL), "old");
    ck_assert(rc_os_output_commit(&kept));
    rc_os_output_abandon(&kept);
    ck_assert_str_eq(test_read(path, NULL), "new");
    ck_assert_int_eq(entries_in(folder), 1);
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file)
{
    static const char bytes[2 << 20];
    const char *folder = test_folder();
    const char *path = test_write(folder, "out", "old");
    struct rlimit usual;
    ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    rc_os_output output;
    ck_assert(rc_os_output_open(&output, path));
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof bytes / 2, usual.rlim_max});
    bool wrote = rc_os_output_write(&output, bytes, sizeof bytes);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert(!wrote && !rc_os_output_commit(&output));
    rc_phrase reason = rc_os_error_text(output.error);
    ck_assert_str_eq(reason.text, strerror(EFBIG));
    ck_assert_str_eq(test_read(path, NULL), "old");
    ck_assert_int_eq(entries_in(folder), 1);
}
END_TEST

START_TEST(an_output_keeps_permissions_and_links)
{
    const char *folder = test_folder();
    const char *path = test_write(folder, "real/out", "old");
    const char *link = test_format("%s/link", folder);
    ck_assert_int_eq(chmod(path, 0640), 0);
    ck_assert_int_eq(symlink("real/out", link), 0);
    write_whole(link, "new");
    struct stat about;
    ck_assert_int_eq(stat(path, &about), 0);
    ck_assert_uint_eq(about.st_mode & 0777, 0640);
    ck_assert_str_eq(test_read(path, NULL), "new");
}
END_TEST

START_TEST(a_read_only_file_is_not_replaced)
{
    ck_assert(chdir(test_folder()) == 0 && chmod(".", 0777) == 0);
    ck_assert_int_eq(chmod(test_write(".", "out", "old"), 0444), 0);
    uid_t user = geteuid();
    ck_assert_int_eq(seteuid(user ? user : 1), 0); /* Root may write to anything. */
    rc_os_output output;
    rc_os_output_open(&output, "out");
    bool replaced = rc_os_output_commit(&output);
    ck_assert_int_eq(seteuid(user), 0);
    ck_assert(!replaced && output.error == EACCES);
    ck_assert_str_eq(test_read("out", NULL), "old");
}
END_TEST

START_TEST(a_pipe_or_an_open_descriptor_is_written_directly)
{
    const char *folder = test_folder();
    const char *pipe = test_format("%s/pipe", folder);
    ck_assert_int_eq(mkfifo(pipe, 0600), 0);
    int reader = open(pipe, O_RDONLY | O_NONBLOCK);
    char text[8] = "";
    write_whole(pipe, "new");
    ck_assert_int_eq(read(reader, text, sizeof text - 1), 3);
    ck_assert_str_eq(text, "new");
    close(reader);

    const char *log = test_write(folder, "log", "old ");
    int appender = open(log, O_WRONLY | O_APPEND);
    write_whole(test_format("/dev/fd/%d", appender), "new");
    ck_assert_str_eq(test_read(log, NULL), "old new");
    close(appender);
}
END_TEST

START_TEST(an_output_needs_its_folder_which_can_be_made)
{
    const char *folder = test_format("%s/a/b/", test_folder());
    const char *path = test_format("%sout", folder);
    rc_os_output output;
    ck_assert(!rc_os_output_open(&output, path) && !rc_os_output_commit(&output));
    ck_assert_int_eq(output.error, ENOENT);
    ck_assert(rc_os_make_folders(folder));
    ck_assert(rc_os_make_folders(folder));
    ck_assert(!rc_os_output_open(&output, folder));
    write_whole(path, "new");
    int error = rc_os_make_folders(path) ? 0 : errno;
    ck_assert_int_eq(error, ENOTDIR);
}
END_TEST

static int error_of_writing(const char *path)
{
    rc_os_output output;
    rc_os_output_open(&output, path);
    return rc_os_output_commit(&output) ? 0 : output.error;
}

START_TEST(a_circle_of_links_or_an_overlong_path_is_not_written)
{
    const char *folder = test_folder();
    const char *link = test_format("%s/link", folder);
    ck_assert_int_eq(symlink("link", link), 0);
    ck_assert_int_eq(error_of_writing(link), ELOOP);
    const char *overlong = test_format("%s/%0*d", folder, RC_OS_PATH_SIZE, 0);
    ck_assert_int_eq(error_of_writing(overlong), ENAMETOOLONG);
    ck_assert(!rc_os_make_folders(overlong));
    ck_assert_int_eq(entries_in(folder), 0);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("platform", pages_keep_their_content_and_alignment_as_they_change_size,
                      cores_are_those_that_the_process_may_use,
                      a_quota_is_the_least_of_a_group_and_those_above_it,
                      a_quota_of_version_1_is_found_where_a_container_mounts_it,
                      an_output_appears_only_when_committed, a_failed_write_leaves_the_old_file,
                      an_output_keeps_permissions_and_links, a_read_only_file_is_not_replaced,
                      a_pipe_or_an_open_descriptor_is_written_directly,
                      an_output_needs_its_folder_which_can_be_made,
                      a_circle_of_links_or_an_overlong_path_is_not_written);
}

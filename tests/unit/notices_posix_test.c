/* What a watch makes of inotify's notices. They are queued before the call that causes them ends.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/monitor.h"
#include "base/platform/watch.h"
#include "support/support.h"

static rc_os_watch *watch_of(const char *path, rc_os_watched kind)
{
    rc_os_watch *watch = rc_os_watch_new(NULL, true);
    ck_assert_ptr_nonnull(watch);
    rc_os_watch_begin(watch);
    rc_os_watch_add(watch, path, kind);
    rc_os_watch_end(watch);
    ck_assert(rc_os_watch_sees_all(watch));
    return watch;
}

/** Takes all the notices that wait, and tells whether one mattered. */
static bool has_noticed(rc_os_watch *watch)
{
    bool noticed = false;
    while (rc_os_watch_wait(watch, rc_os_now() + 100 * RC_MILLISECOND))
        noticed = true;
    return noticed;
}

static int start_writing(const char *path)
{
    int writer = open(path, O_WRONLY | O_CREAT, 0600);
    ck_assert_int_eq(write(writer, "x", 1), 1);
    return writer;
}

START_TEST(a_write_to_a_databases_log_is_noticed_and_not_waited_for)
{
    const char *folder = test_folder();
    rc_os_watch *watch = watch_of(test_write(folder, "a.db", ""), RC_OS_WATCH_DATABASE);
    test_write(folder, "b.db-wal", "x");
    ck_assert(!has_noticed(watch));
    int writer = start_writing(test_format("%s/a.db-wal", folder));
    ck_assert(has_noticed(watch) && !rc_os_watch_is_busy(watch));
    close(writer);
    rc_os_watch_free(watch);
}
END_TEST

START_TEST(a_folder_spelled_with_a_last_slash_is_noticed_when_it_comes)
{
    const char *folder = test_format("%s/later/", test_folder());
    rc_os_watch *watch = watch_of(folder, RC_OS_WATCH_FOLDER);
    ck_assert(!has_noticed(watch) && rc_os_make_folders(folder) && has_noticed(watch));
    rc_os_watch_free(watch);
}
END_TEST

START_TEST(when_the_queue_overflows_anything_may_have_changed_and_closed)
{
    const char *folder = test_folder();
    const char *path = test_write(folder, "a.tsv", "");
    rc_os_watch *watch = watch_of(path, RC_OS_WATCH_FILE);
    int writer = start_writing(path);
    ck_assert(has_noticed(watch) && rc_os_watch_is_busy(watch));

    /* Like notices in a row are merged, so two files take turns. */
    int others[] = {start_writing(test_format("%s/b", folder)),
                    start_writing(test_format("%s/c", folder))};
    FILE *setting = fopen("/proc/sys/fs/inotify/max_queued_events", "r");
    char room[32];
    ck_assert(setting && fgets(room, sizeof room, setting) && fclose(setting) == 0);
    for (long left = strtol(room, NULL, 10); left >= 0; left--)
        ck_assert_int_eq(pwrite(others[left % 2], "x", 1, 0), 1);
    close(writer);
    ck_assert(has_noticed(watch) && !rc_os_watch_is_busy(watch));
    close(others[0]);
    close(others[1]);
    rc_os_watch_free(watch);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("notices", a_write_to_a_databases_log_is_noticed_and_not_waited_for,
                      a_folder_spelled_with_a_last_slash_is_noticed_when_it_comes,
                      when_the_queue_overflows_anything_may_have_changed_and_closed);
}

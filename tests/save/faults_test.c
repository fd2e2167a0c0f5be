/* Kills, power cuts, and disks that fail or stall. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "disk.h"
#include "saves.h"

#define FIRST_GOLD 2000
#define KEPT_NOTES 5

/* A game whose whole state follows from its number of turns ---------------------------------- */

static int64_t turns_of(const rowcast_save *save)
{
    return t_player_view(save)->gold - FIRST_GOLD;
}

/** Long enough that the notes span pages. */
typedef struct note {
    char text[1500];
} note;

static note note_of(int64_t turn)
{
    note made;
    (void)snprintf(made.text, sizeof made.text, "%0*d", (int)(turn * 397 % 1400), (int)turn);
    return made;
}

static rowcast_status play_turn(rowcast_save *save)
{
    int64_t turn = turns_of(save) + 1;
    rowcast_status status = rowcast_save_begin(save);
    if (status)
        return status;
    status = t_player_set_gold(save, FIRST_GOLD + turn);
    status = status ? status : t_player_append_notes(save, note_of(turn).text);
    if (turn > KEPT_NOTES)
        status = status ? status : t_player_remove_notes(save, 0);
    if (turn > 1)
        status = status ? status : t_player_remove_islands(save, (int32_t)turn - 1);
    status = status ? status : t_player_set_islands_coins(save, (int32_t)turn, (int32_t)turn);
    if (!status)
        return rowcast_save_commit(save);
    rowcast_save_rollback(save);
    return status;
}

static void check_whole(const rowcast_save *save)
{
    const t_player *player = t_player_view(save);
    int64_t turns = turns_of(save);
    int64_t notes = turns < KEPT_NOTES ? turns : KEPT_NOTES;
    bool is_whole = (int64_t)player->notes.count == notes && player->islands.count == (turns > 0) &&
                    (!turns || (player->islands.items[0].key == turns &&
                                player->islands.items[0].value.coins == turns));
    for (int64_t i = 0; is_whole && i < notes; i++)
        is_whole = strcmp(player->notes.items[i], note_of(turns - notes + 1 + i).text) == 0;
    if (!is_whole)
        ck_abort_msg("turn %lld is not whole", (long long)turns);
}

/** How many turns a file holds, all of which must be whole. */
static int64_t turns_in(const char *path)
{
    const rowcast_save_options options = {.vfs = "faulty"};
    const char *synced = disk.synced;
    size_t fail_at = disk.fail_at;
    size_t calls = disk.calls;
    disk.synced = NULL;
    disk.fail_at = 0;
    rowcast_save *save = save_open(path, NULL, &options);
    int64_t turns = turns_of(save);
    check_whole(save);
    OK(rowcast_save_close(save, NULL));
    disk.synced = synced;
    disk.calls = calls;
    disk.fail_at = fail_at;
    return turns;
}

static int64_t turns_after_power_cut(void)
{
    return turns_in(disk_copy(test_format("%s/slot.db", disk.synced)));
}

/* Kills ------------------------------------------------------------------------------------ */

typedef struct progress {
    _Atomic int64_t flushed;
    _Atomic int64_t started;
} progress;

/** Plays until a signal kills it: in the middle of a call to the disk, or at any moment. */
static void play_until_killed(const char *path, progress *shared, test_random random)
{
    rowcast_save_options options = disk_options(1);
    (void)signal(SIGALRM, SIG_DFL);
    if (test_random_below(&random, 2)) {
        disk.kill_at = 1 + test_random_below(&random, 120);
    } else {
        struct itimerval timer = {.it_value.tv_usec = 1 + (long)test_random_below(&random, 3000)};
        setitimer(ITIMER_REAL, &timer, NULL);
    }
    rowcast_save *save = NULL;
    for (;;) {
        if (!save && t_player_open(path, NULL, &options, &save, NULL))
            _exit(1);
        shared->started = turns_of(save) + 1;
        rowcast_status status = play_turn(save);
        uint64_t choice = test_random_below(&random, 16);
        if (choice == 0) {
            status = status ? status : rowcast_save_close(save, NULL);
            save = NULL;
        } else if (choice < 5) {
            status = status ? status : rowcast_save_flush(save, NULL);
        } else if (choice == 5) {
            disk_pause();
        }
        if (status)
            _exit(2);
        if (choice < 5)
            shared->flushed = shared->started;
    }
}

START_TEST(a_kill_leaves_a_whole_state_no_older_than_the_last_flush)
{
    progress *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    test_random random = {7};
    const char *path = NULL;
    int64_t most = 0;
    disk_options(1);
    for (int kill = 0; kill < (SANITIZED ? 60 : 1000); kill++) {
        if (kill % 10 == 0) {
            path = save_path();
            shared->flushed = shared->started = 0;
        }
        test_random own = {test_random_next(&random)};
        pid_t child = fork();
        if (child == 0)
            play_until_killed(path, shared, own);
        int ending = 0;
        waitpid(child, &ending, 0);
        ck_assert(WIFSIGNALED(ending) &&
                  (WTERMSIG(ending) == SIGKILL || WTERMSIG(ending) == SIGALRM));
        /* Half of the time it is the next child that recovers the file, and may be killed at it. */
        int64_t turns = turns_in(kill % 2 ? path : disk_copy(path));
        ck_assert_int_ge(turns, shared->flushed);
        ck_assert_int_le(turns, shared->started);
        shared->flushed = turns;
        most = turns > most ? turns : most;
    }
    ck_assert_int_gt(most, 10);
}
END_TEST

/* Failing disks ---------------------------------------------------------------------------- */

/** Flushes, again if the disk fails. Then the turn must survive a power cut. */
static void flush_for_good(rowcast_save *save, bool suspends)
{
    rowcast_report *report;
    if ((suspends ? rowcast_save_suspend : rowcast_save_flush)(save, &report) != ROWCAST_OK) {
        ASSERT_CONTAINS(save_said(report), "slot.db: error: cannot write the save: disk I/O error");
        ck_assert_int_eq(rowcast_save_status(save, NULL), ROWCAST_ERROR_IO);
        ck_assert_int_ge(turns_after_power_cut(), turns_of(save) - 1);
        OK(rowcast_save_flush(save, NULL));
    }
    OK(rowcast_save_status(save, NULL));
    ck_assert_int_eq(turns_after_power_cut(), turns_of(save));
}

static void play_on_failing_disk(size_t fail_at)
{
    rowcast_save_options options = disk_options(NEVER);
    const char *path = save_path();
    rowcast_save *save;
    rowcast_report *report;
    disk.synced = test_folder();
    disk.fail_at = fail_at;
    if (t_player_open(path, NULL, &options, &save, &report) != ROWCAST_OK) {
        ASSERT_CONTAINS(save_said(report), "disk I/O error");
        save = save_open(path, NULL, &options);
    }
    for (int turn = 1; turn <= 6; turn++) {
        OK(play_turn(save));
        flush_for_good(save, turn == 3);
    }
    OK(play_turn(save));
    if (rowcast_save_close(save, &report) == ROWCAST_OK) {
        ck_assert_int_eq(turns_after_power_cut(), 7);
        ck_assert_int_eq(turns_in(path), 7);
    } else {
        ASSERT_CONTAINS(save_said(report), "the changes since the last successful write are lost");
        ck_assert_int_ge(turns_in(path), 6);
    }
}

START_TEST(each_write_and_sync_may_fail_and_a_flush_survives_a_power_cut)
{
    size_t fail_at = 0;
    do
        play_on_failing_disk(++fail_at);
    while (disk.calls >= fail_at);
    ck_assert_uint_gt(fail_at, 50);
}
END_TEST

START_TEST(a_flush_survives_a_power_cut_when_the_log_starts_over)
{
    rowcast_save_options options = disk_options(NEVER);
    disk.synced = test_folder();
    rowcast_save *save = save_open(save_path(), NULL, &options);
    for (int turn = 0; turn < 80; turn++) {
        OK(play_turn(save));
        flush_for_good(save, false);
    }
    ck_assert_uint_gt(disk.bytes, 1 << 20);
    OK(rowcast_save_close(save, NULL));
}
END_TEST

START_TEST(a_write_that_failed_at_its_sync_does_not_come_back)
{
    rowcast_save_options options = disk_options(NEVER);
    const char *path = save_path();
    rowcast_save *save = save_open(path, NULL, &options);
    OK(t_player_set_gold(save, 1));
    OK(rowcast_save_flush(save, NULL));
    size_t before = disk.calls;
    OK(t_player_set_gold(save, 2));
    OK(rowcast_save_flush(save, NULL));
    disk.fail_at = 2 * disk.calls - before;
    OK(t_player_set_gold(save, 3));
    ck_assert_int_eq(rowcast_save_flush(save, NULL), ROWCAST_ERROR_IO);
    OK(t_player_set_gold(save, 2));
    OK(rowcast_save_flush(save, NULL));
    ck_assert_str_eq(save_rows(disk_copy(path), "gold"), "gold=2 ");
    OK(rowcast_save_close(save, NULL));
}
END_TEST

START_TEST(on_a_full_disk_changes_wait_and_the_timer_tries_again)
{
    rowcast_save_options options = disk_options(1);
    const char *path = save_path();
    rowcast_save *save = save_open(path, NULL, &options);
    rowcast_report *report;
    disk.full = true;
    OK(play_turn(save));
    AWAIT(rowcast_save_status(save, NULL) != ROWCAST_OK);
    ck_assert_int_eq(rowcast_save_status(save, &report), ROWCAST_ERROR_IO);
    ASSERT_CONTAINS(save_said(report), "disk is full");
    OK(play_turn(save));
    ck_assert_int_eq(rowcast_save_flush(save, NULL), ROWCAST_ERROR_IO);
    ck_assert_int_eq(rowcast_save_rebind(save, NULL, NULL), ROWCAST_ERROR_IO);
    disk.full = false;
    AWAIT(rowcast_save_status(save, NULL) == ROWCAST_OK);
    ck_assert_int_eq(turns_in(disk_copy(path)), 2);

    disk.full = true;
    OK(play_turn(save));
    ck_assert_int_eq(rowcast_save_close(save, &report), ROWCAST_ERROR_IO);
    ASSERT_CONTAINS(save_said(report), "are lost");

    /* A full disk does not keep the player out. */
    ck_assert_int_eq(turns_in(path), 2);
}
END_TEST

/* The timer -------------------------------------------------------------------------------- */

START_TEST(setters_go_on_while_the_disk_is_stuck)
{
    rowcast_save_options options = disk_options(0);
    const char *path = save_path();
    rowcast_save *save = save_open(path, NULL, &options);
    disk.stuck = true;
    OK(play_turn(save));
    AWAIT(disk.waiting);
    rowcast_status status = ROWCAST_OK;
    while (!status && turns_of(save) < 5000)
        status = play_turn(save);
    OK(status);
    OK(rowcast_save_status(save, NULL));
    disk.stuck = false;
    OK(rowcast_save_close(save, NULL));
    ck_assert_int_eq(turns_in(path), 5000);
}
END_TEST

/** A game that is killed leaves its log, and a cloud sync or a player may copy the file alone. */
START_TEST(the_timer_moves_what_a_flush_wrote_into_the_file)
{
    rowcast_save_options options = disk_options(1);
    const char *path = save_path();
    rowcast_save *save = save_open(path, NULL, &options);
    OK(play_turn(save));
    OK(rowcast_save_flush(save, NULL));
    struct stat log;
    AWAIT(stat(test_format("%s-wal", path), &log) == 0 && !log.st_size);
    size_t size;
    const char *bytes = test_read(path, &size);
    ck_assert_int_eq(turns_in(test_write_bytes(test_folder(), "alone.db", bytes, size)), 1);
    OK(rowcast_save_close(save, NULL));
}
END_TEST

START_TEST(a_suspended_save_is_one_file_and_leaves_the_disk_alone)
{
    rowcast_save_options options = disk_options(1);
    const char *path = save_path();
    rowcast_save *save = save_open(path, NULL, &options);
    OK(play_turn(save));
    OK(rowcast_save_suspend(save, NULL));
    size_t size;
    const char *bytes = test_read(path, &size);
    ck_assert_int_eq(turns_in(test_write_bytes(test_folder(), "alone.db", bytes, size)), 1);
    size_t calls = disk.calls;
    OK(play_turn(save));
    for (int i = 0; i < 30; i++)
        disk_pause();
    ck_assert_uint_eq(disk.calls, calls);
    disk.stuck = true;
    rowcast_save_resume(save);
    AWAIT(disk.waiting);
    disk.stuck = false;
    OK(rowcast_save_close(save, NULL));
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("faults", a_kill_leaves_a_whole_state_no_older_than_the_last_flush,
                      each_write_and_sync_may_fail_and_a_flush_survives_a_power_cut,
                      a_flush_survives_a_power_cut_when_the_log_starts_over,
                      a_write_that_failed_at_its_sync_does_not_come_back,
                      on_a_full_disk_changes_wait_and_the_timer_tries_again,
                      setters_go_on_while_the_disk_is_stuck,
                      the_timer_moves_what_a_flush_wrote_into_the_file,
                      a_suspended_save_is_one_file_and_leaves_the_disk_alone);
}

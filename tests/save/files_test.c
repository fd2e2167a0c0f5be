/* Files that cannot be opened, and are left as they are. */
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "disk.h"
#include "older.rowcast.h"
#include "saves.h"

static const char *played_save(void)
{
    const char *path = save_path();
    rowcast_save_options options = disk_options(NEVER);
    rowcast_save *save = save_open(path, NULL, &options);
    for (int i = 0; i < 200; i++)
        OK(t_player_set_islands_name(save, i, "Skye"));
    OK(rowcast_save_close(save, NULL));
    return path;
}

static bool holds(const char *path, const char *bytes, size_t size)
{
    size_t now;
    const char *found = test_read(path, &now);
    return now == size && memcmp(found, bytes, size) == 0;
}

/** What opening says, which must be an error that leaves the file, and nothing beside it. */
static const char *refusal_of(const char *path)
{
    size_t size;
    const char *bytes = test_read(path, &size);
    rowcast_save *save;
    rowcast_report *report;
    ck_assert_int_ne(t_player_open(path, NULL, NULL, &save, &report), ROWCAST_OK);
    ck_assert_ptr_null(save);
    ck_assert(holds(path, bytes, size));
    ck_assert_int_ne(access(test_format("%s-wal", path), F_OK), 0);
    return save_said(report);
}

START_TEST(a_file_that_is_not_this_save_is_refused)
{
    const char *folder = test_folder();
    ASSERT_CONTAINS(refusal_of(test_write(folder, "a", "{\"gold\": 5}")), "this is not a save");
    ASSERT_CONTAINS(refusal_of(test_write(folder, "b", "S")), "the save is empty");
    const char *path = save_path();
    save_edit(path, "CREATE TABLE leaves (path, value)");
    ASSERT_CONTAINS(refusal_of(path), "this is not a save");
    path = played_save();
    save_edit(path, "PRAGMA user_version = 2");
    ASSERT_CONTAINS(refusal_of(path), "the save has format 2");
    path = played_save();
    save_edit(path, "DROP TABLE leaves");
    ASSERT_CONTAINS(refusal_of(path), "damaged");
    path = played_save();
    save_edit(path, "DELETE FROM save");
    ASSERT_CONTAINS(refusal_of(path), "a row is missing");

    rowcast_save *save;
    path = save_path();
    OK(t_options_open(path, NULL, NULL, &save, NULL));
    OK(rowcast_save_close(save, NULL));
    ASSERT_CONTAINS(refusal_of(path), "this is a save of \"Options\", with no field of Player");
}
END_TEST

START_TEST(a_file_that_is_cut_short_is_refused)
{
    size_t size;
    const char *bytes = test_read(played_save(), &size);
    const char *folder = test_folder();
    for (size_t length = 0; length < size; length += length < 4096 ? 97 : 1024 - length % 1024)
        ASSERT_CONTAINS(refusal_of(test_write_bytes(folder, "cut.db", bytes, length)),
                        "left as it is");
}
END_TEST

START_TEST(an_emptied_file_is_refused_and_keeps_its_log)
{
    const char *folder = test_folder();
    const char *path = test_write(folder, "slot.db", "");
    ASSERT_CONTAINS(refusal_of(path), "the save is empty, and is left as it is; restore a copy");
    const char *log = test_write(folder, "slot.db-wal", "the latest changes");
    test_write(folder, "slot.db-creating", "");
    rowcast_save *save;
    ck_assert_int_eq(t_player_open(path, NULL, NULL, &save, NULL), ROWCAST_ERROR_DATA);
    ck_assert_str_eq(test_read(log, NULL), "the latest changes");
}
END_TEST

START_TEST(a_file_that_could_not_be_filled_still_starts_a_new_game)
{
    rowcast_save_options options = disk_options(NEVER);
    const char *path = save_path();
    rowcast_save *save;
    disk.full = true;
    ck_assert_int_eq(t_player_open(path, NULL, &options, &save, NULL), ROWCAST_ERROR_IO);
    save = save_open(path, NULL, NULL);
    ck_assert(rowcast_save_is_new(save));
    ck_assert_int_ne(access(test_format("%s-creating", path), F_OK), 0);
    OK(rowcast_save_close(save, NULL));
}
END_TEST

START_TEST(a_mark_that_outlived_a_crash_goes_and_the_save_stays)
{
    size_t size;
    const char *bytes = test_read(played_save(), &size);
    const char *folder = test_folder();
    const char *mark = test_write(folder, "slot.db-creating", "");
    rowcast_save *save = save_open(test_write_bytes(folder, "slot.db", bytes, size), NULL, NULL);
    ck_assert_uint_eq(t_player_view(save)->islands.count, 200);
    ck_assert_int_ne(access(mark, F_OK), 0);
    OK(rowcast_save_close(save, NULL));
}
END_TEST

START_TEST(a_crash_in_the_first_commit_starts_a_new_game_even_without_its_mark)
{
    const char *folder = test_folder();
    test_write(folder, "slot.db-journal", "");
    rowcast_save *save = save_open(test_write(folder, "slot.db", ""), NULL, NULL);
    ck_assert(rowcast_save_is_new(save));
    OK(rowcast_save_close(save, NULL));
    ck_assert_int_ne(access(test_format("%s/slot.db-creating", folder), F_OK), 0);
    ck_assert_int_ne(access(test_format("%s/slot.db-journal", folder), F_OK), 0);
}
END_TEST

#define RUNS 6

/** What each run of a game left: its closed file, and the log of a crash just before that. */
typedef struct history {
    const char *closed[RUNS];
    const char *crashed[RUNS];
    const char *state[RUNS];
} history;

static history play_runs(void)
{
    rowcast_save_options options = disk_options(NEVER);
    const char *path = played_save();
    history made;
    for (int run = 0; run < RUNS; run++) {
        rowcast_save *save = save_open(path, NULL, &options);
        OK(t_player_set_gold(save, run));
        for (int i = 0; i < 150 * (run % 3); i++)
            OK(t_player_set_islands_coins(save, 100 * run + i, run));
        OK(rowcast_save_flush(save, NULL));
        made.state[run] = save_json(save, t_schema.saves[0], "");
        made.crashed[run] = disk_copy(path);
        OK(rowcast_save_close(save, NULL));
        made.closed[run] = disk_copy(path);
    }
    return made;
}

/** A copy of the save at `path`, beside the log of the one at `crashed`. */
static const char *beside_log(const char *path, const char *crashed)
{
    const char *copy = disk_copy(path);
    ck_assert_int_eq(rename(test_format("%s-wal", disk_copy(crashed)), test_format("%s-wal", copy)),
                     0);
    return copy;
}

/** As when a cloud sync or a player puts a newer or an older file in place after a crash. */
START_TEST(a_sound_file_opens_beside_the_log_of_any_crash)
{
    history runs = play_runs();
    rowcast_save_options options = disk_options(NEVER);
    int older_files_kept = 0;
    for (int pair = 0; pair < RUNS * RUNS; pair++) {
        int file = pair / RUNS;
        int log = pair % RUNS;
        const char *path = beside_log(runs.closed[file], runs.crashed[log]);
        size_t size;
        const char *bytes = test_read(test_format("%s-wal", path), &size);
        rowcast_save *save;
        rowcast_report *report;
        options.read_only = true;
        OK(t_player_open(path, NULL, &options, &save, &report));
        bool is_ignored = report != NULL;
        if (is_ignored)
            ASSERT_CONTAINS(save_said(report), "warning: the -wal file beside the save is from");
        ck_assert(log == file || log == file + 1 ? !is_ignored : is_ignored || log > file);
        older_files_kept += is_ignored && log > file;
        const char *state = runs.state[is_ignored ? file : log];
        ck_assert(strcmp(save_json(save, t_schema.saves[0], ""), state) == 0);
        OK(rowcast_save_close(save, NULL));
        ck_assert(holds(test_format("%s-wal", path), bytes, size));

        options.read_only = false;
        OK(t_player_open(path, NULL, &options, &save, NULL));
        ck_assert(strcmp(save_json(save, t_schema.saves[0], ""), state) == 0);
        OK(t_player_set_gold(save, 99));
        OK(rowcast_save_flush(save, NULL));
        state = save_json(save, t_schema.saves[0], "");
        path = disk_copy(path);
        OK(rowcast_save_close(save, NULL));
        save = save_open(path, NULL, &options);
        ck_assert(strcmp(save_json(save, t_schema.saves[0], ""), state) == 0);
        OK(rowcast_save_close(save, NULL));
    }
    ck_assert_int_gt(older_files_kept, 0);
}
END_TEST

/** A power cut may keep any of the pages that were moving from the log into the file. */
START_TEST(a_file_that_has_only_some_pages_of_its_log_opens_whole)
{
    history runs = play_runs();
    rowcast_save_options options = disk_options(NEVER);
    test_random random = {5};
    for (int round = 0; round < 10 * RUNS; round++) {
        int run = round % RUNS;
        size_t old_size;
        size_t size;
        const char *old = test_read(runs.crashed[run], &old_size);
        char *bytes = (char *)test_read(runs.closed[run], &size);
        for (size_t at = 0; at < size; at += 512) {
            if (test_random_below(&random, 2 + (uint64_t)round))
                continue;
            if (at < old_size)
                memcpy(bytes + at, old + at, 512);
            else
                memset(bytes + at, 0, 512);
        }
        const char *torn = test_write_bytes(test_folder(), "slot.db", bytes, size);
        rowcast_save *save = save_open(beside_log(torn, runs.crashed[run]), NULL, &options);
        ck_assert(strcmp(save_json(save, t_schema.saves[0], ""), runs.state[run]) == 0);
        OK(rowcast_save_close(save, NULL));
    }
}
END_TEST

START_TEST(the_log_of_a_later_format_is_not_taken_for_another_copys)
{
    const char *path = played_save();
    sqlite3 *later;
    ck_assert_int_eq(sqlite3_open(path, &later), SQLITE_OK);
    ck_assert_int_eq(sqlite3_exec(later, "PRAGMA user_version = 2", NULL, NULL, NULL), SQLITE_OK);
    path = disk_copy(path);
    sqlite3_close(later);
    size_t size;
    const char *bytes = test_read(test_format("%s-wal", path), &size);
    rowcast_save *save;
    ck_assert_int_eq(t_player_open(path, NULL, NULL, &save, NULL), ROWCAST_ERROR_UNSUPPORTED);
    ck_assert(holds(test_format("%s-wal", path), bytes, size));
}
END_TEST

START_TEST(a_flipped_bit_is_refused_or_changes_nothing)
{
    const char *path = played_save();
    rowcast_save_options options = disk_options(NEVER);
    rowcast_save *save = save_open(path, NULL, &options);
    const char *state = save_json(save, t_schema.saves[0], "");
    OK(rowcast_save_close(save, NULL));
    size_t size;
    char *bytes = (char *)test_read(path, &size);
    const char *folder = test_folder();
    test_random random = {3};
    int refused = 0;
    for (int round = 0; round < 400; round++) {
        size_t at = test_random_below(&random, round < 60 ? 100 : size);
        int bit = 1 << test_random_below(&random, 8);
        bytes[at] = (char)(bytes[at] ^ bit);
        path = test_write_bytes(folder, "flipped.db", bytes, size);
        if (t_player_open(path, NULL, &options, &save, NULL) == ROWCAST_OK) {
            ck_assert(strcmp(save_json(save, t_schema.saves[0], ""), state) == 0);
            OK(rowcast_save_close(save, NULL));
        } else {
            ck_assert(holds(path, bytes, size));
            refused++;
        }
        bytes[at] = (char)(bytes[at] ^ bit);
    }
    ck_assert_int_gt(refused, 100);
}
END_TEST

START_TEST(a_refusal_leaves_the_log_of_a_crash_alone)
{
    const char *path = save_path();
    rowcast_save *save;
    OK(t_options_open(path, NULL, NULL, &save, NULL));
    OK(t_options_set_fullscreen(save, false));
    OK(rowcast_save_flush(save, NULL));
    const char *crashed = disk_copy(path);
    OK(rowcast_save_close(save, NULL));
    const char *names[] = {crashed, test_format("%s-wal", crashed)};
    size_t sizes[2];
    const char *bytes[] = {test_read(names[0], &sizes[0]), test_read(names[1], &sizes[1])};
    ck_assert_int_eq(t_player_open(crashed, NULL, NULL, &save, NULL), ROWCAST_ERROR_DATA);

    /* So does reading it, which sees what the log holds. */
    OK(t_options_open(crashed, NULL, &(rowcast_save_options){.read_only = true}, &save, NULL));
    ck_assert(!t_options_view(save)->fullscreen);
    ck_assert_int_eq(t_options_set_fullscreen(save, true), ROWCAST_ERROR_ARGUMENT);
    OK(rowcast_save_close(save, NULL));
    ck_assert(holds(names[0], bytes[0], sizes[0]) && holds(names[1], bytes[1], sizes[1]));
}
END_TEST

START_TEST(an_edit_with_sql_is_not_damage)
{
    const char *path = played_save();
    save_edit(path, "UPDATE leaves SET value = '5' WHERE path = 'gold';"
                    "DELETE FROM leaves WHERE path = 'best';"
                    "CREATE INDEX by_value ON leaves (value); ANALYZE;"
                    "INSERT INTO leaves VALUES ('islands/0x200/coins', 1), (X'00', 1), ('', 2)");
    for (int run = 0; run < 2; run++) {
        rowcast_save *save = save_open(path, NULL, NULL);
        ck_assert_int_eq(t_player_view(save)->gold, 5);
        ck_assert_str_eq(save_json(save, t_schema.saves[0], "islands.7.name"), "\"Skye\"");
        ck_assert_str_eq(save_json(save, t_schema.saves[0], "islands.512.coins"), "1");
        OK(rowcast_save_close(save, NULL));
    }
}
END_TEST

START_TEST(rows_that_lie_too_deep_are_a_warning)
{
    const char *path = played_save();
    const char *row = "pet";
    for (int i = 0; i < 70; i++)
        row = test_format("%s/friend", row);
    save_edit(path, test_format("INSERT INTO leaves VALUES ('%s/name', 'Tom')", row));
    rowcast_save *save;
    rowcast_report *report;
    OK(t_player_open(path, NULL, NULL, &save, &report));
    ASSERT_CONTAINS(save_said(report), "64 levels");
    ck_assert_str_eq(t_player_view(save)->pet->name, "Rex");
    OK(rowcast_save_close(save, NULL));
}
END_TEST

static bool is_refused_as_open(const char *path, bool read_only)
{
    rowcast_save *save;
    rowcast_report *report;
    rowcast_status status =
        t_player_open(path, NULL, &(rowcast_save_options){.read_only = read_only}, &save, &report);
    bool refused =
        status == ROWCAST_ERROR_IO && strstr(rowcast_report_at(report, 0)->message, "already open");
    rowcast_report_free(report);
    return refused;
}

START_TEST(a_second_open_is_refused_here_and_in_another_process)
{
    const char *path = save_path();
    /* The first run makes the file, and the second finds it and fills its log. */
    for (int run = 0; run < 2; run++) {
        int opened[2];
        char byte = 0;
        ck_assert_int_eq(pipe(opened), 0);
        pid_t child = fork();
        if (child == 0)
            _exit(!(read(opened[0], &byte, 1) == 1 && is_refused_as_open(path, false) &&
                    is_refused_as_open(path, true)));
        rowcast_save *save = save_open(path, NULL, NULL);
        if (run) {
            OK(t_player_set_gold(save, 5));
            OK(rowcast_save_flush(save, NULL));
        }
        ck_assert(is_refused_as_open(path, false));
        ck_assert(is_refused_as_open(path, true));
        ck_assert_int_eq(write(opened[1], &byte, 1), 1);
        int ending = 1;
        waitpid(child, &ending, 0);
        ck_assert_int_eq(ending, 0);
        OK(t_player_set_gold(save, run));
        OK(rowcast_save_close(save, NULL));
    }
    ck_assert_str_eq(save_rows(path, "gold"), "gold=1 ");
}
END_TEST

START_TEST(any_path_is_just_a_file)
{
    static const char *const names[] = {":memory:", "file:a?mode=memory", "50% #1 稀.db", "x:y"};
    ck_assert_int_eq(chdir(test_folder()), 0);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        OK(rowcast_save_close(save_open(names[i], NULL, NULL), NULL));
        ck_assert_int_eq(access(names[i], F_OK), 0);
    }
}
END_TEST

START_TEST(wrong_arguments_are_named)
{
    rowcast_save *save;
    rowcast_report *report;
    const char *path = save_path();
    ck_assert_int_eq(t_player_open(test_format("%s/in/slot.db", path), NULL, NULL, &save, &report),
                     ROWCAST_ERROR_IO);
    ASSERT_CONTAINS(save_said(report), "cannot open the save: its folder is missing or read-only");
    const char *plain = test_write(test_folder(), "plain", "text");
    ck_assert_int_eq(t_player_open(test_format("%s/slot.db", plain), NULL, NULL, &save, &report),
                     ROWCAST_ERROR_IO);
    ASSERT_CONTAINS(save_said(report), "cannot open the save: ");
    ck_assert_int_eq(t_player_open("", NULL, NULL, &save, NULL), ROWCAST_ERROR_ARGUMENT);
    ck_assert_int_eq(t_player_open(path, NULL, &(rowcast_save_options){.vfs = "?"}, &save, NULL),
                     ROWCAST_ERROR_ARGUMENT);
    ck_assert_int_eq(
        t_player_open(path, NULL, &(rowcast_save_options){.read_only = true}, &save, NULL),
        ROWCAST_ERROR_IO);
    rowcast_db *db = save_items(&t_schema, ALL_ITEMS);
    ck_assert_int_eq(older_player_open(path, db, NULL, &save, &report), ROWCAST_ERROR_ARGUMENT);
    ASSERT_CONTAINS(save_said(report), "another schema");
    rowcast_close(db);
    ck_assert_int_ne(access(path, F_OK), 0);
    ck_assert_int_eq(t_player_set_gold(save, 1), ROWCAST_ERROR_ARGUMENT);
    OK(rowcast_save_close(save, NULL));
}
END_TEST

START_TEST(a_file_that_goes_while_it_is_open_fails_the_flush_and_spoils_no_other)
{
#ifndef _WIN32 /* There, an open file cannot be moved. */
    const char *path = played_save();
    const char *aside = test_format("%s.aside", path);
    rowcast_save *save = save_open(path, NULL, NULL);
    OK(t_player_set_gold(save, 7));
    OK(rowcast_save_flush(save, NULL));
    ck_assert_int_eq(rename(path, aside), 0);
    OK(t_player_set_gold(save, 8));
    rowcast_report *report;
    ck_assert_int_eq(rowcast_save_flush(save, &report), ROWCAST_ERROR_IO);
    ASSERT_CONTAINS(save_said(report), "deleted, moved or replaced");
    ck_assert_int_eq(rename(aside, path), 0);
    OK(rowcast_save_flush(save, NULL));

    const char *synced = played_save();
    save_edit(synced, "UPDATE leaves SET value = 99 WHERE path = 'gold'");
    ck_assert_int_eq(rename(path, aside), 0);
    ck_assert_int_eq(rename(synced, path), 0);
    ck_assert_int_eq(rowcast_save_close(save, NULL), ROWCAST_ERROR_IO);
    ck_assert_str_eq(save_rows(path, "gold"), "gold=99 ");
    ck_assert_str_eq(save_rows(aside, "gold"), "gold=8 ");
#endif
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "files", a_file_that_is_not_this_save_is_refused, a_file_that_is_cut_short_is_refused,
        an_emptied_file_is_refused_and_keeps_its_log,
        a_file_that_could_not_be_filled_still_starts_a_new_game,
        a_mark_that_outlived_a_crash_goes_and_the_save_stays,
        a_crash_in_the_first_commit_starts_a_new_game_even_without_its_mark,
        a_sound_file_opens_beside_the_log_of_any_crash,
        a_file_that_has_only_some_pages_of_its_log_opens_whole,
        the_log_of_a_later_format_is_not_taken_for_another_copys,
        a_flipped_bit_is_refused_or_changes_nothing, a_refusal_leaves_the_log_of_a_crash_alone,
        an_edit_with_sql_is_not_damage, rows_that_lie_too_deep_are_a_warning,
        a_second_open_is_refused_here_and_in_another_process,
        a_file_that_goes_while_it_is_open_fails_the_flush_and_spoils_no_other,
        any_path_is_just_a_file, wrong_arguments_are_named);
}

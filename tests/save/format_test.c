/* A file of each format that was ever released opens whole, and can be played on. */
#include <string.h>

#include "crashed1.rowcast.h"
#include "disk.h"
#include "format1.rowcast.h"
#include "saves.h"

#define FIXTURE TEST_SOURCE_DIR "/tests/save/format1"

static rowcast_save *open_fixture(const char *path, const rowcast_db *db)
{
    rowcast_save *save;
    rowcast_report *report;
    OK(format1_player_open(path, db, NULL, &save, &report));
    ck_assert_ptr_null(report);
    ck_assert(!rowcast_save_is_new(save));
    return save;
}

START_TEST(format_1_opens_whole_and_takes_changes)
{
    const char *path = disk_copy(FIXTURE ".db");
    rowcast_db *db = save_items(&format1_schema, ALL_ITEMS);
    rowcast_save *save = open_fixture(path, db);
    ck_assert_str_eq(test_format("%s\n", save_json(save, format1_schema.saves[0], "")),
                     test_read(FIXTURE ".json", NULL));
    OK(format1_player_append_notes(save, "later"));
    OK(format1_player_remove_islands(save, -4));
    const char *changed = save_json(save, format1_schema.saves[0], "");
    OK(rowcast_save_close(save, NULL));
    save = open_fixture(path, db);
    ck_assert_str_eq(save_json(save, format1_schema.saves[0], ""), changed);
    OK(rowcast_save_close(save, NULL));
    rowcast_close(db);
}
END_TEST

/** So that older releases can read what this one writes. Only the ids of elements may differ. */
START_TEST(the_same_state_is_still_written_as_the_same_rows)
{
    const char *old_path = disk_copy(FIXTURE ".db");
    const char *new_path = save_path();
    rowcast_db *db = save_items(&format1_schema, ALL_ITEMS);
    rowcast_save *old = open_fixture(old_path, db);
    rowcast_save *save;
    OK(format1_player_open(new_path, db, NULL, &save, NULL));
    OK(rowcast_save_set(save, format1_schema.saves[0], NULL, 0, format1_player_view(old)));
    OK(rowcast_save_close(save, NULL));
    OK(rowcast_save_close(old, NULL));
    ck_assert_str_eq(save_rows(new_path, "[^n]*"), save_rows(old_path, "[^n]*"));
    rowcast_close(db);
}
END_TEST

START_TEST(format_1_opens_whole_with_the_log_of_a_crash)
{
    const char *path = disk_copy(TEST_SOURCE_DIR "/tests/save/crashed1.db");
    const char *state = test_read(TEST_SOURCE_DIR "/tests/save/crashed1.json", NULL);
    rowcast_db *db = save_items(&crashed1_schema, ALL_ITEMS);
    /* The second run moves the log into the file. */
    for (int run = 0; run < 3; run++) {
        rowcast_save *save;
        rowcast_report *report;
        OK(crashed1_player_open(path, db, &(rowcast_save_options){.read_only = !run}, &save,
                                &report));
        ck_assert_ptr_null(report);
        ck_assert(
            strcmp(test_format("%s\n", save_json(save, crashed1_schema.saves[0], "")), state) == 0);
        OK(rowcast_save_close(save, NULL));
    }
    rowcast_close(db);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("format", format_1_opens_whole_and_takes_changes,
                      the_same_state_is_still_written_as_the_same_rows,
                      format_1_opens_whole_with_the_log_of_a_crash);
}

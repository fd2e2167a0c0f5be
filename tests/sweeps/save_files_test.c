/* A save's file: after a crash, under other names for its fields, and written by the timer. */
#include <sqlite3.h>
#include <string.h>
#include <unistd.h>

#include "game.h"

static const rowcast_save_options no_timer = {.delay_ms = 3600000, .allocator = &sweep_allocator};

typedef struct kept_file {
    const char *name;
    const char *bytes;
    size_t size;
} kept_file;

static void restore(kept_file kept)
{
    FILE *file = fopen(kept.name, "wb");
    if (!file || fwrite(kept.bytes, 1, kept.size, file) != kept.size || fclose(file) != 0)
        ck_abort_msg("cannot write %s", kept.name);
}

/** Leaves a file with rows that do not fit, and a log that holds the gold. */
static void crash(const rowcast_db *db, kept_file files[2])
{
    rowcast_save *save;
    sqlite3 *tool;
    ck_assert_int_eq(game_player_open("player.db", db, NULL, &save, NULL), ROWCAST_OK);
    ck_assert_int_eq(rowcast_save_close(save, NULL), ROWCAST_OK);
    sqlite3_open("player.db", &tool);
    ck_assert_int_eq(sqlite3_exec(tool,
                                  "DELETE FROM leaves WHERE path = 'name';"
                                  "REPLACE INTO leaves VALUES ('NAME', 'Ann'), ('weapon', 99),"
                                  " ('islands/Iona', 5), ('islands/%/coins', 1), ('bag/x', 1),"
                                  " ('islands//coins', 2), ('bag/0/item', 99), ('bag/1/item', 1),"
                                  " ('effect/heal/amount', 1), ('effect/HEAL/amount', 2),"
                                  " ('gold', 5)",
                                  NULL, NULL, NULL),
                     SQLITE_OK);
    for (int i = 0; i < 2; i++) {
        files[i].name = i ? "player.db-wal" : "player.db";
        files[i].bytes = test_read(files[i].name, &files[i].size);
    }
    sqlite3_close(tool);
}

static void note_state(const rowcast_save *save)
{
    sweep_note_value((rowcast_value){game_schema.saves[0], game_player_view(save)});
}

START_TEST(a_crashed_save_with_misfits_opens_the_same_or_not_at_all)
{
    game_enter();
    rowcast_db *db = game_open();
    kept_file files[2];
    crash(db, files);
    SWEEP("crashed save", SWEEP_EVERY_CALL)
    {
        restore(files[0]);
        restore(files[1]);
        rowcast_save *save;
        rowcast_save_options reading = {.read_only = true, .allocator = &sweep_allocator};
        SWEEP_STEP(game_player_open("player.db", db, &reading, &save, NULL), !save);
        SWEEP_STEP(rowcast_save_rebind(save, db, NULL), true);
        note_state(save);
        rowcast_save_close(save, NULL);

        SWEEP_STEP(game_player_open("player.db", db, &no_timer, &save, NULL), !save);
        const game_player *player = game_player_view(save);
        SWEEP_STEP(game_player_set_islands_coins(save, "Iona", 3), player->islands.count == 1);
        SWEEP_STEP(game_player_remove_islands(save, ""), player->islands.count == 2);
        SWEEP_STEP(game_player_replace_islands(save, player->islands), player->islands.count == 1);
        SWEEP_STEP(game_player_replace_bag(save, (game_list_of_drop){0}), player->bag.count == 1);
        SWEEP_STEP(rowcast_save_flush(save, NULL), rowcast_save_status(save, NULL) != ROWCAST_OK);
        SWEEP_STEP(rowcast_save_status(save, NULL), false);
        SWEEP_EXPECT(rowcast_save_close(save, NULL) == ROWCAST_OK);

        SWEEP_EXPECT(game_player_open("player.db", db, NULL, &save, NULL) == ROWCAST_OK);
        note_state(save);
        rowcast_save_close(save, NULL);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), "{\"gold\":5,\"name\":\"Ann\",\"weapon\":null,\"islands\":"
                                         "{\"Iona\":{\"coins\":3,\"visits\":[]}},\"bag\":[]");
    rowcast_close(db);
    sweep_finish();
}
END_TEST

/** The timer and the close race to write, so either may meet the fault. */
START_TEST(a_close_that_succeeds_has_lost_nothing)
{
    game_enter();
    const rowcast_save_options hasty = {.delay_ms = 1, .allocator = &sweep_allocator};
    SWEEP("closing a save", SWEEP_NEW_SITES)
    {
        rowcast_save *save;
        unlink("player.db");
        SWEEP_EXPECT(game_player_open("player.db", NULL, &hasty, &save, NULL) == ROWCAST_OK);
        SWEEP_STEP(game_player_set_name(save, "Ann"), true);
        sweep_arm();
        usleep(3000);
        bool is_set = game_player_set_gold(save, 5) == ROWCAST_OK;
        bool is_closed = rowcast_save_close(save, NULL) == ROWCAST_OK;
        SWEEP_EXPECT(sweep_disarm() || (is_set && is_closed));

        SWEEP_EXPECT(game_player_open("player.db", NULL, NULL, &save, NULL) == ROWCAST_OK);
        const game_player *player = game_player_view(save);
        SWEEP_EXPECT(!is_closed || (*player->name && (player->gold == 5) == is_set));
        SWEEP_EXPECT(*player->name || player->gold != 5);
        rowcast_save_close(save, NULL);
    }
    sweep_finish();
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("save files", a_crashed_save_with_misfits_opens_the_same_or_not_at_all,
                      a_close_that_succeeds_has_lost_nothing);
}

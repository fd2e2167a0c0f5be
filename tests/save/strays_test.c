/* Random rows, as any other schema or a tool might have left, never undo what the game then does.
 */
#include <string.h>

#include "disk.h"
#include "saves.h"

#define PICK(random, items) (items)[test_random_below(random, sizeof(items) / sizeof *(items))]

static const char *stray_rows(test_random *random)
{
    static const char *const starts[] = {
        "gold",
        "Gold",
        "settings",
        "SETTINGS",
        "islands",
        "islands/1",
        "islands/01",
        "islands/1/visits",
        "counts",
        "records",
        "notes",
        "grid/1",
        "tint",
        "best",
        "pet",
        "pet/friend",
        "reward",
        "reward/gold",
        "reward/bundle/rewards/0",
        "held",
    };
    static const char *const steps[] = {
        "0",    "1",    "2",       "01",     "-0",    "9",      "",       "%",
        "%2F",  "%zz",  "easy",    "EASY",   "coins", "name",   "volume", "mode",
        "gold", "Gold", "nothing", "amount", "item",  "visits", "friend",
    };
    static const char *const values[] = {
        "NULL",
        "X''",
        "X'00'",
        "0",
        "1",
        "-1",
        "300",
        "1.5",
        "9e999",
        "''",
        "'easy'",
        "'2'",
        "CAST(X'FF' AS TEXT)",
        "CAST(X'4100' AS TEXT)",
    };
    const char *sql = "PRAGMA synchronous = OFF; BEGIN;";
    for (int row = 0; row < 25; row++) {
        const char *path = PICK(random, starts);
        if (test_random_below(random, 8) == 0)
            sql = test_format("%s DELETE FROM leaves WHERE path GLOB '%s*';", sql, path);
        for (uint64_t depth = test_random_below(random, 3); depth; depth--)
            path = test_format("%s/%s", path, PICK(random, steps));
        sql = test_format("%s REPLACE INTO leaves VALUES ('%s', %s);", sql, path,
                          PICK(random, values));
    }
    return test_format("%s COMMIT", sql);
}

/** Some of these are refused, which is as good. */
static void change(rowcast_save *save, test_random *random)
{
    const t_player *player = t_player_view(save);
    uint8_t number = (uint8_t)test_random_below(random, 3);
    t_player copy = *player;
    switch (test_random_below(random, 17)) {
    case 0: t_player_set_gold(save, number); break;
    case 1: t_player_set_settings_mode(save, number); break;
    case 2: t_player_set_settings(save, &player->settings); break;
    case 3: t_player_set_islands_coins(save, number, number); break;
    case 4: t_player_append_islands_visits(save, number, number); break;
    case 5: t_player_remove_islands_visits(save, 1, number); break;
    case 6: t_player_replace_islands(save, player->islands); break;
    case 7: t_player_set_counts(save, &"/0"[number], number); break;
    case 8: t_player_set_records(save, number, number); break;
    case 9: t_player_append_notes(save, "a"); break;
    case 10: t_player_remove_notes(save, number); break;
    case 11: t_player_set_tint(save, number, number); break;
    case 12: t_player_set_pet_friend(save, number ? player->pet : NULL); break;
    case 13: t_player_set_reward_gold(save, &(t_gold){number}); break;
    case 14: t_player_remove_islands(save, number); break;
    case 15: t_player_remove_records(save, number); break;
    default:
        copy.notes.count /= 2;
        copy.counts.count /= 2;
        rowcast_save_set(save, t_schema.saves[0], NULL, 0, &copy);
        break;
    }
}

static const char *strayed_save(test_random *random, const rowcast_save_options *options)
{
    const char *path = save_path();
    OK(rowcast_save_close(save_open(path, NULL, options), NULL));
    save_edit(path, stray_rows(random));
    return path;
}

START_TEST(the_view_at_a_close_is_the_view_at_the_next_open)
{
    rowcast_save_options options = disk_options(NEVER);
    rowcast_db *db = save_items(&t_schema, ALL_ITEMS);
    for (uint64_t seed = 0; seed < (SANITIZED ? 40 : 150); seed++) {
        test_random random = {seed};
        const char *path = strayed_save(&random, &options);
        const char *before = NULL;
        for (int run = 0; run < 4; run++) {
            rowcast_save *save;
            OK(t_player_open(path, db, &options, &save, NULL));
            const char *now = save_json(save, t_schema.saves[0], "");
            if (before && strcmp(before, now) != 0)
                ck_abort_msg("seed %d: %s became %s", (int)seed, before, now);
            for (int step = 0; step < run * 6; step++)
                change(save, &random);
            before = save_json(save, t_schema.saves[0], "");
            OK(rowcast_save_close(save, NULL));
        }
    }
    rowcast_close(db);
}
END_TEST

START_TEST(a_lack_of_memory_is_never_taken_for_a_misfit)
{
    rowcast_save_options options = disk_options(NEVER);
    test_random random = {1};
    const char *path = strayed_save(&random, &options);
    const char *expected = NULL;
    test_allocator allocator = {.failed = true};
    options.allocator = &allocator.hooks;
    options.read_only = true;
    for (size_t fail_at = 0; fail_at < 2 || allocator.failed; fail_at++) {
        test_allocator_init(&allocator, fail_at);
        rowcast_save *save;
        rowcast_status status = t_player_open(path, NULL, &options, &save, NULL);
        if (status == ROWCAST_OK) {
            const char *found = save_json(save, t_schema.saves[0], "");
            expected = expected ? expected : found;
            ck_assert_str_eq(found, expected);
        } else {
            ck_assert_int_eq(status, ROWCAST_ERROR_MEMORY);
        }
        OK(rowcast_save_close(save, NULL));
        ck_assert_uint_eq(allocator.blocks, 0);
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("strays", the_view_at_a_close_is_the_view_at_the_next_open,
                      a_lack_of_memory_is_never_taken_for_a_misfit);
}

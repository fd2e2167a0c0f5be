/* Live data, preloads and saves. */
#include <rowcast/live.h>
#include <rowcast/preload.h>
#include <string.h>
#include <unistd.h>

#include "game.h"

#define PATIENCE_MS 30000

/* Live data -------------------------------------------------------------------------------- */

static const rowcast_db *current(rowcast_live *live)
{
    const rowcast_db *db = rowcast_live_acquire(live);
    rowcast_live_release(live, db);
    return db;
}

static void note_change(const rowcast_live_change *change, void *user)
{
    (void)user;
    if (change->status == ROWCAST_OK)
        fprintf(sweep_notes(), "%s +%zu ~%zu -%zu\n", change->name, change->added.count,
                change->changed.count, change->removed.count);
}

#define CHANGE(live, call)                                                                         \
    do {                                                                                           \
        const rowcast_db *old = current(live);                                                     \
        SWEEP_STEP(call, current(live) == old);                                                    \
        sweep_note_db(current(live));                                                              \
    } while (0)

START_TEST(a_live_change_is_all_or_nothing_and_is_heard_once)
{
    game_enter();
    rowcast_options options = game_options();
    options.package_count = 0;
    SWEEP("live", SWEEP_NEW_SITES)
    {
        game_edit("monsters/b.xml", "<all><m id='cub' _base='wolf'/></all>");
        rowcast_live *live;
        SWEEP_STEP(rowcast_live_open(&game_schema, ".", &options, &live, NULL), !live);
        SWEEP_STEP(rowcast_live_listen(live, "Item", 0, note_change, NULL), true);
        SWEEP_STEP(rowcast_live_listen(live, "Monster", 1, note_change, NULL), true);
        SWEEP_STEP(rowcast_live_listen(live, "art/wolf", 0, note_change, NULL), true);
        CHANGE(live, rowcast_live_mount(live, "mod", NULL));
        game_edit("monsters/b.xml", "<all><m id='cub'/><m id='bat'/></all>");
        CHANGE(live, rowcast_live_reload(live, NULL));
        CHANGE(live, rowcast_live_unmount(live, "mod", NULL));
        game_edit("monsters/b.xml", "<all><m id='cub'><drops item='7'/></m></all>");
        CHANGE(live, rowcast_live_reload(live, NULL));
        SWEEP_STEP(rowcast_live_unlisten(live, "Item", note_change, NULL), true);
        rowcast_live_close(live);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), "Item +1 ~1 -0\nart/wolf");
    ASSERT_CONTAINS(sweep_clean_notes(), "Monster +1 ~1 -0");
    sweep_finish();
}
END_TEST

/** Gives the thread time for its first look at the files, in which faults then strike too. */
static rowcast_status start_watching(rowcast_live *live)
{
    rowcast_status status = rowcast_live_watch(live);
    rowcast_live_wait(live, 10);
    return status;
}

START_TEST(a_watcher_notices_an_edit_after_any_fault)
{
    game_enter();
    rowcast_options options = game_options();
    SWEEP("watch", SWEEP_NEW_SITES)
    {
        game_edit("settings.csv", "motto\nOnward\n");
        rowcast_live *live;
        SWEEP_EXPECT(rowcast_live_open(&game_schema, ".", &options, &live, NULL) == ROWCAST_OK);
        SWEEP_STEP(start_watching(live), true);
        game_edit("settings.csv", "motto\nHomeward\n");
        while (strcmp(game_settings_get(current(live))->motto, "Homeward") != 0) {
            if (!rowcast_live_wait(live, PATIENCE_MS)) {
                sweep_complain("the edit was not noticed");
                break;
            }
            rowcast_live_poll(live);
        }
        rowcast_live_close(live);
    }
    sweep_finish();
}
END_TEST

/* Preloads --------------------------------------------------------------------------------- */

typedef struct screen {
    rowcast_db *db;
    rowcast_live *live;
    rowcast_status status;
    int ends;
    int items;
    int counts;
} screen;

static void on_end(void *user, rowcast_status status)
{
    screen *self = user;
    self->status = status;
    self->ends++;
}

static rowcast_status count_items(rowcast_task *task, void *user)
{
    screen *self = user;
    self->items = (int)game_item_all(self->db).count;
    rowcast_task_report(task, ROWCAST_WARNING, "only %d items", self->items);
    rowcast_task_progress(task, 0.5);
    if (!self->counts++)
        rowcast_task_again(task);
    return rowcast_task_cancelled(task) ? ROWCAST_CANCELLED : ROWCAST_OK;
}

/** As a game would, it leaves the failure of a call that adds a task for on_end to tell. */
static rowcast_status run_preload(screen *self)
{
    *self = (screen){0};
    rowcast_preload *preload;
    rowcast_status status =
        rowcast_preload_new(&(rowcast_preload_listener){.on_end = on_end, .user = self}, &preload);
    if (status != ROWCAST_OK)
        return status;
    rowcast_options options = game_options();
    rowcast_preload_add_db(preload, 1, &game_schema, ".", &options, &self->db);
    rowcast_preload_add_task(preload, 1, "count", count_items, self, ROWCAST_ON_CALLER);
    rowcast_preload_after(preload, "game");
    rowcast_preload_add_live(preload, 1, &game_schema, ".", &options, &self->live);
    rowcast_preload_after(preload, "count");
    rowcast_preload_start(preload);
    while (rowcast_preload_poll(preload))
        rowcast_preload_wait(preload, PATIENCE_MS);
    rowcast_preload_free(preload);
    SWEEP_EXPECT(self->ends == 1);
    return self->status;
}

START_TEST(a_preload_ends_once_with_everything_or_nothing)
{
    game_enter();
    SWEEP("preload", SWEEP_NEW_SITES)
    {
        screen self;
        SWEEP_STEP(run_preload(&self), !self.db && !self.live);
        SWEEP_EXPECT(self.items == 3 && self.counts == 2);
        sweep_note_db(self.db);
        sweep_note_db(self.live ? current(self.live) : NULL);
        rowcast_close(self.db);
        rowcast_live_close(self.live);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), "Cord");
    sweep_finish();
}
END_TEST

/* Saves ------------------------------------------------------------------------------------ */

#if ROWCAST_WITH_SQLITE

static const rowcast_save_options no_timer = {.delay_ms = 3600000, .allocator = &sweep_allocator};

static rowcast_value view_of(const rowcast_save *save)
{
    return (rowcast_value){game_schema.saves[0], game_player_view(save)};
}

typedef struct state {
    char json[1024];
} state;

static state state_of(const rowcast_save *save)
{
    state now;
    rowcast_value_json(view_of(save), now.json, sizeof now.json);
    return now;
}

#define SET(save, call)                                                                            \
    do {                                                                                           \
        state old = state_of(save);                                                                \
        SWEEP_STEP(call, strcmp(state_of(save).json, old.json) == 0);                              \
    } while (0)

static void note_path(rowcast_save *save, const char *path, void *user)
{
    (void)save, (void)user;
    fprintf(sweep_notes(), "%s\n", path);
}

static rowcast_status trade(rowcast_save *save, const rowcast_db *db)
{
    rowcast_status status = rowcast_save_begin(save);
    if (status != ROWCAST_OK)
        return status;
    status = game_player_set_gold(save, 5);
    if (status == ROWCAST_OK)
        status = game_player_append_bag(save, &(game_drop){game_item_get(db, 3), 1});
    if (status == ROWCAST_OK)
        status = game_player_remove_bag(save, 0);
    if (status == ROWCAST_OK)
        return rowcast_save_commit(save);
    SWEEP_EXPECT(rowcast_save_rollback(save) == ROWCAST_OK);
    return status;
}

static void play(rowcast_save *save, const rowcast_db *db)
{
    const game_drop drops[] = {{game_item_get(db, 1), 0.5F}, {game_item_get(db, 2), 1}};
    SET(save, rowcast_save_listen(save, "islands/Skye", note_path, NULL));
    SET(save, rowcast_save_listen(save, "", note_path, NULL));
    SET(save, game_player_set_name(save, "Zoë"));
    SET(save, game_player_set_script(save, "{ \"a\": [1] }"));
    SET(save, game_player_set_weapon(save, drops[0].item));
    SET(save, game_player_append_islands_visits(save, "Skye", 9));
    SET(save, game_player_set_islands_coins(save, "a/b", 1));
    SET(save, game_player_set_effect_heal_amount(save, 4));
    SET(save, game_player_replace_bag(save, (game_list_of_drop){drops, 2}));
    SET(save, game_player_set_bag_chance(save, 0, 7));
    SET(save, rowcast_save_flush(save, NULL));
    SET(save, trade(save, db));
    SET(save, game_player_remove_islands(save, "a/b"));
    SET(save, rowcast_save_unlisten(save, "", note_path, NULL));
}

START_TEST(a_save_keeps_each_change_that_it_accepts)
{
    game_enter();
    rowcast_db *db = game_open();
    rowcast_db *reloaded = game_open();
    const char *folder = test_folder();
    const char *path = test_format("%s/player.db", folder);
    SWEEP("save", SWEEP_NEW_SITES)
    {
        rowcast_save *save;
        SWEEP_STEP(game_player_open(path, db, &no_timer, &save, NULL), !save);
        play(save, db);
        SET(save, rowcast_save_rebind(save, reloaded, NULL));
        SET(save, rowcast_save_suspend(save, NULL));
        rowcast_save_resume(save);
        state last = state_of(save);
        sweep_arm();
        rowcast_save_close(save, NULL); /* All is written by now, so it may lose nothing. */
        sweep_disarm();

        SWEEP_STEP(game_player_open(path, db, &no_timer, &save, NULL), !save);
        SWEEP_EXPECT(strcmp(state_of(save).json, last.json) == 0);
        sweep_note_value(view_of(save));
        SWEEP_EXPECT(rowcast_save_close(save, NULL) == ROWCAST_OK);
        unlink(path);
        SWEEP_EXPECT(sweep_folder_sum(folder) == 0);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), "{\"gold\":5,\"name\":\"Zoë\",\"weapon\":1,");
    rowcast_close(db);
    rowcast_close(reloaded);
    sweep_finish();
}
END_TEST

#endif

Suite *test_suite(void)
{
    const TTest *const tests[] = {
        a_live_change_is_all_or_nothing_and_is_heard_once,
        a_watcher_notices_an_edit_after_any_fault,
        a_preload_ends_once_with_everything_or_nothing,
#if ROWCAST_WITH_SQLITE
        a_save_keeps_each_change_that_it_accepts,
#endif
        NULL,
    };
    return test_suite_of("services", tests);
}

/* Each argument of the entry points is wrong in turn: the call is refused, or finds nothing. */
#include <math.h>
#include <rowcast/live.h>
#include <rowcast/preload.h>
#include <rowcast/snapshot.h>
#include <rowcast/untyped.h>

#include "base/compiler.h"
#include "game.h"

#define REFUSED(call) ck_assert_int_eq(call, ROWCAST_ERROR_ARGUMENT)
#define OK(call) ck_assert_int_eq(call, ROWCAST_OK)

START_TEST(opening)
{
    game_enter();
    rowcast_db *db;
    rowcast_live *live;
    cJSON *tree;
    const rowcast_options wrong[] = {
        {.allocator = &(rowcast_allocator){0}},
        {.files = &(rowcast_files){0}},
        {.package_count = 1},
        {.packages = (const char *const[]){NULL}, .package_count = 1},
        {.variable_count = 1},
        {.variables = &(rowcast_variable){NULL, "a"}, .variable_count = 1},
        {.variables = &(rowcast_variable){"a", NULL}, .variable_count = 1},
    };
    for (size_t i = 0; i < RC_COUNT(wrong); i++) {
        REFUSED(rowcast_open(&game_schema, ".", &wrong[i], &db, NULL));
        REFUSED(rowcast_live_open(&game_schema, ".", &wrong[i], &live, NULL));
        REFUSED(rowcast_untyped_read(".", "a.csv", &wrong[i], &tree, NULL));
        ck_assert(!db && !live && !tree);
    }
    REFUSED(rowcast_open(NULL, ".", NULL, &db, NULL));
    REFUSED(rowcast_open(&game_schema, NULL, NULL, &db, NULL));
    REFUSED(rowcast_open(&game_schema, ".", NULL, NULL, NULL));
    REFUSED(rowcast_open_memory(&game_schema, NULL, 1, NULL, &db, NULL));
    REFUSED(rowcast_open_memory(&game_schema, &(rowcast_buffer){0}, 1, NULL, &db, NULL));
    REFUSED(rowcast_open_memory(&game_schema, &(rowcast_buffer){"a", NULL, 1}, 1, NULL, &db, NULL));
    REFUSED(rowcast_open_memory(&game_schema, game_files, 1, NULL, NULL, NULL));

    db = game_open();
    REFUSED(rowcast_load(NULL, "Item", NULL));
    ck_assert_int_ne(rowcast_load(db, NULL, NULL), ROWCAST_OK);
    ck_assert_int_eq(rowcast_load(db, "Nothing", NULL), ROWCAST_ERROR_NOT_FOUND);
    REFUSED(rowcast_bake(NULL, "a.rcs", NULL));
    REFUSED(rowcast_bake(db, NULL, NULL));
    ck_assert(!rowcast_retain(NULL) && !rowcast_index_get(NULL, "") &&
              !rowcast_index_get(db, NULL));
    rowcast_close(db);
}
END_TEST

static void hear_change(const rowcast_live_change *change, void *user)
{
    (void)change, (void)user;
}

START_TEST(live_data)
{
    game_enter();
    rowcast_live *live;
    rowcast_options options = game_options();
    REFUSED(rowcast_live_open(&game_schema, ".", &options, NULL, NULL));
    OK(rowcast_live_open(&game_schema, ".", &options, &live, NULL));
    REFUSED(rowcast_live_reload(NULL, NULL));
    REFUSED(rowcast_live_mount(NULL, "mod", NULL));
    REFUSED(rowcast_live_mount(live, NULL, NULL));
    REFUSED(rowcast_live_unmount(live, NULL, NULL));
    REFUSED(rowcast_live_watch(NULL));
    REFUSED(rowcast_live_listen(NULL, "Item", 0, hear_change, NULL));
    REFUSED(rowcast_live_listen(live, "Item", 0, NULL, NULL));
    REFUSED(rowcast_live_unlisten(NULL, "Item", hear_change, NULL));
    OK(rowcast_live_listen(live, "Item", 0, hear_change, NULL));
    ck_assert_int_ne(rowcast_live_unlisten(live, NULL, hear_change, NULL), ROWCAST_OK);
    ck_assert_int_ne(rowcast_live_unlisten(live, "Item", hear_change, live), ROWCAST_OK);
    ck_assert_int_ne(rowcast_live_unlisten(live, "Item", NULL, NULL), ROWCAST_OK);
    ck_assert(!rowcast_live_acquire(NULL) && !rowcast_live_poll(NULL));
    ck_assert(!rowcast_live_wait(NULL, 0));
    rowcast_live_close(live);
    rowcast_live_close(NULL);
}
END_TEST

static rowcast_status idle(rowcast_task *task, void *user)
{
    (void)task, (void)user;
    return ROWCAST_OK;
}

/** The wrong call with this number, or ROWCAST_OK past the last. */
static rowcast_status misuse(rowcast_preload *preload, int number, rowcast_db **db)
{
    switch (number) {
    case 0: return rowcast_preload_add_task(preload, -1, "a", idle, NULL, ROWCAST_ON_WORKER);
    case 1: return rowcast_preload_add_task(preload, NAN, "a", idle, NULL, ROWCAST_ON_WORKER);
    case 2: return rowcast_preload_add_task(preload, 1, NULL, idle, NULL, ROWCAST_ON_WORKER);
    case 3: return rowcast_preload_add_task(preload, 1, "a", NULL, NULL, ROWCAST_ON_WORKER);
    case 4: return rowcast_preload_add_task(preload, 1, "a", idle, NULL, (rowcast_task_thread)7);
    case 5: return rowcast_preload_add_db(preload, 1, &game_schema, ".", NULL, NULL);
    case 6: return rowcast_preload_add_db(preload, -1, &game_schema, ".", NULL, db);
    case 7: return rowcast_preload_add_db(preload, 1, NULL, ".", NULL, db);
    case 8: return rowcast_preload_add_live(preload, 1, &game_schema, ".", NULL, NULL);
    case 9: return rowcast_preload_after(preload, "a");
    default: return ROWCAST_OK;
    }
}

START_TEST(preloads)
{
    rowcast_db *db;
    REFUSED(rowcast_preload_new(NULL, NULL));
    REFUSED(rowcast_preload_start(NULL));
    for (int number = 0; number < 10; number++) {
        rowcast_preload *preload;
        OK(rowcast_preload_new(NULL, &preload));
        REFUSED(misuse(NULL, number, &db));
        REFUSED(misuse(preload, number, &db));
        rowcast_preload_start(preload);
        REFUSED(rowcast_preload_start(preload));
        REFUSED(rowcast_preload_add_task(preload, 1, "late", idle, NULL, ROWCAST_ON_CALLER));
        while (rowcast_preload_poll(preload))
            rowcast_preload_wait(preload, 1000);
        rowcast_preload_free(preload);
    }
    ck_assert(!rowcast_preload_poll(NULL));
    rowcast_preload_wait(NULL, 0);
    rowcast_preload_cancel(NULL);
    rowcast_preload_free(NULL);
}
END_TEST

static void hear_path(rowcast_save *save, const char *path, void *user)
{
    (void)save, (void)path, (void)user;
}

static void misuse_open_save(rowcast_save *save)
{
    const rowcast_type *player = game_schema.saves[0];
    int64_t gold = 1;
    const rowcast_key *first = &(rowcast_key){.integer = 0};
    REFUSED(rowcast_save_set(save, game_schema.tables[0].type, first, 1, &gold));
    REFUSED(rowcast_save_set(save, player, NULL, 1, &gold));
    REFUSED(rowcast_save_set(save, player, first, 1, NULL));
    ck_assert_int_ne(rowcast_save_append(save, player, first, 1, &gold), ROWCAST_OK);
    ck_assert_int_ne(rowcast_save_remove(save, player, first, 1), ROWCAST_OK);
    ck_assert_int_ne(rowcast_save_remove(save, player, first, 0), ROWCAST_OK);
    ck_assert_int_ne(rowcast_save_set(save, player, &(rowcast_key){.integer = 99}, 1, &gold),
                     ROWCAST_OK);
    REFUSED(rowcast_save_commit(save));
    REFUSED(rowcast_save_rollback(save));
    REFUSED(rowcast_save_listen(save, NULL, hear_path, NULL));
    REFUSED(rowcast_save_listen(save, "gold", NULL, NULL));
    ck_assert_int_ne(rowcast_save_unlisten(save, "gold", hear_path, NULL), ROWCAST_OK);
}

START_TEST(saves)
{
    game_enter();
    rowcast_db *db = game_open();
    rowcast_save *save;
    const rowcast_type *player = game_schema.saves[0];
    REFUSED(rowcast_save_open(NULL, player, "a.db", db, NULL, &save, NULL));
    REFUSED(rowcast_save_open(&game_schema, NULL, "a.db", db, NULL, &save, NULL));
    REFUSED(game_player_open(NULL, db, NULL, &save, NULL));
    REFUSED(game_player_open("", db, NULL, &save, NULL));
    REFUSED(game_player_open("a.db", db, NULL, NULL, NULL));
    rowcast_schema other = game_schema;
    REFUSED(rowcast_save_open(&other, player, "a.db", db, NULL, &save, NULL));
    other.abi++;
    ck_assert_int_eq(rowcast_save_open(&other, player, "a.db", NULL, NULL, &save, NULL),
                     ROWCAST_ERROR_SCHEMA);

    misuse_open_save(NULL);
    REFUSED(rowcast_save_begin(NULL));
    REFUSED(rowcast_save_rebind(NULL, db, NULL));
    REFUSED(rowcast_save_flush(NULL, NULL));
    REFUSED(rowcast_save_status(NULL, NULL));
    REFUSED(rowcast_save_suspend(NULL, NULL));
    rowcast_save_resume(NULL);
    ck_assert(!rowcast_save_is_new(NULL) && !game_player_view(NULL));

    if (ROWCAST_WITH_SQLITE) {
        OK(game_player_open("a.db", db, NULL, &save, NULL));
        misuse_open_save(save);
        ck_assert_int_eq(game_player_view(save)->gold, 2000);
        OK(rowcast_save_close(save, NULL));
        OK(game_player_open("a.db", db, &(rowcast_save_options){.read_only = true}, &save, NULL));
        OK(rowcast_save_rebind(save, db, NULL));
        OK(rowcast_save_suspend(save, NULL));
        rowcast_save_resume(save);
        ck_assert_int_ne(game_player_set_gold(save, 1), ROWCAST_OK);
        OK(rowcast_save_close(save, NULL));
    }
    rowcast_close(db);
}
END_TEST

static void assert_is_nothing(rowcast_value value)
{
    int64_t integer;
    uint64_t natural;
    double real;
    ck_assert(!value.data && !rowcast_value_count(value) && !rowcast_value_text(value));
    ck_assert(!rowcast_value_int(value, &integer) && !rowcast_value_uint(value, &natural));
    ck_assert(!rowcast_value_real(value, &real) && !rowcast_value_target(value).data);
    ck_assert(!rowcast_value_part(value, 0).data && !rowcast_value_at(value, "amount").data);
}

START_TEST(reflection)
{
    game_enter();
    rowcast_db *db = game_open();
    rowcast_schema *schema;
    REFUSED(rowcast_schema_load(NULL, 1, NULL, &schema, NULL));
    REFUSED(rowcast_schema_load("{}", 2, NULL, NULL, NULL));
    const rowcast_type *rarity = rowcast_schema_type(&game_schema, "Rarity");
    ck_assert(!rowcast_schema_type(&game_schema, NULL) && !rowcast_schema_type(&game_schema, "No"));
    ck_assert(!rowcast_type_member(rarity, NULL) && !rowcast_type_member(rarity, "odd"));
    ck_assert(!rowcast_type_member(NULL, "rare") && !rowcast_type_field(rarity, NULL));

    const char *const one[] = {"1", "1"};
    assert_is_nothing(rowcast_db_find(db, "Nothing", one, 1));
    assert_is_nothing(rowcast_db_find(db, "Item", NULL, 1));
    assert_is_nothing(rowcast_db_find(db, "Item", one, 0));
    assert_is_nothing(rowcast_db_find(db, "Item", one, 2));
    assert_is_nothing(rowcast_db_find(db, "Item", (const char *const[]){NULL}, 1));
    rowcast_value absent = rowcast_db_find(db, "Item", (const char *const[]){"x"}, 1);
    ck_assert(absent.type && !absent.data);
    assert_is_nothing(rowcast_value_at(absent, "costs[gold]"));
    rowcast_value quest = rowcast_db_find(db, "Quest", one, 1);
    assert_is_nothing(rowcast_value_at(quest, "effect"));
    assert_is_nothing(rowcast_value_at(quest, "effect.type"));
    assert_is_nothing(rowcast_value_at(quest, "target.drops[9].item"));
    assert_is_nothing(rowcast_value_part(quest, 99));

    double real;
    ck_assert(!rowcast_value_real(rowcast_value_at(quest, "extra"), &real));
    ck_assert(!rowcast_value_real(quest, &real) && !rowcast_value_text(quest));
    ck_assert_str_eq(rowcast_value_text(rowcast_value_at(quest, "extra")), "[1]");
    ck_assert(!rowcast_value_text(rowcast_value_at(quest, "id")));
    rowcast_close(db);
}
END_TEST

START_TEST(untyped_trees)
{
    cJSON *tree;
    rowcast_untyped_index *index;
    REFUSED(rowcast_untyped_read(".", NULL, NULL, &tree, NULL));
    REFUSED(rowcast_untyped_read(".", "a.csv", NULL, NULL, NULL));
    REFUSED(rowcast_untyped_read_source(".", NULL, NULL, &tree, NULL));
    tree = cJSON_CreateArray();
    REFUSED(rowcast_untyped_index_new(NULL, "id", &index, NULL));
    REFUSED(rowcast_untyped_index_new(tree, NULL, &index, NULL));
    REFUSED(rowcast_untyped_index_new(tree, "id", NULL, NULL));
    REFUSED(rowcast_untyped_write(NULL, "a.json", NULL));
    REFUSED(rowcast_untyped_write(tree, NULL, NULL));
    cJSON_Delete(tree);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("arguments", opening, live_data, preloads, saves, reflection, untyped_trees);
}

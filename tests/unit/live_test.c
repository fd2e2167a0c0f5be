/* Reloading, mounting and listening, all on the calling thread. */

#include "unit/live_sample.h"

static const char *reload(rowcast_live *live, rowcast_status expected)
{
    rowcast_report *report;
    rowcast_status status = rowcast_live_reload(live, &report);
    const char *text = take_text(report);
    ck_assert_msg(status == expected, "status %d: %s", status, text);
    return text;
}

static void listen_to_all(rowcast_live *live, minutes *log)
{
    for (size_t i = 0; i < test_schema.table_count; i++)
        rowcast_live_listen(live, test_schema.tables[i].type->name, 0, take_minutes, log);
}

/** The names of the tables that a reload makes anew. */
static const char *remade_by_reload(rowcast_live *live)
{
    const rowcast_db *old = rowcast_live_acquire(live);
    reload(live, ROWCAST_OK);
    const rowcast_db *db = rowcast_live_acquire(live);
    minutes log = {""};
    for (size_t i = 0; i < test_schema.table_count; i++)
        if (db->tables[i] != old->tables[i])
            jot(&log, "%s;", test_schema.tables[i].type->name);
    rowcast_live_release(live, old);
    rowcast_live_release(live, db);
    return test_format("%s", log.text);
}

START_TEST(a_held_version_outlasts_reloads_and_the_close)
{
    rowcast_live *live = open_sample();
    const rowcast_db *old = rowcast_live_acquire(live);
    put("data/items.tsv", items_at(11));
    reload(live, ROWCAST_OK);
    const rowcast_db *db = rowcast_live_acquire(live);
    rowcast_live_close(live);
    ck_assert_int_eq(test_monster_get(old, "wolf")->drops.items[0].item->price, 10);
    rowcast_live_release(NULL, old);
    ck_assert_ptr_eq(test_monster_get(db, "wolf")->drops.items[0].item, test_item_get(db, 1));
    ck_assert_int_eq(test_item_by_name(db, "Sword")->price, 11);
    rowcast_live_release(NULL, db);
}
END_TEST

START_TEST(only_changed_tables_and_those_that_reach_them_are_made_again)
{
    rowcast_live *live = open_sample();
    ck_assert_str_eq(remade_by_reload(live), "");
    put("data/items.tsv", ITEMS);
    ck_assert_str_eq(remade_by_reload(live), "");
    put("data/rules.json", "{\"gold\": 11}");
    ck_assert_str_eq(remade_by_reload(live), "Rules;");
    put("data/monsters/wolf.json", "{}");
    ck_assert_str_eq(remade_by_reload(live), "Monster;Quest;Lair;");
    put("data/items.tsv", items_at(11));
    ck_assert_str_eq(remade_by_reload(live), "Item;Monster;Quest;Lair;");
    rowcast_live_close(live);
}
END_TEST

START_TEST(an_unchanged_file_is_not_parsed_again)
{
    rowcast_live *live = open_sample();
    const rowcast_db *old = rowcast_live_acquire(live);
    put("dlc/items.tsv", "id\tprice\n1\t99\n");
    ck_assert_int_eq(rowcast_live_mount(live, "dlc", NULL), ROWCAST_OK);
    const rowcast_db *db = rowcast_live_acquire(live);
    ck_assert_ptr_eq(test_item_get(db, 1)->name, test_item_get(old, 1)->name);
    ck_assert_int_eq(test_item_get(old, 1)->price, 10);
    ck_assert_int_eq(test_item_get(db, 1)->price, 99);
    rowcast_live_release(live, old);
    rowcast_live_release(live, db);
    rowcast_live_close(live);
}
END_TEST

START_TEST(an_edit_that_keeps_size_and_time_is_seen)
{
    rowcast_live *live = open_sample();
    for (int price = 11; price < 17; price++) {
        /* Both soon after the last look, and once the file's times have come to be trusted. */
        usleep(price % 2 ? 30000 : 0);
        reload(live, ROWCAST_OK);
        test_overwrite_keeping_time("data/items.tsv", 0, items_at(price), strlen(ITEMS));
        usleep(price % 3 ? 0 : 30000);
        reload(live, ROWCAST_OK);
        ck_assert_int_eq(price_of(live, 1), price);
    }
    rowcast_live_close(live);
}
END_TEST

START_TEST(a_fault_leaves_the_old_data_and_the_next_good_save_brings_every_edit)
{
    rowcast_live *live = open_sample();
    minutes log = {""};
    rowcast_live_listen(live, "Rules", 0, take_minutes, &log);
    put("data/rules.json", "{\"gold\": 11}");
    put("data/items.tsv", "id\tname\tprice\n1\tSword\t1x\n");
    ASSERT_CONTAINS(reload(live, ROWCAST_ERROR_DATA), "items.tsv:2:3: error: Item[1].price");
    ASSERT_CONTAINS(reload(live, ROWCAST_ERROR_DATA), "items.tsv:2:3: error: Item[1].price");
    put("data/items.tsv", "id\tname\n2\tShield\n");
    ASSERT_CONTAINS(reload(live, ROWCAST_ERROR_DATA), "data/monsters/wolf.json:1:");
    unlink("data/items.tsv");
    ASSERT_CONTAINS(reload(live, ROWCAST_ERROR_IO), "items.tsv");
    ASSERT_HEARD(log, "Rules failed;Rules failed;Rules failed;Rules failed;");
    ck_assert_int_eq(price_of(live, 1), 10);
    put("data/items.tsv", items_at(12));
    ck_assert_str_eq(reload(live, ROWCAST_OK), "");
    ASSERT_HEARD(log, "Rules ~;");
    ck_assert_int_eq(price_of(live, 1), 12);
    rowcast_live_close(live);
}
END_TEST

START_TEST(listeners_get_the_keys_of_their_own_table)
{
    rowcast_live *live = open_sample();
    minutes log = {""};
    listen_to_all(live, &log);
    put("data/items.tsv", "id\tname\tprice\n3\tBow\t5\n1\tSword\t11\n");
    ASSERT_CONTAINS(reload(live, ROWCAST_OK), "warning: Monster[wolf].trophy");
    ASSERT_HEARD(log, "Item +3 ~1 -2;Monster ~wolf;");
    put("data/items.tsv", ITEMS);
    put("data/monsters/bat.json", "{}");
    put("data/quests.tsv", "act\ttitle\ttarget\n1\tHunt\tbat\n2\tCave\tbat\n");
    put("data/tips.tsv", "text\ticon\nHide\t\nRun\trun.png\n");
    reload(live, ROWCAST_OK);
    ASSERT_HEARD(log, "Item +2 ~1 -3;Monster +bat ~wolf;Quest +2,Cave ~1,Hunt;Tip +;");
    unlink("data/monsters/wolf.json");
    put("data/lairs.json", "[]");
    put("data/items.tsv", "price\tid\tname\n20\t2\tShield\n10\t1\tSword\n");
    reload(live, ROWCAST_OK);
    ASSERT_HEARD(log, "Monster -wolf;Lair -wolf;");
    rowcast_live_close(live);
}
END_TEST

static void note_mounting(const rowcast_live_change *change, void *log)
{
    jot(log, "%s %s;", change->cause == ROWCAST_LIVE_MOUNT ? "on" : "off", change->package);
    const rowcast_db *db = rowcast_live_acquire(change->live);
    ck_assert_ptr_eq(db, change->new_db);
    rowcast_live_release(change->live, db);
}

START_TEST(higher_priorities_hear_of_a_mount_first_and_of_an_unmount_last)
{
    rowcast_live *live = open_sample();
    minutes log = {""};
    rowcast_live_listen(live, "Item", 0, take_minutes, &log);
    rowcast_live_listen(live, "Rules", 5, take_minutes, &log);
    rowcast_live_listen(live, NULL, 0, note_mounting, &log);
    put("dlc/items.tsv", "id\tname\n7\tSled\n");
    put("dlc/rules.json", "{\"gold\": 0}");
    ck_assert_int_eq(rowcast_live_mount(live, "dlc", NULL), ROWCAST_OK);
    ASSERT_HEARD(log, "Rules ~;Item +7;on dlc;");
    ck_assert_int_eq(rowcast_live_unmount(live, "./dlc/", NULL), ROWCAST_OK);
    ASSERT_HEARD(log, "off ./dlc/;Item -7;Rules ~;");
    rowcast_live_close(live);
}
END_TEST

START_TEST(a_manifests_package_goes_by_its_path_from_the_working_folder)
{
    enter_sample();
    put("etc/game.json", "{\"data\": \"../data\", \"packages\": [\"../dlc\"]}");
    put("dlc/items.tsv", "id\tprice\n1\t11\n");
    rowcast_live *live = open_live("etc/game.json", NULL);
    ck_assert_int_eq(price_of(live, 1), 11);
    ck_assert_int_eq(rowcast_live_mount(live, "dlc", NULL), ROWCAST_ERROR_ARGUMENT);
    ck_assert_int_eq(rowcast_live_unmount(live, "../dlc", NULL), ROWCAST_ERROR_ARGUMENT);
    ck_assert_int_eq(rowcast_live_unmount(live, "/dlc", NULL), ROWCAST_ERROR_ARGUMENT);
    ck_assert_int_eq(rowcast_live_unmount(live, "dlc", NULL), ROWCAST_OK);
    ck_assert_int_eq(price_of(live, 1), 10);
    rowcast_live_close(live);
}
END_TEST

START_TEST(a_package_is_the_same_by_any_path_and_after_its_folder_has_gone)
{
    rowcast_live *live = open_sample();
    char here[1024];
    ck_assert_ptr_nonnull(getcwd(here, sizeof here));
    const char *absolute = test_format("%s/dlc", here);
    put("dlc/items.tsv", "id\tprice\n1\t11\n");
    ck_assert_int_eq(rowcast_live_mount(live, absolute, NULL), ROWCAST_OK);
    ck_assert_int_eq(rowcast_live_mount(live, "dlc", NULL), ROWCAST_ERROR_ARGUMENT);
#ifndef _WIN32
    ck_assert_int_eq(symlink("dlc", "newest"), 0);
    ck_assert_int_eq(rowcast_live_mount(live, "newest", NULL), ROWCAST_ERROR_ARGUMENT);
#endif
    ck_assert_int_eq(rowcast_live_unmount(live, "dlc", NULL), ROWCAST_OK);
    ck_assert_int_eq(price_of(live, 1), 10);

    ck_assert_int_eq(rowcast_live_mount(live, "dlc", NULL), ROWCAST_OK);
    ck_assert_int_eq(rename("dlc", "gone"), 0);
    ck_assert_int_eq(rowcast_live_unmount(live, absolute, NULL), ROWCAST_OK);
    ck_assert_int_eq(price_of(live, 1), 10);
    rowcast_live_close(live);
}
END_TEST

START_TEST(a_large_tables_indexes_follow_each_small_patch)
{
    enter_sample();
    FILE *file = fopen("data/items.tsv", "ab");
    for (int i = 1; i <= 9000; i++)
        ck_assert_int_gt(fprintf(file, "%d\tItem %d\t%d\n", i * 100003, i, 100 + i % 7), 0);
    ck_assert_int_eq(fclose(file), 0);
    put("dlc/items.tsv", "id\tprice\n100003\t99\n");
    rowcast_live *live = open_live("data", NULL);
    ck_assert_int_eq(rowcast_live_mount(live, "dlc", NULL), ROWCAST_OK);

    put("dlc/items.tsv", "id\tname\n5\tItem 8000\n");
    ASSERT_CONTAINS(reload(live, ROWCAST_ERROR_DATA), "\"Item 8000\" is already used");
    put("dlc/items.tsv", "id\tname\t_delete\n5\tItem 2\t\n200006\t\ttrue\n300009\tBow\t\n");
    reload(live, ROWCAST_OK);
    const rowcast_db *db = rowcast_live_acquire(live);
    test_item_rows items = test_item_all(db);
    ck_assert_uint_eq(items.count, 9002);
    size_t wrong = 0;
    for (const test_item *each = items.items; items.count--; each++)
        wrong += test_item_get(db, each->id) != each || test_item_by_name(db, each->name) != each;
    ck_assert_uint_eq(wrong, 0);
    ck_assert(!test_item_get(db, 200006) && !test_item_by_name(db, "Item 3"));
    ck_assert_int_eq(test_item_by_name(db, "Item 2")->id, 5);
    ck_assert_uint_eq(test_item_by_price(db, 99).count, 0);
    rowcast_live_release(live, db);
    rowcast_live_close(live);
}
END_TEST

START_TEST(a_package_goes_on_or_off_only_if_the_result_is_sound)
{
    enter_sample();
    put("base/items.tsv", "id\tname\n7\tSled\n");
    put("extra/monsters/yeti.json", "{\"drops\": [{\"item\": 7}]}");
    put("bad/items.tsv", "id\t_delete\n1\ttrue\n");
    const char *packages[] = {"base"};
    rowcast_live *live =
        open_live("data", &(rowcast_options){.packages = packages, .package_count = 1});
    rowcast_report *report;
    ck_assert_int_eq(rowcast_live_mount(live, "bad", &report), ROWCAST_ERROR_DATA);
    ASSERT_CONTAINS(take_text(report), "no Item has the id \"1\"");
    ck_assert_int_ne(rowcast_live_mount(live, "nowhere", &report), ROWCAST_OK);
    ASSERT_CONTAINS(take_text(report), "nowhere");
    ck_assert_int_eq(rowcast_live_mount(live, "base/", &report), ROWCAST_ERROR_ARGUMENT);
    ASSERT_CONTAINS(take_text(report), "mounted already");
    ck_assert_int_eq(rowcast_live_unmount(live, "bad", &report), ROWCAST_ERROR_ARGUMENT);
    ASSERT_CONTAINS(take_text(report), "not mounted");

    ck_assert_int_eq(rowcast_live_mount(live, "extra", NULL), ROWCAST_OK);
    ck_assert_int_eq(rowcast_live_unmount(live, "base", NULL), ROWCAST_ERROR_DATA);
    reload(live, ROWCAST_OK);
    ck_assert_int_eq(price_of(live, 7), 0);
    ck_assert_int_eq(rename("extra", "gone"), 0);
    ck_assert_int_eq(rowcast_live_unmount(live, "extra", NULL), ROWCAST_OK);
    ck_assert_int_eq(rowcast_live_unmount(live, "base", NULL), ROWCAST_OK);
    reload(live, ROWCAST_OK);
    ck_assert_int_eq(price_of(live, 7), -1);
    rowcast_live_close(live);
}
END_TEST

START_TEST(a_manifest_is_read_again_and_keeps_the_mounts_on_top)
{
    enter_sample();
    put("game.json", "{\"data\": \"data\", \"packages\": [\"a\"]}");
    put("a/items.tsv", "id\tprice\n1\t1\n2\t1\n");
    put("b/items.tsv", "id\tprice\n1\t2\n2\t2\n");
    put("c/items.tsv", "id\tprice\n1\t3\n");
    rowcast_live *live = open_live("game.json", NULL);
    ck_assert_int_eq(rowcast_live_mount(live, "c", NULL), ROWCAST_OK);
    ck_assert_int_eq(price_of(live, 1) * 10 + price_of(live, 2), 31);
    put("game.json", "{\"data\": \"data\", \"packages\": [\"a\", \"b\"]}");
    reload(live, ROWCAST_OK);
    ck_assert_int_eq(price_of(live, 1) * 10 + price_of(live, 2), 32);

    put("data/items.tsv", "id\tname\tprice\tprice@de\n1\tSword\t\t\n2\tb\t\t\n3\tc\t5\t6\n");
    reload(live, ROWCAST_OK);
    ck_assert_int_eq(price_of(live, 3), 5);
    put("game.json", "{\"data\": \"data\", \"variant\": \"de\"}");
    ck_assert_str_eq(reload(live, ROWCAST_OK), "");
    ck_assert_int_eq(price_of(live, 3), 6);
    ck_assert_str_eq(reload(live, ROWCAST_OK), "");
    rowcast_live_close(live);
}
END_TEST

static void note_node(const rowcast_live_change *change, void *log)
{
    jot(log, "%s: %s -> %s;", change->name, change->old_node ? change->old_node->valuestring : "",
        change->new_node ? change->new_node->valuestring : "");
}

START_TEST(a_listener_hears_when_its_node_of_the_index_tree_changes)
{
    rowcast_live *live = open_sample();
    minutes log = {""};
    rowcast_live_listen(live, "wolf/model", 0, note_node, &log);
    rowcast_live_listen(live, "/Item", 0, note_node, &log);
    put("data/indexes.json", "{\"art\": \"art/art.json\"}");
    put("data/art/art.json", "{}");
    reload(live, ROWCAST_OK);
    put("data/art/art.json", "{\"wolf\": {\"model\": \"a\"}, \"Item\": \"b\"}");
    reload(live, ROWCAST_OK);
    ASSERT_HEARD(log, "wolf/model:  -> a;/Item:  -> b;");
    put("data/art/art.json", "{\"wolf\": {\"model\": \"c\", \"size\": 2}, \"Item\": \"b\"}");
    reload(live, ROWCAST_OK);
    ASSERT_HEARD(log, "wolf/model: a -> c;");
    rowcast_live_close(live);
}
END_TEST

static void meddle(const rowcast_live_change *change, void *log)
{
    rowcast_live *live = change->live;
    ck_assert_int_eq(rowcast_live_unlisten(live, NULL, meddle, log), ROWCAST_OK);
    ck_assert_int_eq(rowcast_live_unlisten(live, NULL, meddle, log), ROWCAST_ERROR_NOT_FOUND);
    ck_assert_int_eq(rowcast_live_unlisten(live, "Item", take_minutes, log), ROWCAST_OK);
    ck_assert_int_eq(rowcast_live_listen(live, "Rules", -1, take_minutes, log), ROWCAST_OK);
    ck_assert_int_eq(rowcast_live_reload(live, NULL), ROWCAST_ERROR_ARGUMENT);
    ck_assert(!rowcast_live_poll(live));
    jot(log, "meddled;");
}

static void close_it(const rowcast_live_change *change, void *log)
{
    rowcast_live_close(change->live);
    jot(log, "closed;");
}

START_TEST(a_listener_may_unlisten_listen_and_close)
{
    rowcast_live *live = open_sample();
    minutes log = {""};
    rowcast_live_listen(live, NULL, 1, meddle, &log);
    rowcast_live_listen(live, "Item", 0, take_minutes, &log);
    for (int round = 1; round <= 3; round++) {
        if (round == 3)
            rowcast_live_listen(live, NULL, 0, close_it, &log);
        put("data/items.tsv", items_at(round));
        put("data/rules.json", test_format("{\"gold\": %d}", round));
        reload(live, ROWCAST_OK);
    }
    ASSERT_HEARD(log, "meddled;Rules ~;closed;");
}
END_TEST

START_TEST(a_file_check_follows_the_files_and_the_packages)
{
    rowcast_live *live = open_sample();
    put("data/icons/run.png", "a larger picture");
    reload(live, ROWCAST_OK);
    unlink("data/icons/run.png");
    ASSERT_CONTAINS(reload(live, ROWCAST_ERROR_DATA), "run.png");
    put("art/icons/run.png", "png");
    ck_assert_int_eq(rowcast_live_mount(live, "art", NULL), ROWCAST_OK);
    ck_assert_int_eq(rowcast_live_unmount(live, "art", NULL), ROWCAST_ERROR_DATA);
    rowcast_live_close(live);
}
END_TEST

static void limit_prices(const rowcast_db *db, rowcast_rules *rules, void *user)
{
    (void)user;
    if (test_item_get(db, 2)->price > test_rules_get(db)->gold * 2)
        rowcast_rules_report(rules, ROWCAST_ERROR, test_item_get(db, 2), "price", "too dear");
}

START_TEST(rules_judge_each_version_and_know_the_lines_of_shared_tables)
{
    enter_sample();
    rowcast_live *live = open_live("data", &(rowcast_options){.rules = limit_prices});
    put("data/rules.json", "{\"gold\": 9}");
    ck_assert_str_eq(reload(live, ROWCAST_ERROR_DATA),
                     "data/items.tsv:3:3: error: Item[2].price: too dear\n");
    rowcast_live_close(live);
}
END_TEST

START_TEST(strict_refuses_an_edit_that_draws_a_warning)
{
    enter_sample();
    rowcast_live *live = open_live("data", &(rowcast_options){.strict = true, .lazy = true});
    put("data/rules.json", "{\"gold\": 9, \"silver\": 1}");
    ASSERT_CONTAINS(reload(live, ROWCAST_ERROR_DATA), "silver");
    ASSERT_CONTAINS(reload(live, ROWCAST_ERROR_DATA), "silver");
    rowcast_live_close(live);
}
END_TEST

START_TEST(any_allocation_may_fail_and_a_change_is_still_all_or_nothing)
{
    enter_sample();
    put("dlc/items.tsv", "id\tprice\tnote\n2\t99\t\n");
    test_allocator allocator = {.failed = true};
    for (size_t fail_at = 1; allocator.failed; fail_at += 1 + fail_at / 100) {
        put("data/items.tsv", ITEMS);
        test_allocator_init(&allocator, fail_at);
        rowcast_options options = {.allocator = &allocator.hooks, .threads = 1};
        rowcast_live *live;
        minutes log = {""};
        if (rowcast_live_open(&test_schema, "data", &options, &live, NULL) == ROWCAST_OK) {
            rowcast_live_listen(live, "Item", 0, take_minutes, &log);
            put("data/items.tsv", items_at(11));
            bool mounted = rowcast_live_mount(live, "dlc", NULL) == ROWCAST_OK;
            ck_assert_int_eq(price_of(live, 1) + price_of(live, 2), mounted ? 11 + 99 : 10 + 20);
            if (rowcast_live_reload(live, NULL) != ROWCAST_OK)
                reload(live, ROWCAST_OK);
            ck_assert_int_eq(price_of(live, 1) + price_of(live, 2), mounted ? 11 + 99 : 11 + 20);
            rowcast_live_close(live);
        }
        ck_assert_uint_eq(allocator.blocks, 0);
    }
}
END_TEST

START_TEST(wrong_calls_are_refused)
{
    enter_sample();
    rowcast_live *live = (rowcast_live *)&live;
    ck_assert_int_eq(rowcast_live_open(NULL, "data", NULL, &live, NULL), ROWCAST_ERROR_ARGUMENT);
    ck_assert_ptr_null(live);
    ck_assert_int_eq(rowcast_live_open(&test_schema, ".", NULL, NULL, NULL),
                     ROWCAST_ERROR_ARGUMENT);
    ck_assert_int_ne(rowcast_live_open(&test_schema, "nowhere", NULL, &live, NULL), ROWCAST_OK);
    ck_assert_int_eq(rowcast_live_reload(NULL, NULL), ROWCAST_ERROR_ARGUMENT);
    ck_assert_ptr_null(rowcast_live_acquire(NULL));
    live = open_live("data", NULL);
    ck_assert_int_eq(rowcast_live_mount(live, NULL, NULL), ROWCAST_ERROR_ARGUMENT);
    ck_assert_int_eq(rowcast_live_listen(live, "Item", 0, NULL, NULL), ROWCAST_ERROR_ARGUMENT);
    ck_assert(!rowcast_live_poll(live));
    rowcast_live_close(live);
    rowcast_live_close(NULL);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "live", a_held_version_outlasts_reloads_and_the_close,
        only_changed_tables_and_those_that_reach_them_are_made_again,
        an_unchanged_file_is_not_parsed_again, an_edit_that_keeps_size_and_time_is_seen,
        a_fault_leaves_the_old_data_and_the_next_good_save_brings_every_edit,
        listeners_get_the_keys_of_their_own_table,
        higher_priorities_hear_of_a_mount_first_and_of_an_unmount_last,
        a_manifests_package_goes_by_its_path_from_the_working_folder,
        a_package_is_the_same_by_any_path_and_after_its_folder_has_gone,
        a_large_tables_indexes_follow_each_small_patch,
        a_package_goes_on_or_off_only_if_the_result_is_sound,
        a_manifest_is_read_again_and_keeps_the_mounts_on_top,
        a_listener_hears_when_its_node_of_the_index_tree_changes,
        a_listener_may_unlisten_listen_and_close, a_file_check_follows_the_files_and_the_packages,
        rules_judge_each_version_and_know_the_lines_of_shared_tables,
        strict_refuses_an_edit_that_draws_a_warning,
        any_allocation_may_fail_and_a_change_is_still_all_or_nothing, wrong_calls_are_refused);
}

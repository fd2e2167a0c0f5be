/* Live data among threads: the watcher, against the ways that files get saved, and readers. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>

#include "base/platform.h"
#include "unit/live_sample.h"

static minutes heard;

static rowcast_live *watch(rowcast_live *live)
{
    heard.text[0] = '\0';
    rowcast_live_listen(live, "Item", 0, take_minutes, &heard);
    ck_assert_int_eq(rowcast_live_watch(live), ROWCAST_OK);
    return live;
}

static void poll_once(rowcast_live *live)
{
    ck_assert_msg(rowcast_live_wait(live, 20000), "the watcher found nothing");
    ck_assert(rowcast_live_poll(live));
}

/** A slow machine may pause between two steps of a save, and then both are published. */
static void poll_until_price(rowcast_live *live, int price)
{
    while (price_of(live, 1) != price)
        poll_once(live);
}

static void move(const char *from, const char *to)
{
    ck_assert_int_eq(rename(from, to), 0);
}

START_TEST(nothing_is_published_before_a_poll)
{
    rowcast_live *live = watch(open_sample());
    put("data/items.tsv", items_at(11));
    ck_assert(rowcast_live_wait(live, 20000));
    ck_assert_int_eq(price_of(live, 1), 10);
    ASSERT_HEARD(heard, "");
    ck_assert(rowcast_live_poll(live));
    ASSERT_HEARD(heard, "Item ~1;");
    ck_assert(!rowcast_live_poll(live));
    rowcast_live_close(live);
}
END_TEST

START_TEST(an_edit_from_before_the_watch_is_picked_up)
{
    rowcast_live *live = open_sample();
    put("data/items.tsv", items_at(11));
    poll_until_price(watch(live), 11);
    rowcast_live_close(live);
}
END_TEST

START_TEST(saves_by_rename_are_seen_time_after_time)
{
    rowcast_live *live = watch(open_sample());
    for (int price = 11; price < 14; price++) {
        put("data/A1B2C3", items_at(price));
        if (price % 2)
            move("data/items.tsv", "data/items.tsv~");
        move("data/A1B2C3", "data/items.tsv");
        unlink("data/items.tsv~");
        poll_until_price(live, price);
    }
    rowcast_live_close(live);
}
END_TEST

#ifdef __linux__
/** Writes a line at a time, and pauses for longer than writes take to settle. */
static void write_slowly(rowcast_live *live, const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    while (*text) {
        ck_assert(!rowcast_live_wait(live, 150));
        text += fwrite(text, 1, strcspn(text, "\n") + 1, file);
        ck_assert_int_eq(fflush(file), 0);
    }
    ck_assert_int_eq(fclose(file), 0);
}
#endif

START_TEST(a_file_that_is_still_open_is_not_published)
{
    rowcast_live *live = watch(open_sample());
#ifdef __linux__
    write_slowly(live, "data/items.tsv", items_at(11));
    poll_once(live);
    ASSERT_HEARD(heard, "Item ~1;");
    rowcast_live_listen(live, "Monster", 0, take_minutes, &heard);
    write_slowly(live, "data/monsters/bat.json", "{\n}\n");
    poll_once(live);
    ASSERT_HEARD(heard, "Monster +bat;");
#endif
    rowcast_live_close(live);
}
END_TEST

START_TEST(lock_files_and_saves_of_the_same_bytes_are_no_news)
{
    rowcast_live *live = watch(open_sample());
    put("data/monsters/~$wolf.json", "lock");
    put("data/monsters/.~lock.wolf.json#", "lock");
    put("data/monsters/notes.md", "");
    put("data/new.tmp", ITEMS);
    move("data/new.tmp", "data/items.tsv");
    ck_assert(!rowcast_live_wait(live, 400));
    rowcast_live_close(live);
}
END_TEST

static void keep_report(const rowcast_live_change *change, void *text)
{
    *(const char **)text = test_report_text(change->report);
}

START_TEST(a_fault_is_told_once_and_the_next_good_save_is_picked_up)
{
    rowcast_live *live = watch(open_sample());
    const char *report = "";
    rowcast_live_listen(live, NULL, 0, keep_report, &report);
    put("data/items.tsv", "id\tname\tprice\n1\tSword\t1x\n2\tShield\t20\n");
    poll_once(live);
    ASSERT_CONTAINS(report, "items.tsv:2:3: error");
    put("data/monsters/notes.md", "");
    ck_assert(!rowcast_live_wait(live, 300));
    unlink("data/items.tsv");
    poll_once(live);
    ASSERT_CONTAINS(report, "no such file");
    put("data/items.tsv", items_at(11));
    poll_once(live);
    ASSERT_HEARD(heard, "Item failed;Item failed;Item ~1;");
    rowcast_live_close(live);
}
END_TEST

START_TEST(a_checkout_of_hundreds_of_files_arrives_whole)
{
    rowcast_live *live = watch(open_sample());
    for (int i = 0; i < 400; i++)
        put(test_format("data/monsters/m%d.json", i), "{\"drops\": [{\"item\": 3}]}");
    unlink("data/items.tsv");
    put("data/items.tsv", test_format("%s3\tBow\t1\n", items_at(11)));
    poll_until_price(live, 11);
    const rowcast_db *db = rowcast_live_acquire(live);
    ck_assert_uint_eq(test_monster_all(db).count, 401);
    rowcast_live_release(live, db);
    rowcast_live_close(live);
}
END_TEST

START_TEST(a_folder_may_be_swapped_removed_or_reached_by_a_link_that_moves)
{
    enter_sample();
    ck_assert_int_eq(symlink("data", "current"), 0);
    rowcast_live *live = watch(open_live("current", NULL));
    write_sample("next");
    put("next/items.tsv", items_at(11));
    move("data", "old");
    poll_once(live);
    ASSERT_HEARD(heard, "Item failed;");
    move("next", "data");
    poll_until_price(live, 11);

    ck_assert_int_eq(symlink("old", "link"), 0);
    move("link", "current");
    poll_until_price(live, 10);
    put("old/items.tsv", items_at(12));
    poll_until_price(live, 12);
    rowcast_live_close(live);
}
END_TEST

START_TEST(a_package_is_watched_while_it_is_mounted)
{
    rowcast_live *live = watch(open_sample());
    put("dlc/readme.md", "");
    ck_assert_int_eq(rowcast_live_mount(live, "dlc", NULL), ROWCAST_OK);
    put("dlc/items.tsv", "id\tprice\n1\t11\n");
    poll_until_price(live, 11);
    put("dlc/items.tsv", "id\tprice\n1\t12\n");
    ck_assert(rowcast_live_wait(live, 20000));
    /* What waits for a poll has the package in it, and must not come back. */
    ck_assert_int_eq(rowcast_live_unmount(live, "dlc", NULL), ROWCAST_OK);
    put("dlc/items.tsv", "id\tprice\n1\t13\n");
    ck_assert(!rowcast_live_wait(live, 300));
    ck_assert_int_eq(price_of(live, 1), 10);
    rowcast_live_close(live);
}
END_TEST

START_TEST(a_file_that_replaces_a_refused_link_is_picked_up)
{
#ifdef __linux__
    rowcast_live *live = watch(open_sample());
    put("dlc/readme.md", "");
    put("outside.tsv", "id\tprice\n1\t11\n");
    ck_assert_int_eq(rowcast_live_mount(live, "dlc", NULL), ROWCAST_OK);
    ck_assert_int_eq(symlink("../outside.tsv", "dlc/items.tsv"), 0);
    poll_once(live);
    ASSERT_HEARD(heard, "Item failed;");
    move("outside.tsv", "dlc/items.tsv");
    poll_until_price(live, 11);
    rowcast_live_close(live);
#endif
}
END_TEST

START_TEST(a_failed_mount_does_not_swallow_an_edit)
{
    rowcast_live *live = watch(open_sample());
    put("bad/items.tsv", "id\tprice\n1\tx\n");
    put("data/items.tsv", items_at(11));
    ck_assert_int_eq(rowcast_live_mount(live, "bad", NULL), ROWCAST_ERROR_DATA);
    poll_until_price(live, 11);
    rowcast_live_close(live);
}
END_TEST

/* The game's own file system --------------------------------------------------------------- */

/** So many reads of the items are followed at once by an edit. -1 makes them fail. */
static atomic_int edits_to_come;
static atomic_int sword_price;

static rowcast_status read_and_edit(void *user, void *file, uint64_t offset, void *into,
                                    size_t size)
{
    rowcast_status status = rc_os_files.read(user, file, offset, into, size);
    if (size < 20 || memcmp(into, "id\tname", 7) != 0 || !edits_to_come)
        return status;
    if (edits_to_come < 0)
        return ROWCAST_ERROR_IO;
    edits_to_come--;
    put("data/items.tsv", items_at(++sword_price));
    return status;
}

/** Set, it makes the next opening of a file take two seconds. */
static atomic_bool stalls;

/** With the system's own function here, the hooks would count as the system's files. */
static rowcast_status open_file(void *user, const char *path, void **file, uint64_t *size)
{
    if (stalls) {
        sleep(2);
        stalls = false;
    }
    return rc_os_files.open(user, path, file, size);
}

static rowcast_live *open_through_hooks(void)
{
    enter_sample();
    edits_to_come = 0;
    sword_price = 10;
    rowcast_files hooks = rc_os_files;
    hooks.open = open_file;
    hooks.read = read_and_edit;
    return open_live("data", &(rowcast_options){.files = &hooks});
}

START_TEST(a_reload_publishes_no_file_that_changed_as_it_was_read)
{
    rowcast_live *live = open_through_hooks();
    put("data/items.tsv", items_at(1));
    edits_to_come = 2;
    ck_assert_int_eq(rowcast_live_reload(live, NULL), ROWCAST_OK);
    ck_assert_int_eq(price_of(live, 1), 12);

    put("data/items.tsv", items_at(1));
    edits_to_come = 50;
    rowcast_report *report;
    ck_assert_int_eq(rowcast_live_reload(live, &report), ROWCAST_ERROR_IO);
    ASSERT_CONTAINS(take_text(report), "items.tsv: error: the file kept changing");
    ck_assert_int_eq(price_of(live, 1), 12);
    rowcast_live_close(live);
}
END_TEST

START_TEST(a_custom_file_system_is_polled_until_its_writes_settle)
{
    rowcast_live *live = open_through_hooks();
    put("data/items.tsv", items_at(1));
    edits_to_come = 3;
    poll_once(watch(live));
    ck_assert_int_eq(price_of(live, 1), 13);
    put("data/items.tsv", items_at(14));
    poll_until_price(live, 14);
    rowcast_live_close(live);
}
END_TEST

START_TEST(a_stall_during_one_look_does_not_put_off_the_next)
{
    rowcast_live *live = open_through_hooks();
    stalls = true;
    watch(live);
    while (stalls)
        ck_assert(!rowcast_live_wait(live, 50));
    /* By now that look is over. */
    ck_assert(!rowcast_live_wait(live, 100));
    put("data/items.tsv", items_at(14));
    poll_until_price(live, 14);
    rowcast_live_close(live);
}
END_TEST

START_TEST(a_file_that_cannot_be_read_is_told_of_and_tried_again)
{
    rowcast_live *live = open_through_hooks();
    edits_to_come = -1;
    poll_once(watch(live));
    ASSERT_HEARD(heard, "Item failed;");
    edits_to_come = 0;
    poll_once(live);
    ASSERT_HEARD(heard, "");
    rowcast_live_close(live);
}
END_TEST

/* Readers ---------------------------------------------------------------------------------- */

static atomic_bool done;
static atomic_int torn_versions;

static void *read_versions(void *live)
{
    for (int newest = 0, rounds = 0; !done; rounds++) {
        const rowcast_db *db = rowcast_live_acquire(live);
        int gold = test_rules_get(db)->gold;
        if (rounds % 8 == 0)
            usleep(1000);
        const test_item *sword = test_quest_all(db).items->target->drops.items[0].item;
        if (sword->price != gold || sword != test_item_by_name(db, "Sword") || gold < newest)
            torn_versions++;
        newest = gold;
        rowcast_live_release(live, db);
    }
    return NULL;
}

static void reload_with(rowcast_live *live, int price)
{
    /* Some file systems wait for the disk when a file is written over. */
    unlink("data/items.tsv");
    unlink("data/rules.json");
    put("data/items.tsv", items_at(price));
    put("data/rules.json", test_format("{\"gold\": %d}", price));
    ck_assert_int_eq(rowcast_live_reload(live, NULL), ROWCAST_OK);
}

START_TEST(eight_readers_see_whole_versions_through_a_thousand_reloads_in_flat_memory)
{
    enter_sample();
    test_allocator allocator;
    test_allocator_init(&allocator, 0);
    rowcast_live *live = open_live("data", &(rowcast_options){.allocator = &allocator.hooks});
    reload_with(live, 1000);
    size_t blocks = allocator.blocks;
    size_t bytes = allocator.bytes;
    pthread_t readers[8];
    done = false;
    for (size_t i = 0; i < 8; i++)
        ck_assert_int_eq(pthread_create(&readers[i], NULL, read_versions, live), 0);
    for (int price = 1001; price <= 2000; price++)
        reload_with(live, price);
    done = true;
    for (size_t i = 0; i < 8; i++)
        pthread_join(readers[i], NULL);
    ck_assert_int_eq(torn_versions, 0);
    ck_assert_uint_le(allocator.blocks, blocks);
    ck_assert_uint_le(allocator.bytes, bytes + bytes / 10);
    rowcast_live_close(live);
    ck_assert_uint_eq(allocator.blocks, 0);
}
END_TEST

static void *acquire_often(void *live)
{
    for (int i = 0; i < 150000; i++)
        rowcast_live_release(live, rowcast_live_acquire(live));
    return NULL;
}

START_TEST(a_version_that_was_taken_very_often_is_still_freed_by_its_last_holder)
{
    enter_sample();
    test_allocator allocator;
    test_allocator_init(&allocator, 0);
    rowcast_live *live = open_live("data", &(rowcast_options){.allocator = &allocator.hooks});
    const rowcast_db *db = rowcast_live_acquire(live);
    pthread_t other;
    ck_assert_int_eq(pthread_create(&other, NULL, acquire_often, live), 0);
    acquire_often(live);
    pthread_join(other, NULL);
    rowcast_live_close(live);
    ck_assert_str_eq(test_item_get(db, 1)->name, "Sword");
    rowcast_live_release(NULL, db);
    ck_assert_uint_eq(allocator.blocks, 0);
}
END_TEST

START_TEST(the_watcher_may_be_overtaken_closed_or_short_of_memory_at_any_moment)
{
    enter_sample();
    put("dlc/tips.tsv", "text\nHide\n");
    for (int round = 0; round < 8; round++) {
        test_allocator allocator;
        test_allocator_init(&allocator, 0);
        rowcast_live *live = open_live("data", &(rowcast_options){.allocator = &allocator.hooks});
        put("data/items.tsv", items_at(20 + round));
        if (round % 2)
            allocator.fail_at = allocator.calls + 5 + (size_t)(round * round * 3);
        if (rowcast_live_watch(live) == ROWCAST_OK && round % 2)
            poll_until_price(live, 20 + round);
        else
            usleep((unsigned)round * 12000);
        if (round % 4 == 2) {
            ck_assert_int_eq(rowcast_live_mount(live, "dlc", NULL), ROWCAST_OK);
            ck_assert_int_eq(price_of(live, 1), 20 + round);
        }
        rowcast_live_close(live);
        ck_assert_uint_eq(allocator.blocks, 0);
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "live_watch", nothing_is_published_before_a_poll,
        an_edit_from_before_the_watch_is_picked_up, saves_by_rename_are_seen_time_after_time,
        a_file_that_is_still_open_is_not_published,
        lock_files_and_saves_of_the_same_bytes_are_no_news,
        a_fault_is_told_once_and_the_next_good_save_is_picked_up,
        a_checkout_of_hundreds_of_files_arrives_whole,
        a_folder_may_be_swapped_removed_or_reached_by_a_link_that_moves,
        a_package_is_watched_while_it_is_mounted, a_failed_mount_does_not_swallow_an_edit,
        a_file_that_replaces_a_refused_link_is_picked_up,
        a_reload_publishes_no_file_that_changed_as_it_was_read,
        a_custom_file_system_is_polled_until_its_writes_settle,
        a_stall_during_one_look_does_not_put_off_the_next,
        a_file_that_cannot_be_read_is_told_of_and_tried_again,
        eight_readers_see_whole_versions_through_a_thousand_reloads_in_flat_memory,
        a_version_that_was_taken_very_often_is_still_freed_by_its_last_holder,
        the_watcher_may_be_overtaken_closed_or_short_of_memory_at_any_moment);
}

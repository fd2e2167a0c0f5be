/* Live data under random edits, mounts and unmounts, beside fresh opens of the same files. */
#include "unit/live_sample.h"

static const char *dump(const rowcast_db *db)
{
    minutes all = {""};
    for (size_t i = 0; i < test_schema.table_count; i++) {
        for (size_t row = 0; row < db->tables[i]->count; row++) {
            char json[256];
            rowcast_value record = rowcast_db_record(db, test_schema.tables[i].type->name, row);
            ck_assert_uint_lt(rowcast_value_json(record, json, sizeof json), sizeof json);
            jot(&all, "%s\n", json);
        }
    }
    test_monster_rows monsters = test_monster_all(db);
    for (const test_monster *each = monsters.items; monsters.count--; each++) {
        for (size_t i = 0; i < each->drops.count; i++)
            ck_assert_ptr_eq(each->drops.items[i].item,
                             test_item_by_name(db, each->drops.items[i].item->name));
        ck_assert(!each->trophy || each->trophy == test_item_get(db, each->trophy->id));
    }
    for (int32_t id = 1; id <= 3; id++) {
        size_t count = test_monster_by_trophy(db, id).count;
        ck_assert(!count || test_item_get(db, id));
        jot(&all, "%zu\n", count);
    }
    const test_monster *target = test_quest_all(db).items->target;
    ck_assert_ptr_eq(target, test_monster_get(db, target->id));
    const test_lair *lair = test_lair_get(db, "wolf");
    const test_item *sword = test_item_get(db, 1);
    ck_assert(lair->owner == target && lair->next == lair && lair->loot == sword);
    ck_assert(lair->hoard.items->value.item == sword && lair->secret->item == sword);
    ck_assert_ptr_eq(lair->events.items->fight->quarry, target);
    ck_assert_uint_eq(test_lair_by_loot(db, 1).count, 1);
    return test_format("%s", all.text);
}

/** A file and one of its versions, or NULL to delete it. */
static const char *const edits[][2] = {
    {"data/items.tsv", ITEMS},
    {"data/items.tsv", "id\tname\tprice\n2\tShield\t7\n1\tSword\t8\n"},
    {"data/items.tsv", "id\tname\tnote\n1\tSword\todd\n3\tBow\t\n"},
    {"data/items.tsv", "id\tname\n1\tSword\n1\tTwin\n"},
    {"data/monsters/ant.json", "{\"_base\": \"wolf\", \"legs\": 6}"},
    {"data/monsters/ant.json", NULL},
    {"data/monsters/bat.json", "{\"drops\": [{\"item\": 1, \"count\": 2}], \"wings\": 2}"},
    {"data/monsters/bat.json", NULL},
    {"data/monsters/wolf.json", "{\"drops\": [{\"item\": 1}], \"trophy\": 3}"},
    {"data/monsters/wolf.json", "{\"drops\": [{\"item\": 1}], \"trophy\": 2, \"fur\": 1}"},
    {"data/rules.json", "{\"gold\": 1}"},
    {"data/rules.json", "{\"gold\": 2, \"silver\": 3}"},
    {"data/icons/run.png", "png"},
    {"a/icons/run.png", "png"},
    {"a/items.tsv", "id\tprice\n1\t50\n"},
    {"a/items.tsv", "id\t_delete\n2\ttrue\n"},
    {"a/items.tsv", NULL},
    {"b/monsters/wolf.json", "{\"drops.add\": [{\"item\": 1, \"count\": 9}]}"},
    {"b/monsters/wolf.json", "{\"_clear\": \"trophy\"}"},
    {"b/Item.json", "[{\"id\": 3, \"name\": \"Sling\"}]"},
    {"b/Item.json", NULL},
    {"b/lairs.json", "[{\"owner\": \"wolf\", \"names.add\": [\"Pit\"]}]"},
    {"data/items.tsv", "id\tname\n1\tBlade\n2\tShield\n"},
    {"b/tips.tsv", "text\nHide\n"},
    {"data/rules.json", "{\"gold\": "},
    {"data/monsters/bat.json", "{"},
    {"data/icons/run.png", NULL},
    {"a/items.tsv", "id\tprice\n1\tx\n"},
};

#define EDIT_COUNT (sizeof edits / sizeof *edits)

typedef struct game {
    rowcast_live *live;
    test_random random;
    const char *mounted[2];
    size_t mounted_count;
} game;

/** Edits some files, and then reloads, mounts or unmounts. Returns whether that gave a version. */
static bool play_round(game *self)
{
    for (uint64_t count = test_random_below(&self->random, 3); count--;) {
        const char *const *edit = edits[test_random_below(&self->random, EDIT_COUNT)];
        edit[1] ? put(edit[0], edit[1]) : (void)unlink(edit[0]);
    }
    const char *package = test_random_below(&self->random, 2) ? "a" : "b";
    bool toggles = test_random_below(&self->random, 3) == 0;
    const char *packages[3];
    rowcast_options options = {.packages = packages};
    for (size_t i = 0; i < self->mounted_count; i++)
        if (!toggles || *self->mounted[i] != *package)
            packages[options.package_count++] = self->mounted[i];
    bool mounts = toggles && options.package_count == self->mounted_count;
    if (mounts)
        packages[options.package_count++] = package;

    rowcast_db *fresh;
    rowcast_report *expected;
    rowcast_report *report;
    const rowcast_db *old = rowcast_live_acquire(self->live);
    const char *old_records = dump(old);
    rowcast_status status = rowcast_open(&test_schema, "data", &options, &fresh, &expected);
    ck_assert_int_eq(status, mounts    ? rowcast_live_mount(self->live, package, &report)
                             : toggles ? rowcast_live_unmount(self->live, package, &report)
                                       : rowcast_live_reload(self->live, &report));
    ck_assert_str_eq(take_text(report), take_text(expected));
    ck_assert_str_eq(dump(old), old_records);
    const rowcast_db *db = rowcast_live_acquire(self->live);
    if (fresh) {
        ck_assert_str_eq(dump(db), dump(fresh));
        self->mounted_count = options.package_count;
        memcpy(self->mounted, packages, self->mounted_count * sizeof *packages);
    } else {
        ck_assert_ptr_eq(db, old);
    }
    rowcast_live_release(self->live, db);
    rowcast_live_release(self->live, old);
    rowcast_close(fresh);
    return status == ROWCAST_OK;
}

/** Goes back to the sample, with no package mounted. */
static void start_again(game *self)
{
    for (size_t i = 0; i < EDIT_COUNT; i++)
        unlink(edits[i][0]);
    write_sample("data");
    while (self->mounted_count)
        ck_assert_int_eq(
            rowcast_live_unmount(self->live, self->mounted[--self->mounted_count], NULL),
            ROWCAST_OK);
    ck_assert_int_eq(rowcast_live_reload(self->live, NULL), ROWCAST_OK);
}

static game new_game(const rowcast_options *options)
{
    enter_sample();
    put("a/readme.md", "");
    put("b/readme.md", "");
    return (game){open_live("data", options), .random = {6}};
}

START_TEST(a_change_gives_what_an_open_would_or_keeps_the_old_version)
{
    game self = new_game(NULL);
    int successes = 0;
    for (int round = 0; round < 400; round++)
        successes += play_round(&self);
    ck_assert(successes > 60 && successes < 340);
    rowcast_live_close(self.live);
}
END_TEST

START_TEST(the_same_edits_again_take_no_more_memory)
{
    test_allocator allocator;
    test_allocator_init(&allocator, 0);
    game self = new_game(&(rowcast_options){.allocator = &allocator.hooks});
    size_t bytes[6];
    size_t blocks[6];
    for (size_t pass = 0; pass < sizeof bytes / sizeof *bytes; pass++) {
        self.random = (test_random){7};
        for (int round = 0; round < 60; round++)
            play_round(&self);
        start_again(&self);
        bytes[pass] = allocator.bytes;
        blocks[pass] = allocator.blocks;
    }
    ck_assert_uint_le(blocks[5], blocks[1]);
    /* malloc may give a block 16 bytes more one time than another. */
    ck_assert_uint_le(bytes[5], bytes[1] + 16 * blocks[1]);
    rowcast_live_close(self.live);
    ck_assert_uint_eq(allocator.blocks, 0);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("live_edits", a_change_gives_what_an_open_would_or_keeps_the_old_version,
                      the_same_edits_again_take_no_more_memory);
}

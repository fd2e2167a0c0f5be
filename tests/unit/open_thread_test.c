/* Opening a db through the C API: typed lookups, laziness, rules, and failing hooks. */
#include <pthread.h>

#include "base/compiler.h"
#include "db/open.h"
#include "shop.rowcast.h"
#include "support/support.h"

#define ITEMS                                                                                      \
    "id\tname\trarity\tprice\tupgrade\n1\tAxe\t\t10\t2\n2\tBow\trare\t30\t\n3\tClub\t\t5\t9\n"

enum { FILE_COUNT = 8 };

typedef struct game {
    rowcast_buffer buffers[FILE_COUNT];
    test_files files;
    rowcast_options options;
    rowcast_db *db;
    rowcast_report *report;
} game;

static const char *const mod[] = {"mod"};

static void set_up(game *self, const char *items)
{
    *self = (game){
        .buffers = {
            test_buffer("items.tsv", items),
            test_buffer("monsters/wolf.json", "{\"id\": \"wolf\", \"icon\": \"wolf.png\",\n"
                                              " \"lock\": {\"tags\": [\"old\"]},\n"
                                              " \"drops\": [{\"item\": 1},\n {\"item\": 2}]}"),
            test_buffer("monsters/young.json", "{\"id\": \"pup\", \"_base\": \"wolf\"}"),
            test_buffer("tips.xml", "<tips><tip id='1' text=''/><tip id='1' text='Rest'/>"
                                    "<tip id='1' text='Run'/></tips>"),
            test_buffer("art/wolf.png", ""),
            test_buffer("mod/item.csv", "id,name,price,_delete\n1,,11,\n3,,,yes\n4,Dart,2,\n"),
            test_buffer("mod/monster.json", "[{\"id\": \"pup\", \"_clear\": [\"lock.pins\"],"
                                            " \"drops.add\": [{\"item\": 4}],"
                                            " \"drops.remove\": [{\"item\": 1}]}]"),
            test_buffer("mod/tipz.csv", ""),
        }};
    test_files_init(&self->files, self->buffers, FILE_COUNT, 0);
    self->options.files = &self->files.hooks;
}

static rowcast_status open_game(game *self)
{
    return rowcast_open(&shop_schema, ".", &self->options, &self->db, &self->report);
}

static void tear_down(game *self)
{
    rowcast_close(self->db);
    rowcast_report_free(self->report);
    ck_assert_uint_eq(self->files.open_files, 0);
}

START_TEST(typed_lookups_find_records_and_refs_point_at_them)
{
    game self;
    set_up(&self, ITEMS);
    ck_assert_int_eq(open_game(&self), ROWCAST_OK);
    const shop_item *axe = shop_item_get(self.db, 1);
    ck_assert_str_eq(axe->name, "Axe");
    ck_assert_ptr_eq(axe, shop_item_all(self.db).items);
    ck_assert_ptr_eq(axe->upgrade, shop_item_by_name(self.db, "Bow"));
    ck_assert_ptr_null(shop_item_get(self.db, 4));
    ck_assert_uint_eq(shop_item_by_rarity(self.db, SHOP_RARITY_COMMON).count, 2);
    ck_assert_ptr_eq(shop_monster_get(self.db, "pup")->drops.items[0].item, axe);
    ck_assert_str_eq(shop_tip_get(self.db, 1)->text, "Rest");
    tear_down(&self);
}

START_TEST(a_weak_ref_that_was_removed_is_in_no_index)
{
    game self;
    set_up(&self, ITEMS);
    ck_assert_int_eq(open_game(&self), ROWCAST_OK);
    ck_assert_ptr_null(shop_item_get(self.db, 3)->upgrade);
    ck_assert_uint_eq(shop_item_by_upgrade(self.db, 9).count, 0);
    ck_assert_uint_eq(shop_item_by_upgrade(self.db, 2).count, 1);
    tear_down(&self);
}

START_TEST(a_db_of_another_schema_or_none_finds_nothing)
{
    game self;
    set_up(&self, ITEMS);
    rowcast_schema other = shop_schema;
    ck_assert_int_eq(rowcast_open(&other, ".", &self.options, &self.db, NULL), ROWCAST_OK);
    ck_assert_ptr_null(shop_item_get(self.db, 1));
    ck_assert_uint_eq(shop_item_all(self.db).count, 0);
    ck_assert_ptr_null(shop_item_by_name(NULL, "Axe"));
    tear_down(&self);
}

START_TEST(a_db_lasts_until_its_last_holder_closes_it)
{
    game self;
    test_allocator allocator;
    set_up(&self, ITEMS);
    test_allocator_init(&allocator, 0);
    self.options.allocator = &allocator.hooks;
    ck_assert_int_eq(
        rowcast_open_memory(&shop_schema, self.buffers, FILE_COUNT, &self.options, &self.db, NULL),
        ROWCAST_OK);
    rowcast_db *held = rowcast_retain(self.db);
    tear_down(&self);
    ck_assert_str_eq(shop_item_get(held, 2)->name, "Bow");
    rowcast_close(held);
    ck_assert_uint_eq(allocator.blocks, 0);
}

START_TEST(wrong_arguments_are_refused_by_name)
{
    rowcast_db *db = NULL;
    rowcast_report *report = NULL;
    rowcast_options options = {.package_count = 1};
    rowcast_schema old = shop_schema;
    old.abi--;
    ck_assert_int_eq(rowcast_open(NULL, ".", NULL, &db, NULL), ROWCAST_ERROR_ARGUMENT);
    ck_assert_int_eq(rowcast_open(&shop_schema, NULL, NULL, &db, NULL), ROWCAST_ERROR_ARGUMENT);
    ck_assert_int_eq(rowcast_open(&shop_schema, ".", NULL, NULL, NULL), ROWCAST_ERROR_ARGUMENT);
    ck_assert_int_eq(rowcast_open_memory(&shop_schema, NULL, 1, NULL, &db, NULL),
                     ROWCAST_ERROR_ARGUMENT);
    ck_assert_int_eq(rowcast_open(&old, ".", NULL, &db, NULL), ROWCAST_ERROR_SCHEMA);
    ck_assert_int_eq(rowcast_load(NULL, "Item", NULL), ROWCAST_ERROR_ARGUMENT);
    ck_assert_int_eq(rowcast_open(&shop_schema, ".", &options, &db, &report),
                     ROWCAST_ERROR_ARGUMENT);
    ASSERT_CONTAINS(test_report_text(report), "options.packages");
    ck_assert_ptr_null(db);
    rowcast_report_free(report);
}

START_TEST(strict_fails_on_a_warning)
{
    game self;
    set_up(&self, ITEMS);
    self.options.strict = true;
    ck_assert_int_eq(open_game(&self), ROWCAST_ERROR_DATA);
    ck_assert_ptr_null(self.db);
    ASSERT_CONTAINS(test_report_text(self.report), "items.tsv:4:5: error: Item[3].upgrade");
    tear_down(&self);
}

START_TEST(a_dangling_ref_in_json_is_reported_on_its_own_line_and_not_for_heirs)
{
    game self;
    set_up(&self, "id\tname\n1\tAxe\n");
    ck_assert_int_eq(open_game(&self), ROWCAST_ERROR_DATA);
    ck_assert_uint_eq(rowcast_report_total(self.report, ROWCAST_ERROR), 1);
    ASSERT_CONTAINS(
        test_report_text(self.report),
        "monsters/wolf.json:4:11: error: Monster[wolf].drops[1].item: no Item has the id \"2\"");
    tear_down(&self);
}

START_TEST(a_lazy_db_reads_only_the_tables_that_a_use_reaches)
{
    game self;
    set_up(&self, ITEMS);
    self.options.lazy = true;
    self.options.threads = 1;
    ck_assert_int_eq(open_game(&self), ROWCAST_OK);
    ck_assert_uint_eq(self.files.reads, 0);
    const shop_item *axe = shop_item_get(self.db, 1);
    ck_assert_str_eq(axe->name, "Axe");
    ck_assert_ptr_eq(shop_monster_get(self.db, "wolf")->drops.items[0].item, axe);

    size_t reads = self.files.reads;
    ck_assert_int_eq(rowcast_load(self.db, "Monster", &self.report), ROWCAST_OK);
    ck_assert_uint_eq(self.files.reads, reads);
    ck_assert_uint_eq(rowcast_report_count(self.report), 1);
    ck_assert_str_eq(rowcast_report_at(self.report, 0)->table, "Item");
    ck_assert_int_eq(rowcast_load(self.db, "Tip", NULL), ROWCAST_OK);
    ck_assert_uint_gt(self.files.reads, reads);
    ck_assert_int_eq(rowcast_load(self.db, "Tips", NULL), ROWCAST_ERROR_NOT_FOUND);
    tear_down(&self);
}

START_TEST(a_lazy_table_that_fails_stays_empty_with_those_that_refer_to_it)
{
    game self;
    set_up(&self, "id\tname\tprice\n1\tAxe\t12x\n2\tBow\t1\n");
    self.options.lazy = true;
    ck_assert_int_eq(open_game(&self), ROWCAST_OK);
    ck_assert_ptr_null(shop_item_get(self.db, 2));
    self.buffers[0] = test_buffer("items.tsv", ITEMS);
    ck_assert_int_eq(rowcast_load(self.db, "Monster", &self.report), ROWCAST_ERROR_DATA);
    ASSERT_CONTAINS(test_report_text(self.report), "12x");
    ck_assert_uint_eq(shop_monster_all(self.db).count, 0);
    ck_assert_ptr_null(shop_item_get(self.db, 2));
    ck_assert_uint_eq(shop_tip_all(self.db).count, 1);
    tear_down(&self);
}

START_TEST(a_lazy_table_that_fails_spares_the_tables_that_it_refers_to)
{
    game self;
    set_up(&self, "id\tname\n1\tAxe\n");
    self.options.lazy = true;
    ck_assert_int_eq(open_game(&self), ROWCAST_OK);
    ck_assert_ptr_null(shop_monster_get(self.db, "wolf"));
    ck_assert_str_eq(shop_item_get(self.db, 1)->name, "Axe");
    tear_down(&self);
}

static void *first_drop(void *db)
{
    return (void *)shop_monster_get(db, "wolf")->drops.items[0].item;
}

static void *first_item(void *db)
{
    return (void *)shop_item_get(db, 1);
}

START_TEST(threads_that_race_for_a_lazy_table_get_the_same_records)
{
    for (int round = 0; round < 20; round++) {
        game self;
        pthread_t threads[6];
        set_up(&self, ITEMS);
        self.options.lazy = true;
        ck_assert_int_eq(open_game(&self), ROWCAST_OK);
        for (size_t i = 0; i < RC_COUNT(threads); i++)
            ck_assert_int_eq(
                pthread_create(&threads[i], NULL, i % 2 ? first_item : first_drop, self.db), 0);
        for (size_t i = 0; i < RC_COUNT(threads); i++) {
            void *axe = NULL;
            pthread_join(threads[i], &axe);
            ck_assert_ptr_eq(axe, shop_item_all(self.db).items);
        }
        tear_down(&self);
    }
}

static void axes_are_cheap(const rowcast_db *db, rowcast_rules *rules, void *limit)
{
    const shop_item *axe = shop_item_by_name(db, "Axe");
    if (axe->price > *(int *)limit)
        rowcast_rules_report(rules, ROWCAST_ERROR, axe, "price", "%d is too dear", axe->price);
}

START_TEST(a_rule_reports_at_the_place_that_gave_the_value)
{
    int limit = 10;
    game self;
    set_up(&self, ITEMS);
    self.options = (rowcast_options){
        .files = &self.files.hooks, .lazy = true, .rules = axes_are_cheap, .rules_user = &limit};
    ck_assert_int_eq(open_game(&self), ROWCAST_OK);
    tear_down(&self);
    self.options.packages = mod;
    self.options.package_count = 1;
    ck_assert_int_eq(open_game(&self), ROWCAST_ERROR_DATA);
    ASSERT_CONTAINS(test_report_text(self.report),
                    "mod/item.csv:2:3: error: Item[1].price: 11 is too dear");
    tear_down(&self);
}

static void assert_patched(const rowcast_db *db)
{
    const shop_monster *pup = shop_monster_get(db, "pup");
    ck_assert_uint_eq(pup->drops.count, 2);
    ck_assert_str_eq(pup->drops.items[1].item->name, "Dart");
    ck_assert_str_eq(pup->lock->tags.items[0], "old");
    ck_assert_int_eq(shop_monster_get(db, "wolf")->drops.items[0].item->price, 11);
    ck_assert_ptr_null(shop_item_get(db, 3));
}

START_TEST(assembly_gives_the_same_on_any_number_of_threads)
{
    const char *expected = NULL;
    for (unsigned threads = 1; threads <= 4; threads++) {
        game self;
        set_up(&self, ITEMS);
        rc_request request = {
            &shop_schema,
            ".",
            {.threads = threads, .packages = mod, .package_count = 1, .files = &self.files.hooks},
            .part_size = 1};
        ck_assert_int_eq(rc_open(&request, &self.db, &self.report), ROWCAST_OK);
        assert_patched(self.db);
        expected = expected ? expected : test_report_text(self.report);
        ck_assert_str_eq(test_report_text(self.report), expected);
        tear_down(&self);
    }
    ASSERT_CONTAINS(expected, "mod/tipz.csv: warning");
}

/** Returns whether the allocation was reached. */
static bool open_with_failure(size_t fail_at, bool lazy, const char *items, rowcast_status wanted)
{
    game self;
    test_allocator allocator;
    set_up(&self, items);
    test_allocator_init(&allocator, fail_at);
    self.options = (rowcast_options){.threads = 1,
                                     .lazy = lazy,
                                     .packages = mod,
                                     .package_count = 1,
                                     .allocator = &allocator.hooks,
                                     .files = &self.files.hooks};
    rowcast_status status = open_game(&self);
    if (status == ROWCAST_OK)
        status = rowcast_load(self.db, "Monster", NULL);
    if (status == ROWCAST_OK)
        assert_patched(self.db);
    ck_assert_msg(status == wanted || (status == ROWCAST_ERROR_MEMORY && allocator.failed),
                  "allocation %zu: %s", fail_at, test_report_text(self.report));
    tear_down(&self);
    ck_assert_msg(allocator.blocks == 0, "allocation %zu leaks", fail_at);
    return allocator.failed;
}

START_TEST(each_allocation_may_fail)
{
    for (size_t at = 1; open_with_failure(at, false, ITEMS, ROWCAST_OK); at++)
        continue;
    for (size_t at = 1; open_with_failure(at, true, ITEMS, ROWCAST_OK); at++)
        continue;
    for (size_t at = 1; open_with_failure(at, false, "id\tname\n1\tA\n1\tB\n", ROWCAST_ERROR_DATA);
         at++)
        continue;
}

START_TEST(a_lazy_table_warns_of_its_own_unread_files_and_can_be_strict)
{
    for (int strict = 0; strict < 2; strict++) {
        game self;
        set_up(&self, ITEMS);
        self.buffers[3] = test_buffer("tips.xml", "<tips><tip id='1' text='Run'/></tips>");
        self.options.lazy = true;
        self.options.strict = strict;
        self.options.packages = mod;
        self.options.package_count = 1;
        ck_assert_int_eq(open_game(&self), ROWCAST_OK);
        ck_assert_ptr_null(self.report);
        ck_assert_int_eq(rowcast_load(self.db, "Monster", &self.report), ROWCAST_OK);
        ck_assert_ptr_null(self.report);
        ck_assert_int_eq(rowcast_load(self.db, "Tip", &self.report),
                         strict ? ROWCAST_ERROR_DATA : ROWCAST_OK);
        ck_assert_uint_eq(rowcast_report_count(self.report), 1);
        ck_assert_str_eq(rowcast_report_at(self.report, 0)->file, "mod/tipz.csv");
        ck_assert_uint_eq(shop_tip_all(self.db).count, !strict);
        tear_down(&self);
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("open", typed_lookups_find_records_and_refs_point_at_them,
                      a_weak_ref_that_was_removed_is_in_no_index,
                      a_db_of_another_schema_or_none_finds_nothing,
                      a_db_lasts_until_its_last_holder_closes_it,
                      wrong_arguments_are_refused_by_name, strict_fails_on_a_warning,
                      a_dangling_ref_in_json_is_reported_on_its_own_line_and_not_for_heirs,
                      a_lazy_db_reads_only_the_tables_that_a_use_reaches,
                      a_lazy_table_that_fails_stays_empty_with_those_that_refer_to_it,
                      a_lazy_table_that_fails_spares_the_tables_that_it_refers_to,
                      threads_that_race_for_a_lazy_table_get_the_same_records,
                      a_rule_reports_at_the_place_that_gave_the_value,
                      assembly_gives_the_same_on_any_number_of_threads, each_allocation_may_fail,
                      a_lazy_table_warns_of_its_own_unread_files_and_can_be_strict);
}

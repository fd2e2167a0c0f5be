/* Every way to open a db, and to bake one. */
#include <dirent.h>
#include <rowcast/snapshot.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/platform.h"
#include "game.h"

static void open_and_note(const rowcast_schema *schema, const char *path,
                          const rowcast_options *options)
{
    rowcast_db *db;
    rowcast_report *report = NULL;
    SWEEP_STEP((rowcast_report_free(report), rowcast_open(schema, path, options, &db, &report)),
               !db);
    sweep_note_db(db);
    rowcast_report_free(report);
    rowcast_close(db);
}

static void sweep_open(const rowcast_schema *schema, const char *path, rowcast_options options,
                       sweep_reach reach, const char *wanted)
{
    SWEEP(path, reach)
    {
        open_and_note(schema, path, &options);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), wanted);
}

static rowcast_schema *compile(const char *json)
{
    rowcast_schema *schema;
    rowcast_report *report;
    rowcast_schema_load(json, strlen(json), NULL, &schema, &report);
    ck_assert_msg(schema, "%s", test_report_text(report));
    return schema;
}

/** A schema of one table, with the compiled form of its source and of its fields. */
static rowcast_schema *one_table(const char *name, const char *source, const char *fields)
{
    return compile(test_format("{\"format\": 1, \"namespace\": \"one\", \"tables\": [{\"name\": "
                               "\"%s\", \"partial\": true, \"sources\": [%s], \"fields\": [{"
                               "\"name\": \"id\", \"type\": \"i64\", \"key\": true}, %s]}]}",
                               name, source, fields));
}

START_TEST(a_manifest_with_a_package_and_an_index_tree)
{
    game_enter();
    rowcast_options options = {.threads = 1, .allocator = &sweep_allocator};
    sweep_open(&game_schema, "game.json", options, SWEEP_EVERY_CALL, "big.obj");
    ASSERT_CONTAINS(sweep_clean_notes(), "Axt");
    sweep_finish();
}
END_TEST

/** It has what only large data needs: a folder that many globs search, and a wide node. */
START_TEST(many_wildcards_unread_files_and_edits_of_duplicates)
{
    const char *folder = test_folder();
    const char *sources = "{\"glob\": \"a/t.csv\"}";
    const char *tree = "0";
    for (int i = 0; i < 70; i++) {
        sources = test_format("%s, {\"glob\": \"s%d_*.csv\"}", sources, i);
        tree = test_format("%s, %d", tree, i);
        test_write(folder, test_format("s%d_x.csv", i), "id,tags\n");
    }
    test_write(folder, "a/t.csv", "id,tags\n1,4\n1,5\n");
    test_write(folder, "mod/a/t.csv", "id,tags.add,tags.remove\n1,6,4\n");
    test_write(folder, "mod/a/itm.csv", "");
    test_write(folder, "indexes.json", "{\"a\": \"tree.json\"}");
    test_write(folder, "tree.json", test_format("{\"wide\": [%s]}", tree));
    rowcast_schema *schema = compile(test_format(
        "{\"format\": 1, \"namespace\": \"one\", \"tables\": [{\"name\": \"Item\", \"lenient\": "
        "true, \"sources\": [%s], \"fields\": [{\"name\": \"id\", \"type\": \"i64\", \"key\": "
        "true}, {\"name\": \"tags\", \"type\": {\"list\": \"i32\"}}]}]}",
        sources));
    const char *package = test_format("%s/mod", folder);
    rowcast_options options = {.threads = 1, .packages = &package, .package_count = 1};
    sweep_open(schema, folder, options, SWEEP_NEW_SITES, "\"tags\":[6]");
    rowcast_schema_free(schema);
    sweep_finish();
}
END_TEST

START_TEST(a_folder_on_several_threads)
{
    game_enter();
    rowcast_options options = game_options();
    options.threads = 3;
    options.allocator = NULL;
    sweep_open(&game_schema, ".", options, SWEEP_NEW_SITES, "Cord");
    sweep_finish();
}
END_TEST

static void forbid_ropes(const rowcast_db *db, rowcast_rules *rules, void *user)
{
    (void)user;
    rowcast_rules_report(rules, ROWCAST_ERROR, game_item_get(db, 2), "name", "no %s", "ropes");
}

START_TEST(buffers_and_rules_that_refuse_them)
{
    rowcast_options options = game_options();
    for (int refuses = 0; refuses < 2; refuses++) {
        options.rules = refuses ? forbid_ropes : NULL;
        SWEEP("memory", SWEEP_NEW_SITES)
        {
            rowcast_db *db;
            SWEEP_STEP(
                rowcast_open_memory(&game_schema, game_files, GAME_FILE_COUNT, &options, &db, NULL),
                !db);
            sweep_note_db(db);
            rowcast_close(db);
        }
        ASSERT_CONTAINS(sweep_clean_notes(),
                        refuses ? rowcast_status_text(ROWCAST_ERROR_DATA) : "Cord");
    }
    sweep_finish();
}
END_TEST

/** A table loads once, so one that failed stays empty. The db is then opened anew. */
static rowcast_status load_lazily(const char *path, rowcast_options options, rowcast_db **db)
{
    options.lazy = true;
    rowcast_status status = rowcast_open(&game_schema, path, &options, db, NULL);
    for (size_t i = 0; status == ROWCAST_OK && i < game_schema.table_count; i++) {
        const char *table = game_schema.tables[i].type->name;
        status = rowcast_load(*db, table, NULL);
        SWEEP_EXPECT(status != ROWCAST_OK || rowcast_db_table(*db, table)->count);
    }
    if (status != ROWCAST_OK) {
        rowcast_close(*db);
        *db = NULL;
    }
    return status;
}

static void sweep_lazy(const char *path, rowcast_options options)
{
    SWEEP("lazy", SWEEP_NEW_SITES)
    {
        rowcast_db *db;
        SWEEP_STEP(load_lazily(path, options, &db), true);
        sweep_note_db(db);
        rowcast_close(db);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), "Onward");
}

START_TEST(lazy_tables)
{
    game_enter();
    sweep_lazy(".", game_options());
    sweep_finish();
}
END_TEST

START_TEST(a_bake_leaves_the_old_file_or_the_new)
{
    game_enter();
    rowcast_db *db = game_open();
    const char *folder = test_folder();
    const char *path = test_format("%s/game.rcs", folder);
    SWEEP("bake", SWEEP_EVERY_CALL)
    {
        game_edit(path, "old");
        uint64_t old = sweep_folder_sum(folder);
        SWEEP_STEP(rowcast_bake(db, path, NULL), sweep_folder_sum(folder) == old);
        SWEEP_EXPECT(sweep_folder_sum(folder) != old);
        fprintf(sweep_notes(), "%llx\n", (unsigned long long)sweep_folder_sum(folder));
    }
    rowcast_close(db);
    sweep_finish();
}
END_TEST

START_TEST(a_snapshot_read_mapped_patched_and_converted)
{
    game_enter();
    rowcast_db *db = game_open();
    ck_assert_int_eq(rowcast_bake(db, "game.rcs", NULL), ROWCAST_OK);
    rowcast_close(db);
    rowcast_options options = {.threads = 1, .allocator = &sweep_allocator};
    sweep_open(&game_schema, "game.rcs", options, SWEEP_EVERY_CALL, "Cord");
    sweep_lazy("game.rcs", options);
    options.map = true;
    sweep_open(&game_schema, "game.rcs", options, SWEEP_EVERY_CALL, "Cord");

    rowcast_schema *newer = one_table(
        "Item", "{\"glob\": \"items.tsv\"}",
        "{\"name\": \"name\", \"type\": \"string\"}, {\"name\": \"costs\", \"type\": {\"map\": "
        "\"f64\", \"key\": \"string\"}}, {\"name\": \"age\", \"type\": \"u8\", \"default\": "
        "\"9\"}");
    sweep_open(newer, "game.rcs", options, SWEEP_EVERY_CALL, "\"age\":9");
    rowcast_schema_free(newer);

    test_write(".", "fix/items.tsv", "id\tname\n3\tTorch\n");
    options.packages = (const char *const[]){"fix"};
    options.package_count = 1;
    sweep_open(&game_schema, "game.rcs", options, SWEEP_NEW_SITES, "Torch");
    sweep_finish();
}
END_TEST

static void empty_folder(const char *folder)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    if (listing)
        closedir(listing);
    rmdir(folder);
}

START_TEST(a_cache_that_is_filled_and_then_used)
{
    game_enter();
    rowcast_options options = game_options();
    options.cache_dir = test_format("%s/cache", test_folder());
    rc_os_stamp("game.json", true); /* Waits until the files are old enough to be cached. */
    SWEEP("cache", SWEEP_NEW_SITES)
    {
        empty_folder(options.cache_dir);
        open_and_note(&game_schema, ".", &options);
        open_and_note(&game_schema, ".", &options);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), "Cord");
    sweep_finish();
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE(
        "open", a_manifest_with_a_package_and_an_index_tree,
        many_wildcards_unread_files_and_edits_of_duplicates, a_folder_on_several_threads,
        buffers_and_rules_that_refuse_them, lazy_tables, a_bake_leaves_the_old_file_or_the_new,
        a_snapshot_read_mapped_patched_and_converted, a_cache_that_is_filled_and_then_used);
}

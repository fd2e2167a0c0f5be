/* What needs no generated code: untyped trees, compiled schemas and reflection. */
#include <rowcast/untyped.h>
#include <string.h>

#include "base/memory.h"
#include "game.h"

static void sweep_read(const char *data, const char *name, const char *sheet, const char *wanted)
{
    rowcast_options options = {.allocator = &sweep_allocator};
    rowcast_source source = {.glob = name, .sheet = sheet};
    SWEEP(name, SWEEP_EVERY_CALL)
    {
        cJSON *tree;
        SWEEP_STEP(sheet ? rowcast_untyped_read_source(data, &source, &options, &tree, NULL)
                         : rowcast_untyped_read(data, name, &options, &tree, NULL),
                   !tree);
        sweep_note_tree(tree);
        cJSON_Delete(tree);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), wanted);
}

START_TEST(a_tree_of_each_format)
{
    game_enter();
    game_edit("log.jsonl", "{\"a\": \"\\n\"}\n{\"a\": 18446744073709551615}\n");
    game_edit("old.xml", "<?xml version='1.0' encoding='latin1'?><a><b c='1'>\xE9</b><b/></a>");
    sweep_read(".", "items", NULL, "Rope");
    sweep_read("game.json", "quests.json", NULL, "heal");
    sweep_read(NULL, "monsters/a.xml", NULL, "wolf");
    sweep_read(NULL, "old.xml", NULL, "é");
    sweep_read(NULL, "log.jsonl", NULL, "18446744073709551615");
    if (ROWCAST_WITH_LIBZIP)
        sweep_read(TEST_SOURCE_DIR "/tests/workbooks/libreoffice", "game.xlsx", "Quests",
                   "Lost goat");
    /* A copy, since SQLite leaves files beside a database in WAL mode. */
    size_t size;
    const char *save = test_read(TEST_SOURCE_DIR "/tests/save/format1.db", &size);
    if (ROWCAST_WITH_SQLITE)
        sweep_read(NULL, test_write_bytes(".", "save.db", save, size), NULL, "gold");
    sweep_finish();
}
END_TEST

START_TEST(an_index_and_a_written_tree)
{
    const char *folder = test_folder();
    const char *path = test_format("%s/tree.json", folder);
    SWEEP("index and write", SWEEP_EVERY_CALL)
    {
        cJSON *tree = cJSON_Parse("[{\"id\": 7, \"twin\": 1}, {\"id\": \"x\", \"twin\": 1}]");
        rowcast_untyped_index *index;
        SWEEP_STEP(rowcast_untyped_index_new(tree, "twin", &index, NULL), !index);
        SWEEP_STEP(rowcast_untyped_index_new(tree, "id", &index, NULL), !index);
        SWEEP_EXPECT(rowcast_untyped_find_int(index, 7) == tree->child);
        SWEEP_EXPECT(rowcast_untyped_find_uint(index, 7) == tree->child);
        SWEEP_EXPECT(rowcast_untyped_find_string(index, "x") == tree->child->next);
        rowcast_untyped_index_free(index);

        cJSON_AddItemToArray(tree, cJSON_CreateRaw("{\"a\": 9007199254740993}"));
        game_edit(path, "old");
        uint64_t old = sweep_folder_sum(folder);
        SWEEP_STEP(rowcast_untyped_write(tree, path, NULL), sweep_folder_sum(folder) == old);
        fprintf(sweep_notes(), "%llx\n", (unsigned long long)sweep_folder_sum(folder));
        cJSON_Delete(tree);
    }
    ASSERT_CONTAINS(test_read(path, NULL), "9007199254740993");
    sweep_finish();
}
END_TEST

START_TEST(a_compiled_schema)
{
    game_enter();
    rowcast_options options = game_options();
    rc_buffer text = {0};
    for (const char *const *piece = game_schema.compiled; *piece; piece++)
        ck_assert(rc_buffer_puts(&text, *piece));
    SWEEP("schema", SWEEP_EVERY_CALL)
    {
        rowcast_schema *schema;
        rowcast_db *db;
        SWEEP_STEP(rowcast_schema_load(text.data, text.size, &sweep_allocator, &schema, NULL),
                   !schema);
        rowcast_open(schema, ".", &options, &db, NULL);
        sweep_note_db(db);
        rowcast_close(db);
        rowcast_schema_free(schema);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), "Cord");
    rc_buffer_free(&text);
    sweep_finish();
}
END_TEST

static rowcast_status write_json(rowcast_value value, char *into, size_t size)
{
    return rowcast_value_json(value, into, size) ? ROWCAST_OK : ROWCAST_ERROR_MEMORY;
}

START_TEST(reflection)
{
    game_enter();
    rowcast_db *db = game_open();
    SWEEP("reflection", SWEEP_EVERY_CALL)
    {
        char json[256];
        sweep_arm();
        rowcast_value cub = rowcast_db_find(db, "Monster", (const char *const[]){"cub"}, 1);
        rowcast_value cost = rowcast_value_at(cub, "drops[0].item.costs[\"gold\"]");
        sweep_disarm();
        sweep_note_value(cost);
        SWEEP_STEP(write_json(cub, json, sizeof json), !json[0]);
        fputs(json, sweep_notes());
    }
    ASSERT_CONTAINS(sweep_clean_notes(), "3\n");
    rowcast_close(db);
    sweep_finish();
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("untyped", a_tree_of_each_format, an_index_and_a_written_tree,
                      a_compiled_schema, reflection);
}

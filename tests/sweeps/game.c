/* The data of game.schema. */
#include "game.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* clang-format off */
#define TEXT(name, text) {name, text, sizeof(text) - 1}
/* clang-format on */

const rowcast_buffer game_files[] = {
    TEXT("items.tsv", "id\tname\tname@de\trarity\tcosts\n1\tAxe\tAxt\trare\tgold:3\n2\tRope\n"),
    TEXT("monsters/a.xml", "<all><m id='wolf'><drops item='1'/><drops item='2'/></m></all>"),
    TEXT("monsters/b.xml", "<all><m id='cub' _base='wolf'/></all>"),
    TEXT("quests.json", "[{\"id\": 1, \"target\": \"cub\", \"extra\": [1]},\n"
                        " {\"id\": 2, \"effect\": {\"type\": \"heal\", \"amount\": 2}}]"),
    TEXT("settings.csv", "motto\nOnward\n"),
    TEXT("indexes.json", "{\"art\": \"art.json\"}"),
    TEXT("art.json", "{\"art\": {\"wolf\": [\"$(curpath)/$(size).obj\"]}}"),
    TEXT("mod/items.tsv", "id\tname\n2\tCord\n3\tLamp\n"),
    TEXT("mod/indexes.json", "{\"art\": \"art.json\"}"),
    TEXT("mod/art.json", "{\"art\": {\"wolf\": [9007199254740993], \"cub\": true}}"),
    TEXT("game.json",
         "{\"packages\": [\"mod\"], \"variant\": \"de\", \"variables\": {\"size\": \"big\"}}"),
};

void game_enter(void)
{
    const char *folder = test_folder();
    for (size_t i = 0; i < GAME_FILE_COUNT; i++)
        test_write(folder, game_files[i].name, game_files[i].data);
    ck_assert_int_eq(chdir(folder), 0);
}

rowcast_options game_options(void)
{
    static const char *const packages[] = {"mod"};
    static const rowcast_variable variables[] = {{"size", "big"}};
    return (rowcast_options){.threads = 1,
                             .variant = "de",
                             .packages = packages,
                             .package_count = 1,
                             .variables = variables,
                             .variable_count = 1,
                             .allocator = &sweep_allocator};
}

rowcast_db *game_open(void)
{
    rowcast_db *db;
    rowcast_options options = game_options();
    ck_assert_int_eq(rowcast_open(&game_schema, ".", &options, &db, NULL), ROWCAST_OK);
    return db;
}

void game_edit(const char *path, const char *text)
{
    unlink(path);
    FILE *file = fopen(path, "wb");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        ck_abort_msg("cannot write %s", path);
}

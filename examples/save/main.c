/* Sails to an island, and saves. Usage: voyage DATA_FOLDER SAVE_FILE ISLAND */
#include <inttypes.h>

#include "voyage.rowcast.h"

/** Prints a report, and passes on whether the call went well. */
static bool went_well(rowcast_status status, rowcast_report **report)
{
    rowcast_report_print(*report, stderr);
    rowcast_report_free(*report);
    return status == ROWCAST_OK;
}

static void show_gold(rowcast_save *save, const char *path, void *user)
{
    (void)path, (void)user;
    printf("Gold: %" PRId64 "\n", voyage_player_view(save)->gold);
}

/** The coins leave the island and reach the purse together, or not at all. */
static void visit(rowcast_save *save, const char *name)
{
    const voyage_player *player = voyage_player_view(save);
    const voyage_island *known = voyage_map_string_to_island_get(player->islands, name);
    rowcast_save_begin(save);
    if (voyage_player_set_islands_visits(save, name, known ? known->visits + 1 : 1) != ROWCAST_OK) {
        printf("No voyage: %s\n", rowcast_save_refusal(save));
        rowcast_save_rollback(save);
        return;
    }
    int32_t coins = voyage_map_string_to_island_get(player->islands, name)->coins;
    voyage_player_set_islands_coins(save, name, coins / 2);
    voyage_player_set_gold(save, player->gold + coins - coins / 2);
    if (player->diary.count == 3)
        voyage_player_remove_diary(save, 0);
    voyage_player_append_diary(save, name);
    rowcast_save_commit(save);
}

/** The schema's range on gold is what refuses a ship that is too dear. */
static void buy(rowcast_save *save, const voyage_ship *ship)
{
    rowcast_save_begin(save);
    if (voyage_player_set_ship(save, ship) == ROWCAST_OK &&
        voyage_player_set_gold(save, voyage_player_view(save)->gold - ship->price) == ROWCAST_OK) {
        printf("Bought a %s\n", ship->name);
        rowcast_save_commit(save);
    } else {
        printf("The %s must wait\n", ship->name);
        rowcast_save_rollback(save);
    }
}

int main(int count, char **arguments)
{
    if (count != 4) {
        fputs("usage: voyage DATA_FOLDER SAVE_FILE ISLAND\n", stderr);
        return 2;
    }
    rowcast_db *db;
    rowcast_save *save;
    rowcast_report *report;
    if (!went_well(rowcast_open(&voyage_schema, arguments[1], NULL, &db, &report), &report))
        return 1;
    if (!went_well(voyage_player_open(arguments[2], db, NULL, &save, &report), &report)) {
        rowcast_close(db);
        return 1;
    }
    puts(rowcast_save_is_new(save) ? "A new game" : "Welcome back");
    rowcast_save_listen(save, "gold", show_gold, NULL);

    visit(save, arguments[3]);
    const voyage_ship *owned = voyage_player_view(save)->ship;
    const voyage_ship *next = voyage_ship_get(db, owned ? owned->id + 1 : 1);
    if (next)
        buy(save, next);

    bool saved = went_well(rowcast_save_close(save, &report), &report);
    rowcast_close(db);
    return !saved;
}

/*
 * Answers each item id on standard input with its price: shop_server MANIFEST.
 *
 * The manifest alone says whether a table comes from a file, a database or a snapshot.
 */
#include <stdlib.h>

#include "shop.rowcast.h"

static void answer(const rowcast_db *db, long id)
{
    const shop_item *item = id == (int32_t)id ? shop_item_get(db, (int32_t)id) : NULL;
    const shop_offer *offer = item ? shop_offer_get(db, item->id) : NULL;
    if (offer)
        printf("%s: %d gold, down from %d\n", item->name, offer->price, item->price);
    else if (item)
        printf("%s: %d gold\n", item->name, item->price);
    else
        puts("no such item");
    fflush(stdout);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: shop_server MANIFEST\n", stderr);
        return 2;
    }
    rowcast_options options = ROWCAST_OPTIONS_INIT;
    options.map = true; /* If it is a snapshot, all the servers on this machine share it. */
    rowcast_db *db;
    rowcast_report *report;
    rowcast_status status = rowcast_open(&shop_schema, argv[1], &options, &db, &report);
    rowcast_report_print(report, stderr);
    rowcast_report_free(report);
    if (status != ROWCAST_OK)
        return 1;

    for (char line[256]; fgets(line, sizeof line, stdin);)
        answer(db, strtol(line, NULL, 10));
    rowcast_close(db);
    return 0;
}

/* Prints one record. This is valid as C and as C++. */
#include "shop.rowcast.h"

int main(void)
{
    rowcast_db *db;
    if (rowcast_open(&shop_schema, "data", NULL, &db, NULL) != ROWCAST_OK)
        return 1;
    const shop_item *item = shop_item_get(db, 7);
    printf("%s costs %d\n", item->name, (int)item->price.gold);
    rowcast_close(db);
    return 0;
}

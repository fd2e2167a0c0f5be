/* Watches a data path, and prints each version. It reloads on `r`, and waits for an edit on `w`. */
#include <rowcast/live.h>

#include "console.rowcast.h"

static void show(const rowcast_live_change *change, void *user)
{
    (void)user;
    const rowcast_db *db = change->new_db ? change->new_db : change->old_db;
    rowcast_report_print(change->report, stdout);
    printf("now %d %d\n", (int)console_price_get(db)->gold, (int)console_stock_get(db)->count);
    (void)fflush(stdout);
}

int main(int count, char **arguments)
{
    rowcast_live *live;
    if (count != 2 || rowcast_live_open(&console_schema, arguments[1], NULL, &live, NULL))
        return 1;
    rowcast_live_listen(live, NULL, 0, show, NULL);
    rowcast_live_watch(live);
    for (int key; (key = getchar()) != EOF;) {
        if (key == 'r')
            rowcast_live_reload(live, NULL);
        if (key == 'w' && rowcast_live_wait(live, 60000))
            rowcast_live_poll(live);
    }
    rowcast_live_close(live);
    return 0;
}

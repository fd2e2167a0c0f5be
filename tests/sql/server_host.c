/*
 * A game that preloads from the address in its argument, and cancels at a line of standard input.
 * It prints the status, and whether SIGPIPE was left alone.
 */
#include <poll.h>
#include <rowcast/preload.h>
#include <signal.h>

#include "server_memory.rowcast.h"

static volatile sig_atomic_t signals;

static void on_signal(int number)
{
    (void)number;
    signals = 1;
}

static void on_end(void *user, rowcast_status status)
{
    (void)user;
    printf("%s\n", rowcast_status_text(status));
}

int main(int count, char **arguments)
{
    rowcast_preload *preload = NULL;
    rowcast_db *db = NULL;
    struct sigaction action = {.sa_handler = on_signal};
    if (count != 2 || sigaction(SIGPIPE, &action, NULL) != 0 ||
        rowcast_preload_new(&(rowcast_preload_listener){.on_end = on_end}, &preload) != ROWCAST_OK)
        return 1;
    rowcast_preload_add_db(preload, 1, &server_memory_schema, arguments[1], NULL, &db);
    rowcast_preload_start(preload);
    while (rowcast_preload_poll(preload))
        if (poll(&(struct pollfd){.fd = 0, .events = POLLIN}, 1, 2) > 0)
            rowcast_preload_cancel(preload);
    rowcast_preload_free(preload);
    rowcast_close(db);
    sigaction(SIGPIPE, NULL, &action);
    const char *fate = action.sa_handler == on_signal ? "left alone" : "taken over";
    printf("SIGPIPE was %s\n", signals ? "raised" : fate);
    return 0;
}

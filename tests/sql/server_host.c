/*
 * A game that preloads from the address in its argument, and cancels at a line of standard input.
 * It prints the status, and whether SIGPIPE was left alone.
 */
#include <dlfcn.h>
#include <netdb.h>
#include <poll.h>
#include <rowcast/preload.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "server_memory.rowcast.h"

static volatile sig_atomic_t signals;

/** Stands in for the system's, so that two names never reach a name server. */
int getaddrinfo(const char *name, const char *service, const struct addrinfo *req,
                struct addrinfo **pai)
{
    if (strcmp(name, "silent.invalid") == 0) {
        (void)puts("looking up");
        (void)fflush(stdout);
        for (;;)
            pause();
    }
    if (strcmp(name, "absent.invalid") == 0)
        return EAI_NONAME;
    __typeof__(getaddrinfo) *real;
    void *address = dlsym(RTLD_NEXT, "getaddrinfo");
    memcpy((void *)&real, (void *)&address, sizeof address);
    return real(name, service, req, pai);
}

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

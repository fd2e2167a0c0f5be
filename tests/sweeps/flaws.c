/* The failed allocations that libzip and Connector/C mishandle. docs/limits.md lists them. */
#include <dlfcn.h>
#include <execinfo.h>
#include <string.h>
#if ROWCAST_WITH_MYSQL
#include <mariadb_version.h>
#else
#define MARIADB_PACKAGE_VERSION_ID 0
#endif

#include "base/compiler.h"
#include "faults.h"

/** Whether an exported function whose name starts so is among the innermost callers. */
static bool is_inside(const char *name)
{
    void *stack[10];
    Dl_info found;
    for (int i = backtrace(stack, RC_COUNT(stack)); i--;)
        if (dladdr(stack[i], &found) && found.dli_sname &&
            strncmp(found.dli_sname, name, strlen(name)) == 0)
            return true;
    return false;
}

/* Few of the connector's functions are exported, so most of its allocations are told by size. */
bool flaws_would_crash(allocation wanted)
{
    if (wanted.kind != FAULT_CONNECTOR_MEMORY)
        return false;
    bool is_malloc = wanted.call == BY_MALLOC;
    bool is_server_version = wanted.text && strstr(wanted.text, "-MariaDB");
    bool is_database_name = is_malloc && wanted.size == sizeof "game"; /* As in test_server.py. */
    bool is_login_packet = is_malloc && wanted.size > 1024 && wanted.size < 2048;
    bool is_more_options = wanted.call == BY_CALLOC && is_inside("mysql_optionsv");
    return is_server_version || is_database_name ||
           (MARIADB_PACKAGE_VERSION_ID >= 30400 && (is_login_packet || is_more_options));
}

size_t flaws_most_leaked(allocation failed)
{
    enum { ARENA_BLOCK = 8000, BLOCKS_OF_THE_BROADEST_TABLE = 12 };
    if (failed.call != BY_MALLOC)
        return 0;
    /* What a layer of a part's reader or writer had set up for itself. */
    if (failed.kind == FAULT_LIBZIP_MEMORY && (is_inside("zip_fopen") || is_inside("zip_close")))
        return 1;
    /* The description of a result's columns, if there is no room to unpack or copy it. */
    if (failed.kind == FAULT_CONNECTOR_MEMORY && failed.size >= ARENA_BLOCK)
        return BLOCKS_OF_THE_BROADEST_TABLE;
    return 0;
}

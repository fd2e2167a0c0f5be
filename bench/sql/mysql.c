/* Connects to loopback and fetches every row, keeping nothing: PORT DATABASE TABLE... */
#include "measure.h"

#include <mysql.h>
#include <stdio.h>
#include <stdlib.h>

static size_t fetch(MYSQL *connection, const char *table)
{
    char query[256];
    snprintf(query, sizeof query, "SELECT * FROM %s", table);
    MYSQL_RES *result = mysql_query(connection, query) ? NULL : mysql_use_result(connection);
    if (!result)
        bench_fail(mysql_error(connection));
    const unsigned count = mysql_num_fields(result);
    size_t bytes = 0;
    while (mysql_fetch_row(result)) {
        const unsigned long *lengths = mysql_fetch_lengths(result);
        for (unsigned i = 0; i < count; i++)
            bytes += lengths[i];
    }
    if (mysql_errno(connection))
        bench_fail(mysql_error(connection));
    mysql_free_result(result);
    return bytes;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        bench_fail("arguments: PORT DATABASE TABLE...");
    bench_cost cost = bench_start();
    MYSQL *connection = mysql_init(NULL);
    mysql_options(connection, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    unsigned port = (unsigned)strtoul(argv[1], NULL, 10);
    if (!mysql_real_connect(connection, "127.0.0.1", "root", "", argv[2], port, NULL, 0))
        bench_fail(mysql_error(connection));
    size_t bytes = 0;
    for (int i = 3; i < argc; i++)
        bytes += fetch(connection, argv[i]);
    mysql_close(connection);
    bench_stop(&cost);
    bench_print("bytes", (double)bytes);
    bench_report(&cost, NULL);
    return 0;
}

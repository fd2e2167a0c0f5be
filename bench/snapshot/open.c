/*
 * Times an open of the schema that BENCH_SCHEMA names, up to the first lookup:
 * snapshot_NAME read|map|hold PATH THREADS KEY [CACHE].
 *
 * `hold` maps, reads every record, says so, and then stays until its input ends.
 */
#include "survey.h"

#include <rowcast/lookup.h>
#include <stdlib.h>
#include <string.h>

extern const rowcast_schema BENCH_SCHEMA;

static const void *look_up(const rowcast_db *db, const char *key)
{
    const rowcast_table *table = rowcast_table_of(db, &BENCH_SCHEMA, 0);
    if (BENCH_SCHEMA.tables[0].type->fields[0].type->kind == ROWCAST_STRING)
        return rowcast_table_find_string(table, key);
    return rowcast_table_find_int(table, strtoll(key, NULL, 10));
}

int main(int argc, char **argv)
{
    if (argc < 5)
        bench_fail("arguments: read|map|hold PATH THREADS KEY [CACHE]");
    rowcast_options options = ROWCAST_OPTIONS_INIT;
    options.map = strcmp(argv[1], "read") != 0;
    options.threads = (unsigned)strtoul(argv[3], NULL, 10);
    options.cache_dir = argv[5];

    rowcast_db *db;
    bench_cost cost = bench_start();
    rowcast_status status = rowcast_open(&BENCH_SCHEMA, argv[2], &options, &db, NULL);
    const void *record = look_up(db, argv[4]);
    bench_stop(&cost);
    if (!record)
        bench_fail(status == ROWCAST_OK ? "the key is not there" : rowcast_status_text(status));

    bench_sum sum = {0};
    if (strcmp(argv[1], "hold") == 0) {
        bench_survey(&BENCH_SCHEMA, db, &sum);
        puts("ready");
        (void)fflush(stdout);
        (void)getchar();
    }
    sum = (bench_sum){.records = rowcast_table_of(db, &BENCH_SCHEMA, 0)->count};
    bench_report(&cost, &sum);
    rowcast_close(db);
    return 0;
}

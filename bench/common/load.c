/*
 * Times rowcast_open on the schema that BENCH_SCHEMA names: load_NAME PATH THREADS [REPEATS].
 *
 * REPEATS is for profilers: it loads that many times, prints each time, and takes no checksum.
 */
#include "survey.h"

#include <stdlib.h>

extern const rowcast_schema BENCH_SCHEMA;

static rowcast_db *timed_open(const char *path, const rowcast_options *options, bench_cost *cost)
{
    rowcast_db *db;
    rowcast_report *report;
    *cost = bench_start();
    rowcast_status status = rowcast_open(&BENCH_SCHEMA, path, options, &db, &report);
    bench_stop(cost);
    rowcast_report_print(report, stderr);
    rowcast_report_free(report);
    if (status != ROWCAST_OK)
        bench_fail(rowcast_status_text(status));
    return db;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        bench_fail("arguments: PATH THREADS [REPEATS]");
    rowcast_options options = ROWCAST_OPTIONS_INIT;
    options.threads = (unsigned)strtoul(argv[2], NULL, 10);
    options.strict = true;
    bench_cost cost;
    if (argc > 3) {
        for (long left = strtol(argv[3], NULL, 10); left > 0; left--) {
            rowcast_close(timed_open(argv[1], &options, &cost));
            printf("%.2f ms, %.2f ms of CPU\n", cost.ms, cost.cpu_ms);
        }
        return 0;
    }
    rowcast_db *db = timed_open(argv[1], &options, &cost);
    bench_sum sum = {0};
    bench_print("needed_mib", (double)bench_survey(&BENCH_SCHEMA, db, &sum) / (1024 * 1024));
    bench_report(&cost, &sum);
    rowcast_close(db);
    return 0;
}

/*
 * Times live data and the preloader: bench_live JOB COMPILED-SCHEMA DATA [FILE TABLE].
 *
 * A job that edits changes the last digit in FILE, which is one of TABLE's.
 */
#include <rowcast/live.h>
#include <rowcast/preload.h>
#include <rowcast/reflect.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "measure.h"

#define ROUNDS 6

static rowcast_schema *schema;
static const char *data;

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void sleep_ms(double span)
{
    long microseconds = (long)(span * 1e3);
    nanosleep(&(struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000}, NULL);
}

static void expect(bool condition, const char *what)
{
    if (!condition)
        bench_fail(what);
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *samples)
{
    qsort(samples, ROUNDS, sizeof *samples, by_size);
    return (samples[ROUNDS / 2 - 1] + samples[ROUNDS / 2]) / 2;
}

static char text[1 << 20];

static size_t read_text(const char *path)
{
    FILE *file = fopen(path, "rb");
    expect(file, "cannot read a file");
    size_t size = fread(text, 1, sizeof text, file);
    expect(fclose(file) == 0 && size && size < sizeof text, "a file is empty or too long");
    return size;
}

static void edit(const char *path)
{
    size_t size = read_text(path);
    size_t last = size - 1;
    while (last && (text[last] < '0' || text[last] > '9'))
        last--;
    text[last] ^= 1;
    FILE *file = fopen(path, "wb");
    expect(file && fwrite(text, 1, size, file) == size && fclose(file) == 0, "cannot edit");
}

static void count_changes(const rowcast_live_change *change, void *count)
{
    *(size_t *)count += change->changed.count + change->added.count;
}

static double time_open(void)
{
    rowcast_db *db;
    double start = now_ms();
    expect(rowcast_open(schema, data, NULL, &db, NULL) == ROWCAST_OK, "cannot open the data");
    double span = now_ms() - start;
    rowcast_close(db);
    return span;
}

static rowcast_live *open_live(const char *table, size_t *changes)
{
    rowcast_live *live;
    expect(rowcast_live_open(schema, data, NULL, &live, NULL) == ROWCAST_OK, "cannot open live");
    if (table)
        rowcast_live_listen(live, table, 0, count_changes, changes);
    return live;
}

static void reload(const char *file, const char *table)
{
    size_t changes = 0;
    double start = now_ms();
    rowcast_live *live = open_live(table, &changes);
    bench_print("first_ms", now_ms() - start);
    double opens[ROUNDS];
    double reloads[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        opens[round] = time_open();
        edit(file);
        start = now_ms();
        expect(rowcast_live_reload(live, NULL) == ROWCAST_OK, "cannot reload");
        reloads[round] = now_ms() - start;
    }
    expect(changes == ROUNDS, "the listener did not hear of one change a round");
    bench_print("open_ms", median(opens));
    bench_print("ms", median(reloads));
    rowcast_live_close(live);
}

static void watch(const char *file, const char *table)
{
    size_t changes = 0;
    rowcast_live *live = open_live(table, &changes);
    expect(rowcast_live_watch(live) == ROWCAST_OK, "cannot watch");
    double delays[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        double start = now_ms();
        edit(file);
        expect(rowcast_live_wait(live, 5000) && rowcast_live_poll(live), "no reload came");
        delays[round] = now_ms() - start;
    }
    expect(changes == ROUNDS, "the listener did not hear of one change a round");
    bench_print("ms", median(delays));
    rowcast_live_close(live);
}

static void acquire(void)
{
    const int count = 50000;
    double spans[ROUNDS];
    rowcast_live *live = open_live(NULL, NULL);
    for (size_t round = 0; round < ROUNDS; round++) {
        double start = now_ms();
        for (int i = 0; i < count; i++)
            rowcast_live_release(live, rowcast_live_acquire(live));
        spans[round] = now_ms() - start;
    }
    bench_print("ns", median(spans) * 1e6 / count);
    rowcast_live_close(live);
}

static rowcast_preload *start_preload(rowcast_db **db)
{
    rowcast_preload *preload;
    expect(rowcast_preload_new(NULL, &preload) == ROWCAST_OK, "cannot preload");
    rowcast_preload_add_db(preload, 1, schema, data, NULL, db);
    expect(rowcast_preload_start(preload) == ROWCAST_OK, "cannot start");
    return preload;
}

/** Polls every 4 ms or sooner, and returns the longest that a poll took. */
static double poll_to_end(rowcast_preload *preload)
{
    double longest = 0;
    for (bool goes_on = true; goes_on;) {
        rowcast_preload_wait(preload, 4);
        double start = now_ms();
        goes_on = rowcast_preload_poll(preload);
        double span = now_ms() - start;
        longest = span > longest ? span : longest;
    }
    return longest;
}

static void preload(void)
{
    rowcast_db *db;
    double start = now_ms();
    rowcast_preload *running = start_preload(&db);
    double longest_poll = poll_to_end(running);
    bench_print("ms", now_ms() - start);
    bench_print("poll_ms", longest_poll);
    expect(db, "the preload failed");
    rowcast_preload_free(running);
    rowcast_close(db);
}

/** Each round cancels at a later point of the load. */
static void cancel(void)
{
    double whole = time_open();
    double slowest = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        rowcast_db *db;
        rowcast_preload *running = start_preload(&db);
        sleep_ms(whole * ((double)round + 0.5) / ROUNDS);
        double start = now_ms();
        rowcast_preload_cancel(running);
        poll_to_end(running);
        double span = now_ms() - start;
        slowest = span > slowest ? span : slowest;
        rowcast_preload_free(running);
    }
    bench_print("ms", slowest);
}

int main(int count, char **arguments)
{
    expect(count == 4 || count == 6, "usage: bench_live JOB COMPILED-SCHEMA DATA [FILE TABLE]");
    size_t size = read_text(arguments[2]);
    expect(rowcast_schema_load(text, size, NULL, &schema, NULL) == ROWCAST_OK, "a bad schema");
    data = arguments[3];
    if (strcmp(arguments[1], "reload") == 0 && count == 6)
        reload(arguments[4], arguments[5]);
    else if (strcmp(arguments[1], "watch") == 0 && count == 6)
        watch(arguments[4], arguments[5]);
    else if (strcmp(arguments[1], "acquire") == 0)
        acquire();
    else if (strcmp(arguments[1], "preload") == 0)
        preload();
    else if (strcmp(arguments[1], "cancel") == 0)
        cancel();
    else if (strcmp(arguments[1], "open") == 0)
        bench_print("ms", time_open());
    else
        bench_fail("no such job");
    rowcast_schema_free(schema);
    return 0;
}

/* Times one job on a save, or on the baseline's file. Usage: bench_save JOB FOLDER [COUNT] */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "measure.h"
#include "whole.h"

static const char *folder;
static char path[4096];
static int count;

static void must(rowcast_status status)
{
    if (status != ROWCAST_OK)
        bench_fail(rowcast_status_text(status));
}

static rowcast_save *open_save(void)
{
    rowcast_save *save;
    must(state_player_open(path, NULL, NULL, &save, NULL));
    return save;
}

static uint32_t random_below(size_t limit)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((state >> 32) * limit >> 32);
}

/** Writes both files, with `count` leaves. Numbers are short, which favours the baseline. */
static void make(void)
{
    rowcast_save *save = open_save();
    for (int key = 0; key < count / 10 - 1; key++) {
        char name[32];
        (void)snprintf(name, sizeof name, "Isle of %u", random_below(100000));
        state_island island = {.name = name};
        island.coins = (int32_t)random_below(100000);
        island.level = (uint8_t)random_below(100);
        island.visited = random_below(2);
        island.weather = (state_weather)random_below(3);
        island.harbour.x = (float)random_below(4000) / 4;
        island.harbour.y = (float)random_below(4000) / 4;
        island.wood = (int32_t)random_below(1000);
        island.stone = (int32_t)random_below(1000);
        island.best_time = (double)random_below(60000) / 100;
        must(state_player_set_islands(save, key, &island));
    }
    whole_write(folder, state_player_view(save));
    must(rowcast_save_close(save, NULL));
}

/* Opening ---------------------------------------------------------------------------------- */

static void report_state(const bench_cost *cost, const state_player *player)
{
    static bench_sum sum;
    for (; sum.records < player->islands.count; sum.records++) {
        const state_entry_i32_to_island *entry = &player->islands.items[sum.records];
        const state_island *island = &entry->value;
        const double numbers[] = {entry->key,        island->coins,   island->level,
                                  island->visited,   island->weather, island->harbour.x,
                                  island->harbour.y, island->wood,    island->stone,
                                  island->best_time};
        bench_sum_text(&sum, island->name);
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
            bench_sum_real(&sum, numbers[i]);
    }
    bench_report(cost, &sum);
}

static void open_ours(void)
{
    for (int i = 1; i < count; i++)
        must(rowcast_save_close(open_save(), NULL));
    bench_cost cost = bench_start();
    rowcast_save *save = open_save();
    bench_stop(&cost);
    report_state(&cost, state_player_view(save));
    must(rowcast_save_close(save, NULL));
}

static void open_whole(void)
{
    static state_player player;
    bench_cost cost = bench_start();
    whole_read(folder, &player);
    bench_stop(&cost);
    report_state(&cost, &player);
}

/* Flushing --------------------------------------------------------------------------------- */

/** All that the process has passed to write() and its kin. */
static double bytes_written(void)
{
    char line[128];
    double bytes = 0;
    FILE *io = fopen("/proc/self/io", "r");
    if (!io)
        bench_fail("cannot read /proc/self/io");
    while (fgets(line, sizeof line, io))
        if (strncmp(line, "wchar:", 6) == 0)
            bytes = strtod(line + 6, NULL);
    (void)fclose(io);
    return bytes;
}

static void report_flushes(bench_cost cost, double bytes_before)
{
    bench_stop(&cost);
    double bytes = bytes_written() - bytes_before;
    bench_print("ms", cost.ms / count);
    bench_print("kib", bytes / count / 1024);
}

/** The suspension is included, since it moves what the log still holds into the file. */
static void flush_ours(void)
{
    rowcast_save *save = open_save();
    const state_player *player = state_player_view(save);
    double bytes = bytes_written();
    bench_cost cost = bench_start();
    for (int i = 0; i < count; i++) {
        const state_entry_i32_to_island *entry =
            &player->islands.items[random_below(player->islands.count)];
        must(state_player_set_islands_coins(save, entry->key, entry->value.coins + 1));
        must(rowcast_save_flush(save, NULL));
    }
    must(rowcast_save_suspend(save, NULL));
    report_flushes(cost, bytes);
    must(rowcast_save_close(save, NULL));
}

static void flush_whole(void)
{
    static state_player player;
    whole_read(folder, &player);
    double bytes = bytes_written();
    bench_cost cost = bench_start();
    for (int i = 0; i < count; i++) {
        ((state_entry_i32_to_island *)player.islands.items)[random_below(player.islands.count)]
            .value.coins++;
        whole_write(folder, &player);
    }
    report_flushes(cost, bytes);
}

/* Setting ---------------------------------------------------------------------------------- */

/** Times `count` calls, with the timer writing in the background as it would in a game. */
static void time_calls(rowcast_status (*call)(rowcast_save *save, int number))
{
    rowcast_save *save = open_save();
    bench_cost cost = bench_start();
    for (int i = 0; i < count; i++)
        must(call(save, i));
    bench_stop(&cost);
    must(rowcast_save_close(save, NULL));
    struct stat about;
    if (stat(path, &about))
        bench_fail("the save has gone");
    bench_print("ns", cost.ms * 1e6 / count);
    bench_print("peak_mib", cost.peak_mib);
    bench_print("file_kib", (double)about.st_size / 1024);
}

static rowcast_status set_field(rowcast_save *save, int number)
{
    return state_player_set_gold(save, number);
}

static rowcast_status set_in_map(rowcast_save *save, int number)
{
    uint32_t key = random_below(state_player_view(save)->islands.count);
    return state_player_set_islands_coins(save, (int32_t)key, number);
}

/** Each island in turn. A few thousand such calls find no earlier row to overwrite. */
static rowcast_status set_each(rowcast_save *save, int number)
{
    return state_player_set_islands_coins(save, number, number + 1);
}

static rowcast_status set_enum(rowcast_save *save, int number)
{
    return state_player_set_weather(save, (state_weather)(number % 3));
}

static rowcast_status set_text(rowcast_save *save, int number)
{
    static const char text[] = "The quick brown fox jumps over the lazy dog, and back again";
    if (number % 2)
        return state_player_set_name(save, text + number % 50);
    return state_player_view(save)->notes.count < 20
               ? state_player_append_notes(save, text + number % 50)
               : state_player_remove_notes(save, random_below(20));
}

int main(int argument_count, char **arguments)
{
    static const struct {
        const char *name;
        void (*run)(void);
        rowcast_status (*call)(rowcast_save *save, int number);
    } jobs[] = {
        {"make", make, NULL},
        {"open", open_ours, NULL},
        {"open-whole", open_whole, NULL},
        {"flush", flush_ours, NULL},
        {"flush-whole", flush_whole, NULL},
        {"set-field", NULL, set_field},
        {"set-in-map", NULL, set_in_map},
        {"set-each", NULL, set_each},
        {"set-enum", NULL, set_enum},
        {"set-text", NULL, set_text},
    };
    for (size_t i = 0; argument_count >= 3 && i < sizeof jobs / sizeof *jobs; i++) {
        if (strcmp(arguments[1], jobs[i].name) != 0)
            continue;
        folder = arguments[2];
        count = argument_count > 3 ? (int)strtol(arguments[3], NULL, 10) : 1;
        (void)snprintf(path, sizeof path, "%s/slot.db", folder);
        if (jobs[i].run)
            jobs[i].run();
        else
            time_calls(jobs[i].call);
        return 0;
    }
    bench_fail("usage: bench_save JOB FOLDER [COUNT]");
}

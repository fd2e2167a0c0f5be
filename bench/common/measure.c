/* Clocks, peak memory and checksums for the benchmark programs. Memory is read from /proc. */
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <zlib.h>

static double clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* getrusage will not do: its peak includes that of the process which started this one. */
static double status_mib(const char *name)
{
    FILE *status = fopen("/proc/self/status", "r");
    char line[256];
    while (status && fgets(line, sizeof line, status)) {
        if (strncmp(line, name, strlen(name)) == 0) {
            (void)fclose(status);
            return strtod(line + strlen(name), NULL) / 1024;
        }
    }
    bench_fail("cannot read memory figures from /proc/self/status");
}

bench_cost bench_start(void)
{
    bench_cost cost;
    cost.peak_mib = status_mib("VmRSS:");
    cost.cpu_ms = clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    cost.ms = clock_ms(CLOCK_MONOTONIC);
    return cost;
}

void bench_stop(bench_cost *cost)
{
    cost->ms = clock_ms(CLOCK_MONOTONIC) - cost->ms;
    cost->cpu_ms = clock_ms(CLOCK_PROCESS_CPUTIME_ID) - cost->cpu_ms;
    cost->peak_mib = status_mib("VmHWM:") - cost->peak_mib;
}

static uint32_t crc_so_far(const bench_sum *sum)
{
    return (uint32_t)crc32_z(sum->crc, sum->buffer, sum->pending);
}

static void sum_bytes(bench_sum *sum, const void *bytes, size_t size)
{
    if (size > sizeof sum->buffer - sum->pending) {
        sum->crc = (uint32_t)crc32_z(crc_so_far(sum), bytes, size);
        sum->pending = 0;
        return;
    }
    memcpy(sum->buffer + sum->pending, bytes, size);
    sum->pending += size;
}

void bench_sum_integer(bench_sum *sum, int64_t value)
{
    sum_bytes(sum, &value, sizeof value);
}

void bench_sum_real(bench_sum *sum, double value)
{
    sum_bytes(sum, &value, sizeof value);
}

void bench_sum_text(bench_sum *sum, const char *text)
{
    sum_bytes(sum, text, strlen(text) + 1);
}

void bench_print(const char *name, double value)
{
    printf("%s %.12g\n", name, value);
}

void bench_report(const bench_cost *cost, const bench_sum *sum)
{
    bench_print("ms", cost->ms);
    bench_print("cpu_ms", cost->cpu_ms);
    bench_print("peak_mib", cost->peak_mib);
    if (sum) {
        bench_print("records", (double)sum->records);
        bench_print("checksum", crc_so_far(sum));
    }
}

void bench_fail(const char *message)
{
    (void)fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

/* What every benchmark program uses to time its job, sum what it loaded, and tell the runner. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The cost of one job. Between bench_start and bench_stop it holds the starting values. */
typedef struct bench_cost {
    double ms;
    double cpu_ms;
    double peak_mib; /**< How far the resident set rose above where it was at the start. */
} bench_cost;

bench_cost bench_start(void);
void bench_stop(bench_cost *cost);

/** A CRC-32 of values: integers and reals as 8 bytes, and text with its NUL. Start from zeros. */
typedef struct bench_sum {
    size_t records; /**< Counted by the caller. */
    uint32_t crc;
    size_t pending;
    unsigned char buffer[4096];
} bench_sum;

void bench_sum_integer(bench_sum *sum, int64_t value);
void bench_sum_real(bench_sum *sum, double value);
void bench_sum_text(bench_sum *sum, const char *text);

/** Prints one figure for the runner, as a line `name value`. */
void bench_print(const char *name, double value);

/** Prints the cost and, unless `sum` is NULL, `records` and `checksum`. */
void bench_report(const bench_cost *cost, const bench_sum *sum);

/** Prints the message and ends the program with a failure. */
__attribute__((noreturn)) void bench_fail(const char *message);

#ifdef __cplusplus
}
#endif

#endif

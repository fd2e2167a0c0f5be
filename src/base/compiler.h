/* Hints to the compiler, and the limits on input that every reader enforces. */
#ifndef RC_BASE_COMPILER_H
#define RC_BASE_COMPILER_H

#define RC_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define RC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define RC_ALWAYS_INLINE static inline __attribute__((always_inline))
#define RC_NEVER_INLINE __attribute__((noinline))
#define RC_COLD __attribute__((cold))
#ifdef __clang__
#define RC_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define RC_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#endif

#define RC_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define RC_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RC_MAX(a, b) ((a) > (b) ? (a) : (b))

#define RC_MAX_DEPTH 64
#define RC_MAX_COLUMNS 16384 /**< As many as a sheet has. */
#define RC_MAX_VALUE ((size_t)16 << 20)
#define RC_MAX_SOURCE ((uint64_t)2 << 30)

#define RC_TOO_DEEP "nesting goes past the limit of 64 levels"
#define RC_TOO_LONG "a value is longer than the limit of 16 MiB"
#define RC_TOO_LARGE "the source is larger than the limit of 2 GiB"

#endif

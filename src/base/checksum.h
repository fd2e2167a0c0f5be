/* XXH3, with AVX2 where the processor has it. */
#ifndef RC_BASE_CHECKSUM_H
#define RC_BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/** XXH3_64bits_withSeed. Passing one checksum as the next one's seed chains them. */
uint64_t rc_checksum(const void *data, size_t size, uint64_t seed);

#if defined(__x86_64__) && !defined(RC_PLAIN_VECTORS)
#define RC_HAS_CHECKSUM_AVX2 1
uint64_t rc_checksum_avx2(const void *data, size_t size, uint64_t seed);
#else
#define RC_HAS_CHECKSUM_AVX2 0
#endif

#endif

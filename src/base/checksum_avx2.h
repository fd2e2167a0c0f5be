/* XXH3 compiled once more, for processors that have AVX2. */
#ifndef RC_BASE_CHECKSUM_AVX2_H
#define RC_BASE_CHECKSUM_AVX2_H

#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) && !defined(RC_PLAIN_VECTORS)
#define RC_HAS_CHECKSUM_AVX2 1
uint64_t rc_checksum_avx2(const void *data, size_t size, uint64_t seed);
#else
#define RC_HAS_CHECKSUM_AVX2 0
#endif

#endif

/* XXH3 compiled once more, for processors that have AVX2. */
#include "base/checksum.h"

#if RC_HAS_CHECKSUM_AVX2
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC target("avx2")
#endif

#define XXH_VECTOR XXH_AVX2
#include <xxhash.h>

uint64_t rc_checksum_avx2(const void *data, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(data, size, seed);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif

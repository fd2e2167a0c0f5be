/* XXH3, with AVX2 where the processor has it. */
#include "base/checksum.h"

#include <xxhash.h>

uint64_t rc_checksum(const void *data, size_t size, uint64_t seed)
{
#if RC_HAS_CHECKSUM_AVX2
    /* Shorter inputs use no vectors. */
    if (size > 240 && __builtin_cpu_supports("avx2"))
        return rc_checksum_avx2(data, size, seed);
#endif
    return XXH3_64bits_withSeed(data, size, seed);
}

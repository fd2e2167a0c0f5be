/* XXH3, with AVX2 where the processor has it. */
#ifndef RC_BASE_CHECKSUM_H
#define RC_BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/** XXH3_64bits_withSeed. Passing one checksum as the next one's seed chains them. */
uint64_t rc_checksum(const void *data, size_t size, uint64_t seed);

#endif

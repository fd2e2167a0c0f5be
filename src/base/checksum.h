/* XXH3, with the widest vectors that the processor has. */
#ifndef RC_BASE_CHECKSUM_H
#define RC_BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/** XXH3_64bits_withSeed. Passing one checksum as the next one's seed chains them. */
uint64_t rc_checksum(const void *data, size_t size, uint64_t seed);

#endif

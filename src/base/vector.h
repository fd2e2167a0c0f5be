/* Sixteen bytes at a time, as the compiler's own vectors: SSE2, NEON, or plain code elsewhere. */
#ifndef RC_BASE_VECTOR_H
#define RC_BASE_VECTOR_H

#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#else
/* No vector is passed between files, so it does not matter how the processor would pass one. */
#pragma GCC diagnostic ignored "-Wpsabi"
#endif

#define RC_VECTOR_SIZE 16

/** Comparisons give 0xFF or 0 in each byte. */
typedef uint8_t rc_vector __attribute__((vector_size(RC_VECTOR_SIZE)));

RC_ALWAYS_INLINE rc_vector rc_vector_splat(char byte)
{
    return (rc_vector){0} + (uint8_t)byte;
}

RC_ALWAYS_INLINE rc_vector rc_vector_equal(rc_vector a, rc_vector b)
{
    return (rc_vector)(a == b);
}

RC_ALWAYS_INLINE rc_vector rc_vector_at_most(rc_vector a, rc_vector b)
{
    return (rc_vector)(a <= b);
}

RC_ALWAYS_INLINE rc_vector rc_vector_or(rc_vector a, rc_vector b)
{
    return a | b;
}

/** Gathers the bytes' top bits. RC_PLAIN_VECTORS forces the plain form. */
RC_ALWAYS_INLINE uint32_t rc_vector_mask(rc_vector a)
{
#if defined(__SSE2__) && !defined(RC_PLAIN_VECTORS)
    return (uint32_t)_mm_movemask_epi8((__m128i)a);
#elif defined(__aarch64__) && !defined(RC_PLAIN_VECTORS)
    const int8x16_t places = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
    uint8x16_t bits = vshlq_u8(vshrq_n_u8((uint8x16_t)a, 7), places);
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
#else
    uint32_t mask = 0;
    for (int i = 0; i < RC_VECTOR_SIZE; i++)
        mask |= (uint32_t)(a[i] >> 7) << i;
    return mask;
#endif
}

RC_ALWAYS_INLINE rc_vector rc_vector_load(const char *from)
{
    rc_vector result;
    memcpy(&result, from, sizeof result);
    return result;
}

RC_ALWAYS_INLINE void rc_vector_store(char *into, rc_vector a)
{
    memcpy(into, &a, sizeof a);
}

RC_ALWAYS_INLINE rc_vector rc_vector_is(rc_vector a, char byte)
{
    return rc_vector_equal(a, rc_vector_splat(byte));
}

#endif

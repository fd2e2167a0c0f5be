/* Sixteen bytes at a time: SSE2, NEON, or a plain form that RC_PLAIN_VECTORS forces. */
#ifndef RC_BASE_VECTOR_H
#define RC_BASE_VECTOR_H

#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

#define RC_VECTOR_SIZE 16

/* Comparisons give 0xFF or 0 in each byte. rc_vector_mask gathers the bytes' top bits. */

#if defined(__SSE2__) && !defined(RC_PLAIN_VECTORS)
#include <emmintrin.h>

typedef __m128i rc_vector;

RC_ALWAYS_INLINE rc_vector rc_vector_splat(char byte)
{
    return _mm_set1_epi8(byte);
}

RC_ALWAYS_INLINE rc_vector rc_vector_equal(rc_vector a, rc_vector b)
{
    return _mm_cmpeq_epi8(a, b);
}

/** Compares without sign. */
RC_ALWAYS_INLINE rc_vector rc_vector_at_most(rc_vector a, rc_vector b)
{
    return _mm_cmpeq_epi8(_mm_min_epu8(a, b), a);
}

RC_ALWAYS_INLINE rc_vector rc_vector_or(rc_vector a, rc_vector b)
{
    return _mm_or_si128(a, b);
}

RC_ALWAYS_INLINE uint32_t rc_vector_mask(rc_vector a)
{
    return (uint32_t)_mm_movemask_epi8(a);
}

#elif defined(__aarch64__) && !defined(RC_PLAIN_VECTORS)
#include <arm_neon.h>

typedef uint8x16_t rc_vector;

RC_ALWAYS_INLINE rc_vector rc_vector_splat(char byte)
{
    return vdupq_n_u8((uint8_t)byte);
}

RC_ALWAYS_INLINE rc_vector rc_vector_equal(rc_vector a, rc_vector b)
{
    return vceqq_u8(a, b);
}

RC_ALWAYS_INLINE rc_vector rc_vector_at_most(rc_vector a, rc_vector b)
{
    return vcleq_u8(a, b);
}

RC_ALWAYS_INLINE rc_vector rc_vector_or(rc_vector a, rc_vector b)
{
    return vorrq_u8(a, b);
}

RC_ALWAYS_INLINE uint32_t rc_vector_mask(rc_vector a)
{
    const int8x16_t places = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
    uint8x16_t bits = vshlq_u8(vshrq_n_u8(a, 7), places);
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

#else

typedef struct rc_vector {
    unsigned char bytes[RC_VECTOR_SIZE];
} rc_vector;

RC_ALWAYS_INLINE rc_vector rc_vector_splat(char byte)
{
    rc_vector result;
    memset(&result, byte, sizeof result);
    return result;
}

RC_ALWAYS_INLINE rc_vector rc_vector_equal(rc_vector a, rc_vector b)
{
    for (int i = 0; i < RC_VECTOR_SIZE; i++)
        a.bytes[i] = a.bytes[i] == b.bytes[i] ? 0xFF : 0;
    return a;
}

RC_ALWAYS_INLINE rc_vector rc_vector_at_most(rc_vector a, rc_vector b)
{
    for (int i = 0; i < RC_VECTOR_SIZE; i++)
        a.bytes[i] = a.bytes[i] <= b.bytes[i] ? 0xFF : 0;
    return a;
}

RC_ALWAYS_INLINE rc_vector rc_vector_or(rc_vector a, rc_vector b)
{
    for (int i = 0; i < RC_VECTOR_SIZE; i++)
        a.bytes[i] |= b.bytes[i];
    return a;
}

RC_ALWAYS_INLINE uint32_t rc_vector_mask(rc_vector a)
{
    uint32_t mask = 0;
    for (int i = 0; i < RC_VECTOR_SIZE; i++)
        mask |= (uint32_t)(a.bytes[i] >> 7) << i;
    return mask;
}

#endif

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

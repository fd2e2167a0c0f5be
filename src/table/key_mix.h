/* The hash functions of hashed key maps. Snapshots depend on their exact values. */
#ifndef RC_TABLE_KEY_MIX_H
#define RC_TABLE_KEY_MIX_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

/* Digits of pi, and of the golden ratio, whose multiples lie most evenly. */
#define RC_MIX_SEED_0 0x243F6A8885A308D3U
#define RC_MIX_SEED_1 0x9E3779B97F4A7C15U

/** The two halves of the 128-bit product, combined by exclusive or. */
RC_ALWAYS_INLINE uint64_t rc_mix_fold(uint64_t a, uint64_t b)
{
#if defined(__SIZEOF_INT128__) && !defined(RC_PLAIN_VECTORS)
    /* Taking both halves from one product makes gcc 12 pass it through the stack. */
    __extension__ uint64_t high = (uint64_t)((unsigned __int128)a * b >> 64);
    return a * b ^ high;
#else
    uint64_t middle = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
    uint64_t other = (uint32_t)a * (b >> 32) + (uint32_t)middle;
    return a * b ^ ((a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32));
#endif
}

RC_ALWAYS_INLINE uint64_t rc_mix_read(const char *from, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, from, size);
    return word;
}

/* A hash starts as the second seed, and takes in each part of a key with the first. */

RC_ALWAYS_INLINE uint64_t rc_mix_word(uint64_t hash, uint64_t seed, uint64_t word)
{
    return rc_mix_fold(word ^ seed, hash);
}

#define RC_SPELLED_LENGTH 31

/** Tells a short string from any other. No branch on common lengths. */
typedef struct rc_spelling {
    uint64_t words[4];
} rc_spelling;

/** `length` is RC_SPELLED_LENGTH at most. It reads the NUL too, and notes the length there. */
RC_ALWAYS_INLINE rc_spelling rc_spelling_of(const char *text, size_t length)
{
    if (RC_LIKELY(length >= 7)) {
        size_t last = length - 7;
        uint64_t end = rc_mix_read(text + last, 8) + length * rc_mix_read("\0\0\0\0\0\0\0\1", 8);
        return (rc_spelling){{rc_mix_read(text, 8), end, rc_mix_read(text + RC_MIN(last, 8), 8),
                              rc_mix_read(text + RC_MIN(last, 16), 8)}};
    }
    if (length >= 3)
        return (rc_spelling){{rc_mix_read(text, 4), rc_mix_read(text + length - 3, 4), length}};
    return (rc_spelling){{length ? rc_mix_read(text, 2) : 0}};
}

RC_ALWAYS_INLINE bool rc_spelling_equal(const rc_spelling *a, rc_spelling b)
{
    return !((a->words[0] ^ b.words[0]) | (a->words[1] ^ b.words[1]) | (a->words[2] ^ b.words[2]) |
             (a->words[3] ^ b.words[3]));
}

RC_ALWAYS_INLINE uint64_t rc_mix_spelling(uint64_t hash, uint64_t seed, rc_spelling text)
{
    return rc_mix_fold(text.words[0] ^ seed, text.words[1] ^ hash) +
           rc_mix_fold(text.words[2] + hash, text.words[3] - seed);
}

RC_ALWAYS_INLINE uint64_t rc_mix_text(uint64_t hash, uint64_t seed, const char *text, size_t length)
{
    for (; RC_UNLIKELY(length > RC_SPELLED_LENGTH); length -= RC_SPELLED_LENGTH) {
        hash = rc_mix_spelling(hash, seed, rc_spelling_of(text, RC_SPELLED_LENGTH));
        text += RC_SPELLED_LENGTH;
    }
    return rc_mix_spelling(hash, seed, rc_spelling_of(text, length));
}

#endif

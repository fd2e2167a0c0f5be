/* The hash functions of hashed key maps. Snapshots depend on their exact values. */
#ifndef RC_TABLE_KEY_MIX_H
#define RC_TABLE_KEY_MIX_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

/* Digits of the golden ratio and of pi. */
#define RC_MIX_FACTOR 0x9E3779B97F4A7C15U
#define RC_MIX_SEED_0 0x243F6A8885A308D3U
#define RC_MIX_SEED_1 0x13198A2E03707345U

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

#define RC_SPELLED_LENGTH 32

/** With its length, this tells a short string from any other. No branch on common lengths. */
typedef struct rc_spelling {
    uint64_t words[4];
} rc_spelling;

/** `length` is RC_SPELLED_LENGTH at most, and a NUL follows a single byte. */
RC_ALWAYS_INLINE rc_spelling rc_spelling_of(const char *text, size_t length)
{
    if (RC_LIKELY(length >= 8)) {
        size_t last = length - 8;
        return (rc_spelling){{rc_mix_read(text, 8), rc_mix_read(text + last, 8),
                              rc_mix_read(text + RC_MIN(last, 8), 8),
                              rc_mix_read(text + RC_MIN(last, 16), 8)}};
    }
    if (length >= 4)
        return (rc_spelling){{rc_mix_read(text, 4), rc_mix_read(text + length - 4, 4)}};
    if (length)
        return (rc_spelling){{rc_mix_read(text, 2), rc_mix_read(text + length - 1, 1)}};
    return (rc_spelling){{0}};
}

RC_ALWAYS_INLINE bool rc_spelling_equal(const rc_spelling *a, const rc_spelling *b)
{
    return !((a->words[0] ^ b->words[0]) | (a->words[1] ^ b->words[1]) |
             (a->words[2] ^ b->words[2]) | (a->words[3] ^ b->words[3]));
}

/** For one spelling, each length gives another lowest byte. */
RC_ALWAYS_INLINE uint64_t rc_mix_spelling(uint64_t hash, uint64_t seed, const rc_spelling *text,
                                          size_t length)
{
    return rc_mix_fold(text->words[0] ^ seed, text->words[1] ^ hash) +
           rc_mix_fold(text->words[2] ^ hash * RC_MIX_FACTOR, text->words[3] + seed) +
           length * RC_MIX_FACTOR;
}

RC_ALWAYS_INLINE uint64_t rc_mix_text(uint64_t hash, uint64_t seed, const char *text, size_t length)
{
    const char *end = text + length;
    for (; RC_UNLIKELY(end - text > RC_SPELLED_LENGTH); text += RC_SPELLED_LENGTH) {
        rc_spelling piece = rc_spelling_of(text, RC_SPELLED_LENGTH);
        hash = rc_mix_spelling(hash, seed, &piece, 0);
    }
    rc_spelling rest = rc_spelling_of(text, (size_t)(end - text));
    return rc_mix_spelling(hash, seed, &rest, length);
}

#endif

/* The hash functions of hashed key maps. Snapshots depend on their exact values. */
#ifndef RC_TABLE_KEY_MIX_H
#define RC_TABLE_KEY_MIX_H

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
    __extension__ unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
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
    return rc_mix_fold(rc_mix_fold(word ^ seed, hash), RC_MIX_FACTOR);
}

RC_ALWAYS_INLINE uint64_t rc_mix_text(uint64_t hash, uint64_t seed, const char *text, size_t length)
{
    uint64_t a = 0;
    uint64_t b = 0;
    if (RC_LIKELY(length >= 8)) {
        const char *end = text + length;
        for (; end - text > 16; text += 16)
            hash = rc_mix_fold(rc_mix_read(text, 8) ^ seed, rc_mix_read(text + 8, 8) ^ hash);
        a = rc_mix_read(end - RC_MIN(length, 16), 8);
        b = rc_mix_read(end - 8, 8);
    } else if (length >= 4) {
        a = rc_mix_read(text, 4);
        b = rc_mix_read(text + length - 4, 4);
    } else if (length > 0) {
        a = rc_mix_read(text, 2);
        b = (unsigned char)text[length - 1];
    }
    return rc_mix_fold(rc_mix_fold(a ^ seed, b ^ hash) ^ length, RC_MIX_FACTOR);
}

#endif

/* Keiser and Lemire's check of UTF-8: three nibbles of each pair of bytes vote on its faults. */
#include "base/utf8.h"

#if defined(__SSE2__) && !defined(RC_PLAIN_VECTORS)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define STEP 64

/** What may be wrong with a pair. A fault is real if all three tables name it. */
enum {
    CUT = 1,        /**< A lead byte, then no continuation. */
    STRAY = 2,      /**< ASCII, then a continuation. */
    OVERLONG_2 = 4, /**< C0 or C1. */
    OVERLONG_3 = 8, /**< E0, then 80 to 9F. */
    SURROGATE = 16, /**< ED, then A0 to BF. */
    TOO_HIGH = 32,  /**< F4 or more, then 90 to BF. */
    OUTSIDE_4 = 64, /**< F0, or F5 or more, then 80 to 8F. */
    RUN = 128,      /**< Two continuations: right only as a character's third or fourth byte. */

    ANY_LOW = CUT | STRAY | RUN,
    PAST_F4 = ANY_LOW | TOO_HIGH | OUTSIDE_4,
    CONTINUES = STRAY | OVERLONG_2 | RUN
};

/* clang-format off */
static const uint8_t by_first_high[16] = {
    STRAY, STRAY, STRAY, STRAY, STRAY, STRAY, STRAY, STRAY, RUN, RUN, RUN, RUN,
    [0xC] = CUT | OVERLONG_2,
    [0xD] = CUT,
    [0xE] = CUT | OVERLONG_3 | SURROGATE,
    [0xF] = CUT | TOO_HIGH | OUTSIDE_4};

static const uint8_t by_first_low[16] = {
    [0x0] = ANY_LOW | OVERLONG_2 | OVERLONG_3 | OUTSIDE_4,
    [0x1] = ANY_LOW | OVERLONG_2, ANY_LOW, ANY_LOW,
    [0x4] = ANY_LOW | TOO_HIGH,
    [0x5] = PAST_F4, PAST_F4, PAST_F4, PAST_F4, PAST_F4, PAST_F4, PAST_F4, PAST_F4,
    [0xD] = PAST_F4 | SURROGATE, PAST_F4, PAST_F4};

static const uint8_t by_second_high[16] = {
    CUT, CUT, CUT, CUT, CUT, CUT, CUT, CUT,
    [0x8] = CONTINUES | OVERLONG_3 | OUTSIDE_4,
    [0x9] = CONTINUES | OVERLONG_3 | TOO_HIGH,
    [0xA] = CONTINUES | SURROGATE | TOO_HIGH,
    [0xB] = CONTINUES | SURROGATE | TOO_HIGH,
    [0xC] = CUT, CUT, CUT, CUT};
/* clang-format on */

AVX2 RC_ALWAYS_INLINE __m256i load(const char *at)
{
    return _mm256_loadu_si256((const void *)at);
}

AVX2 RC_ALWAYS_INLINE __m256i look_up(const uint8_t *table, __m256i nibbles)
{
    return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)table)),
                               nibbles & _mm256_set1_epi8(0x0F));
}

/** Not zero where one of the 32 bytes at `at` is NUL, or cannot follow the three before it. */
AVX2 RC_ALWAYS_INLINE __m256i faults_at(const char *at)
{
    __m256i first = load(at - 1);
    __m256i second = load(at);
    __m256i named = look_up(by_first_high, _mm256_srli_epi16(first, 4)) &
                    look_up(by_first_low, first) &
                    look_up(by_second_high, _mm256_srli_epi16(second, 4));
    __m256i must_run = _mm256_subs_epu8(load(at - 2), _mm256_set1_epi8(0xE0 - RUN)) |
                       _mm256_subs_epu8(load(at - 3), _mm256_set1_epi8(0xF0 - RUN));
    return (named ^ (must_run & _mm256_set1_epi8((char)RUN))) |
           _mm256_cmpeq_epi8(second, _mm256_setzero_si256());
}

/** Checks a step's bytes, but for whether its last character is whole. */
AVX2 RC_ALWAYS_INLINE bool step_is_valid(const char *at)
{
    __m256i least = _mm256_min_epi8(load(at), load(at + 32));
    if (_mm256_movemask_epi8(_mm256_cmpgt_epi8(least, _mm256_setzero_si256())) == -1 &&
        (unsigned char)at[-1] < 0x80)
        return true;
    __m256i faults = faults_at(at) | faults_at(at + 32);
    return _mm256_testz_si256(faults, faults);
}

AVX2 static size_t check_steps(rc_text text)
{
    /* A step looks behind itself, so the first is checked in a copy. */
    char padded[3 + STEP] = "   ";
    memcpy(padded + 3, text.data, STEP);
    if (!step_is_valid(padded + 3))
        return 0;
    size_t done = STEP;
    while (text.length - done >= STEP && step_is_valid(text.data + done))
        done += STEP;
    do
        done--;
    while (((unsigned char)text.data[done] & 0xC0) == 0x80);
    return done;
}

size_t rc_utf8_avx2_prefix(rc_text text)
{
    return text.length >= STEP && __builtin_cpu_supports("avx2") ? check_steps(text) : 0;
}

#else

size_t rc_utf8_avx2_prefix(rc_text text)
{
    (void)text;
    return 0;
}

#endif

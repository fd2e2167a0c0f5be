/*
 * The short way for text whose length is known and that is padded. A number of up to eight
 * characters is then one word, read with no branch on what it holds.
 */
#ifndef RC_RECORD_CELL_QUICK_H
#define RC_RECORD_CELL_QUICK_H

#include "record/binder.h"

#define RC_SHORT_TEXT 32
_Static_assert(RC_SHORT_TEXT <= RC_CELL_PADDING, "short text is copied with what follows it");

typedef struct rc_short_number {
    uint32_t digits;
    unsigned places;
    size_t negative; /**< 1 or 0. A bool is spilled as a byte and read as a word, which stalls. */
} rc_short_number;

/** Reads `-12` or, if there is a decimal `mark`, `-12.5`. */
RC_ALWAYS_INLINE bool rc_short_number_read(rc_text text, char mark, rc_short_number *number)
{
    number->negative = text.data[0] == '-';
    size_t length = text.length - number->negative;
    if (!RC_SCANS_WORDS || RC_UNLIKELY(length - 1 >= 8))
        return false;
    /* The last character goes to the top byte, and zeros come in before the first. */
    uint64_t word = rc_digits_load(text.data + number->negative) << (64 - 8 * length);
    uint64_t others = rc_digits_others(word);
    number->places = 0;
    if (mark) {
        uint64_t point = others >> 7;
        word ^= point * (uint64_t)(mark ^ '0');
        if (RC_UNLIKELY(word & point * 0xFF || others & (others - 1) || others >> 63))
            return false;
        number->places = (unsigned)__builtin_ctzll(others | (uint64_t)1 << 63) / 8 ^ 7;
        /* The digits before the point move up a byte, into its place. */
        word += (word & (point - (point != 0))) * 0xFF;
    }
    number->digits = (uint32_t)rc_digits_value(word, 8);
    return mark || !others;
}

RC_ALWAYS_INLINE bool rc_short_integer(const rc_slot *slot, rc_text text, int64_t *integer)
{
    rc_short_number number;
    if (RC_UNLIKELY(!rc_short_number_read(text, 0, &number)))
        return false;
    *integer = ((int64_t)number.digits ^ -(int64_t)number.negative) + (int64_t)number.negative;
    return rc_quick_fits(slot, *integer);
}

/**
 * With a point there are seven digits at most, which even a float holds exactly. So either the
 * conversion or the division rounds, and never both.
 */
RC_ALWAYS_INLINE void rc_short_real_store(const rc_slot *slot, rc_short_number number, void *value)
{
    static const float divisors[2][8] = {{1, 1e1F, 1e2F, 1e3F, 1e4F, 1e5F, 1e6F, 1e7F},
                                         {-1, -1e1F, -1e2F, -1e3F, -1e4F, -1e5F, -1e6F, -1e7F}};
    float divisor = divisors[number.negative][number.places];
    if (slot->quick == RC_QUICK_F32)
        *(float *)value = (float)(int32_t)number.digits / divisor;
    else
        *(double *)value = (double)(int32_t)number.digits / (double)divisor;
}

RC_ALWAYS_INLINE bool rc_has_quick_real(const rc_slot *slot)
{
    return slot->quick == RC_QUICK_F32 || slot->quick == RC_QUICK_F64;
}

/** A copy of one size is quicker than one whose size cannot be predicted. */
RC_ALWAYS_INLINE const char *rc_copy_padded(rc_arena *arena, rc_text text)
{
    if (text.length >= RC_SHORT_TEXT || RC_UNLIKELY(arena->room <= RC_SHORT_TEXT))
        return rc_arena_text(arena, text.data, text.length);
    char *copy = memcpy(arena->next, text.data, RC_SHORT_TEXT);
    copy[text.length] = '\0';
    arena->next += text.length + 1;
    arena->room -= text.length + 1;
    return copy;
}

/** The rest of rc_quick_padded: long numbers, decimal commas, datetimes, and `0` or `1`. */
bool rc_quick_long(rc_binder *binder, const rc_frame *frame, const rc_slot *slot, rc_text text);

/** Stores clean text that is not empty, in a slot that is not given. False if it is not clean. */
RC_ALWAYS_INLINE bool rc_quick_padded(rc_binder *binder, const rc_frame *frame, const rc_slot *slot,
                                      rc_text text)
{
    int64_t integer;
    rc_short_number number;
    if (slot->quick == RC_QUICK_INTEGER && RC_LIKELY(rc_short_integer(slot, text, &integer)))
        return rc_quick_integer(binder, frame, slot, integer);
    if (slot->quick == RC_QUICK_STRING)
        return rc_quick_string(binder, frame, slot,
                               rc_copy_padded(rc_text_arena(binder, slot), text));
    if (rc_has_quick_real(slot) && RC_LIKELY(FLT_EVAL_METHOD == 0 && binder->quick_reals &&
                                             rc_short_number_read(text, '.', &number))) {
        rc_short_real_store(slot, number, rc_quick_target(binder, frame, slot));
        return true;
    }
    if (slot->quick == RC_QUICK_BOOL && text.length - 4 < 2) {
        bool truth = text.length == 4;
        if (RC_LIKELY(
                (memcmp(text.data + text.length - 4, &"alsetrue"[4 * (size_t)truth], 4) == 0) &
                (truth | (text.data[0] == 'f'))))
            return rc_quick_integer(binder, frame, slot, truth);
    }
    if (slot->quick == RC_QUICK_ENUM)
        return rc_quick_member(binder, frame, slot, text);
    return rc_quick_long(binder, frame, slot, text);
}

#endif

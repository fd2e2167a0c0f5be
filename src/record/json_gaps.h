/*
 * The text between two values of a JSON object, such as `,\n  "name": `, is a gap. A file has few
 * different ones, and mostly in the same order, so they are recognized whole and not tokenized.
 */
#ifndef RC_RECORD_JSON_GAPS_H
#define RC_RECORD_JSON_GAPS_H

#include "record/route.h"

#define RC_GAP_SIZE (3 * (size_t)RC_VECTOR_SIZE)

/** With fewer doubts than this, the gap that followed last time is expected again. */
#define RC_GAP_TRUSTED 5

/** A gap that has been met, which is a guess at what comes next. */
typedef struct rc_gap {
    char text[RC_GAP_SIZE];
    uint64_t mask; /**< A bit for each byte. With the top one set, it matches nothing. */
    uint8_t length;
    uint8_t lines;  /**< How many line breaks it has. */
    uint8_t tail;   /**< How many bytes follow the last one. */
    bool is_first;  /**< It follows the `{`. */
    uint8_t doubts; /**< How often `next` has been wrong of late. */

    struct rc_gap *next;  /**< The gap that followed it last time. */
    rc_meaning *meaning;  /**< Of the name in it. NULL if it ends the object. */
    const rc_slot *plain; /**< The meaning's slot, if the name is simply one of the frame's. */
} rc_gap;

/** The gaps that have been met in one struct slot. */
typedef struct rc_gaps {
    rc_gap start;    /**< Stands before the first gap, and matches nothing. */
    rc_gap other;    /**< Stands for the latest gap, if that is not kept. */
    size_t room;     /**< How many more may be kept. */
    size_t mask;
    rc_gap *table[]; /**< By rc_gap_hash, with open addressing. */
} rc_gaps;

/** NULL if memory runs out. */
rc_gaps *rc_gaps_make(rc_binder *binder, const rc_slot *slot);

static inline rc_gaps *rc_gaps_of(rc_binder *binder, const rc_slot *slot)
{
    const rc_lexicon *lexicon = binder->lexicons[slot->struct_id];
    return RC_LIKELY(lexicon && lexicon->gaps) ? lexicon->gaps : rc_gaps_make(binder, slot);
}

/** Reads the next gap by the tokenizer, and learns it. At a fault, it gives the end. */
rc_gap *rc_gaps_read(rc_binder *binder, rc_json *json, const rc_slot *slot);

RC_ALWAYS_INLINE uint64_t rc_gap_compare(const rc_gap *gap, const char *at, size_t offset)
{
    rc_vector same =
        rc_vector_equal(rc_vector_load(at + offset), rc_vector_load(gap->text + offset));
    return (uint64_t)rc_vector_mask(same) << offset;
}

RC_ALWAYS_INLINE bool rc_gap_stands_at(const rc_gap *gap, const char *at)
{
    uint64_t same = rc_gap_compare(gap, at, 0) | rc_gap_compare(gap, at, RC_VECTOR_SIZE);
    return RC_LIKELY(!(gap->mask & ~same)) ||
           !(gap->mask & ~(same | rc_gap_compare(gap, at, RC_GAP_SIZE - RC_VECTOR_SIZE)));
}

/** Steps over a gap that stands at `at`. */
RC_ALWAYS_INLINE const char *rc_gap_pass(rc_json *json, const rc_gap *gap, const char *at)
{
    at += gap->length;
    if (gap->lines) {
        json->line += gap->lines;
        json->line_start = json->offset + (uint64_t)(at - json->start) - gap->tail;
    }
    return at;
}

/** Hashes the 16 bytes that end with the first `:` or `}`, with no branch on how many there are. */
RC_ALWAYS_INLINE size_t rc_gap_hash(const char *at)
{
    uint64_t ends = (uint64_t)1 << (RC_GAP_SIZE - 1);
    for (size_t offset = 0; offset < RC_GAP_SIZE; offset += RC_VECTOR_SIZE) {
        rc_vector chunk = rc_vector_load(at + offset);
        ends |= (uint64_t)rc_vector_mask(
                    rc_vector_or(rc_vector_is(chunk, ':'), rc_vector_is(chunk, '}')))
                << offset;
    }
    size_t length = (size_t)__builtin_ctzll(ends) + 1;
    size_t last = RC_MAX(length, 8);
    size_t excess = 8 * (last - length);
    uint64_t head = rc_dict_load(at + RC_MAX(length, 16) - 16, 8);
    uint64_t tail = rc_dict_load(at + last - 8, 8);
    uint64_t both = head ^ tail * 3;
    both = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? both << excess : head >> excess;
    return (size_t)((both + length) * 0x9E3779B97F4A7C15U >> 48);
}

/** The known gap that stands at `at`, or NULL. */
RC_ALWAYS_INLINE rc_gap *rc_gaps_find(const rc_gaps *gaps, const char *at, bool is_first)
{
    for (size_t hash = rc_gap_hash(at);; hash++) {
        rc_gap *gap = gaps->table[hash & gaps->mask];
        if (!gap || (rc_gap_stands_at(gap, at) && gap->is_first == is_first))
            return gap;
    }
}

/**
 * The likeliest gap to follow the value at `at`, which follows `last`. Where members come and go,
 * it is looked up before the value is read, so that the processor does both at once.
 */
RC_ALWAYS_INLINE rc_gap *rc_gaps_foresee(rc_gaps *gaps, const rc_gap *last, const char *at)
{
    if (RC_LIKELY(last->doubts < RC_GAP_TRUSTED) || !last->plain || !last->plain->quick)
        return last->next;
    rc_vector chunk = rc_vector_load(at);
    rc_vector ends = rc_vector_or(rc_vector_is(chunk, ','), rc_vector_is(chunk, '}'));
    ends = rc_vector_or(ends, rc_vector_at_most(chunk, rc_vector_splat('\r')));
    at += __builtin_ctz(rc_vector_mask(ends) | 1U << RC_VECTOR_SIZE);
    rc_gap *gap = gaps->table[rc_gap_hash(at) & gaps->mask];
    return gap && !gap->is_first ? gap : &gaps->start;
}

/** Steps over the gap at `*at`, which follows `last` and is probably `likely`, and returns it. */
RC_ALWAYS_INLINE rc_gap *rc_gaps_step(rc_binder *binder, rc_json *json, const rc_slot *slot,
                                      rc_gaps *gaps, rc_gap *last, rc_gap *likely, const char **at)
{
    bool is_expected = rc_gap_stands_at(likely, *at);
    rc_gap *gap = RC_LIKELY(is_expected) ? likely : rc_gaps_find(gaps, *at, last == &gaps->start);
    if (RC_UNLIKELY(!gap)) {
        json->at = *at;
        json->fresh = last == &gaps->start;
        gap = rc_gaps_read(binder, json, slot);
        *at = json->at;
        return gap;
    }
    if (RC_LIKELY(is_expected && last->doubts < RC_GAP_TRUSTED)) {
        last->doubts = 0;
    } else {
        int doubts = last->doubts + 1 - 2 * (gap == last->next);
        last->doubts = (uint8_t)RC_MIN(doubts, 4 * RC_GAP_TRUSTED);
        last->next = gap;
    }
    *at = rc_gap_pass(json, gap, *at);
    if (!gap->meaning)
        json->depth--;
    return gap;
}

#endif

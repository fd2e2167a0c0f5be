/*
 * The short way through JSON. Records mostly repeat the one before, so the text between two values
 * is compared with what stood there last time, and clean scalars are read in place. Anything else,
 * the window's end included, is left untouched for the tokenizer.
 */
#ifndef RC_RECORD_JSON_QUICK_H
#define RC_RECORD_JSON_QUICK_H

#include "record/route.h"

#define RC_GAP_SIZE (3 * RC_VECTOR_SIZE)

/** The text from the end of one value to the start of the next, such as `,\n  "name": `. */
typedef struct rc_gap {
    char text[RC_GAP_SIZE];
    uint64_t mask; /**< A bit for each byte. With the top one set, it matches nothing. */
    uint8_t length;
    uint8_t lines; /**< How many line breaks it has. */
    uint8_t tail;  /**< How many bytes follow the last one. */
} rc_gap;

/** A member that has been met, and what followed it last time. */
typedef struct rc_json_guess {
    rc_gap gap;
    struct rc_json_guess *next; /**< NULL if the gap ends the object. */
    const rc_slot *plain;
    rc_meaning *meaning;
    unsigned misses;
} rc_json_guess;

RC_ALWAYS_INLINE uint64_t rc_gap_compare(const rc_gap *gap, const char *at, size_t part)
{
    size_t offset = part * RC_VECTOR_SIZE;
    rc_vector same =
        rc_vector_equal(rc_vector_load(at + offset), rc_vector_load(gap->text + offset));
    return (uint64_t)rc_vector_mask(same) << offset;
}

/** Steps over the gap if it stands at `*at`. */
RC_ALWAYS_INLINE bool rc_gap_pass(rc_json *json, const char **at, const rc_gap *gap)
{
    uint64_t same = rc_gap_compare(gap, *at, 0) | rc_gap_compare(gap, *at, 1);
    if (RC_UNLIKELY(gap->mask & ~same) && gap->mask & ~(same | rc_gap_compare(gap, *at, 2)))
        return false;
    *at += gap->length;
    if (gap->lines) {
        json->line += gap->lines;
        json->line_start = json->offset + (uint64_t)(*at - json->start) - gap->tail;
    }
    return true;
}

/** Remembers the text that the tokenizer has passed since `from`. */
static inline void rc_gap_learn(rc_gap *gap, const rc_json *json, const rc_json_mark *from)
{
    const char *start = json->start + (from->offset - json->offset);
    size_t length = (size_t)(json->at - start);
    gap->mask = UINT64_MAX;
    if (length > RC_GAP_SIZE || json->at[-1] == '\r')
        return;
    memcpy(gap->text, start, RC_GAP_SIZE);
    gap->mask = ((uint64_t)1 << length) - 1;
    gap->length = (uint8_t)length;
    gap->lines = (uint8_t)(json->line - from->line);
    gap->tail = (uint8_t)(from->offset + length - json->line_start);
}

/** Whether a number or word is sure to end at `at`. */
RC_ALWAYS_INLINE bool rc_json_ends_word(const char *at)
{
    static const bool enders[256] = {[','] = true,  ['}'] = true,  [']'] = true, [' '] = true,
                                     ['\n'] = true, ['\r'] = true, ['\t'] = true};
    return at && enders[(unsigned char)*at];
}

/** Copies the string at `at` into the arena as it is scanned. Returns where it ends, or NULL. */
RC_ALWAYS_INLINE const char *rc_json_copy_string(rc_arena *arena, const char *at, const char **copy)
{
    enum { SLACK = 2 * RC_VECTOR_SIZE };
    if (RC_UNLIKELY(arena->room < SLACK) && !rc_arena_grow(arena, 8 * (size_t)SLACK))
        return NULL;
    char *into = arena->next;
    const char *limit = into + RC_MIN(arena->room, RC_MAX_VALUE) - SLACK;
    for (at++; into <= limit;) {
        rc_vector chunk = rc_vector_load(at);
        uint32_t stops = rc_json_string_stops(chunk);
        rc_vector_store(into, chunk);
        if (!stops) {
            at += RC_VECTOR_SIZE;
            into += RC_VECTOR_SIZE;
            continue;
        }
        at += __builtin_ctz(stops);
        into += __builtin_ctz(stops);
        if (RC_LIKELY(*at == '"')) {
            *into++ = '\0';
            *copy = arena->next;
            arena->room -= (size_t)(into - arena->next);
            arena->next = into;
            return at + 1;
        }
        /* The copies let the compiler keep the originals in registers. */
        const char *escape = at;
        char *decoded = into;
        if (*at != '\\' || rc_json_unescape(&escape, &decoded))
            break;
        at = escape;
        into = decoded;
    }
    return NULL;
}

/** Reads a clean scalar at `at` into its slot. Returns where it ends, or NULL. */
RC_ALWAYS_INLINE const char *rc_json_put_quickly(rc_binder *binder, const rc_json *json,
                                                 const rc_frame *frame, const rc_slot *slot,
                                                 const char *at)
{
    int64_t integer;
    double real;
    const char *end;
    const char *copy = NULL;
    bool stored;
    if (RC_UNLIKELY(rc_is_given(frame, slot)))
        return NULL;
    switch (slot->quick) {
    case RC_QUICK_INTEGER:
        end = rc_scan_integer(at, json->end, &integer);
        stored = rc_json_ends_word(end) && rc_quick_fits(slot, integer) &&
                 rc_quick_integer(binder, frame, slot, integer);
        break;
    case RC_QUICK_STRING:
        end = at[0] == '"' && at[1] != '"'
                  ? rc_json_copy_string(rc_text_arena(binder, slot), at, &copy)
                  : NULL;
        stored = rc_quick_string(binder, frame, slot, copy);
        break;
    case RC_QUICK_F32:
    case RC_QUICK_F64:
        end = rc_scan_real(at, json->end, slot->quick == RC_QUICK_F32, &real);
        stored = rc_json_ends_word(end) && rc_quick_real(binder, frame, slot, real);
        break;
    case RC_QUICK_BOOL:
        integer = *at == 't';
        end = at + 5 - integer;
        stored = memcmp(end - 4, &"alsetrue"[4 * integer], 4) == 0 && (integer | (*at == 'f')) &&
                 rc_json_ends_word(end) && rc_quick_integer(binder, frame, slot, integer);
        break;
    case RC_QUICK_ENUM:
        if (*at != '"')
            return NULL;
        end = rc_json_plain_run(at + 1);
        stored = *end++ == '"' &&
                 rc_quick_member(binder, frame, slot, (rc_text){at + 1, (size_t)(end - at) - 2});
        break;
    default: return NULL;
    }
    return stored ? end : NULL;
}

#endif

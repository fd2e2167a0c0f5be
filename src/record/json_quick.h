/*
 * The short way through JSON: clean scalars and plain space are read in place. Anything else, the
 * window's end included, is left untouched for the tokenizer.
 */
#ifndef RC_RECORD_JSON_QUICK_H
#define RC_RECORD_JSON_QUICK_H

#include "record/cell_quick.h"

/** Steps over one space, or one line break and its indentation, if that stands at `at`. */
RC_ALWAYS_INLINE const char *rc_json_pass_space(rc_json *json, const char *at)
{
    if (*at > ' ')
        return at;
    at += at[0] == '\r' && at[1] == '\n';
    if (*at != '\n')
        return at + (*at == ' ');
    json->line++;
    json->line_start = json->offset + (uint64_t)(++at - json->start);
    for (;; at += RC_VECTOR_SIZE) {
        rc_vector chunk = rc_vector_load(at);
        rc_vector blanks = rc_vector_or(rc_vector_is(chunk, ' '), rc_vector_is(chunk, '\t'));
        int count = __builtin_ctz(~rc_vector_mask(blanks));
        if (RC_LIKELY(count < RC_VECTOR_SIZE))
            return at + count;
    }
}

/** rc_json_element. */
RC_ALWAYS_INLINE bool rc_json_element_quickly(rc_json *json)
{
    const char *at = json->at;
    if (*at == ',' && !json->fresh) {
        at++;
        json->fresh = true;
    }
    json->at = at = rc_json_pass_space(json, at);
    if (*at == ']') {
        json->at++;
        json->depth--;
        return json->fresh = false;
    }
    if (RC_UNLIKELY(!json->fresh || *at <= ' ' || *at == '/'))
        return rc_json_element(json);
    json->fresh = false;
    return true;
}

/** Steps into the array or object that `opener` starts, if that stands next. */
RC_ALWAYS_INLINE bool rc_json_enter_quickly(rc_json *json, char opener)
{
    if (*json->at != opener || RC_UNLIKELY(json->depth == RC_MAX_DEPTH))
        return false;
    json->at++;
    json->depth++;
    return json->fresh = true;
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

/** The characters of the string at `at`. They have no `data` if it is none, or has an escape. */
RC_ALWAYS_INLINE rc_text rc_json_plain_string(const char *at)
{
    const char *end = *at == '"' ? rc_json_plain_run(at + 1) : at;
    return *end == '"' ? (rc_text){at + 1, (size_t)(end - at) - 1} : (rc_text){NULL, 0};
}

/* The padding makes this bound safe, and a fixed distance folds the scanners' tests away. */
#define RC_JSON_BOUND(at) ((at) + RC_PADDING - 1)

RC_ALWAYS_INLINE const char *rc_json_put_integer(rc_binder *binder, const rc_frame *frame,
                                                 const rc_slot *slot, const char *at)
{
    uint64_t word = rc_digits_load(at);
    uint64_t others = rc_digits_others(word);
    const char *end;
    int64_t integer;
    /* Most have no sign, no needless zero, and seven digits at most. */
    if (RC_SCANS_WORDS &&
        RC_LIKELY(others && !(others & 0x80) && ((word & 0xFF) | (others & 0x8000)))) {
        unsigned count = (unsigned)__builtin_ctzll(others) / 8;
        integer = (int64_t)rc_digits_value(word, count);
        end = at + count;
    } else {
        end = rc_scan_integer(at, RC_JSON_BOUND(at), &integer);
    }
    bool stored = rc_json_ends_word(end) && rc_quick_fits(slot, integer) &&
                  rc_quick_integer(binder, frame, slot, integer);
    return stored ? end : NULL;
}

/** Reads a clean scalar at `at` into its slot. Returns where it ends, or NULL. */
RC_ALWAYS_INLINE const char *rc_json_put_quickly(rc_binder *binder, const rc_frame *frame,
                                                 const rc_slot *slot, const char *at)
{
    if (RC_UNLIKELY(rc_is_given(frame, slot)))
        return NULL;
    if (slot->quick == RC_QUICK_INTEGER)
        return rc_json_put_integer(binder, frame, slot, at);
    if (slot->quick == RC_QUICK_STRING) {
        const char *copy = NULL;
        const char *end = at[0] == '"' && at[1] != '"'
                              ? rc_json_copy_string(rc_text_arena(binder, slot), at, &copy)
                              : NULL;
        return rc_quick_string(binder, frame, slot, copy) ? end : NULL;
    }
    if (rc_has_quick_real(slot)) {
        double real;
        const char *end = rc_scan_real(at, RC_JSON_BOUND(at), slot->quick == RC_QUICK_F32, &real);
        return rc_json_ends_word(end) && rc_quick_real(binder, frame, slot, real) ? end : NULL;
    }
    if (slot->quick == RC_QUICK_BOOL) {
        int64_t truth = *at == 't';
        const char *end = at + 5 - truth;
        bool stored = memcmp(end - 4, &"alsetrue"[4 * truth], 4) == 0 && (truth | (*at == 'f')) &&
                      rc_json_ends_word(end) && rc_quick_integer(binder, frame, slot, truth);
        return stored ? end : NULL;
    }
    rc_text text = slot->quick ? rc_json_plain_string(at) : (rc_text){NULL, 0};
    bool stored =
        text.data && (slot->quick == RC_QUICK_ENUM ? rc_quick_member(binder, frame, slot, text)
                                                   : rc_quick_datetime(binder, frame, slot, text));
    return stored ? at + text.length + 2 : NULL;
}

#endif

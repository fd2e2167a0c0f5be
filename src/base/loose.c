/* Folding names, and counting the edits between them. */
#include "base/loose.h"

#include <stdio.h>

#include "base/utf8.h"

/** Longer names are compared only for equality: nobody is helped by a guess at them. */
#define LONGEST_NEAR_MISS 128

/** Capitals from `first` to `last`. With a shift of 1 they alternate with their small letters. */
static const struct {
    uint16_t first;
    uint16_t last;
    int16_t shift;
} capitals[] = {
    {0x00C0, 0x00D6, 32}, {0x00D8, 0x00DE, 32}, {0x0100, 0x012E, 1},  {0x0130, 0x0130, -199},
    {0x0132, 0x0136, 1},  {0x0139, 0x0147, 1},  {0x014A, 0x0176, 1},  {0x0178, 0x0178, -121},
    {0x0179, 0x017D, 1},  {0x01A0, 0x01A4, 1},  {0x01AF, 0x01AF, 1},  {0x01CD, 0x01DB, 1},
    {0x01DE, 0x01EE, 1},  {0x01F8, 0x021E, 1},  {0x0386, 0x0386, 38}, {0x0388, 0x038A, 37},
    {0x038C, 0x038C, 64}, {0x038E, 0x038F, 63}, {0x0391, 0x03AB, 32}, {0x03C2, 0x03C2, 1},
    {0x0400, 0x040F, 80}, {0x0410, 0x042F, 32}, {0x0460, 0x0480, 1},  {0x048A, 0x04BE, 1},
    {0x04C1, 0x04CD, 1},  {0x04D0, 0x052E, 1},  {0x1E00, 0x1E94, 1},  {0x1EA0, 0x1EFE, 1},
};

static uint32_t small_letter(uint32_t code)
{
    if (code < 0x80)
        return (uint32_t)rc_lower((char)code);
    for (size_t i = 0; i < RC_COUNT(capitals) && code >= capitals[i].first; i++)
        if (code <= capitals[i].last &&
            (capitals[i].shift != 1 || (code - capitals[i].first) % 2 == 0))
            return (uint32_t)((int32_t)code + capitals[i].shift);
    return code;
}

static bool is_ignored(uint32_t code)
{
    if (code < 0x80)
        return code == '_' || code == '-' || rc_is_space((char)code);
    return code == 0x00A0 || code == 0x202F || code == 0x3000;
}

/** Takes the next character of a name's loose form. False at its end. */
static bool take_loose(rc_text *name, uint32_t *code)
{
    while (name->length) {
        *code = small_letter(rc_utf8_take(name));
        if (!is_ignored(*code))
            return true;
    }
    return false;
}

size_t rc_name_fold(rc_text name, char *into)
{
    size_t length = 0;
    for (uint32_t code; take_loose(&name, &code);) {
        if (code < 0x80 || code >= RC_UTF8_STRAY)
            into[length++] = (char)(code & 0xFF);
        else
            length += rc_utf8_encode(code, into + length);
    }
    return length;
}

bool rc_names_match(rc_text a, rc_text b)
{
    uint32_t from_a;
    uint32_t from_b;
    while (take_loose(&a, &from_a))
        if (!take_loose(&b, &from_b) || from_a != from_b)
            return false;
    return !take_loose(&b, &from_b);
}

typedef struct letters {
    uint32_t codes[LONGEST_NEAR_MISS];
    size_t count;
} letters;

/** False if the loose form is too long to hold. */
static bool spell_loosely(rc_text name, letters *into)
{
    into->count = 0;
    for (uint32_t code; take_loose(&name, &code);) {
        if (into->count == LONGEST_NEAR_MISS)
            return false;
        into->codes[into->count++] = code;
    }
    return true;
}

static size_t count_edits(const letters *a, const letters *b)
{
    uint8_t rows[3][LONGEST_NEAR_MISS + 1] = {{0}};
    for (size_t j = 0; j <= b->count; j++)
        rows[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= a->count; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3];
        const uint8_t *two_above = rows[(i + 1) % 3];
        row[0] = (uint8_t)i;
        for (size_t j = 1; j <= b->count; j++) {
            int edits = above[j - 1] + (a->codes[i - 1] != b->codes[j - 1]);
            edits = RC_MIN(edits, RC_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a->codes[i - 1] == b->codes[j - 2] &&
                a->codes[i - 2] == b->codes[j - 1])
                edits = RC_MIN(edits, two_above[j - 2] + 1);
            row[j] = (uint8_t)edits;
        }
    }
    return rows[a->count % 3][b->count];
}

size_t rc_name_distance(rc_text a, rc_text b, size_t limit)
{
    letters of_a;
    letters of_b;
    if (!spell_loosely(a, &of_a) || !spell_loosely(b, &of_b))
        return rc_names_match(a, b) ? 0 : limit + 1;
    if (RC_MAX(of_a.count, of_b.count) - RC_MIN(of_a.count, of_b.count) > limit)
        return limit + 1;
    size_t edits = count_edits(&of_a, &of_b);
    return edits > limit ? limit + 1 : edits;
}

void rc_suggestion_offer(rc_suggestion *suggestion, const char *name)
{
    /* About one edit in three characters, and never so many that nothing is left in common. */
    rc_text offered = rc_text_of(name);
    size_t length = rc_utf8_count(offered);
    size_t limit = RC_MIN((length + 1) / 3, 3);
    size_t distance = rc_name_distance(suggestion->wrong, offered, limit);
    if (distance <= limit && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = name;
        suggestion->distance = distance;
    }
}

rc_phrase rc_suggestion_phrase(const rc_suggestion *suggestion)
{
    rc_phrase phrase = {""};
    if (suggestion->best)
        (void)snprintf(phrase.text, sizeof phrase.text, "; did you mean %.140s?",
                       rc_quote(rc_text_of(suggestion->best)).text);
    return phrase;
}

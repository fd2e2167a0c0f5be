/* Pieces of UTF-8 text: loose names, near misses, quoting, globs and paths. */
#include "base/text.h"

#include "base/platform/path.h"

#include <stdio.h>

#include "base/utf8.h"

/** Longer names are compared only for equality: nobody is helped by a guess at them. */
#define LONGEST_NEAR_MISS 128

/** How many bytes of a quoted text are shown. */
#define LONGEST_QUOTE 100

rc_text rc_text_trim_wide_blanks(rc_text text)
{
    while (rc_text_skip_blank(&text))
        continue;
    size_t length = 0;
    for (rc_text rest = text; rest.length;) {
        if (!rc_text_skip_blank(&rest)) {
            rest = rc_text_after(rest, 1);
            length = text.length - rest.length;
        }
    }
    return (rc_text){text.data, length};
}

bool rc_text_is_caseless(rc_text text, const char *string)
{
    for (size_t i = 0; i < text.length; i++)
        if (!string[i] || rc_lower(text.data[i]) != rc_lower(string[i]))
            return false;
    return !string[text.length];
}

const char *rc_text_find(rc_text text, rc_text part)
{
    if (!part.length)
        return text.data;
    while (text.length >= part.length) {
        const char *at = memchr(text.data, part.data[0], text.length - part.length + 1);
        if (!at || memcmp(at, part.data, part.length) == 0)
            return at;
        text = rc_text_after(text, (size_t)(at - text.data) + 1);
    }
    return NULL;
}

/* Loose names ------------------------------------------------------------------------------ */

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

/* Phrases ---------------------------------------------------------------------------------- */

rc_phrase rc_suggestion_phrase(const rc_suggestion *suggestion)
{
    rc_phrase phrase = {""};
    if (suggestion->best)
        (void)snprintf(phrase.text, sizeof phrase.text, "; did you mean %.140s?",
                       rc_quote(rc_text_of(suggestion->best)).text);
    return phrase;
}

/** Spaces that look like the plain one, and marks that look like nothing. */
static bool is_invisible(uint32_t code)
{
    return code == 0xA0 || code == 0xAD || (code >= 0x2000 && code <= 0x200B) || code == 0x200E ||
           code == 0x200F || (code >= 0x2028 && code <= 0x202F) || code == 0x2060 || code == 0xFEFF;
}

/** Writes a character so that it shows, and cannot disturb a terminal, in at most 8 bytes. */
static size_t show_character(uint32_t code, char *into)
{
    if (code == '\n' || code == '\r' || code == '\t') {
        into[0] = '\\';
        into[1] = (char)(code == '\n' ? 'n' : code == '\r' ? 'r' : 't');
        return 2;
    }
    if (code < 0x20 || (code >= 0x7F && code < 0xA0) || code >= RC_UTF8_STRAY)
        return (size_t)snprintf(into, 8, "\\x%02X", (unsigned)(code & 0xFF));
    if (is_invisible(code))
        return (size_t)snprintf(into, 8, "\\u%04X", (unsigned)(code & 0xFFFF));
    return rc_utf8_encode(code, into);
}

rc_phrase rc_quote(rc_text text)
{
    rc_phrase phrase = {"\""};
    size_t length = 1;
    while (text.length && length <= LONGEST_QUOTE)
        length += show_character(rc_utf8_take(&text), phrase.text + length);
    (void)snprintf(phrase.text + length, sizeof phrase.text - length, "%s\"",
                   text.length ? "..." : "");
    return phrase;
}

/* Globs ------------------------------------------------------------------------------------ */

/** Whether the inside of a `[...]` holds a character. */
static bool set_has(rc_text set, uint32_t code)
{
    while (set.length) {
        uint32_t first = rc_utf8_take(&set);
        uint32_t last = first;
        if (set.length > 1 && rc_text_skip(&set, "-"))
            last = rc_utf8_take(&set);
        if (code >= first && code <= last)
            return true;
    }
    return false;
}

/** Takes one character, `?` or set from a pattern, and tells whether it matches `code`. */
static bool take_match(rc_text *pattern, uint32_t code)
{
    uint32_t wanted = rc_utf8_take(pattern);
    if (wanted != '[')
        return wanted == '?' || wanted == code;
    rc_text set = *pattern;
    bool negated = rc_text_skip(&set, "!") || rc_text_skip(&set, "^");
    const char *close = set.length ? memchr(set.data + 1, ']', set.length - 1) : NULL;
    if (!close)
        return code == '[';
    size_t length = (size_t)(close - set.data);
    *pattern = rc_text_after(set, length + 1);
    return set_has((rc_text){set.data, length}, code) != negated;
}

bool rc_glob_match(rc_text pattern, rc_text name)
{
    /* Only the latest star ever needs to take more of the name. */
    rc_text after_star = {0};
    rc_text retry = {0};
    for (;;) {
        if (rc_text_skip(&pattern, "*")) {
            after_star = pattern;
            retry = name;
        } else if (!name.length) {
            return !pattern.length;
        } else if (!pattern.length || !take_match(&pattern, rc_utf8_take(&name))) {
            if (!retry.length)
                return false;
            rc_utf8_take(&retry);
            pattern = after_star;
            name = retry;
        }
    }
}

/* Paths ------------------------------------------------------------------------------------ */

rc_text rc_path_root(rc_text path)
{
    return (rc_text){path.data, rc_os_root_length(path.data, path.length)};
}

rc_text rc_path_take_step(rc_text *path)
{
    rc_text step = {path->data, 0};
    while (step.length < path->length && !rc_os_is_slash(step.data[step.length]))
        step.length++;
    *path = rc_text_after(*path, RC_MIN(step.length + 1, path->length));
    return step;
}

rc_text rc_path_folder(rc_text path)
{
    size_t length = path.length - rc_path_name(path).length;
    return (rc_text){path.data, length > rc_path_root(path).length ? length - 1 : length};
}

rc_text rc_path_name(rc_text path)
{
    size_t root = rc_path_root(path).length;
    size_t start = path.length;
    while (start > root && !rc_os_is_slash(path.data[start - 1]))
        start--;
    return rc_text_after(path, start);
}

rc_text rc_path_stem(rc_text path)
{
    rc_text name = rc_path_name(path);
    size_t length = name.length;
    while (length && name.data[length - 1] != '.')
        length--;
    return (rc_text){name.data, length > 1 ? length - 1 : name.length};
}

rc_text rc_path_extension(rc_text path)
{
    rc_text extension = rc_text_after(rc_path_name(path), rc_path_stem(path).length);
    rc_text_skip(&extension, ".");
    return extension;
}

char *rc_path_join(rc_arena *arena, const char *folder, rc_text name)
{
    rc_text head = rc_text_of(folder);
    if (!head.length || rc_text_is(head, ".") || rc_path_root(name).length)
        return rc_arena_text(arena, name.data, name.length);
    size_t start = head.length + !rc_os_is_slash(head.data[head.length - 1]);
    char *path = rc_arena_take(arena, start + name.length + 1, 1);
    if (path) {
        path[start - 1] = '/';
        memcpy(path, head.data, head.length);
        memcpy(path + start, name.data, name.length);
        path[start + name.length] = '\0';
    }
    return path;
}

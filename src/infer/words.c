/* Names in data as English words, which hint at what their values mean. */
#include "base/utf8.h"
#include "infer/infer.h"

/** Latin letters for U+00C0 to U+017F. A space is no letter. */
static const char latin[] = "AAAAAAACEEEEIIIIDNOOOOO OUUUUYTsaaaaaaaceeeeiiiidnooooo ouuuuyty"
                            "AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlL"
                            "lLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";

/** From U+0430 on. */
static const char *const cyrillic[] = {
    "a", "b", "v",  "g", "d",  "e",  "zh", "z",  "i",  "y",    "k",  "l", "m", "n", "o",  "p",
    "r", "s", "t",  "u", "f",  "kh", "ts", "ch", "sh", "shch", "",   "y", "",  "e", "yu", "ya",
    "e", "e", "dj", "g", "ye", "dz", "i",  "yi", "j",  "lj",   "nj", "c", "k", "i", "u",  "dz"};

/** From U+03AC on. */
static const char *const greek[] = {"a",  "e", "i", "i",  "y",  "a", "v", "g", "d", "e", "z", "i",
                                    "th", "i", "k", "l",  "m",  "n", "x", "o", "p", "r", "s", "s",
                                    "t",  "y", "f", "ch", "ps", "o", "i", "y", "o", "y", "o"};

/** Appends a character in ASCII letters and digits, or else a space. */
static void spell(rc_buffer *into, uint32_t code)
{
    char ascii[2] = {(char)(code < 0x80 ? code : ' '), '\0'};
    const char *letters = ascii;
    if ((code >= 0x410 && code < 0x430) || (code >= 0x391 && code < 0x3AA))
        code += 0x20;
    else if (code >= 0x400 && code < 0x410)
        code += 0x50;
    if (code == 0xDF)
        letters = "ss";
    else if (code - 0xC0 < sizeof latin - 1)
        ascii[0] = latin[code - 0xC0];
    else if (code - 0x430 < RC_COUNT(cyrillic))
        letters = cyrillic[code - 0x430];
    else if (code - 0x3AC < RC_COUNT(greek))
        letters = greek[code - 0x3AC];
    else if (code == '\'' || (code >= 0x300 && code < 0x370))
        letters = "";
    rc_buffer_puts(into, letters);
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

/** As in the generator: `HTTPServer` and `maxHP` are two words, and `NPCs` and `Vec3D` one. */
static bool starts_word(const char *at)
{
    return is_upper(at[0]) && (is_lower(at[-1]) || (rc_is_digit(at[-1]) && is_lower(at[1])) ||
                               (is_upper(at[-1]) && is_lower(at[1]) && is_lower(at[2])));
}

bool rc_is_letter(uint32_t code)
{
    static const uint32_t signs[][2] = {{0x7B, 0xBF},     {0xD7, 0xD7},     {0xF7, 0xF7},
                                        {0x2000, 0x3004}, {0x3008, 0x303F}, {0xFE00, 0xFF65},
                                        {0xFFE0, 0x1FFFF}};
    for (size_t i = 0; i < RC_COUNT(signs); i++)
        if (code >= signs[i][0] && code <= signs[i][1])
            return false;
    return code > 'z' || is_lower(rc_lower((char)code));
}

/** False if it `translates` and meets an unknown word, since half a name would mislead. */
static bool spell_name(rc_buffer *into, rc_text name, bool translates)
{
    enum { LONGEST = 64, EAST_ASIAN = 0x3000 };
    into->size = 0;
    while (name.length && into->size < LONGEST) {
        rc_text rest = name;
        uint32_t code = rc_utf8_take(&rest);
        if (!translates || code < EAST_ASIAN || !rc_is_letter(code)) {
            spell(into, code);
            name = rest;
            continue;
        }
        const char *english = rc_take_english(&name);
        if (!english)
            return false;
        rc_buffer_printf(into, " %s ", english);
    }
    return true;
}

rc_text rc_words_of(rc_store *store, rc_text name)
{
    rc_buffer spelled = {0};
    if (!spell_name(&spelled, name, true))
        spell_name(&spelled, name, false);
    const char *text = rc_buffer_text(&spelled);
    char *words = RC_MAKE(store, char, 2 * spelled.size + 1);
    size_t length = 0;
    bool is_apart = false;
    for (const char *at = rc_needed(spelled.failed ? NULL : (void *)text); *at; at++) {
        if (!is_lower(*at) && !is_upper(*at) && !rc_is_digit(*at)) {
            is_apart = true;
            continue;
        }
        if (length && (is_apart || starts_word(at)))
            words[length++] = '_';
        words[length++] = rc_lower(*at);
        is_apart = false;
    }
    rc_buffer_free(&spelled);
    return (rc_text){words, length};
}

bool rc_word_is_in(rc_text word, const char *list)
{
    for (rc_text rest = rc_text_of(list); rest.length;)
        if (rc_text_equal(rc_text_take_until(&rest, ' '), word))
            return true;
    return false;
}

bool rc_has_any_word(rc_text words, const char *list)
{
    while (words.length)
        if (rc_word_is_in(rc_text_take_until(&words, '_'), list))
            return true;
    return false;
}

rc_text rc_first_word(rc_text words)
{
    return rc_text_take_until(&words, '_');
}

rc_text rc_last_word(rc_text words)
{
    size_t start = words.length;
    while (start && words.data[start - 1] != '_')
        start--;
    return rc_text_after(words, start);
}

static bool ends_with(rc_text text, const char *endings)
{
    for (rc_text rest = rc_text_of(endings); rest.length;) {
        rc_text ending = rc_text_take_until(&rest, ' ');
        if (text.length >= ending.length &&
            rc_text_equal(rc_text_after(text, text.length - ending.length), ending))
            return true;
    }
    return false;
}

rc_text rc_singular(rc_store *store, rc_text words)
{
    rc_text word = rc_last_word(words);
    if (word.length < 3 || !ends_with(word, "s") || ends_with(word, "ss us is species series") ||
        rc_word_is_in(word, "pos alias atlas bias canvas chaos gas lens news physics graphics"))
        return words;
    if (ends_with(word, "ies") && !ends_with(word, "zombies cookies movies") && word.length > 4)
        return rc_text_of(rc_store_printf(store, "%.*sy", (int)words.length - 3, words.data));
    bool has_e = ends_with(word, "sses shes tches nches boxes fixes indexes heroes bonuses "
                                 "statuses aliases atlases");
    words.length -= has_e ? 2 : 1;
    return words;
}

bool rc_is_plural(rc_store *store, rc_text name)
{
    rc_text words = rc_words_of(store, name);
    return rc_singular(store, words).length != words.length ||
           rc_word_is_in(rc_last_word(words), "list l children");
}

bool rc_is_identifier(rc_text text)
{
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (!is_lower(c) && !is_upper(c) && !(i && (c == '_' || rc_is_digit(c))))
            return false;
    }
    return text.length > 0;
}

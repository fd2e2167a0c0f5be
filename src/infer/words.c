/* Parting names into words, and what English spelling says of them. */
#include "infer/words.h"

#include "base/utf8.h"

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
    return is_upper(at[0]) && (is_lower(at[-1]) || (unsigned char)at[-1] >= 0x80 ||
                               (rc_is_digit(at[-1]) && is_lower(at[1])) ||
                               (is_upper(at[-1]) && is_lower(at[1]) && is_lower(at[2])));
}

rc_text rc_words_of(rc_store *store, rc_text name)
{
    rc_text spelled = rc_spell(store, name);
    char *words = RC_MAKE(store, char, 2 * spelled.length + 1);
    size_t length = 0;
    for (const char *at = spelled.data; *at; at++) {
        if (*at == ' ')
            continue;
        if (length && (at[-1] == ' ' || starts_word(at)))
            words[length++] = '_';
        words[length++] = rc_lower(*at);
    }
    return (rc_text){words, length};
}

bool rc_is_spelled(rc_text words)
{
    return words.length && rc_utf8_count(words) == words.length;
}

rc_text rc_last_word(rc_text words)
{
    size_t start = words.length;
    while (start && words.data[start - 1] != '_')
        start--;
    return rc_text_after(words, start);
}

bool rc_word_is_in(rc_text word, const char *list)
{
    for (rc_text rest = rc_text_of(list); rest.length;)
        if (rc_text_equal(rc_text_take_until(&rest, ' '), word))
            return true;
    return false;
}

bool rc_starts_with(rc_text words, const char *list)
{
    return rc_word_is_in(rc_text_take_until(&words, '_'), list);
}

bool rc_ends_in(rc_text words, const char *list)
{
    return rc_word_is_in(rc_last_word(words), list);
}

bool rc_has_any_word(rc_text words, const char *list)
{
    while (words.length)
        if (rc_word_is_in(rc_text_take_until(&words, '_'), list))
            return true;
    return false;
}

bool rc_has_ending(rc_text word, const char *list)
{
    for (; word.length; word = rc_text_after(word, 1))
        if (rc_word_is_in(word, list))
            return true;
    return false;
}

static bool has_plural_s(rc_text words)
{
    rc_text word = rc_last_word(words);
    return word.length >= 3 && rc_has_ending(word, "s") &&
           !rc_has_ending(word, "ss us is species series") &&
           !rc_word_is_in(word, "pos alias atlas bias canvas chaos gas lens news physics graphics");
}

rc_text rc_singular(rc_store *store, rc_text words)
{
    rc_text word = rc_last_word(words);
    if (!has_plural_s(words))
        return words;
    if (rc_has_ending(word, "ies") && !rc_has_ending(word, "zombies cookies movies") &&
        word.length > 4)
        return rc_text_of(RC_PRINT(store, "%.*sy", (int)words.length - 3, words.data));
    bool has_e = rc_has_ending(word, "sses shes tches nches boxes fixes indexes heroes bonuses "
                                     "statuses aliases atlases");
    words.length -= has_e ? 2 : 1;
    return words;
}

bool rc_is_plural(rc_text words)
{
    return has_plural_s(words) || rc_ends_in(words, "list children");
}

rc_text rc_without_number(rc_text name)
{
    while (name.length && strchr("0123456789_- ", name.data[name.length - 1]))
        name.length--;
    return name;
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

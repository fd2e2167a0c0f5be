/* Parting names into words, and what English spelling says of them. */
#include "infer/words.h"

#include "base/loose.h"
#include "base/utf8.h"

#define LONGEST_NAME 64

/** The East Asian words that tell keys and refs, and what else is not spelled letter by letter. */
static const char *const spellings[][2] = {
    {"编号", " id "},   {"編號", " id "},   {"番号", " id "},   {"번호", " id "},
    {"名称", " name "}, {"名稱", " name "}, {"名前", " name "}, {"이름", " name "},
    {"表", " "},        {"ß", "ss"}};

/** From U+00C0 on: the letters without their accents. A space is no letter. */
static const char unaccented[] =
    "AAAAAAACEEEEIIIIDNOOOOO OUUUUYTsaaaaaaaceeeeiiiidnooooo ouuuuytyAaAaAaCcCcCcCcDdDdEeEeEeEeEe"
    "GgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlLlLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYy"
    "YZzZzZzs";

/** The small letters from U+03AC on, and from U+0430 on. Two spaces stand around a silent one. */
static const char greek[] =
    "a e i i y a v g d e z i th i k l m n x o p r s s t y f ch ps o i y o y o";
static const char cyrillic[] = "a b v g d e zh z i y k l m n o p r s t u f kh ts ch sh shch  y  e "
                               "yu ya e e dj g ye dz i yi j lj nj c k i u dz";

bool rc_is_letter(uint32_t code)
{
    static const uint32_t signs[][2] = {{0x7B, 0xBF},     {0xD7, 0xD7},     {0xF7, 0xF7},
                                        {0x2000, 0x3004}, {0x3008, 0x303F}, {0xFE00, 0xFF65},
                                        {0xFFE0, 0x1FFFF}};
    for (size_t i = 0; i < RC_COUNT(signs); i++)
        if (code >= signs[i][0] && code <= signs[i][1])
            return false;
    return code > 'z' || rc_lower((char)code) >= 'a';
}

/** Takes a character, and returns it in ASCII if it has a spelling here. A sign is a space. */
static rc_text take_spelled(rc_text *name)
{
    for (size_t i = 0; i < RC_COUNT(spellings) && *name->data & 0x80; i++)
        if (rc_text_skip(name, spellings[i][0]))
            return rc_text_of(spellings[i][1]);
    rc_text letter = *name;
    uint32_t code = rc_utf8_take(name);
    letter.length -= name->length;
    if (code == '\'' || (code >= 0x300 && code < 0x370))
        return rc_text_of("");
    if (!rc_is_letter(code))
        return rc_is_digit(*letter.data) ? letter : rc_text_of(" ");
    if (code - 0xC0 < strlen(unaccented))
        return (rc_text){&unaccented[code - 0xC0], 1};
    if (code < 0x386 || code >= 0x460)
        return letter;
    char small[4];
    code = rc_utf8_take(&(rc_text){small, rc_name_fold(letter, small)});
    rc_text sounds = rc_text_of(code < 0x430 ? greek : cyrillic);
    for (code -= code < 0x430 ? 0x3AC : 0x430; code && sounds.length; code--)
        rc_text_take_until(&sounds, ' ');
    return sounds.length ? rc_text_take_until(&sounds, ' ') : letter;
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
    return is_upper(at[0]) && (is_lower(at[-1]) || (unsigned char)at[-1] >= 0x80 ||
                               (rc_is_digit(at[-1]) && is_lower(at[1])) ||
                               (is_upper(at[-1]) && is_lower(at[1]) && is_lower(at[2])));
}

rc_text rc_words_of(rc_store *store, rc_text name)
{
    char spelled[LONGEST_NAME + sizeof " name "] = "";
    size_t size = 0;
    while (name.length && size < LONGEST_NAME) {
        rc_text next = take_spelled(&name);
        memcpy(spelled + size, next.data, next.length);
        size += next.length;
    }
    char *words = RC_MAKE(store, char, 2 * size + 1);
    size_t length = 0;
    for (const char *at = spelled; *at; at++) {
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

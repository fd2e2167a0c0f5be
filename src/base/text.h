/* Pieces of UTF-8 text: trimming, comparing, quoting, and taking it apart. */
#ifndef RC_BASE_TEXT_H
#define RC_BASE_TEXT_H

#include "base/memory.h"

/** Borrowed bytes, with no NUL at the end. */
typedef struct rc_text {
    const char *data;
    size_t length;
} rc_text;

/** The arguments for "%.*s". */
#define RC_TEXT_ARGS(text) (int)(text).length, (text).data

static inline rc_text rc_text_of(const char *string)
{
    return (rc_text){string, strlen(string)};
}

static inline rc_text rc_text_after(rc_text text, size_t count)
{
    return (rc_text){text.data + count, text.length - count};
}

static inline bool rc_text_equal(rc_text a, rc_text b)
{
    return a.length == b.length && memcmp(a.data, b.data, a.length) == 0;
}

static inline bool rc_text_is(rc_text text, const char *string)
{
    return rc_text_equal(text, rc_text_of(string));
}

static inline bool rc_is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static inline bool rc_is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

/** The value of a hexadecimal digit, or -1. */
static inline int rc_hex_digit(char c)
{
    int letter = (c | 0x20) - 'a';
    if (rc_is_digit(c))
        return c - '0';
    return letter >= 0 && letter < 6 ? letter + 10 : -1;
}

/** An ASCII letter in lower case, whatever the locale. Any other byte stays as it is. */
static inline char rc_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

/** Passes over `prefix`, if the text starts with it. */
static inline bool rc_text_skip(rc_text *text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (text->length < length || memcmp(text->data, prefix, length) != 0)
        return false;
    *text = rc_text_after(*text, length);
    return true;
}

/** Passes over one space, plain, no-break, narrow or thin, if the text starts with one. */
static inline bool rc_text_skip_blank(rc_text *text)
{
    return rc_text_skip(text, " ") || rc_text_skip(text, "\u00A0") ||
           rc_text_skip(text, "\u202F") || rc_text_skip(text, "\u2009");
}

/** Whether a space of any width, or a control character, may start with this byte. */
static inline bool rc_may_begin_blank(char first)
{
    return (unsigned char)first <= ' ' || first == '\xC2' || first == '\xE2';
}

/** Passes over a hyphen or a true minus sign, if the text starts with one. */
static inline bool rc_text_skip_minus(rc_text *text)
{
    return rc_text_skip(text, "-") || rc_text_skip(text, "\u2212");
}

/** Takes what stands before the first `separator`, or all, and passes over the separator. */
static inline rc_text rc_text_take_until(rc_text *text, char separator)
{
    const char *found = text->length ? memchr(text->data, separator, text->length) : NULL;
    rc_text part = {text->data, found ? (size_t)(found - text->data) : text->length};
    *text = rc_text_after(*text, part.length + (found != NULL));
    return part;
}

/** Takes the digits, if any, that the text starts with. */
static inline rc_text rc_text_take_digits(rc_text *text)
{
    rc_text digits = {text->data, 0};
    while (digits.length < text->length && rc_is_digit(text->data[digits.length]))
        digits.length++;
    *text = rc_text_after(*text, digits.length);
    return digits;
}

/** Without spaces, tabs and line breaks at either end. */
static inline rc_text rc_text_trim(rc_text text)
{
    while (text.length && rc_is_space(text.data[0]))
        text = rc_text_after(text, 1);
    while (text.length && rc_is_space(text.data[text.length - 1]))
        text.length--;
    return text;
}

rc_text rc_text_trim_wide_blanks(rc_text text);

/** Trims no-break and thin spaces too, which come along with values that are pasted in. */
static inline rc_text rc_text_trim_blanks(rc_text text)
{
    text = rc_text_trim(text);
    bool is_wide = text.length && (text.data[0] | text.data[text.length - 1]) & 0x80;
    return RC_UNLIKELY(is_wide) ? rc_text_trim_wide_blanks(text) : text;
}

/** Equal but for the case of ASCII letters. */
bool rc_text_is_caseless(rc_text text, const char *string);

/** Where `part` first occurs in `text`, or NULL. */
const char *rc_text_find(rc_text text, rc_text part);

/** Room for a short piece of a message, returned by value so that it can stand in a call. */
typedef struct rc_phrase {
    char text[160];
} rc_phrase;

/** The text in double quotes with control characters escaped, cut short with "..." if long. */
rc_phrase rc_quote(rc_text text);

#endif

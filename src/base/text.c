/* Pieces of UTF-8 text: trimming, comparing, finding and quoting. */
#include "base/text.h"

#include <stdio.h>

#include "base/utf8.h"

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

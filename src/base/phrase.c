/* Quoting text so that it shows, and does no harm. */
#include "base/phrase.h"

#include <stdio.h>

#include "base/utf8.h"

/** How many bytes of a quoted text are shown. */
#define LONGEST_QUOTE 100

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

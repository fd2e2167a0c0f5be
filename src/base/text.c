/* Pieces of UTF-8 text: trimming, comparing and finding. */
#include "base/text.h"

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

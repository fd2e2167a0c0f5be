/* Matching one name against one step of a glob. */
#include "base/glob.h"
#include "base/utf8.h"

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

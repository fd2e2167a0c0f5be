/* Guessing where a record starts, in a piece cut from the middle of a JSON file. */
#include "read/split.h"

/** Just after the quote that closes the string that `at` is in. NULL if the text ends first. */
static const char *after_string(const char *at)
{
    for (at = rc_json_plain_run(at); *at && *at != '"'; at = rc_json_plain_run(at))
        at += *at == '\\' && at[1] ? 2 : 1;
    return *at ? at + 1 : NULL;
}

/** A place outside all strings: the colon after a member's name, or else a line's end. */
static const char *find_footing(rc_text text)
{
    const char *at = strstr(text.data, "\":");
    while (at && (at == text.data || strchr("\\:,[{ ", at[-1])))
        at = strstr(at + 1, "\":");
    return at ? at + 1 : strchr(text.data, '\n');
}

const char *rc_json_guess_item(rc_text text)
{
    const char *best = NULL;
    int least = 1;
    int depth = 0;
    /* Records lie less deep than all that is inside them. */
    for (const char *at = find_footing(text); at && *at;) {
        char c = *at++;
        if (c == '"') {
            at = after_string(at);
        } else if (c == '{' || c == '[') {
            depth++;
        } else if (c == '}' || c == ']') {
            depth--;
        } else if (c == ',' && depth < least) {
            least = depth;
            best = at + strspn(at, " \t\r\n");
        }
    }
    return best && *best ? best : NULL;
}

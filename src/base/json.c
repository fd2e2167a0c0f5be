/* The JSON tokenizer. Each scanner works on the window, and starts again if it meets the end. */
#include "base/json.h"

#include "base/utf8.h"

/** With less than this in the window, it slides; so few records meet its end. */
#define LOOKAHEAD 4096

/** `\uD83C\uDF19` */
#define LONGEST_ESCAPE 12

static const char stopped[RC_PADDING];
static const char cut_short[] = "the text ends too soon";

void rc_json_open(rc_json *json, rc_input *input, rc_arena *scratch)
{
    *json = (rc_json){.at = input->start,
                      .end = input->end,
                      .input = input,
                      .scratch = scratch,
                      .start = input->start,
                      .offset = input->offset,
                      .line_start = input->offset,
                      .line = 1};
}

void rc_json_resume(rc_json *json, rc_position position, uint32_t depth)
{
    rc_json_open(json, json->input, json->scratch);
    json->line = position.line;
    json->line_start -= position.column - 1;
    json->depth = depth;
    json->fresh = true;
}

void rc_json_stop(rc_json *json, rowcast_code code, const char *fault)
{
    if (!json->fault) {
        json->fault = fault;
        json->fault_code = code;
        json->fault_position = rc_json_position(json);
        json->fault_offset = rc_json_offset(json);
    }
    json->at = json->start = json->end = stopped;
}

void rc_json_run_out_of_memory(rc_json *json)
{
    rc_json_stop(json, ROWCAST_CODE_LIMIT, "out of memory");
    json->out_of_memory = true;
}

static bool syntax_error(rc_json *json, const char *fault)
{
    /* A word processor's marks are hard to tell from the right ones on screen. */
    rc_text rest = {json->at, (size_t)(json->end - json->at)};
    if (!rest.length)
        fault = cut_short;
    else if (rc_text_skip(&rest, "\u201C") || rc_text_skip(&rest, "\u201D"))
        fault = "this is a curly quote; JSON needs a straight one";
    else if (*json->at != ' ' && rc_text_skip_blank(&rest))
        fault = "this is a no-break or thin space; JSON needs a plain one";
    rc_json_stop(json, ROWCAST_CODE_SYNTAX, fault);
    return false;
}

void rc_json_open_text(rc_json *json, rc_text text, rc_arena *scratch)
{
    *json = (rc_json){.scratch = scratch, .line = 1};
    char *copy = rc_arena_take(scratch, text.length + RC_PADDING, 1);
    if (!copy) {
        rc_json_run_out_of_memory(json);
        return;
    }
    memcpy(copy, text.data, text.length);
    memset(copy + text.length, 0, RC_PADDING);
    json->at = json->start = copy;
    json->end = copy + text.length;
}

static void follow_window(rc_json *json, size_t ahead)
{
    json->start = json->input->start;
    json->end = json->input->end;
    json->at = json->start + ahead;
}

/** If `reached` is the window's end, reads more. True means: scan again from `at`. */
static bool read_more(rc_json *json, const char *reached)
{
    if (reached < json->end || !json->input || json->fault || json->input->state != RC_INPUT_MORE)
        return false;
    size_t ahead = (size_t)(json->at - json->start);
    rc_input_extend(json->input, json->start);
    follow_window(json, ahead);
    return true;
}

void rc_json_release(rc_json *json)
{
    if (!json->input || json->fault)
        return;
    json->offset += (uint64_t)(json->at - json->start);
    json->start = json->at;
    if (json->end - json->at < LOOKAHEAD || json->input->retired.size) {
        rc_input_slide(json->input, json->at);
        follow_window(json, 0);
    }
}

/** The byte `ahead` bytes on, or NUL past the end. */
static char look(rc_json *json, size_t ahead)
{
    while (read_more(json, json->at + ahead))
        continue;
    return json->at[ahead];
}

/** Steps over one byte of space or comment. */
static void step(rc_json *json)
{
    bool ends_line = *json->at == '\n' || (*json->at == '\r' && look(json, 1) != '\n');
    json->at++;
    if (ends_line) {
        json->line++;
        json->line_start = rc_json_offset(json);
    }
}

void rc_json_recover(rc_json *json)
{
    rc_position position = json->fault_position;
    uint64_t offset = json->fault_offset;
    rc_json_open(json, json->input, json->scratch);
    json->at += offset - json->offset;
    json->line = position.line;
    json->line_start = offset - (position.column - 1);
    while (look(json, 0) && (*json->at != '{' || rc_json_offset(json) != json->line_start)) {
        step(json);
        rc_json_release(json);
    }
}

static void skip_comment(rc_json *json)
{
    bool is_block = json->at[1] == '*';
    json->at += 2;
    for (char c = look(json, 0); c; c = look(json, 0)) {
        if (is_block && c == '*' && look(json, 1) == '/') {
            json->at += 2;
            return;
        }
        if (!is_block && (c == '\n' || c == '\r'))
            return;
        step(json);
    }
    if (is_block)
        syntax_error(json, cut_short);
}

char rc_json_skip_space(rc_json *json)
{
    for (;;) {
        while (*json->at == ' ' || *json->at == '\t')
            json->at++;
        char c = *json->at;
        if (c == '\n' || c == '\r')
            step(json);
        else if (c == '/' && (look(json, 1) == '/' || json->at[1] == '*'))
            skip_comment(json);
        else if (!read_more(json, json->at))
            return c;
    }
}

static bool read_hex(const char *at, uint32_t *value)
{
    *value = 0;
    for (int i = 0; i < 4; i++) {
        int digit = rc_hex_digit(at[i]);
        if (digit < 0)
            return false;
        *value = *value << 4 | (uint32_t)digit;
    }
    return true;
}

const char *rc_json_unescape(const char **at, char **into)
{
    static const char meanings[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                       ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    const char *escape = *at;
    if (meanings[(unsigned char)escape[1]]) {
        *(*into)++ = meanings[(unsigned char)escape[1]];
        *at += 2;
        return NULL;
    }
    uint32_t point;
    uint32_t low;
    if (escape[1] != 'u' || !read_hex(escape + 2, &point))
        return "a string has an unknown escape; write a backslash as \\\\";
    if (!point)
        return "a string holds a NUL";
    bool is_pair = point >= 0xD800 && point <= 0xDFFF;
    if (is_pair) {
        if (point >= 0xDC00 || escape[6] != '\\' || escape[7] != 'u' ||
            !read_hex(escape + 8, &low) || low < 0xDC00 || low > 0xDFFF)
            return "a string holds half of a surrogate pair";
        point = 0x10000 + ((point - 0xD800) << 10) + (low - 0xDC00);
    }
    *into += rc_utf8_encode(point, *into);
    *at += is_pair ? LONGEST_ESCAPE : LONGEST_ESCAPE / 2;
    return NULL;
}

static void decode(rc_json *json, rc_text *text)
{
    const char *at = text->data;
    const char *end = at + text->length;
    char *into = rc_arena_take(json->scratch, text->length, 1);
    if (!into) {
        rc_json_run_out_of_memory(json);
        return;
    }
    text->data = into;
    while (at < end) {
        const char *stop = rc_json_plain_run(at);
        memcpy(into, at, (size_t)(stop - at));
        into += stop - at;
        at = stop;
        const char *fault = at < end ? rc_json_unescape(&at, &into) : NULL;
        if (fault) {
            json->at = at;
            syntax_error(json, fault);
            return;
        }
    }
    text->length = (size_t)(into - text->data);
}

static RC_NEVER_INLINE rc_text scan_any_string(rc_json *json)
{
    const char *stop;
    bool escaped;
    do {
        stop = rc_json_plain_run(json->at + 1);
        escaped = *stop == '\\';
        while (*stop == '\\')
            stop = rc_json_plain_run(stop + (stop[1] == '"' || stop[1] == '\\' ? 2 : 1));
        if ((size_t)(stop - json->at) > (escaped ? LONGEST_ESCAPE / 2 : 1) * RC_MAX_VALUE + 1) {
            rc_json_stop(json, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
            return (rc_text){"", 0};
        }
    } while (read_more(json, stop));

    rc_text text = {json->at + 1, (size_t)(stop - json->at) - 1};
    if (*stop != '"') {
        json->at = stop;
        syntax_error(json, *stop == '\n' || *stop == '\r'
                               ? "a string is not closed on its line; write a line break as \\n"
                               : "a string holds a control character; write a tab as \\t");
    } else if (escaped) {
        decode(json, &text);
    }
    if (text.length > RC_MAX_VALUE)
        rc_json_stop(json, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
    if (!json->fault)
        json->at = stop + 1;
    return text;
}

static inline rc_text scan_string(rc_json *json)
{
    const char *start = json->at + 1;
    const char *stop = rc_json_plain_run(start);
    if (RC_UNLIKELY(*stop != '"' || (size_t)(stop - start) > RC_MAX_VALUE))
        return scan_any_string(json);
    json->at = stop + 1;
    return (rc_text){start, (size_t)(stop - start)};
}

/** Where one or more digits end, or NULL if there are none. */
static const char *after_digits(const char *at)
{
    if (!rc_is_digit(*at))
        return NULL;
    while (rc_is_digit(*at))
        at++;
    return at;
}

static bool is_number(rc_text word)
{
    const char *at = word.data + (*word.data == '-');
    at = *at == '0' ? at + 1 : after_digits(at);
    if (at && *at == '.')
        at = after_digits(at + 1);
    if (at && (*at | 0x20) == 'e')
        at = after_digits(at + (at[1] == '+' || at[1] == '-' ? 2 : 1));
    return at == word.data + word.length;
}

static bool is_in_word(char c)
{
    return rc_is_digit(c) || (unsigned)((c | 0x20) - 'a') < 26 || c == '.' || c == '-' || c == '+';
}

/** What to tell someone who wrote `word`, which may be empty, where a value should stand. */
static const char *advice_on(rc_text word)
{
    rc_text magnitude = word;
    rc_text_skip(&magnitude, "-");
    if (rc_text_is_caseless(magnitude, "nan") || rc_text_is_caseless(magnitude, "infinity"))
        return "NaN and infinity cannot be read; write a number, or null for none";
    if (rc_text_is_caseless(word, "true") || rc_text_is_caseless(word, "false") ||
        rc_text_is_caseless(word, "null") || rc_text_is(word, "None"))
        return "JSON spells these words true, false and null";
    if (!word.length && strchr(",]}", *word.data))
        return "a value is missing here, or there is a comma too many";
    if (word.length && *word.data <= '9')
        return "this is not a number as JSON spells it; put it in double quotes";
    return "expected a value; text needs double quotes";
}

static rc_text scan_word(rc_json *json, rc_json_kind *kind)
{
    size_t length = 0;
    do {
        while (is_in_word(json->at[length]))
            length++;
    } while (length <= RC_MAX_VALUE && read_more(json, json->at + length));
    rc_text word = {json->at, length};
    if (length > RC_MAX_VALUE)
        rc_json_stop(json, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
    else if (is_number(word))
        *kind = RC_JSON_NUMBER;
    else if (rc_text_is(word, "true"))
        *kind = RC_JSON_TRUE;
    else if (rc_text_is(word, "false"))
        *kind = RC_JSON_FALSE;
    else if (rc_text_is(word, "null"))
        *kind = RC_JSON_NULL;
    else
        syntax_error(json, advice_on(word));
    if (!json->fault)
        json->at += length;
    return word;
}

rc_text rc_json_scan(rc_json *json, rc_json_kind *kind)
{
    char c = *json->at;
    rc_text text = {json->at, 1};
    json->fresh = c == '{' || c == '[';
    if (c == '"') {
        *kind = RC_JSON_STRING;
        text = scan_string(json);
    } else if (!json->fresh) {
        text = scan_word(json, kind);
    } else if (json->depth == RC_MAX_DEPTH) {
        rc_json_stop(json, ROWCAST_CODE_LIMIT, RC_TOO_DEEP);
    } else {
        *kind = c == '{' ? RC_JSON_OBJECT : RC_JSON_ARRAY;
        json->at++;
        json->depth++;
    }
    if (RC_LIKELY(!json->fault))
        return text;
    *kind = RC_JSON_FAULT;
    return (rc_text){"", 0};
}

/** Steps over a comma, or out of the container. True if something should follow. */
static inline bool step_on(rc_json *json, char closer, const char *expected)
{
    char c = rc_json_peek(json);
    if (!json->fresh && c != closer) {
        if (c != ',')
            return syntax_error(json, expected);
        json->at++;
        c = rc_json_peek(json);
    }
    json->fresh = false;
    if (c != closer)
        return c || syntax_error(json, cut_short);
    json->at++;
    json->depth--;
    return false;
}

bool rc_json_element(rc_json *json)
{
    return step_on(json, ']', "expected \",\" or \"]\"");
}

bool rc_json_has_member(rc_json *json)
{
    json->fresh = step_on(json, '}', "expected \",\" or \"}\"");
    return json->fresh;
}

bool rc_json_member(rc_json *json, rc_json_token *name)
{
    if (!rc_json_has_member(json))
        return false;
    json->fresh = false;
    if (*json->at != '"')
        return syntax_error(json, "expected a member's name in double quotes");
    name->kind = RC_JSON_STRING;
    name->position = rc_json_position(json);
    name->text = scan_string(json);
    if (rc_json_peek(json) != ':')
        return syntax_error(json, "expected \":\" after the member's name");
    json->at++;
    return true;
}

void rc_json_leave(rc_json *json, rc_json_kind kind)
{
    rc_json_token name;
    while (kind == RC_JSON_OBJECT ? rc_json_member(json, &name) : rc_json_element(json))
        rc_json_skip(json, rc_json_value(json));
}

void rc_json_copy(rc_json *json, rc_json_token token, rc_buffer *into)
{
    if (token.kind == RC_JSON_STRING)
        rc_json_quote(into, token.text);
    else
        rc_buffer_append(into, token.text.data, token.text.length);
    if (token.kind >= RC_JSON_ARRAY) {
        bool is_object = token.kind == RC_JSON_OBJECT;
        rc_json_token name;
        for (const char *comma = "";
             is_object ? rc_json_member(json, &name) : rc_json_element(json); comma = ",") {
            rc_buffer_puts(into, comma);
            if (is_object) {
                rc_json_quote(into, name.text);
                rc_buffer_puts(into, ":");
            }
            rc_json_copy(json, rc_json_value(json), into);
        }
        rc_buffer_puts(into, is_object ? "}" : "]");
    }
    if (into->failed)
        rc_json_run_out_of_memory(json);
}

bool rc_json_finish(rc_json *json)
{
    if (rc_json_peek(json) || (json->input && json->input->state != RC_INPUT_ENDED))
        syntax_error(json, "there is more text after the end of the JSON value");
    return !json->fault;
}

bool rc_json_report(const rc_json *json, rowcast_report *report, const rc_place *place)
{
    if (!json->fault)
        return true;
    if (json->out_of_memory)
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    /* A window that ends early can cut any token, and then that is the fault to tell of. */
    rc_input *input = json->input;
    bool at_the_end = input && json->fault_position.line == json->line &&
                      json->line_start + json->fault_position.column + LONGEST_ESCAPE > input->next;
    if (input && (at_the_end || input->state == RC_INPUT_FAILED) &&
        rc_input_report_stop(input, json->line))
        return false;
    rc_place at = *place;
    at.line = json->fault_position.line;
    at.column = json->fault_position.column;
    return rc_report_error(report, json->fault_code, &at, "%s", json->fault);
}

void rc_json_quote(rc_buffer *into, rc_text text)
{
    static const char letters[] = {['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n', ['\f'] = 'f',
                                   ['\r'] = 'r', ['"'] = '"',  ['\\'] = '\\'};
    const char *end = text.data + text.length;
    rc_buffer_append(into, "\"", 1);
    for (const char *at = text.data; at < end; at++) {
        const char *run = at;
        while (end - at >= RC_VECTOR_SIZE && !rc_json_string_stops(rc_vector_load(at)))
            at += RC_VECTOR_SIZE;
        while (at < end && (unsigned char)*at >= ' ' && *at != '"' && *at != '\\')
            at++;
        rc_buffer_append(into, run, (size_t)(at - run));
        if (at == end)
            break;
        if (letters[(unsigned char)*at])
            rc_buffer_append(into, (char[]){'\\', letters[(unsigned char)*at]}, 2);
        else
            rc_buffer_printf(into, "\\u%04x", (unsigned)*at);
    }
    rc_buffer_append(into, "\"", 1);
}

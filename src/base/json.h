/*
 * The JSON tokenizer: RFC 8259, with comments and trailing commas.
 *
 * The caller walks the structure: rc_json_value gives a value's first token, and inside `{` or `[`,
 * rc_json_member or rc_json_element steps on. After a fault all of them say that nothing is left.
 */
#ifndef RC_BASE_JSON_H
#define RC_BASE_JSON_H

#include "base/input.h"
#include "base/vector.h"

typedef enum rc_json_kind {
    RC_JSON_FAULT,
    RC_JSON_NULL,
    RC_JSON_FALSE,
    RC_JSON_TRUE,
    RC_JSON_NUMBER,
    RC_JSON_STRING,
    RC_JSON_ARRAY,
    RC_JSON_OBJECT
} rc_json_kind;

/** `text` is a string's decoded characters, else the source. It lasts until rc_json_release. */
typedef struct rc_json_token {
    rc_json_kind kind;
    rc_text text;
    rc_position position;
} rc_json_token;

typedef struct rc_json {
    const char *at;
    const char *end;     /**< A NUL and the rest of RC_PADDING stand here. */
    rc_input *input;     /**< NULL if all the text is there. */
    rc_arena *scratch;   /**< For strings with escapes. */
    const char *start;   /**< The oldest byte that is still needed. */
    uint64_t offset;     /**< Of `start`. */
    uint64_t line_start; /**< The offset at which this line starts. */
    uint32_t line;
    uint32_t depth;
    bool fresh;        /**< Just inside a bracket, where no comma comes first. */
    const char *fault; /**< Why it stopped, or NULL. */
    rowcast_code fault_code;
    rc_position fault_position;
    uint64_t fault_offset;
    bool out_of_memory; /**< Then `fault` is set too. */
} rc_json;

/** Starts on a window that nothing has been read from. */
void rc_json_open(rc_json *json, rc_input *input, rc_arena *scratch);

/** Goes on where the input was moved to: at `position`, before an element or member. */
void rc_json_resume(rc_json *json, rc_position position, uint32_t depth);

/** Starts on a copy of valid UTF-8, which it makes in `scratch`. */
void rc_json_open_text(rc_json *json, rc_text text, rc_arena *scratch);

static inline uint64_t rc_json_offset(const rc_json *json)
{
    return json->offset + (uint64_t)(json->at - json->start);
}

static inline rc_position rc_json_position(const rc_json *json)
{
    return (rc_position){json->line, (uint32_t)(rc_json_offset(json) - json->line_start) + 1};
}

/* The long halves of the calls below, which are inline so that tokens can stay in registers. */
char rc_json_skip_space(rc_json *json);
rc_text rc_json_scan(rc_json *json, rc_json_kind *kind);
void rc_json_leave(rc_json *json, rc_json_kind kind);

/** Passes over space and comments, and returns the next byte, or NUL at the end or a fault. */
static inline char rc_json_peek(rc_json *json)
{
    char c = *json->at;
    return RC_LIKELY(c > ' ' && c != '/') ? c : rc_json_skip_space(json);
}

/** Reads a scalar, or enters an array or object. */
RC_ALWAYS_INLINE rc_json_token rc_json_value(rc_json *json)
{
    rc_json_peek(json);
    rc_position position = rc_json_position(json);
    rc_json_kind kind;
    rc_text text = rc_json_scan(json, &kind);
    return (rc_json_token){kind, text, position};
}

/** Reads the next member's name and colon. False once the object is left, or at a fault. */
bool rc_json_member(rc_json *json, rc_json_token *name);

/** Steps to the next member's name, for rc_json_member to read. False once the object is left. */
bool rc_json_has_member(rc_json *json);

/** Steps to the next element. False once the array is left, or at a fault. */
bool rc_json_element(rc_json *json);

/** Passes over the rest of the value that starts with `token`, which must still be well formed. */
RC_ALWAYS_INLINE void rc_json_skip(rc_json *json, rc_json_token token)
{
    if (token.kind >= RC_JSON_ARRAY)
        rc_json_leave(json, token.kind);
}

/** Appends the value that starts with `token` as compact text, with numbers as they stand. */
void rc_json_copy(rc_json *json, rc_json_token token, rc_buffer *into);

/** Makes it a fault if anything but space and comments is left. False after any fault. */
bool rc_json_finish(rc_json *json);

/** Lets go of all earlier text, tokens and marks, so that the window can slide. */
void rc_json_release(rc_json *json);

/** A place to come back to, until the next rc_json_release. */
typedef struct rc_json_mark {
    uint64_t offset;
    uint64_t line_start;
    uint32_t line;
    uint32_t depth;
    bool fresh;
} rc_json_mark;

static inline rc_json_mark rc_json_here(const rc_json *json)
{
    return (rc_json_mark){rc_json_offset(json), json->line_start, json->line, json->depth,
                          json->fresh};
}

static inline void rc_json_return(rc_json *json, rc_json_mark mark)
{
    if (json->fault)
        return;
    json->at = json->start + (mark.offset - json->offset);
    json->line_start = mark.line_start;
    json->line = mark.line;
    json->depth = mark.depth;
    json->fresh = mark.fresh;
}

/** Stops the tokenizer with a fault of the caller's, at the current position. */
void rc_json_stop(rc_json *json, rowcast_code code, const char *fault);
void rc_json_run_out_of_memory(rc_json *json);

/** Forgets a fault in a file, and goes on from there to the next `{` that starts a line. */
void rc_json_recover(rc_json *json);

/** Puts the fault, if there is one, in `report`, in the file at `place`. False if there is. */
bool rc_json_report(const rc_json *json, rowcast_report *report, const rc_place *place);

/** Appends valid UTF-8 as a JSON string, quotes included. */
void rc_json_quote(rc_buffer *into, rc_text text);

/* For callers that read the common cases themselves, and move `at` past them. ---------------- */

/** The bytes of `chunk` that end a plain run inside a string: a quote, backslash or control. */
RC_ALWAYS_INLINE uint32_t rc_json_string_stops(rc_vector chunk)
{
    rc_vector marks = rc_vector_or(rc_vector_is(chunk, '"'), rc_vector_is(chunk, '\\'));
    return rc_vector_mask(rc_vector_or(marks, rc_vector_at_most(chunk, rc_vector_splat(0x1F))));
}

/** The first such byte from `at` on. */
static inline const char *rc_json_plain_run(const char *at)
{
    for (;; at += RC_VECTOR_SIZE) {
        uint32_t stops = rc_json_string_stops(rc_vector_load(at));
        if (stops)
            return at + __builtin_ctz(stops);
    }
}

/** Decodes the escape at `*at` into 4 bytes at most, and moves both on. Returns a fault or NULL. */
const char *rc_json_unescape(const char **at, char **into);

#endif

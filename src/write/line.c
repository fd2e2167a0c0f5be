/* The quick way to write a record's plain scalars, for every text format. */
#include "write/line.h"

#include "base/vector.h"
#include "write/scalar.h"

/** Room for any step but the characters of a string. */
#define STEP_ROOM (sizeof(rc_line_step) + RC_NUMBER_SIZE + RC_VECTOR_SIZE)

bool rc_has_marks(rc_text text, const rc_marks *marks)
{
    for (size_t at = 0; at < text.length; at += RC_VECTOR_SIZE) {
        rc_vector bytes = rc_vector_load(text.data + at);
        rc_vector hits = rc_vector_at_most(bytes, rc_vector_splat(0x1F));
        for (size_t i = 0; i < sizeof marks->bytes; i++)
            hits = rc_vector_or(hits, rc_vector_is(bytes, marks->bytes[i]));
        uint32_t mask = rc_vector_mask(hits);
        if (mask)
            return at + (size_t)__builtin_ctz(mask) < text.length;
    }
    return false;
}

rc_line_step rc_line_step_of(const rowcast_type *type, size_t offset, const char *lead,
                             const char *trail)
{
    rc_line_step step = {0};
    bool is_plain = type->kind <= ROWCAST_STRING || type->kind == ROWCAST_ENUM;
    if (!is_plain || !lead || strlen(lead) > sizeof step.lead)
        return step;
    step = (rc_line_step){.lead_length = (uint8_t)strlen(lead),
                          .trail_length = (uint8_t)strlen(trail),
                          .type = type,
                          .offset = offset};
    memcpy(step.lead, lead, step.lead_length);
    memcpy(step.trail, trail, step.trail_length);
    return step;
}

/** Letters, digits and all of Unicode can start neither a quote, a comment nor a formula. */
static bool stands_bare(const char *text, size_t length)
{
    return ((unsigned char)*text >= 'A' || rc_is_digit(*text)) && text[length - 1] != ' ';
}

/** Returns where the string ends, or NULL to decline. `room` includes STEP_ROOM for its step. */
static inline char *put_string(const rc_line *line, const rc_line_step *step, const char *text,
                               char *at, size_t room)
{
    if (!text || !*text)
        return text && step->takes_empty ? at : NULL;
    size_t length = strlen(text);
    if (length + STEP_ROOM > room || length > RC_MAX_VALUE / 2 ||
        (line->is_bare && !stands_bare(text, length)))
        return NULL;
    memcpy(at, text, length); /* NOLINT(bugprone-not-null-terminated-result) */
    return rc_has_marks((rc_text){at, length}, &line->marks) ? NULL : at + length;
}

static inline char *put_value(const rc_line *line, const rc_line_step *step, const void *value,
                              char *at, size_t room)
{
    const rowcast_type *type = step->type;
    const rowcast_member *member;
    switch (type->kind) {
    case ROWCAST_BOOL:
        memcpy(at, *(const bool *)value ? "true\0" : "false", sizeof "false");
        return at + 5 - *(const bool *)value;
    case ROWCAST_STRING: return put_string(line, step, rc_pointer_load(value), at, room);
    case ROWCAST_ENUM:
        member = rc_enum_member(type, rc_integer_load(type->element->kind, value));
        return put_string(line, step, member ? member->name : NULL, at, room);
    default: return at + rc_spell_number(type->kind, value, at);
    }
}

size_t rc_line_write(const rc_line *line, size_t first, const void *record, rc_buffer *into)
{
    if (into->capacity - into->size < STEP_ROOM)
        return first;
    char *at = into->data + into->size;
    const char *end = into->data + into->capacity;
    const rc_line_step *step = line->steps + first;
    const rc_line_step *last = line->steps + line->count;
    for (; step < last && step->type && (size_t)(end - at) >= STEP_ROOM; step++) {
        memcpy(at, step->lead, sizeof step->lead);
        char *next = put_value(line, step, rc_field_at(record, step->offset),
                               at + step->lead_length, (size_t)(end - at));
        if (!next)
            break;
        memcpy(next, step->trail, sizeof step->trail);
        at = next + step->trail_length;
    }
    into->size = (size_t)(at - into->data);
    return (size_t)(step - line->steps);
}

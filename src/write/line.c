/* The quick way to write a record's plain scalars, for every text format. */
#include "write/line.h"

#include "base/dict.h"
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

rc_line_step rc_line_step_of(const rowcast_field *field, size_t offset, const char *lead,
                             const char *trail)
{
    rc_line_step step = {0};
    rowcast_kind kind = rc_key_type(field->type)->kind;
    if ((kind > ROWCAST_STRING && kind != ROWCAST_ENUM) || field->none ||
        strlen(lead) > sizeof step.lead)
        return step;
    step = (rc_line_step){.lead_length = (uint8_t)strlen(lead),
                          .trail_length = (uint8_t)strlen(trail),
                          .kind = (uint8_t)kind,
                          .is_wrapped = kind != field->type->kind,
                          .type = field->type,
                          .offset = offset};
    memcpy(step.lead, lead, step.lead_length);
    memcpy(step.trail, trail, step.trail_length);
    return step;
}

/** `planned` holds each struct's line, as one may hold itself. It goes no deeper than data can. */
static const rc_line *plan(rc_arena *arena, const rowcast_type *type, const rc_spelling *spelling,
                           rc_dict *planned, int depth)
{
    while (type->kind == ROWCAST_OPTIONAL || type->kind == ROWCAST_LIST ||
           type->kind == ROWCAST_ARRAY)
        type = type->element;
    rc_dict_entry *entry = type->kind == ROWCAST_STRUCT && depth < RC_MAX_DEPTH
                               ? rc_dict_put(planned, arena, RC_BYTES_OF(type))
                               : NULL;
    if (!entry || entry->value)
        return entry ? entry->value : NULL;
    rc_line *line = RC_NEW(arena, rc_line, 1);
    rc_line_step *steps = RC_NEW(arena, rc_line_step, type->field_count + 1);
    if (!line || !steps)
        return NULL;
    *line = (rc_line){steps, .marks = spelling->marks};
    entry->value = line;
    for (size_t i = 0; i < type->field_count; i++) {
        const rowcast_field *field = &type->fields[i];
        const char *quote = rc_key_type(field->type)->kind >= ROWCAST_STRING ? spelling->quote : "";
        const char *lead = rc_arena_printf(arena, "%s%s%s%s", spelling->before, field->name,
                                           spelling->between, quote);
        const char *trail = rc_arena_printf(arena, "%s%s", quote, spelling->after);
        if (lead && trail)
            steps[i] = rc_line_step_of(field, field->offset, lead, trail);
        steps[i].inner = plan(arena, field->type, spelling, planned, depth + 1);
    }
    return line;
}

const rc_line *rc_line_of(rc_arena *arena, const rowcast_type *type, const rc_spelling *spelling)
{
    return plan(arena, type, spelling, &(rc_dict){0}, 0);
}

/** Letters, digits and all of Unicode can start neither a quote, a comment nor a formula. */
static bool stands_bare(const char *text, size_t length)
{
    return ((unsigned char)*text >= 'A' || rc_is_digit(*text)) && text[length - 1] != ' ';
}

/** Returns where the string ends, or NULL to decline. `room` includes STEP_ROOM for its step. */
static inline char *put_string(const rc_line *line, const char *text, char *at, size_t room)
{
    if (!*text)
        return at;
    size_t length = strlen(text);
    if (length + STEP_ROOM > room || (line->is_bare && !stands_bare(text, length)))
        return NULL;
    memcpy(at, text, length); /* NOLINT(bugprone-not-null-terminated-result) */
    return rc_has_marks((rc_text){at, length}, &line->marks) ? NULL : at + length;
}

static inline char *put_value(const rc_line *line, const rc_line_step *step, const void *value,
                              char *at, size_t room)
{
    const rowcast_type *type = step->type;
    if (step->is_wrapped && !(value = rc_unwrap(&type, value)))
        return NULL;
    const rowcast_member *member;
    switch (step->kind) {
    case ROWCAST_BOOL:
        memcpy(at, *(const bool *)value ? "true\0" : "false", sizeof "false");
        return at + 5 - *(const bool *)value;
    case ROWCAST_STRING: return put_string(line, rc_pointer_load(value), at, room);
    case ROWCAST_ENUM:
        member = rc_enum_member(type, rc_integer_load(type->element->kind, value));
        return member ? put_string(line, member->name, at, room) : NULL;
    default: return at + rc_spell_number(step->kind, value, at);
    }
}

size_t rc_line_run(const rc_line *line, size_t first, const void *record, rc_buffer *into)
{
    if (into->capacity - into->size < STEP_ROOM)
        return first;
    char *at = into->data + into->size;
    const char *end = into->data + into->capacity;
    const rc_line_step *step = line->steps + first;
    for (; step->type && (size_t)(end - at) >= STEP_ROOM; step++) {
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

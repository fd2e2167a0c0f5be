/* Which tables surely read back as they were written, and so need no proof. */
#include "write/plain.h"

#include <stdatomic.h>

#include "base/vector.h"
#include "base/workers.h"
#include "read/grid.h"
#include "record/value.h"

enum {
    /** Types that nest deeper than this are taken to hold themselves. */
    DEEPEST = 8,
    /** A field of this many parts, of a kibibyte each, is as long as a value may be. */
    MOST_PARTS = RC_MAX_VALUE >> 10,
    /** A part has room for a name, and for this much of a string with its escapes. */
    PART_BYTES = 256,
    BLOCK_ROWS = 512
};

/* The schema ------------------------------------------------------------------------------- */

static bool is_plain_type(const rowcast_type *type, int depth);

static bool is_plain_field(const rowcast_field *field, int depth)
{
    const unsigned reshaping = ROWCAST_FIELD_VALUE | ROWCAST_FIELD_MULTIROW;
    return !(field->flags & reshaping) && !field->none && !field->separators &&
           !field->entries[0] && !field->format && field->from == ROWCAST_FROM_NONE &&
           strncmp(field->name, "xml", 3) != 0 && is_plain_type(field->type, depth);
}

static bool is_plain_type(const rowcast_type *type, int depth)
{
    if (depth > DEEPEST || type->kind == ROWCAST_JSON)
        return false;
    for (size_t i = 0; i < type->field_count; i++)
        if (!is_plain_field(&type->fields[i], depth + 1))
            return false;
    switch (type->kind) {
    case ROWCAST_UNION:
        for (size_t i = 0; i < type->member_count; i++)
            if (!is_plain_type(type->members[i].type, depth + 1))
                return false;
        return true;
    case ROWCAST_LIST:
    case ROWCAST_ARRAY:
        return type->element->kind != ROWCAST_OPTIONAL && is_plain_type(type->element, depth + 1);
    case ROWCAST_MAP:
    case ROWCAST_OPTIONAL: return is_plain_type(type->element, depth);
    default: return true;
    }
}

static bool is_plain_source(const rowcast_source *source)
{
    return !source->path && !source->separator && !source->decimal && !source->quotes &&
           !source->header && !source->skip && !source->transposed;
}

/* The values ------------------------------------------------------------------------------- */

/** Whether every value of the type has some text, and no harm in it. */
static bool is_harmless(const rowcast_type *type)
{
    for (size_t i = 0; i < type->field_count; i++)
        if (!is_harmless(type->fields[i].type))
            return false;
    if (type->kind == ROWCAST_REF)
        type = rc_ref_field(type)->type;
    return type->field_count || type->kind < ROWCAST_STRING || type->kind == ROWCAST_DATETIME ||
           type->kind == ROWCAST_ENUM;
}

/** Whether it might be written as no text at all. Empty rows and elements are skipped. */
static bool is_blank(const rowcast_type *type, const void *value)
{
    switch (type->kind) {
    case ROWCAST_STRING: return !*(const char *)rc_pointer_load(value);
    case ROWCAST_FLAGS: return !rc_integer_load(rc_storage_kind(type), value);
    case ROWCAST_LIST:
    case ROWCAST_MAP: return !rc_elements(type, value).count;
    case ROWCAST_OPTIONAL: return !rc_optional_value(type, value);
    case ROWCAST_STRUCT:
        for (const rowcast_field *f = type->fields; f < type->fields + type->field_count; f++)
            if (!is_blank(f->type, rc_field_at(value, f->offset)))
                return false;
        return true;
    default: return false;
    }
}

static bool has_suspects(rc_vector bytes)
{
    return rc_vector_mask(
        rc_vector_or(rc_vector_at_most(bytes, rc_vector_splat(0x1F)), rc_vector_is(bytes, '\xEF')));
}

/** No control character but a line feed, and neither U+FFFE nor U+FFFF. */
static bool has_plain_characters(rc_text text)
{
    size_t at = 0;
    if (text.length >= RC_VECTOR_SIZE) {
        size_t last = text.length - RC_VECTOR_SIZE;
        while (at < last && !has_suspects(rc_vector_load(text.data + at)))
            at += RC_VECTOR_SIZE;
        if (at >= last && !has_suspects(rc_vector_load(text.data + last)))
            return true;
    }
    for (const unsigned char *c = (const unsigned char *)text.data + at; *c; c++)
        if ((*c < ' ' && *c != '\n') || (*c == 0xEF && c[1] == 0xBF && c[2] >= 0xBE))
            return false;
    return true;
}

static size_t weigh_string(const char *string, bool may_be_empty)
{
    char first = *string;
    if (!first)
        return may_be_empty ? 1 : MOST_PARTS;
    bool may_be_formula = first == '=' || first == '+' || first == '-' || first == '@';
    rc_text text = rc_text_of(string);
    return may_be_formula || first == '\n' || !has_plain_characters(text)
               ? MOST_PARTS
               : 1 + text.length / PART_BYTES;
}

/** How many parts a value in `field` has, or at least MOST_PARTS if there is any doubt of it. */
static size_t weigh(const rowcast_field *field, const rowcast_type *type, const void *value)
{
    size_t parts = 1;
    switch (type->kind) {
    case ROWCAST_STRING:
        return weigh_string(rc_pointer_load(value), type == field->type && !field->default_text);
    case ROWCAST_FLAGS: return parts + type->member_count;
    case ROWCAST_REF: {
        const rowcast_field *key = rc_ref_field(type);
        return weigh(field, key->type, rc_field_at(rc_pointer_load(value), key->offset));
    }
    case ROWCAST_OPTIONAL:
        value = rc_optional_value(type, value);
        if (value)
            return weigh(field, type->element, value);
        return field->default_text ? MOST_PARTS : 1;
    case ROWCAST_UNION: {
        const rowcast_union *choice = value;
        return weigh(field, type->members[choice->kind].type, choice->value);
    }
    case ROWCAST_STRUCT:
        for (const rowcast_field *f = type->fields; f < type->fields + type->field_count; f++)
            parts += f->type->kind < ROWCAST_STRING
                         ? 1
                         : weigh(f, f->type, rc_field_at(value, f->offset));
        return is_blank(type, value) ? MOST_PARTS : parts;
    case ROWCAST_LIST:
    case ROWCAST_ARRAY:
    case ROWCAST_MAP: {
        rowcast_list list = rc_elements(type, value);
        if (is_harmless(type->element))
            return parts + list.count * type->element->size;
        for (size_t i = 0; i < list.count && parts < MOST_PARTS; i++)
            parts += weigh(field, type->element, rc_field_at(list.items, i * type->element->size));
        return parts;
    }
    default: return parts;
    }
}

typedef struct survey {
    const rc_writer *writer;
    atomic_bool has_doubt;
} survey;

/** It goes a field at a time, so that the harmless ones cost nothing. */
static bool are_plain(const rc_writer *writer, size_t first, size_t end)
{
    const rowcast_type *type = writer->table->type;
    for (size_t row = first; row < end; row++)
        if (is_blank(type, rc_writer_record(writer, row)))
            return false;
    for (const rowcast_field *f = type->fields; f < type->fields + type->field_count; f++) {
        bool may_be_absent = f->type->kind == ROWCAST_OPTIONAL && !f->default_text;
        if (is_harmless(may_be_absent ? f->type->element : f->type))
            continue;
        for (size_t row = first; row < end; row++)
            if (weigh(f, f->type, rc_field_at(rc_writer_record(writer, row), f->offset)) >=
                MOST_PARTS)
                return false;
    }
    return true;
}

static void survey_block(void *context, size_t block)
{
    survey *self = context;
    size_t first = block * BLOCK_ROWS;
    if (!self->has_doubt &&
        !are_plain(self->writer, first, RC_MIN(first + BLOCK_ROWS, self->writer->rows->count)))
        self->has_doubt = true;
}

/* The table -------------------------------------------------------------------------------- */

/** A grid's first record must not pass for a row of types. */
static bool has_other_than_type_words(const rowcast_type *type, const void *record)
{
    for (const rowcast_field *f = type->fields; f < type->fields + type->field_count; f++) {
        const rowcast_type *scalar = rc_key_type(f->type);
        rowcast_key key;
        if (scalar->kind > ROWCAST_ENUM ||
            !rc_key_load(f->type, rc_field_at(record, f->offset), &key))
            continue;
        char number[RC_NUMBER_SIZE];
        rc_text text = rc_text_trim(rc_text_of(rc_key_text(scalar, key, number)));
        if (text.length && rc_type_word_in(text) == RC_NO_TYPE)
            return true;
    }
    return false;
}

/** With one column, the header cannot show which separator is meant. */
static bool starts_as_a_grid(const rc_writer *writer)
{
    const rowcast_type *type = writer->table->type;
    return type->field_count > 1 &&
           (!writer->rows->count || has_other_than_type_words(type, writer->rows->rows));
}

bool rc_writes_plainly(const rc_writer *writer)
{
    if (writer->format == ROWCAST_FORMAT_JSON)
        return true;
    /* libxlsxwriter does not check the writes of its own drafts, so a workbook is always proved. */
    if (writer->format == ROWCAST_FORMAT_XLSX || writer->table->flags & ROWCAST_TABLE_SINGLETON ||
        !is_plain_source(writer->source) || !is_plain_type(writer->table->type, 0) ||
        (writer->format != ROWCAST_FORMAT_XML && !starts_as_a_grid(writer)))
        return false;
    survey self = {.writer = writer};
    size_t blocks = (writer->rows->count + BLOCK_ROWS - 1) / BLOCK_ROWS;
    rc_parallel(writer->threads, blocks, survey_block, &self);
    return !self.has_doubt;
}

/* Which records surely read back as they were written, and so need no proof. */
#include "write/plain.h"

#include "base/json.h"
#include "base/vector.h"
#include "base/workers.h"
#include "record/packed.h"
#include "record/scalar.h"
#include "record/value.h"
#include "schema/names.h"
#include "write/cell.h"
#include "write/scalar.h"

enum {
    /** A field of this many parts, of a kibibyte each, is as long as a value may be. */
    IN_DOUBT = RC_MAX_VALUE >> 10,
    /** A part has room for a name, and for this much of a string with its escapes. */
    PART_BYTES = 256,
    DEEPEST = 8,
    /** As many rows as a reader looks through for a header. */
    FIRST_ROWS = 32,
    BLOCK_ROWS = 512
};

/** Separators that a number or a name could hold. */
#define RISKY_MARKS "-+_x"

/** Where a value lies. */
typedef struct place {
    const rc_writer *writer;
    rc_buffer *scratch;
    const rowcast_field *field;
    const rowcast_field *outer;  /**< The field that holds that one, or NULL. */
    const rowcast_field *packer; /**< The field whose @sep packs the value, or NULL. */
    char marks[16];              /**< The characters of those separators. */
    bool has_risky_marks;        /**< A number or a name could hold one of them. */
    int depth;
} place;

/* Fields ----------------------------------------------------------------------------------- */

/** Under `@name("@x")` it takes the XML attribute `x`, which may be how a neighbour is written. */
static bool takes_an_attribute(const rowcast_field *field)
{
    for (const char *const *name = field->names; name && *name; name++)
        if (**name == '@')
            return true;
    return false;
}

static inline bool is_ordinary(const rowcast_field *field)
{
    return !(field->flags & (ROWCAST_FIELD_VALUE | ROWCAST_FIELD_MULTIROW)) && !field->none &&
           !field->separators && !field->entries[0] && !field->format &&
           !takes_an_attribute(field) &&
           (*field->name != 'x' || strncmp(field->name, "xml", 3) != 0);
}

/** Whether every value of the type has some text, and no harm in it. */
static bool is_harmless(const rowcast_type *type)
{
    for (size_t i = 0; i < type->field_count; i++)
        if (!is_ordinary(&type->fields[i]) || !is_harmless(type->fields[i].type))
            return false;
    if (type->kind == ROWCAST_REF)
        type = rc_ref_field(type)->type;
    return (type->field_count && !type->omitted_count) || type->kind < ROWCAST_STRING ||
           type->kind == ROWCAST_ENUM;
}

/** Takes a field's separators, if they are usual ones and share no character. */
static bool take_separators(place *at)
{
    size_t levels = rc_packed_levels(at->field);
    if (at->packer || levels == SIZE_MAX)
        return false;
    at->packer = at->field;
    /* Flags have no parts, but are read with the first separator between them. */
    for (size_t level = 0, length = 0; level < RC_MAX(levels, 1); level++) {
        rc_text separator = rc_separator_at(at->field->separators, level);
        char decimal = at->writer->source->decimal;
        if (!separator.length ||
            separator.data[strspn(separator.data, "|;,:/~^&*#= " RISKY_MARKS)] ||
            strpbrk(separator.data, at->marks) ||
            memchr(separator.data, decimal, separator.length) ||
            length + separator.length >= sizeof at->marks)
            return false;
        memcpy(at->marks + length, separator.data, separator.length);
        length += separator.length;
    }
    at->has_risky_marks = strpbrk(at->marks, RISKY_MARKS) != NULL;
    return true;
}

/** Whether a @value field is sure to be given by its name, and not the whole text of its struct. */
static bool is_named_value(const place *at)
{
    /* Which columns an optional struct gets depends on the rows, so some do not try them all. */
    return !at->packer &&
           (!at->outer || (is_ordinary(at->outer) && (at->writer->format == ROWCAST_FORMAT_XML ||
                                                      at->outer->type->kind != ROWCAST_OPTIONAL)));
}

/** Whether each row of a grid is sure to start a record, and `list[0]` to name an element. */
static bool is_one_row(const place *at)
{
    const rowcast_table_info *table = at->writer->table;
    return at->writer->format == ROWCAST_FORMAT_XML ||
           (table->key.field_count && !at->outer && !at->field->separators &&
            at->writer->source->header != ROWCAST_NO_HEADER);
}

/** Whether `weigh` knows all that the field's attributes do. */
static bool understand(place *at)
{
    const rowcast_field *field = at->field;
    const rowcast_type *type = rc_without_optional(field->type);
    rowcast_kind scalar = rc_key_type(type->kind == ROWCAST_LIST ? type->element : type)->kind;
    /* With dashes, a format could take ISO 8601 for its own. */
    if ((field->none && scalar > ROWCAST_ENUM) || (field->format && strchr(field->format, '-')))
        return false;
    if (at->writer->format == ROWCAST_FORMAT_JSON)
        return true;
    if ((at->writer->format == ROWCAST_FORMAT_XML && takes_an_attribute(field)) ||
        (at->writer->format == ROWCAST_FORMAT_XLSX && field->none))
        return false;
    return (!field->separators || take_separators(at)) &&
           (!(field->flags & ROWCAST_FIELD_VALUE) || is_named_value(at)) &&
           (!(field->flags & ROWCAST_FIELD_MULTIROW) || is_one_row(at)) &&
           strncmp(field->name, "xml", 3) != 0;
}

/* Strings ---------------------------------------------------------------------------------- */

static bool has_suspects(rc_vector bytes)
{
    return rc_vector_mask(
        rc_vector_or(rc_vector_at_most(bytes, rc_vector_splat(0x1F)), rc_vector_is(bytes, '\xEF')));
}

/** No control characters but either tabs or line feeds, and neither U+FFFE nor U+FFFF. */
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
    uint32_t controls = 0;
    for (const unsigned char *c = (const unsigned char *)text.data + at; *c; c++) {
        if (*c < ' ')
            controls |= 1U << *c;
        else if (*c == 0xEF && c[1] == 0xBF && c[2] >= 0xBE)
            return false;
    }
    return !controls || controls == 1U << '\t' || controls == 1U << '\n';
}

static bool is_plain_string(const place *at, rc_text text)
{
    char first = text.data[0];
    if ((unsigned char)first < ' ' || !has_plain_characters(text))
        return false;
    /* A sheet has no quotes to keep spaces, or to keep a row from being a comment. */
    if (at->writer->format == ROWCAST_FORMAT_XLSX &&
        (first == '#' || first == '/' || rc_text_trim_blanks(text).length != text.length))
        return false;
    if (at->packer)
        return !strpbrk(text.data, at->marks) && !strpbrk(text.data, "\t\n") &&
               rc_text_trim_blanks(text).length == text.length;
    /* What starts like a formula must do without quotes. */
    return (first != '=' && first != '+' && first != '-' && first != '@') ||
           (text.data[text.length - 1] != ' ' && !strpbrk(text.data, "\t\n\",;|"));
}

/** The levels around JSON text count towards the limit on nesting. */
static bool is_shallow(rc_text text)
{
    if (text.length < RC_MAX_DEPTH)
        return true;
    rc_arena scratch = {0};
    rc_json json;
    rc_json_open_text(&json, text, &scratch);
    json.depth = RC_MAX_DEPTH / 2;
    rc_json_skip(&json, rc_json_value(&json));
    rc_arena_free(&scratch);
    return !json.fault;
}

/* Values ----------------------------------------------------------------------------------- */

/** Whether it might be written as no text at all. Empty rows and elements are skipped. */
static bool is_blank(const rowcast_type *type, const void *value)
{
    switch (type->kind) {
    case ROWCAST_STRING:
    case ROWCAST_JSON: return !*(const char *)rc_pointer_load(value);
    case ROWCAST_FLAGS: return !rc_integer_load(rc_storage_kind(type), value);
    case ROWCAST_LIST:
    case ROWCAST_MAP: return !rc_elements(type, value).count;
    case ROWCAST_OPTIONAL: return !rc_optional_value(type, value);
    case ROWCAST_STRUCT:
        for (size_t i = 0; i < type->field_count; i++)
            if (!is_blank(type->fields[i].type, rc_field_at(value, type->fields[i].offset)))
                return false;
        return true;
    default: return false;
    }
}

/** Whether an empty cell gives an absent value or "" here, and not a default or one part less. */
static bool may_be_empty(const place *at, const rowcast_type *type)
{
    const rowcast_field *field = at->field;
    return type == field->type && !field->default_text && field->from == ROWCAST_FROM_NONE &&
           (!at->packer || at->packer == field);
}

static bool may_hold_a_mark(const place *at, const rowcast_type *type)
{
    return at->has_risky_marks && !rc_is_nested(type);
}

/**
 * Whether a scalar's text holds a separator, or is one of @none, which data can give by a default
 * or another name.
 */
static bool is_spelled_badly(const place *at, const rowcast_type *type, const void *value)
{
    at->scratch->size = 0;
    rc_write_cell(at->writer, at->scratch, &(rc_datum){at->field, type, value}, NULL);
    rc_cell cell = rc_cell_of(rc_text_of(rc_buffer_text(at->scratch)), RC_FORM_CELL);
    return at->scratch->failed || (may_hold_a_mark(at, type) && strpbrk(cell.text, at->marks)) ||
           (at->field->none && rc_is_none(at->field, &cell, at->writer->source->decimal));
}

/** Whether the object of a struct or map has the member that would make it one of @entries. */
static bool looks_like_an_entry(const char *name, const rowcast_type *type, const void *value)
{
    for (size_t i = 0; i < type->field_count; i++)
        if (rc_is_named(rc_text_of(type->fields[i].name), name, false))
            return true;
    rowcast_list entries = type->kind == ROWCAST_MAP ? rc_elements(type, value) : (rowcast_list){0};
    for (size_t i = 0; i < entries.count; i++) {
        const rowcast_type *key_type = type->element->fields[0].type;
        char number[RC_NUMBER_SIZE];
        rowcast_key key;
        rc_key_load(key_type, rc_field_at(entries.items, i * type->element->size), &key);
        if (rc_is_named(rc_text_of(rc_key_text(rc_key_type(key_type), key, number)), name, false))
            return true;
    }
    return false;
}

/** Moves `at` into a field. False if its values cannot be weighed. */
static bool enter(place *at, const rowcast_field *field)
{
    at->outer = at->field;
    at->field = field;
    return ++at->depth <= DEEPEST && (is_ordinary(field) || understand(at));
}

RC_ALWAYS_INLINE size_t weigh_text(const place *at, const rowcast_type *type, rc_text text)
{
    if (type->kind == ROWCAST_JSON && !is_shallow(text))
        return IN_DOUBT;
    if (at->writer->format == ROWCAST_FORMAT_JSON)
        return 1;
    bool is_plain = text.length ? is_plain_string(at, text) : may_be_empty(at, type);
    return is_plain ? 1 + text.length / PART_BYTES : IN_DOUBT;
}

static size_t weigh_any(const place *at, const rowcast_type *type, const void *value);

/** How many parts a value has, or at least IN_DOUBT. */
RC_ALWAYS_INLINE size_t weigh(const place *at, const rowcast_type *type, const void *value)
{
    if (type->kind == ROWCAST_STRING && !at->field->none)
        return weigh_text(at, type, rc_text_of(rc_pointer_load(value)));
    return weigh_any(at, type, value);
}

static size_t weigh_any(const place *at, const rowcast_type *type, const void *value)
{
    const rowcast_field *field = at->field;
    size_t parts = 1;
    if (type->kind == ROWCAST_OPTIONAL) {
        value = rc_optional_value(type, value);
        if (!value)
            return may_be_empty(at, type) ? parts : IN_DOUBT;
        type = type->element;
    }
    bool needs_spelling = field->none || may_hold_a_mark(at, type);
    if ((needs_spelling && is_spelled_badly(at, type, value)) ||
        (field->entries[0] && type == rc_without_optional(field->type) &&
         looks_like_an_entry(field->entries[0], type, value)))
        return IN_DOUBT;
    switch (type->kind) {
    case ROWCAST_STRING:
    case ROWCAST_JSON: return weigh_text(at, type, rc_text_of(rc_pointer_load(value)));
    case ROWCAST_DATETIME: return at->packer ? IN_DOUBT : parts;
    case ROWCAST_FLAGS: return parts + type->member_count;
    case ROWCAST_REF: {
        const rowcast_field *key = rc_ref_field(type);
        return weigh(at, key->type, rc_field_at(rc_pointer_load(value), key->offset));
    }
    case ROWCAST_UNION: {
        const rowcast_union *choice = value;
        return weigh(at, type->members[choice->kind].type, choice->value);
    }
    case ROWCAST_STRUCT:
        for (size_t i = 0; i < type->field_count; i++) {
            place inside = *at;
            if (!enter(&inside, &type->fields[i]))
                return IN_DOUBT;
            parts += weigh(&inside, inside.field->type, rc_field_at(value, inside.field->offset));
        }
        return is_blank(type, value) || (at->packer && type->omitted_count) ? IN_DOUBT : parts;
    case ROWCAST_LIST:
    case ROWCAST_ARRAY:
    case ROWCAST_MAP: {
        rowcast_list list = rc_elements(type, value);
        /* Packed text and numbered columns have no brackets to show an empty list. */
        bool is_bare = at->packer || field->flags & ROWCAST_FIELD_MULTIROW;
        if (!list.count)
            return !is_bare || may_be_empty(at, type) ? parts : IN_DOUBT;
        if (!field->none && !at->has_risky_marks && is_harmless(type->element))
            return parts + list.count * type->element->size;
        for (size_t i = 0; i < list.count && parts < IN_DOUBT; i++)
            parts += weigh(at, type->element, rc_field_at(list.items, i * type->element->size));
        return parts;
    }
    default: return parts;
    }
}

/* Rows ------------------------------------------------------------------------------------- */

typedef struct survey {
    const rc_writer *writer;
    bool *doubts; /**< One for each row. */
} survey;

/** Whether the format holds any value of the field, as it does most. */
static bool needs_no_look(const rc_writer *writer, const rowcast_field *field)
{
    const rowcast_type *type = field->type;
    if (may_be_empty(&(place){.field = field}, type))
        type = rc_without_optional(type);
    return is_ordinary(field) &&
           (is_harmless(type) || (type->kind <= ROWCAST_FLAGS && type->kind != ROWCAST_JSON &&
                                  writer->format == ROWCAST_FORMAT_JSON));
}

static void survey_block(void *context, size_t block)
{
    const survey *self = context;
    const rc_writer *writer = self->writer;
    const rowcast_type *type = writer->table->type;
    size_t first = block * BLOCK_ROWS;
    size_t end = RC_MIN(first + BLOCK_ROWS, writer->rows->count);
    rc_buffer scratch = {.heap = writer->arena->heap};
    for (size_t row = first; row < end; row++)
        self->doubts[row] = row < FIRST_ROWS || is_blank(type, rc_writer_record(writer, row));
    for (size_t i = 0; i < type->field_count; i++) {
        const rowcast_field *field = &type->fields[i];
        if (needs_no_look(writer, field))
            continue;
        place at = {writer, .scratch = &scratch};
        bool is_known = enter(&at, field);
        for (size_t row = first; row < end; row++) {
            const void *value = rc_field_at(rc_writer_record(writer, row), field->offset);
            if (!is_known || weigh(&at, field->type, value) >= IN_DOUBT)
                self->doubts[row] = true;
        }
    }
    rc_buffer_free(&scratch);
}

/** A @multirow list has columns for each element, and its longest value tries all their names. */
static void doubt_longest_lists(const survey *self)
{
    const rc_writer *writer = self->writer;
    const rowcast_type *type = writer->table->type;
    for (size_t i = 0; i < type->field_count; i++) {
        const rowcast_field *field = &type->fields[i];
        if (!(field->flags & ROWCAST_FIELD_MULTIROW))
            continue;
        size_t longest = 0;
        size_t its_row = 0;
        for (size_t row = 0; row < writer->rows->count; row++) {
            const rowcast_type *list = field->type;
            const void *value =
                rc_unwrap(&list, rc_field_at(rc_writer_record(writer, row), field->offset));
            if (value && rc_elements(list, value).count > longest) {
                longest = rc_elements(list, value).count;
                its_row = row;
            }
        }
        self->doubts[its_row] = true;
    }
}

/** Whether the options leave each record to be read by itself, and its values as `weigh` knows. */
static bool has_plain_options(const rc_writer *writer)
{
    const rowcast_source *source = writer->source;
    switch (writer->format) {
    case ROWCAST_FORMAT_JSON: return true;
    case ROWCAST_FORMAT_XML: return source->decimal != ',';
    case ROWCAST_FORMAT_XLSX: return !source->transposed && source->decimal != ',';
    default:
        return !source->transposed && source->quotes != ROWCAST_NO &&
               (!source->separator || strchr("\t,;|", source->separator));
    }
}

rowcast_table rc_rows_in_doubt(const rc_writer *writer)
{
    const rowcast_table *all = writer->rows;
    survey self = {writer, RC_NEW(writer->arena, bool, all->count + 1)};
    if (!self.doubts || !has_plain_options(writer))
        return *all;
    rc_parallel(writer->threads, (all->count + BLOCK_ROWS - 1) / BLOCK_ROWS, survey_block, &self);
    doubt_longest_lists(&self);
    size_t count = 0;
    for (size_t row = 0; row < all->count; row++)
        count += self.doubts[row];
    char *copies =
        count && count <= all->count / 2
            ? rc_arena_take(writer->arena, count * all->stride, writer->table->type->alignment)
            : NULL;
    if (!copies)
        return *all;
    char *next = copies;
    for (size_t row = 0; row < all->count; row++)
        if (self.doubts[row])
            next = (char *)memcpy(next, rc_writer_record(writer, row), all->stride) + all->stride;
    return (rowcast_table){.rows = copies, .count = count, .stride = all->stride};
}

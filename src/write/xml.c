/* A table as XML: an element for each record, with scalars as its attributes. */
#include "write/xml.h"

#include "base/vector.h"
#include "write/blocks.h"
#include "write/columns.h"
#include "write/scalar.h"

typedef struct document {
    rc_writer *writer;
    rc_buffer *into;
    rc_buffer copy;
    rc_columns columns;  /**< For the fields whose style is not the natural one. */
    const rc_line *line; /**< Of a record's attributes, or NULL. */
    rc_text record_name;
    size_t row;
    const char *owner; /**< The table's field that is being written. */
    size_t depth;
} document;

/* Text ------------------------------------------------------------------------------------- */

/* EF starts U+FFFE and U+FFFF. */
static const rc_marks markup = {{'<', '>', '&', '"', '\xEF'}};

unsigned rc_xml_forbidden_at(const char *at)
{
    if ((unsigned char)*at < ' ')
        return rc_is_space(*at) ? 0 : (unsigned)*at;
    if (at[0] == '\xEF' && at[1] == '\xBF' && (at[2] == '\xBE' || at[2] == '\xBF'))
        return at[2] == '\xBE' ? 0xFFFE : 0xFFFF;
    return 0;
}

const char *rc_xml_entity(char byte)
{
    switch (byte) {
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '&': return "&amp;";
    case '"': return "&quot;";
    case '\t': return "&#9;";
    case '\n': return "&#10;";
    case '\r': return "&#13;";
    default: return NULL;
    }
}

/** Escapes the text from `start` on. */
static void escape(document *xml, size_t start)
{
    rc_buffer *into = xml->into;
    if (!rc_buffer_reserve(into, RC_VECTOR_SIZE) ||
        !rc_has_marks((rc_text){into->data + start, into->size - start}, &markup))
        return;
    xml->copy.size = 0;
    rc_buffer_append(&xml->copy, into->data + start, into->size - start);
    into->size = start;
    const char *plain = rc_buffer_text(&xml->copy);
    const char *at = plain;
    for (; *at; at++) {
        if (((unsigned char)*at > '>' && *at != '\xEF') || *at == ' ')
            continue;
        const char *entity = rc_xml_entity(*at);
        if (rc_xml_forbidden_at(at)) {
            rc_writer_refuse(xml->writer, xml->row, xml->owner,
                             "XML cannot hold the character U+%04X; use --as json",
                             rc_xml_forbidden_at(at));
            return;
        }
        if (!entity)
            continue;
        rc_append_text(into, (rc_text){plain, (size_t)(at - plain)});
        rc_append_text(into, rc_text_of(entity));
        plain = at + 1;
    }
    rc_append_text(into, (rc_text){plain, (size_t)(at - plain)});
}

/** Only those names are used that every parser takes, and none of XML's own. */
static bool is_name(const char *name)
{
    static const char letters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_-.0123456789";
    return *name && !rc_is_digit(*name) && *name != '-' && *name != '.' &&
           !name[strspn(name, letters)] && strncmp(name, "xml", 3) != 0;
}

/** Returns false, and writes nothing, if the datum has no text. */
static bool put_attribute(document *xml, const char *name, const rc_datum *datum)
{
    rc_buffer *into = xml->into;
    size_t before = into->size;
    rc_append_between(into, " ", rc_text_of(name), "=\"");
    size_t start = into->size;
    rc_written written = rc_write_cell(xml->writer, into, datum, NULL);
    /* A string that is left out is missing, but an empty one is "". */
    if (!written && (datum->type->kind != ROWCAST_STRING || !datum->value)) {
        into->size = before;
        return false;
    }
    if (written >= RC_WROTE_WORDS)
        escape(xml, start);
    rc_append_byte(into, '"');
    return true;
}

RC_ALWAYS_INLINE void put_tag(document *xml, const char *before, rc_text name, const char *after)
{
    for (size_t i = 0; i < xml->depth; i++)
        rc_append_text(xml->into, rc_text_of("  "));
    rc_append_between(xml->into, before, name, after);
}

static void close_element(document *xml, rc_text name)
{
    xml->depth--;
    put_tag(xml, "</", name, ">\n");
}

/* What can be an element ------------------------------------------------------------------- */

/** Whether the reader will neither trim, split nor drop this string as an element's text. */
static bool is_tame(const char *string)
{
    rc_text text = rc_text_of(string);
    return text.length && rc_text_trim_blanks(text).length == text.length && *string != '[' &&
           *string != '{' && !strchr(string, ',');
}

/** Whether each of the values can be an element of its own. */
static bool fit_elements(const rowcast_type *type, rowcast_list values)
{
    if (type->kind == ROWCAST_UNION)
        return is_name(type->tag);
    if (type->kind > ROWCAST_STRUCT || type->kind == ROWCAST_JSON)
        return false;
    if (rc_key_type(type)->kind != ROWCAST_STRING)
        return true;
    for (size_t i = 0; i < values.count; i++) {
        const rowcast_type *string = type;
        const void *value = rc_unwrap(&string, rc_field_at(values.items, i * type->size));
        if (!is_tame(rc_pointer_load(value)))
            return false;
    }
    return true;
}

/** The values that become child elements for a field, of `*type`; none if it is an attribute. */
static rowcast_list children_of(const rowcast_field *field, const void *record,
                                const rowcast_type **type)
{
    const rowcast_list none = {0};
    if (!rc_is_nested(field->type) || field->separators || field->entries[0] ||
        field->flags & ROWCAST_FIELD_VALUE)
        return none;
    rowcast_list list = {rc_field_at(record, field->offset), 1};
    if (field->type->kind == ROWCAST_OPTIONAL)
        list.items = rc_optional_value(field->type, list.items);
    *type = rc_without_optional(field->type);
    if (!list.items)
        return none;
    if ((*type)->kind == ROWCAST_LIST || (*type)->kind == ROWCAST_ARRAY) {
        list = rc_elements(*type, list.items);
        *type = (*type)->element;
    }
    return fit_elements(*type, list) ? list : none;
}

/* Elements --------------------------------------------------------------------------------- */

/** A struct that is written as an element. */
typedef struct element {
    rc_text name;
    const rowcast_type *type;
    const void *value;
    const rc_line *line;
    bool is_record;
} element;

static void put_content(document *xml, const element *self);

static void put_child(document *xml, rc_text name, const rc_datum *datum, const rc_line *line)
{
    const rowcast_type *type = datum->type;
    if (type->kind == ROWCAST_STRUCT) {
        put_tag(xml, "<", name, "");
        put_content(xml, &(element){name, type, datum->value, .line = line});
    } else if (type->kind == ROWCAST_UNION) {
        const rowcast_union *value = datum->value;
        const rowcast_member *member = &type->members[value->kind];
        put_tag(xml, "<", name, "");
        rc_buffer_printf(xml->into, " %s=\"%s\"", type->tag, member->name);
        put_content(xml, &(element){name, member->type, .value = value->value});
    } else {
        put_tag(xml, "<", name, ">");
        size_t start = xml->into->size;
        if (rc_write_cell(xml->writer, xml->into, datum, NULL) >= RC_WROTE_WORDS)
            escape(xml, start);
        rc_append_between(xml->into, "</", name, ">\n");
    }
}

/** Writes `drops[0].item` as the attribute `drops.0.item`. */
static void put_column(document *xml, const rc_column *column, const void *record)
{
    rc_buffer name = {.heap = xml->copy.heap};
    for (const char *at = column->name; *at; at++)
        if (*at != ']')
            rc_append_byte(&name, (char)(*at == '[' ? '.' : *at));
    rc_datum datum = rc_column_datum(column, record);
    if (put_attribute(xml, rc_buffer_text(&name), &datum) && !is_name(rc_buffer_text(&name)))
        rc_writer_refuse(xml->writer, xml->row, column->name,
                         "XML cannot hold this as a name; use --as json");
    xml->into->failed |= name.failed;
    rc_buffer_free(&name);
}

static bool is_in_columns(const document *xml, const element *self, size_t field)
{
    return self->is_record && rc_writer_style(xml->writer, field) != RC_STYLE_NATURAL;
}

/** Writes the attributes. Returns the first field that is written as elements, or their count. */
static size_t put_attributes(document *xml, const element *self)
{
    size_t count = self->type->field_count;
    size_t first_child = count;
    const rc_column *const *column = xml->columns.items;
    for (size_t i = 0; (i = rc_line_write(self->line, i, self->value, xml->into)) < count; i++) {
        const rowcast_field *field = &self->type->fields[i];
        const rowcast_type *child;
        if (self->is_record)
            xml->owner = field->name;
        if (is_in_columns(xml, self, i)) {
            for (; *column && (*column)->owner <= i; column++)
                if ((*column)->owner == i)
                    put_column(xml, *column, self->value);
        } else if (children_of(field, self->value, &child).count) {
            first_child = RC_MIN(first_child, i);
        } else {
            put_attribute(xml, field->name,
                          &(rc_datum){field, field->type, rc_field_at(self->value, field->offset)});
        }
    }
    return first_child;
}

/** Writes the rest of an element whose start tag is open. */
static void put_content(document *xml, const element *self)
{
    const rowcast_type *type = self->type;
    size_t start = xml->into->size;
    size_t first_child = put_attributes(xml, self);
    if (first_child == type->field_count) {
        /* An empty element is skipped, so it gets an empty attribute. */
        if (xml->into->size == start && type->field_count)
            rc_buffer_printf(xml->into, " %s=\"\"", type->fields[0].name);
        rc_append_text(xml->into, rc_text_of("/>\n"));
        return;
    }
    rc_append_text(xml->into, rc_text_of(">\n"));
    xml->depth++;
    for (size_t i = first_child; i < type->field_count; i++) {
        rc_datum datum = {.field = &type->fields[i]};
        if (is_in_columns(xml, self, i))
            continue;
        if (self->is_record)
            xml->owner = datum.field->name;
        rowcast_list children = children_of(datum.field, self->value, &datum.type);
        rc_text name = rc_text_of(datum.field->name);
        for (size_t j = 0; j < children.count; j++) {
            datum.value = rc_field_at(children.items, j * datum.type->size);
            put_child(xml, name, &datum, rc_line_inner(self->line, i));
        }
    }
    close_element(xml, self->name);
}

static void put_block(const void *whole, rc_block block)
{
    document xml = *(const document *)whole;
    xml.writer = block.writer;
    xml.into = block.into;
    for (xml.row = block.first; xml.row < block.end; xml.row++) {
        put_tag(&xml, "<", xml.record_name, "");
        put_content(&xml, &(element){xml.record_name, xml.writer->table->type,
                                     rc_writer_record(xml.writer, xml.row), xml.line, true});
    }
    block.into->failed |= xml.copy.failed;
    rc_buffer_free(&xml.copy);
}

static void put_records(document *xml, rc_text name)
{
    xml->record_name = name;
    rc_write_blocks(xml->writer, xml->writer->rows->count, put_block, xml, xml->into);
}

/** Writes the element `name`, and in it the steps of `path`, the last of which is the records'. */
static void put_wrapper(document *xml, rc_text name, const char *path)
{
    put_tag(xml, "<", name, ">\n");
    xml->depth++;
    rc_text step = {path, strcspn(path, "/")};
    const char *rest = path + step.length + (path[step.length] == '/');
    if (!step.length || rc_text_is(step, "*"))
        step = rc_text_of(xml->writer->table->type->name);
    if (*rest)
        put_wrapper(xml, step, rest);
    else
        put_records(xml, step);
    close_element(xml, name);
}

void rc_write_xml(rc_writer *writer, rc_buffer *into)
{
    document xml = {.writer = writer, .into = into, .copy = {.heap = into->heap}};
    if (!rc_columns_choose(writer, &xml.columns))
        return;
    if (rc_has_usual_numbers(writer))
        xml.line = rc_line_of(writer->arena, writer->table->type,
                              &(rc_spelling){" ", "=\"", "\"", "", markup});
    /* The mark overrides the encoding that the source names. */
    if (writer->source->encoding)
        rc_buffer_puts(into, "\xEF\xBB\xBF");
    rc_buffer_puts(into, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    const char *path = writer->source->path;
    if (path ? strcmp(path, ".") == 0 : writer->table->flags & ROWCAST_TABLE_SINGLETON)
        put_records(&xml, rc_text_of(writer->table->type->name));
    else
        put_wrapper(&xml, rc_text_of("records"), path ? path : "");
}

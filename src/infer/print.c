/* A sketch as the text of a schema. */
#include "infer/sketch.h"
#include "schema/names.h"

#define WIDTH 100

static void print_string(rc_buffer *into, const char *before, rc_text text)
{
    rc_buffer_puts(into, before);
    rc_json_quote(into, text);
}

/** Text from the data stays inside its comment, since every control character becomes a space. */
static void print_comment(rc_buffer *into, const char *lead, rc_text text)
{
    size_t column = 0;
    while (text.length) {
        size_t length = 0;
        while (length < text.length && (unsigned char)text.data[length] > ' ')
            length++;
        if (length && (!column || column + length >= WIDTH)) {
            rc_buffer_printf(into, "%s%s", column ? "\n" : "", lead);
            column = strlen(lead);
        }
        if (length)
            rc_buffer_printf(into, " %.*s", (int)length, text.data);
        column += length ? length + 1 : 0;
        text = rc_text_after(text, RC_MIN(length + 1, text.length));
    }
    rc_buffer_puts(into, column ? "\n" : "");
}

static void print_type(rc_buffer *into, const rc_sketch_type *type)
{
    if (type->ref) {
        rc_buffer_printf(into, "ref %s%s%s", type->ref->name, type->by ? "." : "",
                         type->by ? type->by->name : "");
    } else if (type->element) {
        if (type->kind == ROWCAST_MAP)
            rc_buffer_printf(into, "map<%s, ", rc_scalar_types[type->key].name);
        else
            rc_buffer_puts(into, "list<");
        print_type(into, type->element);
        rc_buffer_puts(into, ">");
    } else {
        rc_buffer_puts(into, type->sketch ? type->sketch->name : rc_scalar_types[type->kind].name);
    }
    rc_buffer_puts(into, type->is_optional ? "?" : "");
}

void rc_print_field(rc_buffer *into, const rc_sketch_field *field)
{
    rc_buffer_puts(into, field->name);
    if (field->type) {
        rc_buffer_puts(into, ": ");
        print_type(into, field->type);
    }
    if (field->extra)
        rc_buffer_printf(into, " %s", field->extra);
    rc_buffer_puts(into, field->is_key ? " @key" : field->is_target ? " @unique" : "");
    rc_buffer_puts(into, field->is_value ? " @value" : field->is_multirow ? " @multirow" : "");
    if (field->needs_spelling) {
        print_string(into, " @name(", field->spelling);
        rc_buffer_puts(into, ")");
    }
    const char *marks = field->separators;
    if (marks && marks[0] && marks[1])
        rc_buffer_printf(into, " @sep(\"%c\", \"%c\")", marks[0], marks[1]);
    else if (marks)
        rc_buffer_printf(into, " @sep(\"%s\")", marks);
}

rc_text rc_glob_of(rc_store *store, rc_text text)
{
    rc_buffer glob = {0};
    for (size_t i = 0; i < text.length; i++)
        rc_buffer_printf(&glob, strchr("*?[", text.data[i]) ? "[%c]" : "%c", text.data[i]);
    return rc_store_take(store, &glob);
}

void rc_print_options(rc_buffer *into, const rowcast_source *source)
{
    const char separator[] = {source->separator, '\0'};
    const char decimal[] = {source->decimal, '\0'};
    const char *const texts[][2] = {
        {", format: ", source->format ? rc_format_names[source->format] : NULL},
        {", encoding: ", source->encoding},
        {", path: ", source->path},
        {", sheet: ", source->sheet},
        {", table: ", source->table},
        {", separator: ", separator},
        {", decimal: ", decimal}};
    for (size_t i = 0; i < RC_COUNT(texts); i++)
        if (texts[i][1] && *texts[i][1])
            print_string(into, texts[i][0], rc_text_of(texts[i][1]));
    if (source->transposed)
        rc_buffer_puts(into, ", transposed: true");
    if (source->header == ROWCAST_NO_HEADER)
        rc_buffer_puts(into, ", header: false");
    else if (source->two_headers)
        rc_buffer_printf(into, ", header: \"%d-%d\"", source->header, source->header + 1);
    else if (source->header)
        rc_buffer_printf(into, ", header: %d", source->header);
    if (source->skip)
        rc_buffer_printf(into, ", skip: %u", source->skip);
    if (source->comments)
        rc_buffer_printf(into, ", comments: %s",
                         source->comments == ROWCAST_YES ? "true" : "false");
}

static void print_table_head(rc_store *store, rc_buffer *into, const rc_sketch *table)
{
    size_t count = table->glob ? 1 : table->sources.count;
    const char *note = table->sources.items[0].note;
    if (!*note && !table->fields.count && !table->losses.count)
        note = "No record tells its fields.";
    print_comment(into, "//", rc_text_of(note));
    for (size_t i = 0; i < table->losses.count; i++)
        print_comment(into, "//", table->losses.items[i]);
    rc_buffer_printf(into, "%s %s", table->kind == RC_SKETCH_TABLE ? "table" : "singleton",
                     table->name);
    for (size_t i = 0; i < count; i++) {
        const rc_finding *finding = &table->sources.items[i];
        rowcast_source source = finding->source;
        source.decimal = table->decimal;
        print_string(into, count > 1 ? "\n    @source(" : " @source(",
                     table->glob ? rc_text_of(table->glob)
                                 : rc_glob_of(store, rc_text_of(finding->file)));
        rc_print_options(into, &source);
        rc_buffer_puts(into, ")");
    }
    for (size_t i = 0; i < table->ignored.count; i++)
        print_string(into, i ? ", " : " @ignore(", rc_glob_of(store, table->ignored.items[i]));
    rc_buffer_puts(into, table->ignored.count ? ")" : "");
    rc_buffer_puts(into, count > 1 ? "\n{" : " {");
}

/** Prints an enum, or a small struct, on one line. False if it needs more. */
static bool print_on_one_line(rc_buffer *into, const rc_sketch *sketch, size_t line_start)
{
    size_t start = into->size;
    bool fits = sketch->kind == RC_SKETCH_ENUM ||
                (sketch->kind == RC_SKETCH_STRUCT && sketch->fields.count <= 4);
    for (size_t i = 0; fits && i < sketch->fields.count; i++) {
        const rc_sketch_field *field = sketch->fields.items[i];
        rc_buffer_puts(into, i ? ", " : " ");
        rc_print_field(into, field);
        fits =
            !field->note && !field->heading.caption.length && into->size + 2 - line_start <= WIDTH;
    }
    if (fits)
        rc_buffer_puts(into, " }\n");
    else
        into->size = start;
    return fits;
}

/** Prints a declaration, after those that it uses. */
static void print_declaration(rc_store *store, rc_buffer *into, rc_sketch *sketch)
{
    sketch->is_printed = true;
    for (size_t i = 0; i < sketch->fields.count && sketch->kind != RC_SKETCH_ENUM; i++) {
        const rc_sketch_type *type = rc_type_innermost(sketch->fields.items[i]->type);
        if (type->sketch && !type->ref && !type->sketch->is_printed)
            print_declaration(store, into, type->sketch);
    }
    rc_buffer_puts(into, "\n");
    size_t line_start = into->size;
    if (sketch->kind > RC_SKETCH_STRUCT)
        print_table_head(store, into, sketch);
    else
        rc_buffer_printf(into, "%s %s {", sketch->kind == RC_SKETCH_ENUM ? "enum" : "struct",
                         sketch->name);
    if (print_on_one_line(into, sketch, line_start))
        return;
    rc_buffer_puts(into, "\n");
    for (size_t i = 0; i < sketch->fields.count; i++) {
        const rc_sketch_field *field = sketch->fields.items[i];
        print_comment(into, "    //", rc_text_of(field->note ? field->note : ""));
        print_comment(into, "    ///", field->heading.caption);
        rc_buffer_puts(into, "    ");
        rc_print_field(into, field);
        rc_buffer_puts(into, "\n");
    }
    rc_buffer_puts(into, "}\n");
}

void rc_print_schema(rc_store *store, rc_buffer *into, const char *prefix, rc_sketches tables)
{
    rc_buffer_printf(into, "namespace %s\n", prefix);
    for (size_t i = 0; i < tables.count; i++)
        print_declaration(store, into, tables.items[i]);
}

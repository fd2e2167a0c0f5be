/* A table as TSV or CSV, in which no cell is a formula to a spreadsheet. */
#include "base/vector.h"
#include "write/blocks.h"
#include "write/json.h"
#include "write/layout.h"

typedef struct delimited {
    rc_writer *writer;
    rc_buffer *into;
    rc_buffer copy;
    const rc_layout *layout;
    char separator;
    rc_marks marks;      /**< The bytes that call for quotes. */
    const rc_line *line; /**< Of the columns, or NULL. */
    const rc_line *json; /**< Of the record as JSON, or NULL. */
} delimited;

static bool needs_quotes(const delimited *file, rc_text text)
{
    char first = text.data[0];
    return first == '"' || first == ' ' || first == '#' || text.data[text.length - 1] == ' ' ||
           (first == '/' && text.length > 1 && text.data[1] == '/') ||
           rc_has_marks(text, &file->marks);
}

/** Whether a spreadsheet would run it. A lone sign is text there, and a number just a number. */
static bool is_formula(rc_text text)
{
    while (text.length > 1 && (unsigned char)text.data[0] < ' ')
        text = rc_text_after(text, 1);
    char first = text.data[0];
    if (text.length < 2 || (first != '=' && first != '@' && first != '+' && first != '-'))
        return false;
    for (size_t i = 1; i < text.length && (first == '+' || first == '-'); i++)
        if (!rc_is_digit(text.data[i]) && text.data[i] != '.')
            return true;
    return first == '=' || first == '@';
}

/** Writes the text from `start` on again, with a space before it, in quotes, or both. */
static void rewrite(delimited *file, size_t start, bool spaced, bool quoted)
{
    rc_buffer *into = file->into;
    file->copy.size = 0;
    if (!rc_buffer_append(&file->copy, into->data + start, into->size - start))
        return;
    into->size = start;
    char *at = rc_buffer_extend(into, 2 * file->copy.size + 3);
    if (!at)
        return;
    char doubled = quoted ? '"' : '\0';
    if (quoted)
        *at++ = '"';
    if (spaced)
        *at++ = ' ';
    for (const char *from = file->copy.data, *end = from + file->copy.size; from < end; from++) {
        /* With no branch, since JSON is full of quotes. */
        char byte = *from;
        at[0] = byte;
        at[1] = '"';
        at += 1 + (byte == doubled);
    }
    if (quoted)
        *at++ = '"';
    into->size = (size_t)(at - into->data);
}

/** Makes the text from `start` on one cell that stays text. */
static void protect(delimited *file, const rc_grid_spot *spot, size_t start, rc_written written)
{
    rc_writer *writer = file->writer;
    if (!rc_buffer_reserve(file->into, RC_VECTOR_SIZE))
        return;
    rc_text text = {file->into->data + start, file->into->size - start};
    bool quoted = needs_quotes(file, text) && writer->source->quotes != ROWCAST_NO;
    bool spaced = written != RC_WROTE_NUMBER && is_formula(text);
    /* The reader drops a leading space only where there are no quotes to keep it. */
    if (spaced && quoted && written == RC_WROTE_STRING)
        rc_writer_refuse(writer, spot->row, spot->column->name,
                         "a spreadsheet would run %s in %s as a formula; use --as xlsx",
                         rc_quote(text).text, rc_writer_format_name(writer));
    else if (file->separator == '\t' && quoted && written == RC_WROTE_STRING &&
             memchr(text.data, '\t', text.length) && memchr(text.data, '\n', text.length))
        rc_writer_refuse(writer, spot->row, spot->column->name,
                         "TSV cannot hold both a tab and a line break in %s; use --as csv",
                         rc_quote(text).text);
    else if (spaced || quoted)
        rewrite(file, start, spaced, quoted);
}

static void put_cell(delimited *file, const rc_grid_spot *spot)
{
    size_t start = file->into->size;
    rc_written written = RC_WROTE_WORDS;
    if (spot->is_name) {
        rc_buffer_puts(file->into, spot->column->name);
    } else {
        rc_datum datum = rc_column_datum(spot->column, rc_writer_record(file->writer, spot->row));
        const rc_line *json =
            spot->column->parent ? NULL : rc_line_inner(file->json, spot->column->owner);
        written = rc_write_cell(file->writer, file->into, &datum, json);
    }
    if (file->into->size > start &&
        (written >= RC_WROTE_WORDS || !rc_has_usual_numbers(file->writer)))
        protect(file, spot, start, written);
}

static void put_row(delimited *file, size_t y)
{
    const rc_layout *layout = file->layout;
    const rc_line *line = y >= layout->first ? file->line : NULL;
    const void *record = line ? rc_writer_record(file->writer, y - layout->first) : NULL;
    for (size_t x = 0; (x = rc_line_write(line, x, record, file->into)) < layout->width; x++) {
        rc_grid_spot spot = rc_layout_at(layout, y, x);
        if (x)
            rc_append_byte(file->into, file->separator);
        if (spot.column)
            put_cell(file, &spot);
    }
    rc_append_byte(file->into, '\n');
}

static void put_rows(const void *whole, rc_block block)
{
    delimited file = *(const delimited *)whole;
    file.writer = block.writer;
    file.into = block.into;
    for (size_t y = block.first; y < block.end; y++)
        put_row(&file, y);
    block.into->failed |= file.copy.failed;
    rc_buffer_free(&file.copy);
}

/** Gives a step to each column that lies at a fixed place in the record. */
static rc_line_step *plan_steps(const delimited *file, const rc_columns *columns)
{
    rc_line_step *steps = RC_NEW(file->writer->arena, rc_line_step, columns->count + 1);
    for (size_t i = 0; steps && i < columns->count; i++) {
        const rc_column *column = columns->items[i];
        if (!column)
            continue;
        const rc_column *outer = column->parent;
        size_t offset = column->field->offset;
        for (; outer && outer->type->kind == ROWCAST_STRUCT; outer = outer->parent)
            offset += outer->field->offset;
        const char lead[] = {(char)(i ? file->separator : '\0'), '\0'};
        if (!outer)
            steps[i] = rc_line_step_of(column->field, offset, lead, "");
    }
    return steps;
}

void rc_write_delimited(rc_writer *writer, rc_buffer *into)
{
    rc_layout layout;
    if (!rc_layout_choose(writer, &layout))
        return;
    bool is_csv = writer->format == ROWCAST_FORMAT_CSV;
    char separator = writer->source->separator;
    if (!separator)
        separator = is_csv ? ',' : '\t';
    delimited file = {writer, into, {.heap = into->heap}, &layout, .separator = separator};
    /* A spreadsheet splits CSV at commas or at semicolons, as its language has it. */
    file.marks = is_csv ? (rc_marks){{separator, ',', ';', '"', '"'}}
                        : (rc_marks){{separator, '\t', '\t', '\t', '\t'}};
    rc_line line = {plan_steps(&file, &layout.columns), file.marks, .is_bare = true};
    if (line.steps && !layout.transposed && rc_has_usual_numbers(writer))
        file.line = &line;
    file.json = rc_json_line(writer->arena, writer->table->type);
    /* The mark overrides the encoding that the source names. */
    if (writer->source->encoding)
        rc_buffer_puts(into, "\xEF\xBB\xBF");
    rc_write_blocks(writer, layout.height, put_rows, &file, into);
}

/* A table as TSV or CSV, in which no cell is a formula to a spreadsheet. */
#include "base/vector.h"
#include "write/blocks.h"
#include "write/layout.h"
#include "write/line.h"

typedef struct delimited {
    rc_writer *writer;
    rc_buffer *into;
    rc_buffer copy;
    const rc_layout *layout;
    char separator;
    rc_line line; /**< Its marks are the bytes that call for quotes. */
} delimited;

static bool needs_quotes(const delimited *file, rc_text text)
{
    char first = text.data[0];
    return first == '"' || first == ' ' || first == '#' || text.data[text.length - 1] == ' ' ||
           (first == '/' && text.length > 1 && text.data[1] == '/') ||
           rc_has_marks(text, &file->line.marks);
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
    if (quoted)
        *at++ = '"';
    if (spaced)
        *at++ = ' ';
    for (const char *from = file->copy.data, *end = from + file->copy.size; from < end; from++) {
        *at++ = *from;
        if (quoted && *from == '"')
            *at++ = '"';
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
    if (quoted && (memchr(text.data, '\r', text.length) || memchr(text.data, '\t', text.length)))
        writer->doubtful = true;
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

static rc_written put_cell(delimited *file, const rc_grid_spot *spot)
{
    size_t start = file->into->size;
    rc_written written = RC_WROTE_WORDS;
    if (spot->is_name) {
        rc_buffer_puts(file->into, spot->column->name);
    } else {
        rc_datum datum = rc_column_datum(spot->column, rc_writer_record(file->writer, spot->row));
        written = rc_write_cell(file->writer, file->into, &datum);
    }
    const rowcast_source *source = file->writer->source;
    if (file->into->size > start &&
        (written >= RC_WROTE_WORDS || source->separator || source->decimal))
        protect(file, spot, start, written);
    return written;
}

static void put_row(delimited *file, size_t y)
{
    const rc_layout *layout = file->layout;
    size_t start = file->into->size;
    bool has_number = false;
    for (size_t x = 0; x < layout->width; x++) {
        if (y > layout->first && file->line.count)
            x = rc_line_write(&file->line, x, rc_writer_record(file->writer, y - layout->first),
                              file->into);
        if (x == layout->width)
            break;
        rc_grid_spot spot = rc_layout_at(layout, y, x);
        if (x)
            rc_append_byte(file->into, file->separator);
        if (spot.column && put_cell(file, &spot) == RC_WROTE_NUMBER)
            has_number = true;
    }
    rc_append_byte(file->into, '\n');
    /* An empty row is skipped, and a first one of mere words may pass for a row of types. */
    if (file->into->size - start == layout->width || (y == layout->first && !has_number))
        file->writer->doubtful = true;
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
static void plan_line(delimited *file, const rc_columns *columns)
{
    rc_line *line = &file->line;
    line->steps = RC_NEW(file->writer->arena, rc_line_step, columns->count + 1);
    line->count = line->steps ? columns->count : 0;
    for (size_t i = 0; i < line->count; i++) {
        const rc_column *column = columns->items[i];
        const rc_column *outer = column->parent;
        size_t offset = column->field->offset;
        for (; outer && outer->type->kind == ROWCAST_STRUCT; outer = outer->parent)
            offset += outer->field->offset;
        if (outer)
            continue;
        const char lead[] = {(char)(i ? file->separator : '\0'), '\0'};
        line->steps[i] = rc_line_step_of(column->type, offset, lead, "");
        line->steps[i].takes_empty = !column->field->default_text;
    }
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
    delimited file = {writer, into, {.heap = into->heap}, &layout, separator, {.is_bare = true}};
    /* A spreadsheet splits CSV at commas or at semicolons, as its language has it. */
    file.line.marks = is_csv ? (rc_marks){{separator, ',', ';', '"', '"'}}
                             : (rc_marks){{separator, '\t', '\t', '\t', '\t'}};
    if (!writer->doubtful)
        plan_line(&file, &layout.columns);
    /* The mark overrides the encoding that the source names. */
    if (writer->source->encoding)
        rc_buffer_puts(into, "\xEF\xBB\xBF");
    /* With one column, the header cannot show which separator is meant. */
    writer->doubtful |= layout.width < 2;
    rc_append_blocks(writer, layout.height, put_rows, &file, into);
}

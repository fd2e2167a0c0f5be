/* A table as TSV or CSV, in which no cell is a formula to a spreadsheet. */
#include "base/number.h"
#include "base/vector.h"
#include "write/layout.h"

typedef struct delimited {
    rc_writer *writer;
    rc_buffer *into;
    rc_buffer copy;
    char separator;
    char other_separator; /**< One that a spreadsheet might split at instead. */
    char inner_quote;     /**< '"' where a quote inside a cell calls for quoting. */
} delimited;

/** Whether `text` holds a control character, or one of three bytes. It may read 15 bytes more. */
static bool holds_any(rc_text text, char a, char b, char c)
{
    for (size_t at = 0; at < text.length; at += RC_VECTOR_SIZE) {
        rc_vector bytes = rc_vector_load(text.data + at);
        rc_vector hits = rc_vector_or(
            rc_vector_or(rc_vector_is(bytes, a), rc_vector_is(bytes, b)),
            rc_vector_or(rc_vector_is(bytes, c), rc_vector_at_most(bytes, rc_vector_splat(31))));
        uint32_t mask = rc_vector_mask(hits);
        if (mask)
            return at + (size_t)__builtin_ctz(mask) < text.length;
    }
    return false;
}

static bool needs_quotes(const delimited *file, rc_text text)
{
    char first = text.data[0];
    return first == '"' || first == ' ' || first == '#' || text.data[text.length - 1] == ' ' ||
           (first == '/' && text.length > 1 && text.data[1] == '/') ||
           holds_any(text, file->separator, file->other_separator, file->inner_quote);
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
static void protect(delimited *file, const rc_spot *spot, size_t start, rc_written written)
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
    else if (spaced || quoted)
        rewrite(file, start, spaced, quoted);
}

static rc_written put_cell(delimited *file, const rc_spot *spot)
{
    size_t start = file->into->size;
    rc_written written = RC_WROTE_WORDS;
    if (spot->is_name) {
        rc_buffer_puts(file->into, spot->column->name);
    } else {
        rc_slot slot = rc_column_slot(spot->column, rc_writer_record(file->writer, spot->row));
        written = rc_write_cell(file->writer, file->into, &slot);
    }
    const rowcast_source *source = file->writer->source;
    if (file->into->size > start &&
        (written >= RC_WROTE_WORDS || source->separator || source->decimal))
        protect(file, spot, start, written);
    return written;
}

static void put_row(delimited *file, const rc_layout *layout, size_t y)
{
    unsigned kinds = 0;
    for (size_t x = 0; x < layout->width; x++) {
        rc_spot spot = rc_layout_at(layout, y, x);
        if (x)
            rc_put(file->into, file->separator);
        if (spot.column)
            kinds |= 1U << put_cell(file, &spot);
    }
    rc_put(file->into, '\n');
    /* An empty row is skipped, and a first one of mere words may pass for a row of types. */
    unsigned telling = y == layout->first ? 1U << RC_WROTE_NUMBER : ~(1U << RC_WROTE_NOTHING);
    if (!(kinds & telling))
        file->writer->doubtful = true;
}

void rc_write_delimited(rc_writer *writer, rc_buffer *into)
{
    rc_layout layout;
    if (!rc_layout_choose(writer, &layout))
        return;
    bool is_csv = writer->format == ROWCAST_FORMAT_CSV;
    delimited file = {writer, into, {.heap = into->heap}, writer->source->separator, '\t', '"'};
    if (!file.separator)
        file.separator = is_csv ? ',' : '\t';
    if (is_csv)
        file.other_separator = file.separator == ';' ? ',' : ';';
    else
        file.inner_quote = '\t';
    /* The mark overrides the encoding that the source names. */
    if (writer->source->encoding)
        rc_buffer_puts(into, "\xEF\xBB\xBF");
    /* With one column, the header cannot show which separator is meant. */
    writer->doubtful |= layout.width < 2;
    for (size_t y = 0; y < layout.height; y++)
        put_row(&file, &layout, y);
    into->failed |= file.copy.failed;
    rc_buffer_free(&file.copy);
}

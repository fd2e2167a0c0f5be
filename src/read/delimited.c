/* Splitting TSV and CSV text, 64 bytes at a time. */
#include "read/delimited.h"

#include "base/vector.h"
#include "read/grid.h"

#define BLOCK 64

/** A row is read within one window. If that ends first, the row is read again in the next. */
typedef enum outcome { WHOLE, CUT_SHORT, FAILED } outcome;

void rc_delimited_open(rc_delimited *reader, rc_input *input, char separator, bool quotes)
{
    *reader = (rc_delimited){.input = input,
                             .at = input->start,
                             .number = 1,
                             .line = 1,
                             .separator = separator,
                             .quotes = quotes,
                             .cells.heap = input->report->heap,
                             .text.heap = input->report->heap};
}

void rc_delimited_close(rc_delimited *reader)
{
    rc_buffer_free(&reader->cells);
    rc_arena_free(&reader->text);
}

/** The row that is being read. */
typedef struct row_scan {
    rc_delimited *reader;
    size_t count;    /**< Of its finished cells. */
    uint32_t breaks; /**< How many line breaks they hold. */
} row_scan;

static RC_COLD outcome fail(const row_scan *row, rowcast_code code, const char *message)
{
    const rc_delimited *reader = row->reader;
    rc_place place = reader->input->place;
    place.line = reader->line + row->breaks;
    place.column = (uint32_t)row->count + 1;
    if (!reader->quiet)
        rc_report_error(reader->input->report, code, &place, "%s", message);
    return FAILED;
}

static RC_COLD outcome out_of_memory(const rc_delimited *reader)
{
    rc_report_fail(reader->input->report, ROWCAST_ERROR_MEMORY);
    return FAILED;
}

/** The next byte that is `mark`, or no more than CR: a line break, a tab, or the window's end. */
RC_ALWAYS_INLINE const char *next_stop(const char *at, char mark)
{
    for (;; at += RC_VECTOR_SIZE) {
        rc_vector bytes = rc_vector_load(at);
        uint32_t stops = rc_vector_mask(rc_vector_or(
            rc_vector_is(bytes, mark), rc_vector_at_most(bytes, rc_vector_splat('\r'))));
        if (stops)
            return at + __builtin_ctz(stops);
    }
}

static inline bool ends_row(char c)
{
    return c == '\n' || c == '\r' || !c;
}

static inline bool ends_cell(const rc_delimited *reader, char c)
{
    return c == reader->separator || ends_row(c);
}

static const char *after_blanks(const rc_delimited *reader, const char *at)
{
    while ((*at == ' ' || *at == '\t') && *at != reader->separator)
        at++;
    return at;
}

/** Whether `at` is the end of the window, but not of the text. */
static inline bool is_cut(const rc_delimited *reader, const char *at)
{
    return at == reader->input->end && reader->input->state != RC_INPUT_ENDED;
}

/* Quoted cells ----------------------------------------------------------------------------- */

/** What lies between a quote and the next one that is not doubled. */
typedef struct quoted {
    rc_text text;
    uint32_t breaks;
    bool has_tab;
    bool needs_copy;
} quoted;

/** Stops at the closing quote or the window's end, or once the text is too long. */
static quoted scan_quoted(const char *start)
{
    quoted span = {.text.data = start};
    const char *at = next_stop(start, '"');
    for (; *at && (size_t)(at - start) <= RC_MAX_VALUE; at = next_stop(at + 1, '"')) {
        if (*at == '"' && at[1] != '"')
            break;
        span.has_tab |= *at == '\t';
        span.needs_copy |= *at == '"' || *at == '\r';
        span.breaks += *at == '\n' || (*at == '\r' && at[1] != '\n');
        at += *at == '"';
    }
    span.text.length = (size_t)(at - start);
    return span;
}

static bool unescape(rc_delimited *reader, rc_text *text)
{
    char *copy = rc_arena_take(&reader->text, text->length + RC_CELL_PADDING, 1);
    if (!copy)
        return false;
    size_t length = 0;
    for (const char *at = text->data, *end = at + text->length; at < end; at++) {
        copy[length++] = (char)(*at == '\r' ? '\n' : *at);
        at += *at == '"' || (*at == '\r' && at[1] == '\n');
    }
    memset(copy + length, 0, RC_CELL_PADDING);
    *text = (rc_text){copy, length};
    return true;
}

/** Reads the cell at the quote `*at`, and moves past it. If it is plain text, `*at` stays. */
static outcome read_quoted(row_scan *row, const char **at, rc_cell *cell)
{
    rc_delimited *reader = row->reader;
    bool is_tsv = reader->separator == '\t';
    quoted span = scan_quoted(*at + 1);
    const char *close = span.text.data + span.text.length;
    if (span.text.length > RC_MAX_VALUE)
        return is_tsv && span.has_tab ? WHOLE : fail(row, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
    const char *end = *close ? after_blanks(reader, close + 1) : close;
    if (is_cut(reader, end)) {
        row->breaks += span.breaks;
        return CUT_SHORT;
    }
    if (!*close || !ends_cell(reader, *end)) {
        if (is_tsv || (*close && !span.breaks))
            return WHOLE;
        return fail(row, ROWCAST_CODE_SYNTAX,
                    "the quote that opens this cell does not close it; double a quote inside "
                    "quotes, or give the source quotes: false if they are only text");
    }
    if (is_tsv && span.has_tab && span.breaks)
        return fail(row, ROWCAST_CODE_SYNTAX, RC_SWALLOWED_CELLS);
    if (span.needs_copy && !unescape(reader, &span.text))
        return out_of_memory(reader);
    *cell = rc_cell_of(span.text, RC_FORM_QUOTED);
    row->breaks += span.breaks;
    *at = end;
    return WHOLE;
}

/* Rows ------------------------------------------------------------------------------------- */

/** Reads the cell at `*at` by all the rules, and moves to the byte that ends it. */
static RC_NEVER_INLINE outcome read_cell(row_scan *row, const char **at, rc_cell *cell)
{
    const rc_delimited *reader = row->reader;
    const char *start = *at = after_blanks(reader, *at);
    if (*start == '"' && reader->quotes) {
        outcome result = read_quoted(row, at, cell);
        if (result != WHOLE || *at != start)
            return result;
    }
    const char *end = next_stop(start, reader->separator);
    while (!ends_cell(reader, *end))
        end = next_stop(end + 1, reader->separator);
    rc_text text = rc_text_trim((rc_text){start, (size_t)(end - start)});
    if (text.length > RC_MAX_VALUE)
        return fail(row, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
    *cell = rc_cell_of(text, RC_FORM_CELL);
    *at = end;
    return is_cut(reader, end) ? CUT_SHORT : WHOLE;
}

/** Makes room for as many more cells as a block can end. */
static inline rc_cell *room_for_cells(rc_delimited *reader, size_t count)
{
    rc_buffer *cells = &reader->cells;
    cells->size = count * sizeof(rc_cell);
    if (RC_UNLIKELY(cells->capacity - cells->size <= BLOCK * sizeof(rc_cell)) &&
        !rc_buffer_reserve(cells, BLOCK * sizeof(rc_cell)))
        return NULL;
    return (rc_cell *)cells->data;
}

/** A bit for each byte of a block. */
typedef struct block_marks {
    uint64_t separators;
    uint64_t controls; /**< No more than CR. */
    uint64_t edgy;     /**< Spaces and quotes, which matter only at a cell's edge. */
} block_marks;

RC_ALWAYS_INLINE void mark_vector(block_marks *marks, const char *block, size_t at, char separator)
{
    rc_vector bytes = rc_vector_load(block + at);
    marks->separators |= (uint64_t)rc_vector_mask(rc_vector_is(bytes, separator)) << at;
    marks->controls |= (uint64_t)rc_vector_mask(rc_vector_at_most(bytes, rc_vector_splat('\r')))
                       << at;
    marks->edgy |=
        (uint64_t)rc_vector_mask(rc_vector_is(rc_vector_or(bytes, rc_vector_splat(' ' ^ '"')), '"'))
        << at;
}

RC_ALWAYS_INLINE block_marks mark_block(const char *block, char separator)
{
    block_marks marks = {0};
    mark_vector(&marks, block, 0, separator);
    mark_vector(&marks, block, 16, separator);
    mark_vector(&marks, block, 32, separator);
    mark_vector(&marks, block, 48, separator);
    marks.controls &= ~marks.separators;
    return marks;
}

/** Reads a cell that `trouble` lies in or ends, and moves `*at` to the byte that ends it. */
RC_ALWAYS_INLINE outcome read_troubled_cell(row_scan *row, const char **at, const char *trouble,
                                            bool is_clean, rc_cell *cell)
{
    const rc_delimited *reader = row->reader;
    const char *start = *at;
    if (is_clean && (*trouble == '\n' || *trouble == '\r')) {
        *cell = rc_cell_of((rc_text){start, (size_t)(trouble - start)}, RC_FORM_CELL);
        *at = trouble;
        return WHOLE;
    }
    if (*start == '"' && reader->quotes) {
        const char *close = next_stop(start + 1, '"');
        size_t length = (size_t)(close - start) - 1;
        if (*close == '"' && close[1] && ends_cell(reader, close[1]) && length <= RC_MAX_VALUE) {
            *cell = rc_cell_of((rc_text){start + 1, length}, RC_FORM_QUOTED);
            *at = close + 1;
            return WHOLE;
        }
    }
    /* The copy lets the compiler keep the caller's pointer in a register. */
    outcome result = read_cell(row, &start, cell);
    *at = start;
    return result;
}

/** Reads cells up to the byte that ends the row, to which it moves `*cursor`. */
RC_ALWAYS_INLINE outcome read_cells(row_scan *row, const char **cursor)
{
    const char separator = row->reader->separator;
    const char *at = *cursor;
    size_t count = 0;
    uint64_t was_edgy = 0;
    for (const char *block = at;;) {
        rc_cell *cells = room_for_cells(row->reader, count);
        if (!cells)
            return out_of_memory(row->reader);
        block_marks marks = mark_block(block, separator);
        uint64_t unclean = (marks.edgy & (marks.separators << 1 | (at == block))) |
                           ((marks.separators | marks.controls) & (marks.edgy << 1 | was_edgy)) |
                           ((size_t)(block - at) > RC_MAX_VALUE - BLOCK);
        for (uint64_t ahead = UINT64_MAX; at < block + BLOCK;
             ahead = UINT64_MAX << (at - block) % BLOCK) {
            uint64_t trouble = (unclean | marks.controls) & ahead;
            uint64_t first = trouble & (0 - trouble);
            for (uint64_t ends = marks.separators & ahead & (first - 1); ends; ends &= ends - 1) {
                const char *end = block + (unsigned)__builtin_ctzll(ends);
                cells[count++] = rc_cell_of((rc_text){at, (size_t)(end - at)}, RC_FORM_CELL);
                at = end + 1;
            }
            if (!trouble)
                break;
            row->count = count;
            outcome result = read_troubled_cell(row, &at, block + __builtin_ctzll(trouble),
                                                !(unclean & first), &cells[count]);
            if (result != WHOLE)
                return result;
            row->count = ++count;
            *cursor = at;
            if (*at++ != separator)
                return WHOLE;
        }
        was_edgy = at < block + BLOCK ? marks.edgy >> (BLOCK - 1) : 0;
        block = RC_MAX(at, block + BLOCK);
    }
}

static outcome read_row(row_scan *row)
{
    rc_delimited *reader = row->reader;
    const char *at = reader->at;
    if (reader->text.blocks)
        rc_arena_reset(&reader->text);
    outcome result = read_cells(row, &at);
    if (result != WHOLE)
        return result;
    /* An LF may follow in the next window. */
    if (*at == '\r' && at + 1 == reader->input->end && reader->input->state == RC_INPUT_MORE)
        return CUT_SHORT;
    reader->at = at + (*at != '\0') + (*at == '\r' && at[1] == '\n');
    return WHOLE;
}

bool rc_delimited_next(rc_delimited *reader, rc_row *row)
{
    rc_input *input = reader->input;
    while (!reader->failed && (reader->at < input->end || input->state != RC_INPUT_ENDED)) {
        row_scan scan = {.reader = reader};
        outcome result = read_row(&scan);
        if (RC_LIKELY(result == WHOLE)) {
            *row =
                (rc_row){(rc_cell *)reader->cells.data, scan.count, reader->number++, reader->line};
            reader->line += 1 + scan.breaks;
            return true;
        }
        reader->failed = result == FAILED || input->state != RC_INPUT_MORE;
        if (!reader->failed) {
            rc_input_slide(input, reader->at);
            reader->at = input->start;
        } else if (result == CUT_SHORT && !reader->quiet) {
            rc_input_report_stop(input, reader->line + scan.breaks);
        }
    }
    return false;
}

bool rc_delimited_read(rc_input *input, char separator, bool quotes, rc_row_fn *take, void *context)
{
    rc_delimited reader;
    rc_delimited_open(&reader, input, separator, quotes);
    for (rc_row row; rc_delimited_next(&reader, &row) && take(context, &row);)
        ;
    rc_delimited_close(&reader);
    return !reader.failed;
}

size_t rc_delimited_swallower(const rc_row *row, size_t width)
{
    for (size_t i = 0; row->count < width && i < row->count; i++) {
        const rc_cell *cell = &row->cells[i];
        if (cell->form == RC_FORM_QUOTED && memchr(cell->text, '\t', cell->length))
            return i;
    }
    return row->count;
}

/* The cells of a workbook's sheet, as SpreadsheetML. */
#include "base/utf8.h"
#include "base/vector.h"
#include "cli/workbook_parts.h"
#include "write/blocks.h"
#include "write/scalar.h"
#include "write/xml.h"

enum {
    EXACT_DIGITS = 15,    /**< Spreadsheets keep no more of a number. */
    LONGEST_TEXT = 32767, /**< In UTF-16 units. */
    UNIX_EPOCH_DAY = 25569,
    FIRST_TRUE_DAY = 61 /**< Earlier day numbers are off by 1900's false leap day. */
};

/* Text ------------------------------------------------------------------------------------- */

rc_written rc_page_spell(const rc_writer *writer, const rc_grid_spot *spot, rc_datum *datum,
                         rc_buffer *text)
{
    text->size = 0;
    if (!spot->column)
        return RC_WROTE_NOTHING;
    if (spot->is_name) {
        rc_buffer_puts(text, spot->column->name);
        return RC_WROTE_STRING;
    }
    *datum = rc_column_datum(spot->column, rc_writer_record(writer, spot->row));
    return rc_write_cell(writer, text, datum, NULL);
}

/** How many digits follow, if the text starts as the escape `_x0041_` does. */
static size_t escape_digits(const char *at)
{
    return at[0] == '_' && at[1] == 'x' ? strspn(at + 2, "0123456789ABCDEFabcdef") : 0;
}

/** The character at `at` if it needs an escape, or else 0. */
static unsigned code_to_escape(const char *at)
{
    /* Readers decode `_x0041_`, and XML would read a carriage return as a line feed. */
    return escape_digits(at) == 4 || *at == '\r' ? (unsigned)*at : rc_xml_forbidden_at(at);
}

/** LibreOffice alone also decodes the `_x1_` of `tile_x1_y2`. An escape could end such a one. */
static bool starts_short_escape(const char *at)
{
    size_t digits = escape_digits(at);
    const char *end = digits && digits < 4 ? at + 2 + digits : "";
    return *end && (*end == '_' || code_to_escape(end));
}

void rc_page_escape(rc_buffer *into, rc_text text, bool as_xml)
{
    for (const char *at = text.data; at < text.data + text.length; at++) {
        unsigned code = !as_xml && starts_short_escape(at) ? '_' : code_to_escape(at);
        if (code) {
            rc_buffer_printf(into, "_x%04X_", code);
            at += code > 0xFF ? 2 : 0;
        } else if (as_xml && (*at == '<' || *at == '>' || *at == '&')) {
            rc_buffer_puts(into, rc_xml_entity(*at));
        } else {
            rc_append_byte(into, *at);
        }
    }
}

static bool fits_a_cell(rc_text text)
{
    if (text.length <= LONGEST_TEXT)
        return true;
    size_t units = rc_utf8_count(text);
    for (size_t i = 0; i < text.length; i++)
        units += (unsigned char)text.data[i] >= 0xF0;
    return units <= LONGEST_TEXT;
}

/** openpyxl decodes nothing in these cells, so a short escape is not escaped but cut in two. */
static rc_text first_run(const char *text)
{
    for (const char *at = text; (at = strchr(at, '_')); at++)
        if (starts_short_escape(at))
            return (rc_text){text, (size_t)(at + 1 - text)};
    return rc_text_of(text);
}

static void put_runs(rc_buffer *into, const char *text)
{
    for (rc_text run; *text; text += run.length) {
        run = first_run(text);
        rc_buffer_puts(into, "<r><t xml:space=\"preserve\">");
        rc_page_escape(into, run, true);
        rc_buffer_puts(into, "</t></r>");
    }
}

static void put_string(rc_buffer *into, rc_buffer *string)
{
    static const rc_marks marks = {{'<', '>', '&', '_', '\xEF'}};
    if (!rc_buffer_reserve(string, RC_VECTOR_SIZE))
        return;
    rc_text text = {rc_buffer_text(string), string->size};
    bool is_padded = rc_is_space(text.data[0]) || rc_is_space(text.data[text.length - 1]);
    rc_append_text(into, rc_text_of(" t=\"inlineStr\"><is>"));
    if (!is_padded && !rc_has_marks(text, &marks)) {
        rc_append_between(into, "<t>", text, "</t>");
    } else if (first_run(text.data).length < text.length) {
        put_runs(into, text.data);
    } else {
        rc_buffer_puts(into, is_padded ? "<t xml:space=\"preserve\">" : "<t>");
        rc_page_escape(into, text, true);
        rc_buffer_puts(into, "</t>");
    }
    rc_append_text(into, rc_text_of("</is></c>"));
}

/* Numbers ---------------------------------------------------------------------------------- */

/** Whether a spreadsheet keeps this number as it is, even once it has saved the file again. */
static bool is_exact(const rc_writer *writer, rc_text text)
{
    size_t digits = 0;
    size_t at = 0;
    for (; at < text.length && text.data[at] != 'e'; at++)
        digits += rc_is_digit(text.data[at]) && (digits || text.data[at] != '0');
    if (digits > EXACT_DIGITS || at == text.length)
        return digits ? digits <= EXACT_DIGITS : text.data[0] == '0';
    double number;
    rc_number_style style = {.decimal = writer->source->decimal == ',' ? ',' : '.'};
    if (rc_read_real(text, style, false, &number))
        return false;
    double size = number < 0 ? -number : number;
    return size > 1e-307 && size < 1e307;
}

static bool is_day_number(const rc_datum *datum, double *day)
{
    rowcast_key key;
    rc_key_load(datum->type, datum->value, &key);
    *day = (double)key.integer / (24 * 60 * 60 * 1000.0) + UNIX_EPOCH_DAY;
    /* From the year 2173 on, 15 digits no longer hold a millisecond with room to spare. */
    return *day >= FIRST_TRUE_DAY && *day < 100000;
}

/* Cells ------------------------------------------------------------------------------------ */

static void put_style(rc_buffer *into, int32_t style)
{
    rc_append_text(into, rc_text_of(" s=\""));
    rc_write_number(into, ROWCAST_I32, &style);
    rc_append_byte(into, '"');
}

static void put_column_name(rc_buffer *into, size_t x)
{
    if (x >= 26)
        put_column_name(into, x / 26 - 1);
    rc_append_byte(into, (char)('A' + x % 26));
}

/** Writes the rest of a cell whose start tag is open, and whose text is in `spelled`. */
static void put_value(const rc_page *page, const rc_block *block, const rc_grid_spot *spot,
                      const rc_datum *datum, rc_written written, rc_buffer *spelled)
{
    rc_buffer *into = block->into;
    rc_text text = {spelled->data, spelled->size};
    double day;
    if (written == RC_WROTE_BOOLEAN) {
        rc_append_between(into, " t=\"b\"><v>", (rc_text){*text.data == 't' ? "1" : "0", 1},
                          "</v></c>");
    } else if (written == RC_WROTE_NUMBER && is_exact(block->writer, text)) {
        char *comma = block->writer->source->decimal ? memchr(text.data, ',', text.length) : NULL;
        if (comma)
            *comma = '.';
        rc_append_between(into, "><v>", text, "</v></c>");
    } else if (written == RC_WROTE_DATETIME && is_day_number(datum, &day)) {
        char number[RC_NUMBER_SIZE];
        put_style(into, page->date_style);
        rc_append_between(into, "><v>", (rc_text){number, rc_write_real(day, false, number)},
                          "</v></c>");
    } else if (fits_a_cell(text)) {
        put_style(into, spot->is_name ? page->name_style : page->text_style);
        put_string(into, spelled);
    } else {
        rc_writer_refuse(block->writer, spot->is_name ? 0 : spot->row, spot->column->name,
                         "a workbook's cell holds at most %d characters; use --as json",
                         LONGEST_TEXT);
    }
}

static void put_rows(const void *context, rc_block block)
{
    const rc_page *page = context;
    rc_buffer *into = block.into;
    rc_buffer spelled = {.heap = into->heap};
    for (size_t y = block.first; y < block.end; y++) {
        char digits[RC_NUMBER_SIZE];
        rc_text row = {digits, rc_write_unsigned(y + 1, digits)};
        rc_append_between(into, "<row r=\"", row, "\">");
        for (size_t x = 0; x < page->layout.width; x++) {
            rc_grid_spot spot = rc_layout_at(&page->layout, y, x);
            rc_datum datum;
            rc_written written = rc_page_spell(block.writer, &spot, &datum, &spelled);
            if (!spelled.size || spelled.failed)
                continue;
            rc_append_text(into, rc_text_of("<c r=\""));
            put_column_name(into, x);
            rc_append_between(into, "", row, "\"");
            put_value(page, &block, &spot, &datum, written, &spelled);
        }
        rc_append_text(into, rc_text_of("</row>"));
    }
    into->failed |= spelled.failed;
    rc_buffer_free(&spelled);
}

void rc_page_write_rows(const rc_page *page, rc_buffer *into)
{
    rc_write_blocks(page->writer, page->layout.height, put_rows, page, into);
}

/*
 * Writing a table as JSON, TSV, CSV, XML or a sheet.
 *
 * The reading rules forgive much, so some values change on the way back: an empty string becomes
 * the default, spaces are trimmed. A writer does not repeat those rules. Its caller reads back
 * the records that write/plain.h does not vouch for and compares, and writes a field that differs
 * in the next style, or refuses it.
 */
#ifndef RC_WRITE_WRITER_H
#define RC_WRITE_WRITER_H

#include <rowcast/lookup.h>

#include "base/report.h"
#include "write/output.h"

/** How a field with nested values is laid out, in the order of preference. */
typedef enum rc_style {
    RC_STYLE_NATURAL, /**< As a person would: columns or elements, packed text under @sep. */
    RC_STYLE_JSON,    /**< As JSON in one cell, where that is read. */
    RC_STYLE_COLUMNS  /**< A column for each scalar. */
} rc_style;

typedef struct rc_writer {
    const rowcast_table_info *table;
    const rowcast_table *rows;
    rowcast_format format;
    const rowcast_source *source; /**< The options that the result will be read with. */
    const rc_style *styles;       /**< One for each field of the table, or NULL for natural. */
    rc_arena *arena;
    rowcast_report *report; /**< Takes the values that are refused outright. */
    unsigned threads;       /**< As in the options of a load. */
    FILE *stream;           /**< Takes the text as it comes, or is NULL to keep all of it. */
    bool is_ascii;          /**< JSON spells all other characters as escapes. */
    bool is_printed;        /**< It could not be taken back, so it may be of any size. */
    uint64_t other_bytes;   /**< Of the result's other parts, which count towards its limit. */
} rc_writer;

static inline const void *rc_writer_record(const rc_writer *writer, size_t row)
{
    return (const char *)writer->rows->rows + row * writer->rows->stride;
}

static inline rc_style rc_writer_style(const rc_writer *writer, size_t field)
{
    return writer->styles ? writer->styles[field] : RC_STYLE_NATURAL;
}

/** "JSON", "TSV", "CSV", "XML" or "a workbook". */
const char *rc_writer_format_name(const rc_writer *writer);

/** Reports that the format cannot hold what the record at `row` has at the path `field`. */
void rc_writer_refuse(rc_writer *writer, size_t row, const char *field, const char *format, ...)
    RC_PRINTF(4, 5);

/* These append the table to `into`. With a stream, only the last of the text is left there. */

/** An array with a record on each line, or a singleton's one object. */
void rc_write_json_table(rc_writer *writer, rc_buffer *into);

/** TSV or CSV. */
void rc_write_delimited(rc_writer *writer, rc_buffer *into);

void rc_write_xml(rc_writer *writer, rc_buffer *into);

#endif

/*
 * Writing a table as TSV, CSV, XML or a sheet, so that it reads back as the same records.
 *
 * The reading rules forgive much, so some values change on the way back: an empty string becomes
 * the default, spaces are trimmed. A writer does not repeat those rules. It knows which values are
 * surely safe, and sets `doubtful` for any other. Its caller then reads the result back and
 * compares, and writes a field that differs in the next style, or refuses it.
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
    const rc_style *styles;       /**< One for each field of the table. */
    rc_arena *arena;
    rowcast_report *report; /**< Takes the values that are refused outright. */
    bool doubtful;
    unsigned threads; /**< As in the options of a load. */
} rc_writer;

static inline const void *rc_writer_record(const rc_writer *writer, size_t row)
{
    return (const char *)writer->rows->rows + row * writer->rows->stride;
}

/** "TSV", "CSV", "XML" or "a workbook". */
const char *rc_writer_format_name(const rc_writer *writer);

/** Reports that the format cannot hold what the record at `row` has at the path `field`. */
void rc_writer_refuse(rc_writer *writer, size_t row, const char *field, const char *format, ...)
    RC_PRINTF(4, 5);

/** Sets `doubtful` if the table's fields or its source's options ask for more than plain values. */
void rc_writer_judge_schema(rc_writer *writer);

/** Appends the table as TSV or CSV. */
void rc_write_delimited(rc_writer *writer, rc_buffer *into);

void rc_write_xml(rc_writer *writer, rc_buffer *into);

#endif

/* SpreadsheetML's markup: attributes, escapes, rich strings, and the table of shared strings. */
#include "read/workbook_parts.h"

#include "base/utf8.h"

#define ESCAPE_LENGTH (sizeof "_x000D_" - 1)
#define NO_ESCAPE UINT32_MAX

bool rc_archive_parse(rc_archive *archive, uint64_t part, rc_sax *sax)
{
    rc_part stream;
    if (!rc_part_open(&stream, archive, part))
        return false;
    sax->read = rc_part_read;
    sax->source = &stream;
    sax->report = archive->report;
    sax->place.file = archive->place.file;
    sax->place.rank = archive->place.rank;
    sax->preamble = stream.preamble;
    bool whole = rc_sax_parse(sax);
    sax->source = NULL;
    sax->preamble = NULL;
    rc_part_close(&stream);
    return whole;
}

rc_text rc_attribute(rc_attributes attributes, const char *name)
{
    for (size_t i = 0; i < attributes.count; i++)
        if (rc_is_name(attributes.items[i * RC_ATTRIBUTE_PARTS], name))
            return rc_attribute_value(attributes.items + i * RC_ATTRIBUTE_PARTS);
    return rc_text_of("");
}

/* Text --------------------------------------------------------------------------------------- */

void rc_markup_collect(void *context, const xmlChar *text, int length)
{
    rc_markup *markup = context;
    if (!markup->collecting)
        return;
    if (RC_UNLIKELY(markup->text.size - markup->value_start + (size_t)length > RC_MAX_VALUE))
        rc_sax_fail(&markup->sax, ROWCAST_CODE_LIMIT, RC_TOO_LONG);
    else if (RC_UNLIKELY(!rc_buffer_append(&markup->text, text, (size_t)length)))
        rc_sax_out_of_memory(&markup->sax);
}

/* The UTF-16 unit that an escape at `at` stands for, or NO_ESCAPE. */
static uint32_t escape_at(const char *at, const char *end)
{
    if ((size_t)(end - at) < ESCAPE_LENGTH || at[0] != '_' || at[1] != 'x' || at[6] != '_')
        return NO_ESCAPE;
    uint32_t unit = 0;
    for (const char *digit = at + 2; digit < at + 6; digit++) {
        if (rc_hex_digit(*digit) < 0)
            return NO_ESCAPE;
        unit = unit * 16 + (uint32_t)rc_hex_digit(*digit);
    }
    return unit;
}

size_t rc_text_unescape(char *text, size_t length)
{
    char *into = length < ESCAPE_LENGTH ? NULL : memchr(text, '_', length);
    if (!into)
        return length;
    const char *end = text + length;
    for (const char *at = into; at < end;) {
        uint32_t unit = escape_at(at, end);
        if (unit == NO_ESCAPE) {
            *into++ = *at++;
            continue;
        }
        at += ESCAPE_LENGTH;
        uint32_t next = escape_at(at, end);
        if (unit >> 10 == 0xD800 >> 10 && next >> 10 == 0xDC00 >> 10) {
            unit = 0x10000 + ((unit & 0x3FF) << 10) + (next & 0x3FF);
            at += ESCAPE_LENGTH;
        } else if (unit >= 0xD800 && unit <= 0xDFFF) {
            unit = 0;
        }
        into += rc_utf8_encode(unit, into);
    }
    return (size_t)(into - text);
}

rc_form rc_text_finish(rc_buffer *text, size_t start)
{
    if (text->size == start)
        return RC_FORM_CELL;
    char *into = text->data + start;
    rc_text trimmed = rc_text_trim((rc_text){into, text->size - start});
    if (RC_UNLIKELY(memchr(trimmed.data, '\0', trimmed.length))) {
        text->size = start;
        rc_buffer_puts(text, "the cell holds a NUL or half of a surrogate pair");
        return RC_FORM_BROKEN;
    }
    for (;;) {
        rc_text line = rc_text_take_until(&trimmed, '\r');
        if (into != line.data)
            memmove(into, line.data, line.length);
        into += line.length;
        if (!trimmed.length)
            break;
        if (trimmed.data[0] != '\n')
            *into++ = '\n';
    }
    text->size = (size_t)(into - text->data);
    return RC_FORM_CELL;
}

bool rc_rich_text_enter(rc_markup *markup, const xmlChar *name, uint32_t level)
{
    if (markup->collecting)
        return false;
    if (rc_is_letter_name(name, 't')) {
        markup->collecting = true;
        markup->run_start = markup->text.size;
        return true;
    }
    return level == 1 && rc_is_letter_name(name, 'r');
}

void rc_rich_text_leave(rc_markup *markup)
{
    /* Each run is escaped by itself: two of them never join into an escape. */
    size_t start = markup->run_start;
    if (markup->collecting && markup->text.size > start)
        markup->text.size =
            start + rc_text_unescape(markup->text.data + start, markup->text.size - start);
    markup->collecting = false;
}

/* Shared strings ----------------------------------------------------------------------------- */

enum { STRING_DEPTH = 2 };

static bool enter_strings(void *context, const xmlChar *name, rc_attributes attributes)
{
    (void)attributes;
    rc_markup *markup = context;
    if (markup->sax.depth > STRING_DEPTH)
        return rc_rich_text_enter(markup, name, markup->sax.depth - STRING_DEPTH);
    return rc_is_name(name, markup->sax.depth == STRING_DEPTH ? "si" : "sst");
}

static void leave_strings(void *context)
{
    rc_markup *markup = context;
    rc_rich_text_leave(markup);
    if (markup->sax.depth != STRING_DEPTH)
        return;
    bool broken = rc_text_finish(&markup->text, markup->value_start) == RC_FORM_BROKEN;
    uint32_t end = (uint32_t)markup->text.size | (broken ? RC_BROKEN_STRING : 0);
    markup->value_start = markup->text.size;
    if (markup->text.size >= RC_BROKEN_STRING)
        rc_sax_fail(&markup->sax, ROWCAST_CODE_LIMIT, "unpacked, " RC_TOO_LARGE);
    else if (!rc_buffer_append(&markup->workbook->string_ends, &end, sizeof end) ||
             markup->text.failed)
        rc_sax_out_of_memory(&markup->sax);
}

bool rc_strings_read(rc_workbook *workbook)
{
    if (!rc_buffer_append(&workbook->string_ends, &(uint32_t){0}, sizeof(uint32_t)))
        return rc_report_fail(workbook->archive.report, ROWCAST_ERROR_MEMORY);
    rc_markup markup = {{enter_strings, leave_strings, .text = rc_markup_collect},
                        workbook,
                        .text = workbook->strings};
    bool whole = rc_archive_parse(&workbook->archive, workbook->strings_part, &markup.sax);
    workbook->strings_part = RC_NO_PART;
    workbook->strings = markup.text;
    return whole;
}

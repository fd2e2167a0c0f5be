/* What the readers of a workbook's parts share: nesting, attributes, and SpreadsheetML's text. */
#ifndef RC_READ_WORKBOOK_XML_H
#define RC_READ_WORKBOOK_XML_H

#include "read/workbook_zip.h"
#include "record/cell.h"

/** The attributes of one element, as libxml2 gives them: five pointers each. */
typedef struct rc_attributes {
    const xmlChar **items;
    size_t count;
} rc_attributes;

static inline rc_text rc_attribute_value(const xmlChar **attribute)
{
    return (rc_text){(const char *)attribute[3], (size_t)(attribute[4] - attribute[3])};
}

/** The value of the attribute with this local name, in any namespace, or "". */
rc_text rc_attribute(rc_attributes attributes, const char *name);

/** Quicker than strcmp for the short names that fill a sheet. */
RC_ALWAYS_INLINE bool rc_is_letter_name(const xmlChar *name, char letter)
{
    return name[0] == (xmlChar)letter && name[1] == '\0';
}

/** Takes an element whose parent is followed. Returns whether to follow this one too. */
typedef bool rc_enter_fn(void *markup, const xmlChar *name, rc_attributes attributes);

/**
 * A parse that follows the elements that it knows, and passes over all inside any other. Put it
 * first in a struct of your own.
 */
typedef struct rc_markup {
    rc_sax sax;
    rc_enter_fn *enter;
    /** NULL, or hears of the end of each element that was followed. */
    void (*leave)(void *markup, uint32_t depth);
    uint32_t depth; /**< Of the element that is open. The root's is 1. */
    uint32_t known; /**< The depth of the innermost open element that is followed. */
    rc_buffer text;
    size_t value_start; /**< Where in `text` the current value starts. */
    size_t run_start;   /**< Where in `text` the open element's own text starts. */
    bool collecting;    /**< Text is appended to `text`. */
} rc_markup;

/** Parses a part. Its faults name `sheet`, unless that is NULL. */
bool rc_markup_parse(rc_markup *markup, rc_archive *archive, uint64_t part, const char *sheet);

/**
 * Whether to follow an element that lies `level` deep in a rich string (`si` or `is`), whose
 * children have level 1. Starts collecting at a `t`. Phonetic readings are passed over.
 */
bool rc_rich_text_enter(rc_markup *markup, const xmlChar *name, uint32_t level);

/** Call at the end of each element that rc_rich_text_enter followed. */
void rc_rich_text_leave(rc_markup *markup);

/** Decodes each `_xHHHH_` from `start` on. Half of a surrogate pair becomes a NUL. */
void rc_text_unescape(rc_buffer *text, size_t start);

/**
 * Makes the text from `start` on what a cell holds: trimmed, with LF for each line break. If it
 * has a NUL, a message takes its place. Returns the cell's form.
 */
rc_form rc_text_finish(rc_buffer *text, size_t start);

/** The strings that a workbook's cells refer to by number. */
typedef struct rc_strings {
    rc_buffer text;
    /** Of uint32_t: 0, and then where each string ends, with RC_BROKEN_STRING if it is that. */
    rc_buffer ends;
} rc_strings;

#define RC_BROKEN_STRING UINT32_C(0x80000000)

/** False if there is no such string. */
static inline bool rc_strings_get(const rc_strings *strings, uint32_t index, rc_cell *cell)
{
    const uint32_t *ends = (const uint32_t *)strings->ends.data;
    if ((uint64_t)index + 1 >= strings->ends.size / sizeof *ends)
        return false;
    uint32_t start = ends[index] & ~RC_BROKEN_STRING;
    uint32_t end = ends[index + 1] & ~RC_BROKEN_STRING;
    rc_text text = {end > start ? strings->text.data + start : "", end - start};
    __builtin_prefetch(text.data); /* It is wanted at the end of the row. */
    *cell = rc_cell_of(text, ends[index + 1] & RC_BROKEN_STRING ? RC_FORM_BROKEN : RC_FORM_CELL);
    return true;
}

/** Reads the shared strings from their part. Free the two buffers even if this fails. */
bool rc_strings_read(rc_strings *strings, rc_archive *archive, uint64_t part);

#endif

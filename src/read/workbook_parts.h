/* The inside of an open workbook: its archive, the text in its markup, and its shared strings. */
#ifndef RC_READ_WORKBOOK_PARTS_H
#define RC_READ_WORKBOOK_PARTS_H

#include "read/sax.h"
#include "read/workbook.h"

#define RC_DAMAGED "the workbook is damaged: "
#define RC_NO_PART UINT64_MAX
#define RC_BROKEN_STRING UINT32_C(0x80000000)

typedef struct rc_archive {
    rc_heap *heap;
    rc_file file;
    rc_progress *progress;
    rowcast_report *report;
    rc_place place;

    struct zip *zip;
    uint64_t offset;       /**< Where libzip reads next. */
    uint64_t counted;      /**< How much of the file `progress` has heard of. */
    rowcast_status status; /**< Why the file could not be read. */
} rc_archive;

/** A part that is being unpacked. */
typedef struct rc_part {
    rc_archive *archive;
    struct zip_file *file;
    uint64_t left; /**< Of the size that the archive claims. */
    rc_buffer chunk;
    rc_text unread; /**< Of the chunk. */
    /** What the message of each of its faults starts with. */
    char preamble[sizeof RC_DAMAGED + sizeof(rc_phrase) + 2];
} rc_part;

typedef struct rc_sheet {
    const char *name;
    uint64_t part;
    rc_buffer merges; /**< Of rc_range, as rc_merges_sort leaves them. */
    bool merges_known;
    uint32_t in_doubt; /**< See rc_sheet_rows_in_doubt. */
} rc_sheet;

struct rc_workbook {
    rc_archive archive;
    rc_arena arena;
    rc_buffer sheets;      /**< Of rc_sheet. */
    uint64_t strings_part; /**< RC_NO_PART if there is none, or once it has been read. */
    rc_buffer strings;     /**< The text of those that cells refer to by number. */
    /** Of uint32_t: 0, and then where each string ends, with RC_BROKEN_STRING if it is that. */
    rc_buffer string_ends;
    bool epoch_1904;
    bool uncalculated; /**< It asks for every formula to be worked out when it is opened. */
};

static inline rc_sheet *rc_workbook_sheet(const rc_workbook *workbook, size_t sheet)
{
    return (rc_sheet *)workbook->sheets.data + sheet;
}

/* workbook_zip.c --------------------------------------------------------------------------- */

/** Reports what is wrong with the file as a whole. Returns false. */
static inline bool rc_archive_refuse(const rc_archive *archive, const char *message)
{
    return rc_report_error(archive->report, ROWCAST_CODE_SYNTAX, &archive->place, "%s", message);
}

/** If the file is no sound archive, reports what it is instead. Close it even if this fails. */
bool rc_archive_open(rc_archive *archive);
void rc_archive_close(rc_archive *archive);

/** The number of the part with this path, in any letter case, or RC_NO_PART. */
uint64_t rc_archive_find(rc_archive *archive, const char *path);

/** False, with nothing to close, at a fault or after an earlier one. */
bool rc_part_open(rc_part *part, rc_archive *archive, uint64_t number);
void rc_part_close(rc_part *part);

/** Copies more of its bytes, as the `read` of an rc_sax does. */
int rc_part_read(void *context, char *into, int size);

/* workbook_xml.c --------------------------------------------------------------------------- */

/** rc_sax_parse on a part. `sax` needs only its callbacks, and a `place.sheet` if any. */
bool rc_archive_parse(rc_archive *archive, uint64_t part, rc_sax *sax);

/** The value of the attribute with this local name, in any namespace, or "". */
rc_text rc_attribute(rc_attributes attributes, const char *name);

/** Quicker than strcmp for the short names that fill a sheet. */
RC_ALWAYS_INLINE bool rc_is_letter_name(const xmlChar *name, char letter)
{
    return name[0] == (xmlChar)letter && name[1] == '\0';
}

/** A parse that collects text. Put it first in a struct of your own. */
typedef struct rc_markup {
    rc_sax sax; /**< Its `text` is rc_markup_collect. */
    rc_workbook *workbook;
    rc_buffer text;
    size_t value_start; /**< Where in `text` the current value starts. */
    size_t run_start;   /**< Where in `text` the open element's own text starts. */
    bool collecting;    /**< Text is appended to `text`. */
} rc_markup;

/** Appends to the text of an rc_markup, while that is collecting. */
void rc_markup_collect(void *context, const xmlChar *text, int length);

/**
 * Whether to follow an element that lies `level` deep in a rich string (`si` or `is`), whose
 * children have level 1. Starts collecting at a `t`. Phonetic readings are passed over.
 */
bool rc_rich_text_enter(rc_markup *markup, const xmlChar *name, uint32_t level);

/** Call at the end of each element that rc_rich_text_enter followed. */
void rc_rich_text_leave(rc_markup *markup);

/** Decodes each `_xHHHH_`, and returns the new length. Half a surrogate pair becomes a NUL. */
size_t rc_text_unescape(char *text, size_t length);

/**
 * Makes the text from `start` on what a cell holds: trimmed, with LF for each line break. If it
 * has a NUL, a message takes its place. Returns the cell's form.
 */
rc_form rc_text_finish(rc_buffer *text, size_t start);

/** Reads the shared strings from their part. */
bool rc_strings_read(rc_workbook *workbook);

#endif

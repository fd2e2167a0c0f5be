/* A window of checked UTF-8 that slides over a range of a file, small enough to stay in cache. */
#ifndef RC_BASE_INPUT_H
#define RC_BASE_INPUT_H

#include "base/files.h"
#include "base/progress.h"

/** This many bytes past a window's end may be read. The first of them is NUL. */
#define RC_PADDING 64

typedef enum rc_input_state {
    RC_INPUT_MORE,
    RC_INPUT_ENDED,
    RC_INPUT_INVALID, /**< The window ends before bytes that are no text, or a NUL. */
    RC_INPUT_FAILED   /**< Reading failed or was cancelled, and the report knows. */
} rc_input_state;

typedef struct rc_input {
    const char *start; /**< The window. */
    const char *end;
    uint64_t offset; /**< Of `start`, in the file or in its converted text. */
    rc_input_state state;
    bool settled; /**< A byte-order mark or an option named the encoding. */
    bool raw;     /**< The bytes are passed on unchecked, for libxml2 to decode. */

    rc_file file;
    uint64_t next;    /**< The next byte to read. */
    uint64_t limit;   /**< The end of the range. */
    uint64_t horizon; /**< A hint that little past this offset will be needed, or 0. */
    const char *encoding;
    rc_buffer converted; /**< The whole text, if the file is not UTF-8. Borrowed if no capacity. */
    rc_buffer window;
    rc_buffer retired; /**< Earlier windows (rc_buffer) that a reader may still point into. */
    rc_progress *progress;
    rowcast_report *report;
    rc_place place;
} rc_input;

/**
 * Starts on the whole of `file`, with an empty window. The byte-order mark, else `encoding`, else
 * UTF-8 is its encoding. Faults go to `report`, at `place`. Close it even if this fails.
 */
bool rc_input_open(rc_input *input, const rc_file *file, const char *encoding,
                   rc_progress *progress, rowcast_report *report, const rc_place *place);

/** Starts on the text of `other`, which must stay open, for another thread. Seek before reading. */
void rc_input_share(rc_input *input, const rc_input *other, rowcast_report *report);

/** Copies unchecked bytes from anywhere before `limit`, and reports nothing. */
bool rc_input_fetch(const rc_input *input, uint64_t offset, char *into, size_t size);

/** Starts again with an empty window, on the bytes from `begin` to `limit`. */
void rc_input_seek(rc_input *input, uint64_t begin, uint64_t limit);

/**
 * Reads more, and drops what lies before `keep`, which becomes `start`. The window moves, and
 * older pointers into it die. False if nothing more came: see `state`.
 */
bool rc_input_slide(rc_input *input, const char *keep);

/** The same, but older pointers still read their old text until the next slide or seek. */
bool rc_input_extend(rc_input *input, const char *keep);

/** Reports why the input stopped short, at `line`. False, and no report, if it simply ended. */
bool rc_input_report_stop(rc_input *input, uint32_t line);

void rc_input_close(rc_input *input);

#endif

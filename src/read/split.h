/*
 * Reading a long run of records on several threads, with the result that one thread would give.
 *
 * The lead is the reader that came to the run. Helpers are further readers, which each take a part
 * that starts at a guess. A part counts only if the records before it end exactly where it starts,
 * and its helper had nothing to report. The lead reads all else itself, in order, so every
 * diagnostic is the lead's, with its true line.
 */
#ifndef RC_READ_SPLIT_H
#define RC_READ_SPLIT_H

#include "record/binder.h"

/** A shorter file is never split: in a fresh process, a second thread costs more than it saves. */
#define RC_LARGE_FILE ((uint64_t)2 << 20)

/** Where a record starts. A helper's part starts at line 1, column 1. */
typedef struct rc_cursor {
    uint64_t offset; /**< As an rc_input counts. */
    rc_position position;
} rc_cursor;

/** What a format does for a split. Calls come from any thread, but one at a time for a reader. */
typedef struct rc_splitter {
    size_t size; /**< Of a reader. */

    /**
     * Makes `helper` a reader of the records that `lead` has come to, and returns its binder. The
     * job and input are its own. The lead may be reading meanwhile, so use only what stays the same
     * during the run. NULL if memory runs out.
     */
    rc_binder *(*open)(void *helper, const void *lead, rc_job *job, rc_input *input);
    void (*close)(void *helper);

    /**
     * Where in `text` a record probably starts, or NULL. The text is unchecked bytes from anywhere,
     * followed by RC_PADDING zeroes. The lead may be reading meanwhile.
     */
    const char *(*guess)(const void *lead, rc_text text);

    /**
     * Reads the records from `*cursor` up to the first that starts at or after `until`, and moves
     * the cursor to that one. False if the run ends first, or at a fault that stops reading.
     * If `moved` is set, the reader's input is at the cursor with an empty window. Otherwise
     * reader and input are as they were left.
     */
    bool (*read)(void *reader, rc_cursor *cursor, uint64_t until, bool moved);
} rc_splitter;

/**
 * Reads the run that starts at `cursor`, where the lead stands, with as many threads as pay. It
 * calls rc_binder_expect. Unless memory ran out, the last call of `read` was the lead's and
 * returned false.
 */
void rc_split(const rc_splitter *splitter, void *lead, rc_binder *binder, rc_input *input,
              rc_cursor cursor);

/** JSON's `guess`: an element or member of the outermost array or object that the text shows. */
const char *rc_json_guess_item(rc_text text);

#endif

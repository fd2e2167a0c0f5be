/*
 * A log: rows, and deletions of rows, one after another in a buffer.
 *
 * Changes travel to the file in this form, and a file's rows are read into it. It knows no schema.
 */
#ifndef RC_SAVE_LOG_H
#define RC_SAVE_LOG_H

#include "base/text.h"

typedef enum rc_entry_kind {
    /* A row, by the type of its value. These numbers are part of a file's checksum. */
    RC_ROW_NULL,
    RC_ROW_INTEGER,
    RC_ROW_REAL,
    RC_ROW_TEXT,
    RC_ROW_BLOB, /**< An empty one stands for a list, map or struct with nothing in it. */

    RC_ENTRY_DROP,  /**< Deletes the row at the path. */
    RC_ENTRY_ERASE, /**< Deletes that row and all below it. */
    RC_ENTRY_FRESH  /**< Says that no row is at or below the path at this moment. */
} rc_entry_kind;

typedef struct rc_log_entry {
    uint32_t path_length;
    uint32_t kind;
    uint64_t bits; /**< An integer's or a real's, or the length of text or a blob. */
    char path[];   /**< Then any text or blob, and a NUL. */
} rc_log_entry;

/** A row's value, or a deletion, before it has a path. */
typedef struct rc_datum {
    rc_entry_kind kind;
    union {
        uint64_t bits;
        double real;
    };
    const char *text;
} rc_datum;

static inline rc_datum rc_datum_of_text(rc_text text)
{
    return (rc_datum){RC_ROW_TEXT, {text.length}, text.data};
}

/** How many bytes its text or blob has. */
static inline size_t rc_datum_length(rc_datum datum)
{
    return datum.kind == RC_ROW_TEXT || datum.kind == RC_ROW_BLOB ? (size_t)datum.bits : 0;
}

static inline rc_text rc_entry_path(const rc_log_entry *entry)
{
    return (rc_text){entry->path, entry->path_length};
}

static inline rc_datum rc_entry_datum(const rc_log_entry *entry)
{
    return (rc_datum){(rc_entry_kind)entry->kind, {entry->bits}, entry->path + entry->path_length};
}

static inline size_t rc_entry_size(size_t path_length, rc_datum datum)
{
    return (sizeof(rc_log_entry) + path_length + rc_datum_length(datum) + 8) & ~(size_t)7;
}

static inline rc_log_entry *rc_entry_next(const rc_log_entry *entry)
{
    return (void *)((char *)entry + rc_entry_size(entry->path_length, rc_entry_datum(entry)));
}

/** The entries from `first` up to `end`. */
typedef struct rc_log_span {
    rc_log_entry *first;
    rc_log_entry *end;
} rc_log_span;

static inline rc_log_span rc_log_entries(const rc_buffer *log)
{
    return log->size ? (rc_log_span){(void *)log->data, (void *)(log->data + log->size)}
                     : (rc_log_span){0};
}

static inline bool rc_log_add(rc_buffer *log, rc_text path, rc_datum datum)
{
    rc_log_entry *entry = rc_buffer_extend(log, rc_entry_size(path.length, datum));
    if (!entry)
        return false;
    size_t length = rc_datum_length(datum);
    *entry = (rc_log_entry){(uint32_t)path.length, datum.kind, datum.bits};
    memcpy(entry->path, path.data, path.length);
    if (datum.text)
        memcpy(entry->path + path.length, datum.text, length);
    entry->path[path.length + length] = '\0';
    return true;
}

/** Takes out every entry that a later one makes pointless. Without memory, it takes out fewer. */
void rc_log_compact(rc_buffer *log);

#endif

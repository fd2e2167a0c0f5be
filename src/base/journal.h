/*
 * A record of everything that loads looked at, which can tell later whether any of it has changed.
 *
 * An rc_files writes it (see rc_files_keep_journal): each path that was opened, whether found or
 * not, a checksum of each range of bytes just as the reader got it, and each folder's listing.
 */
#ifndef RC_BASE_JOURNAL_H
#define RC_BASE_JOURNAL_H

#include "base/files.h"

typedef enum rc_journal_kind {
    RC_JOURNAL_FILE,
    RC_JOURNAL_FOLDER,
    RC_JOURNAL_DATABASE, /**< See rc_files_note_database. */
    RC_JOURNAL_PRESENCE, /**< A file of which rc_file_find has asked only whether it is there. */
    RC_JOURNAL_KINDS
} rc_journal_kind;

typedef struct rc_journal_entry {
    const char *path; /**< As it was asked for. It lasts as long as the journal. */
    rc_journal_kind kind;
    bool changed; /**< As the last rc_journal_check found. */
} rc_journal_entry;

/** NULL if memory runs out. */
rc_journal *rc_journal_new(rc_heap *heap);
void rc_journal_free(rc_journal *journal);

/* While a load writes the journal, nobody may use the functions of this group. --------------- */

size_t rc_journal_count(const rc_journal *journal);
const rc_journal_entry *rc_journal_at(const rc_journal *journal, size_t index);

/** Or NULL. The entry stands for the path until it is forgotten. */
const rc_journal_entry *rc_journal_find(const rc_journal *journal, rc_journal_kind kind,
                                        const char *path);

typedef enum rc_journal_effort {
    RC_JOURNAL_BY_CONTENT,
    /** Reads a native file only if its size, times or inode are new. Cheap enough to poll with. */
    RC_JOURNAL_BY_STAMP,
    /** The same, for a caller that lists the folders itself: they pass as unchanged. */
    RC_JOURNAL_FILES_BY_STAMP
} rc_journal_effort;

/**
 * Looks at everything again, sets each entry's `changed`, and returns whether anything has.
 * What cannot be told, as when memory runs out or a file changed during the load, has changed.
 */
bool rc_journal_check(rc_journal *journal, rc_files *files, rc_journal_effort effort,
                      unsigned threads);

/** Drops the changed entries, so that a load which reads only those can carry on the journal. */
void rc_journal_forget_changed(rc_journal *journal);

/** Appends the journal in a form for this machine. False if no check could vouch for the load. */
bool rc_journal_write(rc_journal *journal, rc_buffer *into);

/** Reads what rc_journal_write gave. NULL if it is anything else, or if memory runs out. */
rc_journal *rc_journal_read(rc_heap *heap, rc_text bytes);

/* What an rc_files calls, from any thread. --------------------------------------------------- */

/** To be called before the file is opened. NULL if memory runs out, which the rest accept. */
rc_journal_entry *rc_journal_opening(rc_journal *journal, const char *path, bool native);
void rc_journal_opened(rc_journal_entry *file, rowcast_status status, uint64_t size);

/** `data` is NULL if reading failed. */
void rc_journal_got(rc_journal_entry *file, uint64_t offset, const void *data, size_t size);
void rc_journal_listed(rc_journal *journal, const char *folder, rowcast_status status,
                       rc_entries entries);
void rc_journal_found(rc_journal *journal, const char *path, rowcast_status status);
void rc_journal_chance(rc_journal *journal);
void rc_journal_database(rc_journal *journal, const char *path);

/** What one look at a path saw. */
typedef struct rc_sight {
    uint64_t status;
    uint64_t summary; /**< A file's size, or a checksum of a listing or of a database's state. */
} rc_sight;

/** Its status is ROWCAST_ERROR_IO if it cannot be relied on. */
rc_sight rc_sight_of_database(const char *path);

#endif

/* Reading files and listing folders, from the system, the caller's hooks or memory. */
#ifndef RC_BASE_FILES_H
#define RC_BASE_FILES_H

#include "base/report.h"

/** A file system. Safe from any thread: the caller's hooks are called under a lock. */
typedef struct rc_files rc_files;

/** With NULL `hooks`, the operating system's. NULL if memory runs out. */
rc_files *rc_files_new(rc_heap *heap, const rowcast_files *hooks);

/** A file system of borrowed buffers, whose top folder is ".". */
rc_files *rc_files_of_buffers(rc_heap *heap, const rowcast_buffer *buffers, size_t count);
void rc_files_free(rc_files *files);

/** Whether paths name the operating system's own files. */
bool rc_files_are_native(const rc_files *files);

typedef struct rc_journal rc_journal;

/**
 * From now on, notes in `journal` all that is opened, read and listed; NULL stops that. Returns the
 * journal that was kept before. No other thread may be using `files`.
 */
rc_journal *rc_files_keep_journal(rc_files *files, rc_journal *journal);

/** Hears, on any thread, of a file that is about to be opened. */
typedef void rc_files_observer(void *context, const char *path);

/** No other thread may be using `files`. */
void rc_files_observe(rc_files *files, rc_files_observer *observer, void *context);

/** Tells any journal and observer of a native file that SQLite is about to open by itself. */
void rc_files_note_database(rc_files *files, const char *path);

/** Tells it that what is being read depends on the clock or on chance, and must not be cached. */
void rc_files_note_chance(rc_files *files);

typedef struct rc_file {
    rc_files *files;
    void *handle;
    uint64_t size;
    struct rc_journal_entry *entry; /**< Or NULL. */
} rc_file;

/** ROWCAST_ERROR_NOT_FOUND means that there is no regular file at `path`. */
rowcast_status rc_file_open(rc_files *files, const char *path, rc_file *file);

/** What rc_file_open would return, but it leaves a native file, and any locks on it, alone. */
rowcast_status rc_file_find(rc_files *files, const char *path);

/** rc_file_open, but it reports why it failed at `place`. */
bool rc_file_open_or_report(rc_files *files, const char *path, rc_file *file,
                            rowcast_report *report, const rc_place *place);

/** The same, and it refuses a file past RC_MAX_SOURCE. */
bool rc_source_open(rc_files *files, const char *path, rc_file *file, rowcast_report *report,
                    const rc_place *place);

/** Reads exactly `size` bytes. Several threads may read one file at once. */
rowcast_status rc_file_read(const rc_file *file, uint64_t offset, void *into, size_t size);

/** Appends the whole file to `into`. */
rowcast_status rc_file_read_all(const rc_file *file, rc_buffer *into);

/** Does nothing to a file that is zeroed, closed already or failed to open. */
void rc_file_close(rc_file *file);

typedef struct rc_entry {
    const char *name;
    bool is_folder;
} rc_entry;

typedef struct rc_entries {
    const rc_entry *items;
    size_t count;
} rc_entries;

/** A folder's entries in byte order, in `arena`. ROWCAST_ERROR_NOT_FOUND if it is no folder. */
rowcast_status rc_files_list(rc_files *files, const char *folder, rc_arena *arena,
                             rc_entries *entries);

/** Copies a buffer of entries to `arena`, in byte order and each once. False on failure. */
bool rc_entries_sort(const rc_buffer *found, rc_arena *arena, rc_entries *entries);

#endif

/*
 * A player's state: read as a plain struct, and written field by field off the game's thread.
 *
 * One thread uses a save at a time. Generated headers wrap opening, the view and the setters in
 * typed functions.
 */
#ifndef ROWCAST_SAVE_H
#define ROWCAST_SAVE_H

#include <rowcast/lookup.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rowcast_save rowcast_save;

/** Start from ROWCAST_OPTIONS_INIT. Zero means the default, and all is copied during the call. */
typedef struct rowcast_save_options {
    unsigned delay_ms; /**< How long changes gather before they are written. The default is 250. */
    bool read_only;    /**< The file must exist and never changes. Setters are refused. */
    const char *vfs;   /**< The name of a SQLite VFS to use in place of the system's. */
    const rowcast_allocator *allocator;
} rowcast_save_options;

/**
 * Opens the file at `path` as `type`, which is one of the saves of `schema`. If there is no file,
 * it is made and holds the defaults.
 *
 * Refs point into `db`, which the save retains; it may be NULL if there are none. A file that is
 * damaged, empty or open already is an error and is left as it is. On failure `*save` is NULL.
 * `options` and `report` may be NULL.
 */
ROWCAST_API rowcast_status rowcast_save_open(const rowcast_schema *schema, const rowcast_type *type,
                                             const char *path, const rowcast_db *db,
                                             const rowcast_save_options *options,
                                             rowcast_save **save, rowcast_report **report);

/**
 * Flushes and frees the save. An error means that some changes were lost: they could not be
 * written, or had no commit. NULL is fine. A listener cannot close its save.
 */
ROWCAST_API rowcast_status rowcast_save_close(rowcast_save *save, rowcast_report **report);

/** Whether this open made the file. */
ROWCAST_API bool rowcast_save_is_new(const rowcast_save *save);

/**
 * The state, or NULL if the save is not of this `type`. The address is stable. What the struct
 * points to lasts until the next change.
 */
ROWCAST_API const void *rowcast_save_view(const rowcast_save *save, const rowcast_type *type);

/**
 * Moves the save to another db of its schema, such as a reloaded one. It flushes, and reads the
 * file again, so refs follow their keys. On failure the save keeps its db.
 */
ROWCAST_API rowcast_status rowcast_save_rebind(rowcast_save *save, const rowcast_db *db,
                                               rowcast_report **report);

/* Changes ---------------------------------------------------------------------------------- */

/*
 * A place in a save is `depth` steps from its top. A step is the position of a field, a union's
 * member or an element, or a map's key. Optionals take none. A value has its place's C type, and is
 * copied. Absent entries and optionals on the way are added, with their defaults.
 *
 * These never wait for the disk. One that fails changes nothing, and gives ROWCAST_ERROR_DATA for a
 * value that the schema does not allow, or ROWCAST_ERROR_NOT_FOUND for a place that is not there.
 */

ROWCAST_API rowcast_status rowcast_save_set(rowcast_save *save, const rowcast_type *type,
                                            const rowcast_key *place, size_t depth,
                                            const void *value);

/** Adds an element to the end of the list at this place. */
ROWCAST_API rowcast_status rowcast_save_append(rowcast_save *save, const rowcast_type *type,
                                               const rowcast_key *place, size_t depth,
                                               const void *value);

/** Removes the list's element or the map's entry that is at this place. */
ROWCAST_API rowcast_status rowcast_save_remove(rowcast_save *save, const rowcast_type *type,
                                               const rowcast_key *place, size_t depth);

/** Why the last refused call that has no report was refused, or "". It lasts until the next one. */
ROWCAST_API const char *rowcast_save_refusal(const rowcast_save *save);

/**
 * Starts a group of changes, of which a crash keeps all or none. The view shows them at once; the
 * file and the listeners get them at the outermost commit. Groups may nest.
 */
ROWCAST_API rowcast_status rowcast_save_begin(rowcast_save *save);

/** Ends the innermost group. If memory runs out, the group is rolled back. */
ROWCAST_API rowcast_status rowcast_save_commit(rowcast_save *save);

/** Undoes the innermost group, and ends it. */
ROWCAST_API rowcast_status rowcast_save_rollback(rowcast_save *save);

/* Writing ---------------------------------------------------------------------------------- */

/** Puts all committed changes on the disk before it returns. If it fails, they stay pending. */
ROWCAST_API rowcast_status rowcast_save_flush(rowcast_save *save, rowcast_report **report);

/** The failure of the latest write, if it failed, in the background too. It never waits. */
ROWCAST_API rowcast_status rowcast_save_status(rowcast_save *save, rowcast_report **report);

/** Flushes, and stops the timer even if that fails. Only a flush or a close writes after it. */
ROWCAST_API rowcast_status rowcast_save_suspend(rowcast_save *save, rowcast_report **report);

/** Starts the timer again. */
ROWCAST_API rowcast_status rowcast_save_resume(rowcast_save *save);

/* Listeners -------------------------------------------------------------------------------- */

/**
 * Hears that the value at `path` was changed, added or removed. It runs inside the setter, commit
 * or rebind, once the view is complete, and may call setters itself.
 */
typedef void rowcast_save_listener(rowcast_save *save, const char *path, void *user);

/**
 * Listens to the value at `path`, all below it, and what replaces or removes it. A path is like
 * "islands/3/coins", and "" is the whole save. ROWCAST_ERROR_NOT_FOUND if the schema has none such.
 */
ROWCAST_API rowcast_status rowcast_save_listen(rowcast_save *save, const char *path,
                                               rowcast_save_listener *listener, void *user);

/** Undoes one rowcast_save_listen with the same arguments. A listener may call it. */
ROWCAST_API rowcast_status rowcast_save_unlisten(rowcast_save *save, const char *path,
                                                 rowcast_save_listener *listener, void *user);

#ifdef __cplusplus
}
#endif

#endif

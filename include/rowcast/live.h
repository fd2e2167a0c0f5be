/*
 * Data that can be reloaded, and packages that can be mounted, while the game runs.
 *
 * Each change makes a new db, and is all or nothing. Every function but rowcast_live_close is safe
 * from any thread. Listeners never run on the watcher's thread, nor two at once.
 */
#ifndef ROWCAST_LIVE_H
#define ROWCAST_LIVE_H

#include <rowcast/index.h>
#include <rowcast/lookup.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rowcast_live rowcast_live;

/**
 * Loads the first version as rowcast_open does, but ignores `lazy`, `map` and `cache_dir`. What the
 * `user` pointers of `options` point to must last until rowcast_live_close, and an allocator's
 * until the last version is released. `rules` judge every version, on the thread that loads it.
 */
ROWCAST_API rowcast_status rowcast_live_open(const rowcast_schema *schema, const char *path,
                                             const rowcast_options *options, rowcast_live **live,
                                             rowcast_report **report);

/**
 * Stops the watcher. Versions that are still held stay valid. From a listener, it takes effect
 * once that returns. NULL is fine.
 */
ROWCAST_API void rowcast_live_close(rowcast_live *live);

/** The current version, which stays whole until it is released. It takes no lock. */
ROWCAST_API const rowcast_db *rowcast_live_acquire(rowcast_live *live);

/** The last holder of an old version frees it. `live` may be closed already. */
ROWCAST_API void rowcast_live_release(rowcast_live *live, const rowcast_db *db);

/*
 * These three take in every file that has changed, and publish and run the listeners before they
 * return. After a fault, the old version and its packages stay. A listener cannot call them.
 */

/** Also asks a SQL server for its tables again. The others ask only if one is lacking. */
ROWCAST_API rowcast_status rowcast_live_reload(rowcast_live *live, rowcast_report **report);

/** Lays a package over all others. ROWCAST_ERROR_ARGUMENT if it is mounted already. */
ROWCAST_API rowcast_status rowcast_live_mount(rowcast_live *live, const char *package,
                                              rowcast_report **report);

/** Takes off any package, one of the options too. ROWCAST_ERROR_ARGUMENT if it is not mounted. */
ROWCAST_API rowcast_status rowcast_live_unmount(rowcast_live *live, const char *package,
                                                rowcast_report **report);

/** Starts a thread that loads a new version once files have changed and their writes settled. */
ROWCAST_API rowcast_status rowcast_live_watch(rowcast_live *live);

/**
 * Publishes what the watcher has loaded, or its faults, and runs the listeners. Returns whether
 * there was either. It never waits for a load.
 */
ROWCAST_API bool rowcast_live_poll(rowcast_live *live);

/** Sleeps until a poll has something to do, or for `milliseconds` at most. Says which. */
ROWCAST_API bool rowcast_live_wait(rowcast_live *live, unsigned milliseconds);

/* Listeners -------------------------------------------------------------------------------- */

typedef enum rowcast_live_cause {
    ROWCAST_LIVE_RELOAD,
    ROWCAST_LIVE_MOUNT,
    ROWCAST_LIVE_UNMOUNT
} rowcast_live_cause;

typedef struct rowcast_record_change {
    const rowcast_key *key; /**< A part for each of the key's fields. NULL if there is no key. */
    const void *old_record; /**< NULL if it was added. */
    const void *new_record; /**< NULL if it was removed. */
} rowcast_record_change;

/** In source order. */
typedef struct rowcast_record_changes {
    const rowcast_record_change *items;
    size_t count;
} rowcast_record_changes;

/** What a listener hears. It lasts for the call; rowcast_retain keeps either db for longer. */
typedef struct rowcast_live_change {
    rowcast_live *live;
    const char *name; /**< What was listened to. */
    rowcast_live_cause cause;
    const char *package;          /**< For a mount or unmount. */
    rowcast_status status;        /**< Unless it is ROWCAST_OK, nothing has changed. */
    const rowcast_report *report; /**< The errors and warnings. Never NULL. */
    const rowcast_db *old_db;
    const rowcast_db *new_db; /**< Already current. NULL after a failure. */

    /* For a table. Refs are compared by key. */
    rowcast_record_changes added;
    rowcast_record_changes changed;
    rowcast_record_changes removed;

    /* For a path in the index tree. NULL where there is no such node. */
    const cJSON *old_node;
    const cJSON *new_node;
} rowcast_live_change;

typedef void rowcast_live_listener(const rowcast_live_change *change, void *user);

/**
 * Listens to the table `name`; or else, or if it starts with `/`, to that path in the index tree.
 * The listener hears when that has changed, and of every failure. With a NULL `name` it hears of
 * every version. Higher priorities hear first, and equal ones in the order of these calls. An
 * unmount goes in reverse.
 */
ROWCAST_API rowcast_status rowcast_live_listen(rowcast_live *live, const char *name, int priority,
                                               rowcast_live_listener *listener, void *user);

/**
 * Undoes one rowcast_live_listen with these arguments. A listener may call it. On another thread
 * it waits for the change under way, so that `user` can then be freed.
 */
ROWCAST_API rowcast_status rowcast_live_unlisten(rowcast_live *live, const char *name,
                                                 rowcast_live_listener *listener, void *user);

#ifdef __cplusplus
}
#endif

#endif

/* Folders that are listed once, however many searches look into them. */
#ifndef RC_BASE_LISTING_H
#define RC_BASE_LISTING_H

#include "base/dict.h"
#include "base/files.h"

/** The end of an entry's name, from any byte on. */
typedef struct rc_tail {
    const char *text;
    const rc_entry *entry;
} rc_tail;

typedef struct rc_tails {
    const rc_tail *items;
    size_t count;
} rc_tails;

typedef struct rc_listing {
    rowcast_status status; /**< As from rc_files_list. */
    rc_entries entries;
    size_t searches;
    rc_tails tails; /**< All of them in byte order, once there have been many searches. */
} rc_listing;

/** Start from `{files, arena}`. For one thread at a time. */
typedef struct rc_listings {
    rc_files *files;
    rc_arena *arena;
    rc_dict by_path;
} rc_listings;

/** NULL if memory runs out. */
rc_listing *rc_listing_of(rc_listings *listings, const char *folder);

/** The folder's listing if it has been made already, or NULL. */
static inline const rc_listing *rc_listing_known(const rc_listings *listings, const char *folder)
{
    return rc_dict_get(&listings->by_path, rc_text_of(folder));
}

/** The entry with exactly this name, or NULL. */
const rc_entry *rc_listing_find(const rc_listing *listing, rc_text name);

/** Counts a search of the entries, and sorts `tails` when that pays. False if memory runs out. */
bool rc_listing_prepare(rc_listing *listing, rc_arena *arena);

/** Once there are `tails`: one for each place where a name holds `part`. */
rc_tails rc_listing_holders(const rc_listing *listing, rc_text part);

#endif

/* What a journal holds, for the files that write, check and store it. */
#ifndef RC_BASE_JOURNAL_STATE_H
#define RC_BASE_JOURNAL_STATE_H

#include "base/dict.h"
#include "base/journal.h"
#include "base/platform.h"

/** No range is longer, so that a check stays in the cache. */
#define RC_JOURNAL_RANGE ((size_t)256 << 10)

typedef struct rc_journal_range {
    uint64_t offset;
    uint64_t size;
    uint64_t checksum;
} rc_journal_range;

/** What one look at a path saw. */
typedef struct rc_sight {
    uint64_t status;
    uint64_t summary; /**< A file's size, or a checksum of a listing or of a database's state. */
} rc_sight;

typedef struct rc_witness {
    rc_journal_entry entry;
    rc_journal *journal;
    bool listed;   /**< It is among the journal's entries. */
    bool seen;     /**< `sight` is set. */
    bool doubtful; /**< Two looks disagreed, or one failed. */
    rc_sight sight;
    uint64_t stamp;     /**< From before the file was read, or 0. */
    uint64_t new_stamp; /**< From the start of a check, or 0. */
    rc_buffer ranges;   /**< Of rc_journal_range. */
} rc_witness;

struct rc_journal {
    rc_heap *heap;
    pthread_mutex_t lock;
    rc_arena arena;
    rc_dict paths[RC_JOURNAL_KINDS]; /**< To witnesses, forgotten ones too. */
    rc_buffer entries;               /**< Pointers to witnesses. */
    bool incomplete;                 /**< Memory ran out. */
    bool by_chance;
};

static inline rc_witness *rc_witness_at(const rc_journal *journal, size_t index)
{
    return ((rc_witness **)journal->entries.data)[index];
}

/** The witness of a path, which is added if it is new. NULL if memory runs out. */
rc_witness *rc_journal_witness(rc_journal *journal, rc_journal_kind kind, rc_text path);

/** Sorts the ranges, and drops repeats. Returns how many are left. */
size_t rc_witness_tidy(rc_witness *witness);

rc_sight rc_sight_of_listing(rowcast_status status, rc_entries entries);

/** Its status is ROWCAST_ERROR_IO if it cannot be relied on. */
rc_sight rc_sight_of_database(const char *path);

#endif

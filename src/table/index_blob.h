/* The bytes of one index, as docs/index-format.md describes them. Snapshots store them. */
#ifndef RC_TABLE_INDEX_BLOB_H
#define RC_TABLE_INDEX_BLOB_H

#include <stdatomic.h>

#include "table/key_mix.h"
#include "table/keys.h"

typedef enum rc_map_kind { RC_MAP_RUN, RC_MAP_DIRECT, RC_MAP_PAGED, RC_MAP_HASHED } rc_map_kind;

typedef struct rc_blob_header {
    uint32_t magic;
    uint16_t kind; /**< An rc_map_kind. */
    uint16_t shift;
    uint32_t count; /**< The map gives numbers below this: rows, or the groups of an `@index`. */
    uint32_t page_count;
    uint32_t slot_count;
    uint32_t spelling_count;
    uint32_t word_count; /**< Of each group. 0 for a key or `@unique`. */
    uint32_t position_count;
    uint64_t first;
    uint64_t seeds[2];
    uint64_t unused;
} rc_blob_header;

/* The slots of a hashed map are its cells. A key lies in one of RC_REACH from its home on. */
#define RC_REACH 64
#define RC_EMPTY_CELL UINT32_MAX
#define RC_VACATED_CELL (UINT32_MAX - 1)

/** Where the sections of a blob lie; NULL if they are empty. Only its builder writes to them. */
typedef struct rc_sections {
    rc_blob_header *header;
    rc_spelling *spellings; /**< By number, so that few string keys need no look at the rows. */
    uint64_t *words;        /**< Each group's rc_key_word for every part. */
    rowcast_key_page *pages;
    uint32_t *slots;
    uint32_t *starts;
    uint32_t *heads; /**< Each group's first row, if the map is hashed. */
    uint32_t *positions;
    size_t size;
} rc_sections;

/** Counted, so that tables with the same keys can share it. */
typedef struct rc_blob {
    atomic_size_t holders;
    rc_buffer memory;
    rc_sections sections;
    bool is_amended; /**< From an earlier version's, so its bytes are not those of a new build. */
    size_t strays;   /**< How many keys came or went since it was last built. */
} rc_blob;

/** A blob with this header and sections that are not cleared, or NULL. */
rc_blob *rc_blob_new(rc_heap *heap, const rc_blob_header *header);
rc_blob *rc_blob_retain(rc_blob *blob);
void rc_blob_drop(rc_blob *blob);

/** Finds the sections of untrusted bytes. False unless every query of `keys` is safe in them. */
bool rc_blob_check(rc_text bytes, const rc_keys *keys, bool ordered, rc_sections *sections);

#endif

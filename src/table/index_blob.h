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
    uint32_t bucket_count;
    uint32_t spelling_count;
    uint32_t word_count; /**< Of each group. 0 for a key or `@unique`. */
    uint32_t head_count;
    uint32_t position_count;
    uint64_t first;
    uint64_t seeds[2];
} rc_blob_header;

#define RC_BUCKET_SLOTS 12

/** One cache line of a hashed map. */
typedef struct rc_bucket {
    uint8_t tags[RC_BUCKET_SLOTS]; /**< A byte of each key's hash. */
    uint8_t used;
    uint8_t reach; /**< How many buckets after this one may hold keys that belong here. */
    uint8_t unused[2];
    uint32_t numbers[RC_BUCKET_SLOTS]; /**< RC_NO_NUMBER where not used. */
} rc_bucket;

/** Where the sections of a blob lie. Only its builder writes to them. */
typedef struct rc_sections {
    rc_blob_header *header;
    rc_bucket *buckets;
    rc_spelling *spellings; /**< By number, so that few string keys need no look at the rows. */
    uint64_t *words;        /**< Each group's rc_key_word for every part. */
    rowcast_key_page *pages;
    uint32_t *slots;
    uint32_t *starts;
    uint32_t *heads; /**< Each group's first row, unless the key is a single integer. */
    uint32_t *positions;
    size_t size;
} rc_sections;

/** Counted, so that tables with the same keys can share it. */
typedef struct rc_blob {
    atomic_size_t holders;
    rc_buffer memory;
    rc_sections sections;
    size_t strays; /**< If it is an amended map: the rows that came, went or moved since a build. */
} rc_blob;

/** A blob with this header and sections that are not cleared, or NULL. */
rc_blob *rc_blob_new(rc_heap *heap, const rc_blob_header *header);
rc_blob *rc_blob_retain(rc_blob *blob);
void rc_blob_drop(rc_blob *blob);

/** Finds the sections of untrusted bytes. False unless every query of `keys` is safe in them. */
bool rc_blob_check(rc_text bytes, const rc_keys *keys, bool ordered, rc_sections *sections);

#endif

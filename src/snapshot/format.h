/* The bytes of a snapshot, as docs/snapshots.md lays them out. A format never changes. */
#ifndef RC_SNAPSHOT_FORMAT_H
#define RC_SNAPSHOT_FORMAT_H

#include <stddef.h>
#include <stdint.h>

#define RC_SNAPSHOT_MAGIC "\x89RCS\r\n\x1A\n"
#define RC_SNAPSHOT_VERSION 2

/** The body has a checksum for each block of this size, counted from the start of the file. */
#define RC_SNAPSHOT_BLOCK ((size_t)128 << 10)

/** Pools and sections start at multiples of this. */
#define RC_SNAPSHOT_ALIGNMENT 8

/** How many pointers may lie between a record and a value. */
#define RC_SNAPSHOT_DEPTH 256

typedef struct rc_snapshot_header {
    char magic[8];
    uint32_t version;
    uint8_t pointer_size;
    uint8_t wide_alignment;
    uint16_t unused;
    uint64_t file_size;
    uint64_t body_end; /**< Where the sections start. */
    uint64_t address;  /**< A pointer is this plus an offset in the file. */
    uint64_t spare[2];
    uint64_t checksum; /**< Of the sections, seeded with that of the header up to here. */
} rc_snapshot_header;

/** A reader that does not know the section must refuse the file. */
#define RC_SECTION_REQUIRED 1U

typedef struct rc_section_header {
    char tag[4];
    uint32_t flags;
    uint64_t size; /**< Without this header, and without the padding after it. */
} rc_section_header;

#define RC_SECTION_CHECKSUMS "SUMS"
#define RC_SECTION_SCHEMA "SCHM"
#define RC_SECTION_POOLS "POOL"
#define RC_SECTION_INDEXES "INDX"
#define RC_SECTION_TREE "TREE"
#define RC_SECTION_VARIANT "VRNT"

/** The parent of a table's rows. */
#define RC_NO_PARENT UINT32_MAX

/** An array in the body: a table's rows, or all that one site of another pool points to. */
typedef struct rc_pool_entry {
    uint32_t parent;
    uint32_t site;
    uint64_t offset;
    uint64_t count;
    uint64_t stride; /**< 0 for a table that is left out. */
} rc_pool_entry;

/** Where an index lies in the body. */
typedef struct rc_index_entry {
    uint64_t offset;
    uint64_t size;
} rc_index_entry;

_Static_assert(sizeof(rc_snapshot_header) == 64 && sizeof(rc_section_header) == 16 &&
                   sizeof(rc_pool_entry) == 32 && sizeof(rc_index_entry) == 16,
               "the format fixes these sizes");

#endif

/*
 * A snapshot's pools, matched with a schema.
 *
 * They form a tree under each table's rows, and each has one type. So verifying never follows a
 * pointer, and no bytes can be taken for two types or lead back to themselves.
 */
#ifndef RC_SNAPSHOT_POOLS_H
#define RC_SNAPSHOT_POOLS_H

#include "snapshot/format.h"
#include "snapshot/sites.h"

typedef struct rc_pool {
    size_t offset;
    size_t count;
    size_t stride;
    uint32_t site; /**< Its number in its parent's type. */
    uint16_t depth;
    bool is_text;
    const rc_sites *sites;          /**< NULL if it is empty. */
    const struct rc_pool *children; /**< By `site`. */
    size_t child_count;
} rc_pool;

typedef struct rc_pools {
    rc_site_finder finder;
    rc_pool *items; /**< By offset. The first are the tables' rows. */
    size_t count;
} rc_pools;

/**
 * Checks the section that lists the pools. The caller sets `finder` before, and frees it after.
 * ROWCAST_ERROR_DATA if they do not suit the schema, overlap, or lie outside the body.
 */
rowcast_status rc_pools_read(rc_pools *pools, const rowcast_schema *schema, rc_text section,
                             size_t body_end);

static inline size_t rc_pool_end(const rc_pool *pool)
{
    return pool->offset + pool->count * pool->stride;
}

typedef struct rc_verification {
    const rc_pools *pools;
    char *bytes;      /**< The start of the file. */
    size_t size;      /**< Up to the body's end. */
    uint64_t address; /**< What its pointers count from. */
    uint64_t shift;   /**< Is added to each pointer. With 0, nothing is written. */
    unsigned threads;
    /** Makes a block ready, on the thread that then verifies it while it is cached. Or NULL. */
    rowcast_status (*fetch)(void *context, size_t block);
    void *context;
} rc_verification;

/** Verifies the elements of all pools, and moves their pointers. ROWCAST_ERROR_DATA if it fails. */
rowcast_status rc_pools_verify(const rc_verification *job);

#endif

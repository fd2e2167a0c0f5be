/* Verifying the elements of pools, and moving their pointers on the way. */
#ifndef RC_SNAPSHOT_VERIFY_H
#define RC_SNAPSHOT_VERIFY_H

#include <pthread.h>

#include "snapshot/pools.h"

typedef struct rc_verifier {
    const rc_pools *pools;
    char *bytes;      /**< The start of the file. */
    uint64_t address; /**< What its pointers count from. */
    uint64_t shift;   /**< Is added to each pointer. With 0, nothing is written. */
    pthread_mutex_t lock;
    rc_buffer claims; /**< What the pieces of pools have pointed to. */
} rc_verifier;

void rc_verifier_start(rc_verifier *verifier, const rc_pools *pools, char *bytes, uint64_t address,
                       uint64_t shift);

/**
 * Verifies the elements that lie wholly in one block, and reads no other bytes. Threads may each
 * work on a different block.
 */
bool rc_verify_block(rc_verifier *verifier, size_t block);

/** Verifies what no block holds by itself, once each has passed. ROWCAST_ERROR_DATA if it fails. */
rowcast_status rc_verify_rest(rc_verifier *verifier);

void rc_verifier_stop(rc_verifier *verifier);

#endif

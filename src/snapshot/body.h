/* Laying a db's records and indexes out as a snapshot's body. */
#ifndef RC_SNAPSHOT_BODY_H
#define RC_SNAPSHOT_BODY_H

#include "table/db.h"

/** Start with the heap in each buffer, and end by freeing them. */
typedef struct rc_body {
    rc_buffer bytes;   /**< With room for the header. Pointers in it are offsets from its start. */
    rc_buffer pools;   /**< Of rc_pool_entry. */
    rc_buffer indexes; /**< Of rc_index_entry. */
} rc_body;

/** False if memory runs out. The bytes depend on the records' values alone. */
bool rc_body_write(rc_body *body, const rc_db *db);

#endif

/* Going through a table's rows in blocks, on several threads, and joining the results in order. */
#ifndef RC_WRITE_BLOCKS_H
#define RC_WRITE_BLOCKS_H

#include "write/writer.h"

/** Some rows to write. `writer` is its thread's own copy, and has no arena to take from. */
typedef struct rc_block {
    rc_writer *writer;
    size_t first;
    size_t end;
    rc_buffer *into;
} rc_block;

typedef void rc_block_fn(const void *context, rc_block block);

/**
 * Writes the rows from 0 to `count` to the writer's stream, after what `into` holds, or with no
 * stream to `into`. It stops early if either fails, and `errno` is then that of the stream's
 * failure. It also stops, with a fault, once the result is too large to be read as a source.
 */
void rc_write_blocks(rc_writer *writer, size_t count, rc_block_fn *write, const void *context,
                     rc_buffer *into);

/**
 * Starts to fetch the keys that some records refer to. The targets lie all over memory, and waiting
 * for each in turn can take longer than all other work on the records.
 */
void rc_prefetch_refs(const rowcast_type *type, rowcast_list records);

#endif

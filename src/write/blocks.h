/* Writing a table's rows in blocks, on several threads, and joining the blocks in order. */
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
 * Writes the rows from 0 to `count` to `output`, where they stay in the buffer if it has no stream.
 * It stops early if memory or the stream fails. `errno` is then that of the stream's failure.
 */
void rc_write_blocks(rc_writer *writer, size_t count, rc_block_fn *write, const void *context,
                     rc_output *output);

/** The same, to the end of a buffer. */
void rc_append_blocks(rc_writer *writer, size_t count, rc_block_fn *write, const void *context,
                      rc_buffer *into);

#endif

/* A file system made of the caller's buffers. */
#ifndef RC_BASE_FILES_MEMORY_H
#define RC_BASE_FILES_MEMORY_H

#include "base/text.h"

/** Start from `{.arena.heap = heap}`, and end by freeing the arena. */
typedef struct rc_memory_files {
    rc_arena arena;
    rowcast_buffer *buffers; /**< With plain names, in byte order. */
    size_t count;
} rc_memory_files;

/** Sets `hooks` to serve `buffers`, from any number of threads. False if memory runs out. */
bool rc_memory_files_start(rc_memory_files *files, const rowcast_buffer *buffers, size_t count,
                           rowcast_files *hooks);

#endif

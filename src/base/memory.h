/* Memory: the caller's allocator, arenas and growing buffers. Failure is NULL or false. */
#ifndef RC_BASE_MEMORY_H
#define RC_BASE_MEMORY_H

#include <rowcast/rowcast.h>
#include <stdarg.h>
#include <string.h>

#include "base/compiler.h"

/** A counted, locked copy of the caller's allocator. NULL is the C library's, and always valid. */
typedef struct rc_heap rc_heap;

/** Sets `*heap` to NULL if `allocator` is NULL. */
bool rc_heap_new(const rowcast_allocator *allocator, rc_heap **heap);
rc_heap *rc_heap_retain(rc_heap *heap);
void rc_heap_drop(rc_heap *heap);

void *rc_allocate(rc_heap *heap, size_t size);
void *rc_allocate_zeroed(rc_heap *heap, size_t count, size_t size);
void rc_release(rc_heap *heap, void *block);

/** Bytes that grow at the end. Start from `{.heap = heap}`. Large ones use huge pages. */
typedef struct rc_buffer {
    rc_heap *heap;
    char *data;
    size_t size;
    size_t capacity;
    bool failed; /**< Some growth failed, so the content is incomplete. */
} rc_buffer;

/** Makes room for `more` bytes after `size`. The data may move. */
bool rc_buffer_reserve(rc_buffer *buffer, size_t more);

/** Adds `size` bytes, not cleared, and returns them. */
static inline void *rc_buffer_extend(rc_buffer *buffer, size_t size)
{
    if (RC_UNLIKELY(size >= buffer->capacity - buffer->size) && !rc_buffer_reserve(buffer, size))
        return NULL;
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

static inline bool rc_buffer_append(rc_buffer *buffer, const void *data, size_t size)
{
    void *into = rc_buffer_extend(buffer, size);
    if (into && size)
        memcpy(into, data, size);
    return into != NULL;
}

bool rc_buffer_puts(rc_buffer *buffer, const char *text);
bool rc_buffer_printf(rc_buffer *buffer, const char *format, ...) RC_PRINTF(2, 3);
bool rc_buffer_vprintf(rc_buffer *buffer, const char *format, va_list arguments) RC_PRINTF(2, 0);

/** The content as a C string, valid until the buffer changes. "" if it is empty or has failed. */
const char *rc_buffer_text(rc_buffer *buffer);

/** Gives back the room that is not used. The data may move. */
void rc_buffer_trim(rc_buffer *buffer);
void rc_buffer_free(rc_buffer *buffer);

/**
 * Many small objects that are freed together. Start from `{.heap = heap}`.
 * Under AddressSanitizer each object is a block of its own, so that overruns are seen.
 */
typedef struct rc_arena {
    rc_heap *heap;
    char *next;
    size_t room;
    struct rc_block *blocks;
    size_t total;
} rc_arena;

/** Starts a block with room for at least `size` bytes. */
bool rc_arena_grow(rc_arena *arena, size_t size);

/** A hint that about `size` bytes will come, so that small blocks can be passed over. */
void rc_arena_expect(rc_arena *arena, uint64_t size);

/** `size` bytes, not cleared. `alignment` is a power of two, 16 at most. */
static inline void *rc_arena_take(rc_arena *arena, size_t size, size_t alignment)
{
    size_t gap = (0 - (uintptr_t)arena->next) & (alignment - 1);
    if (RC_UNLIKELY(size >= arena->room || gap >= arena->room - size)) {
        if (!rc_arena_grow(arena, size))
            return NULL;
        gap = 0;
    }
    char *object = arena->next + gap;
    arena->next = object + size;
    arena->room -= gap + size;
    return object;
}

/** `count` cleared objects, aligned for any of our types. */
void *rc_arena_zeroed(rc_arena *arena, size_t count, size_t size);
#define RC_NEW(arena, type, count) ((type *)rc_arena_zeroed((arena), (count), sizeof(type)))

/** A copy of `length` bytes, with a NUL after them. */
static inline char *rc_arena_text(rc_arena *arena, const char *text, size_t length)
{
    char *copy = rc_arena_take(arena, length + 1, 1);
    if (copy) {
        memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *rc_arena_printf(rc_arena *arena, const char *format, ...) RC_PRINTF(2, 3);

/** Moves all that `other` holds into `arena`. They have the same heap. */
void rc_arena_adopt(rc_arena *arena, rc_arena *other);

/** Frees every object, and keeps the newest block for the next ones. */
void rc_arena_reset(rc_arena *arena);
void rc_arena_free(rc_arena *arena);

#endif

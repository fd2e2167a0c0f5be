/* The caller's allocator, arenas and growing buffers. */
#include "base/memory.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/platform.h"

/* tests/sweeps builds this file so that each object and each small append is an allocation. */
#ifndef RC_SWEEP
#define RC_SWEEP false
#endif

#if RC_SWEEP || defined(__SANITIZE_ADDRESS__)
#define EXACT_BLOCKS true
#elif defined(__has_feature)
#define EXACT_BLOCKS __has_feature(address_sanitizer)
#else
#define EXACT_BLOCKS false
#endif

/* Touching fresh small pages costs as much as parsing, but a huge page that is mostly empty wastes
   memory. From this size on, the waste is small beside the whole. */
#define LARGE (2 * RC_OS_PAGES)

struct rc_heap {
    rowcast_allocator hooks;
    pthread_mutex_t lock;
    atomic_size_t holders;
};

struct rc_block {
    _Alignas(16) struct rc_block *previous;
    size_t size;
};

bool rc_heap_new(const rowcast_allocator *allocator, rc_heap **heap)
{
    *heap = allocator ? allocator->allocate(allocator->user, sizeof **heap) : NULL;
    if (!*heap)
        return !allocator;
    (*heap)->hooks = *allocator;
    pthread_mutex_init(&(*heap)->lock, NULL);
    atomic_init(&(*heap)->holders, 1);
    return true;
}

rc_heap *rc_heap_retain(rc_heap *heap)
{
    if (heap)
        atomic_fetch_add(&heap->holders, 1);
    return heap;
}

void rc_heap_drop(rc_heap *heap)
{
    if (!heap || atomic_fetch_sub(&heap->holders, 1) != 1)
        return;
    pthread_mutex_destroy(&heap->lock);
    heap->hooks.release(heap->hooks.user, heap);
}

static void *reallocate(rc_heap *heap, void *block, size_t size)
{
    size = RC_MAX(size, 1);
    if (!heap)
        return realloc(block, size);
    const rowcast_allocator *hooks = &heap->hooks;
    pthread_mutex_lock(&heap->lock);
    block =
        block ? hooks->reallocate(hooks->user, block, size) : hooks->allocate(hooks->user, size);
    pthread_mutex_unlock(&heap->lock);
    return block;
}

void *rc_allocate(rc_heap *heap, size_t size)
{
    return reallocate(heap, NULL, size);
}

void *rc_allocate_zeroed(rc_heap *heap, size_t count, size_t size)
{
    void *block = __builtin_mul_overflow(count, size, &size) ? NULL : rc_allocate(heap, size);
    return block ? memset(block, 0, size) : NULL;
}

void rc_release(rc_heap *heap, void *block)
{
    if (!heap) {
        free(block);
    } else if (block) {
        pthread_mutex_lock(&heap->lock);
        heap->hooks.release(heap->hooks.user, block);
        pthread_mutex_unlock(&heap->lock);
    }
}

/* Buffers ---------------------------------------------------------------------------------- */

static bool is_paged(const rc_heap *heap, size_t size, size_t threshold)
{
    return !heap && !EXACT_BLOCKS && size >= threshold;
}

static void release_data(const rc_buffer *buffer)
{
    if (is_paged(buffer->heap, buffer->capacity, LARGE))
        rc_os_pages(buffer->data, buffer->capacity, 0);
    else
        rc_release(buffer->heap, buffer->data);
}

static bool resize(rc_buffer *buffer, size_t capacity)
{
    bool paged = is_paged(buffer->heap, capacity, LARGE);
    bool in_place = paged == is_paged(buffer->heap, buffer->capacity, LARGE);
    char *old = in_place ? buffer->data : NULL;
    if (paged)
        capacity = rc_os_whole_pages(capacity);
    char *data = paged ? rc_os_pages(old, old ? buffer->capacity : 0, capacity)
                       : reallocate(buffer->heap, old, capacity);
    if (!data)
        return false;
    if (!in_place && buffer->data) {
        memcpy(data, buffer->data, buffer->size);
        release_data(buffer);
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

bool rc_buffer_reserve(rc_buffer *buffer, size_t more)
{
    /* One byte is always spare, for rc_buffer_text. */
    if (more < buffer->capacity - buffer->size)
        return true;
    size_t usual = RC_SWEEP && buffer->size < 4096 ? 0 : RC_MAX(2 * buffer->size, 128);
    if (more < SIZE_MAX / 2 - buffer->size &&
        resize(buffer, RC_MAX(buffer->size + more + 1, usual)))
        return true;
    buffer->failed = true;
    return false;
}

bool rc_buffer_puts(rc_buffer *buffer, const char *text)
{
    return rc_buffer_append(buffer, text, strlen(text));
}

bool rc_buffer_vprintf(rc_buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *into = rc_buffer_extend(buffer, (size_t)length);
    return into && vsnprintf(into, (size_t)length + 1, format, arguments) == length;
}

bool rc_buffer_printf(rc_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool written = rc_buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
    return written;
}

const char *rc_buffer_text(rc_buffer *buffer)
{
    if (!buffer->data || buffer->failed)
        return "";
    buffer->data[buffer->size] = '\0';
    return buffer->data;
}

void rc_buffer_trim(rc_buffer *buffer)
{
    if (buffer->capacity > buffer->size + 1)
        resize(buffer, buffer->size + 1);
}

void rc_buffer_free(rc_buffer *buffer)
{
    release_data(buffer);
    *buffer = (rc_buffer){.heap = buffer->heap};
}

/* Arenas ----------------------------------------------------------------------------------- */

static void use_block(rc_arena *arena, struct rc_block *block)
{
    arena->next = (char *)(block + 1);
    arena->room = block->size - sizeof *block;
}

bool rc_arena_grow(rc_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return false;
    size += sizeof(struct rc_block);
    if (!EXACT_BLOCKS) {
        size_t usual = arena->total >= LARGE ? RC_MAX(arena->total / 4, RC_OS_PAGES)
                                             : RC_MAX(arena->total / 2, 2048);
        size = RC_MAX(size, usual);
    }
    bool paged = is_paged(arena->heap, size, RC_OS_PAGES);
    if (paged)
        size = rc_os_whole_pages(size);
    struct rc_block *block = paged ? rc_os_pages(NULL, 0, size) : rc_allocate(arena->heap, size);
    if (!block)
        return false;
    *block = (struct rc_block){arena->blocks, size};
    arena->blocks = block;
    arena->total += size;
    use_block(arena, block);
    return true;
}

void rc_arena_expect(rc_arena *arena, uint64_t size)
{
    if (size >= 2 * LARGE)
        arena->total = RC_MAX(arena->total, LARGE);
}

void *rc_arena_zeroed(rc_arena *arena, size_t count, size_t size)
{
    void *objects =
        __builtin_mul_overflow(count, size, &size) ? NULL : rc_arena_take(arena, size, 8);
    return objects ? memset(objects, 0, size) : NULL;
}

char *rc_arena_printf(rc_arena *arena, const char *format, ...)
{
    rc_buffer buffer = {.heap = arena->heap};
    va_list arguments;
    va_start(arguments, format);
    bool written = rc_buffer_vprintf(&buffer, format, arguments);
    va_end(arguments);
    char *text = written ? rc_arena_text(arena, buffer.data, buffer.size) : NULL;
    rc_buffer_free(&buffer);
    return text;
}

void rc_arena_adopt(rc_arena *arena, rc_arena *other)
{
    if (!other->blocks)
        return;
    struct rc_block *oldest = other->blocks;
    while (oldest->previous)
        oldest = oldest->previous;
    oldest->previous = arena->blocks;
    other->total += arena->total;
    *arena = *other;
    *other = (rc_arena){.heap = other->heap};
}

static void release_blocks(rc_heap *heap, struct rc_block *block)
{
    while (block) {
        struct rc_block *previous = block->previous;
        if (is_paged(heap, block->size, RC_OS_PAGES))
            rc_os_pages(block, block->size, 0);
        else
            rc_release(heap, block);
        block = previous;
    }
}

void rc_arena_reset(rc_arena *arena)
{
    if (EXACT_BLOCKS) {
        rc_arena_free(arena);
    } else if (arena->blocks) {
        struct rc_block *newest = arena->blocks;
        release_blocks(arena->heap, newest->previous);
        newest->previous = NULL;
        /* Remembering some of the total makes the next block large enough to be the only one. */
        arena->total = 4 * newest->size < LARGE ? 4 * newest->size : newest->size;
        use_block(arena, newest);
    }
}

void rc_arena_free(rc_arena *arena)
{
    release_blocks(arena->heap, arena->blocks);
    *arena = (rc_arena){.heap = arena->heap};
}

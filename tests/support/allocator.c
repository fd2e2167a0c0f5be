/* An allocator that counts, and fails one chosen call. */
#include <malloc.h>
#include <stdlib.h>

#include "support/support.h"

static void *reallocate(void *user, void *block, size_t size)
{
    test_allocator *allocator = user;
    if (++allocator->calls == allocator->fail_at) {
        allocator->failed = true;
        return NULL;
    }
    size_t old_size = malloc_usable_size(block);
    void *moved = realloc(block, size ? size : 1);
    if (!moved)
        return NULL;
    allocator->bytes += malloc_usable_size(moved) - old_size;
    if (allocator->bytes > allocator->peak_bytes)
        allocator->peak_bytes = allocator->bytes;
    return moved;
}

static void *allocate(void *user, size_t size)
{
    test_allocator *allocator = user;
    void *block = reallocate(user, NULL, size);
    allocator->blocks += block != NULL;
    return block;
}

static void release(void *user, void *block)
{
    test_allocator *allocator = user;
    if (!block)
        ck_abort_msg("the allocator was asked to release NULL");
    allocator->blocks--;
    allocator->bytes -= malloc_usable_size(block);
    free(block);
}

void test_allocator_init(test_allocator *allocator, size_t fail_at)
{
    *allocator =
        (test_allocator){.hooks = {allocate, reallocate, release, allocator}, .fail_at = fail_at};
}

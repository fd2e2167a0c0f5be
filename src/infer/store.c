/* Allocating for inference. */
#include "infer/store.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/loose.h"

_Noreturn void rc_end_for_lack_of_memory(void)
{
    (void)fputs("rowcast: error: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

void rc_store_free(rc_store *store)
{
    rc_files_free(store->listings.files);
    rc_buffer_free(&store->tape);
    for (size_t i = 0; i < store->finished_tapes.count; i++)
        rc_buffer_free(&store->finished_tapes.items[i]);
    rc_arena_free(&store->arena);
}

void *rc_store_grow(rc_store *store, void *items, size_t count, size_t size)
{
    /* A list is full when its count is a power of two. */
    if (count & (count - 1))
        return items;
    void *larger = rc_needed(rc_arena_zeroed(&store->arena, count ? 2 * count : 1, size));
    return count ? memcpy(larger, items, count * size) : larger;
}

rc_text rc_store_take(rc_store *store, rc_buffer *text)
{
    rc_text whole = {rc_buffer_text(text), text->size};
    rc_require_memory(!text->failed);
    whole = rc_store_text(store, whole);
    rc_buffer_free(text);
    return whole;
}

rc_text rc_store_fold(rc_store *store, rc_text name)
{
    char *folded = RC_MAKE(store, char, name.length + 1);
    size_t length = rc_name_fold(name, folded);
    return length ? (rc_text){folded, length} : name;
}

void *rc_store_filed(rc_store *store, rc_dict *dict, rc_text key, size_t size)
{
    rc_dict_entry *entry = rc_needed(rc_dict_put(dict, &store->arena, key));
    if (!entry->value)
        entry->value = RC_MAKE(store, char, size);
    return entry->value;
}

bool rc_store_add(rc_store *store, rc_dict *set, rc_text key)
{
    return !rc_dict_get(set, key) && rc_store_filed(store, set, key, 1);
}

/* Open addressing with linear probing. */
#include "base/dict.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/** The table's own address seeds the hash, so that names cannot be chosen to collide. */
static uint64_t hash_of(const rc_dict *dict, rc_text key)
{
    return XXH3_64bits_withSeed(key.data, key.length, (uintptr_t)dict->entries);
}

static rc_dict_entry *probe(const rc_dict *dict, rc_text key, uint64_t hash)
{
    for (size_t i = (size_t)hash;; i++) {
        rc_dict_entry *entry = &dict->entries[i & (dict->capacity - 1)];
        if (!entry->key.data || (entry->hash == hash && rc_text_equal(entry->key, key)))
            return entry;
    }
}

void *rc_dict_get(const rc_dict *dict, rc_text key)
{
    return dict->count ? probe(dict, key, hash_of(dict, key))->value : NULL;
}

static bool grow(rc_dict *dict, rc_arena *arena)
{
    rc_dict grown = {.capacity = RC_MAX(4 * dict->capacity, 16), .count = dict->count};
    grown.entries = RC_NEW(arena, rc_dict_entry, grown.capacity);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < dict->capacity; i++) {
        rc_dict_entry entry = dict->entries[i];
        if (entry.key.data) {
            entry.hash = hash_of(&grown, entry.key);
            *probe(&grown, entry.key, entry.hash) = entry;
        }
    }
    *dict = grown;
    return true;
}

rc_dict_entry *rc_dict_put(rc_dict *dict, rc_arena *arena, rc_text key)
{
    if (2 * dict->count >= dict->capacity && !grow(dict, arena))
        return NULL;
    uint64_t hash = hash_of(dict, key);
    rc_dict_entry *entry = probe(dict, key, hash);
    if (entry->key.data)
        return entry;
    key.data = rc_arena_text(arena, key.data, key.length);
    if (!key.data)
        return NULL;
    *entry = (rc_dict_entry){key, hash, NULL};
    dict->count++;
    return entry;
}

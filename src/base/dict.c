/* Adding to a dict. */
#include "base/dict.h"

static bool grow(rc_dict *dict, rc_arena *arena)
{
    size_t capacity = dict->capacity * (dict->capacity < 4096 ? 4 : 2);
    rc_dict grown = {.capacity = RC_MAX(capacity, 16), .count = dict->count};
    grown.entries = RC_NEW(arena, rc_dict_entry, grown.capacity);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < dict->capacity; i++)
        if (dict->entries[i].key.data)
            *rc_dict_probe(&grown, dict->entries[i].key) = dict->entries[i];
    *dict = grown;
    return true;
}

rc_dict_entry *rc_dict_put(rc_dict *dict, rc_arena *arena, rc_text key)
{
    if (2 * dict->count >= dict->capacity && !grow(dict, arena))
        return NULL;
    rc_dict_entry *entry = rc_dict_probe(dict, key);
    if (entry->key.data)
        return entry;
    key.data = rc_arena_text(arena, key.data, key.length);
    if (!key.data)
        return NULL;
    *entry = (rc_dict_entry){rc_dict_ends_of(key), key, NULL};
    dict->count++;
    return entry;
}

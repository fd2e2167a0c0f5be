/* Lookups in a hashed key map, with a short way for each common shape of key. */
#include "table/key_probe.h"

static RC_NEVER_INLINE size_t find_any(const rowcast_table *table, const rc_hashed *hashed,
                                       probe sought)
{
    uint64_t hash;
    if (!hash_probe(hashed, RC_KEY_ANY, &sought, &hash))
        return RC_NO_NUMBER;
    return search(table, hashed, RC_KEY_ANY, sought, hash);
}

/** The whole search for a key of one part. A word has no head, so only its own shape finds it. */
static RC_NEVER_INLINE size_t find_one_part(const rowcast_table *table, const rc_hashed *hashed,
                                            rowcast_key key)
{
    probe sought = {.key = &key};
    if (hashed->shape != RC_KEY_WORD)
        return find_any(table, hashed, sought);
    uint64_t hash;
    hash_probe(hashed, RC_KEY_WORD, &sought, &hash);
    return search(table, hashed, RC_KEY_WORD, sought, hash);
}

/** Settles nearly every lookup by its first candidate, with no loop to set up. */
RC_ALWAYS_INLINE size_t find(const rowcast_table *table, const rc_hashed *hashed,
                             rc_key_shape shape, rowcast_key key)
{
    probe sought = {.key = &key};
    uint64_t hash;
    if (!hash_probe(hashed, shape, &sought, &hash))
        return RC_NO_NUMBER;
    const rc_bucket *bucket = &hashed->buckets[home_of(hashed, hash)];
    uint32_t slots = candidates(bucket, hash);
    if (RC_LIKELY(slots)) {
        size_t number = bucket->numbers[(unsigned)__builtin_ctz(slots)];
        if (RC_LIKELY(number < hashed->count && has_key(table, hashed, shape, number, sought)))
            return number;
    } else if (!bucket->reach) {
        return RC_NO_NUMBER;
    }
    return find_one_part(table, hashed, key);
}

static RC_NEVER_INLINE size_t find_integer_in_rows(const rowcast_table *table,
                                                   const rc_hashed *hashed, rowcast_key key)
{
    return find(table, hashed, RC_KEY_INTEGER, key);
}

static RC_NEVER_INLINE size_t find_string(const rowcast_table *table, const rc_hashed *hashed,
                                          rowcast_key key)
{
    return find(table, hashed, RC_KEY_STRING, key);
}

/** Since the tag tells lengths apart, the same spelling under the same tag is the same string. */
RC_ALWAYS_INLINE size_t find_spelled(const rowcast_table *table, const rc_hashed *hashed,
                                     rowcast_key key)
{
    if (!key.text)
        return RC_NO_NUMBER;
    size_t length = strlen(key.text);
    if (RC_LIKELY(length <= RC_SPELLED_LENGTH)) {
        rc_spelling text = rc_spelling_of(key.text, length);
        uint64_t hash = rc_mix_spelling(hashed->seeds[1], hashed->seeds[0], &text, length);
        const rc_bucket *bucket = &hashed->buckets[home_of(hashed, hash)];
        uint32_t slots = candidates(bucket, hash);
        if (RC_LIKELY(slots)) {
            size_t number = bucket->numbers[(unsigned)__builtin_ctz(slots)];
            if (RC_LIKELY(number < hashed->count &&
                          rc_spelling_equal(&hashed->spellings[number], &text)))
                return number;
        } else if (!bucket->reach) {
            return RC_NO_NUMBER;
        }
    }
    return find_string(table, hashed, key);
}

static RC_NEVER_INLINE size_t find_spelled_number(const rowcast_table *table,
                                                  const rc_hashed *hashed, rowcast_key key)
{
    return find_spelled(table, hashed, key);
}

size_t rowcast_hashed_find_int(const rowcast_table *table, const rc_hashed *hashed, int64_t key)
{
    const rowcast_key part = {.integer = key};
    return hashed->shape == RC_KEY_INTEGER ? find_integer_in_rows(table, hashed, part)
                                           : RC_NO_NUMBER;
}

size_t rowcast_hashed_find(const rowcast_table *table, const rc_hashed *hashed,
                           const rowcast_key *key)
{
    const rowcast_key first = *key;
    if (RC_LIKELY(hashed->shape == RC_KEY_WORD))
        return find(table, hashed, RC_KEY_WORD, first);
    if (hashed->shape == RC_KEY_SPELLED)
        return find_spelled_number(table, hashed, first);
    if (hashed->shape == RC_KEY_STRING)
        return find_string(table, hashed, first);
    if (hashed->shape == RC_KEY_INTEGER)
        return find_integer_in_rows(table, hashed, first);
    return find_any(table, hashed, (probe){.key = key});
}

size_t rc_hashed_find_like(const rowcast_table *table, const rc_hashed *hashed, const void *record)
{
    return find_any(table, hashed, (probe){.record = record});
}

/* These two give the row themselves. One more call makes a lookup up to a fifth slower. */

static RC_NEVER_INLINE const void *find_spelled_row(const rowcast_table *table, rowcast_key key)
{
    return rowcast_table_at(table, find_spelled(table, table->key.hashed, key));
}

static RC_NEVER_INLINE const void *find_string_row(const rowcast_table *table, rowcast_key key)
{
    return rowcast_table_at(table, find(table, table->key.hashed, RC_KEY_STRING, key));
}

const void *rowcast_table_find_string(const rowcast_table *table, const char *key)
{
    const rc_hashed *hashed = table->key.hashed;
    const rowcast_key part = {.text = key};
    if (RC_LIKELY(hashed && hashed->shape == RC_KEY_SPELLED))
        return find_spelled_row(table, part);
    if (hashed && hashed->shape == RC_KEY_STRING)
        return find_string_row(table, part);
    bool is_string = hashed && hashed->part_count == 1 && hashed->part.kind == ROWCAST_STRING;
    return is_string ? rowcast_table_at(table, find_one_part(table, hashed, part)) : NULL;
}

rc_hashed rc_hashed_of(const rc_sections *sections, const rc_keys *keys)
{
    const rc_blob_header *header = sections->header;
    rc_hashed hashed = {.buckets = sections->buckets,
                        .seeds = {header->seeds[0], header->seeds[1]},
                        .bucket_count = header->bucket_count,
                        .count = header->count,
                        .shape = RC_KEY_ANY,
                        .heads = header->word_count && header->head_count ? sections->heads : NULL,
                        .spellings = sections->spellings,
                        .words = sections->words,
                        .part = keys->parts[0],
                        .parts = keys->parts,
                        .part_count = keys->part_count};
    if (rc_keys_are_integers(keys)) {
        hashed.shape = header->word_count ? RC_KEY_WORD : RC_KEY_INTEGER;
        hashed.word_of_zero = rc_key_word(hashed.part.kind, (rowcast_key){.integer = 0});
    } else if (rc_keys_are_strings(keys)) {
        hashed.shape = header->spelling_count >= header->count ? RC_KEY_SPELLED : RC_KEY_STRING;
    }
    return hashed;
}

/*
 * Searching a hashed key map: open addressing over buckets of one cache line, whose tags are
 * compared all at once. Only key_hash.c and key_hash_build.c include this.
 */
#ifndef RC_TABLE_KEY_PROBE_H
#define RC_TABLE_KEY_PROBE_H

#include "base/vector.h"
#include "table/key_hash.h"

/** A key to look for: that of `record`, or else `key`. */
typedef struct probe {
    const rowcast_key *key;
    const void *record;
    size_t length; /**< Of its last string, once it is hashed. */
} probe;

/* These are inlined with a constant `shape`, which leaves only that shape's code. */

RC_ALWAYS_INLINE size_t part_count(const rc_hashed *hashed, rc_key_shape shape)
{
    return shape == RC_KEY_ANY ? hashed->part_count : 1;
}

RC_ALWAYS_INLINE rc_key_part part_at(const rc_hashed *hashed, rc_key_shape shape, size_t i)
{
    if (shape == RC_KEY_STRING)
        return (rc_key_part){hashed->part.offset, NULL, ROWCAST_STRING, true};
    return shape == RC_KEY_ANY ? hashed->parts[i] : hashed->part;
}

/** The kind that a part is hashed and compared as. The sign of integers makes no difference. */
RC_ALWAYS_INLINE rowcast_kind kind_of(const rc_key_part *part, rc_key_shape shape)
{
    bool is_integer =
        shape == RC_KEY_INTEGER || shape == RC_KEY_WORD || rc_is_integer_kind(part->kind);
    return is_integer ? ROWCAST_U64 : part->kind;
}

RC_ALWAYS_INLINE bool probe_load(probe sought, const rc_key_part *part, rowcast_kind kind, size_t i,
                                 rowcast_key *key)
{
    if (!sought.key)
        return rc_key_part_load(part, sought.record, key);
    *key = sought.key[i];
    return kind != ROWCAST_STRING || key->text;
}

/** False if a part is absent. */
RC_ALWAYS_INLINE bool hash_probe(const rc_hashed *hashed, rc_key_shape shape, probe *sought,
                                 uint64_t *hash)
{
    *hash = hashed->seeds[1];
    for (size_t i = 0; i < part_count(hashed, shape); i++) {
        rc_key_part part = part_at(hashed, shape, i);
        rowcast_kind kind = kind_of(&part, shape);
        rowcast_key key;
        if (!probe_load(*sought, &part, kind, i, &key))
            return false;
        if (kind == ROWCAST_STRING) {
            sought->length = strlen(key.text);
            *hash = rc_mix_text(*hash, hashed->seeds[0], key.text, sought->length);
        } else {
            *hash = rc_mix_word(*hash, hashed->seeds[0], rc_key_word(kind, key));
        }
    }
    return true;
}

/** Quicker than strcmp, whose test for the end of a page is often mispredicted. */
RC_ALWAYS_INLINE bool is_text(const char *own, const char *text, size_t length)
{
    return strlen(own) == length && memcmp(own, text, length) == 0;
}

RC_ALWAYS_INLINE bool has_key(const rowcast_table *table, const rc_hashed *hashed,
                              rc_key_shape shape, size_t number, probe sought)
{
    if (shape == RC_KEY_WORD)
        return hashed->words[number] == ((uint64_t)sought.key->integer ^ hashed->word_of_zero);
    size_t row = hashed->heads ? hashed->heads[number] : number;
    const char *record = (const char *)table->rows + row * table->stride;
    for (size_t i = 0; i < part_count(hashed, shape); i++) {
        rc_key_part part = part_at(hashed, shape, i);
        rowcast_kind kind = kind_of(&part, shape);
        rowcast_key a;
        rowcast_key b;
        if (!rc_key_part_load(&part, record, &a) || !probe_load(sought, &part, kind, i, &b))
            return false;
        size_t length =
            shape == RC_KEY_ANY && kind == ROWCAST_STRING ? strlen(b.text) : sought.length;
        if (kind == ROWCAST_STRING ? !is_text(a.text, b.text, length)
                                   : rc_key_word(kind, a) != rc_key_word(kind, b))
            return false;
    }
    return true;
}

RC_ALWAYS_INLINE size_t home_of(const rc_hashed *hashed, uint64_t hash)
{
    return (size_t)((hash >> 32) * hashed->bucket_count >> 32);
}

RC_ALWAYS_INLINE size_t bucket_after(const rc_hashed *hashed, size_t bucket)
{
    return bucket + 1 < hashed->bucket_count ? bucket + 1 : 0;
}

/** A bit for each slot with this hash's tag. */
RC_ALWAYS_INLINE uint32_t candidates(const rc_bucket *bucket, uint64_t hash)
{
    rc_vector tags = rc_vector_load((const char *)bucket);
    return rc_vector_mask(rc_vector_is(tags, (char)hash)) & ((1U << RC_BUCKET_SLOTS) - 1);
}

RC_ALWAYS_INLINE uint32_t search(const rowcast_table *table, const rc_hashed *hashed,
                                 rc_key_shape shape, probe sought, uint64_t hash)
{
    size_t at = home_of(hashed, hash);
    for (unsigned left = hashed->buckets[at].reach;; left--) {
        const rc_bucket *bucket = &hashed->buckets[at];
        for (uint32_t slots = candidates(bucket, hash); slots; slots &= slots - 1) {
            uint32_t number = bucket->numbers[__builtin_ctz(slots)];
            if (number < hashed->count && has_key(table, hashed, shape, number, sought))
                return number;
        }
        if (!left)
            return RC_NO_NUMBER;
        at = bucket_after(hashed, at);
    }
}

#endif

/* Reading the keys of an index out of records, and turning them into words that sort. */
#ifndef RC_TABLE_KEYS_H
#define RC_TABLE_KEYS_H

#include "record/value.h"

/** In place of a row or group. */
#define RC_NO_NUMBER UINT32_MAX

#define RC_TOP_BIT ((uint64_t)1 << 63)

/** One field of an index. */
typedef struct rc_key_part {
    size_t offset;
    const rowcast_type *type;
    rowcast_kind kind; /**< An integer kind, ROWCAST_F64 or ROWCAST_STRING. */
    bool plain;        /**< The field is just such an integer, or a string that may be NULL. */
} rc_key_part;

/** The keys of some records, numbered from 0. */
typedef struct rc_keys {
    const rc_key_part *parts;
    size_t part_count;
    const char *rows;
    size_t stride;
    size_t count;
    const uint32_t *picks; /**< The row of each number; NULL if it is the number itself. */
} rc_keys;

rc_key_part rc_key_part_of(const rowcast_field *field);

static inline const void *rc_keys_record(const rc_keys *keys, size_t number)
{
    return keys->rows + (keys->picks ? keys->picks[number] : number) * keys->stride;
}

static inline bool rc_keys_are_integers(const rc_keys *keys)
{
    return keys->part_count == 1 && rc_is_integer_kind(keys->parts->kind);
}

static inline bool rc_keys_are_strings(const rc_keys *keys)
{
    return keys->part_count == 1 && keys->parts->kind == ROWCAST_STRING && keys->parts->plain;
}

/** False if the part is absent from `record`. */
RC_ALWAYS_INLINE bool rc_key_part_load(const rc_key_part *part, const void *record,
                                       rowcast_key *key)
{
    const char *value = (const char *)record + part->offset;
    if (!part->plain)
        return rc_key_load(part->type, value, key);
    if (part->kind == ROWCAST_STRING) {
        key->text = rc_pointer_load(value);
        return key->text != NULL;
    }
    key->integer = rc_integer_load(part->kind, value);
    return true;
}

#define RC_KEY_BATCH 128

/** Some keys of a single integer part, which have no `picks`. */
typedef struct rc_integer_batch {
    size_t count;
    int64_t values[RC_KEY_BATCH];
    uint32_t numbers[RC_KEY_BATCH];
} rc_integer_batch;

/** Reads those present among RC_KEY_BATCH keys from `*next` on, and moves it. False at the end. */
bool rc_keys_read_integers(const rc_keys *keys, size_t *next, rc_integer_batch *batch);

/**
 * A word that orders as the key does. A number's is equal only for an equal number. A string's
 * holds its first eight bytes, so its lowest byte is 0 if the string ends among them.
 */
static inline uint64_t rc_key_word(rowcast_kind kind, rowcast_key key)
{
    uint64_t word = 0;
    if (kind == ROWCAST_STRING) {
        for (int i = 0; i < 8 && key.text[i]; i++)
            word |= (uint64_t)(unsigned char)key.text[i] << (56 - 8 * i);
        return word;
    }
    if (kind == ROWCAST_F64) {
        memcpy(&word, &key.real, sizeof word);
        return word & RC_TOP_BIT ? 0 - word : word | RC_TOP_BIT;
    }
    return kind == ROWCAST_U64 ? (uint64_t)key.integer : (uint64_t)key.integer ^ RC_TOP_BIT;
}

/** Whether keys with this word may still differ, after their first eight bytes. */
static inline bool rc_key_word_goes_on(rowcast_kind kind, uint64_t word)
{
    return kind == ROWCAST_STRING && (word & 0xFF) != 0;
}

#endif

/* Open addressing over buckets of one cache line, whose tags are compared all at once. */
#include "table/key_hash.h"

#include <xxhash.h>

#include "base/vector.h"
#include "table/key_mix.h"

/* A small map spends memory on speed: it has emptier buckets, and spellings. */
#define SMALL_COUNT 8192
#define KEYS_A_SMALL_BUCKET 4
#define KEYS_A_BUCKET 7
#define MAX_REACH 16
#define BATCH 32

/** A key to look for: that of `record`, or else `key`. */
typedef struct probe {
    const rowcast_key *key;
    const void *record;
    size_t length; /**< Of its last string, once it is hashed. */
} probe;

/* Functions that take a `shape` are inlined with a constant, which leaves only that shape's code.
 */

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

static RC_NEVER_INLINE size_t find_any(const rowcast_table *table, const rc_hashed *hashed,
                                       probe sought)
{
    uint64_t hash;
    if (!hash_probe(hashed, RC_KEY_ANY, &sought, &hash))
        return RC_NO_NUMBER;
    return search(table, hashed, RC_KEY_ANY, sought, hash);
}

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

/** False if keys crowd: all buckets near its home are full, or `*steps` to others run out. */
RC_ALWAYS_INLINE bool insert(const rc_hashed *hashed, rc_bucket *buckets, uint64_t hash,
                             uint32_t number, size_t *steps)
{
    size_t at = home_of(hashed, hash);
    rc_bucket *home = &buckets[at];
    for (uint8_t reach = 1; RC_UNLIKELY(buckets[at].used == RC_BUCKET_SLOTS); reach++) {
        if (reach > MAX_REACH || --*steps == 0)
            return false;
        home->reach = RC_MAX(home->reach, reach);
        at = bucket_after(hashed, at);
    }
    rc_bucket *bucket = &buckets[at];
    uint8_t slot = bucket->used++;
    bucket->tags[slot] = (uint8_t)hash;
    bucket->numbers[slot] = number;
    return true;
}

/**
 * Adds every key to empty buckets, and gives how far it came before keys crowded too much.
 * Those below `noted` are in the job's notes from an earlier try.
 */
RC_ALWAYS_INLINE size_t fill(const rc_map_job *job, const rc_hashed *hashed, rc_key_shape shape,
                             rc_bucket *buckets, size_t noted)
{
    const rc_keys keys = job->keys;
    const rowcast_table table = {.rows = keys.rows, .stride = keys.stride};
    size_t steps = keys.count / 8 + 32; /* Several times what random keys take. */
    for (size_t begin = 0; begin < keys.count; begin += BATCH) {
        uint64_t hashes[BATCH];
        uint32_t numbers[BATCH];
        probe probes[BATCH];
        size_t count = 0;
        for (size_t number = begin; number < RC_MIN(begin + BATCH, keys.count); number++) {
            probes[count] = (probe){.record = rc_keys_record(&keys, number)};
            if (hash_probe(hashed, shape, &probes[count], &hashes[count])) {
                __builtin_prefetch(&buckets[home_of(hashed, hashes[count])], 1);
                numbers[count++] = (uint32_t)number;
            }
        }
        for (size_t i = 0; i < count; i++) {
            uint32_t first = search(&table, hashed, shape, probes[i], hashes[i]);
            if (first == RC_NO_NUMBER && !insert(hashed, buckets, hashes[i], numbers[i], &steps))
                return numbers[i];
            if (numbers[i] >= noted)
                rc_map_job_note(job, RC_MIN(first, numbers[i]), numbers[i]);
        }
    }
    return keys.count;
}

static size_t try_seeds(const rc_map_job *job, const rc_sections *sections, size_t noted)
{
    rc_hashed hashed = rc_hashed_of(sections, &job->keys);
    hashed.heads = job->keys.picks;
    rc_bucket empty = {.used = 0};
    memset(empty.numbers, 0xFF, sizeof empty.numbers);
    for (size_t i = 0; i < hashed.bucket_count; i++)
        sections->buckets[i] = empty;
    switch (hashed.shape) {
    case RC_KEY_WORD:
    case RC_KEY_INTEGER: return fill(job, &hashed, RC_KEY_INTEGER, sections->buckets, noted);
    case RC_KEY_SPELLED:
    case RC_KEY_STRING: return fill(job, &hashed, RC_KEY_STRING, sections->buckets, noted);
    default: return fill(job, &hashed, RC_KEY_ANY, sections->buckets, noted);
    }
}

/** Makes seeds that depend on every key, so that keys cannot be chosen to suit them. */
static RC_COLD void reseed(const rc_keys *keys, uint64_t seeds[2])
{
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    XXH3_128bits_update(&state, seeds, 2 * sizeof *seeds);
    for (size_t number = 0; number < keys->count; number++) {
        for (const rc_key_part *part = keys->parts; part < keys->parts + keys->part_count; part++) {
            rowcast_key key;
            if (!rc_key_part_load(part, rc_keys_record(keys, number), &key))
                continue;
            if (part->kind == ROWCAST_STRING)
                XXH3_128bits_update(&state, key.text, strlen(key.text) + 1);
            else
                XXH3_128bits_update(&state, &key, sizeof key);
        }
    }
    XXH128_hash_t digest = XXH3_128bits_digest(&state);
    seeds[0] = digest.low64;
    seeds[1] = digest.high64;
}

static void write_spellings(const rc_keys *keys, const rc_sections *sections)
{
    /* No short string is spelled like this. */
    const rc_spelling other = {{0, UINT64_MAX}};
    for (size_t number = 0; number < sections->header->spelling_count; number++) {
        rowcast_key key;
        bool present = rc_key_part_load(keys->parts, rc_keys_record(keys, number), &key);
        size_t length = present ? strlen(key.text) : SIZE_MAX;
        sections->spellings[number] =
            length <= RC_SPELLED_LENGTH ? rc_spelling_of(key.text, length) : other;
    }
}

/** A blob that has all but the content of its buckets, or NULL. */
static rc_blob *new_hashed(const rc_map_job *job, uint32_t bucket_count, const uint64_t seeds[2])
{
    const rc_keys *keys = &job->keys;
    rc_blob_header header = job->header;
    header.kind = RC_MAP_HASHED;
    header.bucket_count = bucket_count;
    memcpy(header.seeds, seeds, sizeof header.seeds);
    if (rc_keys_are_strings(keys) && !job->firsts && header.count <= SMALL_COUNT)
        header.spelling_count = header.count;
    rc_blob *blob = rc_blob_new(job->heap, &header);
    if (blob)
        write_spellings(keys, &blob->sections);
    return blob;
}

rc_blob *rc_key_hash_renumber(const rc_map_job *job, const rc_sections *from, uint32_t *scratch)
{
    const rc_blob_header header = *from->header;
    rc_blob *blob = new_hashed(job, header.bucket_count, header.seeds);
    if (!blob)
        return NULL;
    for (uint32_t number = 0; number < job->keys.count; number++)
        scratch[job->keys.picks[number]] = number;
    scratch[header.count] = RC_NO_NUMBER;
    for (size_t i = 0; i < header.bucket_count; i++) {
        rc_bucket *bucket = memcpy(&blob->sections.buckets[i], &from->buckets[i], sizeof *bucket);
        for (size_t slot = 0; slot < RC_BUCKET_SLOTS; slot++)
            bucket->numbers[slot] = scratch[RC_MIN(from->buckets[i].numbers[slot], header.count)];
    }
    return blob;
}

rc_blob *rc_key_hash_build(const rc_map_job *job)
{
    const uint64_t seeds[2] = {RC_MIX_SEED_0, RC_MIX_SEED_1};
    uint32_t load = job->header.count <= SMALL_COUNT ? KEYS_A_SMALL_BUCKET : KEYS_A_BUCKET;
    rc_blob *blob = new_hashed(job, job->header.count / load + 1, seeds);
    for (size_t noted = 0; blob;) {
        size_t reached = try_seeds(job, &blob->sections, noted);
        if (reached == job->keys.count)
            break;
        noted = RC_MAX(noted, reached);
        reseed(&job->keys, blob->sections.header->seeds);
    }
    return blob;
}

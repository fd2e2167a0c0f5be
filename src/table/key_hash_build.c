/* Filling the buckets of a hashed key map. */
#include <xxhash.h>

#include "table/key_probe.h"

/* A small map spends memory on speed: it has emptier buckets, and spellings. */
#define SMALL_COUNT 8192
#define KEYS_A_SMALL_BUCKET 4
#define KEYS_A_BUCKET 7
#define MAX_REACH 16
#define BATCH 32

static void clear(rc_bucket *bucket)
{
    *bucket = (rc_bucket){.used = 0};
    memset(bucket->numbers, 0xFF, sizeof bucket->numbers);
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
    for (size_t i = 0; i < hashed.bucket_count; i++)
        clear(&sections->buckets[i]);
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

static void renumber(const rc_bucket *old, const uint32_t *numbers, rc_bucket *bucket)
{
    clear(bucket);
    uint8_t used = 0;
    for (size_t slot = 0; slot < old->used; slot++) {
        uint32_t number = numbers[old->numbers[slot]];
        if (number != RC_NO_NUMBER) {
            bucket->tags[used] = old->tags[slot];
            bucket->numbers[used++] = number;
        }
    }
    bucket->used = used;
    bucket->reach = old->reach;
}

/** False if its key is there already, or keys crowd. */
static bool add(const rc_sections *map, const rc_keys *keys, uint32_t number)
{
    const rc_hashed hashed = rc_hashed_of(map, keys);
    const rowcast_table table = {.rows = keys->rows, .stride = keys->stride};
    probe sought = {.record = rc_keys_record(keys, number)};
    size_t steps = MAX_REACH;
    uint64_t hash;
    return !hash_probe(&hashed, RC_KEY_ANY, &sought, &hash) ||
           (search(&table, &hashed, RC_KEY_ANY, sought, hash) == RC_NO_NUMBER &&
            insert(&hashed, map->buckets, hash, number, &steps));
}

rc_blob *rc_key_hash_amend(const rc_map_job *job, const rc_sections *from, const uint32_t *numbers,
                           const uint32_t *added, size_t added_count)
{
    rc_blob *blob = new_hashed(job, from->header->bucket_count, from->header->seeds);
    for (size_t i = 0; blob && i < from->header->bucket_count; i++)
        renumber(&from->buckets[i], numbers, &blob->sections.buckets[i]);
    for (size_t i = 0; blob && i < added_count; i++) {
        if (!add(&blob->sections, &job->keys, added[i])) {
            rc_blob_drop(blob);
            return NULL;
        }
    }
    return blob;
}

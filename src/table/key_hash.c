/*
 * The hashed key map, for strings, floats, scattered integers and keys of several fields: linear
 * probing over cells that each hold a number, and above it a tag from the key's hash.
 */
#include <xxhash.h>

#include "table/key_map.h"

#define ROOMY_CELLS_A_KEY 7
#define CELLS_A_KEY 3
#define BATCH 32
#define CELL_BATCH ((size_t)128)

/** A key to look for: that of `record`, or else `key`. */
typedef struct probe {
    const rowcast_key *key;
    const void *record;
    /* Set by `locate`: */
    rc_text text; /**< Its last string. */
    uint32_t home;
    uint32_t tag;
} probe;

/* Searching. These are inlined with a constant `shape`, which leaves only that shape's code. --- */

RC_ALWAYS_INLINE size_t part_count(const rc_hashed *hashed, rc_key_shape shape)
{
    return shape == RC_KEY_ANY ? hashed->part_count : 1;
}

RC_ALWAYS_INLINE rc_key_part part_at(const rc_hashed *hashed, rc_key_shape shape, size_t i)
{
    size_t offset = hashed->part.offset;
    switch (shape) {
    case RC_KEY_ANY: return hashed->parts[i];
    case RC_KEY_INTEGER: return hashed->part;
    case RC_KEY_I32: return (rc_key_part){offset, NULL, ROWCAST_I32, true};
    case RC_KEY_U32: return (rc_key_part){offset, NULL, ROWCAST_U32, true};
    case RC_KEY_I64: return (rc_key_part){offset, NULL, ROWCAST_I64, true};
    default: return (rc_key_part){offset, NULL, ROWCAST_STRING, true};
    }
}

/** The kind that a part is hashed and compared as. The sign of integers makes no difference. */
RC_ALWAYS_INLINE rowcast_kind kind_of(const rc_key_part *part, rc_key_shape shape)
{
    return shape == RC_KEY_INTEGER || rc_is_integer_kind(part->kind) ? ROWCAST_U64 : part->kind;
}

RC_ALWAYS_INLINE bool probe_load(const probe *sought, const rc_key_part *part, rowcast_kind kind,
                                 size_t i, rowcast_key *key)
{
    if (!sought->key)
        return rc_key_part_load(part, sought->record, key);
    *key = sought->key[i];
    return kind != ROWCAST_STRING || key->text;
}

/** Hashes the key. False if a part is absent. */
RC_ALWAYS_INLINE bool locate(const rc_hashed *hashed, rc_key_shape shape, probe *sought)
{
    uint64_t hash = hashed->view.factor;
    for (size_t i = 0; i < part_count(hashed, shape); i++) {
        rc_key_part part = part_at(hashed, shape, i);
        rowcast_kind kind = kind_of(&part, shape);
        rowcast_key key;
        if (!probe_load(sought, &part, kind, i, &key))
            return false;
        if (kind == ROWCAST_STRING) {
            sought->text = (rc_text){key.text, strlen(key.text)};
            hash = rc_mix_text(hash, hashed->seed, key.text, sought->text.length);
        } else if (kind == ROWCAST_U64 && part_count(hashed, shape) == 1) {
            hash *= (uint64_t)key.integer;
        } else {
            hash = rc_mix_word(hash, hashed->seed, rc_key_word(kind, key));
        }
    }
    sought->home = rowcast_hashed_home(&hashed->view, hash, &sought->tag);
    return true;
}

/**
 * Quicker than strcmp, whose test for the end of a page is often mispredicted. It reads no more of
 * `own` than `text` has, or one long key could slow the search for every key that shares its hash.
 */
RC_ALWAYS_INLINE bool is_text(const char *own, rc_text text)
{
    return strnlen(own, text.length + 1) == text.length && memcmp(own, text.data, text.length) == 0;
}

RC_ALWAYS_INLINE bool is_spelled(const rc_hashed *hashed, size_t number, rc_text text)
{
    return number < hashed->spelling_count && text.length <= RC_SPELLED_LENGTH;
}

RC_ALWAYS_INLINE bool has_key(const rowcast_table *table, const rc_hashed *hashed,
                              rc_key_shape shape, size_t number, const probe *sought)
{
    if (shape == RC_KEY_SPELLED && is_spelled(hashed, number, sought->text))
        return rc_spelling_equal(&hashed->spellings[number],
                                 rc_spelling_of(sought->text.data, sought->text.length));
    if (number >= hashed->count)
        return false;
    size_t row = hashed->heads ? hashed->heads[number] : number;
    const char *record = (const char *)table->rows + row * table->stride;
    for (size_t i = 0; i < part_count(hashed, shape); i++) {
        rc_key_part part = part_at(hashed, shape, i);
        rowcast_kind kind = kind_of(&part, shape);
        rowcast_key a;
        rowcast_key b;
        if (!rc_key_part_load(&part, record, &a) || !probe_load(sought, &part, kind, i, &b))
            return false;
        if (kind == ROWCAST_STRING
                ? !is_text(a.text, shape == RC_KEY_ANY ? rc_text_of(b.text) : sought->text)
                : rc_key_word(kind, a) != rc_key_word(kind, b))
            return false;
    }
    return true;
}

/** The key's number; or else RC_NO_NUMBER, and `*steps` is how far from home it gave up. */
RC_ALWAYS_INLINE uint32_t search(const rowcast_table *table, const rc_hashed *hashed,
                                 rc_key_shape shape, const probe *sought, size_t *steps)
{
    const uint32_t *cells = hashed->cells + sought->home;
    /* In a large map the home is often another key's, so a branch here would be mispredicted. */
    *steps = shape != RC_KEY_SPELLED &&
             (cells[0] != RC_EMPTY_CELL) & ((cells[0] ^ sought->tag) >= hashed->count);
    for (; *steps < RC_REACH && cells[*steps] != RC_EMPTY_CELL; ++*steps)
        if (has_key(table, hashed, shape, cells[*steps] ^ sought->tag, sought))
            return cells[*steps] ^ sought->tag;
    return RC_NO_NUMBER;
}

/** Whether one of two cells is empty, so that no search goes past them. */
RC_ALWAYS_INLINE bool has_empty(const uint32_t *cells)
{
    return RC_MAX(cells[0], cells[1]) == RC_EMPTY_CELL;
}

/** Four cells settle nearly every lookup, with no branch to mispredict. False if they do not. */
RC_ALWAYS_INLINE bool settle(const rowcast_table *table, const rc_hashed *hashed,
                             rc_key_shape shape, probe *sought, uint32_t *number)
{
    *number = RC_NO_NUMBER;
    if (!locate(hashed, shape, sought))
        return true;
    const uint32_t *cells = hashed->cells + sought->home;
    uint32_t first_two = rowcast_hashed_guess(cells, sought->tag);
    uint32_t last_two = rowcast_hashed_guess(cells + 2, sought->tag);
    uint32_t guess = RC_MIN(first_two, last_two);
    if (RC_UNLIKELY(guess >= hashed->count))
        return has_empty(cells) + has_empty(cells + 2) > 0;
    *number = guess;
    return RC_LIKELY(has_key(table, hashed, shape, guess, sought));
}

RC_NEVER_INLINE size_t rc_hashed_find_any(const rowcast_table *table, const rc_hashed *hashed,
                                          const rowcast_key *key, const void *record)
{
    probe sought = {.key = key, .record = record};
    uint32_t number;
    size_t steps;
    return settle(table, hashed, RC_KEY_ANY, &sought, &number)
               ? number
               : search(table, hashed, RC_KEY_ANY, &sought, &steps);
}

static RC_NEVER_INLINE size_t find_one_part(const rowcast_table *table, const rc_hashed *hashed,
                                            rowcast_key key)
{
    return rc_hashed_find_any(table, hashed, &key, NULL);
}

RC_ALWAYS_INLINE size_t find(const rowcast_table *table, const rc_hashed *hashed,
                             rc_key_shape shape, rowcast_key key)
{
    probe sought = {.key = &key};
    uint32_t number;
    return settle(table, hashed, shape, &sought, &number) ? number
                                                          : find_one_part(table, hashed, key);
}

static RC_NEVER_INLINE size_t find_string(const rowcast_table *table, const rc_hashed *hashed,
                                          const char *key)
{
    return find(table, hashed, RC_KEY_STRING, (rowcast_key){.text = key});
}

/** The short way, in a map that has spellings and so has room: two cells, and no look at a row. */
RC_ALWAYS_INLINE size_t find_spelled(const rowcast_table *table, const rc_hashed *hashed,
                                     const char *key)
{
    size_t length = key ? strlen(key) : SIZE_MAX;
    if (RC_LIKELY(length <= RC_SPELLED_LENGTH)) {
        rc_spelling text = rc_spelling_of(key, length);
        uint64_t hash = rc_mix_spelling(hashed->view.factor, hashed->seed, text);
        uint32_t tag;
        const uint32_t *cells = hashed->cells + rowcast_hashed_home(&hashed->view, hash, &tag);
        size_t number = rowcast_hashed_guess(cells, tag);
        if (RC_LIKELY(number < hashed->spelling_count)) {
            if (RC_LIKELY(rc_spelling_equal(&hashed->spellings[number], text)))
                return number;
        } else if (number >= hashed->count && has_empty(cells)) {
            return RC_NO_NUMBER;
        }
    }
    return find_string(table, hashed, key);
}

/* Each has a frame of its own, and those for the key give the row: a further call costs a fifth. */

static RC_NEVER_INLINE size_t find_spelled_number(const rowcast_table *table,
                                                  const rc_hashed *hashed, const char *key)
{
    return find_spelled(table, hashed, key);
}

static RC_NEVER_INLINE const void *find_spelled_row(const rowcast_table *table,
                                                    const rc_hashed *hashed, const char *key)
{
    return rowcast_table_at(table, find_spelled(table, hashed, key));
}

static RC_NEVER_INLINE const void *find_string_row(const rowcast_table *table,
                                                   const rc_hashed *hashed, const char *key)
{
    return rowcast_table_at(table, find(table, hashed, RC_KEY_STRING, (rowcast_key){.text = key}));
}

static RC_NEVER_INLINE size_t find_integer(const rowcast_table *table, const rc_hashed *hashed,
                                           rowcast_key key)
{
    return find(table, hashed, RC_KEY_INTEGER, key);
}

size_t rowcast_hashed_find_int(const rowcast_table *table, const rowcast_hashed *view, int64_t key)
{
    const rc_hashed *hashed = (const rc_hashed *)view;
    const rowcast_key sought = {.integer = key};
    if (RC_LIKELY(hashed->shape == RC_KEY_I32))
        return find(table, hashed, RC_KEY_I32, sought);
    if (hashed->shape == RC_KEY_I64)
        return find(table, hashed, RC_KEY_I64, sought);
    if (hashed->shape == RC_KEY_U32)
        return find(table, hashed, RC_KEY_U32, sought);
    return hashed->shape == RC_KEY_INTEGER ? find_integer(table, hashed, sought) : RC_NO_NUMBER;
}

size_t rowcast_hashed_find(const rowcast_table *table, const rowcast_hashed *view,
                           const rowcast_key *key)
{
    const rc_hashed *hashed = (const rc_hashed *)view;
    if (hashed->shape == RC_KEY_SPELLED)
        return find_spelled_number(table, hashed, key->text);
    if (hashed->shape == RC_KEY_STRING)
        return find_string(table, hashed, key->text);
    if (hashed->shape == RC_KEY_ANY)
        return rc_hashed_find_any(table, hashed, key, NULL);
    return rowcast_hashed_find_int(table, view, key->integer);
}

const void *rowcast_table_find_string(const rowcast_table *table, const char *key)
{
    const rc_hashed *hashed = (const rc_hashed *)table->key.hashed;
    if (RC_LIKELY(hashed && hashed->shape == RC_KEY_SPELLED))
        return find_spelled_row(table, hashed, key);
    if (hashed && hashed->shape == RC_KEY_STRING)
        return find_string_row(table, hashed, key);
    if (!hashed || hashed->part_count != 1 || hashed->part.kind != ROWCAST_STRING)
        return NULL;
    return rowcast_table_at(table, find_one_part(table, hashed, (rowcast_key){.text = key}));
}

static uint32_t tag_mask_of(const rc_blob_header *header)
{
    return ~(UINT32_MAX >> __builtin_clz(header->slot_count));
}

static rc_key_shape integer_shape(rc_key_part part)
{
    if (part.plain && part.kind == ROWCAST_I32)
        return RC_KEY_I32;
    if (part.plain && part.kind == ROWCAST_U32)
        return RC_KEY_U32;
    bool is_wide = part.kind == ROWCAST_I64 || part.kind == ROWCAST_U64;
    return part.plain && is_wide ? RC_KEY_I64 : RC_KEY_INTEGER;
}

rc_hashed rc_hashed_of(const rc_sections *sections, const rc_keys *keys)
{
    const rc_blob_header *header = sections->header;
    rc_hashed hashed = {.view = {.factor = header->seeds[1],
                                 .home_count = header->slot_count - RC_REACH,
                                 .tag_mask = tag_mask_of(header)},
                        .cells = sections->slots,
                        .seed = header->seeds[0],
                        .count = header->count,
                        .spelling_count = header->spelling_count,
                        .heads = sections->heads,
                        .spellings = sections->spellings,
                        .part = keys->parts[0],
                        .parts = keys->parts,
                        .part_count = keys->part_count};
    if (rc_keys_are_integers(keys)) {
        hashed.shape = integer_shape(hashed.part);
        hashed.view.words = sections->words;
        hashed.view.word_of_zero = rc_key_word(hashed.part.kind, (rowcast_key){.integer = 0});
    } else if (rc_keys_are_strings(keys)) {
        hashed.shape = header->spelling_count ? RC_KEY_SPELLED : RC_KEY_STRING;
    }
    return hashed;
}

/* Building --------------------------------------------------------------------------------- */

/** Gives the first number with this key, or RC_NO_NUMBER if keys crowd and `*budget` runs out. */
RC_ALWAYS_INLINE uint32_t add(const rowcast_table *table, const rc_hashed *hashed,
                              rc_key_shape shape, const probe *sought, uint32_t number,
                              size_t *budget)
{
    size_t steps;
    uint32_t first = search(table, hashed, shape, sought, &steps);
    if (first != RC_NO_NUMBER || steps == RC_REACH || steps > *budget)
        return first;
    *budget -= steps;
    hashed->cells[sought->home + steps] = sought->tag | number;
    if (shape == RC_KEY_SPELLED && is_spelled(hashed, number, sought->text))
        hashed->spellings[number] = rc_spelling_of(sought->text.data, sought->text.length);
    return number;
}

/**
 * Adds every key to empty cells, and gives how far it came before keys crowded too much.
 * Those below `noted` are in the job's notes from an earlier try.
 */
RC_ALWAYS_INLINE size_t fill(rc_map_job job, rc_hashed hashed, rc_key_shape shape, size_t noted)
{
    const rowcast_table table = {.rows = job.keys.rows, .stride = job.keys.stride};
    size_t budget = job.keys.count / 2 + RC_REACH; /* Twice the steps that random keys take. */
    for (size_t begin = 0; begin < job.keys.count; begin += BATCH) {
        uint32_t numbers[BATCH];
        probe probes[BATCH];
        size_t count = 0;
        for (size_t number = begin; number < RC_MIN(begin + BATCH, job.keys.count); number++) {
            probe sought = {.record = rc_keys_record(&job.keys, number)};
            if (locate(&hashed, shape, &sought)) {
                __builtin_prefetch(&hashed.cells[sought.home], 1);
                probes[count] = sought;
                numbers[count++] = (uint32_t)number;
            }
        }
        for (size_t i = 0; i < count; i++) {
            probes[i].key = NULL; /* As it is already, but so the compiler knows. */
            uint32_t first = add(&table, &hashed, shape, &probes[i], numbers[i], &budget);
            if (first == RC_NO_NUMBER)
                return numbers[i];
            if (numbers[i] >= noted)
                rc_map_job_note(&job, first, numbers[i]);
        }
    }
    return job.keys.count;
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
    seeds[1] = digest.high64 | 1;
}

rc_blob *rc_key_hash_new(const rc_map_job *job, const rc_blob_header *like)
{
    rc_blob_header header = job->header;
    bool is_small = header.count <= RC_SMALL_MAP;
    /* The short ways, for strings and for an `@index`, look at only two cells. */
    bool is_roomy = is_small && (rc_keys_are_strings(&job->keys) || header.word_count);
    uint64_t homes = (uint64_t)header.count * (is_roomy ? ROOMY_CELLS_A_KEY : CELLS_A_KEY);
    if (homes > UINT32_MAX - RC_REACH)
        return NULL;
    header.kind = RC_MAP_HASHED;
    header.slot_count = like ? like->slot_count : (uint32_t)homes + RC_REACH;
    header.seeds[0] = like ? like->seeds[0] : RC_MIX_SEED_0;
    header.seeds[1] = like ? like->seeds[1] : RC_MIX_SEED_1;
    /* Where rows repeat a few strings, each comes up early. */
    if (rc_keys_are_strings(&job->keys) && (is_small || job->firsts))
        header.spelling_count = RC_MIN(header.count, RC_SMALL_MAP);
    rc_blob *blob = rc_blob_new(job->heap, &header);
    /* No string is spelled like this. */
    if (blob && header.spelling_count)
        memset(blob->sections.spellings, 0xFF, header.spelling_count * sizeof(rc_spelling));
    return blob;
}

void rc_key_hash_fill(const rc_map_job *job, const rc_sections *map)
{
    for (size_t noted = 0;; reseed(&job->keys, map->header->seeds)) {
        memset(map->slots, 0xFF, map->header->slot_count * sizeof *map->slots);
        rc_hashed hashed = rc_hashed_of(map, &job->keys);
        hashed.heads = job->keys.picks;
        size_t reached;
        switch (hashed.shape) {
        case RC_KEY_ANY: reached = fill(*job, hashed, RC_KEY_ANY, noted); break;
        case RC_KEY_I32: reached = fill(*job, hashed, RC_KEY_I32, noted); break;
        case RC_KEY_I64: reached = fill(*job, hashed, RC_KEY_I64, noted); break;
        case RC_KEY_STRING: reached = fill(*job, hashed, RC_KEY_STRING, noted); break;
        case RC_KEY_SPELLED: reached = fill(*job, hashed, RC_KEY_SPELLED, noted); break;
        default: reached = fill(*job, hashed, RC_KEY_INTEGER, noted); break;
        }
        if (reached == job->keys.count)
            return;
        noted = RC_MAX(noted, reached);
    }
}

void rc_key_hash_renumber(const rc_sections *map, const rc_sections *from, const uint32_t *numbers)
{
    const uint32_t old_count = from->header->count;
    const uint32_t tags = tag_mask_of(from->header);
    for (size_t begin = 0, end = from->header->slot_count; begin < end; begin += CELL_BATCH) {
        const uint32_t *cells = from->slots + begin;
        size_t count = RC_MIN(end - begin, CELL_BATCH);
        uint32_t moved[CELL_BATCH];
        for (size_t i = begin + 4 * CELL_BATCH; i < RC_MIN(begin + 5 * CELL_BATCH, end); i += 16)
            __builtin_prefetch(&from->slots[i]);
        /* No branch on whether a cell is in use, and the first and last loop are vectorised. */
        for (size_t i = 0; i < count; i++)
            moved[i] = RC_MIN(cells[i] & ~tags, old_count - 1);
        for (size_t i = 0; i < count; i++)
            moved[i] = numbers[moved[i]];
        for (size_t i = 0; i < count; i++) {
            uint32_t cell =
                moved[i] == RC_NO_NUMBER ? RC_VACATED_CELL : (cells[i] & tags) | moved[i];
            moved[i] = (cells[i] & ~tags) < old_count ? cell : cells[i];
        }
        memcpy(map->slots + begin, moved, count * sizeof *moved);
    }
}

bool rc_key_hash_add(const rc_keys *keys, const rc_sections *map, const uint32_t *numbers,
                     size_t count)
{
    const rc_hashed hashed = rc_hashed_of(map, keys);
    const rowcast_table table = {.rows = keys->rows, .stride = keys->stride};
    for (size_t number = 0; number < RC_MIN(hashed.spelling_count, keys->count); number++) {
        probe sought = {.record = rc_keys_record(keys, number)};
        if (locate(&hashed, RC_KEY_STRING, &sought) && is_spelled(&hashed, number, sought.text))
            map->spellings[number] = rc_spelling_of(sought.text.data, sought.text.length);
    }
    size_t budget = 2 * count + RC_REACH;
    for (size_t i = 0; i < count; i++) {
        probe sought = {.record = rc_keys_record(keys, numbers[i])};
        if (locate(&hashed, RC_KEY_ANY, &sought) &&
            add(&table, &hashed, RC_KEY_ANY, &sought, numbers[i], &budget) != numbers[i])
            return false;
    }
    return true;
}

/* Picks the form of a key map, and builds those that index by an integer key itself. */
#include "table/key_map.h"

#define DIRECT_SLOTS_A_KEY 3
#define PAGED_BYTES_A_KEY 16
#define KEYS_A_PAGE 4
#define SPARE_PAGES 1024
#define FEWEST_PAGES 16
#define MAX_SHIFT 32
#define SHIFT_STEP 3

/** The lowest and highest offset of a key in one page. `low` is above `high` if there is none. */
typedef struct extent {
    uint64_t low;
    uint64_t high;
} extent;

rc_key_range rc_key_range_of(const rc_keys *keys)
{
    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
    size_t rises = 0;
    rc_integer_batch batch;
    for (size_t begin = 0; rc_keys_read_integers(keys, &begin, &batch);) {
        for (size_t i = 0; i < batch.count; i++) {
            rises += batch.values[i] > high;
            low = RC_MIN(low, batch.values[i]);
            high = RC_MAX(high, batch.values[i]);
        }
    }
    if (low > high)
        low = high = 0;
    return (rc_key_range){(uint64_t)low, (uint64_t)high - (uint64_t)low, rises == keys->count};
}

/** Puts each key's number in its slot. */
static void fill_slots(const rc_map_job *job, const rc_sections *map)
{
    const rc_blob_header header = *map->header;
    uint32_t *slots = memset(map->slots, 0xFF, header.slot_count * sizeof *slots);
    rc_integer_batch batch;
    for (size_t begin = 0; rc_keys_read_integers(&job->keys, &begin, &batch);) {
        for (size_t i = 0; i < batch.count; i++) {
            uint64_t slot = (uint64_t)batch.values[i] - header.first;
            if (header.page_count) {
                const rowcast_key_page *page = &map->pages[slot >> header.shift];
                slot = (uint32_t)slot - page->first + page->start;
            }
            if (RC_LIKELY(slots[slot] == RC_NO_NUMBER))
                slots[slot] = batch.numbers[i];
            else
                rc_map_job_note(job, slots[slot], batch.numbers[i]);
        }
    }
}

static uint64_t extent_size(extent page)
{
    return page.low <= page.high ? page.high - page.low + 1 : 0;
}

/** Gives how many slots the header's pages need; or gives up once that is more than `most`. */
static uint64_t measure_pages(const rc_keys *keys, rc_blob_header header, uint64_t most,
                              extent *pages)
{
    for (size_t i = 0; i < header.page_count; i++)
        pages[i] = (extent){UINT64_MAX, 0};
    uint64_t slots = 0;
    rc_integer_batch batch;
    for (size_t begin = 0, look = 0;
         slots <= most && rc_keys_read_integers(keys, &begin, &batch);) {
        for (size_t i = 0; i < batch.count; i++) {
            uint64_t offset = (uint64_t)batch.values[i] - header.first;
            extent *page = &pages[offset >> header.shift];
            if (offset < page->low)
                page->low = offset;
            if (offset > page->high)
                page->high = offset;
        }
        if (begin < look)
            continue;
        look = RC_MIN(8 * begin, keys->count);
        slots = 0;
        for (size_t i = 0; i < header.page_count; i++)
            slots += extent_size(pages[i]);
    }
    return slots;
}

static void write_pages(const extent *pages, const rc_sections *map)
{
    for (uint32_t i = 0, start = 0; i < map->header->page_count; i++) {
        uint32_t count = (uint32_t)extent_size(pages[i]);
        map->pages[i] = (rowcast_key_page){count ? (uint32_t)pages[i].low : 0, count, start};
        start += count;
    }
}

/** Sets `*blob`, with the largest pages that suit the keys, if any do. False if memory runs out. */
static bool try_pages(const rc_map_job *job, rc_key_range keys, uint64_t weight, rc_blob **blob)
{
    uint64_t spare = RC_MIN(16 * weight, SPARE_PAGES);
    uint64_t bytes = weight * PAGED_BYTES_A_KEY + spare * sizeof(rowcast_key_page);
    int finest = 0;
    while (finest <= MAX_SHIFT &&
           keys.last_offset >> finest >= job->keys.count / KEYS_A_PAGE + spare)
        finest++;
    int shift = finest;
    while (keys.last_offset >> shift >> SHIFT_STEP >= FEWEST_PAGES &&
           shift + SHIFT_STEP <= MAX_SHIFT)
        shift += SHIFT_STEP;

    rc_blob_header header = job->header;
    header.kind = RC_MAP_PAGED;
    header.first = keys.first;
    rc_buffer extents = {.heap = job->heap};
    bool suits = false;
    for (; !suits && shift >= finest && shift <= MAX_SHIFT; shift -= SHIFT_STEP) {
        header.shift = (uint16_t)shift;
        header.page_count = (uint32_t)(keys.last_offset >> shift) + 1;
        if (!rc_buffer_reserve(&extents, header.page_count * sizeof(extent)))
            break;
        uint64_t room = bytes - header.page_count * sizeof(rowcast_key_page);
        uint64_t most = RC_MIN(room / sizeof(uint32_t), UINT32_MAX);
        uint64_t slots = measure_pages(&job->keys, header, most, (extent *)extents.data);
        header.slot_count = keys.ascending && slots == header.count ? 0 : (uint32_t)slots;
        suits = slots <= most;
    }
    *blob = suits ? rc_blob_new(job->heap, &header) : NULL;
    if (*blob)
        write_pages((extent *)extents.data, &(*blob)->sections);
    bool sound = suits ? *blob != NULL : !extents.failed;
    rc_buffer_free(&extents);
    return sound;
}

bool rc_key_range_is_dense(rc_key_range keys, uint64_t count)
{
    return keys.last_offset < RC_MIN(count * DIRECT_SLOTS_A_KEY + 64, UINT32_MAX);
}

rc_blob *rc_direct_map_new(rc_heap *heap, rc_blob_header header, rc_key_range keys)
{
    bool run = keys.ascending && keys.last_offset < RC_MAX(header.count, 1);
    header.kind = run ? RC_MAP_RUN : RC_MAP_DIRECT;
    header.first = keys.first;
    header.slot_count = run ? 0 : (uint32_t)keys.last_offset + 1;
    return rc_blob_new(heap, &header);
}

static rc_blob *build_hashed(const rc_map_job *job)
{
    rc_blob *blob = rc_key_hash_new(job, NULL);
    if (blob)
        rc_key_hash_fill(job, &blob->sections);
    return blob;
}

rc_blob *rc_key_map_build(const rc_map_job *job)
{
    if (!rc_keys_are_integers(&job->keys))
        return build_hashed(job);
    rc_key_range keys = rc_key_range_of(&job->keys);
    /* An `@index` may spend on its map in proportion to its rows, however few its groups. */
    uint64_t weight = RC_MAX(job->keys.count, job->header.position_count);
    rc_blob *blob = NULL;
    if (rc_key_range_is_dense(keys, weight))
        blob = rc_direct_map_new(job->heap, job->header, keys);
    else if (try_pages(job, keys, weight, &blob) && !blob)
        return build_hashed(job);
    if (blob && blob->sections.slots)
        fill_slots(job, &blob->sections);
    return blob;
}

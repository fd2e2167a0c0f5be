/* Picks the form of a key map, and builds those that index by an integer key itself. */
#include "table/key_map.h"

#include "table/key_hash.h"

#define DIRECT_SLOTS_A_KEY 3
#define PAGED_BYTES_A_KEY 16
#define KEYS_A_PAGE 4
#define SPARE_PAGES 1024
#define MAX_SHIFT 32

/** The lowest and highest offset of a key in one page. `low` is above `high` if there is none. */
typedef struct extent {
    uint64_t low;
    uint64_t high;
} extent;

typedef struct paging {
    extent *extents;
    size_t count;
    unsigned shift;
} paging;

rc_key_range rc_key_range_of(const rc_keys *keys)
{
    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
    size_t rises = 0;
    rc_integer_batch batch;
    for (size_t begin = 0; begin < keys->count; begin += RC_KEY_BATCH) {
        rc_keys_read_integers(keys, begin, &batch);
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

/** Puts each key's number in its slot. A map without slots has nothing to store. */
static void fill_slots(const rc_map_job *job, const rc_sections *sections)
{
    const rc_blob_header header = *sections->header;
    if (!header.slot_count) {
        for (uint32_t number = 0; job->firsts && number < header.count; number++)
            job->firsts[number] = number;
        return;
    }
    const rc_map_job own = *job;
    uint32_t *slots = sections->slots;
    memset(slots, 0xFF, header.slot_count * sizeof *slots);
    rc_integer_batch batch;
    for (size_t begin = 0; begin < own.keys.count; begin += RC_KEY_BATCH) {
        rc_keys_read_integers(&job->keys, begin, &batch);
        for (size_t i = 0; i < batch.count; i++) {
            uint64_t slot = (uint64_t)batch.values[i] - header.first;
            if (header.page_count) {
                const rowcast_key_page *page = &sections->pages[slot >> header.shift];
                slot = (uint32_t)slot - page->first + page->start;
            }
            if (slots[slot] == RC_NO_NUMBER)
                slots[slot] = batch.numbers[i];
            rc_map_job_note(&own, slots[slot], batch.numbers[i]);
        }
    }
}

static void measure_pages(const rc_keys *keys, uint64_t first, paging pages)
{
    for (size_t i = 0; i < pages.count; i++)
        pages.extents[i] = (extent){UINT64_MAX, 0};
    rc_integer_batch batch;
    for (size_t begin = 0; begin < keys->count; begin += RC_KEY_BATCH) {
        rc_keys_read_integers(keys, begin, &batch);
        for (size_t i = 0; i < batch.count; i++) {
            uint64_t offset = (uint64_t)batch.values[i] - first;
            extent *page = &pages.extents[offset >> pages.shift];
            page->low = RC_MIN(page->low, offset);
            page->high = RC_MAX(page->high, offset);
        }
    }
}

static uint64_t extent_size(extent page)
{
    return page.low <= page.high ? page.high - page.low + 1 : 0;
}

/** The extent of the page at `i` if pages were twice as large. */
static extent doubled_extent(const paging *pages, size_t i)
{
    extent a = pages->extents[2 * i];
    extent b = pages->extents[RC_MIN(2 * i + 1, pages->count - 1)];
    return (extent){RC_MIN(a.low, b.low), RC_MAX(a.high, b.high)};
}

static uint64_t paged_size(size_t pages, uint64_t slots)
{
    return (uint64_t)pages * sizeof(rowcast_key_page) + slots * sizeof(uint32_t);
}

/** Doubles the size of pages for as long as that makes the map smaller. Gives its slots. */
static uint64_t widen_pages(paging *pages)
{
    uint64_t slots = 0;
    for (size_t i = 0; i < pages->count; i++)
        slots += extent_size(pages->extents[i]);
    while (pages->shift < MAX_SHIFT && pages->count > 1) {
        size_t count = (pages->count + 1) / 2;
        uint64_t wider = 0;
        for (size_t i = 0; i < count; i++)
            wider += extent_size(doubled_extent(pages, i));
        if (paged_size(count, wider) > paged_size(pages->count, slots))
            break;
        for (size_t i = 0; i < count; i++)
            pages->extents[i] = doubled_extent(pages, i);
        *pages = (paging){pages->extents, count, pages->shift + 1};
        slots = wider;
    }
    return slots;
}

static void write_pages(const paging *pages, rowcast_key_page *into)
{
    uint32_t start = 0;
    for (size_t i = 0; i < pages->count; i++) {
        uint32_t count = (uint32_t)extent_size(pages->extents[i]);
        into[i] = (rowcast_key_page){count ? (uint32_t)pages->extents[i].low : 0, count, start};
        start += count;
    }
}

/** Sets `*blob` unless the keys are too scattered for pages. False if memory runs out. */
static bool try_pages(const rc_map_job *job, rc_key_range keys, uint64_t weight, rc_blob **blob)
{
    uint64_t spare = RC_MIN(16 * weight, SPARE_PAGES);
    paging pages = {NULL, 0, 0};
    while (pages.shift <= MAX_SHIFT &&
           keys.last_offset >> pages.shift >= job->keys.count / KEYS_A_PAGE + spare)
        pages.shift++;
    if (pages.shift > MAX_SHIFT)
        return true;
    pages.count = (size_t)(keys.last_offset >> pages.shift) + 1;
    rc_buffer scratch = {.heap = job->heap};
    pages.extents = rc_buffer_extend(&scratch, pages.count * sizeof(extent));
    if (!pages.extents)
        return false;
    measure_pages(&job->keys, keys.first, pages);
    uint64_t slots = widen_pages(&pages);
    bool suits = slots <= UINT32_MAX && paged_size(pages.count, slots) <=
                                            weight * PAGED_BYTES_A_KEY + paged_size(spare, 0);
    if (suits) {
        rc_blob_header header = job->header;
        header.kind = RC_MAP_PAGED;
        header.first = keys.first;
        header.shift = (uint16_t)pages.shift;
        header.page_count = (uint32_t)pages.count;
        header.slot_count = keys.ascending && slots == header.count ? 0 : (uint32_t)slots;
        *blob = rc_blob_new(job->heap, &header);
        if (*blob)
            write_pages(&pages, (*blob)->sections.pages);
    }
    rc_buffer_free(&scratch);
    return !suits || *blob;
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

rc_blob *rc_key_map_build(const rc_map_job *job)
{
    if (!rc_keys_are_integers(&job->keys))
        return rc_key_hash_build(job);
    rc_key_range keys = job->range ? *job->range : rc_key_range_of(&job->keys);
    /* An `@index` may spend on its map in proportion to its rows, however few its groups. */
    uint64_t weight = RC_MAX(job->keys.count, job->header.position_count);
    rc_blob *blob = NULL;
    if (rc_key_range_is_dense(keys, weight))
        blob = rc_direct_map_new(job->heap, job->header, keys);
    else if (try_pages(job, keys, weight, &blob) && !blob)
        return rc_key_hash_build(job);
    if (blob)
        fill_slots(job, &blob->sections);
    return blob;
}

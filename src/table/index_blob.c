/* Laying out, holding and checking the bytes of an index. */
#include "table/index_blob.h"

#include "table/index.h"

/* "RCX1". A big-endian machine reads another number, and so builds indexes of its own. */
#define MAGIC 0x31584352U

_Static_assert(sizeof(rc_blob_header) == 64 && sizeof(rc_bucket) == 64 &&
                   sizeof(rowcast_key_page) == 12,
               "snapshots fix these sizes");

enum { BUCKETS, SPELLINGS, WORDS, PAGES, SLOTS, STARTS, HEADS, POSITIONS, END };

/** Gives where each section begins. False if they are too large for this machine. */
static bool lay_out(const rc_blob_header *header, size_t offsets[END + 1])
{
    uint64_t words = (uint64_t)header->count * header->word_count;
    const uint64_t sizes[END] = {
        [BUCKETS] = (uint64_t)header->bucket_count * sizeof(rc_bucket),
        [SPELLINGS] = (uint64_t)header->spelling_count * sizeof(rc_spelling),
        [WORDS] = RC_MIN(words, (uint64_t)1 << 60) * sizeof(uint64_t),
        [PAGES] = (uint64_t)header->page_count * sizeof(rowcast_key_page),
        [SLOTS] = (uint64_t)header->slot_count * sizeof(uint32_t),
        [STARTS] = header->word_count ? ((uint64_t)header->count + 1) * sizeof(uint32_t) : 0,
        [HEADS] = (uint64_t)header->head_count * sizeof(uint32_t),
        [POSITIONS] = (uint64_t)header->position_count * sizeof(uint32_t)};
    uint64_t offset = sizeof *header;
    for (int i = 0; i < END; i++) {
        offsets[i] = (size_t)offset;
        offset += sizes[i];
    }
    offsets[END] = (size_t)offset;
    return offset <= SIZE_MAX / 2;
}

static rc_sections sections_at(char *data, const size_t offsets[END + 1])
{
    return (rc_sections){.header = (void *)data,
                         .buckets = (void *)(data + offsets[BUCKETS]),
                         .spellings = (void *)(data + offsets[SPELLINGS]),
                         .words = (void *)(data + offsets[WORDS]),
                         .pages = (void *)(data + offsets[PAGES]),
                         .slots = (void *)(data + offsets[SLOTS]),
                         .starts = (void *)(data + offsets[STARTS]),
                         .heads = (void *)(data + offsets[HEADS]),
                         .positions = (void *)(data + offsets[POSITIONS]),
                         .size = offsets[END]};
}

rc_blob *rc_blob_new(rc_heap *heap, const rc_blob_header *header)
{
    size_t offsets[END + 1];
    rc_blob *blob = lay_out(header, offsets) ? rc_allocate_zeroed(heap, 1, sizeof *blob) : NULL;
    if (!blob)
        return NULL;
    atomic_init(&blob->holders, 1);
    blob->memory.heap = rc_heap_retain(heap);
    char *data = rc_buffer_extend(&blob->memory, offsets[END] + RC_INDEX_ALIGNMENT);
    if (!data) {
        rc_blob_drop(blob);
        return NULL;
    }
    data += (0 - (uintptr_t)data) % RC_INDEX_ALIGNMENT;
    blob->sections = sections_at(data, offsets);
    *blob->sections.header = *header;
    blob->sections.header->magic = MAGIC;
    return blob;
}

rc_blob *rc_blob_retain(rc_blob *blob)
{
    atomic_fetch_add_explicit(&blob->holders, 1, memory_order_relaxed);
    return blob;
}

void rc_blob_drop(rc_blob *blob)
{
    if (!blob || atomic_fetch_sub_explicit(&blob->holders, 1, memory_order_acq_rel) != 1)
        return;
    rc_heap *heap = blob->memory.heap;
    rc_buffer_free(&blob->memory);
    rc_release(heap, blob);
    rc_heap_drop(heap);
}

/* The loops below have no early exit, so that they are vectorised. */

static bool all_below(const uint32_t *numbers, size_t count, uint32_t limit)
{
    uint32_t faults = 0;
    for (size_t i = 0; i < count; i++)
        faults |= numbers[i] >= limit;
    return !faults;
}

static bool groups_are_safe(const rc_sections *sections, const rc_keys *keys)
{
    const rc_blob_header *header = sections->header;
    const uint32_t *starts = sections->starts;
    uint32_t faults = 0;
    for (size_t i = 0; i < header->count; i++)
        faults |= starts[i] >= starts[i + 1];
    return !faults && starts[header->count] == header->position_count &&
           header->head_count == (rc_keys_are_integers(keys) ? 0 : header->count) &&
           all_below(sections->heads, header->head_count, (uint32_t)keys->count) &&
           all_below(sections->positions, header->position_count, (uint32_t)keys->count);
}

static bool pages_are_safe(const rc_sections *sections)
{
    const rc_blob_header *header = sections->header;
    uint32_t limit = header->slot_count ? header->slot_count : header->count;
    uint32_t faults = header->shift > 32;
    for (size_t i = 0; i < header->page_count; i++)
        faults |= (uint64_t)sections->pages[i].start + sections->pages[i].count > limit;
    return !faults;
}

/** Slots and buckets need no check, since a lookup tests the range of each number that it gets. */
static bool map_is_safe(const rc_sections *sections, const rc_keys *keys)
{
    switch (sections->header->kind) {
    case RC_MAP_RUN: return rc_keys_are_integers(keys) && sections->header->slot_count == 0;
    case RC_MAP_DIRECT: return rc_keys_are_integers(keys);
    case RC_MAP_PAGED: return rc_keys_are_integers(keys) && pages_are_safe(sections);
    case RC_MAP_HASHED: return sections->header->bucket_count > 0;
    default: return false;
    }
}

bool rc_blob_check(rc_text bytes, const rc_keys *keys, bool ordered, rc_sections *sections)
{
    if (bytes.length < sizeof(rc_blob_header) || (uintptr_t)bytes.data % sizeof(uint64_t))
        return false;
    const rc_blob_header *header = (const void *)bytes.data;
    size_t offsets[END + 1];
    if (header->magic != MAGIC || !lay_out(header, offsets) || offsets[END] != bytes.length)
        return false;
    *sections = sections_at(rc_pointer_load(&bytes.data), offsets);
    if (!map_is_safe(sections, keys))
        return false;
    if (ordered)
        return header->word_count == keys->part_count && groups_are_safe(sections, keys);
    return header->word_count == 0 && header->count == keys->count;
}

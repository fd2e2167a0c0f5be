/* Laying out, holding and checking the bytes of an index. */
#include "table/index_blob.h"

#include "table/index.h"

/* "RCX2". A big-endian machine reads another number, and so builds indexes of its own. */
#define MAGIC 0x32584352U

_Static_assert(sizeof(rc_blob_header) == 64 && sizeof(rowcast_key_page) == 12,
               "snapshots fix these sizes");

/** Where the next section lies, if `data` is known and it is not empty. */
static void *take(char *data, uint64_t *size, uint64_t count, size_t each)
{
    void *section = data && count ? data + *size : NULL;
    *size += RC_MIN(count, (uint64_t)1 << 56) * each;
    return section;
}

/** With NULL `data` it only sets their size. False if they are too large for this machine. */
static bool lay_out(const rc_blob_header *header, char *data, rc_sections *sections)
{
    uint64_t groups = header->word_count ? header->count : 0;
    uint64_t size = 0;
    sections->header = take(data, &size, 1, sizeof *header);
    sections->spellings = take(data, &size, header->spelling_count, sizeof(rc_spelling));
    sections->words = take(data, &size, groups * header->word_count, sizeof(uint64_t));
    sections->pages = take(data, &size, header->page_count, sizeof(rowcast_key_page));
    sections->slots = take(data, &size, header->slot_count, sizeof(uint32_t));
    sections->starts = take(data, &size, header->word_count ? groups + 1 : 0, sizeof(uint32_t));
    sections->heads =
        take(data, &size, header->kind == RC_MAP_HASHED ? groups : 0, sizeof(uint32_t));
    sections->positions = take(data, &size, header->position_count, sizeof(uint32_t));
    sections->size = (size_t)size;
    return size <= SIZE_MAX / 2;
}

rc_blob *rc_blob_new(rc_heap *heap, const rc_blob_header *header)
{
    rc_sections sections;
    rc_blob *blob =
        lay_out(header, NULL, &sections) ? rc_allocate_zeroed(heap, 1, sizeof *blob) : NULL;
    if (!blob)
        return NULL;
    atomic_init(&blob->holders, 1);
    blob->memory.heap = rc_heap_retain(heap);
    char *data = rc_buffer_extend(&blob->memory, sections.size + RC_INDEX_ALIGNMENT);
    if (!data) {
        rc_blob_drop(blob);
        return NULL;
    }
    lay_out(header, data + (0 - (uintptr_t)data) % RC_INDEX_ALIGNMENT, &blob->sections);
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
           all_below(sections->heads, sections->heads ? header->count : 0, (uint32_t)keys->count) &&
           all_below(sections->positions, header->position_count, (uint32_t)keys->count);
}

/** Slots need no check, since a lookup tests the range of each number that it gets. */
static bool map_is_safe(const rc_sections *sections, const rc_keys *keys)
{
    const rc_blob_header *header = sections->header;
    if (header->kind == RC_MAP_HASHED)
        return header->slot_count >= RC_REACH && header->spelling_count <= header->count;
    uint32_t limit = header->slot_count ? header->slot_count : header->count;
    uint32_t faults = header->kind > RC_MAP_HASHED || header->shift > 32 ||
                      (header->kind == RC_MAP_RUN && header->slot_count);
    for (size_t i = 0; i < header->page_count; i++)
        faults |= (uint64_t)sections->pages[i].start + sections->pages[i].count > limit;
    return !faults && rc_keys_are_integers(keys);
}

bool rc_blob_check(rc_text bytes, const rc_keys *keys, bool ordered, rc_sections *sections)
{
    if (bytes.length < sizeof(rc_blob_header) || (uintptr_t)bytes.data % sizeof(uint64_t))
        return false;
    const rc_blob_header *header = (const void *)bytes.data;
    if (header->magic != MAGIC || !lay_out(header, NULL, sections) ||
        sections->size != bytes.length)
        return false;
    lay_out(header, rc_pointer_load(&bytes.data), sections);
    if (!map_is_safe(sections, keys))
        return false;
    if (ordered)
        return header->word_count == keys->part_count && groups_are_safe(sections, keys);
    return header->word_count == 0 && header->count == keys->count;
}

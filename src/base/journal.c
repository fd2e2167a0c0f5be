/* Writing a journal as a load goes, and storing it. */
#include "base/journal.h"

#include <stdlib.h>

#include "base/checksum.h"
#include "base/journal_state.h"

rc_journal *rc_journal_new(rc_heap *heap)
{
    rc_journal *journal = rc_allocate_zeroed(heap, 1, sizeof *journal);
    if (!journal || pthread_mutex_init(&journal->lock, NULL) != 0) {
        rc_release(heap, journal);
        return NULL;
    }
    journal->heap = journal->arena.heap = journal->entries.heap = rc_heap_retain(heap);
    return journal;
}

void rc_journal_free(rc_journal *journal)
{
    if (!journal)
        return;
    rc_heap *heap = journal->heap;
    for (size_t i = 0; i < rc_journal_count(journal); i++)
        rc_buffer_free(&rc_witness_at(journal, i)->ranges);
    rc_buffer_free(&journal->entries);
    rc_arena_free(&journal->arena);
    pthread_mutex_destroy(&journal->lock);
    rc_release(heap, journal);
    rc_heap_drop(heap);
}

size_t rc_journal_count(const rc_journal *journal)
{
    return journal->entries.size / sizeof(rc_witness *);
}

const rc_journal_entry *rc_journal_at(const rc_journal *journal, size_t index)
{
    return &rc_witness_at(journal, index)->entry;
}

rc_witness *rc_journal_witness(rc_journal *journal, rc_journal_kind kind, rc_text path)
{
    rc_dict_entry *slot = rc_dict_put(&journal->paths[kind], &journal->arena, path);
    if (slot && !slot->value) {
        const char *copy = rc_arena_text(&journal->arena, path.data, path.length);
        rc_witness *made = copy ? RC_NEW(&journal->arena, rc_witness, 1) : NULL;
        if (made)
            *made = (rc_witness){{copy, kind, ROWCAST_OK, false}, .journal = journal};
        slot->value = made;
    }
    rc_witness *witness = slot ? slot->value : NULL;
    if (witness && !witness->listed) {
        *witness = (rc_witness){{witness->entry.path, kind, ROWCAST_OK, false},
                                .journal = journal,
                                .ranges.heap = journal->heap};
        witness->listed = rc_buffer_append(&journal->entries, &witness, sizeof(rc_witness *));
    }
    if (witness && witness->listed)
        return witness;
    journal->incomplete = true;
    return NULL;
}

static void see(rc_witness *witness, rc_sight sight)
{
    if (witness->seen && memcmp(&witness->sight, &sight, sizeof sight) != 0)
        witness->doubtful = true;
    witness->seen = true;
    witness->sight = sight;
    witness->entry.status = (rowcast_status)sight.status;
}

rc_journal_entry *rc_journal_opening(rc_journal *journal, const char *path, bool native)
{
    uint64_t stamp = native ? rc_os_stamp(path, false) : 0;
    pthread_mutex_lock(&journal->lock);
    rc_witness *witness = rc_journal_witness(journal, RC_JOURNAL_FILE, rc_text_of(path));
    if (witness)
        witness->stamp = witness->seen && witness->stamp != stamp ? 0 : stamp;
    pthread_mutex_unlock(&journal->lock);
    return witness ? &witness->entry : NULL;
}

void rc_journal_opened(rc_journal_entry *file, rowcast_status status, uint64_t size)
{
    rc_witness *witness = (rc_witness *)file;
    if (!witness)
        return;
    pthread_mutex_lock(&witness->journal->lock);
    see(witness, (rc_sight){status, status == ROWCAST_OK ? size : 0});
    pthread_mutex_unlock(&witness->journal->lock);
}

void rc_journal_got(rc_journal_entry *file, uint64_t offset, const void *data, size_t size)
{
    rc_witness *witness = (rc_witness *)file;
    for (size_t done = 0; witness && done < size; done += RC_JOURNAL_RANGE) {
        rc_journal_range range = {offset + done, RC_MIN(size - done, RC_JOURNAL_RANGE), 0};
        if (data)
            range.checksum = rc_checksum((const char *)data + done, (size_t)range.size, 0);
        pthread_mutex_lock(&witness->journal->lock);
        if (!data || !rc_buffer_append(&witness->ranges, &range, sizeof range))
            witness->doubtful = true;
        pthread_mutex_unlock(&witness->journal->lock);
    }
}

static void note(rc_journal *journal, rc_journal_kind kind, const char *path, rc_sight sight)
{
    pthread_mutex_lock(&journal->lock);
    rc_witness *witness = rc_journal_witness(journal, kind, rc_text_of(path));
    if (witness) {
        see(witness, sight);
        witness->doubtful |= kind == RC_JOURNAL_DATABASE && sight.status == ROWCAST_ERROR_IO;
    }
    pthread_mutex_unlock(&journal->lock);
}

void rc_journal_listed(rc_journal *journal, const char *folder, rowcast_status status,
                       rc_entries entries)
{
    note(journal, RC_JOURNAL_FOLDER, folder, rc_sight_of_listing(status, entries));
}

void rc_journal_found(rc_journal *journal, const char *path, rowcast_status status)
{
    note(journal, RC_JOURNAL_PRESENCE, path, (rc_sight){status, 0});
}

void rc_journal_database(rc_journal *journal, const char *path)
{
    note(journal, RC_JOURNAL_DATABASE, path, rc_sight_of_database(path));
}

void rc_journal_chance(rc_journal *journal)
{
    pthread_mutex_lock(&journal->lock);
    journal->by_chance = true;
    pthread_mutex_unlock(&journal->lock);
}

bool rc_journal_changed(const rc_journal *journal, const char *path)
{
    bool known = false;
    bool changed = journal->incomplete;
    for (int kind = 0; kind < RC_JOURNAL_KINDS; kind++) {
        const rc_witness *witness = rc_dict_get(&journal->paths[kind], rc_text_of(path));
        known |= witness && witness->listed && kind != RC_JOURNAL_PRESENCE;
        changed |= witness && witness->listed && witness->entry.changed;
    }
    return changed || !known;
}

void rc_journal_forget_changed(rc_journal *journal)
{
    size_t kept = 0;
    for (size_t i = 0; i < rc_journal_count(journal); i++) {
        rc_witness *witness = rc_witness_at(journal, i);
        witness->listed = !witness->entry.changed;
        if (witness->listed)
            ((rc_witness **)journal->entries.data)[kept++] = witness;
        else
            rc_buffer_free(&witness->ranges);
    }
    journal->entries.size = kept * sizeof(rc_witness *);
    journal->incomplete &= kept > 0;
}

static int compare_ranges(const void *left, const void *right)
{
    const rc_journal_range *a = left;
    const rc_journal_range *b = right;
    return a->offset == b->offset ? memcmp(a, b, sizeof *a) : a->offset < b->offset ? -1 : 1;
}

size_t rc_witness_tidy(rc_witness *witness)
{
    rc_journal_range *ranges = (rc_journal_range *)witness->ranges.data;
    size_t count = witness->ranges.size / sizeof *ranges;
    if (count < 2)
        return count;
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (compare_ranges(&ranges[i], &ranges[kept - 1]) != 0)
            ranges[kept++] = ranges[i];
    witness->ranges.size = kept * sizeof *ranges;
    return kept;
}

/* Storing ---------------------------------------------------------------------------------- */

/** An entry as it is stored. Its path and its ranges follow. */
typedef struct stored {
    uint64_t kind;
    rc_sight sight;
    uint64_t path_length;
    uint64_t range_count;
} stored;

bool rc_journal_write(rc_journal *journal, rc_buffer *into)
{
    for (size_t i = 0; i < rc_journal_count(journal); i++) {
        rc_witness *witness = rc_witness_at(journal, i);
        if (witness->doubtful || !witness->seen)
            return false;
        const char *path = witness->entry.path;
        stored head = {witness->entry.kind, witness->sight, strlen(path), rc_witness_tidy(witness)};
        rc_buffer_append(into, &head, sizeof head);
        rc_buffer_puts(into, path);
        rc_buffer_append(into, witness->ranges.data, witness->ranges.size);
    }
    return !journal->incomplete && !journal->by_chance && !into->failed;
}

static bool read_entry(rc_journal *journal, rc_text *bytes)
{
    stored head;
    if (bytes->length < sizeof head)
        return false;
    memcpy(&head, bytes->data, sizeof head);
    *bytes = rc_text_after(*bytes, sizeof head);
    if (head.kind >= RC_JOURNAL_KINDS || head.sight.status > ROWCAST_CANCELLED ||
        head.path_length > bytes->length ||
        head.range_count > (bytes->length - head.path_length) / sizeof(rc_journal_range))
        return false;
    rc_text path = {bytes->data, (size_t)head.path_length};
    rc_text ranges = {path.data + path.length, (size_t)head.range_count * sizeof(rc_journal_range)};
    *bytes = rc_text_after(*bytes, path.length + ranges.length);
    rc_witness *witness = rc_journal_witness(journal, (rc_journal_kind)head.kind, path);
    if (witness)
        see(witness, head.sight);
    return witness &&
           (!ranges.length || rc_buffer_append(&witness->ranges, ranges.data, ranges.length));
}

rc_journal *rc_journal_read(rc_heap *heap, rc_text bytes)
{
    rc_journal *journal = rc_journal_new(heap);
    while (journal && bytes.length) {
        if (!read_entry(journal, &bytes)) {
            rc_journal_free(journal);
            return NULL;
        }
    }
    return journal;
}

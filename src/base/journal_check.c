/* Finding out which of a journal's entries have changed. */
#include "base/checksum.h"
#include "base/journal_state.h"
#include "base/workers.h"

/** One task reads about this much, so that a large file is shared among threads. */
#define TASK_BYTES ((uint64_t)2 << 20)

/** What opening a path costs, counted in bytes read. */
#define PATH_BYTES 16384
#define PATHS_PER_TASK ((size_t)(TASK_BYTES / PATH_BYTES))

rc_sight rc_sight_of_listing(rowcast_status status, rc_entries entries)
{
    rc_sight sight = {status, 0};
    for (const rc_entry *entry = entries.items; entries.count--; entry++)
        sight.summary =
            rc_checksum(entry->name, strlen(entry->name), sight.summary + entry->is_folder);
    return sight;
}

/** An entry, or some of the ranges of a large one. */
typedef struct piece {
    rc_witness *witness;
    const rc_journal_range *ranges;
    size_t range_count;
    bool changed;
} piece;

typedef struct check {
    rc_journal *journal;
    rc_files *files;
    rc_buffer pieces;
    rc_buffer starts; /**< A size_t for each task, and one for the end: its first piece. */
    uint64_t bytes;   /**< In the last task so far. */
} check;

static bool same_sight(const rc_witness *witness, rc_sight sight)
{
    return witness->sight.status == sight.status && witness->sight.summary == sight.summary;
}

static bool same_file(const check *self, const piece *part, rc_buffer *room)
{
    rc_file file;
    rowcast_status status = rc_file_open(self->files, part->witness->entry.path, &file);
    bool same = same_sight(part->witness, (rc_sight){status, file.size});
    for (size_t i = 0; same && i < part->range_count; i++) {
        rc_journal_range range = part->ranges[i];
        same = range.size <= RC_JOURNAL_RANGE && rc_buffer_reserve(room, (size_t)range.size) &&
               rc_file_read(&file, range.offset, room->data, (size_t)range.size) == ROWCAST_OK &&
               rc_checksum(room->data, (size_t)range.size, 0) == range.checksum;
    }
    rc_file_close(&file);
    return same;
}

static bool same_folder(const check *self, const rc_witness *witness)
{
    rc_arena arena = {.heap = self->journal->heap};
    rc_entries entries;
    rowcast_status status = rc_files_list(self->files, witness->entry.path, &arena, &entries);
    bool same = same_sight(witness, rc_sight_of_listing(status, entries));
    rc_arena_free(&arena);
    return same;
}

static void run_task(void *context, size_t task)
{
    const check *self = context;
    const size_t *starts = (const size_t *)self->starts.data;
    rc_buffer room = {.heap = self->journal->heap};
    for (size_t i = starts[task]; i < starts[task + 1]; i++) {
        piece *part = (piece *)self->pieces.data + i;
        const rc_witness *witness = part->witness;
        if (witness->entry.kind == RC_JOURNAL_FILE)
            part->changed = !same_file(self, part, &room);
        else if (witness->entry.kind == RC_JOURNAL_FOLDER)
            part->changed = !same_folder(self, witness);
        else if (witness->entry.kind == RC_JOURNAL_PRESENCE)
            part->changed = rc_file_find(self->files, witness->entry.path) != witness->entry.status;
        else
            part->changed = !same_sight(witness, rc_sight_of_database(witness->entry.path));
    }
    rc_buffer_free(&room);
}

static void end_task(check *self)
{
    size_t count = self->pieces.size / sizeof(piece);
    rc_buffer_append(&self->starts, &count, sizeof count);
    self->bytes = 0;
}

static void add_pieces(check *self, rc_witness *witness)
{
    size_t count = rc_witness_tidy(witness);
    size_t next = 0;
    do {
        const rc_journal_range *ranges = (const rc_journal_range *)witness->ranges.data;
        piece part = {.witness = witness, .ranges = count ? ranges + next : NULL};
        self->bytes += PATH_BYTES;
        for (; next < count && self->bytes < TASK_BYTES; part.range_count++)
            self->bytes += RC_MIN(ranges[next].size, TASK_BYTES), next++;
        rc_buffer_append(&self->pieces, &part, sizeof part);
        if (self->bytes >= TASK_BYTES)
            end_task(self);
    } while (next < count);
}

static void take_stamps(void *journal, size_t task)
{
    size_t end = RC_MIN(rc_journal_count(journal), (task + 1) * PATHS_PER_TASK);
    for (size_t i = task * PATHS_PER_TASK; i < end; i++) {
        rc_witness *witness = rc_witness_at(journal, i);
        if (witness->entry.kind == RC_JOURNAL_FILE)
            witness->new_stamp = rc_os_stamp(witness->entry.path, false);
    }
}

/** Settles the entries that need no look, and shares the others out among tasks. */
static void plan(check *self, rc_journal_effort effort)
{
    end_task(self);
    for (size_t i = 0; i < rc_journal_count(self->journal); i++) {
        rc_witness *witness = rc_witness_at(self->journal, i);
        bool is_skipped =
            effort == RC_JOURNAL_FILES_BY_STAMP && witness->entry.kind == RC_JOURNAL_FOLDER;
        bool has_same_stamp = witness->new_stamp && witness->new_stamp == witness->stamp;
        witness->entry.changed = !is_skipped && (witness->doubtful || !witness->seen);
        if (!witness->entry.changed && !is_skipped && !has_same_stamp)
            add_pieces(self, witness);
    }
    if (self->bytes)
        end_task(self);
}

bool rc_journal_check(rc_journal *journal, rc_files *files, rc_journal_effort effort,
                      unsigned threads)
{
    size_t count = rc_journal_count(journal);
    if (effort != RC_JOURNAL_BY_CONTENT && rc_files_are_native(files))
        rc_parallel(threads, (count + PATHS_PER_TASK - 1) / PATHS_PER_TASK, take_stamps, journal);
    check self = {journal, files, {.heap = journal->heap}, {.heap = journal->heap}, 0};
    plan(&self, effort);

    bool blind = journal->incomplete || self.pieces.failed || self.starts.failed;
    rc_journal *kept = rc_files_keep_journal(files, NULL);
    if (!blind)
        rc_parallel(threads, self.starts.size / sizeof(size_t) - 1, run_task, &self);
    rc_files_keep_journal(files, kept);

    const piece *pieces = (const piece *)self.pieces.data;
    for (size_t i = 0; i < self.pieces.size / sizeof *pieces; i++)
        pieces[i].witness->entry.changed |= pieces[i].changed;
    bool changed = blind;
    for (size_t i = 0; i < count; i++) {
        rc_witness *witness = rc_witness_at(journal, i);
        witness->entry.changed |= blind;
        witness->stamp = witness->entry.changed ? 0 : witness->new_stamp;
        witness->new_stamp = 0;
        changed |= witness->entry.changed;
    }
    rc_buffer_free(&self.pieces);
    rc_buffer_free(&self.starts);
    return changed;
}

/* Splitting a run of records among threads. Parts are read side by side and joined in order. */
#include "read/split.h"

#include "base/platform.h"
#include "base/workers.h"

/** The lead reads this much alone, to learn the names and the size of a record. */
#define SAMPLE ((size_t)32 << 10)

/** A part's rows should still be in cache when they are copied to the table. */
#define LONGEST_PART ((size_t)256 << 10)

/** Each thread costs memory in proportion to a part, so it must have many to read. */
#define PARTS_PER_THREAD 32
#define BYTES_PER_THREAD ((uint64_t)2 << 20)

/** What is read in vain leaves its text in the arenas, so it may be only this share of a file. */
#define BYTES_PER_WASTED_BYTE 16

/** A guess looks at this many records of the usual size, and at least this many bytes. */
#define GUESS_RECORDS 6
#define GUESS_BYTES ((size_t)2 << 10)

/** A helper, and the part that it was last given. */
typedef struct part {
    void *reader; /**< NULL until it is needed, and after a wrong guess. */
    rc_binder *binder;
    rc_job job;
    rc_input input;
    uint64_t begin;
    uint64_t until;
    rc_cursor end;
    bool complete; /**< It was read as far as `until`. */
    bool ready;    /**< It waits to be joined. */
} part;

/** What the rows of one thread point to. Helpers borrow it, so that few pages are left half full.
 */
typedef struct store {
    rc_arena arena;
    rc_arena drafts;
} store;

typedef struct split {
    const rc_splitter *splitter;
    size_t part_size;
    rc_job job;     /**< The patterns for the helpers' own. */
    rc_input input; /**< Guesses are read through it too. */
    rc_dict warned; /**< The unknown names that the lead has told of. */
    rc_arena arena;
    store *stores;
    char *window;
    size_t window_size;

    /* These belong to the thread that is joining. */
    void *lead;
    rc_binder *binder;
    rc_input *lead_input;
    rc_cursor cursor;
    bool moved; /**< The cursor has left the lead behind. */
    bool over;

    pthread_mutex_t lock;
    pthread_cond_t progress;
    part *parts; /**< A ring, so that a thread need not wait for its part to be joined. */
    size_t part_count;
    size_t started;
    size_t joined;
    uint64_t next; /**< Where the next part starts. */
    bool joining;
    bool stopped;
} split;

/** The first likely start of a record, a part's length after `from`. UINT64_MAX if there is none.
 */
static uint64_t guess_after(split *self, uint64_t from)
{
    for (uint64_t at = from + self->part_size; at < self->input.limit; at += self->part_size) {
        size_t size = (size_t)RC_MIN(self->window_size, self->input.limit - at);
        if (!rc_input_fetch(&self->input, at, self->window, size))
            break;
        memset(self->window + size, 0, RC_PADDING);
        const char *start = self->splitter->guess(self->lead, (rc_text){self->window, size});
        if (start)
            return at + (uint64_t)(start - self->window);
    }
    return UINT64_MAX;
}

static bool copy_names(rc_dict *into, rc_arena *arena, const rc_dict *names)
{
    for (size_t i = 0; i < names->capacity; i++) {
        if (!names->entries[i].value)
            continue;
        rc_dict_entry *entry = rc_dict_put(into, arena, names->entries[i].key);
        if (!entry)
            return false;
        entry->value = into;
    }
    return true;
}

/* Helpers ---------------------------------------------------------------------------------- */

static void close_helper(const split *self, part *helper)
{
    if (helper->binder)
        self->splitter->close(helper->reader);
    rc_release(self->arena.heap, helper->reader);
    helper->reader = NULL;
    helper->binder = NULL;
    rc_input_close(&helper->input);
    rc_job_clear(&helper->job);
}

static bool open_helper(const split *self, part *helper)
{
    helper->job = self->job;
    rc_input_share(&helper->input, &self->input, &helper->job.report);
    helper->reader = rc_allocate(self->arena.heap, self->splitter->size);
    if (helper->reader)
        helper->binder =
            self->splitter->open(helper->reader, self->lead, &helper->job, &helper->input);
    return helper->binder &&
           copy_names(&helper->binder->warned, &helper->binder->arena, &self->warned);
}

static void exchange(store *thread, rc_segment *segment)
{
    store held = {segment->arena, segment->drafts};
    segment->arena = thread->arena;
    segment->drafts = thread->drafts;
    *thread = held;
}

static void read_part(const split *self, part *helper, store *thread)
{
    helper->end = (rc_cursor){helper->begin, {1, 1}};
    rc_input_seek(&helper->input, helper->begin, self->input.limit);
    helper->input.horizon = helper->until;
    exchange(thread, helper->binder->segment);
    helper->complete = self->splitter->read(helper->reader, &helper->end, helper->until, true);
    exchange(thread, helper->binder->segment);
}

/* Joining ---------------------------------------------------------------------------------- */

static void lead_reads(split *self, uint64_t until)
{
    if (self->over || self->cursor.offset >= until)
        return;
    if (self->moved)
        rc_input_seek(self->lead_input, self->cursor.offset, self->lead_input->limit);
    self->over = !self->splitter->read(self->lead, &self->cursor, until, self->moved);
    self->moved = false;
}

/** A position that was counted from a part's start, as counted from the file's. */
static rc_position shifted(rc_position position, rc_position start)
{
    return (rc_position){position.line + start.line - 1,
                         position.column + (position.line == 1 ? start.column - 1 : 0)};
}

static void take_records(split *self, rc_segment *from)
{
    rc_segment *into = self->binder->segment;
    const rc_table_plan *table = self->binder->table;
    for (size_t row = 0; row < from->count; row++) {
        rc_note *note = rc_note_at(table, &from->notes, row);
        note->position = shifted(note->position, self->cursor.position);
    }
    rc_edit *edits = (rc_edit *)from->edits.data;
    for (size_t i = 0; i < from->edits.size / sizeof *edits; i++)
        edits[i].row += into->count;
    if (rc_buffer_append(&into->rows, from->rows.data, from->rows.size) &&
        rc_buffer_append(&into->notes, from->notes.data, from->notes.size) &&
        (!from->edits.size || rc_buffer_append(&into->edits, edits, from->edits.size)))
        into->count += from->count;
    else
        self->over = !rc_out_of_memory(self->binder);

    for (size_t word = 0; word < table->shape->words; word++)
        into->named[word] |= from->named[word];
    into->inherits |= from->inherits;
    into->has_variant |= from->has_variant;
    from->count = from->rows.size = from->notes.size = from->edits.size = 0;
}

static bool is_silent(const rowcast_report *report)
{
    return report->status == ROWCAST_OK && !report->totals[ROWCAST_WARNING];
}

static void join(split *self, part *helper)
{
    lead_reads(self, helper->begin);
    bool proved = !self->over && self->cursor.offset == helper->begin && helper->complete &&
                  is_silent(&helper->job.report) && is_silent(&helper->binder->segment->report);
    if (proved) {
        take_records(self, helper->binder->segment);
        self->cursor =
            (rc_cursor){helper->end.offset, shifted(helper->end.position, self->cursor.position)};
        self->moved = true;
        return;
    }
    /* What the helper has learned may come from text that holds no records. */
    close_helper(self, helper);
    /* Tests that force splits want to see every part fail. */
    if (!self->job.reading->part_size)
        self->binder->wasted += helper->until - helper->begin;
    lead_reads(self, helper->until);
}

/** Whether the lead should go on alone for a while. */
static bool is_futile(const split *self)
{
    return self->binder->wasted >
           self->cursor.offset / BYTES_PER_WASTED_BYTE + self->part_count * self->part_size;
}

/** Joins the parts whose turn has come, unless another thread is at it. The lock is held. */
static void join_ready_parts(split *self)
{
    while (!self->joining && self->parts[self->joined % self->part_count].ready) {
        part *helper = &self->parts[self->joined % self->part_count];
        self->joining = true;
        pthread_mutex_unlock(&self->lock);
        size_t known = self->binder->warned.count;
        join(self, helper);
        pthread_mutex_lock(&self->lock);
        /* If this fails, more parts are read twice. */
        if (self->binder->warned.count != known)
            copy_names(&self->warned, &self->arena, &self->binder->warned);
        self->joining = helper->ready = false;
        self->joined++;
        self->stopped |= self->over || is_futile(self);
        pthread_cond_broadcast(&self->progress);
    }
}

/* Threads ---------------------------------------------------------------------------------- */

/** Waits for a free helper and gives it the next part. NULL at the end. The lock is held. */
static part *next_part(split *self)
{
    while (!self->stopped && self->started - self->joined == self->part_count)
        pthread_cond_wait(&self->progress, &self->lock);
    uint64_t until = self->stopped ? UINT64_MAX : guess_after(self, self->next);
    part *helper = &self->parts[self->started % self->part_count];
    /* What is left over, the run's end included, is the lead's. */
    self->stopped = until == UINT64_MAX || (!helper->reader && !open_helper(self, helper));
    if (self->stopped)
        return NULL;
    helper->begin = self->next;
    helper->until = self->next = until;
    self->started++;
    return helper;
}

static void work(void *context, size_t thread)
{
    split *self = context;
    pthread_mutex_lock(&self->lock);
    for (part *helper = next_part(self); helper; helper = next_part(self)) {
        pthread_mutex_unlock(&self->lock);
        read_part(self, helper, &self->stores[thread]);
        pthread_mutex_lock(&self->lock);
        helper->ready = true;
        join_ready_parts(self);
    }
    pthread_mutex_unlock(&self->lock);
}

static void run_threads(split *self, unsigned threads)
{
    rc_segment *segment = self->binder->segment;
    rc_heap *heap = self->arena.heap;
    self->job = *self->binder->job;
    self->job.segments = NULL;
    self->job.report = (rowcast_report){.heap = heap};
    rc_input_share(&self->input, self->lead_input, NULL);
    self->next = self->cursor.offset;
    self->started = self->joined = 0;
    self->stopped = false;
    self->part_count = 2 * (size_t)threads;
    self->parts = RC_NEW(&self->arena, part, self->part_count);
    self->stores = RC_NEW(&self->arena, store, threads);
    self->window = rc_arena_take(&self->arena, self->window_size + RC_PADDING, 1);
    if (!self->parts || !self->stores || !self->window ||
        !copy_names(&self->warned, &self->arena, &self->binder->warned))
        return;
    double share = rc_segment_expect_rows(segment, self->next, self->input.limit) / threads;
    for (store *each = self->stores; each < self->stores + threads; each++) {
        *each = (store){{.heap = heap}, {.heap = heap}};
        rc_arena_expect(&each->arena, (uint64_t)(share * (double)segment->arena.total));
        rc_arena_expect(&each->drafts, (uint64_t)(share * (double)segment->drafts.total));
    }

    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->progress, NULL);
    rc_parallel(threads, threads, work, self);
    pthread_cond_destroy(&self->progress);
    pthread_mutex_destroy(&self->lock);

    for (size_t i = 0; i < self->part_count; i++)
        close_helper(self, &self->parts[i]);
    for (unsigned i = 0; i < threads; i++) {
        rc_arena_adopt(&segment->arena, &self->stores[i].arena);
        rc_arena_adopt(&segment->drafts, &self->stores[i].drafts);
    }
}

static unsigned threads_for(const rc_reading *reading, uint64_t size)
{
    uint64_t most = reading->part_size ? RC_MAX_THREADS : RC_MAX(size / BYTES_PER_THREAD, 2);
    /* A trace is told of values in order, and once. */
    if (reading->trace || (size < RC_LARGE_FILE && !reading->part_size))
        return 1;
    unsigned threads = rc_thread_count(reading->threads);
    return (unsigned)RC_MIN(most, threads);
}

void rc_split(const rc_splitter *splitter, void *lead, rc_binder *binder, rc_input *input,
              rc_cursor cursor)
{
    const rc_reading *reading = binder->job->reading;
    unsigned threads = threads_for(reading, input->limit);
    size_t part_size = (size_t)RC_MIN(input->limit / threads / PARTS_PER_THREAD, LONGEST_PART);
    split self = {.splitter = splitter,
                  .part_size = reading->part_size ? reading->part_size : RC_MAX(part_size, SAMPLE),
                  .arena = {.heap = reading->heap},
                  .lead = lead,
                  .binder = binder,
                  .lead_input = input,
                  .cursor = cursor};
    size_t count = binder->segment->count;
    lead_reads(&self, cursor.offset + (reading->part_size ? reading->part_size : SAMPLE));
    uint64_t usual = (self.cursor.offset - cursor.offset) / (binder->segment->count - count + 1);
    self.window_size = (size_t)RC_MAX(RC_MIN(GUESS_RECORDS * usual, self.part_size), GUESS_BYTES);
    if (threads == 1 && !self.over)
        rc_binder_expect(binder, self.cursor.offset, input->limit);
    for (bool again = threads > 1; again; again = !self.over && is_futile(&self)) {
        lead_reads(&self, BYTES_PER_WASTED_BYTE * binder->wasted);
        if (!self.over)
            run_threads(&self, threads);
    }
    rc_arena_free(&self.arena);
    lead_reads(&self, UINT64_MAX);
}

/* Going through a table's rows in blocks, on several threads, and joining the results in order. */
#include "write/blocks.h"

#include <errno.h>
#include <stdatomic.h>

#include "base/monitor.h"
#include "base/workers.h"
#include "record/value.h"

enum {
    BLOCK_ROWS = 1024, /**< Few enough for their text to stay in cache. */
    RUN_ROWS = 16      /**< A processor drops prefetches if many more come at once. */
};

/** Returns whether a ref lies in the type, outside any further list. */
static bool prefetch(const rowcast_type *type, rowcast_list values, size_t stride)
{
    const rowcast_type *inner = type->kind == ROWCAST_OPTIONAL ? type->element : type;
    bool holds_refs = inner->kind == ROWCAST_REF;
    if (holds_refs) {
        size_t key = rc_ref_field(inner)->offset;
        for (size_t i = 0; i < values.count; i++)
            __builtin_prefetch(
                rc_field_at(rc_pointer_load(rc_field_at(values.items, i * stride)), key));
    } else if (type->kind >= ROWCAST_LIST && type->kind <= ROWCAST_MAP) {
        for (size_t i = 0; i < values.count; i++)
            if (!prefetch(type->element, rc_elements(type, rc_field_at(values.items, i * stride)),
                          type->element->size))
                break;
    }
    for (size_t i = 0; i < type->field_count; i++) {
        const rowcast_field *field = &type->fields[i];
        rowcast_list parts = {rc_field_at(values.items, field->offset), values.count};
        holds_refs |= field->type->kind >= ROWCAST_REF && prefetch(field->type, parts, stride);
    }
    return holds_refs;
}

void rc_prefetch_refs(const rowcast_type *type, rowcast_list records)
{
    prefetch(type, records, type->size);
}

typedef struct job {
    const rc_writer *writer;
    size_t count;
    rc_block_fn *write;
    const void *context;
    rc_heap *heap;
    atomic_size_t next; /**< The first row that no thread has taken. */
    atomic_bool has_failed;

    rc_monitor monitor;
    size_t turn; /**< The first row that is not joined. Its thread alone uses what follows. */
    rc_buffer *into;
    uint64_t size; /**< Of the result so far. */
    int error;
} job;

/** It leaves room for the text that closes the result. */
static bool is_too_large(const job *self)
{
    return self->size > RC_MAX_SOURCE - RC_OUTPUT_BLOCK && !self->writer->is_printed;
}

static void join(job *self, const rc_block *block)
{
    FILE *stream = self->writer->stream;
    rc_report_merge(self->writer->report, block->writer->report);
    self->into->failed |= block->into->failed;
    if (self->has_failed)
        return;
    self->size += block->into->size;
    if (is_too_large(self)) {
        rc_report_error(self->writer->report, ROWCAST_CODE_LIMIT, NULL,
                        "%s as %s would be past the limit of 2 GiB for a source; "
                        "JSON that is printed, with no -o, may be of any size",
                        self->writer->table->type->name, rc_writer_format_name(self->writer));
        self->has_failed = true;
    } else if (!stream) {
        rc_buffer_append(self->into, block->into->data, block->into->size);
        self->has_failed = self->into->failed;
    } else if (!rc_drain(self->into, stream) || !rc_drain(block->into, stream)) {
        self->error = errno;
        self->has_failed = true;
    }
}

static void join_in_turn(job *self, const rc_block *block)
{
    pthread_mutex_lock(&self->monitor.lock);
    while (self->turn != block->first)
        pthread_cond_wait(&self->monitor.changed, &self->monitor.lock);
    join(self, block);
    self->turn = block->end;
    pthread_cond_broadcast(&self->monitor.changed);
    pthread_mutex_unlock(&self->monitor.lock);
}

static void write_block(const job *self, rc_block block)
{
    const rc_writer *writer = block.writer;
    for (rc_block run = block; run.first < block.end; run.first = run.end) {
        run.end = RC_MIN(run.first + RUN_ROWS, block.end);
        if (run.end + RUN_ROWS <= writer->rows->count)
            rc_prefetch_refs(writer->table->type,
                             (rowcast_list){rc_writer_record(writer, run.end), RUN_ROWS});
        self->write(self->context, run);
    }
}

/** One thread's work: it takes blocks until none is left, and writes all through one buffer. */
static void write_blocks(void *context, size_t thread)
{
    (void)thread;
    job *self = context;
    rc_buffer text = {.heap = self->heap};
    rowcast_report report = {.heap = self->heap};
    rc_writer writer = *self->writer;
    writer.report = &report;
    for (size_t first;
         !self->has_failed && (first = atomic_fetch_add(&self->next, BLOCK_ROWS)) < self->count;) {
        rc_block block = {&writer, first, RC_MIN(first + BLOCK_ROWS, self->count), &text};
        write_block(self, block);
        join_in_turn(self, &block);
        text.size = 0;
        rc_report_clear(&report);
    }
    rc_buffer_free(&text);
}

void rc_write_blocks(rc_writer *writer, size_t count, rc_block_fn *write, const void *context,
                     rc_buffer *into)
{
    job self = {writer, count, write, context, into->heap, .into = into};
    self.size = writer->other_bytes + into->size;
    size_t blocks = (count + BLOCK_ROWS - 1) / BLOCK_ROWS;
    unsigned threads = blocks > 1 ? rc_thread_count(writer->threads) : 1;
    rc_monitor_init(&self.monitor);
    rc_parallel(threads, RC_MIN(threads, blocks), write_blocks, &self);
    rc_monitor_free(&self.monitor);
    if (self.error)
        errno = self.error;
}

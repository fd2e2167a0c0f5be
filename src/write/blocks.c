/* Writing a table's rows in blocks, on several threads, and joining the blocks in order. */
#include "write/blocks.h"

#include <errno.h>
#include <stdatomic.h>

#include "base/monitor.h"
#include "base/workers.h"

/** Few enough for their text to stay in cache. */
#define BLOCK_ROWS ((size_t)2048)

typedef struct job {
    rc_writer start; /**< What each block copies. */
    size_t count;
    rc_block_fn *write;
    const void *context;
    unsigned threads;
    /** Blocks end in order, so those under way have different numbers modulo `threads`. */
    rc_buffer texts[RC_MAX_THREADS];

    rc_monitor monitor;
    size_t turn; /**< The block that is to be joined next. Its thread alone uses what follows. */
    rc_writer *writer;
    rc_output *output;
    int error;
    atomic_bool has_failed;
} job;

static void join(job *self, const rc_writer *writer, const rc_buffer *text)
{
    rc_output *output = self->output;
    self->writer->doubtful |= writer->doubtful;
    if (self->writer->report)
        rc_report_merge(self->writer->report, writer->report);
    output->text.failed |= text->failed;
    if (self->has_failed)
        return;
    if (!output->stream) {
        rc_buffer_append(&output->text, text->data, text->size);
        self->has_failed = output->text.failed;
    } else if (!rc_output_drain(output) ||
               fwrite(text->data, 1, text->size, output->stream) != text->size) {
        self->error = errno;
        self->has_failed = true;
    }
}

static void write_block(void *context, size_t number)
{
    job *self = context;
    /* A copy, since neighbours in the array would share a cache line. */
    pthread_mutex_lock(&self->monitor.lock);
    rc_buffer text = self->texts[number % self->threads];
    pthread_mutex_unlock(&self->monitor.lock);
    rowcast_report report = {.heap = text.heap};
    rc_writer writer = self->start;
    writer.report = &report;
    size_t first = number * BLOCK_ROWS;
    text.size = 0;
    if (!self->has_failed)
        self->write(self->context,
                    (rc_block){&writer, first, RC_MIN(first + BLOCK_ROWS, self->count), &text});

    pthread_mutex_lock(&self->monitor.lock);
    while (self->turn != number)
        pthread_cond_wait(&self->monitor.changed, &self->monitor.lock);
    join(self, &writer, &text);
    self->texts[number % self->threads] = text;
    self->turn++;
    pthread_cond_broadcast(&self->monitor.changed);
    pthread_mutex_unlock(&self->monitor.lock);
    rc_report_clear(&report);
}

void rc_write_blocks(rc_writer *writer, size_t count, rc_block_fn *write, const void *context,
                     rc_output *output)
{
    size_t blocks = (count + BLOCK_ROWS - 1) / BLOCK_ROWS;
    job self = {*writer, count, write, context, .writer = writer, .output = output};
    self.threads = blocks > 1 ? rc_thread_count(writer->threads) : 1;
    for (unsigned i = 0; i < self.threads; i++)
        self.texts[i].heap = output->text.heap;
    rc_monitor_init(&self.monitor);
    rc_parallel(self.threads, blocks, write_block, &self);
    rc_monitor_free(&self.monitor);
    for (unsigned i = 0; i < self.threads; i++)
        rc_buffer_free(&self.texts[i]);
    if (self.error)
        errno = self.error;
}

void rc_append_blocks(rc_writer *writer, size_t count, rc_block_fn *write, const void *context,
                      rc_buffer *into)
{
    rc_output output = {.text = *into};
    rc_write_blocks(writer, count, write, context, &output);
    *into = output.text;
}

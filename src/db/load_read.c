/* Reading a load's sources: small ones side by side, and large ones in parts. */
#include "base/platform.h"
#include "base/workers.h"
#include "db/load.h"
#include "read/read.h"

/** Threads start only once reading has taken this long without them. */
#define PATIENCE_NANOSECONDS 500000

typedef struct source {
    rc_job *job;
    bool is_postponed;
} source;

typedef struct reader {
    rc_load *load;
    source *sources;
    size_t count;
} reader;

/** Whether one opening of the source can serve several tables. */
static bool is_shared(const rc_job *job)
{
    return job->format == ROWCAST_FORMAT_XLSX || job->format == ROWCAST_FORMAT_SQLITE;
}

static uint64_t size_of(const rc_job *job)
{
    /* Closing a SQLite file would drop the locks that this process has on it. */
    rc_file file = {0};
    bool is_open = job->format != ROWCAST_FORMAT_SQLITE &&
                   rc_file_open(job->reading->files, job->place.file, &file) == ROWCAST_OK;
    uint64_t size = is_open ? file.size : 0;
    rc_file_close(&file);
    return size;
}

/** False if the job is left unread, for being a large file. */
static bool read_job(const rc_load *load, rc_job *job, bool unless_large)
{
    if (!rc_progress_step(load->reading.progress, 0))
        rc_report_fail(&job->report, ROWCAST_CANCELLED);
    else if (rc_job_is_baked(load, job))
        load->read_base(load->base_context, job);
    else if (unless_large && !is_shared(job))
        return rc_read_unless_large(job);
    else
        rc_read(job);
    return true;
}

static void read_unless_large(void *context, size_t task)
{
    const reader *self = context;
    self->sources[task].is_postponed = !read_job(self->load, self->sources[task].job, true);
}

static void read_sources(reader self)
{
    rc_reading *reading = &self.load->reading;
    unsigned threads = reading->threads = self.load->request.options.threads;
    uint64_t deadline = reading->part_size ? 0 : rc_os_now() + PATIENCE_NANOSECONDS;
    for (; self.count && (threads == 1 || self.count == 1 || rc_os_now() < deadline); self.count--)
        read_job(self.load, (self.sources++)->job, false);
    reading->threads = reading->part_size ? threads : 1;
    rc_parallel(threads, self.count, read_unless_large, &self);
    reading->threads = threads;
    for (size_t i = 0; i < self.count; i++)
        if (self.sources[i].is_postponed)
            read_job(self.load, self.sources[i].job, false);
}

/** Lists a job, or makes it the sibling of an earlier one on the same source. */
static bool enlist(rc_job *job, rc_buffer *sources, rc_dict *last_jobs, rc_arena *arena)
{
    job->sibling = NULL;
    if (is_shared(job)) {
        rc_dict_entry *entry =
            rc_dict_put(last_jobs, arena, rc_text_of(job->server ? "" : job->place.file));
        if (!entry)
            return false;
        rc_job *last = entry->value;
        entry->value = job;
        if (last && last->format == job->format) {
            last->sibling = job;
            return true;
        }
    }
    return rc_buffer_append(sources, &(source){.job = job}, sizeof(source));
}

static uint64_t total_size(reader self)
{
    uint64_t total = 0;
    for (size_t i = 0; i < self.count; i++)
        total += rc_job_is_baked(self.load, self.sources[i].job) ? 0 : size_of(self.sources[i].job);
    return total;
}

void rc_load_read(rc_load *load)
{
    rc_buffer sources = {.heap = load->heap};
    rc_arena arena = {.heap = load->heap};
    rc_dict last_jobs = {0};
    for (size_t table = 0; table < load->request.schema->table_count; table++) {
        for (size_t i = 0; load->wanted[table] && i < load->jobs[table].count; i++) {
            rc_job *job = load->jobs[table].items[i];
            if (!job->segments && job->report.status == ROWCAST_OK &&
                !enlist(job, &sources, &last_jobs, &arena))
                rc_report_fail(&job->report, ROWCAST_ERROR_MEMORY);
        }
    }
    reader self = {load, (source *)sources.data, sources.size / sizeof(source)};
    if (self.sources) {
        if (load->reading.progress)
            atomic_fetch_add(&load->reading.progress->total, total_size(self));
        read_sources(self);
    }
    rc_buffer_free(&sources);
    rc_arena_free(&arena);
}

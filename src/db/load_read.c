/* Reading a load's sources: small ones side by side, and large ones in parts. */
#include "base/platform.h"
#include "base/workers.h"
#include "db/load.h"
#include "read/read.h"
#include "snapshot/image.h"

/** Threads start only once reading has taken this long without them. */
#define PATIENCE_NANOSECONDS 500000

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
        rc_image_read(load->stored, job);
    else if (unless_large && !is_shared(job))
        return rc_read_unless_large(job);
    else
        rc_read(job);
    return true;
}

typedef struct reader {
    const rc_load *load;
    rc_job **jobs; /**< Each becomes NULL once it is read. */
} reader;

static void read_unless_large(void *context, size_t task)
{
    const reader *self = context;
    if (read_job(self->load, self->jobs[task], true))
        self->jobs[task] = NULL;
}

static void read_jobs(rc_load *load, rc_job **jobs, size_t count)
{
    rc_reading *reading = &load->reading;
    unsigned threads = reading->threads = load->request.options.threads;
    uint64_t deadline = reading->part_size ? 0 : rc_os_now() + PATIENCE_NANOSECONDS;
    for (; count && (threads == 1 || count == 1 || rc_os_now() < deadline); count--)
        read_job(load, *jobs++, false);
    reading->threads = reading->part_size ? threads : 1;
    rc_parallel(threads, count, read_unless_large, &(reader){load, jobs});
    reading->threads = threads;
    for (size_t i = 0; i < count; i++)
        if (jobs[i])
            read_job(load, jobs[i], false);
}

void rc_load_read(rc_load *load)
{
    size_t count = 0;
    size_t most = load->unread.size / sizeof(rc_job *);
    rc_job **firsts = RC_NEW(&load->arena, rc_job *, most + 1); /* The first job on each source. */
    rc_dict last_jobs = {0};
    for (size_t i = 0; i < most; i++) {
        rc_job *job = ((rc_job **)load->unread.data)[i];
        rc_text source = rc_text_of(job->server ? "" : job->place.file);
        rc_dict_entry *entry =
            is_shared(job) ? rc_dict_put(&last_jobs, &load->arena, source) : NULL;
        rc_job *last = entry ? entry->value : NULL;
        if (!firsts || (is_shared(job) && !entry))
            rc_report_fail(&job->report, ROWCAST_ERROR_MEMORY);
        else if (last && last->format == job->format)
            last->sibling = job;
        else
            firsts[count++] = job;
        if (entry)
            entry->value = job;
    }
    for (size_t i = 0; load->reading.progress && i < count; i++)
        if (!rc_job_is_baked(load, firsts[i]))
            atomic_fetch_add(&load->reading.progress->total, size_of(firsts[i]));
    read_jobs(load, firsts, count);
}

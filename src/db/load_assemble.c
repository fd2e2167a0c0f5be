/* Assembling a load's tables, in stages that are each spread over the threads. */
#include "base/workers.h"
#include "db/load.h"
#include "patch/patch.h"
#include "read/locate.h"
#include "read/read.h"
#include "table/index.h"
#include "table/link.h"
#include "table/verify.h"

/** How many rows a thread takes at a time. Fewer than a few stretches are not worth a thread. */
#define STRETCH_ROWS ((size_t)8192)

typedef struct assembly assembly;
typedef void stage_fn(const assembly *self, rc_stretch *task);

struct assembly {
    rc_load *load;
    rc_db *db;
    rc_folders folders;
    rc_draft **drafts;
    size_t count;
    unsigned threads;
    stage_fn *stage; /**< The one that is running. */
    rc_buffer tasks; /**< Its stretches. */
};

static size_t position_of(const rc_draft *draft)
{
    return (size_t)(draft->plan - draft->plan->plan->tables);
}

/* Running a stage. Each function returns false if the next stage cannot follow. ------------ */

static void add_task(assembly *self, rc_draft *draft, size_t begin, size_t end)
{
    rc_stretch task = {draft, begin, end, {.heap = self->load->heap}};
    rc_buffer_append(&self->tasks, &task, sizeof task);
}

static void run_task(void *context, size_t number)
{
    const assembly *self = context;
    rc_stretch *task = (rc_stretch *)self->tasks.data + number;
    if (rc_progress_step(self->load->reading.progress, 0))
        self->stage(self, task);
    else
        rc_report_fail(&task->report, ROWCAST_CANCELLED);
}

static bool run_tasks(assembly *self, stage_fn *stage)
{
    rc_stretch *tasks = (rc_stretch *)self->tasks.data;
    size_t count = self->tasks.size / sizeof *tasks;
    self->stage = stage;
    rc_parallel(self->threads, count, run_task, self);
    bool is_sound = !self->tasks.failed;
    for (size_t i = 0; i < count; i++) {
        rc_report_merge(&tasks[i].draft->report, &tasks[i].report);
        rc_report_clear(&tasks[i].report);
        is_sound &= tasks[i].draft->report.status < ROWCAST_ERROR_MEMORY;
    }
    self->tasks.size = 0;
    return is_sound;
}

static bool for_each_table(assembly *self, stage_fn *stage)
{
    for (size_t i = 0; i < self->count; i++)
        add_task(self, self->drafts[i], 0, 0);
    return run_tasks(self, stage);
}

static bool for_each_stretch(assembly *self, stage_fn *stage)
{
    size_t rows = self->load->reading.part_size ? 1 : STRETCH_ROWS;
    for (size_t i = 0; i < self->count; i++)
        for (size_t begin = 0; begin < self->drafts[i]->count; begin += rows)
            add_task(self, self->drafts[i], begin, RC_MIN(begin + rows, self->drafts[i]->count));
    return run_tasks(self, stage);
}

/* The stages ------------------------------------------------------------------------------- */

/** A package's workbook or database may lack a table, but then it should be there for another. */
static void warn_if_idle(rc_draft *draft, const rc_job *job)
{
    const rowcast_schema *schema = draft->plan->plan->schema;
    if (!job->package || job->segments || job->report.count)
        return;
    for (size_t i = 0; i < schema->table_count; i++)
        if (&schema->tables[i] != job->table && rc_shares_file(&schema->tables[i], job))
            return;
    const rowcast_source *source = job->source;
    const char *table = job->table->type->name;
    const char *wanted = job->format == ROWCAST_FORMAT_SQLITE ? source->table : source->sheet;
    rc_report_add(&draft->report,
                  &(rc_fault){ROWCAST_WARNING, ROWCAST_CODE_PATCH, job->place, table, NULL, NULL},
                  "nothing is read from this file, since it has no %s for %s",
                  job->format == ROWCAST_FORMAT_SQLITE ? "table" : "sheet",
                  rc_quote(rc_text_of(wanted ? wanted : table)).text);
}

static void join_table(const assembly *self, rc_stretch *task)
{
    rc_draft *draft = task->draft;
    rc_jobs jobs = self->load->jobs[position_of(draft)];
    /* With no job, its source was not found. */
    draft->lossy = !jobs.count;
    for (size_t i = 0; i < jobs.count; i++)
        warn_if_idle(draft, jobs.items[i]);
    draft->threads = (unsigned)RC_MAX(self->threads / self->count, 1);
    if (rc_draft_join(draft, jobs.items, jobs.count) && rc_patch(draft))
        rc_verify_sources(draft);
}

static void verify_values(const assembly *self, rc_stretch *task)
{
    rc_verify_values(task, &self->folders);
}

static void verify_uniques(const assembly *self, rc_stretch *task)
{
    (void)self;
    rc_verify_uniques(task->draft);
}

static void link_stretch(const assembly *self, rc_stretch *task)
{
    rc_link(task, self->db);
}

static bool link_tables(assembly *self)
{
    rc_losses_weigh(self->drafts, self->count, self->db);
    unsigned threads = self->threads;
    for (size_t i = 0; i < self->count; i++)
        if (rc_link_changes_targets(self->drafts[i]->plan->info))
            self->threads = 1;
    bool is_sound = for_each_stretch(self, link_stretch);
    self->threads = threads;
    return is_sound;
}

/** Here a task's range is of indexes. */
static void build_index(const assembly *self, rc_stretch *task)
{
    (void)self;
    if (!rc_index_build(task->draft->table, task->begin, NULL, NULL))
        rc_report_fail(&task->report, ROWCAST_ERROR_MEMORY);
}

static void build_other_indexes(assembly *self)
{
    for (size_t i = 0; i < self->count; i++) {
        rc_draft *draft = self->drafts[i];
        const rowcast_table_info *info = draft->plan->info;
        for (size_t index = 0; draft->report.status == ROWCAST_OK && index < info->index_count;
             index++)
            if (!info->indexes[index].unique || rc_link_changes_index(info, &info->indexes[index]))
                add_task(self, draft, index, index + 1);
    }
    run_tasks(self, build_index);
}

/* The whole -------------------------------------------------------------------------------- */

static bool start_drafts(assembly *self, bool copies)
{
    rc_load *load = self->load;
    size_t rows = 0;
    for (size_t table = 0; table < load->request.schema->table_count; table++) {
        if (!load->wanted[table])
            continue;
        rc_draft *draft = rc_draft_new(&load->plan->tables[table], load->heap, copies);
        if (!draft)
            return false;
        draft->table->earlier = load->earlier ? rc_db_table(load->earlier, table) : NULL;
        rc_db_set_table(self->db, table, draft->table);
        self->drafts[self->count++] = draft;
        for (size_t i = 0; i < load->jobs[table].count; i++)
            for (const rc_segment *each = load->jobs[table].items[i]->segments; each;
                 each = each->next)
                rows += each->count;
    }
    self->threads = rows >= 4 * STRETCH_ROWS || load->reading.part_size
                        ? rc_thread_count(load->request.options.threads)
                        : 1;
    return true;
}

static void collect_faults(const assembly *self, rc_draft *draft, rowcast_report *report)
{
    rc_load *load = self->load;
    size_t table = position_of(draft);
    for (size_t i = 0; draft->report.status == ROWCAST_ERROR_DATA && i < load->jobs[table].count;
         i++)
        if (!rc_job_is_baked(load, load->jobs[table].items[i]))
            rc_locate_errors(load->jobs[table].items[i], &draft->report);
    rc_report_merge(report, &draft->report);
    rc_report_clear(&load->faults[table]);
    load->faults[table] = draft->report;
    draft->report = (rowcast_report){.heap = load->heap};
    if (!load->request.options.rules)
        rc_draft_free(draft);
}

void rc_load_assemble(rc_load *load, rc_db *db, bool copies, rowcast_report *report)
{
    const rowcast_options *options = &load->request.options;
    assembly self = {
        .load = load,
        .db = db,
        .folders = {load->reading.files, load->origin.folder ? load->origin.folder : ".",
                    options->packages, options->package_count,
                    load->stored ? load->origin.path : NULL},
        .drafts = rc_allocate_zeroed(load->heap, db->schema->table_count + 1, sizeof(rc_draft *)),
        .tasks = {.heap = load->heap}};
    bool started = self.drafts && start_drafts(&self, copies);
    if (started && for_each_table(&self, join_table) && for_each_stretch(&self, verify_values) &&
        for_each_table(&self, verify_uniques) && link_tables(&self))
        build_other_indexes(&self);
    if (!started || self.tasks.failed)
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    for (size_t i = 0; i < self.count; i++)
        collect_faults(&self, self.drafts[i], report);
    rc_buffer_free(&self.tasks);
    rc_release(load->heap, (void *)self.drafts);
}

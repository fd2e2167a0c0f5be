/* Keeping what reading gave from one version for the next, and what each table was made from. */
#include "live/builder.h"
#include "record/segment.h"

/** A job that outlasts its load. It is counted, since tables point into its segments. */
typedef struct kept_job {
    rc_job job; /**< But for its segments and report, it holds only during `attempt`. */
    atomic_size_t holders;
    const rc_journal_entry *file; /**< Once it is read, unless it is from a server. */
    uint64_t attempt;             /**< The last that used it. */
    bool is_sound; /**< Reading again would give the same, for as long as the file stays. */
} kept_job;

static void drop(kept_job *kept)
{
    if (atomic_fetch_sub_explicit(&kept->holders, 1, memory_order_acq_rel) == 1) {
        rc_job_clear(&kept->job);
        rc_release(kept->job.report.heap, kept);
    }
}

/* Recipes ---------------------------------------------------------------------------------- */

void rc_recipe_drop(void *recipe)
{
    rc_recipe *self = recipe;
    if (!self || atomic_fetch_sub_explicit(&self->holders, 1, memory_order_acq_rel) != 1)
        return;
    for (size_t i = 0; i < self->count; i++)
        drop((kept_job *)self->jobs[i]);
    rc_arena_free(&self->arena);
    rc_report_clear(&self->faults);
    rc_release(self->faults.heap, self);
}

rc_recipe *rc_recipe_of(const rc_table *table)
{
    return table->give_back == rc_recipe_drop ? table->borrowed : NULL;
}

void rc_recipe_attach(rc_recipe *recipe, rc_table *table)
{
    atomic_fetch_add_explicit(&recipe->holders, 1, memory_order_relaxed);
    table->borrowed = recipe;
    table->give_back = rc_recipe_drop;
}

bool rc_recipes_match(const rc_recipe *a, const rc_recipe *b)
{
    return a && b && a->count == b->count &&
           memcmp(a->jobs, b->jobs, a->count * sizeof(rc_job *)) == 0;
}

bool rc_recipe_lacks_refs(const rc_recipe *recipe)
{
    const rowcast_report *faults = &recipe->faults;
    bool lacks = faults->count < faults->totals[ROWCAST_WARNING];
    for (size_t i = 0; i < faults->count; i++)
        lacks |= faults->items[i]->shown.code == ROWCAST_CODE_REF;
    return lacks;
}

/* The shelf -------------------------------------------------------------------------------- */

void rc_shelf_sweep(rc_builder *builder, rc_sweep which)
{
    for (size_t i = 0; i < builder->shelf.capacity; i++) {
        rc_dict_entry *entry = &builder->shelf.entries[i];
        kept_job *kept = entry->value;
        if (!kept)
            continue;
        if (which == RC_SWEEP_ALL || (which == RC_SWEEP_SERVED && !kept->file) ||
            (which == RC_SWEEP_USELESS &&
             (kept->attempt != builder->attempts || !kept->is_sound)) ||
            (which == RC_SWEEP_CHANGED && kept->file && kept->file->changed)) {
            drop(kept);
            entry->value = NULL;
        }
    }
}

typedef struct lender {
    rc_builder *builder;
    rc_load *load;
    rc_buffer name;
} lender;

/** The job's place on the shelf, under all that tells it from others. NULL without memory. */
static rc_dict_entry *place_of(lender *self, const rc_job *job)
{
    const char *texts[] = {job->place.file, job->package, job->reading->variant};
    uintptr_t rest[] = {(uintptr_t)job->table, (uintptr_t)job->source, job->format, job->layer > 0};
    self->name.size = 0;
    for (size_t i = 0; i < RC_COUNT(texts); i++)
        rc_buffer_append(&self->name, texts[i] ? texts[i] : "",
                         texts[i] ? strlen(texts[i]) + 1 : 1);
    rc_buffer_append(&self->name, rest, sizeof rest);
    return self->name.failed ? NULL
                             : rc_dict_put(&self->builder->shelf, &self->builder->arena,
                                           (rc_text){self->name.data, self->name.size});
}

/** Faults are sorted by rank, which changes as other sources come and go. */
static void move_ranks(rowcast_report *report, uint64_t distance)
{
    for (size_t i = 0; i < report->count; i++)
        report->items[i]->rank += distance;
}

/** Makes a kept job stand for one of the new load's. */
static void renew(rc_job *kept, rc_job job)
{
    uint64_t distance = job.place.rank - kept->place.rank;
    job.segments = kept->segments;
    job.report = kept->report;
    *kept = job;
    move_ranks(&kept->report, distance);
    for (rc_segment *segment = kept->segments; segment; segment = segment->next) {
        segment->place.file = job.place.file;
        segment->place.rank += distance;
        move_ranks(&segment->report, distance);
    }
}

/** What the shelf has for the job, or else a new one that takes it over. NULL without memory. */
static rc_job *keep(lender *self, rc_job *job)
{
    rc_load *load = self->load;
    rc_dict_entry *place = place_of(self, job);
    /* A job may have faults from being found, and those are found anew each time. */
    bool is_clean = job->report.status == ROWCAST_OK;
    kept_job *kept = place && is_clean ? place->value : NULL;
    if (kept && kept->attempt != self->builder->attempts) {
        renew(&kept->job, *job);
        kept->attempt = self->builder->attempts;
        atomic_fetch_add_explicit(&kept->holders, 1, memory_order_relaxed);
        return &kept->job;
    }
    kept = place ? rc_allocate(load->heap, sizeof *kept) : NULL;
    if (!kept || (is_clean && !rc_buffer_append(&load->unread, &kept, sizeof kept))) {
        rc_release(load->heap, kept);
        return NULL;
    }
    *kept = (kept_job){*job, .attempt = self->builder->attempts};
    atomic_init(&kept->holders, place->value ? 1 : 2);
    if (!place->value)
        place->value = kept;
    job->report = (rowcast_report){.heap = load->heap};
    return &kept->job;
}

static bool make_recipe(lender *self, rc_jobs jobs, rc_recipe **made)
{
    rc_heap *heap = self->load->heap;
    rc_recipe *recipe = *made = rc_allocate(heap, sizeof *recipe + jobs.count * sizeof(rc_job *));
    if (!recipe)
        return false;
    *recipe = (rc_recipe){.arena.heap = heap, .faults.heap = heap};
    atomic_init(&recipe->holders, 1);
    for (; recipe->count < jobs.count; recipe->count++) {
        recipe->jobs[recipe->count] = keep(self, jobs.items[recipe->count]);
        if (!recipe->jobs[recipe->count])
            return false;
    }
    return true;
}

static rowcast_status status_of(const rc_job *job)
{
    rowcast_status status = job->report.status;
    for (const rc_segment *segment = job->segments; segment; segment = segment->next)
        status = RC_MAX(status, segment->report.status);
    return status;
}

/** What the journal knows of the job's file, or NULL. */
static const rc_journal_entry *file_of(const rc_journal *journal, const rc_job *job)
{
    const rc_journal_entry *database =
        job->format == ROWCAST_FORMAT_SQLITE
            ? rc_journal_find(journal, RC_JOURNAL_DATABASE, job->place.file)
            : NULL;
    return database ? database : rc_journal_find(journal, RC_JOURNAL_FILE, job->place.file);
}

/** Finds out which of the jobs that were just read may stay on the shelf. */
static void judge(const rc_journal *journal, kept_job *const *jobs, size_t count)
{
    rowcast_status gravest = ROWCAST_OK;
    for (size_t i = 0; i < count; i++)
        gravest = RC_MAX(gravest, status_of(&jobs[i]->job));
    /* When reading is cut short, the other jobs on the same workbook need not hear of it. */
    for (size_t i = 0; i < count && gravest < ROWCAST_ERROR_MEMORY; i++) {
        const rc_job *job = &jobs[i]->job;
        jobs[i]->file = job->server ? NULL : file_of(journal, job);
        jobs[i]->is_sound = (job->server || jobs[i]->file) && status_of(job) == ROWCAST_OK &&
                            (job->segments || gravest == ROWCAST_OK);
    }
}

bool rc_shelf_read(rc_builder *builder, rc_load *load, rc_recipe **recipes, rowcast_report *report)
{
    lender self = {builder, load, {.heap = load->heap}};
    /* A server's tables must come from one transaction: if one is read again, so are the others. */
    rc_job *const *found = (rc_job **)load->unread.data;
    bool lacks_served = false;
    for (size_t i = 0; i < load->unread.size / sizeof(rc_job *); i++) {
        const rc_dict_entry *place = found[i]->server ? place_of(&self, found[i]) : NULL;
        lacks_served |= found[i]->server && !(place && place->value);
    }
    if (lacks_served)
        rc_shelf_sweep(builder, RC_SWEEP_SERVED);

    load->unread.size = 0;
    bool has_recipes = true;
    for (size_t table = 0; has_recipes && table < load->request.schema->table_count; table++)
        has_recipes = make_recipe(&self, load->jobs[table], &recipes[table]);
    if (has_recipes) {
        for (size_t table = 0; table < load->request.schema->table_count; table++)
            load->jobs[table].items = recipes[table]->jobs;
        rc_load_read(load);
        judge(builder->journal, (kept_job **)load->unread.data,
              load->unread.size / sizeof(rc_job *));
    }
    rc_shelf_sweep(builder, RC_SWEEP_USELESS);
    rc_buffer_free(&self.name);
    return has_recipes || rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

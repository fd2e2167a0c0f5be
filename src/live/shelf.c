/* Lending kept segments to the jobs of a new load. */
#include "live/shelf.h"

#include "record/segment.h"

struct rc_kept {
    atomic_size_t holders;
    rc_segment *segments;
    rowcast_report report;
    uint64_t rank; /**< Of the job that had it last. */
    bool is_read;
    bool is_sound; /**< Reading again would give the same, for as long as the file stays. */
    bool is_from_server;
    size_t name_length;
    char name[]; /**< Its file and a NUL, and then all else that tells its job from others. */
};

static rc_kept *retain(rc_kept *kept)
{
    atomic_fetch_add_explicit(&kept->holders, 1, memory_order_relaxed);
    return kept;
}

static void drop(rc_kept *kept)
{
    if (atomic_fetch_sub_explicit(&kept->holders, 1, memory_order_acq_rel) == 1) {
        rc_job_clear(&(rc_job){.segments = kept->segments, .report = kept->report});
        rc_release(kept->report.heap, kept);
    }
}

/* Recipes ---------------------------------------------------------------------------------- */

void rc_recipe_drop(rc_recipe *recipe)
{
    if (!recipe || atomic_fetch_sub_explicit(&recipe->holders, 1, memory_order_acq_rel) != 1)
        return;
    for (size_t i = 0; i < recipe->count; i++)
        drop(recipe->sources[i]);
    rc_arena_free(&recipe->arena);
    rc_report_clear(&recipe->faults);
    rc_release(recipe->faults.heap, recipe);
}

static void give_back(void *recipe)
{
    rc_recipe_drop(recipe);
}

rc_recipe *rc_recipe_of(const rc_table *table)
{
    return table->give_back == give_back ? table->borrowed : NULL;
}

void rc_recipe_attach(rc_recipe *recipe, rc_table *table)
{
    atomic_fetch_add_explicit(&recipe->holders, 1, memory_order_relaxed);
    table->borrowed = recipe;
    table->give_back = give_back;
}

bool rc_recipes_match(const rc_recipe *a, const rc_recipe *b)
{
    return a && b && a->count == b->count &&
           memcmp(a->sources, b->sources, a->count * sizeof(rc_kept *)) == 0;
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

static size_t count_of(const rc_shelf *shelf)
{
    return shelf->items.size / sizeof(rc_kept *);
}

static rc_kept **items_of(const rc_shelf *shelf)
{
    return (rc_kept **)shelf->items.data;
}

/** Moves the last into its place. */
static void take_off(rc_shelf *shelf, size_t position)
{
    drop(items_of(shelf)[position]);
    shelf->items.size -= sizeof(rc_kept *);
    items_of(shelf)[position] = items_of(shelf)[count_of(shelf)];
}

void rc_shelf_drop_changed(rc_shelf *shelf, const rc_journal *journal)
{
    for (size_t i = count_of(shelf); i-- > 0;) {
        const rc_kept *kept = items_of(shelf)[i];
        if (!kept->is_from_server && rc_journal_changed(journal, kept->name))
            take_off(shelf, i);
    }
}

void rc_shelf_drop_servers(rc_shelf *shelf)
{
    for (size_t i = count_of(shelf); i-- > 0;)
        if (items_of(shelf)[i]->is_from_server)
            take_off(shelf, i);
}

void rc_shelf_free(rc_shelf *shelf)
{
    while (count_of(shelf))
        take_off(shelf, 0);
    rc_buffer_free(&shelf->items);
}

/* Lending ---------------------------------------------------------------------------------- */

typedef struct lender {
    rc_load *load;
    rc_dict by_name; /**< What the shelf has that is not lent yet. */
    rc_buffer name;
    bool lends_from_server;
} lender;

static void append_text(rc_buffer *name, const char *text)
{
    rc_buffer_append(name, text ? text : "", text ? strlen(text) + 1 : 1);
}

static void write_name(rc_buffer *name, const rc_job *job)
{
    uintptr_t rest[] = {(uintptr_t)job->table, (uintptr_t)job->source, job->format, job->layer > 0};
    name->size = 0;
    append_text(name, job->place.file);
    append_text(name, job->package);
    append_text(name, job->reading->variant);
    rc_buffer_append(name, rest, sizeof rest);
}

/** Faults are sorted by rank, which changes as other sources come and go. */
static void move_ranks(rowcast_report *report, uint64_t distance)
{
    for (size_t i = 0; i < report->count; i++)
        report->items[i]->rank += distance;
}

static void lend(rc_kept *kept, rc_job *job)
{
    uint64_t distance = job->place.rank - kept->rank;
    kept->rank = job->place.rank;
    move_ranks(&kept->report, distance);
    for (rc_segment *segment = kept->segments; segment; segment = segment->next) {
        segment->job = job;
        segment->place.file = job->place.file;
        segment->place.rank += distance;
        move_ranks(&segment->report, distance);
    }
    job->segments = kept->segments;
    job->report = kept->report;
}

/** What the shelf has for the job, or else a new one that is still to be read. */
static rc_kept *find_kept(lender *self, rc_job *job)
{
    write_name(&self->name, job);
    if (self->name.failed)
        return NULL;
    rc_text name = {self->name.data, self->name.size};
    /* A job may have faults from being found, and those are found anew each time. */
    bool is_clean = job->report.status == ROWCAST_OK && !job->report.count;
    bool may_borrow = is_clean && (!job->server || self->lends_from_server);
    rc_kept *kept = may_borrow ? rc_dict_get(&self->by_name, name) : NULL;
    if (kept) {
        rc_dict_probe(&self->by_name, name)->value = NULL;
        lend(kept, job);
        return retain(kept);
    }
    kept = rc_allocate(self->load->heap, sizeof *kept + name.length);
    if (!kept)
        return NULL;
    *kept = (rc_kept){.report.heap = self->load->heap,
                      .rank = job->place.rank,
                      .is_sound = is_clean,
                      .is_from_server = job->server != NULL,
                      .name_length = name.length};
    atomic_init(&kept->holders, 1);
    memcpy(kept->name, name.data, name.length);
    return kept;
}

static bool lend_to_table(lender *self, rc_jobs jobs, rc_recipe **made)
{
    rc_heap *heap = self->load->heap;
    rc_recipe *recipe = *made = rc_allocate(heap, sizeof *recipe + jobs.count * sizeof(rc_kept *));
    if (!recipe)
        return false;
    *recipe = (rc_recipe){.arena.heap = heap, .faults.heap = heap};
    atomic_init(&recipe->holders, 1);
    for (; recipe->count < jobs.count; recipe->count++) {
        recipe->sources[recipe->count] = find_kept(self, jobs.items[recipe->count]);
        if (!recipe->sources[recipe->count])
            return false;
    }
    return true;
}

/** A server's tables must come from one transaction: if one is read again, so are the others. */
static bool has_all_from_server(lender *self)
{
    for (size_t table = 0; table < self->load->request.schema->table_count; table++) {
        rc_jobs jobs = self->load->jobs[table];
        for (size_t i = 0; i < jobs.count; i++) {
            if (!jobs.items[i]->server)
                continue;
            write_name(&self->name, jobs.items[i]);
            if (self->name.failed ||
                !rc_dict_get(&self->by_name,
                             (rc_text){rc_buffer_text(&self->name), self->name.size}))
                return false;
        }
    }
    return true;
}

static bool lend_all(const rc_shelf *shelf, rc_load *load, rc_recipe **recipes)
{
    lender self = {.load = load, .name.heap = load->heap};
    bool lent = true;
    for (size_t i = 0; lent && i < count_of(shelf); i++) {
        rc_kept *kept = items_of(shelf)[i];
        rc_dict_entry *entry =
            rc_dict_put(&self.by_name, &load->arena, (rc_text){kept->name, kept->name_length});
        lent = entry != NULL;
        if (entry)
            entry->value = kept;
    }
    self.lends_from_server = lent && has_all_from_server(&self);
    for (size_t table = 0; lent && table < load->request.schema->table_count; table++)
        lent = lend_to_table(&self, load->jobs[table], &recipes[table]);
    rc_buffer_free(&self.name);
    return lent;
}

static rowcast_status status_of(const rc_job *job)
{
    rowcast_status status = job->report.status;
    for (const rc_segment *segment = job->segments; segment; segment = segment->next)
        status = RC_MAX(status, segment->report.status);
    return status;
}

/** Reads the jobs that were lent nothing. Returns the gravest status of any job. */
static rowcast_status read_rest(rc_load *load, rc_recipe *const *recipes)
{
    size_t table_count = load->request.schema->table_count;
    /* A job with no segments, such as a workbook that lacks the sheet, would be read again. */
    for (size_t table = 0; table < table_count; table++)
        for (size_t i = 0; i < recipes[table]->count; i++)
            if (recipes[table]->sources[i]->is_read)
                load->jobs[table].items[i]->report.status = ROWCAST_CANCELLED;
    rc_load_read(load);
    rowcast_status gravest = ROWCAST_OK;
    for (size_t table = 0; table < table_count; table++) {
        for (size_t i = 0; i < recipes[table]->count; i++) {
            rc_job *job = load->jobs[table].items[i];
            if (recipes[table]->sources[i]->is_read)
                job->report.status = ROWCAST_OK;
            rowcast_status status = status_of(job);
            gravest = RC_MAX(gravest, status);
        }
    }
    return gravest;
}

static void take_over(rc_kept *kept, const rc_job *job, rowcast_status gravest)
{
    kept->segments = job->segments;
    kept->report = job->report;
    kept->is_read = true;
    /* When reading is cut short, the other jobs on the same workbook need not hear of it. */
    kept->is_sound &= status_of(job) == ROWCAST_OK && gravest < ROWCAST_ERROR_MEMORY &&
                      (job->segments || gravest == ROWCAST_OK);
}

bool rc_shelf_read(rc_shelf *shelf, rc_load *load, rc_recipe **recipes)
{
    if (!lend_all(shelf, load, recipes))
        return false;
    rc_shelf_free(shelf);
    *shelf = (rc_shelf){.items.heap = load->heap};
    rowcast_status gravest = read_rest(load, recipes);
    for (size_t table = 0; table < load->request.schema->table_count; table++) {
        for (size_t i = 0; i < recipes[table]->count; i++) {
            rc_kept *kept = recipes[table]->sources[i];
            if (!kept->is_read)
                take_over(kept, load->jobs[table].items[i], gravest);
            if (kept->is_sound && rc_buffer_append(&shelf->items, &kept, sizeof kept))
                retain(kept);
        }
    }
    return true;
}

void rc_jobs_return(rc_jobs jobs, const rc_recipe *recipe)
{
    for (size_t i = 0; recipe && i < recipe->count; i++) {
        if (recipe->sources[i]->is_read) {
            jobs.items[i]->segments = NULL;
            jobs.items[i]->report = (rowcast_report){0};
        }
    }
}

/*
 * Each table of a new version comes about in one of three ways. It is assembled from its segments
 * if its sources have changed, relinked if only its refs' targets have, and otherwise shared.
 */
#include "live/version.h"

#include "base/checksum.h"
#include "live/relink.h"

typedef struct maker {
    rc_builder *builder;
    rc_load *load; /**< Its `wanted` tables are those to assemble. */
    rc_db *db;
    size_t count;        /**< Of tables. */
    rc_recipe **recipes; /**< What each would be assembled from. */
    bool *relinked;
    rowcast_report *report;
} maker;

static const rc_recipe *recipe_before(const maker *self, size_t table)
{
    const rc_db *before = self->builder->latest;
    return before ? rc_recipe_of(rc_db_table(before, table)) : NULL;
}

static uint64_t add_path(uint64_t checksum, const char *path)
{
    return path ? rc_checksum(path, strlen(path), checksum) : checksum;
}

static uint64_t surroundings_of(const maker *self)
{
    const rowcast_options *options = &self->load->request.options;
    uint64_t checksum = add_path(self->builder->presences, self->load->origin.folder);
    for (size_t i = 0; i < options->package_count; i++)
        checksum = add_path(checksum, options->packages[i]);
    return checksum;
}

/** Returns whether any table is to be relinked. */
static bool choose_ways(maker *self)
{
    const rc_needs *needs = self->builder->needs;
    bool *wanted = self->load->wanted;
    uint64_t surroundings = surroundings_of(self);
    for (size_t i = 0; i < self->count; i++) {
        rc_recipe *recipe = self->recipes[i];
        const rc_recipe *before = recipe_before(self, i);
        recipe->surroundings = needs[i].names_files ? surroundings : 0;
        self->relinked[i] = wanted[i] = !before || !rc_recipes_match(recipe, before) ||
                                        recipe->surroundings != before->surroundings;
    }
    rc_needs_spread(needs, self->count, self->relinked);
    bool relinks = false;
    for (size_t i = 0; i < self->count; i++) {
        /* Rules report a record's line, which only an assembled table knows. */
        if (self->relinked[i] && !wanted[i])
            wanted[i] =
                self->load->request.options.rules || rc_recipe_lacks_refs(recipe_before(self, i));
        self->relinked[i] &= !wanted[i];
        relinks |= self->relinked[i];
    }
    return relinks;
}

/** False, with the relinked tables wanted instead, if there is any error to be found or told. */
static bool assemble_and_relink(maker *self)
{
    rc_relinking relinking = {self->load, self->builder->latest, self->db, self->relinked};
    rowcast_report faults = {.heap = self->load->heap};
    bool is_sound = rc_relink_copy(&relinking);
    if (is_sound)
        rc_load_assemble(self->load, self->db, true, &faults);
    is_sound = is_sound && faults.status == ROWCAST_OK && rc_relink(&relinking);
    if (is_sound)
        rc_report_merge(self->report, &faults);
    rc_report_clear(&faults);
    for (size_t i = 0; !is_sound && i < self->count; i++) {
        self->load->wanted[i] |= self->relinked[i];
        self->relinked[i] = false;
    }
    return is_sound;
}

static void make_tables(maker *self)
{
    const rc_db *before = self->builder->latest;
    const bool *wanted = self->load->wanted;
    bool relinks = choose_ways(self);
    for (size_t i = 0; i < self->count; i++)
        if (!wanted[i] && !self->relinked[i])
            rc_db_set_table(self->db, i, rc_table_retain(rc_db_table(before, i)));
    if (!relinks || !assemble_and_relink(self))
        rc_load_assemble(self->load, self->db, true, self->report);
    for (size_t i = 0; i < self->count; i++)
        if (!wanted[i])
            rc_report_merge(self->report, &recipe_before(self, i)->faults);
}

/** Gives a new table its recipe, which keeps alive all that its rows point into. */
static void attach_recipe(const maker *self, size_t position)
{
    rc_table *table = rc_db_table(self->db, position);
    rc_recipe *recipe = self->recipes[position];
    if (self->relinked[position]) {
        rc_recipe_attach(rc_recipe_of(rc_db_table(self->builder->latest, position)), table);
    } else if (self->load->wanted[position]) {
        recipe->faults = self->load->faults[position];
        self->load->faults[position] = (rowcast_report){.heap = self->load->heap};
        rc_arena_adopt(&recipe->arena, &table->arena);
        rc_recipe_attach(recipe, table);
    }
}

static void read_and_make(maker *self)
{
    rc_builder *builder = self->builder;
    if (!builder->needs)
        builder->needs = rc_needs_of(self->load->plan, &builder->arena);
    if (builder->needs && rc_shelf_read(&builder->shelf, self->load, self->recipes)) {
        make_tables(self);
        rc_load_finish(self->load, self->db, self->report);
    } else {
        rc_report_fail(self->report, ROWCAST_ERROR_MEMORY);
    }
    for (size_t i = 0; i < self->count; i++) {
        if (self->report->status == ROWCAST_OK)
            attach_recipe(self, i);
        rc_jobs_return(self->load->jobs[i], self->recipes[i]);
        rc_recipe_drop(self->recipes[i]);
    }
}

rc_db *rc_version_make(rc_builder *builder, rc_load *load, rowcast_report *report)
{
    size_t count = load->request.schema->table_count;
    maker self = {.builder = builder,
                  .load = load,
                  .db = rc_db_new(load->heap, load->request.schema),
                  .count = count,
                  .recipes = RC_NEW(&load->arena, rc_recipe *, count + 1),
                  .relinked = RC_NEW(&load->arena, bool, count + 1),
                  .report = report};
    /* Segments point into the plan, so one serves every version. */
    load->plan = builder->plan;
    load->earlier = builder->latest;
    if (!self.db || !self.recipes || !self.relinked)
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    else if (rc_load_find(load, report))
        read_and_make(&self);
    builder->plan = load->plan;
    load->plan = NULL;
    if (report->status == ROWCAST_OK)
        return self.db;
    rowcast_close((rowcast_db *)self.db);
    return NULL;
}

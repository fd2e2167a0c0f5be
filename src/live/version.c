/*
 * Each table of a new version comes about in one of three ways. It is assembled from its segments
 * if its sources have changed, relinked if only its refs' targets have, and otherwise shared.
 */
#include "base/checksum.h"
#include "base/workers.h"
#include "live/builder.h"
#include "table/index.h"
#include "table/link.h"

/** How many rows a thread relinks at a time. Fewer in all are not worth a thread. */
#define STRETCH_ROWS ((size_t)32768)

typedef struct maker {
    rc_builder *builder;
    rc_load *load; /**< Its `wanted` tables are those to assemble. */
    rc_db *db;
    size_t count;        /**< Of tables. */
    rc_recipe **recipes; /**< What each would be assembled from. */
    bool *relinked;
    rc_buffer stretches; /**< Of the relinked tables' rows. */
    atomic_bool cannot_relink;
} maker;

/* Relinking. The table's values, checks and indexes still hold: only its pointers move. ---- */

typedef struct stretch {
    size_t table;
    size_t begin;
    size_t end;
    rc_arena arena;
} stretch;

/** Gives the new version a table with room for the rows, and lists its stretches. */
static bool start_copy(maker *self, size_t position)
{
    const rc_table *old = rc_db_table(self->builder->latest, position);
    rc_table *table = rc_table_new(self->db->heap, old->info);
    if (!table)
        return false;
    rc_db_set_table(self->db, position, table);
    table->view.rows = rc_buffer_extend(&table->rows, old->view.count * old->view.stride);
    table->view.count = table->view.rows ? old->view.count : 0;
    for (size_t begin = 0; begin < table->view.count; begin += STRETCH_ROWS) {
        stretch next = {position, begin, RC_MIN(begin + STRETCH_ROWS, table->view.count),
                        .arena.heap = table->heap};
        rc_buffer_append(&self->stretches, &next, sizeof next);
    }
    return table->view.rows && !self->stretches.failed && rc_indexes_share(table, old);
}

static void copy_rows(void *context, size_t task)
{
    maker *self = context;
    stretch *part = (stretch *)self->stretches.data + task;
    const rc_table *old = rc_db_table(self->builder->latest, part->table);
    size_t count = part->end - part->begin;
    char *rows = rc_table_row(rc_db_table(self->db, part->table), part->begin);
    memcpy(rows, rc_table_row(old, part->begin), count * old->view.stride);
    /* An arena of its own, so that threads write to no line of memory in common. */
    rc_arena arena = part->arena;
    if (!rc_rows_detach(&arena, self->load->plan->tables[part->table].shape, rows, count))
        self->cannot_relink = true;
    part->arena = arena;
}

static void move_refs(void *context, size_t task)
{
    maker *self = context;
    const stretch *part = (stretch *)self->stretches.data + task;
    if (!rc_progress_step(self->load->reading.progress, 0) ||
        !rc_link_again(self->db, self->load->plan->tables[part->table].shape,
                       rc_db_table(self->db, part->table), part->begin, part->end))
        self->cannot_relink = true;
}

/** The copies come first, since refs of the assembled tables may lead there. False on any error. */
static bool assemble_and_relink(maker *self, rowcast_report *report)
{
    size_t rows = 0;
    bool links_alone = false;
    for (size_t i = 0; i < self->count; i++) {
        if (!self->relinked[i])
            continue;
        if (!start_copy(self, i))
            return false;
        rows += self->db->view.tables[i]->count;
        links_alone |= rc_link_changes_targets(&self->db->schema->tables[i]);
    }
    unsigned threads = rows > STRETCH_ROWS ? self->load->request.options.threads : 1;
    stretch *stretches = (stretch *)self->stretches.data;
    size_t count = self->stretches.size / sizeof *stretches;
    rc_parallel(threads, count, copy_rows, self);
    for (size_t i = 0; i < count; i++)
        rc_arena_adopt(&rc_db_table(self->db, stretches[i].table)->arena, &stretches[i].arena);
    if (self->cannot_relink)
        return false;
    rc_load_assemble(self->load, self->db, true, report);
    if (report->status == ROWCAST_OK)
        rc_parallel(links_alone ? 1 : threads, count, move_refs, self);
    return report->status == ROWCAST_OK && !self->cannot_relink;
}

/* The whole -------------------------------------------------------------------------------- */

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

/** Marks each table that reaches a marked one by refs. */
static void spread(const rc_needs *needs, size_t count, bool *marked)
{
    for (bool spreads = true; spreads;) {
        spreads = false;
        for (size_t i = 0; i < count; i++)
            for (const struct rc_target *to = needs[i].targets; to && !marked[i]; to = to->next)
                if (marked[to->table])
                    spreads = marked[i] = true;
    }
}

/** Shares the tables that can be. Returns whether any is to be relinked. */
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
    spread(needs, self->count, self->relinked);
    bool relinks = false;
    for (size_t i = 0; i < self->count; i++) {
        if (!self->relinked[i])
            rc_db_set_table(self->db, i, rc_table_retain(rc_db_table(self->builder->latest, i)));
        /* Rules report a record's line, which only an assembled table knows. */
        if (self->relinked[i] && !wanted[i])
            wanted[i] =
                self->load->request.options.rules || rc_recipe_lacks_refs(recipe_before(self, i));
        self->relinked[i] &= !wanted[i];
        relinks |= self->relinked[i];
    }
    return relinks;
}

static void make_tables(maker *self, rowcast_report *report)
{
    rowcast_report faults = {.heap = self->load->heap};
    if (choose_ways(self) && assemble_and_relink(self, &faults)) {
        rc_report_merge(report, &faults);
    } else {
        /* Only assembling can tell where an error lies. */
        for (size_t i = 0; i < self->count; i++) {
            self->load->wanted[i] |= self->relinked[i];
            self->relinked[i] = false;
        }
        rc_load_assemble(self->load, self->db, true, report);
    }
    rc_report_clear(&faults);
    for (size_t i = 0; i < self->count; i++)
        if (!self->load->wanted[i])
            rc_report_merge(report, &recipe_before(self, i)->faults);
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

rc_db *rc_version_make(rc_builder *builder, rc_load *load, rowcast_report *report)
{
    size_t count = load->request.schema->table_count;
    maker self = {.builder = builder,
                  .load = load,
                  .db = rc_db_new(load->heap, load->request.schema),
                  .count = count,
                  .recipes = RC_NEW(&load->arena, rc_recipe *, count + 1),
                  .relinked = RC_NEW(&load->arena, bool, count + 1),
                  .stretches.heap = load->heap};
    load->plan = builder->plan;
    load->earlier = builder->latest;
    if (!self.db || !self.recipes || !self.relinked) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    } else if (rc_load_find(load, report) && rc_shelf_read(builder, load, self.recipes, report)) {
        make_tables(&self, report);
        rc_load_finish(load, self.db, report);
        for (size_t i = 0; i < count && report->status == ROWCAST_OK; i++)
            attach_recipe(&self, i);
        /* The load must leave the kept jobs alone. */
        memset(load->jobs, 0, count * sizeof *load->jobs);
    }
    for (size_t i = 0; self.recipes && i < count; i++)
        rc_recipe_drop(self.recipes[i]);
    rc_buffer_free(&self.stretches);
    builder->plan = load->plan;
    load->plan = NULL;
    return rc_db_unless_failed(self.db, report);
}

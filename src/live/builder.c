/* Finding out what has changed, and attempting a new version. */
#include "live/builder.h"

#include "base/platform.h"
#include "live/compare.h"

/** How often a load on the spot starts again because its files changed under it. */
#define MOST_TRIES 3

bool rc_builder_init(rc_builder *builder, const rc_request *request, rc_heap *heap)
{
    rc_request *own = &builder->request;
    *own = *request;
    own->heap = builder->arena.heap = heap;
    /* A mapped snapshot would show an edit in place to those who hold the old version. */
    own->options.lazy = own->options.map = false;
    own->options.cache_dir = NULL;
    own->options.threads = own->options.threads ? own->options.threads : rc_os_cores();
    own->files = rc_files_new(heap, own->options.files);
    builder->journal = rc_journal_new(heap);
    builder->needs = RC_NEW(&builder->arena, rc_needs, own->schema->table_count + 1);
    if (!own->files || !builder->journal || !builder->needs)
        return false;
    rc_files_keep_journal(own->files, builder->journal);
    for (size_t i = 0; i < own->schema->table_count; i++)
        if (!rc_needs_find(&builder->needs[i], own->schema->tables[i].type, false, &builder->arena))
            return false;
    return rc_request_detach(own, &builder->arena);
}

void rc_builder_free(rc_builder *builder)
{
    rowcast_close((rowcast_db *)builder->latest);
    rc_shelf_sweep(builder, RC_SWEEP_ALL);
    while (builder->mounts)
        rc_mounts_settle(builder, false);
    rc_plan_free(builder->plan);
    rc_journal_free(builder->journal);
    rc_files_free(builder->request.files);
    rc_arena_free(&builder->arena);
}

/** With RC_DRIFT_FILES, sets `*file` to one of them. */
static rc_drift check(rc_builder *builder, rc_journal_effort effort, const char **file)
{
    rc_journal *journal = builder->journal;
    if (!rc_journal_check(journal, builder->request.files, effort,
                          builder->request.options.threads))
        return RC_DRIFT_NONE;
    rc_drift drift = RC_DRIFT_LISTINGS;
    for (size_t i = 0; i < rc_journal_count(journal); i++) {
        const rc_journal_entry *entry = rc_journal_at(journal, i);
        builder->presences += entry->changed && entry->kind == RC_JOURNAL_PRESENCE;
        if (entry->changed && entry->kind != RC_JOURNAL_FOLDER) {
            drift = RC_DRIFT_FILES;
            *file = entry->path;
        }
    }
    rc_shelf_sweep(builder, RC_SWEEP_CHANGED);
    rc_journal_forget_changed(journal);
    builder->is_stale = true;
    builder->has_edits |= drift == RC_DRIFT_FILES;
    return drift;
}

rc_drift rc_builder_check(rc_builder *builder)
{
    const char *file;
    return check(builder, RC_JOURNAL_BY_STAMP, &file);
}

static bool is_same_version(const rc_db *a, const rc_db *b)
{
    return memcmp(a->view.tables, b->view.tables,
                  a->schema->table_count * sizeof(rowcast_table *)) == 0 &&
           rc_nodes_equal(a->index, b->index);
}

rc_db *rc_builder_attempt(rc_builder *builder, rc_progress *progress, rowcast_report *report)
{
    builder->request.progress = progress;
    builder->attempts++;
    rc_load *load = rc_load_new(&builder->request, report);
    rc_db *db = NULL;
    if (load && rc_mounts_apply(builder, load, report))
        db = load->origin.kind == RC_ORIGIN_SNAPSHOT ? rc_load_snapshot(load, report)
                                                     : rc_version_make(builder, load, report);
    builder->is_stale = report->status >= ROWCAST_ERROR_MEMORY;
    rc_load_free(load);
    if (db) {
        builder->has_new_data |= !builder->latest || !is_same_version(builder->latest, db);
        rowcast_close((rowcast_db *)builder->latest);
        builder->latest = rc_db_of(rowcast_retain(&db->view));
    }
    return db;
}

rc_db *rc_builder_load(rc_builder *builder, rc_progress *progress, rowcast_report *report)
{
    const char *file = NULL;
    /* An attempt lists the folders anyway. */
    check(builder, RC_JOURNAL_FILES_BY_STAMP, &file);
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        rc_db *db = rc_builder_attempt(builder, progress, report);
        if (!db || check(builder, RC_JOURNAL_FILES_BY_STAMP, &file) != RC_DRIFT_FILES)
            return db;
        rowcast_close(&db->view);
        rc_report_clear(report);
    }
    rc_report_error(report, ROWCAST_CODE_SOURCE, &(rc_place){.file = file},
                    "the file kept changing while it was being read");
    return NULL;
}

/* The life of a load, and its steps in order. */
#include "db/load.h"

#include "base/loose.h"
#include "table/rules.h"
#include "untyped/index_tree.h"

/** A manifest may also list a table by the SQL table or the file that it comes from. */
static bool comes_from(const rowcast_table_info *table, rc_text name)
{
    const rowcast_source *source = table->source_count ? table->sources : NULL;
    return source && ((source->table && rc_names_match(name, rc_table_name_in(source->table))) ||
                      rc_names_match(name, rc_table_name_in(source->glob)));
}

static void mark_served(rc_load *load, const char *entry, rowcast_report *report)
{
    const rowcast_schema *schema = load->request.schema;
    rc_text name = rc_table_name_in(entry);
    for (size_t i = 0; i < schema->table_count; i++) {
        if (rc_names_match(name, rc_text_of(schema->tables[i].type->name))) {
            load->on_server[i] = true;
            return;
        }
    }
    bool any = false;
    rc_suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < schema->table_count; i++) {
        if (comes_from(&schema->tables[i], name))
            any = load->on_server[i] = true;
        rc_suggestion_offer(&suggestion, schema->tables[i].type->name);
    }
    if (!any)
        rc_report_error(report, ROWCAST_CODE_NAME, &load->origin.server_tables_place,
                        "\"mysql_tables\" lists %s, which is no table of the schema%s",
                        rc_quote(rc_text_of(entry)).text, rc_suggestion_phrase(&suggestion).text);
}

static bool start(rc_load *load, rowcast_report *report)
{
    rc_request *request = &load->request;
    rowcast_options *options = &request->options;
    size_t count = request->schema->table_count;
    rc_files *files = request->files ? request->files : rc_files_new(load->heap, options->files);
    load->reading = (rc_reading){load->heap, files, .progress = request->progress,
                                 .part_size = request->part_size};
    load->listings = (rc_listings){files, &load->arena, {0}};
    load->wanted = RC_NEW(&load->arena, bool, count + 1);
    load->on_server = RC_NEW(&load->arena, bool, count + 1);
    load->jobs = RC_NEW(&load->arena, rc_jobs, count + 1);
    load->faults = RC_NEW(&load->arena, rowcast_report, count + 1);
    load->strays =
        load->jobs && load->faults ? RC_NEW(&load->arena, rowcast_report, count + 1) : NULL;
    if (!files || !load->wanted || !load->on_server || !load->strays ||
        !rc_request_detach(request, &load->arena))
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    if (!rc_origin_find(&load->origin, request->path, options, files, &load->arena, report))
        return false;
    for (size_t i = 0; i < count; i++) {
        load->wanted[i] = true;
        load->on_server[i] = load->origin.kind == RC_ORIGIN_NONE;
        load->strays[i].heap = load->faults[i].heap = load->heap;
    }
    for (size_t i = 0; i < load->origin.server_table_count; i++)
        mark_served(load, load->origin.server_tables[i], report);
    options->lazy &= !options->rules && !options->cache_dir && !load->origin.server &&
                     load->origin.kind != RC_ORIGIN_SNAPSHOT;
    load->reading.variant = options->variant && *options->variant ? options->variant : NULL;
    if (request->only)
        rc_load_want(load, (size_t)(request->only - request->schema->tables), report);
    return report->status == ROWCAST_OK;
}

rc_load *rc_load_new(const rc_request *request, rowcast_report *report)
{
    if (!rc_request_check(request, report))
        return NULL;
    rc_heap *heap = rc_heap_retain(request->heap);
    bool has_heap = heap || rc_heap_new(request->options.allocator, &heap);
    rc_load *load = has_heap ? rc_allocate(heap, sizeof *load) : NULL;
    if (!load) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
        rc_heap_drop(heap);
        return NULL;
    }
    *load = (rc_load){.request = *request, .heap = heap, .unread.heap = heap, .arena.heap = heap};
    rowcast_report faults = {.heap = heap};
    bool started = start(load, &faults);
    /* A load that fails takes its heap with it, so then the report keeps the one that it had. */
    if (started)
        report->heap = heap;
    rc_report_merge(report, &faults);
    rc_report_clear(&faults);
    if (started)
        return load;
    rc_load_free(load);
    return NULL;
}

static void clear_jobs(rc_jobs jobs)
{
    for (size_t i = 0; i < jobs.count; i++)
        rc_job_clear(jobs.items[i]);
}

void rc_load_free(rc_load *load)
{
    if (!load)
        return;
    rc_heap *heap = load->heap;
    for (size_t i = 0; load->strays && i < load->request.schema->table_count; i++) {
        clear_jobs(load->jobs[i]);
        rc_report_clear(&load->strays[i]);
        rc_report_clear(&load->faults[i]);
    }
    rc_plan_free(load->plan);
    if (!load->request.files)
        rc_files_free(load->reading.files);
    rc_buffer_free(&load->unread);
    rc_arena_free(&load->arena);
    rc_release(heap, load);
    rc_heap_drop(heap);
}

rowcast_status rc_load_end(rc_load *load, rowcast_report *report, rowcast_report **out)
{
    rowcast_status status = rc_report_deliver(report, out);
    rc_load_free(load);
    return status;
}

/* Steps ------------------------------------------------------------------------------------ */

bool rc_load_want(rc_load *load, size_t table, rowcast_report *report)
{
    const rowcast_schema *schema = load->request.schema;
    rc_arena arena = {.heap = load->heap};
    rc_needs needs = {0};
    bool is_known = rc_needs_find(&needs, schema->tables[table].type, true, &arena);
    memset(load->wanted, 0, schema->table_count);
    load->wanted[table] = true;
    for (const struct rc_target *each = needs.targets; each; each = each->next)
        load->wanted[each->table] = true;
    rc_arena_free(&arena);
    return is_known || rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

static bool has_variant(const rc_load *load)
{
    for (size_t table = 0; table < load->request.schema->table_count; table++)
        for (size_t i = 0; i < load->jobs[table].count; i++)
            for (const rc_segment *each = load->jobs[table].items[i]->segments; each;
                 each = each->next)
                if (each->has_variant)
                    return true;
    return false;
}

void rc_load_finish(rc_load *load, rc_db *db, rowcast_report *report)
{
    if (!load->request.only)
        rc_index_tree_merge(&db->index,
                            load->origin.kind == RC_ORIGIN_FOLDER ? load->origin.path : NULL,
                            &load->request.options, &load->listings, report);
    if (report->status == ROWCAST_OK && !rc_index_tree_map(db))
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    if (load->reading.variant && load->origin.kind != RC_ORIGIN_SNAPSHOT) {
        rc_db_set_variant(db, rc_text_of(load->reading.variant), report);
        /* A lazy db cannot know what its other files have. */
        if (!load->request.options.lazy && report->status == ROWCAST_OK && !has_variant(load))
            rc_report_add(
                report, &(rc_fault){.severity = ROWCAST_WARNING, .code = ROWCAST_CODE_NAME},
                "no file has the variant %s", rc_quote(rc_text_of(load->reading.variant)).text);
    }
    rc_rules_run(&load->request.options, db, report);
    if (load->request.options.strict)
        rc_report_harden(report);
}

void rc_load_forget(rc_load *load, rc_db *db)
{
    for (size_t i = 0; i < db->schema->table_count; i++) {
        if (load->wanted[i]) {
            rc_draft_free(rc_db_table(db, i)->draft);
            clear_jobs(load->jobs[i]);
        }
    }
}

void rc_load_fill(rc_load *load, rc_db *db, rowcast_report *report)
{
    if (!db) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    } else if (rc_load_find(load, report)) {
        rc_load_read(load);
        rc_load_assemble(load, db, false, report);
        rc_load_finish(load, db, report);
        rc_load_forget(load, db);
    }
}

rc_db *rc_db_unless_failed(rc_db *db, const rowcast_report *report)
{
    if (report->status == ROWCAST_OK)
        return db;
    rowcast_close((rowcast_db *)db);
    return NULL;
}

rc_db *rc_load_all(rc_load *load, rowcast_report *report)
{
    rc_db *db = rc_db_new(load->heap, load->request.schema);
    rc_load_fill(load, db, report);
    return rc_db_unless_failed(db, report);
}

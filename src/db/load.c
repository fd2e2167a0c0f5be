/* The life of a load, and its steps in order. */
#include "db/load.h"

#include <cjson/cJSON.h>

#include "table/rules.h"
#include "untyped/index_tree.h"

static bool start(rc_load *load, rowcast_report *report)
{
    rc_request *request = &load->request;
    rowcast_options *options = &request->options;
    size_t count = request->schema->table_count;
    if (!load->reading.files)
        load->reading.files = rc_files_new(load->heap, options->files);
    load->listings = (rc_listings){load->reading.files, &load->arena, {0}};
    load->jobs = RC_NEW(&load->arena, rc_jobs, count + 1);
    load->wanted = RC_NEW(&load->arena, bool, count + 1);
    load->on_server = RC_NEW(&load->arena, bool, count + 1);
    load->faults = RC_NEW(&load->arena, rowcast_report, count + 1);
    if (!load->reading.files || !load->jobs || !load->wanted || !load->on_server || !load->faults ||
        !rc_request_copy(request, request, &load->arena))
        return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    for (size_t i = 0; i < count; i++) {
        load->wanted[i] = true;
        load->faults[i].heap = load->heap;
    }
    if (!rc_origin_find(&load->origin, request->path, options, load->reading.files, &load->arena,
                        report) ||
        !rc_load_mark_served(load, report))
        return false;
    options->lazy &= !options->rules && !options->cache_dir && !load->origin.server &&
                     load->origin.kind != RC_ORIGIN_SNAPSHOT;
    load->reading.variant = options->variant && *options->variant ? options->variant : NULL;
    return !request->only ||
           rc_load_want(load, (size_t)(request->only - request->schema->tables), report);
}

rc_load *rc_load_new(const rc_request *request, rc_files *files, rowcast_report *report)
{
    rc_heap *heap = rc_heap_retain(request->heap);
    bool is_sound = rc_request_check(request, report);
    bool has_heap = is_sound && (heap || rc_heap_new(request->options.allocator, &heap));
    rc_load *load = has_heap ? rc_allocate(heap, sizeof *load) : NULL;
    if (!load) {
        rc_report_fail(report, is_sound ? ROWCAST_ERROR_MEMORY : report->status);
        rc_files_free(files);
        rc_heap_drop(heap);
        return NULL;
    }
    *load = (rc_load){.request = *request,
                      .heap = heap,
                      .reading = {.heap = heap,
                                  .files = files,
                                  .progress = request->progress,
                                  .part_size = request->part_size},
                      .arena = {.heap = heap}};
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
    for (size_t i = 0; load->jobs && load->faults && i < load->request.schema->table_count; i++) {
        clear_jobs(load->jobs[i]);
        rc_report_clear(&load->faults[i]);
    }
    cJSON_Delete(load->base_index);
    rc_plan_free(load->plan);
    rc_files_free(load->reading.files);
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

void rc_load_forget(rc_load *load, rc_db *db)
{
    for (size_t i = 0; i < db->schema->table_count; i++) {
        if (load->wanted[i]) {
            rc_draft_free(rc_db_table(db, i)->draft);
            clear_jobs(load->jobs[i]);
        }
    }
}

/* Wanted tables ---------------------------------------------------------------------------- */

typedef struct reach {
    rc_arena arena;
    rc_dict seen;
    rc_buffer types; /**< Those still to look into. */
    bool failed;
} reach;

static void meet(reach *self, const rowcast_type *type)
{
    if (!type || type->kind < ROWCAST_REF)
        return;
    rc_dict_entry *entry = rc_dict_put(&self->seen, &self->arena, RC_BYTES_OF(type));
    self->failed |=
        !entry || (!entry->value && !rc_buffer_append(&self->types, &type, sizeof(void *)));
    if (entry)
        entry->value = self;
}

bool rc_load_want(rc_load *load, size_t table, rowcast_report *report)
{
    const rowcast_schema *schema = load->request.schema;
    reach self = {.arena = {.heap = load->heap}, .types = {.heap = load->heap}};
    memset(load->wanted, 0, schema->table_count);
    load->wanted[table] = true;
    for (meet(&self, schema->tables[table].type); self.types.size && !self.failed;) {
        self.types.size -= sizeof(void *);
        const rowcast_type *type = rc_pointer_load(self.types.data + self.types.size);
        if (type->kind == ROWCAST_REF)
            load->wanted[type->table] = true;
        meet(&self, type->element);
        for (size_t i = 0; i < type->field_count; i++)
            meet(&self, type->fields[i].type);
        for (size_t i = 0; i < type->member_count; i++)
            meet(&self, type->members[i].type);
    }
    rc_buffer_free(&self.types);
    rc_arena_free(&self.arena);
    return !self.failed || rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

/* The whole -------------------------------------------------------------------------------- */

static void warn_of_unused_variant(const rc_load *load, rowcast_report *report)
{
    /* A lazy db cannot know what its other files have. */
    if (!load->reading.variant || load->origin.kind == RC_ORIGIN_SNAPSHOT ||
        load->request.options.lazy || report->status != ROWCAST_OK)
        return;
    bool is_used = false;
    for (size_t table = 0; table < load->request.schema->table_count; table++)
        for (size_t i = 0; i < load->jobs[table].count; i++)
            for (const rc_segment *each = load->jobs[table].items[i]->segments; each;
                 each = each->next)
                is_used |= each->has_variant;
    if (!is_used)
        rc_report_add(report, &(rc_fault){.severity = ROWCAST_WARNING, .code = ROWCAST_CODE_NAME},
                      "no file has the variant %s",
                      rc_quote(rc_text_of(load->reading.variant)).text);
}

void rc_load_finish(rc_load *load, rc_db *db, rowcast_report *report)
{
    if (load->base_index) {
        db->index = load->base_index;
        load->base_index = NULL;
    }
    if (!load->request.only)
        rc_index_tree_merge(&db->index,
                            load->origin.kind == RC_ORIGIN_FOLDER ? load->origin.path : NULL,
                            &load->request.options, &load->listings, report);
    if (report->status == ROWCAST_OK && !rc_index_tree_map(db))
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
    if (load->reading.variant && load->origin.kind != RC_ORIGIN_SNAPSHOT)
        rc_db_set_variant(db, rc_text_of(load->reading.variant), report);
    warn_of_unused_variant(load, report);
    rc_rules_run(&load->request.options, db, report);
    if (load->request.options.strict)
        rc_report_harden(report);
}

rc_db *rc_load_all(rc_load *load, rowcast_report *report)
{
    rc_db *db = rc_db_new(load->heap, load->request.schema);
    if (!db) {
        rc_report_fail(report, ROWCAST_ERROR_MEMORY);
        return NULL;
    }
    if (rc_load_find(load, report)) {
        rc_load_read(load);
        rc_load_assemble(load, db, false, report);
        rc_load_finish(load, db, report);
        rc_load_forget(load, db);
    }
    if (report->status == ROWCAST_OK)
        return db;
    rowcast_close(&db->view);
    return NULL;
}

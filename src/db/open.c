/* Requests, and the public calls that open a db. */
#include <rowcast/reflect.h>

#include "base/options.h"
#include "db/load.h"

rc_request rc_request_of(const rowcast_schema *schema, const char *path,
                         const rowcast_options *options)
{
    return (rc_request){schema, path, .options = rc_options_of(options)};
}

bool rc_request_check(const rc_request *request, rowcast_report *report)
{
    if (!request->schema || !request->path)
        return rc_report_error(report, ROWCAST_CODE_CALL, NULL,
                               "the schema and the path may not be NULL");
    if (request->schema->abi != ROWCAST_ABI)
        return rc_report_error(
            report, ROWCAST_CODE_SCHEMA, NULL,
            "the schema was generated for another version of rowcast; generate it again");
    return rc_options_check(&request->options, report);
}

/** Replaces `*object` with a copy of its `size` bytes, unless it is NULL. */
static bool copy(rc_arena *arena, const void *object, size_t size)
{
    const void *original = rc_pointer_load(object);
    void *room = original ? rc_arena_zeroed(arena, 1, size + 1) : NULL;
    if (room)
        rc_pointer_store((void *)object, memcpy(room, original, size));
    return room || !original;
}

static bool copy_text(rc_arena *arena, const char *const *text)
{
    return !*text || copy(arena, text, strlen(*text));
}

bool rc_request_detach(rc_request *request, rc_arena *arena)
{
    rowcast_options *options = &request->options;
    bool copied =
        copy_text(arena, &request->path) && copy_text(arena, &request->from) &&
        copy_text(arena, &options->variant) && copy_text(arena, &options->cache_dir) &&
        copy(arena, &options->allocator, sizeof *options->allocator) &&
        copy(arena, &options->files, sizeof *options->files) &&
        copy(arena, &options->packages, options->package_count * sizeof *options->packages) &&
        copy(arena, &options->variables, options->variable_count * sizeof *options->variables);
    for (size_t i = 0; copied && i < options->package_count; i++)
        copied = copy_text(arena, &options->packages[i]);
    for (size_t i = 0; copied && i < options->variable_count; i++)
        copied = copy_text(arena, &options->variables[i].name) &&
                 copy_text(arena, &options->variables[i].value);
    return copied;
}

double rc_load_fraction(rc_progress *progress)
{
    uint64_t total = atomic_load_explicit(&progress->total, memory_order_relaxed);
    uint64_t done = atomic_load_explicit(&progress->done, memory_order_relaxed);
    return total ? 0.9 * (double)RC_MIN(done, total) / (double)total : 0;
}

rc_db *rc_load_open(rc_load *load, rowcast_report *report)
{
    if (load->origin.kind == RC_ORIGIN_SNAPSHOT)
        return rc_load_snapshot(load, report);
    return load->request.options.cache_dir ? rc_load_cached(load, report)
                                           : rc_load_all(load, report);
}

rowcast_status rc_open(const rc_request *request, rowcast_db **out, rowcast_report **report)
{
    rowcast_report faults = {0};
    rc_load *load = rc_load_new(request, &faults);
    bool is_lazy = load && load->request.options.lazy;
    rc_db *db = NULL;
    if (load && !out)
        rc_report_error(&faults, ROWCAST_CODE_CALL, NULL, "there is nowhere to put the db");
    else if (load)
        db = is_lazy ? rc_load_lazily(load, &faults) : rc_load_open(load, &faults);
    if (out)
        *out = (rowcast_db *)db;
    return rc_load_end(is_lazy && db ? NULL : load, &faults, report);
}

rowcast_status rowcast_open(const rowcast_schema *schema, const char *path,
                            const rowcast_options *options, rowcast_db **db,
                            rowcast_report **report)
{
    rc_request request = rc_request_of(schema, path, options);
    return rc_open(&request, db, report);
}

rowcast_status rowcast_open_memory(const rowcast_schema *schema, const rowcast_buffer *buffers,
                                   size_t count, const rowcast_options *options, rowcast_db **db,
                                   rowcast_report **report)
{
    rc_request request = rc_request_of(schema, ".", options);
    request.options.lazy = false;
    request.options.files = NULL;
    rowcast_report faults = {0};
    for (size_t i = 0; i < count && faults.status == ROWCAST_OK; i++)
        if (!buffers || !buffers[i].name || (!buffers[i].data && buffers[i].size))
            rc_report_error(&faults, ROWCAST_CODE_CALL, NULL, "a buffer has no name or no data");
    if (faults.status == ROWCAST_OK && rc_request_check(&request, &faults) &&
        rc_heap_new(request.options.allocator, &request.heap))
        request.files = rc_files_of_buffers(request.heap, buffers, count);
    if (!request.files && faults.status == ROWCAST_OK)
        rc_report_fail(&faults, ROWCAST_ERROR_MEMORY);
    if (db)
        *db = NULL;
    rowcast_status status =
        request.files ? rc_open(&request, db, report) : rc_report_deliver(&faults, report);
    rc_files_free(request.files);
    rc_heap_drop(request.heap);
    return status;
}

rowcast_status rowcast_load(const rowcast_db *db, const char *table, rowcast_report **report)
{
    const rc_db *self = rc_db_of(db);
    rowcast_report faults = {.heap = self ? self->heap : NULL};
    const rowcast_table_info *info = rowcast_schema_table(rowcast_db_schema(db), table);
    if (info && self && self->lazy) {
        self->lazy->load(self->lazy, (size_t)(info - self->schema->tables), &faults);
    } else if (!self || !table) {
        rc_report_error(&faults, ROWCAST_CODE_CALL, NULL, "the db and the table may not be NULL");
    } else if (!info) {
        rc_report_error(&faults, ROWCAST_CODE_NAME, NULL, "the schema has no table %s",
                        rc_quote(rc_text_of(table)).text);
        rc_report_fail(&faults, ROWCAST_ERROR_NOT_FOUND);
    }
    return rc_report_deliver(&faults, report);
}

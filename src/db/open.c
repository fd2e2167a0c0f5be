/* Opening a db. */
#include <rowcast/reflect.h>

#include "db/cache.h"
#include "db/snapshot.h"

rc_db *rc_load_open(rc_load *load, rowcast_report *report)
{
    if (load->origin.kind == RC_ORIGIN_SNAPSHOT)
        return rc_open_snapshot(load, report);
    return load->request.options.cache_dir ? rc_open_cached(load, report)
                                           : rc_load_all(load, report);
}

static rowcast_status open_with(const rc_request *request, rc_files *files, rowcast_db **out,
                                rowcast_report **report)
{
    rowcast_report faults = {0};
    rc_load *load = rc_load_new(request, files, &faults);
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

rowcast_status rc_open(const rc_request *request, rowcast_db **db, rowcast_report **report)
{
    return open_with(request, NULL, db, report);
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
    rc_files *files = NULL;
    if (faults.status == ROWCAST_OK && rc_request_check(&request, &faults) &&
        rc_heap_new(request.options.allocator, &request.heap))
        files = rc_files_of_buffers(request.heap, buffers, count);
    if (!files && faults.status == ROWCAST_OK)
        rc_report_fail(&faults, ROWCAST_ERROR_MEMORY);
    if (!files && db)
        *db = NULL;
    rowcast_status status =
        files ? open_with(&request, files, db, report) : rc_report_deliver(&faults, report);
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

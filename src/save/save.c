/* Opening, rebinding, flushing and closing a save. */
#include <rowcast/reflect.h>

#include "save/rows.h"

static bool wrong_call(rowcast_report *report, const char *why)
{
    return rc_report_error(report, ROWCAST_CODE_CALL, NULL, "%s", why);
}

static bool out_of_memory(rowcast_report *report)
{
    return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

static bool lacks_default(const rowcast_save *save, rowcast_report *report)
{
    const rc_save_complaint *why = &save->why;
    return rc_report_error(report, ROWCAST_CODE_SCHEMA, NULL, "%s has no default for %s: %s",
                           save->type->name, why->culprit ? why->culprit->name : "a field",
                           why->text);
}

/** Notes each field that differs in `fresh`. In a rebind, both dbs must still be there. */
static void compare_fields(rowcast_save *save, const void *fresh)
{
    save->listening = save->listeners.all.size != 0;
    for (size_t i = 0; save->listening && i < save->type->field_count; i++) {
        rc_part old = rc_part_at(save->root, save->view, i);
        save->path.size = save->shown.size = 0;
        rc_save_enter_part(save, save->root, fresh, i);
        if (!rc_value_equal(old.slot->whole, old.whole, rc_part_at(save->root, fresh, i).whole))
            rc_save_changed(save);
    }
}

/** Replaces the view with what the rows give. Until all is well, the old one is not touched. */
static bool load(rowcast_save *save, const rc_buffer *rows, rowcast_report *report)
{
    void *fresh = rc_arena_zeroed(&save->scratch, 1, save->type->size);
    if (!rc_save_got(save, fresh) || !rc_save_load(save, rc_log_entries(rows), fresh, report))
        return save->out_of_memory ? out_of_memory(report) : lacks_default(save, report);
    compare_fields(save, fresh);
    /* A warning that found no memory has failed the report. */
    if (report->status != ROWCAST_OK || !rc_save_publish(save))
        return out_of_memory(report);
    rc_tree_free(save, (rc_part){save->root, save->view}, true);
    memcpy(save->view, fresh, save->type->size);
    rc_arena_free(&save->scratch);
    return true;
}

/** Stores the defaults, which are what no rows give. */
static bool create(rowcast_save *save, rowcast_report *report)
{
    save->is_new = true;
    if (!load(save, &(rc_buffer){0}, report))
        return false;
    rc_rows_add(save, (rc_part){save->root, save->view});
    bool made = save->out_of_memory ? out_of_memory(report)
                                    : rc_save_file_write(&save->file, &save->log, false, report);
    rc_buffer_free(&save->log);
    return made;
}

static bool read_file(rowcast_save *save, rowcast_report *report)
{
    const char *other_name = save->file.other_name.text;
    rc_buffer rows = {.heap = save->heap};
    bool read = rc_save_file_read(&save->file, &rows, report);
    /* A save may be renamed, but then it still knows some of its fields. */
    if (read && *other_name && !rc_save_claims_any(save, rc_log_entries(&rows)))
        read = rc_report_error(report, ROWCAST_CODE_LAYOUT, &save->file.place,
                               "this is a save of %s, with no field of %s; it is left as it is",
                               other_name, save->type->name);
    read = read && load(save, &rows, report);
    rc_buffer_free(&rows);
    return read;
}

static bool start(rowcast_save *save, const rowcast_save_options *options, rowcast_report *report)
{
    save->table = (rowcast_table_info){.type = save->type, .flags = ROWCAST_TABLE_SINGLETON};
    save->planned = (rowcast_schema){.abi = ROWCAST_ABI, .tables = &save->table, .table_count = 1};
    save->plan = rc_plan_new(&save->planned, report);
    if (!save->plan)
        return false;
    save->root = save->plan->tables->shape->slots;
    save->view = rc_allocate_zeroed(save->heap, 1, save->type->size);
    if (!save->view)
        return out_of_memory(report);
    return rc_save_file_open(&save->file, save->file_path, save->type->name, options, report) &&
           (options->read_only ||
            rc_save_writer_start(&save->writer, &save->file, options->delay_ms, report)) &&
           (save->file.is_save ? read_file : create)(save, report);
}

/** Drops whatever is not committed or not yet written. The heap stays. */
static void destroy(rowcast_save *save, bool was_open)
{
    rc_undo_revert(save, 0);
    if (save->view)
        rc_tree_free(save, (rc_part){save->root, save->view}, true);
    rc_save_writer_stop(&save->writer);
    rc_save_file_close(&save->file, was_open);
    rowcast_close((rowcast_db *)save->db);
    rc_buffer *buffers[] = {&save->undo, &save->log,   &save->events, &save->groups,
                            &save->path, &save->shown, &save->text};
    for (size_t i = 0; i < RC_COUNT(buffers); i++)
        rc_buffer_free(buffers[i]);
    rc_arena_free(&save->notes.arena);
    rc_arena_free(&save->scratch);
    rc_checker_free(&save->checker);
    rc_listeners_free(&save->listeners);
    rc_plan_free(save->plan);
    rc_release(save->heap, save->view);
    rc_release(save->heap, save);
}

static bool check_db(const rowcast_schema *schema, const rowcast_db *db, rowcast_report *report)
{
    return !db || rowcast_db_schema(db) == schema ||
           wrong_call(report, "the db is of another schema than the save");
}

static bool check_call(const rowcast_schema *schema, const rowcast_type *type, const char *path,
                       rowcast_report *report)
{
    if (!schema || !path || !*path)
        return wrong_call(report, "a save needs a schema and a path");
    if (schema->abi != ROWCAST_ABI)
        return rc_report_error(report, ROWCAST_CODE_SCHEMA, NULL,
                               "the schema is for another version of rowcast: generate it again");
    for (size_t i = 0; i < schema->save_count; i++)
        if (schema->saves[i] == type)
            return true;
    return wrong_call(report, "the type is not one of the schema's saves");
}

static rowcast_save *open_save(const rowcast_schema *schema, const rowcast_type *type,
                               const char *path, const rowcast_db *db,
                               const rowcast_save_options *options, rowcast_report *report)
{
    rowcast_save *save = rc_allocate_zeroed(report->heap, 1, sizeof *save + strlen(path) + 1);
    if (!save) {
        out_of_memory(report);
        return NULL;
    }
    save->heap = report->heap;
    save->undo = save->log = save->events = save->groups = save->path = save->shown = save->text =
        save->listeners.all = (rc_buffer){.heap = save->heap};
    save->notes.arena = save->scratch = (rc_arena){.heap = save->heap};
    save->schema = schema;
    save->type = type;
    save->db = db ? rowcast_retain(db) : NULL;
    memcpy(save->file_path, path, strlen(path) + 1);
    if (start(save, options, report))
        return save;
    destroy(save, false);
    return NULL;
}

rowcast_status rowcast_save_open(const rowcast_schema *schema, const rowcast_type *type,
                                 const char *path, const rowcast_db *db,
                                 const rowcast_save_options *options, rowcast_save **save,
                                 rowcast_report **report)
{
    static const rowcast_save_options defaults = ROWCAST_OPTIONS_INIT;
    rowcast_report faults = {0};
    rowcast_save *opened = NULL;
    options = options ? options : &defaults;
    if (!save)
        wrong_call(&faults, "there is nowhere to put the save");
    else if (!rc_heap_new(options->allocator, &faults.heap))
        out_of_memory(&faults);
    else if (check_call(schema, type, path, &faults) && check_db(schema, db, &faults))
        opened = open_save(schema, type, path, db, options, &faults);
    rc_heap *heap = faults.heap;
    rowcast_status status = rc_report_deliver(&faults, report);
    if (!opened)
        rc_heap_drop(heap);
    if (save)
        *save = opened;
    return status;
}

rowcast_status rowcast_save_close(rowcast_save *save, rowcast_report **report)
{
    rc_heap *heap = save ? save->heap : NULL;
    rowcast_report faults = {.heap = heap};
    if (!save ||
        (save->listeners.is_telling && !wrong_call(&faults, "a listener cannot close its save")))
        return rc_report_deliver(&faults, report);
    if (save->groups.size && save->log.size)
        rc_report_error(&faults, ROWCAST_CODE_CALL, &save->file.place,
                        "a begin had no commit, so its changes are lost");
    if (!save->file.read_only && !rc_save_writer_flush(&save->writer, false, NULL, &faults))
        rc_report_error(&faults, ROWCAST_CODE_SOURCE, &save->file.place,
                        "the changes since the last successful write are lost");
    destroy(save, true);
    rowcast_status status = rc_report_deliver(&faults, report);
    rc_heap_drop(heap);
    return status;
}

bool rowcast_save_is_new(const rowcast_save *save)
{
    return save && save->is_new;
}

const void *rowcast_save_view(const rowcast_save *save, const rowcast_type *type)
{
    return save && save->type == type ? save->view : NULL;
}

/* Rebinding -------------------------------------------------------------------------------- */

static void rebind(rowcast_save *save, const rowcast_db *db, rowcast_report *report)
{
    rc_save_mark start = rc_save_mark_of(save); /* A listener may be the caller. */
    const rowcast_db *old_db = save->db;
    rc_save_notes old_notes = save->notes;
    rc_buffer rows = {.heap = save->heap};
    save->db = db ? rowcast_retain(db) : NULL;
    save->notes = (rc_save_notes){.arena.heap = save->heap};
    if ((save->file.read_only ? rc_save_file_read(&save->file, &rows, report)
                              : rc_save_writer_flush(&save->writer, false, &rows, report)) &&
        load(save, &rows, report)) {
        rowcast_close((rowcast_db *)old_db);
        rc_arena_free(&old_notes.arena);
    } else {
        rc_save_revert(save, start);
        rowcast_close((rowcast_db *)db);
        rc_arena_free(&save->notes.arena);
        save->db = old_db;
        save->notes = old_notes;
        save->out_of_memory = false;
        rc_arena_free(&save->scratch);
    }
    rc_buffer_free(&rows);
    rc_save_tell(save);
}

rowcast_status rowcast_save_rebind(rowcast_save *save, const rowcast_db *db,
                                   rowcast_report **report)
{
    rowcast_report faults = {.heap = save ? save->heap : NULL};
    if (!save || save->groups.size)
        wrong_call(&faults, "rebinding needs a save with no open begin");
    else if (check_db(save->schema, db, &faults))
        rebind(save, db, &faults);
    return rc_report_deliver(&faults, report);
}

/* Writing ---------------------------------------------------------------------------------- */

/** Starts the report of a call, and tells whether there is a writer to ask. */
static bool has_writer(const rowcast_save *save, rowcast_report *faults)
{
    *faults = (rowcast_report){.heap = save ? save->heap : NULL};
    return save ? !save->file.read_only : wrong_call(faults, "the save is NULL");
}

rowcast_status rowcast_save_flush(rowcast_save *save, rowcast_report **report)
{
    rowcast_report faults;
    if (has_writer(save, &faults))
        rc_save_writer_flush(&save->writer, false, NULL, &faults);
    return rc_report_deliver(&faults, report);
}

rowcast_status rowcast_save_status(rowcast_save *save, rowcast_report **report)
{
    rowcast_report faults;
    if (has_writer(save, &faults))
        rc_save_writer_status(&save->writer, &faults);
    return rc_report_deliver(&faults, report);
}

rowcast_status rowcast_save_suspend(rowcast_save *save, rowcast_report **report)
{
    rowcast_report faults;
    if (has_writer(save, &faults)) {
        rc_save_writer_suspend(&save->writer, true);
        rc_save_writer_flush(&save->writer, true, NULL, &faults);
    }
    return rc_report_deliver(&faults, report);
}

rowcast_status rowcast_save_resume(rowcast_save *save)
{
    if (save && !save->file.read_only)
        rc_save_writer_suspend(&save->writer, false);
    return save ? ROWCAST_OK : ROWCAST_ERROR_ARGUMENT;
}

/* Opening, rebinding, flushing and closing a save. */
#include "save/save.h"

#include <rowcast/reflect.h>

#include "save/load.h"
#include "save/rows.h"

static bool wrong_call(rowcast_report *report, const char *why)
{
    return rc_report_error(report, ROWCAST_CODE_CALL, NULL, "%s", why);
}

static bool out_of_memory(rowcast_report *report)
{
    return rc_report_fail(report, ROWCAST_ERROR_MEMORY);
}

/** Reports why a whole state could not be made. */
static bool cannot_start(const rowcast_save *save, rowcast_report *report)
{
    const rc_save_complaint *why = &save->state.why;
    if (why->status == ROWCAST_ERROR_MEMORY)
        return out_of_memory(report);
    return rc_report_error(report, ROWCAST_CODE_SCHEMA, NULL, "%s has no default for %s: %s",
                           save->type->name, why->culprit ? why->culprit->name : "a field",
                           why->text);
}

/** Fills a cleared view from a file's rows. */
static bool load(rowcast_save *save, const rc_buffer *rows, void *view, rowcast_report *report)
{
    rc_save_state *state = &save->state;
    state->listening = false;
    state->why.status = ROWCAST_OK;
    rc_save_return(state, (rc_save_depth){0});
    bool loaded = rc_save_load(state, save->root, rc_log_entries(rows), view, save->path, report);
    rc_arena_free(&state->scratch);
    return (loaded || cannot_start(save, report)) && report->status == ROWCAST_OK;
}

static bool create(rowcast_save *save, rowcast_report *report)
{
    rc_save_state *state = &save->state;
    save->is_new = true;
    if (!rc_tree_copy(state, save->root, NULL, save->view, 0) ||
        !rc_rows_add(state, save->root, save->view))
        return cannot_start(save, report);
    bool made = rc_save_file_create(save->file, save->type->name, &state->log, report);
    state->log.size = 0;
    return made;
}

static bool read_file(rowcast_save *save, rowcast_report *report)
{
    const char *name = rc_save_file_name(save->file);
    rc_buffer rows = {.heap = report->heap};
    bool read = rc_save_file_read(save->file, &rows, report);
    /* A save may be renamed, but then it still knows some of its fields. */
    if (read && strcmp(name, save->type->name) != 0 &&
        !rc_save_claims_any(save->root, rc_log_entries(&rows)))
        read = rc_report_error(report, ROWCAST_CODE_LAYOUT, &(rc_place){.file = save->path},
                               "this is a save of %s, with no field of %s; it is left as it is",
                               rc_quote(rc_text_of(name)).text, save->type->name);
    read = read && load(save, &rows, save->view, report);
    rc_buffer_free(&rows);
    return read;
}

static bool prepare(rowcast_save *save, const char *path, rowcast_report *report)
{
    save->table = (rowcast_table_info){.type = save->type, .flags = ROWCAST_TABLE_SINGLETON};
    save->schema = (rowcast_schema){.abi = ROWCAST_ABI, .tables = &save->table, .table_count = 1};
    save->plan = rc_plan_new(&save->schema, report);
    if (!save->plan)
        return false;
    save->root = save->plan->tables->shape->slots;
    save->view = rc_allocate_zeroed(report->heap, 1, save->type->size);
    save->path = rc_allocate(report->heap, strlen(path) + 1);
    if (!save->view || !save->path)
        return out_of_memory(report);
    memcpy(save->path, path, strlen(path) + 1);
    return true;
}

static bool start(rowcast_save *save, const char *path, const rowcast_save_options *options,
                  rowcast_report *report)
{
    if (!prepare(save, path, report))
        return false;
    save->file = rc_save_file_open(save->path, options, report);
    if (!save->file || (!save->read_only && !rc_save_writer_start(&save->writer, save->file,
                                                                  options->delay_ms, report)))
        return false;
    if ((rc_save_file_name(save->file) ? read_file : create)(save, report) &&
        (rc_save_publish(save) || out_of_memory(report)))
        return true;
    rc_save_abandon(save);
    if (!save->read_only)
        rc_save_writer_stop(&save->writer);
    return false;
}

/** Frees all but the writer and what the view points to. */
static void destroy(rowcast_save *save, bool was_open)
{
    rc_heap *heap = save->state.heap;
    rc_save_file_close(save->file, was_open);
    rowcast_close((rowcast_db *)save->state.db);
    rc_save_state_free(&save->state);
    rc_listeners_free(&save->listeners);
    rc_buffer_free(&save->groups);
    rc_plan_free(save->plan);
    rc_release(heap, save->view);
    rc_release(heap, save->path);
    rc_release(heap, save);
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
    rc_heap *heap = report->heap;
    if (!check_call(schema, type, path, report) || !check_db(schema, db, report))
        return NULL;
    rowcast_save *save = rc_allocate(heap, sizeof *save);
    if (!save) {
        out_of_memory(report);
        return NULL;
    }
    *save = (rowcast_save){.type = type,
                           .groups = {.heap = heap},
                           .listeners = {.all = {.heap = heap}},
                           .read_only = options->read_only};
    rc_save_state_init(&save->state, heap, schema);
    save->state.db = db ? rowcast_retain(db) : NULL;
    if (start(save, path, options, report))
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
    else if (rc_heap_new(options->allocator, &faults.heap) || out_of_memory(&faults))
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
    rowcast_report faults = {.heap = save ? save->state.heap : NULL};
    if (!save ||
        (save->listeners.is_telling && !wrong_call(&faults, "a listener cannot close its save")))
        return rc_report_deliver(&faults, report);
    rc_heap *heap = faults.heap;
    rc_place place = {.file = save->path};
    if (save->groups.size && save->state.log.size)
        rc_report_error(&faults, ROWCAST_CODE_CALL, &place,
                        "a begin had no commit, so its changes are lost");
    rc_save_abandon(save);
    if (!save->read_only) {
        if (!rc_save_writer_flush(&save->writer, NULL, &faults))
            rc_report_error(&faults, ROWCAST_CODE_SOURCE, &place,
                            "the changes since the last successful write are lost");
        rc_save_writer_stop(&save->writer);
    }
    rc_tree_free(heap, save->root, save->view);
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

/** Notes each field of the save that differs in `fresh`, while both dbs are there. */
static bool compare_fields(rowcast_save *save, const char *fresh)
{
    rc_save_state *state = &save->state;
    state->listening = save->listeners.all.size != 0;
    for (size_t i = 0; state->listening && i < save->type->field_count; i++) {
        const rowcast_field *field = &save->type->fields[i];
        rc_save_return(state, (rc_save_depth){0});
        if (!rc_value_equal(field->type, (char *)save->view + field->offset,
                            fresh + field->offset) &&
            !(rc_save_enter(state, rc_text_of(field->name)) && rc_save_changed(state)))
            return false;
    }
    return true;
}

static void rebind(rowcast_save *save, const rowcast_db *db, rowcast_report *report)
{
    rc_save_state *state = &save->state;
    const rowcast_db *old = state->db;
    rc_buffer rows = {.heap = state->heap};
    void *fresh = rc_allocate_zeroed(state->heap, 1, save->type->size);
    if (!fresh) {
        out_of_memory(report);
        return;
    }
    size_t events = state->events.size; /* A listener may be the caller. */
    state->db = db;
    if ((save->read_only ? rc_save_file_read(save->file, &rows, report)
                         : rc_save_writer_flush(&save->writer, &rows, report)) &&
        load(save, &rows, fresh, report) &&
        ((compare_fields(save, fresh) && rc_save_publish(save)) || out_of_memory(report))) {
        rc_tree_free(state->heap, save->root, save->view);
        memcpy(save->view, fresh, save->type->size);
        if (db)
            rowcast_retain(db);
        rowcast_close((rowcast_db *)old);
    } else {
        rc_save_abandon(save);
        state->events.size = events;
        state->db = old;
    }
    rc_release(state->heap, fresh);
    rc_buffer_free(&rows);
    rc_save_tell(save);
}

rowcast_status rowcast_save_rebind(rowcast_save *save, const rowcast_db *db,
                                   rowcast_report **report)
{
    rowcast_report faults = {.heap = save ? save->state.heap : NULL};
    if (!save || save->groups.size)
        wrong_call(&faults, "rebinding needs a save with no open begin");
    else if (check_db(save->state.schema, db, &faults))
        rebind(save, db, &faults);
    return rc_report_deliver(&faults, report);
}

/* Writing ---------------------------------------------------------------------------------- */

static void flush(rc_save_writer *writer, rowcast_report *report)
{
    rc_save_writer_flush(writer, NULL, report);
}

static rowcast_status with_writer(rowcast_save *save,
                                  void (*act)(rc_save_writer *, rowcast_report *),
                                  rowcast_report **report)
{
    rowcast_report faults = {.heap = save ? save->state.heap : NULL};
    if (!save)
        wrong_call(&faults, "the save is NULL");
    else if (!save->read_only)
        act(&save->writer, &faults);
    return rc_report_deliver(&faults, report);
}

rowcast_status rowcast_save_flush(rowcast_save *save, rowcast_report **report)
{
    return with_writer(save, flush, report);
}

rowcast_status rowcast_save_status(rowcast_save *save, rowcast_report **report)
{
    return with_writer(save, rc_save_writer_status, report);
}

rowcast_status rowcast_save_suspend(rowcast_save *save, rowcast_report **report)
{
    return with_writer(save, rc_save_writer_suspend, report);
}

rowcast_status rowcast_save_resume(rowcast_save *save)
{
    if (save && !save->read_only)
        rc_save_writer_resume(&save->writer);
    return save ? ROWCAST_OK : ROWCAST_ERROR_ARGUMENT;
}

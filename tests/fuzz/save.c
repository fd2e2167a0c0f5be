/* The fuzz target for saves: any rows, in a sound SQLite file. */
#include "fuzz.h"

#if ROWCAST_WITH_SQLITE
#include <rowcast/save.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <unistd.h>

#include "record/value.h"
#include "write/json.h"

typedef struct slot {
    fuzz_case *input;
    const rowcast_db *db;
    const rowcast_type *type;
    const char *path;
} slot;

static slot new_slot(fuzz_case *input, const rowcast_db *db)
{
    const char *folder = getenv("TMPDIR");
    char *path = rc_arena_printf(&input->arena, "%s/rowcast-fuzz-XXXXXX", folder ? folder : "/tmp");
    FUZZ_REQUIRE(close(mkstemp(path)) == 0 && unlink(path) == 0, path);
    return (slot){input, db, input->request.schema->saves[0], path};
}

/** NULL if it is refused. */
static rowcast_save *open_slot(const slot *self, const char **faults)
{
    rowcast_save *save;
    rowcast_report *report;
    rowcast_status status = rowcast_save_open(self->input->request.schema, self->type, self->path,
                                              self->db, NULL, &save, &report);
    *faults = fuzz_judge_report(status, report, &self->input->arena);
    FUZZ_REQUIRE(!status == !!save, *faults);
    return save;
}

/** Returns its state as JSON. */
static const char *close_slot(const slot *self, rowcast_save *save)
{
    rc_buffer text = {0};
    rc_write_json(&text, self->type, rowcast_save_view(save, self->type));
    const char *state = fuzz_copy(&self->input->arena, text.data, text.size);
    rc_buffer_free(&text);
    FUZZ_REQUIRE(rowcast_save_close(save, NULL) == ROWCAST_OK, state);
    return state;
}

static void require_state(const slot *self, const char *claim, const char *state)
{
    const char *faults;
    rowcast_save *save = open_slot(self, &faults);
    FUZZ_REQUIRE(save, faults);
    fuzz_require_same(claim, state, close_slot(self, save));
}

/** A line is a path, a tab, and a value led by i (integer), r (real), t (text), b (blob) or n. */
static void put_rows(const slot *self, rc_text rows)
{
    const char *faults;
    rowcast_save_close(open_slot(self, &faults), NULL);
    sqlite3 *handle;
    sqlite3_stmt *put;
    sqlite3_open(self->path, &handle);
    sqlite3_exec(handle, "BEGIN; DELETE FROM leaves", NULL, NULL, NULL);
    FUZZ_REQUIRE(!sqlite3_prepare_v2(handle, "REPLACE INTO leaves VALUES (?, ?)", -1, &put, NULL),
                 faults);
    while (rows.length) {
        rc_text line = rc_text_take_until(&rows, '\n');
        rc_text path = rc_text_take_until(&line, '\t');
        const char *value = fuzz_copy(&self->input->arena, line.data, line.length);
        sqlite3_bind_text(put, 1, path.data, (int)path.length, SQLITE_STATIC);
        switch (value[0]) {
        case 'i': sqlite3_bind_int64(put, 2, strtoll(value + 1, NULL, 10)); break;
        case 'r': sqlite3_bind_double(put, 2, strtod(value + 1, NULL)); break;
        case 't': sqlite3_bind_text(put, 2, value + 1, (int)line.length - 1, SQLITE_STATIC); break;
        case 'b': sqlite3_bind_blob(put, 2, value + 1, (int)line.length - 1, SQLITE_STATIC); break;
        default: sqlite3_bind_null(put, 2);
        }
        sqlite3_step(put);
        sqlite3_reset(put);
    }
    sqlite3_finalize(put);
    FUZZ_REQUIRE(sqlite3_exec(handle, "COMMIT", NULL, NULL, NULL) == SQLITE_OK, "");
    sqlite3_close(handle);
}

/** Sets each field to its value in `state`, which may be the save's own view. */
static void set_all(const slot *self, rowcast_save *save, const void *state)
{
    for (size_t i = 0; i < self->type->field_count; i++) {
        rowcast_key place = {.integer = (int64_t)i};
        const void *value = rc_field_at(state, self->type->fields[i].offset);
        FUZZ_REQUIRE(rowcast_save_set(save, self->type, &place, 1, value) == ROWCAST_OK,
                     rowcast_save_refusal(save));
    }
}

/** The state survives being opened again, being copied to a new save, and being set again. */
static void judge_save(const slot *first, rowcast_save *save)
{
    const char *faults;
    slot second = new_slot(first->input, first->db);
    rowcast_save *copy = open_slot(&second, &faults);
    set_all(&second, copy, rowcast_save_view(save, first->type));
    const char *state = close_slot(first, save);
    fuzz_require_same("a copy has the same state", state, close_slot(&second, copy));
    require_state(&second, "a copy reads back", state);
    unlink(second.path);

    save = open_slot(first, &faults);
    FUZZ_REQUIRE(save, faults);
    set_all(first, save, rowcast_save_view(save, first->type));
    fuzz_require_same("a save opens as it did before", state, close_slot(first, save));
    require_state(first, "setting the same values changes nothing", state);
}

bool fuzz_save(fuzz_case *self)
{
    if (!self->request.schema->save_count)
        return false;
    rowcast_db *db = fuzz_open(self->request, &self->files, &self->arena).db;
    if (!db)
        return false;
    slot first = new_slot(self, db);
    put_rows(&first, fuzz_files_find(&self->parts, "rows"));
    const char *faults;
    rowcast_save *save = open_slot(&first, &faults);
    bool accepted = save;
    if (save)
        judge_save(&first, save);
    unlink(first.path);
    rowcast_close(db);
    return accepted;
}

#else

bool fuzz_save(fuzz_case *self)
{
    (void)self;
    return false;
}

#endif

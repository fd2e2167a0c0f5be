/* What must hold of any load, whatever its input. */
#include <stdlib.h>

#include "base/utf8.h"
#include "fuzz.h"
#include "record/value.h"
#include "snapshot/bake.h"
#include "write/json.h"

/** What a reader takes in at a time. */
#define WINDOW ((size_t)64 << 10)

void fuzz_fail(const char *claim, const char *shown)
{
    fprintf(stderr, "%s\nFINDING: this does not hold: %s\n", shown, claim);
    abort();
}

void fuzz_require_same(const char *claim, const char *wanted, const char *found)
{
    if (strcmp(wanted, found) != 0) {
        fprintf(stderr, "Wanted:\n%s\nFound:\n", wanted);
        fuzz_fail(claim, found);
    }
}

static const char *take_text(rc_buffer *buffer, rc_arena *arena)
{
    const char *text = fuzz_copy(arena, rc_buffer_text(buffer), buffer->size);
    rc_buffer_free(buffer);
    return text;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static bool is_text(const char *bytes)
{
    return !bytes[rc_utf8_valid_prefix(rc_text_of(bytes))];
}

const char *fuzz_judge_report(rowcast_status status, rowcast_report *report, rc_arena *arena)
{
    rc_buffer lines = {0};
    for (size_t i = 0; i < rowcast_report_count(report); i++) {
        const rowcast_diagnostic *fault = rowcast_report_at(report, i);
        FUZZ_REQUIRE(fault->message && fault->message[0], "");
        FUZZ_REQUIRE(is_text(fault->message) || !is_text(or_empty(fault->file)), fault->message);
        rc_buffer_printf(&lines, "%s:%u:%u: %d: [%s].%s: %s\n", or_empty(fault->file), fault->line,
                         fault->column, fault->severity, or_empty(fault->key),
                         or_empty(fault->field), fault->message);
    }
    const char *text = take_text(&lines, arena);
    FUZZ_REQUIRE(status != ROWCAST_ERROR_MEMORY, text);
    FUZZ_REQUIRE(!status == !rowcast_report_total(report, ROWCAST_ERROR), text);
    rowcast_report_free(report);
    return text;
}

static const char *records_of(const rowcast_db *db, rc_arena *arena)
{
    const rowcast_schema *schema = rowcast_db_schema(db);
    rc_buffer text = {0};
    for (size_t i = 0; db && i < schema->table_count; i++) {
        const rowcast_table *table = rowcast_table_of(db, schema, i);
        for (size_t row = 0; row < table->count; row++) {
            rc_write_json(&text, schema->tables[i].type, rowcast_table_at(table, row));
            rc_append_byte(&text, '\n');
        }
        rc_append_byte(&text, '\n');
    }
    return take_text(&text, arena);
}

fuzz_outcome fuzz_open(rc_request request, const fuzz_files *files, rc_arena *arena)
{
    request.options.files = fuzz_hooks(files->items, files->count, arena);
    fuzz_outcome outcome;
    rowcast_report *report;
    /* The command's --from and the forced splits are all that the public call lacks. */
    rowcast_status status =
        request.only || request.part_size
            ? rc_open(&request, &outcome.db, &report)
            : rowcast_open(request.schema, request.path, &request.options, &outcome.db, &report);
    outcome.faults = fuzz_judge_report(status, report, arena);
    FUZZ_REQUIRE(!status == !!outcome.db, outcome.faults);
    outcome.records = records_of(outcome.db, arena);
    if (getenv("FUZZ_SHOW"))
        fprintf(stderr, "%s%s", outcome.faults, outcome.records);
    return outcome;
}

/* Queries ---------------------------------------------------------------------------------- */

static void judge_found(const rowcast_table *table, const void *found)
{
    size_t offset = (uintptr_t)found - (uintptr_t)table->rows;
    FUZZ_REQUIRE(!found || (offset % table->stride == 0 && offset / table->stride < table->count),
                 "");
}

static bool is_among(const rowcast_table *table, rowcast_matches matches, size_t row)
{
    bool among = false;
    for (size_t i = 0; i < matches.count; i++) {
        FUZZ_REQUIRE(matches.positions[i] < table->count, "");
        among |= matches.positions[i] == row;
    }
    return among;
}

/** Whether an index, or else the key, gives this row for its own values, if it has them all. */
static bool finds(const rowcast_table_info *info, const rowcast_table *table, size_t position,
                  size_t row)
{
    const rowcast_index_info *index =
        position < info->index_count ? &info->indexes[position] : &info->key;
    const void *record = rowcast_table_at(table, row);
    rowcast_key key[8];
    if (!index->field_count || index->field_count > RC_COUNT(key))
        return true;
    for (size_t i = 0; i < index->field_count; i++) {
        const rowcast_field *field = &info->type->fields[index->fields[i]];
        if (!rc_key_load(field->type, rc_field_at(record, field->offset), &key[i]))
            return true;
    }
    const void *found = index == &info->key ? rowcast_table_find(table, key)
                        : index->unique     ? rowcast_table_find_unique(table, position, key)
                                            : rowcast_table_nearest(table, position, key);
    judge_found(table, found);
    if (index == &info->key || index->unique)
        return found == record;
    bool is_matched = is_among(table, rowcast_table_match(table, position, key), row);
    return is_among(table, rowcast_table_range(table, position, key, key), row) && is_matched &&
           found;
}

void fuzz_judge_queries(const rowcast_db *db, bool exact)
{
    const rowcast_schema *schema = rowcast_db_schema(db);
    for (size_t i = 0; i < schema->table_count; i++) {
        const rowcast_table_info *info = &schema->tables[i];
        const rowcast_table *table = rowcast_table_of(db, schema, i);
        for (size_t row = 0; row < table->count; row++)
            for (size_t index = 0; index <= info->index_count; index++)
                FUZZ_REQUIRE(finds(info, table, index, row) || !exact, info->type->name);
    }
}

/* Other ways to the same records ----------------------------------------------------------- */

static const char *require_same_records(const char *claim, fuzz_outcome wanted, fuzz_outcome found)
{
    if (strcmp(wanted.records, found.records) != 0)
        fprintf(stderr, "Faults at first:\n%sFaults then:\n%s", wanted.faults, found.faults);
    fuzz_require_same(claim, wanted.records, found.records);
    rowcast_close(found.db);
    return found.faults;
}

static void judge_splits(fuzz_case *self, fuzz_outcome whole)
{
    rc_request request = self->request;
    rc_text switches = fuzz_files_find(&self->parts, "switches");
    request.options.threads = 2;
    request.part_size = 1 + (unsigned char)switches.data[switches.length - 1] % 64;
    const char *faults = require_same_records("a split gives the same records", whole,
                                              fuzz_open(request, &self->files, &self->arena));
    fuzz_require_same("a split gives the same faults", whole.faults, faults);
}

/** Leading spaces move the end of a reader's first window into the middle of each text file. */
static void judge_windows(fuzz_case *self, fuzz_outcome whole)
{
    fuzz_files padded = self->files;
    for (rowcast_buffer *file = padded.items; file < padded.items + padded.count; file++) {
        int first = file->size ? *(const uint8_t *)file->data : 0;
        if (first != '[' && first != '{' && first != 'i')
            continue;
        size_t spaces = WINDOW - file->size * 2 / 3 % WINDOW;
        char *text = memset(rc_arena_take(&self->arena, spaces + file->size, 1), ' ', spaces);
        memcpy(text + spaces, file->data, file->size);
        *file = (rowcast_buffer){file->name, text, spaces + file->size};
    }
    fuzz_outcome found = fuzz_open(self->request, &padded, &self->arena);
    require_same_records("leading spaces change nothing", whole, found);
}

static void judge_dump(fuzz_case *self, fuzz_outcome first)
{
    rc_request request = {.schema = self->request.schema, .path = ".", .only = self->request.only};
    request.options.threads = 1;
    rowcast_table_info *tables = fuzz_edit_tables(&request, &self->arena);
    fuzz_files files = {0};
    for (size_t i = 0; i < request.schema->table_count; i++) {
        const rowcast_table *table = rowcast_table_of(first.db, self->request.schema, i);
        rc_buffer text = {0};
        for (size_t row = 0; row < table->count; row++) {
            rc_write_json_by(&text, tables[i].type, rowcast_table_at(table, row), NULL);
            rc_append_byte(&text, '\n');
        }
        rowcast_source *source = RC_NEW(&self->arena, rowcast_source, 1);
        source->glob = rc_arena_printf(&self->arena, "dump/%zu.jsonl", i);
        tables[i].sources = source;
        tables[i].source_count = 1;
        fuzz_files_add(&files, source->glob, rc_text_of(take_text(&text, &self->arena)));
    }
    /* For `@file`, which looks in packages too. */
    for (size_t i = 0; i < self->files.count; i++) {
        const char *name = self->files.items[i].name;
        fuzz_files_add(&files, name, rc_text_of(""));
        if (self->request.options.package_count && strchr(name, '/'))
            fuzz_files_add(&files, strchr(name, '/') + 1, rc_text_of(""));
    }
    require_same_records("a dump loads back", first, fuzz_open(request, &files, &self->arena));
}

rc_text fuzz_bake(const rowcast_db *db, rc_arena *arena)
{
    rc_buffer bytes = {0};
    rowcast_report report = {0};
    FUZZ_REQUIRE(rc_bake(rc_db_of(db), (rc_text){"", 0}, &bytes, &(rc_place){0}, &report), "");
    size_t size = bytes.size;
    return (rc_text){take_text(&bytes, arena), size};
}

static void judge_snapshot(fuzz_case *self, fuzz_outcome first)
{
    rc_request request = {
        self->request.schema, "a.rcs", {.threads = 1}, .only = self->request.only};
    fuzz_files files = {0};
    fuzz_files_add(&files, request.path, fuzz_bake(first.db, &self->arena));
    fuzz_outcome found = fuzz_open(request, &files, &self->arena);
    if (found.db)
        fuzz_judge_queries(found.db, true);
    require_same_records("a snapshot has the records that were baked", first, found);
}

bool fuzz_judge_load(fuzz_case *self)
{
    fuzz_outcome first = fuzz_open(self->request, &self->files, &self->arena);
    if (fuzz_has_switch(self, 's'))
        judge_splits(self, first);
    if (fuzz_has_switch(self, 'w') && !fuzz_has_switch(self, ' '))
        judge_windows(self, first);
    if (!first.db)
        return false;
    FUZZ_REQUIRE(is_text(first.records), first.records);
    fuzz_judge_queries(first.db, true);
    judge_dump(self, first);
    if (fuzz_has_switch(self, 'b'))
        judge_snapshot(self, first);
    rowcast_close(first.db);
    return true;
}

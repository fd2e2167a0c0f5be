/* The fuzz targets, but for saves. */
#include <rowcast/untyped.h>

#include "fuzz.h"
#include "snapshot/frame.h"
#include "untyped/origin.h"
#include "untyped/print.h"
#include "write/output.h"

/* Values ----------------------------------------------------------------------------------- */

/** Loads one Thing, from a file in which `value` stands escaped between `before` and `after`. */
static fuzz_outcome open_value(fuzz_case *self, const char *name, const char *before, rc_text value,
                               const char *after)
{
    bool is_json = before[0] == '[';
    rc_buffer text = {0};
    rc_buffer_puts(&text, before);
    for (const char *c = value.data; c < value.data + value.length; c++) {
        bool is_special = *c == '"' || *c == '\\' || *c == '&' || *c == '<' || (uint8_t)*c < ' ';
        if (is_special && (is_json || before[0] == '<'))
            rc_buffer_printf(&text, is_json ? "\\u%04x" : "&#%d;", *c);
        else
            rc_buffer_append(&text, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    }
    rc_buffer_puts(&text, after);
    fuzz_files_add(&self->files, name,
                   (rc_text){fuzz_copy(&self->arena, text.data, text.size), text.size});
    rc_buffer_free(&text);
    self->request.from = name;
    return fuzz_open(self->request, &self->files, &self->arena);
}

/** The part `value` is the text for the field that the part `field` names, in three formats. */
static bool run_values(fuzz_case *self)
{
    rc_text field = fuzz_files_find(&self->parts, "field");
    rc_text value = fuzz_files_find(&self->parts, "value");
    self->request.only = rowcast_schema_table(self->request.schema, "Thing");
    if (!field.data || !value.data || !self->request.only)
        return false;
    static const char *const formats[][3] = {{"a/v.json", "[{\"id\":1,\"%.*s\":\"", "\"}]"},
                                             {"a/v.xml", "<a><b id=\"1\" %.*s=\"", "\"/></a>"},
                                             {"a/v.csv", "id,%.*s\n1,\"", "\""}};
    /* The formats differ by design on these. */
    bool may_differ = !rc_text_trim(value).length || memchr(value.data, '\r', value.length) ||
                      rc_text_is(field, "extra") ||
                      rc_text_skip(&(rc_text){field.data, field.length}, "drops");
    const char *records = NULL;
    for (size_t i = 0; i < RC_COUNT(formats); i++) {
        const char *before = rc_arena_printf(&self->arena, formats[i][1], RC_TEXT_ARGS(field));
        fuzz_outcome outcome = open_value(self, formats[i][0], before, value, formats[i][2]);
        if (outcome.db && records && !may_differ)
            fuzz_require_same("formats agree on a value", records, outcome.records);
        records = outcome.db ? outcome.records : records;
        rowcast_close(outcome.db);
    }
    return fuzz_judge_load(self);
}

/* Without a schema ------------------------------------------------------------------------- */

/** The file's tree as JSON, or NULL if it is refused. */
static const char *read_untyped(rowcast_buffer file, rc_arena *arena)
{
    rowcast_options options = {.files = fuzz_hooks(&file, 1, arena)};
    cJSON *tree;
    rowcast_report *report;
    rowcast_status status = rowcast_untyped_read(".", file.name, &options, &tree, &report);
    FUZZ_REQUIRE(!status == !!tree, "");
    fuzz_judge_report(status, report, arena);
    if (!tree)
        return NULL;

    rowcast_untyped_index *index;
    status = rowcast_untyped_index_new(tree, "id", &index, &report);
    fuzz_judge_report(status, report, arena);
    const cJSON *found = rowcast_untyped_find_int(index, 1);
    FUZZ_REQUIRE(found == rowcast_untyped_find_string(index, "1"), "");
    rowcast_untyped_index_free(index);

    rc_buffer text = {0};
    rowcast_report faults = {0};
    FUZZ_REQUIRE(rc_untyped_print(&text, tree, NULL, &faults), "");
    const char *copy = fuzz_copy(arena, text.data, text.size);
    rc_buffer_free(&text);
    cJSON_Delete(tree);
    return copy;
}

static bool run_untyped(fuzz_case *self)
{
    const char *text = self->files.count ? read_untyped(self->files.items[0], &self->arena) : NULL;
    if (!text)
        return false;
    const char *again = read_untyped((rowcast_buffer){"a.json", text, strlen(text)}, &self->arena);
    fuzz_require_same("a printed tree reads back", text, again ? again : "");
    return true;
}

/* Compiled schemas ------------------------------------------------------------------------- */

/** The loader takes schemas that the generator would not write, so a dump need not load back. */
static bool run_schema(fuzz_case *self)
{
    fuzz_outcome outcome = fuzz_open(self->request, &self->files, &self->arena);
    if (outcome.db) {
        fuzz_judge_queries(outcome.db, true);
        fuzz_bake(outcome.db, &self->arena);
    }
    rowcast_close(outcome.db);
    return true;
}

/* Manifests -------------------------------------------------------------------------------- */

/** Reads the manifest, which connects to nothing. */
static bool names_a_server(fuzz_case *self)
{
    rc_files *files = rc_files_of_buffers(NULL, self->files.items, self->files.count);
    rowcast_options options = self->request.options;
    rowcast_report report = {0};
    rc_origin origin;
    bool read = rc_origin_find(&origin, self->request.path, &options, files, &self->arena, &report);
    rc_report_clear(&report);
    rc_files_free(files);
    return read && origin.server;
}

static bool run_manifest(fuzz_case *self)
{
    self->request.path = "manifest.json";
    /* A replay runs in builds that could connect. */
    if (names_a_server(self) && ROWCAST_WITH_MYSQL)
        return false;
    fuzz_outcome outcome = fuzz_open(self->request, &self->files, &self->arena);
    const cJSON *tree = outcome.db ? rowcast_index_get(outcome.db, "") : NULL;
    if (tree) {
        rc_buffer text = {0};
        FUZZ_REQUIRE(rc_untyped_print(&text, tree, NULL, &(rowcast_report){0}), "");
        rc_buffer_free(&text);
    }
    rowcast_close(outcome.db);
    return outcome.records[0];
}

/* Snapshots -------------------------------------------------------------------------------- */

/** Makes the checksums match, as far as the header says where they are. */
static void mend(char *bytes, size_t size)
{
    rc_snapshot_header *header = (rc_snapshot_header *)bytes;
    if (size < sizeof *header || header->body_end > size)
        return;
    size_t body_end = (size_t)header->body_end;
    size_t at = body_end + sizeof(rc_section_header);
    for (size_t block = 0; body_end >= sizeof *header && block < rc_block_count(body_end) &&
                           at + sizeof(uint64_t) <= size;
         block++, at += sizeof(uint64_t))
        memcpy(bytes + at, &(uint64_t){rc_block_checksum(bytes, body_end, block)}, 8);
    header->checksum = rc_frame_checksum(header, (rc_text){bytes + body_end, size - body_end});
}

static bool run_snapshot(fuzz_case *self)
{
    rc_text part = fuzz_files_find(&self->parts, "snapshot");
    if (!part.data)
        return false;
    char *bytes = memcpy(rc_arena_take(&self->arena, part.length, 8), part.data, part.length);
    mend(bytes, part.length);
    self->request.path = "a.rcs";
    fuzz_files_add(&self->files, self->request.path, (rc_text){bytes, part.length});
    fuzz_outcome outcome = fuzz_open(self->request, &self->files, &self->arena);
    if (outcome.db)
        fuzz_judge_queries(outcome.db, false);
    rowcast_close(outcome.db);
    return outcome.records[0];
}

/* The list --------------------------------------------------------------------------------- */

const fuzz_target *fuzz_target_named(rc_text name)
{
    static const fuzz_target targets[] = {
        {"json", fuzz_judge_load, "*.json *.jsonl", false},
        {"grid", fuzz_judge_load, "*.tsv *.csv *.txt", false},
        {"xml", fuzz_judge_load, "*.xml", false},
        {"xlsx", fuzz_judge_load, "*.xlsx/*", false},
        {"values", run_values, "value", false},
        {"untyped", run_untyped, "*.*", false},
        {"schema", run_schema, "schema", false},
        {"manifest", run_manifest, "*.json", false},
        {"snapshot", run_snapshot, "snapshot", true},
        {"save", fuzz_save, "rows", false},
    };
    for (size_t i = 0; i < RC_COUNT(targets); i++)
        if (rc_text_is(name, targets[i].name))
            return &targets[i];
    return NULL;
}

bool fuzz_run(const fuzz_target *target, rc_text input)
{
    fuzz_case self;
    fuzz_case_start(&self, input);
    bool accepted = self.request.schema && target->run(&self);
    fuzz_case_end(&self);
    return accepted;
}

/* rowcast report: the data and its faults as one page, for designers. */
#include "base/utf8.h"
#include "cli/command.h"
#include "db/load.h"
#include "table/draft.h"
#include "write/json.h"

/** How much of a source's line is shown around a fault. */
#define EXCERPT_BYTES 240

/* Where the faults are --------------------------------------------------------------------- */

/** The row that starts last before the fault in its source, if that can be the fault's; or -1. */
static long row_of(rc_call *call, const rc_draft *draft, const rc_diagnostic *fault)
{
    const rowcast_diagnostic *shown = &fault->shown;
    long found = -1;
    for (size_t row = 0; row < draft->count && (shown->field || shown->key); row++) {
        const rc_note *note = rc_draft_note(draft, row);
        const rc_segment *segment = draft->segments[note->segment];
        rc_position start = note->position;
        if (segment->place.rank == fault->rank &&
            (segment->transposed ? start.column <= shown->column
                                 : start.line < shown->line ||
                                       (start.line == shown->line &&
                                        (segment->columns || start.column <= shown->column))))
            found = (long)row;
    }
    const rowcast_table_info *info = draft->plan->info;
    rc_buffer key = {0};
    if (found >= 0)
        rc_record_key_write(&key, info->type, &info->key,
                            rc_draft_frame(draft, (size_t)found).data);
    bool fits = strcmp(rc_buffer_text(&key), shown->key ? shown->key : "") == 0;
    call->text.failed |= key.failed;
    rc_buffer_free(&key);
    return fits ? found : -1;
}

/** The job with this rank, if it reads a text file. */
static const rc_job *text_job_of(const rc_load *load, uint64_t rank)
{
    size_t table = rc_rank_table(rank);
    for (size_t i = 0; table < load->request.schema->table_count && i < load->jobs[table].count;
         i++) {
        const rc_job *job = load->jobs[table].items[i];
        if (job->place.rank == rank && job->format < ROWCAST_FORMAT_XLSX)
            return job;
    }
    return NULL;
}

typedef struct line_reader {
    rc_input input;
    const char *at; /**< The start of `line`, in the window. */
    uint32_t line;
} line_reader;

/** Moves on to a line, and gives its start. */
static rc_text excerpt_of(line_reader *self, uint32_t line)
{
    rc_input *input = &self->input;
    for (;;) {
        if (input->end - self->at < EXCERPT_BYTES && input->state == RC_INPUT_MORE) {
            rc_input_slide(input, self->at);
            self->at = input->start;
        }
        size_t length = strcspn(self->at, "\r\n");
        if (self->line >= line || self->at == input->end) {
            rc_text text = {self->at, self->line == line ? RC_MIN(length, EXCERPT_BYTES) : 0};
            return (rc_text){text.data, rc_utf8_valid_prefix(text)};
        }
        self->line += !length;
        self->at += length ? length : strncmp(self->at, "\r\n", 2) == 0 ? 2 : 1;
    }
}

/** Appends the row and line of fault `*next`, and of all after it that are in the same source. */
static void put_places(rc_call *call, rc_buffer *json, const rc_load *load, const rc_db *db,
                       const rowcast_report *report, size_t *next)
{
    uint64_t rank = report->items[*next]->rank;
    size_t table = rc_rank_table(rank);
    const rc_draft *draft = table < db->schema->table_count ? rc_db_table(db, table)->draft : NULL;
    const rc_job *job = text_job_of(load, rank);
    rc_file file = {0};
    rowcast_report ignored = {0};
    line_reader reader = {.line = 1};
    bool is_open =
        job && rc_file_open(call->files, job->place.file, &file) == ROWCAST_OK &&
        rc_input_open(&reader.input, &file, job->source->encoding, NULL, &ignored, &job->place);
    reader.at = reader.input.start;
    for (; *next < report->count && report->items[*next]->rank == rank; ++*next) {
        const rc_diagnostic *fault = report->items[*next];
        rc_buffer_printf(json, "%s{\"row\":%ld,\"text\":", *next ? "," : "",
                         draft ? row_of(call, draft, fault) : -1);
        rc_json_quote(json, is_open ? excerpt_of(&reader, fault->shown.line) : rc_text_of(""));
        rc_append_byte(json, '}');
    }
    rc_input_close(&reader.input);
    rc_file_close(&file);
    rc_report_clear(&ignored);
}

/* The page --------------------------------------------------------------------------------- */

/** Passes `json` on with no `<` in it, so that nothing in it can end its element. */
static bool pass_on(rc_call *call, rc_buffer *json)
{
    for (rc_text rest = {rc_buffer_text(json), json->failed ? 0 : json->size}; rest.length;) {
        size_t length = rest.length;
        rc_text part = rc_text_take_until(&rest, '<');
        rc_append_text(&call->text, part);
        if (part.length < length)
            rc_buffer_puts(&call->text, "\\u003c");
    }
    call->text.failed |= json->failed;
    json->size = 0;
    return rc_drain(&call->text, call->stream);
}

static void put_rows(rc_call *call, rc_buffer *json, const rowcast_type *type,
                     const rowcast_table *table)
{
    for (size_t row = 0;
         row < table->count && (json->size < RC_OUTPUT_BLOCK || pass_on(call, json)); row++) {
        rc_buffer_puts(json, row ? ",\n[" : "[");
        for (size_t i = 0; i < type->field_count; i++) {
            if (i)
                rc_append_byte(json, ',');
            rc_write_json(json, type->fields[i].type,
                          rc_field_at(rowcast_table_at(table, row), type->fields[i].offset));
        }
        rc_append_byte(json, ']');
    }
    pass_on(call, json);
}

/** The db may have failed to load, and its tables still have their drafts. */
static bool write_page(rc_call *call, const rc_load *load, const rc_db *db,
                       const rowcast_report *report)
{
    if (!rc_call_stream(call))
        return false;
    const rowcast_schema *schema = db->schema;
    rc_buffer json = {0};
    rc_buffer_puts(&call->text, (const char *)rc_page_start);
    rc_buffer_puts(&call->text, "<script type=\"application/json\" id=\"summary-0\">{\"schema\":");
    for (const char *const *piece = schema->compiled; *piece; piece++)
        rc_buffer_puts(&json, *piece);
    rc_buffer_puts(&json, ",\"report\":");
    rc_write_faults(&json, report, report->status == ROWCAST_OK);
    rc_buffer_puts(&json, ",\"places\":[");
    for (size_t next = 0; next < report->count;)
        put_places(call, &json, load, db, report, &next);
    rc_buffer_puts(&json, "],\"counts\":[");
    for (size_t i = 0; i < schema->table_count; i++)
        rc_buffer_printf(&json, "%s%zu", i ? "," : "", db->view.tables[i]->count);
    pass_on(call, &json);
    rc_buffer_puts(&call->text, "]}</script>\n");
    for (size_t i = 0; i < schema->table_count; i++) {
        rc_buffer_printf(&call->text, "<script type=\"application/json\" id=\"rows-%zu\">[", i);
        put_rows(call, &json, schema->tables[i].type, db->view.tables[i]);
        rc_buffer_puts(&call->text, "]</script>\n");
    }
    rc_buffer_free(&json);
    return rc_call_deliver(call);
}

/* The load --------------------------------------------------------------------------------- */

/** A load that has rules keeps its drafts, which tell the page each fault's row. */
static void no_rules(const rowcast_db *db, rowcast_rules *rules, void *user)
{
    (void)db, (void)rules, (void)user;
}

/** Unlike an open, this gives what could be loaded even when there are errors. */
static rc_db *load_anyway(rc_load *load, rowcast_report *report)
{
    bool is_snapshot = load->origin.kind == RC_ORIGIN_SNAPSHOT;
    rc_db *db = is_snapshot ? rc_load_open(load, report) : NULL;
    if (db)
        return db;
    db = rc_db_new(load->heap, load->request.schema);
    if (db && !is_snapshot && rc_load_find(load, report)) {
        rc_load_read(load);
        rc_load_assemble(load, db, false, report);
        rc_load_finish(load, db, report);
    }
    return db;
}

static bool run(rc_call *call)
{
    if (!rc_call_option(call, "output"))
        return rc_call_wrong(call, "name the page with -o FILE.html");
    if (!rc_call_load_schema(call))
        return false;
    call->request.options.rules = no_rules;
    rc_call_start_bar(call);
    rowcast_report faults = {0};
    rc_load *load = rc_load_new(&call->request, &faults);
    rc_db *db = load ? load_anyway(load, &faults) : NULL;
    rc_call_stop_bar(call);
    if (load && !db)
        rc_report_fail(&faults, ROWCAST_ERROR_MEMORY);
    bool is_written =
        db && faults.status < ROWCAST_ERROR_MEMORY && write_page(call, load, db, &faults);
    rowcast_close((rowcast_db *)db);
    rowcast_report *report = NULL;
    rowcast_status status = rc_load_end(load, &faults, &report);
    return rc_call_outcome(call, status, report) && is_written;
}

static const rc_option options[] = {
    {.name = "output", .letter = 'o', .value = "FILE", .help = "the page to write"},
    {0},
};

const rc_command rc_command_report = {
    .name = "report",
    .summary = "write a page that shows the tables and their faults",
    .operands = "SCHEMA",
    .details = "The page is one HTML file that works offline. It is written even when the data has "
               "errors, and the exit status is then 1.",
    .options = options,
    .loads = true,
    .run = run,
};

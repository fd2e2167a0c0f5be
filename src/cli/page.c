/* The data in the page that `rowcast report` writes. */
#include "cli/page.h"

#include "base/utf8.h"
#include "cli/faults_json.h"
#include "table/draft.h"
#include "write/json.h"

/** How much of a source's line is shown around a fault. */
#define EXCERPT_BYTES 240

typedef struct page {
    rc_result *output;
    rc_buffer json; /**< On its way to the output. */
} page;

/** Passes the JSON on with no `<` in it, so that nothing in it can end its element. */
static bool pass_on(page *self)
{
    rc_buffer *into = &self->output->text;
    for (rc_text rest = {rc_buffer_text(&self->json), self->json.failed ? 0 : self->json.size};
         rest.length;) {
        size_t length = rest.length;
        rc_text part = rc_text_take_until(&rest, '<');
        rc_append_text(into, part);
        if (part.length < length)
            rc_buffer_puts(into, "\\u003c");
    }
    into->failed |= self->json.failed;
    self->json.size = 0;
    return rc_drain(into, self->output->stream);
}

static void open_element(page *self, const char *id, size_t number)
{
    rc_buffer_printf(&self->output->text, "<script type=\"application/json\" id=\"%s-%zu\">", id,
                     number);
}

static void close_element(page *self)
{
    pass_on(self);
    rc_buffer_puts(&self->output->text, "</script>\n");
}

static void put_rows(page *self, const rowcast_type *type, const rowcast_table *table)
{
    rc_append_byte(&self->json, '[');
    for (size_t row = 0; row < table->count && (self->json.size < RC_OUTPUT_BLOCK || pass_on(self));
         row++) {
        rc_buffer_puts(&self->json, row ? ",\n[" : "[");
        for (size_t i = 0; i < type->field_count; i++) {
            if (i)
                rc_append_byte(&self->json, ',');
            rc_write_json(&self->json, type->fields[i].type,
                          rc_field_at(rowcast_table_at(table, row), type->fields[i].offset));
        }
        rc_append_byte(&self->json, ']');
    }
    rc_append_byte(&self->json, ']');
}

/* Where the faults are --------------------------------------------------------------------- */

static bool has_key(page *self, const rc_draft *draft, size_t row, const char *key)
{
    const rowcast_table_info *info = draft->plan->info;
    rc_buffer text = {0};
    rc_record_key_write(&text, info->type, &info->key, rc_draft_frame(draft, row).data);
    bool has = strcmp(rc_buffer_text(&text), key ? key : "") == 0;
    self->json.failed |= text.failed;
    rc_buffer_free(&text);
    return has;
}

/** The row that starts last before the fault in its source, if that can be the fault's; or -1. */
static long row_of(page *self, const rc_draft *draft, const rc_diagnostic *fault)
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
    return found >= 0 && has_key(self, draft, (size_t)found, shown->key) ? found : -1;
}

static const rc_job *job_of(const rc_load *load, const rc_diagnostic *fault)
{
    size_t table = rc_rank_table(fault->rank);
    for (size_t i = 0; table < load->request.schema->table_count && i < load->jobs[table].count;
         i++)
        if (load->jobs[table].items[i]->place.rank == fault->rank)
            return load->jobs[table].items[i];
    return NULL;
}

/** The source of the faults that are being shown, which come in the order of their lines. */
typedef struct excerpts {
    const rc_job *job;
    rc_file file;
    rc_input input;
    const char *at; /**< The start of `line`, in the window. */
    uint32_t line;
    rowcast_report ignored;
} excerpts;

static void close_source(excerpts *self)
{
    rc_input_close(&self->input);
    rc_file_close(&self->file);
    rc_report_clear(&self->ignored);
    *self = (excerpts){.line = 1};
}

static void seek_line(excerpts *self, uint32_t line)
{
    rc_input *input = &self->input;
    for (;;) {
        if (input->end - self->at < EXCERPT_BYTES && input->state == RC_INPUT_MORE) {
            rc_input_slide(input, self->at);
            self->at = input->start;
        }
        if (self->line >= line || self->at == input->end)
            return;
        size_t length = strcspn(self->at, "\r\n");
        if (!length) {
            length = self->at[0] == '\r' && self->at[1] == '\n' ? 2 : 1;
            self->line++;
        }
        self->at += length;
    }
}

/** The start of the fault's line, if it is in a text file. */
static rc_text excerpt_of(excerpts *self, const rc_job *job, uint32_t line)
{
    if (!job || !line || job->format >= ROWCAST_FORMAT_XLSX)
        return rc_text_of("");
    if (job != self->job) {
        close_source(self);
        if (rc_file_open(job->reading->files, job->place.file, &self->file) != ROWCAST_OK ||
            !rc_input_open(&self->input, &self->file, job->source->encoding, NULL, &self->ignored,
                           &job->place))
            return rc_text_of("");
        self->job = job;
        self->at = self->input.start;
    }
    seek_line(self, line);
    rc_text text = {self->at, strcspn(self->at, "\r\n")};
    text.length = self->line == line ? RC_MIN(text.length, EXCERPT_BYTES) : 0;
    text.length = rc_utf8_valid_prefix(text);
    return text;
}

/** For each fault: its row, and its line's text. */
static void put_places(page *self, const rc_load *load, const rc_db *db,
                       const rowcast_report *report)
{
    excerpts source = {.line = 1};
    rc_append_byte(&self->json, '[');
    for (size_t i = 0; i < report->count; i++) {
        const rc_diagnostic *fault = report->items[i];
        size_t table = rc_rank_table(fault->rank);
        const rc_draft *draft =
            table < db->schema->table_count ? rc_db_table(db, table)->draft : NULL;
        rc_buffer_printf(&self->json, "%s{\"row\":%ld,\"text\":", i ? "," : "",
                         draft ? row_of(self, draft, fault) : -1);
        rc_json_quote(&self->json, excerpt_of(&source, load->read_base ? NULL : job_of(load, fault),
                                              fault->shown.line));
        rc_append_byte(&self->json, '}');
    }
    rc_append_byte(&self->json, ']');
    close_source(&source);
}

void rc_page_write(rc_result *output, const rc_load *load, const rc_db *db,
                   const rowcast_report *report)
{
    const rowcast_schema *schema = db->schema;
    page self = {.output = output};
    rc_buffer_puts(&output->text, (const char *)rc_page_start);
    open_element(&self, "summary", 0);
    rc_buffer_puts(&self.json, "{\"schema\":");
    for (const char *const *piece = schema->compiled; *piece; piece++)
        rc_buffer_puts(&self.json, *piece);
    rc_buffer_puts(&self.json, ",\"report\":");
    rc_write_faults(&self.json, report, report->status == ROWCAST_OK);
    rc_buffer_puts(&self.json, ",\"places\":");
    put_places(&self, load, db, report);
    rc_buffer_puts(&self.json, ",\"counts\":[");
    for (size_t i = 0; i < schema->table_count; i++)
        rc_buffer_printf(&self.json, "%s%zu", i ? "," : "", db->view.tables[i]->count);
    rc_buffer_puts(&self.json, "]}");
    close_element(&self);
    for (size_t i = 0; i < schema->table_count; i++) {
        open_element(&self, "rows", i);
        put_rows(&self, schema->tables[i].type, db->view.tables[i]);
        close_element(&self);
    }
    rc_buffer_free(&self.json);
}

/* What a cache's file holds beside the snapshot: what it was made for, and the warnings. */
#include "db/cache_notes.h"

#include "base/platform.h"
#include "schema/compiled.h"

static void put_number(rc_buffer *into, uint64_t number)
{
    rc_buffer_append(into, &number, sizeof number);
}

/** With its NUL, after its size. NULL has a size of 0. */
static void put_text(rc_buffer *into, const char *text)
{
    size_t size = text ? strlen(text) + 1 : 0;
    put_number(into, size);
    rc_buffer_append(into, text, size);
}

static void put_omitted(rc_buffer *into, const rowcast_type *type)
{
    for (size_t i = 0; i < type->omitted_count; i++)
        put_number(into, type->omitted[i].hash);
}

/** Tells one group's schema from another's, but stays the same through most edits. */
static void put_outline(rc_buffer *into, const rowcast_schema *schema)
{
    put_text(into, schema->name);
    for (size_t i = 0; i < schema->table_count; i++) {
        put_text(into, schema->tables[i].type->name);
        put_omitted(into, schema->tables[i].type);
    }
    for (size_t i = 0; i < schema->type_count; i++)
        put_omitted(into, schema->types[i]);
}

void rc_cache_key(rc_buffer *into, const rc_load *load)
{
    const rc_request *request = &load->request;
    const rowcast_options *options = &request->options;
    char real[RC_OS_PATH_SIZE];
    bool is_real =
        rc_files_are_native(load->reading.files) && rc_os_real_path(load->origin.path, real);
    put_text(into, ROWCAST_VERSION);
    put_number(into, ROWCAST_WITH_PCRE2 | ROWCAST_WITH_LIBZIP << 1 | ROWCAST_WITH_SQLITE << 2);
    put_number(into, RC_NATIVE_MODEL.pointer_size);
    put_number(into, load->origin.kind);
    put_text(into, load->origin.path);
    put_text(into, load->origin.folder);
    put_text(into, is_real ? real : NULL);
    put_text(into, request->only ? request->only->type->name : NULL);
    put_text(into, request->from);
    put_text(into, options->variant);
    put_number(into, options->package_count);
    for (size_t i = 0; i < options->package_count; i++)
        put_text(into, options->packages[i]);
    put_number(into, options->variable_count);
    for (size_t i = 0; i < options->variable_count; i++) {
        put_text(into, options->variables[i].name);
        put_text(into, options->variables[i].value);
    }
    put_outline(into, request->schema);
}

void rc_warnings_write(rc_buffer *into, const rowcast_report *report)
{
    put_number(into, report->totals[ROWCAST_WARNING]);
    for (size_t i = 0; i < report->count; i++) {
        const rowcast_diagnostic *shown = &report->items[i]->shown;
        const char *texts[] = {shown->file, shown->sheet, shown->table,
                               shown->key,  shown->field, shown->message};
        put_number(into, shown->code);
        put_number(into, shown->line);
        put_number(into, shown->column);
        put_number(into, report->items[i]->rank);
        for (size_t j = 0; j < RC_COUNT(texts); j++)
            put_text(into, texts[j]);
    }
}

typedef struct cursor {
    rc_text rest;
    bool failed;
} cursor;

static const char *take(cursor *self, uint64_t size)
{
    const char *bytes = self->rest.data;
    self->failed |= size > self->rest.length;
    if (self->failed || !size)
        return NULL;
    self->rest = rc_text_after(self->rest, (size_t)size);
    return bytes;
}

static uint64_t take_number(cursor *self)
{
    const char *bytes = take(self, sizeof(uint64_t));
    return bytes ? rc_dict_load(bytes, sizeof(uint64_t)) : 0;
}

static const char *take_text(cursor *self)
{
    uint64_t size = take_number(self);
    const char *text = take(self, size);
    self->failed |= text && text[size - 1];
    return text;
}

bool rc_warnings_read(rc_text bytes, rowcast_report *report)
{
    cursor self = {bytes, false};
    uint64_t total = take_number(&self);
    while (self.rest.length && !self.failed) {
        uint64_t code = take_number(&self);
        rc_fault fault = {.severity = ROWCAST_WARNING, .code = (rowcast_code)code};
        fault.place.line = (uint32_t)take_number(&self);
        fault.place.column = (uint32_t)take_number(&self);
        fault.place.rank = take_number(&self);
        fault.place.file = take_text(&self);
        fault.place.sheet = take_text(&self);
        fault.table = take_text(&self);
        fault.key = take_text(&self);
        fault.field = take_text(&self);
        const char *message = take_text(&self);
        if (self.failed || !message || code > ROWCAST_CODE_CALL ||
            !rc_report_add(report, &fault, "%s", message))
            return false;
    }
    report->totals[ROWCAST_WARNING] = (size_t)RC_MAX(total, report->count);
    return !self.failed;
}

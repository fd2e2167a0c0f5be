/* Listing the records and fields in which two dbs differ, as text or JSON. */
#include "cli/command.h"
#include "cli/compare.h"
#include "live/compare.h"
#include "write/json.h"
#include "write/scalar.h"

typedef struct change_kind {
    const char *name;
    const char *sign;
    const char *colour;
} change_kind;

static const change_kind added = {"added", "+ ", "\033[32m"};
static const change_kind removed = {"removed", "- ", "\033[31m"};
static const change_kind changed = {"changed", "~ ", "\033[33m"};

typedef struct listing {
    rc_buffer *text;
    bool as_json;
    bool in_colour;
    size_t count;
    const rowcast_table_info *table;
    const rowcast_table *old;
    const rowcast_table *new;
    const void *record; /**< The one that is being listed: the new one, unless it was removed. */
    uint64_t position;  /**< Its position there. */
} listing;

static void put(listing *list, const char *text)
{
    rc_append_text(list->text, rc_text_of(text));
}

/** The parts of the key as JSON, with `separator` between them. */
static void put_key(listing *list, const char *separator)
{
    const rowcast_table_info *table = list->table;
    for (size_t i = 0; i < table->key.field_count; i++) {
        const rowcast_field *field = &table->type->fields[table->key.fields[i]];
        put(list, i ? separator : "");
        rc_write_json(list->text, field->type, rc_field_at(list->record, field->offset));
    }
}

static void put_value(listing *list, const char *label, const rowcast_type *type, const void *value)
{
    if (value) {
        put(list, label);
        rc_write_json(list->text, type, value);
    }
}

static void begin_json(listing *list, const change_kind *kind, const char *path)
{
    size_t parts = list->table->key.field_count;
    put(list, list->count ? ",\n{\"table\":\"" : "\n{\"table\":\"");
    put(list, list->table->type->name);
    put(list, parts > 1 ? "\",\"key\":[" : parts ? "\",\"key\":" : "\",\"key\":null");
    put_key(list, ",");
    put(list, parts > 1 ? "],\"position\":" : ",\"position\":");
    rc_write_number(list->text, ROWCAST_U64, &list->position);
    put(list, path ? ",\"field\":" : ",\"field\":null");
    if (path)
        rc_json_quote(list->text, rc_text_of(path));
    put(list, ",\"change\":\"");
    put(list, kind->name);
    put(list, "\"");
}

static void begin_text(listing *list, const change_kind *kind, const char *path)
{
    put(list, list->in_colour ? kind->colour : "");
    put(list, kind->sign);
    put(list, list->table->type->name);
    if (list->table->key.field_count) {
        put(list, "[");
        put_key(list, ", ");
        put(list, "]");
    } else if (!(list->table->flags & ROWCAST_TABLE_SINGLETON)) {
        rc_buffer_printf(list->text, "[#%zu]", (size_t)list->position + 1);
    }
    put(list, path ? "." : "");
    put(list, path ? path : "");
    put(list, list->in_colour ? "\033[0m" : "");
}

/** An rc_value_change_fn. With no `path`, the value is a whole record. */
static void list_value(void *context, const char *path, const rowcast_type *type, const void *old,
                       const void *new)
{
    listing *list = context;
    const change_kind *kind = !old ? &added : !new ? &removed : &changed;
    if (list->as_json) {
        begin_json(list, kind, path);
        put_value(list, ",\"old\":", type, old);
        put_value(list, ",\"new\":", type, new);
        put(list, "}");
    } else {
        begin_text(list, kind, path);
        put_value(list, ": ", type, old);
        put_value(list, old ? " -> " : ": ", type, new);
        put(list, "\n");
    }
    list->count++;
    if (list->text->size >= RC_OUTPUT_BLOCK)
        rc_drain(list->text, stdout);
}

static void list_record(void *context, size_t old_row, size_t new_row)
{
    listing *list = context;
    const rowcast_type *type = list->table->type;
    const void *old =
        old_row == RC_NO_ROW ? NULL : rc_field_at(list->old->rows, old_row * type->size);
    const void *new =
        new_row == RC_NO_ROW ? NULL : rc_field_at(list->new->rows, new_row * type->size);
    list->record = new ? new : old;
    list->position = new ? new_row : old_row;
    if (!old || !new)
        list_value(list, NULL, type, old, new);
    else if (!rc_compare_records(type, old, new, list_value, list))
        list->text->failed = true;
}

size_t rc_call_list_differences(rc_call *call, const rowcast_db *old, const rowcast_db *new)
{
    listing list = {.text = &call->text,
                    .as_json = rc_call_option(call, "json") != NULL,
                    .in_colour = rc_wants_colour(stdout)};
    put(&list, list.as_json ? "[" : "");
    bool complete = true;
    for (size_t i = 0; i < call->schema->table_count && complete; i++) {
        list.table = &call->schema->tables[i];
        if (call->request.only && call->request.only != list.table)
            continue;
        list.old = rowcast_table_of(old, call->schema, i);
        list.new = rowcast_table_of(new, call->schema, i);
        complete = rc_compare_rows(NULL, call->request.options.threads, list.table, list.old,
                                   list.new, list_record, &list);
    }
    if (list.as_json)
        put(&list, list.count ? "\n]\n" : "]\n");
    call->text.failed |= !complete;
    return list.count;
}

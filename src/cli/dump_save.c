/* rowcast dump, for a save. */
#include "cli/dump_save.h"

#include <rowcast/save.h>

#include "base/dict.h"
#include "write/json.h"

const rowcast_type *rc_call_save(const rc_call *call, const char *name)
{
    for (size_t i = 0; i < call->schema->save_count; i++)
        if (strcmp(call->schema->saves[i]->name, name) == 0)
            return call->schema->saves[i];
    return NULL;
}

static rc_exit load_table(rc_call *call, const char *name)
{
    call->request.options.lazy = true;
    rc_exit outcome = call->db ? RC_EXIT_OK : rc_call_open(call);
    if (outcome)
        return outcome;
    rowcast_report *report = NULL;
    rowcast_status status = rowcast_load(call->db, name, &report);
    return rc_call_outcome(call, status, report);
}

/** Loads each table that a value of `type` can refer to. `seen` holds the types that are done. */
static rc_exit load_targets(rc_call *call, const rowcast_type *type, rc_dict *seen)
{
    const rowcast_type *subject = type->kind == ROWCAST_REF ? type->element : type;
    rc_dict_entry *entry = rc_dict_put(seen, &call->arena, RC_BYTES_OF(subject));
    if (!entry || entry->value)
        return rc_call_outcome(call, entry ? ROWCAST_OK : ROWCAST_ERROR_MEMORY, NULL);
    entry->value = seen;
    if (type->kind == ROWCAST_REF)
        return load_table(call, subject->name);
    rc_exit outcome = type->element ? load_targets(call, type->element, seen) : RC_EXIT_OK;
    for (size_t i = 0; !outcome && i < type->field_count; i++)
        outcome = load_targets(call, type->fields[i].type, seen);
    for (size_t i = 0; !outcome && type->kind == ROWCAST_UNION && i < type->member_count; i++)
        outcome = load_targets(call, type->members[i].type, seen);
    return outcome;
}

rc_exit rc_dump_save(rc_call *call, const rowcast_type *type, const char *file, rc_buffer *into)
{
    rc_exit outcome = load_targets(call, type, &(rc_dict){0});
    if (outcome)
        return outcome;
    const rowcast_save_options options = {.read_only = true};
    rowcast_save *save = NULL;
    rowcast_report *report = NULL;
    rowcast_status status =
        rowcast_save_open(call->schema, type, file, call->db, &options, &save, &report);
    if (save) {
        rc_write_json(into, type, rowcast_save_view(save, type));
        rc_append_byte(into, '\n');
        rowcast_save_close(save, NULL);
    }
    return rc_call_outcome(call, into->failed ? ROWCAST_ERROR_MEMORY : status, report);
}

/* From a command's KEY operands to a record. */
#include <rowcast/reflect.h>

#include "cli/command.h"
#include "db/key.h"
#include "record/value.h"

static bool count_key_parts(rc_call *call, size_t given)
{
    const rowcast_table_info *table = call->request.only;
    const char *name = table->type->name;
    size_t parts = table->key.field_count;
    if (table->flags & ROWCAST_TABLE_SINGLETON)
        return !given || rc_call_wrong(call, "%s is a singleton, and takes no KEY", name);
    if (!parts)
        return rc_call_wrong(call, "%s has no @key to find a record by", name);
    const char *fields = "";
    for (size_t i = 0; i < parts; i++)
        fields = rc_call_format(call, "%s%s%s", fields, i ? ", " : "",
                                table->type->fields[table->key.fields[i]].name);
    return given == parts || rc_call_wrong(call, "%s takes %zu KEY argument%s (%s), not %zu", name,
                                           parts, rc_plural(parts), fields, given);
}

bool rc_call_open_keyed(rc_call *call)
{
    return rc_call_choose_table(call, call->operands[1]) &&
           count_key_parts(call, call->operand_count - 2) && rc_call_open(call);
}

const void *rc_call_find_record(rc_call *call, const rowcast_db *db)
{
    const rowcast_table_info *table = call->request.only;
    size_t parts = call->operand_count - 2;
    rowcast_key *key = RC_NEW(&call->arena, rowcast_key, parts + 1);
    call->text.failed |= !key;
    if (!key)
        return NULL;
    const char *spelled = "";
    const char *misfit = NULL;
    for (size_t i = 0; i < parts; i++) {
        const rowcast_field *field = &table->type->fields[table->key.fields[i]];
        const char *part = call->operands[i + 2];
        spelled =
            rc_call_format(call, "%s%s%s", spelled, i ? ", " : "", rc_quote(rc_text_of(part)).text);
        if (!misfit && !rc_key_read(field->type, part, &key[i]))
            misfit = rc_call_format(call, "; %s has the type %s", field->name,
                                    rc_key_type(field->type)->name);
    }
    const rowcast_table *rows = rc_call_rows(call, db);
    const void *record = misfit ? NULL : parts ? rowcast_table_find(rows, key) : rows->rows;
    if (!record)
        rc_report_error(&call->faults, ROWCAST_CODE_REF, NULL, "%s has no record with the key %s%s",
                        table->type->name, spelled, misfit ? misfit : "");
    return record;
}

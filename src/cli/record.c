/* From a command's KEY operands to a record. */
#include <rowcast/reflect.h>

#include "cli/command.h"
#include "db/key.h"
#include "record/value.h"

static rc_exit count_key_parts(rc_call *call, size_t given)
{
    const rowcast_table_info *table = call->request.only;
    const char *name = table->type->name;
    if (table->flags & ROWCAST_TABLE_SINGLETON)
        return given ? rc_call_wrong(call, "%s is a singleton, and takes no KEY", name)
                     : RC_EXIT_OK;
    if (!table->key.field_count)
        return rc_call_wrong(call, "%s has no @key to find a record by", name);
    if (given == table->key.field_count)
        return RC_EXIT_OK;
    rc_buffer fields = {0};
    for (size_t i = 0; i < table->key.field_count; i++)
        rc_buffer_printf(&fields, "%s%s", i ? ", " : "",
                         table->type->fields[table->key.fields[i]].name);
    rc_call_wrong(call, "%s takes %zu KEY argument%s (%s), not %zu", name, table->key.field_count,
                  rc_plural(table->key.field_count), rc_buffer_text(&fields), given);
    rc_buffer_free(&fields);
    return RC_EXIT_WRONG_CALL;
}

/** `unfit` is the key field that its argument cannot be a value of, or NULL. */
static rc_exit no_such_record(rc_call *call, const rowcast_field *unfit)
{
    rc_buffer text = {0};
    for (size_t i = 2; i < call->operand_count; i++)
        rc_buffer_printf(&text, "%s%s", i > 2 ? ", " : "",
                         rc_quote(rc_text_of(call->operands[i])).text);
    if (unfit)
        rc_buffer_printf(&text, "; %s has the type %s", unfit->name,
                         rc_key_type(unfit->type)->name);
    rc_call_fail(call, ROWCAST_CODE_REF, NULL, "%s has no record with the key %s",
                 call->request.only->type->name, rc_buffer_text(&text));
    rc_buffer_free(&text);
    return RC_EXIT_FAULT;
}

rc_exit rc_call_find_record(rc_call *call, const rowcast_db *db, const void **record)
{
    size_t parts = call->operand_count - 2;
    const rowcast_table_info *table = call->request.only;
    rowcast_key *key = RC_NEW(&call->arena, rowcast_key, parts + 1);
    if (!key)
        return rc_call_outcome(call, ROWCAST_ERROR_MEMORY, NULL);
    for (size_t i = 0; i < parts; i++) {
        const rowcast_field *field = &table->type->fields[table->key.fields[i]];
        if (!rc_key_read(field->type, call->operands[i + 2], &key[i]))
            return no_such_record(call, field);
    }
    const rowcast_table *rows = rc_call_rows(call, db, table);
    *record = parts ? rowcast_table_find(rows, key) : rows->rows;
    return *record ? RC_EXIT_OK : no_such_record(call, NULL);
}

rc_exit rc_call_open_keyed(rc_call *call)
{
    rc_exit outcome = rc_call_table(call, call->operands[1], &call->request.only);
    if (!outcome)
        outcome = count_key_parts(call, call->operand_count - 2);
    return outcome ? outcome : rc_call_open(call);
}

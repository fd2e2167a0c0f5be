/* Making the types and fields of a sketch. */
#include "infer/infer.h"

rc_sketch_type *rc_type_new(rc_store *store, rowcast_kind kind, rc_sketch_type *element)
{
    rc_sketch_type *type = RC_MAKE(store, rc_sketch_type, 1);
    *type = (rc_sketch_type){.kind = kind, .element = element};
    return type;
}

rc_sketch_type *rc_type_declare(rc_store *store, rowcast_kind kind, rc_text title)
{
    rc_sketch_type *type = rc_type_new(store, kind, NULL);
    type->sketch = RC_MAKE(store, rc_sketch, 1);
    type->sketch->kind = kind == ROWCAST_ENUM ? RC_SKETCH_ENUM : RC_SKETCH_STRUCT;
    type->sketch->title = title;
    return type;
}

rc_sketch_type *rc_type_innermost(rc_sketch_type *type)
{
    while (type->element)
        type = type->element;
    return type;
}

rc_sketch_field *rc_field_add(rc_store *store, rc_sketch *owner, rc_text spelling)
{
    rc_sketch_field *field = RC_MAKE(store, rc_sketch_field, 1);
    field->spelling = spelling;
    return *RC_PUSH(store, owner->fields) = field;
}

rc_sketch_field *rc_field_add_first(rc_store *store, rc_sketch *owner, rc_text title,
                                    rc_sketch_type *type)
{
    rc_sketch_field *field = rc_field_add(store, owner, title);
    rc_sketch_field **fields = owner->fields.items;
    memmove(fields + 1, fields, (owner->fields.count - 1) * sizeof *fields);
    field->is_unspelled = true;
    field->type = type;
    return fields[0] = field;
}

void rc_field_may_lack(rc_sketch_field *field)
{
    field->type->is_optional =
        field->type->kind != ROWCAST_LIST && field->type->kind != ROWCAST_MAP;
}

void rc_field_remove(rc_sketch *owner, size_t position)
{
    rc_sketch_field **fields = owner->fields.items + position;
    memmove(fields, fields + 1, (--owner->fields.count - position) * sizeof *fields);
}

void rc_table_lose(rc_store *store, rc_sketch *table, rc_text name, const char *why)
{
    *RC_PUSH(store, table->losses) =
        rc_text_of(rc_store_printf(store, "%s cannot be loaded: %s", rc_quote(name).text, why));
}

void rc_field_leave_out(rc_typing *typing, rc_sketch *owner, const char *why)
{
    const rc_sketch_field *field = owner->fields.items[--owner->fields.count];
    rc_table_lose(typing->store, typing->table, field->spelling, why);
    *RC_PUSH(typing->store, typing->table->ignored) = field->spelling;
    /* The fields after it would go by the wrong positions. */
    typing->table->is_unloadable |= field->is_unspelled;
}

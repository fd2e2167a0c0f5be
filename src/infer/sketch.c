/* Making the types and fields of a sketch. */
#include "infer/sketch.h"

rc_sketch_type *rc_type_new(rc_store *store, rowcast_kind kind, rc_sketch_type *element)
{
    rc_sketch_type *type = RC_MAKE(store, rc_sketch_type, 1);
    *type = (rc_sketch_type){.kind = kind, .element = element, .key = ROWCAST_STRING};
    return type;
}

rc_sketch_type *rc_type_declare(rc_store *store, rowcast_kind kind, rc_text words)
{
    rc_sketch_type *type = rc_type_new(store, kind, NULL);
    type->sketch = RC_MAKE(store, rc_sketch, 1);
    type->sketch->kind = kind == ROWCAST_ENUM ? RC_SKETCH_ENUM : RC_SKETCH_STRUCT;
    type->sketch->words = words;
    return type;
}

rc_sketch_type *rc_type_of_names(rc_store *store, rc_data names)
{
    rc_sketch_type *type = rc_type_new(store, rc_kind_of_names(names), NULL);
    type->values = names;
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
    field->words = rc_words_of(store, spelling);
    return *RC_PUSH(store, owner->fields) = field;
}

rc_sketch_field *rc_field_add_first(rc_store *store, rc_sketch *owner, const char *name,
                                    rc_sketch_type *type)
{
    rc_sketch_field *field = rc_field_add(store, owner, rc_text_of(name));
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

void rc_leave_out(rc_store *store, rc_sketch *table, rc_text name, const char *why)
{
    *RC_PUSH(store, table->ignored) = name;
    *RC_PUSH(store, table->losses) =
        rc_text_of(RC_PRINT(store, "%s cannot be loaded: %s", rc_quote(name).text, why));
}

/* The types of JSON values: structs, lists, maps, and `json` for what has no one shape. */
#include "base/loose.h"
#include "infer/sketch.h"

#define DEEPEST 24

static rc_sketch_type *any_json(rc_typing *typing, rc_sketch_field *field, const char *why)
{
    field->note = why;
    field->separators = field->extra = NULL;
    return rc_type_new(typing->store, ROWCAST_JSON, NULL);
}

static rc_sketch_type *type_of_scalars(rc_typing *typing, rc_sketch_field *field, rc_data values)
{
    if (values.sorts & RC_ANY_TRUTH && values.sorts & ~RC_ANY_TRUTH)
        return any_json(typing, field,
                        "Some are true or false, and some are not. If false stands for none, "
                        "another type with @none(false) reads it.");
    rc_sketch_type *type = rc_type_of_scalars(typing, field, values);
    if (type->kind == ROWCAST_STRING && values.sorts & RC_IS_NUMBER && !field->note)
        field->note = "Text, though some are numbers.";
    return type;
}

/** The type of the elements of a list, or the values of a map. */
static rc_sketch_type *type_of_parts(rc_typing *typing, rc_sketch_field *field, rc_data parts)
{
    rc_sketch_type *type = rc_type_of_json(typing, field, parts);
    type->is_optional = parts.sorts & RC_IS_NOTHING;
    return type;
}

/** A scalar that stands where an array might is a list of one. */
static rc_sketch_type *type_of_arrays(rc_typing *typing, rc_sketch_field *field, rc_data values)
{
    rc_data scalars = rc_data_without(typing->store, values, RC_IS_ARRAY);
    rc_data elements = rc_data_children(typing->store, values);
    rc_data_add_all(typing->store, &elements, scalars);
    rc_sketch_type *element = type_of_parts(typing, field, elements);
    for (size_t i = 0; i < scalars.count; i++) {
        rc_text text = rc_datum_text(scalars.items[i]);
        if (element->kind > ROWCAST_ENUM || element->kind == ROWCAST_JSON || typing->depth > 1 ||
            !text.length || rc_text_trim(text).length != text.length)
            return any_json(typing, field, "Some are arrays, and some are not.");
        field->separators = "";
    }
    return rc_type_new(typing->store, ROWCAST_LIST, element);
}

/** Such as `7`, `-1` or `10-20`. */
static bool is_number_name(rc_text name)
{
    return !rc_without_number(name).length && strpbrk(name.data, "0123456789");
}

/** Whether the members' names are data, rather than the names of fields. */
static bool is_map(rc_store *store, rc_data objects, rc_members members)
{
    size_t numbers = 0;
    size_t uses = 0;
    unsigned sorts = 0;
    for (size_t i = 0; i < members.count; i++) {
        numbers += is_number_name(members.items[i].name);
        uses += members.items[i].data.count;
        sorts |= members.items[i].data.sorts & ~RC_IS_NOTHING;
    }
    if (numbers == members.count || members.count > RC_MOST_NAMES)
        return true;
    double presence = (double)uses / (double)members.count / (double)objects.count;
    if (members.count < 3 || (objects.count > 1 && presence > 0.5))
        return false;
    if (sorts == RC_IS_OBJECT)
        return rc_likeness(store, rc_data_without(store, rc_data_children(store, objects),
                                                  RC_IS_NOTHING)) >= 0.4;
    bool is_uniform = sorts == RC_IS_ARRAY || sorts == RC_IS_NUMBER || !(sorts & ~RC_ANY_TRUTH) ||
                      !(sorts & ~RC_ANY_STRING);
    return is_uniform &&
           (objects.count > 1 ? members.count > 6 && presence < 0.3 : members.count > 48);
}

static const char *why_no_field(const rc_member *member)
{
    if (member->repeats)
        return "one object has it twice";
    return member->name.length ? NULL : "a field cannot have an empty name";
}

static void add_field(rc_typing *typing, rc_sketch *owner, const rc_member *member, size_t count)
{
    if (why_no_field(member)) {
        rc_leave_out(typing->store, typing->table, member->name, why_no_field(member));
        return;
    }
    rc_sketch_field *field = rc_field_add(typing->store, owner, member->name);
    rc_data values = rc_data_without(typing->store, member->data, RC_IS_NOTHING);
    /* As the only string among other values, "" means that one is missing. */
    if (!(values.sorts & RC_IS_STRING) && values.sorts != RC_IS_BLANK)
        values = rc_data_without(typing->store, values, RC_IS_BLANK);
    field->type = rc_type_of_json(typing, field, values);
    if (values.count < count && member->data.sorts == RC_IS_TRUE)
        field->extra = "= false";
    else if (values.count < count)
        rc_field_may_lack(field);
}

static rc_sketch_type *type_of_objects(rc_typing *typing, rc_sketch_field *field, rc_data objects)
{
    rc_store *store = typing->store;
    rc_members members = rc_gather(store, objects);
    if (!members.count)
        return any_json(typing, field, "Every one is an empty object.");
    for (size_t i = 0; i < members.count; i++)
        if (why_no_field(&members.items[i]))
            return any_json(typing, field, "A name in it is empty, or there twice.");
    if (is_map(store, objects, members)) {
        rc_data values = rc_data_children(store, objects);
        rc_sketch_type *map = rc_type_new(store, ROWCAST_MAP, type_of_parts(typing, field, values));
        map->key = rc_kind_of_names(rc_data_names(store, values));
        return map;
    }
    rc_sketch_type *type = rc_type_declare(store, ROWCAST_STRUCT, field->words);
    for (size_t i = 0; i < members.count; i++)
        add_field(typing, type->sketch, &members.items[i], objects.count);
    return type;
}

rc_sketch_type *rc_type_of_json(rc_typing *typing, rc_sketch_field *field, rc_data values)
{
    values = rc_data_without(typing->store, values, RC_IS_NOTHING);
    if (!(values.sorts & RC_ANY_PARENT))
        return type_of_scalars(typing, field, values);
    if (typing->depth >= DEEPEST)
        return any_json(typing, field, "It nests too deeply for a type.");
    if (values.sorts & RC_IS_OBJECT && values.sorts != RC_IS_OBJECT)
        return any_json(typing, field, "Some are objects, and some are not.");
    typing->depth++;
    rc_sketch_type *type = values.sorts == RC_IS_OBJECT ? type_of_objects(typing, field, values)
                                                        : type_of_arrays(typing, field, values);
    typing->depth--;
    return type;
}

/* Records ---------------------------------------------------------------------------------- */

/** Whether a field repeats, wherever it is given, the name that its record stands under. */
static bool repeats_names(const rc_sketch_field *field, rc_data records, rc_data names)
{
    rc_data values = field->type->values;
    if (field->is_value || values.sorts & RC_ANY_TRUTH ||
        (values.count != names.count && !rc_text_is(field->words, "id")))
        return false;
    for (size_t i = 0, record = 0; i < values.count; i++) {
        record = rc_data_holder(records, record, values.items[i]);
        if (!rc_text_equal(rc_datum_text(values.items[i]), rc_datum_text(names.items[record])))
            return false;
    }
    return values.count > 0;
}

static void add_key(rc_store *store, rc_sketch *table)
{
    rc_sketch_type *names = rc_type_of_names(store, rc_data_names(store, table->records));
    rc_sketch_field *key = NULL;
    for (size_t i = 0; i < table->fields.count && !key; i++)
        if (repeats_names(table->fields.items[i], table->records, names->values))
            key = table->fields.items[i];
    if (!key) {
        /* A first member that is named like the key would make the whole object one record. */
        rc_text first = rc_datum_text(names->values.items[0]);
        bool is_id = rc_names_match(first, rc_text_of("key")) || names->kind != ROWCAST_STRING;
        key = rc_field_add_first(store, table, is_id ? "id" : "key", NULL);
    }
    key->type = names;
    key->note = NULL;
    key->is_key = rc_is_unique(store, table, key);
    key->extra = key->is_key ? NULL : "@from(name)";
    names->is_optional = names->values.sorts & RC_IS_BLANK;
}

void rc_type_json_records(rc_typing *typing, const rc_finding *first)
{
    rc_store *store = typing->store;
    rc_sketch *table = typing->table;
    rc_data records = table->records;
    rc_members members = rc_gather(store, rc_data_without(store, records, ~RC_IS_OBJECT));
    for (size_t i = 0; i < members.count; i++)
        if (!rc_is_elsewhere(first, members.items[i].name) &&
            !rc_text_is(members.items[i].name, "$schema"))
            add_field(typing, table, &members.items[i], records.count);
    if (records.sorts & ~RC_IS_OBJECT) {
        rc_sketch_field *field = rc_field_add(store, table, rc_text_of("value"));
        field->is_unspelled = field->is_value = true;
        field->type = rc_type_of_json(typing, field, rc_data_without(store, records, RC_IS_OBJECT));
        if (records.sorts & (RC_IS_OBJECT | RC_IS_NOTHING))
            rc_field_may_lack(field);
    }
    if (first->is_named)
        add_key(store, table);
}

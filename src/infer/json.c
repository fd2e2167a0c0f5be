/* The types of JSON values: structs, lists, maps, and `json` for what has no one shape. */
#include "base/loose.h"
#include "infer/sketch.h"

#define DEEPEST 24

/** Values by what they are. Nulls are in none. */
typedef struct sorted {
    rc_data scalars;
    rc_data arrays;
    rc_data objects;
    size_t count;
    size_t truths; /**< Among the scalars, as are the rest. */
    size_t falsehoods;
    size_t strings;
    size_t blanks;
} sorted;

static sorted sort_out(rc_store *store, rc_data values)
{
    sorted kinds = {0};
    rc_data *lists[] = {&kinds.scalars, &kinds.arrays, &kinds.objects};
    for (size_t i = 0; i < values.count; i++) {
        const rc_datum *value = rc_data_at(values, i);
        bool is_truth = value->cell.form == RC_FORM_BOOLEAN;
        lists[value->kind]->count += !rc_datum_is_empty(value);
        kinds.truths += is_truth;
        kinds.falsehoods += is_truth && *value->cell.text == 'f';
        kinds.strings += value->cell.form == RC_FORM_JSON_STRING;
        kinds.blanks += value->cell.form == RC_FORM_JSON_STRING && !value->cell.length;
    }
    for (unsigned kind = 0; kind < RC_COUNT(lists); kind++) {
        size_t count = lists[kind]->count;
        kinds.count += count;
        *lists[kind] = count == values.count ? values : rc_data_new(store, count);
        for (size_t i = 0; lists[kind]->count < count; i++)
            if (values.items[i]->kind == kind && !rc_datum_is_empty(values.items[i]))
                lists[kind]->items[lists[kind]->count++] = values.items[i];
    }
    return kinds;
}

/** The same. It spares a pass over the data where the first value tells what all are. */
static sorted sort_member(rc_store *store, const rc_member *member)
{
    rc_data all = member->data;
    sorted first = sort_out(store, (rc_data){all.items, 1});
    if (member->is_mixed || first.truths || first.blanks || !first.count)
        return sort_out(store, all);
    return (sorted){
        first.scalars.count ? all : first.scalars, first.arrays.count ? all : first.arrays,
        first.objects.count ? all : first.objects, all.count, .strings = first.strings * all.count};
}

static rc_sketch_type *type_of_sorted(rc_typing *typing, rc_sketch_field *field,
                                      const sorted *kinds);

static rc_sketch_type *any_json(rc_typing *typing, rc_sketch_field *field, const char *why)
{
    field->note = why;
    field->separators = field->extra = NULL;
    return rc_type_new(typing->store, ROWCAST_JSON, NULL);
}

static rc_sketch_type *type_of_scalars(rc_typing *typing, rc_sketch_field *field,
                                       const sorted *kinds)
{
    if (kinds->truths && kinds->truths < kinds->count)
        return any_json(typing, field,
                        "Some are true or false, and some are not. If false stands for none, "
                        "another type with @none(false) reads it.");
    rc_sketch_type *type = rc_type_of_scalars(typing, field, kinds->scalars);
    if (type->kind == ROWCAST_STRING && kinds->strings && kinds->strings < kinds->count &&
        !field->note)
        field->note = "Text, though some are numbers.";
    return type;
}

/** The type of the elements of a list, or the values of a map. */
static rc_sketch_type *type_of_parts(rc_typing *typing, rc_sketch_field *field, rc_data parts)
{
    sorted kinds = sort_out(typing->store, parts);
    rc_sketch_type *type = type_of_sorted(typing, field, &kinds);
    type->is_optional = kinds.count < parts.count;
    return type;
}

/** A scalar that stands where an array might is a list of one. */
static rc_sketch_type *type_of_arrays(rc_typing *typing, rc_sketch_field *field,
                                      const sorted *kinds)
{
    rc_store *store = typing->store;
    rc_data elements = rc_data_children(store, kinds->arrays);
    if (kinds->scalars.count)
        elements = rc_data_join(store, elements, kinds->scalars);
    rc_sketch_type *element = type_of_parts(typing, field, elements);
    for (size_t i = 0; i < kinds->scalars.count; i++) {
        rc_text text = rc_datum_text(kinds->scalars.items[i]);
        if (element->kind > ROWCAST_ENUM || element->kind == ROWCAST_JSON || typing->depth > 1 ||
            !text.length || rc_text_trim(text).length != text.length)
            return any_json(typing, field, "Some are arrays, and some are not.");
        field->separators = "";
    }
    return rc_type_new(store, ROWCAST_LIST, element);
}

static bool is_number_name(rc_text name)
{
    rc_text_skip(&name, "-");
    return rc_text_take_digits(&name).length && !name.length;
}

/** Whether the members' names are data, rather than the names of fields. */
static bool is_map(rc_store *store, rc_data objects, rc_members members)
{
    size_t numbers = 0;
    size_t uses = 0;
    for (size_t i = 0; i < members.count; i++) {
        numbers += is_number_name(members.items[i].name);
        uses += members.items[i].data.count;
    }
    if (numbers == members.count || members.count > RC_MOST_NAMES)
        return true;
    double presence = (double)uses / (double)members.count / (double)objects.count;
    if (members.count < 3 || (objects.count > 1 && presence > 0.5))
        return false;
    objects.count = RC_MIN(objects.count, 1024);
    sorted values = sort_out(store, rc_data_children(store, objects));
    if (values.objects.count == values.count)
        return rc_likeness(store, values.objects) >= 0.4;
    size_t numeric = values.scalars.count - values.truths - values.strings;
    bool is_uniform = values.arrays.count == values.count || values.truths == values.count ||
                      values.strings == values.count || numeric == values.count;
    return is_uniform &&
           (objects.count > 1 ? members.count > 6 && presence < 0.3 : members.count > 48);
}

static const char *why_no_field(const rc_member *member)
{
    if (member->repeats)
        return "one object has it twice";
    return member->name.length ? NULL : "a field cannot have an empty name";
}

static sorted without_strings(rc_store *store, rc_data values)
{
    rc_data rest = rc_data_new(store, values.count);
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i]->cell.form != RC_FORM_JSON_STRING)
            rest.items[rest.count++] = values.items[i];
    return sort_out(store, rest);
}

static void add_field(rc_typing *typing, rc_sketch *owner, const rc_member *member, size_t count)
{
    if (why_no_field(member)) {
        rc_leave_out(typing->store, typing->table, member->name, why_no_field(member));
        return;
    }
    rc_sketch_field *field = rc_field_add(typing->store, owner, member->name);
    sorted kinds = sort_member(typing->store, member);
    /* As the only string, "" means that a value is missing. */
    if (kinds.blanks && kinds.blanks == kinds.strings && kinds.blanks < kinds.count)
        kinds = without_strings(typing->store, member->data);
    field->type = type_of_sorted(typing, field, &kinds);
    if (kinds.truths == member->data.count && !kinds.falsehoods && kinds.count < count)
        field->extra = "= false";
    else if (kinds.count < count)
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

static rc_sketch_type *type_of_sorted(rc_typing *typing, rc_sketch_field *field,
                                      const sorted *kinds)
{
    if (kinds->scalars.count == kinds->count)
        return type_of_scalars(typing, field, kinds);
    if (typing->depth >= DEEPEST)
        return any_json(typing, field, "It nests too deeply for a type.");
    if (kinds->objects.count && kinds->objects.count < kinds->count)
        return any_json(typing, field, "Some are objects, and some are not.");
    typing->depth++;
    rc_sketch_type *type = kinds->objects.count ? type_of_objects(typing, field, kinds->objects)
                                                : type_of_arrays(typing, field, kinds);
    typing->depth--;
    return type;
}

rc_sketch_type *rc_type_of_json(rc_typing *typing, rc_sketch_field *field, rc_data values)
{
    sorted kinds = sort_out(typing->store, values);
    return type_of_sorted(typing, field, &kinds);
}

/* Records ---------------------------------------------------------------------------------- */

/** Whether a field repeats, wherever it is given, the name that its record stands under. */
static bool repeats_names(const rc_sketch *table, const rc_sketch_field *field, rc_data names)
{
    rc_data values = field->type->values;
    if (field->is_value || (values.count != names.count && !rc_text_is(field->words, "id")))
        return false;
    for (size_t i = 0, record = 0; i < values.count; i++) {
        record = rc_data_holder(table->records, record, values.items[i]);
        if (values.items[i]->cell.form == RC_FORM_BOOLEAN ||
            !rc_text_equal(rc_datum_text(values.items[i]), rc_datum_text(names.items[record])))
            return false;
    }
    return values.count > 0;
}

static void add_key(rc_store *store, rc_sketch *table)
{
    rc_sketch_type *names = rc_type_of_names(store, rc_data_names(store, table->records));
    rc_sketch_field *key = NULL;
    for (size_t i = 0; i < table->fields.count && !key; i++)
        if (repeats_names(table, table->fields.items[i], names->values))
            key = table->fields.items[i];
    if (!key) {
        /* A first member that is named like the key would make the whole object one record. */
        rc_text first = rc_datum_text(names->values.items[0]);
        bool is_id = rc_names_match(first, rc_text_of("key")) || names->kind != ROWCAST_STRING;
        key = rc_field_add_first(store, table, is_id ? "id" : "key", NULL);
    }
    key->type = names;
    key->note = NULL;
    key->is_key = rc_unique_values(store, table, key) != NULL;
    key->extra = key->is_key ? NULL : "@from(name)";
    for (size_t i = 0; i < names->values.count; i++)
        names->is_optional |= !names->values.items[i]->cell.length;
}

void rc_type_json_records(rc_typing *typing, const rc_finding *first)
{
    rc_store *store = typing->store;
    rc_sketch *table = typing->table;
    rc_data records = table->records;
    sorted kinds = sort_out(store, records);
    rc_members members = rc_gather(store, kinds.objects);
    for (size_t i = 0; i < members.count; i++)
        if (!rc_texts_have(first->elsewhere, members.items[i].name) &&
            !rc_text_is(members.items[i].name, "$schema"))
            add_field(typing, table, &members.items[i], records.count);
    if (kinds.objects.count < records.count) {
        rc_sketch_field *field = rc_field_add(store, table, rc_text_of("value"));
        rc_data others = rc_data_join(store, kinds.scalars, kinds.arrays);
        field->is_unspelled = field->is_value = true;
        field->type = rc_type_of_json(typing, field, kinds.objects.count ? others : records);
        if (others.count < records.count)
            rc_field_may_lack(field);
    }
    if (first->is_named)
        add_key(store, table);
}

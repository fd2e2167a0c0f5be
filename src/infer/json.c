/* The types of JSON values: structs, lists, maps, and `json` for what has no one shape. */
#include "infer/infer.h"

#define DEEPEST 24
/** More names than this are the keys of a map. */
#define MOST_NAMES 1024

/** Values by what they are. Nulls are in none. */
typedef struct sorted {
    rc_data scalars;
    rc_data arrays;
    rc_data objects;
    size_t truths;  /**< Among the scalars. */
    size_t strings; /**< Among the scalars. */
    size_t blanks;  /**< Among the strings. */
} sorted;

static sorted sort_out(rc_store *store, rc_data values)
{
    sorted kinds = {0};
    rc_data *lists[] = {&kinds.scalars, &kinds.arrays, &kinds.objects};
    for (size_t i = 0; i < values.count; i++) {
        const rc_datum *value = rc_data_at(values, i);
        lists[value->kind]->count += !rc_datum_is_empty(value);
        kinds.truths += value->cell.form == RC_FORM_BOOLEAN;
        kinds.strings += value->cell.form == RC_FORM_JSON_STRING;
        kinds.blanks += value->cell.form == RC_FORM_JSON_STRING && !value->cell.length;
    }
    for (unsigned kind = 0; kind < RC_COUNT(lists); kind++) {
        size_t count = lists[kind]->count;
        *lists[kind] = count == values.count ? values : rc_data_new(store, count);
        for (size_t i = 0; lists[kind]->count < count; i++)
            if (values.items[i]->kind == kind && !rc_datum_is_empty(values.items[i]))
                lists[kind]->items[lists[kind]->count++] = values.items[i];
    }
    return kinds;
}

static size_t count_of(const sorted *kinds)
{
    return kinds->scalars.count + kinds->arrays.count + kinds->objects.count;
}

static rc_sketch_type *any_json(rc_typing *typing, rc_sketch_field *field, const char *why)
{
    field->note = why;
    field->separators[0] = field->extra = NULL;
    return rc_type_new(typing->store, ROWCAST_JSON, NULL);
}

static rc_sketch_type *type_of_scalars(rc_typing *typing, rc_sketch_field *field,
                                       const sorted *kinds)
{
    if (kinds->truths && kinds->truths < kinds->scalars.count)
        return any_json(typing, field,
                        "Some are true or false, and some are not. If false stands for none, "
                        "another type with @none(false) reads it.");
    rc_sketch_type *type = rc_type_of_scalars(typing, field, kinds->scalars);
    if (type->kind == ROWCAST_STRING && kinds->strings && kinds->strings < kinds->scalars.count &&
        !field->note)
        field->note = "Text, though some are numbers.";
    return type;
}

static rc_sketch_type *type_of_sorted(rc_typing *typing, rc_sketch_field *field,
                                      const sorted *kinds);

/** The type of the elements of a list, or the values of a map. */
static rc_sketch_type *type_of_parts(rc_typing *typing, rc_sketch_field *field, rc_data parts)
{
    sorted kinds = sort_out(typing->store, parts);
    rc_sketch_type *type = type_of_sorted(typing, field, &kinds);
    type->is_optional = count_of(&kinds) < parts.count;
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
    if (!kinds->scalars.count)
        return rc_type_new(store, ROWCAST_LIST, element);
    bool takes_scalars = element->kind <= ROWCAST_ENUM && element->kind != ROWCAST_JSON;
    for (size_t i = 0; i < kinds->scalars.count; i++) {
        rc_text text = rc_datum_text(kinds->scalars.items[i]);
        takes_scalars &= text.length && rc_text_trim(text).length == text.length;
    }
    if (!takes_scalars || typing->depth > 1)
        return any_json(typing, field, "Some are arrays, and some are not.");
    field->separators[0] = "";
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
    if (numbers == members.count || members.count > MOST_NAMES)
        return true;
    double presence = (double)uses / (double)members.count / (double)objects.count;
    if (members.count < 3 || (objects.count > 1 && presence > 0.5))
        return false;
    objects.count = RC_MIN(objects.count, 1024);
    sorted values = sort_out(store, rc_data_children(store, objects));
    size_t count = count_of(&values);
    if (values.objects.count == count)
        return rc_likeness(store, values.objects) >= 0.4;
    size_t numeric = values.scalars.count - values.truths - values.strings;
    bool is_uniform = values.arrays.count == count || values.truths == count ||
                      values.strings == count || numeric == count;
    return is_uniform &&
           (objects.count > 1 ? members.count > 6 && presence < 0.3 : members.count > 48);
}

static const char *why_no_field(const rc_member *member)
{
    if (member->repeats)
        return "one object has it twice";
    return member->name.length ? NULL : "a field cannot have an empty name";
}

static bool holds_only_true(const rc_sketch_type *type, const rc_member *member)
{
    for (size_t i = 0; i < member->data.count && type->kind == ROWCAST_BOOL; i++)
        if (!rc_text_is(rc_datum_text(member->data.items[i]), "true"))
            return false;
    return type->kind == ROWCAST_BOOL;
}

/** Takes out `""` if it is the only string among other values, where it means that one is missing.
 */
static void drop_blanks(rc_store *store, sorted *kinds)
{
    if (!kinds->blanks || kinds->blanks < kinds->strings || kinds->blanks == count_of(kinds))
        return;
    rc_data rest = rc_data_new(store, kinds->scalars.count);
    for (size_t i = 0; i < kinds->scalars.count; i++)
        if (kinds->scalars.items[i]->cell.length)
            rest.items[rest.count++] = kinds->scalars.items[i];
    kinds->scalars = rest;
    kinds->strings = kinds->blanks = 0;
}

static void add_field(rc_typing *typing, rc_sketch *owner, const rc_member *member, size_t count)
{
    rc_sketch_field *field = rc_field_add(typing->store, owner, member->name);
    if (why_no_field(member)) {
        rc_field_leave_out(typing, owner, why_no_field(member));
        return;
    }
    sorted kinds = sort_out(typing->store, member->data);
    drop_blanks(typing->store, &kinds);
    field->type = type_of_sorted(typing, field, &kinds);
    if (count_of(&kinds) == count)
        return;
    if (holds_only_true(field->type, member))
        field->extra = "= false";
    else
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
        map->key = rc_type_of_names(store, rc_data_names(store, values))->kind;
        return map;
    }
    rc_sketch_type *type = rc_type_declare(store, ROWCAST_STRUCT, field->spelling);
    for (size_t i = 0; i < members.count; i++)
        add_field(typing, type->sketch, &members.items[i], objects.count);
    return type;
}

static rc_sketch_type *type_of_sorted(rc_typing *typing, rc_sketch_field *field,
                                      const sorted *kinds)
{
    if (!kinds->arrays.count && !kinds->objects.count)
        return type_of_scalars(typing, field, kinds);
    if (typing->depth >= DEEPEST)
        return any_json(typing, field, "It nests too deeply for a type.");
    if (kinds->objects.count && kinds->objects.count < count_of(kinds))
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

/** The field that repeats, wherever it is given, the name that its record stands under. */
static rc_sketch_field *field_with_names(const rc_sketch *table, const rc_sketch_type *names)
{
    for (size_t i = 0; i < table->fields.count; i++) {
        rc_sketch_field *field = table->fields.items[i];
        rc_data values = field->type->values;
        bool is_same = values.count && !field->is_value &&
                       (values.count == names->values.count ||
                        rc_names_match(field->spelling, rc_text_of("id")));
        for (size_t at = 0, record = 0; is_same && at < values.count; at++) {
            while (!rc_datum_holds(table->records.items[record], values.items[at]))
                record++;
            is_same = values.items[at]->cell.form != RC_FORM_BOOLEAN &&
                      rc_text_equal(rc_datum_text(values.items[at]),
                                    rc_datum_text(names->values.items[record]));
        }
        if (is_same) {
            *field = (rc_sketch_field){.spelling = field->spelling};
            return field;
        }
    }
    return NULL;
}

static void add_key(rc_typing *typing, rc_data records)
{
    rc_store *store = typing->store;
    rc_sketch *table = typing->table;
    rc_sketch_type *names = rc_type_of_names(store, rc_data_names(store, records));
    rc_sketch_field *key = field_with_names(table, names);
    if (!key) {
        /* A first member that is named like the key would make the whole object one record. */
        bool is_id = rc_names_match(rc_datum_name(store, records.items[0]), rc_text_of("id"));
        bool is_key = rc_names_match(rc_datum_name(store, records.items[0]), rc_text_of("key"));
        const char *name = is_key || (names->kind != ROWCAST_STRING && !is_id) ? "id" : "key";
        key = rc_field_add_first(store, table, rc_text_of(name), names);
    }
    key->type = names;
    key->is_key = rc_unique_values(store, table, key) != NULL;
    if (key->is_key)
        return;
    key->extra = "@from(name)";
    for (size_t i = 0; i < records.count; i++)
        names->is_optional |= !names->values.items[i]->cell.length;
}

void rc_type_json_records(rc_typing *typing, const rc_finding *all)
{
    rc_store *store = typing->store;
    rc_sketch *table = typing->table;
    sorted kinds = sort_out(store, all->records);
    rc_members members = rc_gather(store, kinds.objects);
    for (size_t i = 0; i < members.count; i++)
        if (!rc_texts_have(all->elsewhere, members.items[i].name) &&
            !rc_text_is(members.items[i].name, "$schema"))
            add_field(typing, table, &members.items[i], all->records.count);
    if (kinds.objects.count < all->records.count) {
        rc_sketch_field *field = rc_field_add(store, table, rc_text_of("value"));
        field->is_unspelled = field->is_value = true;
        rc_data others = rc_data_join(store, kinds.scalars, kinds.arrays);
        field->type = rc_type_of_json(typing, field, kinds.objects.count ? others : all->records);
        if (others.count < all->records.count)
            rc_field_may_lack(field);
    }
    if (all->is_named)
        add_key(typing, all->records);
}

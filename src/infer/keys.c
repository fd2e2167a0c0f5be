/* Choosing a table's key: fields whose values all differ, and whose name or place says so. */
#include <xxhash.h>

#include "base/loose.h"
#include "infer/sketch.h"

#define LONGEST_KEY 64

/* Sets of values. They keep only hashes, since an rc_dict would take more memory than the data. */

rc_text rc_filed_text(const rc_sketch_type *type, size_t index, char *digits)
{
    const rc_datum *value = rc_data_at(type->values, index);
    rc_cell written = rc_cell_with_text(&value->cell, digits);
    rc_text text = rc_cell_text(&written);
    const char *end = text.data + text.length;
    rowcast_key key = {0};
    if (!rc_type_is_integer(type) ||
        (rc_scan_integer(text.data, end, &key.integer) == end && key.integer))
        return text;
    rc_reads_as(type->kind, value, &(rc_scalar_reader){.decimal = type->decimal}, &key);
    return (rc_text){digits, type->kind == ROWCAST_U64
                                 ? rc_write_unsigned((uint64_t)key.integer, digits)
                                 : rc_write_signed(key.integer, digits)};
}

uint64_t rc_hash_of(rc_text text)
{
    /* The seed is an address, so that values cannot be picked to collide. */
    return XXH3_64bits_withSeed(text.data, text.length, (uintptr_t)rc_scalar_types) | 1;
}

uint64_t rc_filed_hash(const rc_sketch_type *type, size_t index)
{
    char digits[RC_NUMBER_SIZE];
    return rc_hash_of(rc_filed_text(type, index, digits));
}

static rc_value_set new_set(rc_store *store, size_t most)
{
    size_t size = most + most / 2 + 1;
    return (rc_value_set){RC_MAKE(store, uint64_t, size), size};
}

/** The slot that holds `hash`, or the free one where it belongs. */
static uint64_t *slot_for(rc_value_set set, uint64_t hash)
{
    size_t at = (size_t)((hash >> 32) * set.count >> 32);
    while (set.items[at] && set.items[at] != hash)
        at = at + 1 < set.count ? at + 1 : 0;
    return &set.items[at];
}

bool rc_set_has(rc_value_set set, uint64_t hash)
{
    return *slot_for(set, hash) != 0;
}

/** The records' values in these fields; empty if one is missing or two records agree in all. */
static rc_value_set set_of(rc_store *store, const rc_sketch *table, rc_sketch_field **parts,
                           size_t count)
{
    size_t records = table->records.count;
    for (size_t at = 0; at < count; at++) {
        const rc_sketch_type *type = parts[at]->type;
        if (!rc_type_can_name(type) || type->is_optional || type->values.count != records ||
            type->values.sorts & RC_IS_BLANK)
            return (rc_value_set){0};
    }
    rc_value_set set = new_set(store, records);
    for (size_t i = 0; i < records; i++) {
        uint64_t hash = 0;
        for (size_t at = 0; at < count; at++)
            hash = rc_dict_mix(hash, 0) << 1 ^ rc_filed_hash(parts[at]->type, i);
        uint64_t *slot = slot_for(set, hash);
        if (*slot)
            return (rc_value_set){0};
        *slot = hash;
    }
    return set;
}

bool rc_is_unique(rc_store *store, const rc_sketch *table, rc_sketch_field *field)
{
    if (!field->is_counted)
        field->set = set_of(store, table, &field, 1);
    field->is_counted = true;
    return field->set.count > 0;
}

/* Keys ------------------------------------------------------------------------------------- */

rc_sketch_fields rc_key_of(rc_store *store, const rc_sketch *table)
{
    rc_sketch_fields key = {0};
    for (size_t i = 0; i < table->fields.count; i++)
        if (table->fields.items[i]->is_key)
            *RC_PUSH(store, key) = table->fields.items[i];
    return key;
}

/** Makes these fields the key, if they tell all records apart. */
static bool take(rc_store *store, const rc_sketch *table, rc_sketch_field **parts, size_t count)
{
    if (count == 1 ? !rc_is_unique(store, table, *parts)
                   : !set_of(store, table, parts, count).count)
        return false;
    for (size_t i = 0; i < count; i++)
        parts[i]->is_key = true;
    return true;
}

static bool take_primary(rc_store *store, const rc_sketch *table)
{
    rc_sketch_fields parts = {0};
    for (size_t i = 0; i < table->fields.count; i++)
        if (table->fields.items[i]->heading.is_primary)
            *RC_PUSH(store, parts) = table->fields.items[i];
    return parts.count && take(store, table, parts.items, parts.count);
}

static rc_sketch_field *field_named(const rc_sketch *table, rc_text name)
{
    for (size_t i = 0; i < table->fields.count; i++)
        if (rc_names_match(table->fields.items[i]->words, name))
            return table->fields.items[i];
    return NULL;
}

/** Takes the first of these names that a field with no duplicates has. `*` is the table's name. */
static bool take_by_name(rc_store *store, const rc_sketch *table, const char *names)
{
    rc_text title = rc_singular(store, table->words);
    for (rc_text rest = rc_text_of(names); rest.length;) {
        rc_text name = rc_text_take_until(&rest, ' ');
        if (rc_text_skip(&name, "*"))
            name = rc_text_of(RC_PRINT(store, "%.*s%.*s", RC_TEXT_ARGS(title), RC_TEXT_ARGS(name)));
        rc_sketch_field *field = name.length ? field_named(table, name) : NULL;
        if (field && take(store, table, &field, 1))
            return true;
    }
    return false;
}

/** An id that repeats may count within a type, or have levels; or two ids make a link. */
static bool take_pair(rc_store *store, const rc_sketch *table, rc_sketch_field *id)
{
    for (size_t i = 0; id && i < table->fields.count && table->records.count > 1; i++) {
        rc_sketch_field *pair[] = {id, table->fields.items[i]};
        rc_text words = pair[1]->words;
        bool may_pair =
            (i < 3 && rc_ends_in(words, "id seq slot level lv index order step rank tier stage")) ||
            (rc_text_is(id->words, "id") && rc_ends_in(words, "type kind"));
        if (may_pair && pair[1] != id && !rc_is_unique(store, table, id) &&
            take(store, table, pair, 2))
            return true;
    }
    return false;
}

/** Takes a field whose name says nothing either way, if the table has at least `least` records. */
static bool take_by_place(rc_store *store, const rc_sketch *table, rc_sketch_field *field,
                          size_t least)
{
    rc_text words = field->words;
    if (table->records.count < least || words.length == 1 ||
        rc_ends_in(words, "x y z hp xp exp price cost weight height count amount chance damage "
                          "speed time text desc description note comment") ||
        (rc_type_is_integer(field->type) &&
         (rc_text_skip(&words, "min") || rc_text_skip(&words, "max"))))
        return false;
    for (size_t i = 0; i < field->type->values.count; i++)
        if (field->type->values.items[i]->cell.length > LONGEST_KEY)
            return false;
    return take(store, table, &field, 1);
}

static bool take_best(rc_store *store, const rc_sketch *table, rc_sketch_field *id)
{
    rc_sketch_field **fields = table->fields.items;
    size_t count = table->fields.count;
    /* Empty columns, or one of comment marks, may stand before the first one that counts. */
    for (; count > 1 && fields[0]->type->kind == ROWCAST_STRING &&
           (!fields[0]->type->values.count || rc_text_is(fields[0]->spelling, "##"));
         count--)
        fields++;
    rc_sketch_field *first_id = rc_ends_in(fields[0]->words, "id") ? fields[0] : NULL;
    return take_primary(store, table) ||
           take_by_name(store, table, "id *_id key uid guid uuid *_key *_code") ||
           take_pair(store, table, id ? id : first_id) ||
           (first_id && take_by_place(store, table, first_id, 1)) ||
           take_by_name(store, table, "code slug index name *_name *") ||
           take_by_place(store, table, fields[0], 2) || take_pair(store, table, fields[0]);
}

/* Names that the reader acts on ------------------------------------------------------------ */

/** Whether each of these values is the key of a record before its own. */
static bool name_earlier_records(rc_store *store, const rc_sketch *table,
                                 const rc_sketch_type *bases)
{
    rc_sketch_fields key = rc_key_of(store, table);
    if (key.count != 1 || !rc_type_can_name(bases))
        return false;
    rc_value_set earlier = new_set(store, table->records.count);
    for (size_t i = 0, record = 0; i < bases->values.count; i++) {
        size_t own = rc_data_holder(table->records, record, bases->values.items[i]);
        for (; record < own; record++) {
            uint64_t hash = rc_filed_hash(key.items[0]->type, record);
            *slot_for(earlier, hash) = hash;
        }
        if (!rc_set_has(earlier, rc_filed_hash(bases, i)))
            return false;
    }
    return true;
}

static void drop_key(const rc_sketch *table)
{
    const rc_finding *source = &table->sources.items[0];
    for (size_t i = 0; i < table->fields.count; i++) {
        rc_sketch_field *field = table->fields.items[i];
        if (field->is_key && source->is_named && source->syntax == ROWCAST_FORMAT_JSON)
            field->extra = "@from(name)";
        field->is_key = false;
    }
}

static bool has_twin(const rc_sketch *table, const rc_sketch_field *field)
{
    for (size_t i = 0; i < table->fields.count; i++)
        if (table->fields.items[i] != field && !table->fields.items[i]->is_unspelled &&
            rc_names_match(table->fields.items[i]->spelling, field->spelling))
            return true;
    return false;
}

/**
 * `_base` makes records inherit if their table has a key, so where they cannot, the key must go.
 * No `@name` may spell it or its kin, so only a loose match can make them plain fields.
 */
static void settle_controls(rc_store *store, rc_sketch *table)
{
    rc_sketch_field **fields = table->fields.items;
    for (size_t i = table->fields.count; i-- > 0;) {
        rc_sketch_field *field = fields[i];
        bool is_base = rc_text_is_caseless(field->spelling, "_base");
        if (field->is_unspelled || !(is_base || rc_word_is_in(field->spelling, "_clear _delete")))
            continue;
        if (is_base && name_earlier_records(store, table, field->type)) {
            memmove(&fields[i], &fields[i + 1], (--table->fields.count - i) * sizeof *fields);
        } else if (has_twin(table, field)) {
            rc_leave_out(store, table, field->spelling, "another name differs only by its _");
            table->is_unloadable = true;
        } else if (is_base) {
            drop_key(table);
            field->note = "With a @key and without this field, records would inherit from it.";
        }
    }
}

void rc_choose_key(rc_store *store, rc_sketch *table)
{
    rc_sketch_field *id = field_named(table, rc_text_of("id"));
    if (id && !table->records.count && rc_type_can_name(id->type)) {
        id->type = rc_type_new(store, id->note ? ROWCAST_I32 : id->type->kind, NULL);
        id->is_key = true;
    } else if (!rc_key_of(store, table).count && table->records.count && table->fields.count &&
               !take_best(store, table, id) && id && !id->note) {
        id->note = "No key, since not every record has one of its own.";
    }
    settle_controls(store, table);
}

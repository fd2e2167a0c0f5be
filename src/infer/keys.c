/* Choosing a table's key: a field whose values all differ, and whose name or place says so. */
#include "infer/infer.h"
#include "record/scalar.h"

#define LONGEST_KEY 64

static bool is_always_there(const rc_sketch *table, const rc_sketch_field *field)
{
    const rc_sketch_type *type = field->type;
    return (rc_type_is_integer(type) || type->kind == ROWCAST_STRING ||
            type->kind == ROWCAST_ENUM) &&
           !type->is_optional && type->values.count == table->record_count;
}

const rc_key_set *rc_unique_values(rc_store *store, const rc_sketch *table, rc_sketch_field *field)
{
    if (!field->set && !field->has_duplicates && is_always_there(table, field)) {
        field->set = rc_key_set_new(store, table, field->type);
        field->has_duplicates = !field->set;
    }
    return field->set;
}

static bool are_unique_together(rc_store *store, const rc_sketch *table, const rc_sketch_field *a,
                                const rc_sketch_field *b)
{
    if (a == b || !is_always_there(table, a) || !is_always_there(table, b))
        return false;
    rc_dict set = {0};
    for (size_t i = 0; i < table->record_count; i++) {
        char digits[2][RC_NUMBER_SIZE];
        char pair[2 * LONGEST_KEY + 1];
        rc_text first = rc_filed_text(table, a->type, a->type->values.items[i], digits[0]);
        rc_text second = rc_filed_text(table, b->type, b->type->values.items[i], digits[1]);
        if (first.length - 1 >= LONGEST_KEY || second.length - 1 >= LONGEST_KEY)
            return false;
        memcpy(pair, first.data, first.length);
        pair[first.length] = '\0';
        memcpy(pair + first.length + 1, second.data, second.length);
        rc_store_entry(store, &set, (rc_text){pair, first.length + 1 + second.length});
        if (set.count <= i)
            return false;
    }
    return true;
}

bool rc_has_key(const rc_sketch *table)
{
    for (size_t i = 0; i < table->fields.count; i++)
        if (table->fields.items[i]->is_key)
            return true;
    return false;
}

rc_sketch_field *rc_single_key(const rc_sketch *table)
{
    rc_sketch_field *key = NULL;
    for (size_t i = 0; i < table->fields.count; i++) {
        if (table->fields.items[i]->is_key && key)
            return NULL;
        key = table->fields.items[i]->is_key ? table->fields.items[i] : key;
    }
    return key;
}

static rc_sketch_field *field_named(rc_store *store, const rc_sketch *table, rc_text name)
{
    for (size_t i = 0; i < table->fields.count; i++) {
        rc_sketch_field *field = table->fields.items[i];
        if (rc_names_match(field->spelling, name) ||
            rc_text_equal(rc_words_of(store, field->spelling), name))
            return field;
    }
    return NULL;
}

/** Takes the first of these names that a field with no duplicates has. `*` is the table's name. */
static bool choose_by_name(rc_store *store, const rc_sketch *table, const char *names)
{
    rc_text title = rc_singular(store, rc_words_of(store, table->title));
    for (rc_text rest = rc_text_of(names); rest.length;) {
        rc_text name = rc_text_take_until(&rest, ' ');
        if (rc_text_skip(&name, "*"))
            name = rc_text_of(
                rc_store_printf(store, "%.*s%.*s", RC_TEXT_ARGS(title), RC_TEXT_ARGS(name)));
        rc_sketch_field *field = field_named(store, table, name);
        if (field && rc_unique_values(store, table, field))
            return field->is_key = true;
    }
    return false;
}

static bool ends_in(rc_store *store, const rc_sketch_field *field, const char *words)
{
    return rc_word_is_in(rc_last_word(rc_words_of(store, field->spelling)), words);
}

/** An id that repeats may count within a type, or have levels; or two ids make a link. */
static bool choose_pair(rc_store *store, const rc_sketch *table, rc_sketch_field *id)
{
    static const char *const counters = "id seq slot level lv index order step rank tier stage";
    rc_sketch_field **fields = table->fields.items;
    for (size_t i = 0; id && i < table->fields.count && table->record_count > 1; i++) {
        bool may_pair = (i < 3 && ends_in(store, fields[i], counters)) ||
                        (id->spelling.length == 2 && ends_in(store, fields[i], "type kind"));
        if (may_pair && !rc_unique_values(store, table, id) &&
            are_unique_together(store, table, id, fields[i]))
            return id->is_key = fields[i]->is_key = true;
    }
    return false;
}

/** Takes a field whose name says nothing either way, if the table has at least `least` records. */
static bool choose_by_place(rc_store *store, const rc_sketch *table, rc_sketch_field *field,
                            size_t least)
{
    rc_text words = rc_words_of(store, field->spelling);
    rc_text rest = words;
    if (table->record_count < least || words.length == 1 ||
        (rc_type_is_integer(field->type) &&
         (rc_text_skip(&rest, "min") || rc_text_skip(&rest, "max"))) ||
        rc_word_is_in(rc_last_word(words), "x y z hp xp exp price cost weight height count amount "
                                           "chance damage speed time text desc description note "
                                           "comment"))
        return false;
    rc_data values = field->type->values;
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i]->cell.length > LONGEST_KEY)
            return false;
    return field->is_key = rc_unique_values(store, table, field) != NULL;
}

/** Takes a SQL table's primary key, if it has one or two columns. */
static bool choose_declared(rc_store *store, const rc_sketch *table)
{
    rc_constraints declared = table->sources.items[0]->constraints;
    rc_sketch_field *parts[2] = {NULL, NULL};
    size_t count = 0;
    for (size_t i = 0; i < declared.count; i++)
        if (!declared.items[i].target.length &&
            (count == 2 || !(parts[count++] = field_named(store, table, declared.items[i].column))))
            return false;
    if (count == 2 && are_unique_together(store, table, parts[0], parts[1]))
        return parts[0]->is_key = parts[1]->is_key = true;
    return count == 1 && (parts[0]->is_key = rc_unique_values(store, table, parts[0]) != NULL);
}

static bool choose(rc_store *store, const rc_sketch *table, rc_sketch_field *id)
{
    rc_sketch_field **fields = table->fields.items;
    size_t count = table->fields.count;
    /* A column of comment marks may stand before the first one that counts. */
    for (; count > 1 && fields[0]->type->kind == ROWCAST_STRING &&
           (!fields[0]->type->values.count || rc_text_is(fields[0]->spelling, "##"));
         count--)
        fields++;
    rc_sketch_field *first_id = ends_in(store, fields[0], "id") ? fields[0] : NULL;
    return choose_declared(store, table) ||
           choose_by_name(store, table, "id *_id key uid guid uuid 序号 *_key *_code") ||
           choose_pair(store, table, id ? id : first_id) ||
           (first_id && choose_by_place(store, table, first_id, 1)) ||
           choose_by_name(store, table, "code identifier slug index name *_name *") ||
           choose_by_place(store, table, fields[0], 2) || choose_pair(store, table, fields[0]) ||
           (count > 1 && rc_type_is_integer(fields[1]->type) &&
            choose_by_place(store, table, fields[1], 32));
}

/** Whether each of these values is the key of a record before its own. */
static bool name_earlier_records(const rc_sketch *table, const rc_sketch_type *bases)
{
    const rc_sketch_field *key = rc_single_key(table);
    const rc_datum **record = table->records.items;
    for (size_t i = 0; key && i < bases->values.count; i++) {
        char digits[RC_NUMBER_SIZE];
        const rc_datum *base = bases->values.items[i];
        size_t found = rc_key_set_find(key->set, rc_filed_text(table, bases, base, digits));
        while (!rc_datum_holds(*record, base))
            record++;
        if (found >= (size_t)(record - table->records.items))
            return false;
    }
    return key && bases->kind != ROWCAST_JSON && !bases->element && bases->kind != ROWCAST_STRUCT;
}

static void drop_key(const rc_sketch *table)
{
    for (size_t i = 0; i < table->fields.count; i++) {
        rc_sketch_field *field = table->fields.items[i];
        if (field->is_key && table->sources.items[0]->is_named && !field->extra &&
            table->sources.items[0]->syntax == RC_SYNTAX_JSON)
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
    for (size_t i = table->fields.count; i-- > 0;) {
        rc_sketch_field *field = table->fields.items[i];
        bool is_base = rc_text_is_caseless(field->spelling, "_base");
        if (field->is_unspelled || !(is_base || rc_word_is_in(field->spelling, "_clear _delete")))
            continue;
        if (is_base && name_earlier_records(table, field->type)) {
            rc_field_remove(table, i);
            continue;
        }
        if (has_twin(table, field)) {
            rc_table_lose(store, table, field->spelling, "another name differs only by its _");
            table->is_unloadable = true;
        }
        if (is_base) {
            drop_key(table);
            field->note = "With a @key and without this field, records would inherit from it.";
        }
    }
}

void rc_choose_key(rc_store *store, rc_sketch *table)
{
    rc_sketch_field *id = field_named(store, table, rc_text_of("id"));
    if (id && !table->record_count && id->type->kind <= ROWCAST_STRING) {
        id->type = rc_type_new(store, id->note ? ROWCAST_I32 : id->type->kind, NULL);
        id->is_key = rc_type_is_integer(id->type) || id->type->kind == ROWCAST_STRING;
    } else if (!rc_has_key(table) && table->record_count && table->fields.count &&
               !choose(store, table, id) && id && !id->note) {
        id->note = id->has_duplicates ? "No key, since some records share one."
                                      : "No key, since not every record has one that could be.";
    }
    settle_controls(store, table);
}

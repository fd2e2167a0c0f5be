/* Finding refs: fields whose name points at a table, and whose values are all keys of it. */
#include "cli/infer.h"
#include "record/scalar.h"

/** Shorter integers, or fewer different words, could be in any table by chance. */
#define TELLING_DIGITS 4
#define TELLING_WORDS 3

/** A key, or another field that tells a table's records apart. */
typedef struct target {
    rc_sketch *table;
    rc_sketch_field *field;
    rc_text words; /**< The table's name, in the singular. */
    bool is_integer;
} target;

typedef struct targets {
    target *items;
    size_t count;
} targets;

typedef struct search {
    rc_store *store;
    targets all;
    rc_dict by_last_word; /**< Of targets. */
    rc_sketch *table;     /**< Whose fields are looked at. */
} search;

/** A field that might be a ref. */
typedef struct candidate {
    rc_sketch_field *field;
    rc_sketch_type *type; /**< The scalar in it. */
    rc_text words;        /**< What it names, in the singular and without `id`. */
    bool says_id;
    bool is_nested;

    const target *best;
    int strength;
    bool is_tied;
    const char *near_miss;
} candidate;

enum { NO_HINT, BY_VALUES, BY_PART_OF_NAME, BY_NAME };

static bool ends_with_words(rc_text whole, rc_text end)
{
    return whole.length > end.length && whole.data[whole.length - end.length - 1] == '_' &&
           rc_text_equal(rc_text_after(whole, whole.length - end.length), end);
}

static int hint_of_name(const candidate *one, const target *to)
{
    if (rc_text_equal(one->words, to->words))
        return BY_NAME;
    bool is_amount =
        to->is_integer && !one->says_id &&
        rc_has_any_word(
            one->words,
            "min max num number total count level of per cost price exp xp value size time");
    return !is_amount && (ends_with_words(one->words, to->words) ||
                          ends_with_words(to->words, one->words))
               ? BY_PART_OF_NAME
               : NO_HINT;
}

/** Whether the values alone would be too much of a coincidence. */
static bool are_telling(const search *self, const candidate *one)
{
    rc_data values = one->type->values;
    if (rc_type_is_integer(one->type)) {
        bool are_long = one->says_id && one->words.length;
        for (size_t i = 0; i < values.count && are_long; i++) {
            char digits[RC_NUMBER_SIZE];
            rc_text text = rc_filed_text(self->table, one->type, values.items[i], digits);
            are_long =
                text.length >= TELLING_DIGITS || rc_text_is(text, "0") || rc_text_is(text, "-1");
        }
        return are_long;
    }
    rc_text last = rc_last_word(rc_words_of(self->store, one->field->spelling));
    if (!one->is_nested && rc_word_is_in(last, "name title label identifier text description"))
        return false;
    rc_dict distinct = {0};
    for (size_t i = 0; i < values.count && distinct.count < TELLING_WORDS; i++)
        rc_store_entry(self->store, &distinct, rc_datum_text(values.items[i]));
    return distinct.count == TELLING_WORDS;
}

static void note_near_miss(const search *self, candidate *one, const target *to, rc_text missing,
                           bool are_all_the_same)
{
    bool is_none = are_all_the_same && rc_word_is_in(missing, "0 -1 - none None null");
    one->near_miss =
        is_none ? rc_store_printf(
                      self->store, "It could be a ref to %s, with @none(%s) if that means none.",
                      to->table->name,
                      to->is_integer ? rc_store_text(self->store, missing) : rc_quote(missing).text)
                : rc_store_printf(self->store, "No ref, since %s has no %s.", to->table->name,
                                  rc_quote(missing).text);
}

/** A field that repeats the key of its own record points at nothing. */
static bool repeats_key(const search *self, const candidate *one, const target *to)
{
    rc_data keys = to->field->type->values;
    if (to->table != self->table || one->type != one->field->type || one->is_nested ||
        one->type->values.count != keys.count)
        return false;
    for (size_t i = 0; i < keys.count; i++) {
        char digits[2][RC_NUMBER_SIZE];
        if (!rc_text_equal(
                rc_filed_text(to->table, one->type, one->type->values.items[i], digits[0]),
                rc_filed_text(to->table, one->type, keys.items[i], digits[1])))
            return false;
    }
    return true;
}

static bool holds_all(const search *self, candidate *one, const target *to, int strength)
{
    const rc_key_set *set = rc_unique_values(self->store, to->table, to->field);
    rc_data values = one->type->values;
    rc_text missing = {0};
    size_t misses = 0;
    bool are_all_the_same = true;
    for (size_t i = 0; set && i < values.count; i++) {
        char digits[RC_NUMBER_SIZE];
        rc_text text = rc_filed_text(self->table, one->type, rc_data_at(values, i), digits);
        size_t place = rc_key_set_find(set, text);
        /* Such text would be read as JSON for the struct around a ref. */
        if (one->field->is_value && text.length && *text.data == '{')
            return false;
        /* Ids that count up from the same number as a table's may be those of another. */
        if (strength == BY_VALUES && to->is_integer && place == 0)
            return false;
        if (place != RC_NO_PLACE)
            continue;
        if (strength == BY_VALUES || !to->field->is_key)
            return false;
        if (!misses++)
            missing = rc_text_of(rc_store_text(self->store, text));
        are_all_the_same &= rc_text_equal(text, missing);
    }
    if (misses && misses < values.count && (are_all_the_same || 2 * misses <= values.count))
        note_near_miss(self, one, to, missing, are_all_the_same);
    return set && !misses && !repeats_key(self, one, to);
}

static void consider(const search *self, candidate *one, const target *to, int strength)
{
    bool is_own = to->table == self->table;
    /* A key is a ref only by its name, and never to a key that is one: that could go round. */
    if (strength < RC_MAX(one->strength, BY_VALUES) ||
        to->is_integer != rc_type_is_integer(one->type) ||
        (is_own && !to->field->is_key && one->type == one->field->type) ||
        to->field == one->field || (one->best && one->best->table == to->table) ||
        (one->field->is_key && (strength == BY_VALUES || is_own || to->field->type->ref)) ||
        !holds_all(self, one, to, strength))
        return;
    if (strength == one->strength) {
        one->is_tied = true;
        return;
    }
    one->best = to;
    one->strength = strength;
    one->is_tied = false;
}

static void name_candidate(rc_store *store, candidate *one, const rc_sketch *owner)
{
    rc_text words = rc_words_of(store, one->field->spelling);
    rc_text last = rc_last_word(words);
    one->says_id = rc_word_is_in(last, "id ids key keys ref refs");
    if (one->says_id || rc_word_is_in(last, "code name list") ||
        (one->field->is_value && one->is_nested))
        words.length -= RC_MIN(last.length + 1, words.length);
    /* `<item id="7"/>` names its table in the element. */
    if (!words.length && one->is_nested)
        words = rc_words_of(store, owner->title);
    one->words = rc_singular(store, words);
}

static void find_target(const search *self, candidate *one)
{
    const targets *named = rc_dict_get(&self->by_last_word, rc_last_word(one->words));
    for (size_t i = 0; named && i < named->count; i++)
        consider(self, one, &named->items[i], hint_of_name(one, &named->items[i]));
    if (one->best)
        return;
    /* `fire_ani_id` may be short for an animation. */
    rc_text last = rc_last_word(one->words);
    for (size_t i = 0; i < self->all.count && one->says_id && last.length >= 3; i++) {
        rc_text words = self->all.items[i].words;
        if (words.length > last.length && !memchr(words.data, '_', words.length) &&
            rc_text_equal((rc_text){words.data, last.length}, last))
            consider(self, one, &self->all.items[i], BY_PART_OF_NAME);
    }
    if (one->best)
        return;
    bool is_relative =
        rc_has_any_word(one->words, "parent child children next prev previous upgrade "
                                    "evolve evolves prerequisite successor leader");
    if (!is_relative && !are_telling(self, one))
        return;
    for (size_t i = 0; i < self->all.count; i++) {
        const target *to = &self->all.items[i];
        if (!is_relative || to->table == self->table)
            consider(self, one, to, is_relative ? BY_PART_OF_NAME : BY_VALUES);
    }
}

static void find_in(const search *self, const rc_sketch *owner)
{
    for (size_t i = 0; i < owner->fields.count; i++) {
        rc_sketch_field *field = owner->fields.items[i];
        candidate one = {field, rc_type_innermost(field->type), .is_nested = owner != self->table};
        rowcast_kind kind = one.type->kind;
        if (kind == ROWCAST_STRUCT)
            find_in(self, one.type->sketch);
        if (!one.type->values.count || field->is_unique || field->is_target ||
            !(rc_type_is_integer(one.type) || kind == ROWCAST_STRING || kind == ROWCAST_ENUM))
            continue;
        name_candidate(self->store, &one, owner);
        find_target(self, &one);
        if (!one.best || (one.is_tied && one.strength < BY_NAME)) {
            field->note = one.near_miss && !one.best ? one.near_miss : field->note;
            continue;
        }
        rc_sketch_field *by = one.best->field;
        one.type->ref = one.best->table;
        one.type->by = by->is_key ? NULL : by;
        by->is_unique = !by->is_key;
        by->is_target |= field->is_key;
        field->note = one.strength == BY_VALUES ? "A ref by its values alone." : NULL;
    }
}

static void add_target(search *self, rc_sketch *table, rc_sketch_field *field)
{
    rc_store *store = self->store;
    target to = {table, field, rc_singular(store, rc_words_of(store, table->title)),
                 rc_type_is_integer(field->type)};
    rc_dict_entry *entry = rc_store_entry(store, &self->by_last_word, rc_last_word(to.words));
    targets *named = entry->value = entry->value ? entry->value : RC_MAKE(store, targets, 1);
    *RC_PUSH(store, self->all) = to;
    if (to.words.length)
        *RC_PUSH(store, *named) = to;
}

void rc_find_refs(rc_store *store, rc_sketchs tables)
{
    search self = {.store = store};
    for (size_t i = 0; i < tables.count; i++) {
        rc_sketch *table = tables.items[i];
        if (rc_single_key(table))
            add_target(&self, table, rc_single_key(table));
        for (size_t at = 0; at < table->fields.count && table->kind == RC_SKETCH_TABLE; at++) {
            rc_sketch_field *field = table->fields.items[at];
            if (!field->is_key && field->type->kind == ROWCAST_STRING &&
                rc_word_is_in(rc_words_of(store, field->spelling), RC_UNIQUE_NAMES))
                add_target(&self, table, field);
        }
    }
    for (size_t i = 0; i < tables.count; i++) {
        self.table = tables.items[i];
        find_in(&self, self.table);
    }
}

/* Finding refs: fields whose name points at a table, and whose values are all keys of it. */
#include "infer/infer.h"
#include "record/scalar.h"

/** Shorter integers, or fewer different words, could be in any table by chance. */
#define TELLING_DIGITS 4
#define TELLING_WORDS 3

/** Words that lead to the name of a table, which may be cut down to so many letters. */
#define LEADING_WORDS "from next prev parent"
#define SHORTEST_WORD 3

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
    bool may_be_absent; /**< It can be made optional, and nothing else in it would mean none. */

    const target *best;
    rc_text
        none; /**< The one value that is no key of `best`, and means none. `data` may be NULL. */
    int strength;
    const target *rival; /**< Another that fits as well. */
    const char *near_miss;
} candidate;

enum { NO_HINT, BY_VALUES, BY_PART_OF_NAME, BY_NAME };

static bool ends_with_words(rc_text whole, rc_text end)
{
    return whole.length > end.length && whole.data[whole.length - end.length - 1] == '_' &&
           rc_text_equal(rc_text_after(whole, whole.length - end.length), end);
}

/** Whether a number under this name is more likely a measure than an id. */
static bool is_amount(const candidate *one)
{
    return rc_type_is_integer(one->type) && !one->says_id &&
           rc_has_any_word(one->words, "min max num number total count level grade rank tier of "
                                       "per cost price exp xp value size time");
}

static int hint_of_name(const candidate *one, const target *to)
{
    if (rc_text_equal(one->words, to->words))
        return BY_NAME;
    /* Any small number is a key of some table whose name ends as the field's does. */
    bool is_short_for_it =
        (one->says_id || !to->is_integer) && ends_with_words(to->words, one->words);
    return !is_amount(one) && (ends_with_words(one->words, to->words) || is_short_for_it)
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
        if (!rc_datum_is_number(values.items[i]) || values.items[i]->cell.length >= TELLING_DIGITS)
            rc_store_entry(self->store, &distinct, rc_datum_text(values.items[i]));
    return distinct.count == TELLING_WORDS;
}

/** The values of a candidate that a target lacks. */
typedef struct misses {
    size_t count;
    rc_text first;
    bool are_the_same;
} misses;

static bool mean_none(const misses *missed)
{
    return missed->count && missed->are_the_same &&
           (!missed->first.length ||
            rc_word_is_in(missed->first, "0 -1 - none None NONE null NULL"));
}

static const char *none_attribute(rc_store *store, const candidate *one, rc_text none)
{
    return rc_store_printf(store, rc_type_is_integer(one->type) ? "@none(%.*s)" : "@none(\"%.*s\")",
                           RC_TEXT_ARGS(none));
}

static void note_near_miss(const search *self, candidate *one, const target *to,
                           const misses *missed)
{
    rc_store *store = self->store;
    if (mean_none(missed))
        one->near_miss =
            rc_store_printf(store, "It could be a ref to %s, with %s if that means none.",
                            to->table->name, none_attribute(store, one, missed->first));
    else if (missed->are_the_same || 2 * missed->count <= one->type->values.count)
        one->near_miss = rc_store_printf(store, "No ref, since %s has no %s.", to->table->name,
                                         rc_quote(missed->first).text);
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

/** False if the values rule the target out, so that what it lacks is not worth a comment. */
static bool find_misses(const search *self, const candidate *one, const target *to, int strength,
                        misses *missed)
{
    const rc_key_set *set = rc_unique_values(self->store, to->table, to->field);
    rc_data values = one->type->values;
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
        if (!missed->count++)
            missed->first = rc_text_of(rc_store_text(self->store, text));
        missed->are_the_same &= rc_text_equal(text, missed->first);
        if ((strength == BY_VALUES || !to->field->is_key) && !mean_none(missed))
            return false;
    }
    return set && missed->count < values.count && !repeats_key(self, one, to);
}

/** `@none` would close up a list, but an element of empty text keeps its place without it. */
static bool can_be_absent(const candidate *one, const misses *missed)
{
    return one->may_be_absent && mean_none(missed) && !is_amount(one) &&
           (one->type == one->field->type || !missed->first.length);
}

static void consider(const search *self, candidate *one, const target *to, int strength)
{
    bool is_own = to->table == self->table;
    misses missed = {.are_the_same = true};
    /* A key is a ref only by its name, and never to a key that is one: that could go round. */
    if (strength < RC_MAX(one->strength, BY_VALUES) ||
        to->is_integer != rc_type_is_integer(one->type) ||
        (is_own && !to->field->is_key && one->type == one->field->type) ||
        to->field == one->field || (one->best && one->best->table == to->table) ||
        (one->field->is_key && (strength == BY_VALUES || is_own || to->field->type->ref)) ||
        !find_misses(self, one, to, strength, &missed))
        return;
    if (missed.count && !can_be_absent(one, &missed)) {
        note_near_miss(self, one, to, &missed);
    } else if (strength == one->strength) {
        one->rival = to;
    } else {
        one->best = to;
        one->none = missed.first;
        one->strength = strength;
        one->rival = NULL;
    }
}

/** A name's words, or if it has none its loose form, which will do to match another. */
static rc_text words_or_letters(rc_store *store, rc_text name)
{
    rc_text words = rc_words_of(store, name);
    if (words.length && !rc_text_is(words, "id"))
        return words;
    rc_text letters = rc_store_fold(store, name);
    size_t stem = letters.length - RC_MIN(words.length, letters.length);
    if (!stem || (unsigned char)letters.data[0] < 0x80 ||
        !rc_text_equal(rc_text_after(letters, stem), words))
        return words;
    return rc_text_of(
        rc_store_printf(store, "%.*s%s", (int)stem, letters.data, words.length ? "_id" : ""));
}

/** Parts the words of a name such as `itemid` or `nextquest`, which has no mark between them. */
static rc_text parted(const search *self, rc_text words)
{
    for (size_t at = 3; at < words.length && rc_last_word(words).length == words.length; at++) {
        rc_text start = {words.data, at};
        rc_text end = rc_text_after(words, at);
        bool leads = rc_word_is_in(start, LEADING_WORDS);
        if (rc_word_is_in(end, "id ids") ? leads || rc_dict_get(&self->by_last_word, start)
                                         : leads && end.length >= SHORTEST_WORD)
            return rc_text_of(
                rc_store_printf(self->store, "%.*s_%.*s", RC_TEXT_ARGS(start), RC_TEXT_ARGS(end)));
    }
    return words;
}

static void name_candidate(const search *self, candidate *one, const rc_sketch *owner)
{
    rc_store *store = self->store;
    rc_text words = words_or_letters(store, one->field->spelling);
    if (!rc_dict_get(&self->by_last_word, rc_singular(store, words)) &&
        !rc_word_is_in(words, "previous parents"))
        words = parted(self, words);
    rc_text last = rc_last_word(words);
    one->says_id = rc_word_is_in(last, "id ids key keys ref refs");
    if (one->says_id || rc_word_is_in(last, "code codes name names list") ||
        (one->field->is_value && one->is_nested))
        words.length -= RC_MIN(last.length + 1, words.length);
    /* `<item id="7"/>` names its table in the element. */
    if (!words.length && one->is_nested)
        words = rc_words_of(store, owner->title);
    rc_constraints declared = self->table->sources.items[0]->constraints;
    for (size_t i = 0; i < declared.count && !one->is_nested; i++) {
        if (declared.items[i].target.length &&
            rc_text_equal(declared.items[i].column, one->field->spelling)) {
            words = words_or_letters(store, declared.items[i].target);
            one->says_id = true;
        }
    }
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
    bool is_led = rc_word_is_in(rc_first_word(one->words), LEADING_WORDS) && !is_amount(one);
    bool may_be_short = (one->says_id || is_led) && last.length >= SHORTEST_WORD;
    for (size_t i = 0; i < self->all.count && may_be_short; i++) {
        rc_text words = self->all.items[i].words;
        if (words.length > last.length && !memchr(words.data, '_', words.length) &&
            rc_text_equal((rc_text){words.data, last.length}, last))
            consider(self, one, &self->all.items[i], BY_PART_OF_NAME);
    }
    if (one->best)
        return;
    bool is_relative =
        !is_amount(one) &&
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

/** Whether a struct would still have a value without this field, and so keep its place. */
static bool has_other_value(const rc_sketch *owner, const rc_sketch_field *field)
{
    for (size_t i = 0; i < owner->fields.count; i++) {
        const rc_sketch_field *other = owner->fields.items[i];
        if (other != field && !other->type->is_optional && other->type->values.count)
            return true;
    }
    return false;
}

static void make_ref(rc_store *store, const candidate *one)
{
    rc_sketch_field *by = one->best->field;
    one->type->ref = one->best->table;
    one->type->by = by->is_key ? NULL : by;
    one->type->is_optional |= one->none.data != NULL;
    if (one->none.length)
        one->field->extra = none_attribute(store, one, one->none);
    by->is_unique = !by->is_key;
    by->is_target |= one->field->is_key;
    one->field->note = one->strength == BY_VALUES ? "A ref by its values alone." : NULL;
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
        one.may_be_absent = !one.type->is_optional && !field->is_key && !field->extra &&
                            (one.type != field->type || has_other_value(owner, field));
        name_candidate(self, &one, owner);
        find_target(self, &one);
        if (one.best && (!one.rival || one.strength == BY_NAME))
            make_ref(self->store, &one);
        else if (one.best)
            field->note = rc_store_printf(self->store, "It could be a ref to %s or to %s.",
                                          one.best->table->name, one.rival->table->name);
        else if (one.near_miss)
            field->note = one.near_miss;
    }
}

static void add_target(search *self, rc_sketch *table, rc_sketch_field *field)
{
    rc_store *store = self->store;
    target to = {table, field, rc_singular(store, words_or_letters(store, table->title)),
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

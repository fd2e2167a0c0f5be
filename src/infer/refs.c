/* Finding refs: fields whose values are all keys of a table, and not by chance. */
#include "infer/sketch.h"

/** Shorter integers, or fewer different words, could be in any table by chance. */
#define TELLING_DIGITS 4
#define TELLING_WORDS 3

/** Words that lead to the name of a table, which may be cut down to so many letters. */
#define LEADING_WORDS "from next prev parent"
#define SHORTEST_WORD 3

/** Words that point into a field's own table. */
#define RELATIVES                                                                                  \
    "parent child children next prev previous upgrade upgrades evolve evolves require requires "   \
    "prerequisite"

/** A key, or another field that tells a table's records apart. */
typedef struct target {
    rc_sketch *table;
    rc_sketch_field *field;
    rc_text words;             /**< The table's name, in the singular. */
    const rc_sketch *named_by; /**< The last table to have a ref to it by name. */
} target;

typedef RC_LIST(target *) targets;

/** What points from a field to a target, from the weakest to the strongest. */
typedef enum hint {
    NO_HINT,
    BY_VALUES_BUT_UNNAMED, /**< Where the table's other fields mean this target, they name it. */
    BY_VALUES,
    BY_PART_OF_NAME,
    BY_NAME
} hint;

/** A field that might be a ref. */
typedef struct candidate {
    rc_sketch_field *field;
    const rc_sketch *owner; /**< The table, or a struct in it. */
    rc_sketch_type *type;   /**< The scalar in it. */
    rc_text words;          /**< What it names, in the singular and without `id`. */
    bool says_id;
    bool is_amount; /**< By its name, it is more likely a measure than an id. */

    target *best;
    hint strength;
    rc_text none;        /**< The one value that `best` lacks. `data` is NULL if there is none. */
    const target *rival; /**< Another that fits as well. */
} candidate;

typedef struct search {
    rc_store *store;
    targets all;
    rc_dict by_last_word; /**< Of targets. */
    rc_sketch *table;     /**< Whose fields are looked at. */
    RC_LIST(candidate) candidates;
} search;

/* Trying one target ------------------------------------------------------------------------ */

/** The values of a candidate that a target lacks. */
typedef struct misses {
    size_t count;
    rc_text first;
    bool mean_none; /**< They are all the same, and a value such as 0. */
    bool differ;
} misses;

/** False if the values rule the target out, so that what it lacks is not worth a comment. */
static bool find_misses(const search *self, const candidate *one, const target *to, hint strength,
                        misses *missed)
{
    const rc_sketch_type *theirs = to->field->type;
    size_t count = one->type->values.count;
    if (!theirs->values.count || !rc_is_unique(self->store, to->table, to->field))
        return false;
    uint64_t first_key = rc_filed_hash(theirs, 0);
    /* A field that repeats the key of its own record points at nothing. */
    bool repeats_key =
        to->table == one->owner && one->type == one->field->type && count == theirs->values.count;
    for (size_t i = 0; i < count; i++) {
        char digits[RC_NUMBER_SIZE];
        rc_text text = rc_filed_text(one->type, i, digits);
        uint64_t hash = rc_hash_of(text);
        repeats_key = repeats_key && hash == rc_filed_hash(theirs, i);
        /* Such text would be read as JSON for the struct around a ref. */
        if (one->field->is_value && text.length && *text.data == '{')
            return false;
        /* Ids that count up from the same number as a table's may be those of another. */
        if (strength <= BY_VALUES && rc_type_is_integer(theirs) && hash == first_key)
            return false;
        if (rc_set_has(to->field->set, hash))
            continue;
        if (!missed->count++)
            missed->first = rc_store_text(self->store, text);
        missed->differ |= !rc_text_equal(text, missed->first);
        missed->mean_none =
            !missed->differ &&
            (!text.length || rc_word_is_in(text, "0 -1 - none None NONE null NULL"));
        if (!missed->mean_none && (strength <= BY_VALUES || !to->field->is_key))
            return false;
    }
    return missed->count < count && !repeats_key;
}

static const char *none_attribute(rc_store *store, const candidate *one, rc_text none)
{
    return RC_PRINT(store, rc_type_is_integer(one->type) ? "@none(%s)" : "@none(\"%s\")",
                    none.data);
}

/** Whether the field can be made optional, with only `none` to mean that, and nothing is lost. */
static bool can_be_absent(const candidate *one, rc_text none)
{
    if (one->type->is_optional || one->field->is_key || one->field->extra || one->is_amount)
        return false;
    /* `@none` would close up a list, but an element of empty text keeps its place without it. */
    if (one->type != one->field->type)
        return !none.length;
    /* A struct keeps its place as long as it has some value. */
    for (size_t i = 0; i < one->owner->fields.count; i++) {
        const rc_sketch_field *other = one->owner->fields.items[i];
        if (other != one->field && !other->type->is_optional && other->type->values.count)
            return true;
    }
    return false;
}

static bool may_point_at(const search *self, const candidate *one, const target *to)
{
    bool is_own = to->table == self->table;
    /* A key is never a ref to a key that is one: that could go round. */
    return rc_type_is_integer(to->field->type) == rc_type_is_integer(one->type) &&
           to->field != one->field && !(one->best && one->best->table == to->table) &&
           !(is_own && !to->field->is_key && one->type == one->field->type) &&
           !(one->field->is_key && (is_own || to->field->type->ref));
}

static void consider(const search *self, candidate *one, target *to, hint strength)
{
    rc_store *store = self->store;
    misses missed = {0};
    if (strength == NO_HINT || strength < one->strength || !may_point_at(self, one, to) ||
        !find_misses(self, one, to, strength, &missed))
        return;
    if (!missed.count || (missed.mean_none && can_be_absent(one, missed.first))) {
        one->rival = strength == one->strength ? to : NULL;
        if (one->rival)
            return;
        one->best = to;
        one->none = missed.first;
        one->strength = strength;
    } else if (missed.mean_none) {
        one->field->note = RC_PRINT(store, "It could be a ref to %s, with %s if that means none.",
                                    to->table->name, none_attribute(store, one, missed.first));
    } else if (!missed.differ || 2 * missed.count <= one->type->values.count) {
        one->field->note = RC_PRINT(store, "No ref, since %s has no %s.", to->table->name,
                                    rc_quote(missed.first).text);
    }
}

/* Which targets to try --------------------------------------------------------------------- */

/** Parts a last word such as `itemid` or `nextquest`, which is two with no mark between them. */
static rc_text parted(const search *self, rc_text words)
{
    rc_text last = rc_last_word(words);
    if (rc_word_is_in(last, "previous parents") ||
        rc_dict_get(&self->by_last_word, rc_singular(self->store, last)))
        return words;
    for (size_t at = 2; at < last.length; at++) {
        rc_text start = {last.data, at};
        rc_text end = rc_text_after(last, at);
        bool leads = rc_word_is_in(start, LEADING_WORDS);
        bool is_two = rc_word_is_in(end, "id ids") ? leads || rc_word_is_in(start, RELATIVES) ||
                                                         rc_dict_get(&self->by_last_word, start)
                                                   : leads && end.length >= SHORTEST_WORD;
        if (is_two)
            return rc_text_of(RC_PRINT(self->store, "%.*s_%.*s", (int)(words.length - end.length),
                                       words.data, RC_TEXT_ARGS(end)));
    }
    return words;
}

static void read_name(const search *self, candidate *one)
{
    rc_text words = parted(self, one->field->words);
    if (one->field->heading.target.length)
        words = rc_words_of(self->store, rc_text_of(RC_PRINT(self->store, "%s id",
                                                             one->field->heading.target.data)));
    /* `weapon_id2` is one of several. */
    if (rc_ends_in(rc_without_number(words), "id"))
        words = rc_without_number(words);
    one->says_id = rc_ends_in(words, "id ids key keys ref refs");
    bool is_nested = one->owner != self->table;
    if (one->says_id || rc_ends_in(words, "code codes name names list") ||
        (one->field->is_value && is_nested))
        words.length -= RC_MIN(rc_last_word(words).length + 1, words.length);
    /* `<item id="7"/>` names its table in the element. */
    one->words = rc_singular(self->store, !words.length && is_nested ? one->owner->words : words);
    one->is_amount = rc_type_is_integer(one->type) && !one->says_id &&
                     rc_has_any_word(words, "min max num number total count level grade rank tier "
                                            "of per cost price exp xp value size time");
}

static bool ends_with_words(rc_text whole, rc_text end)
{
    return whole.length > end.length && whole.data[whole.length - end.length - 1] == '_' &&
           rc_text_equal(rc_text_after(whole, whole.length - end.length), end);
}

static hint hint_of_name(const candidate *one, const target *to)
{
    if (rc_text_equal(one->words, to->words))
        return BY_NAME;
    /* Any small number is a key of some table whose name ends as the field's does. */
    bool is_short_for_it =
        (one->says_id || !rc_type_is_integer(one->type)) && ends_with_words(to->words, one->words);
    return !one->is_amount && (ends_with_words(one->words, to->words) || is_short_for_it)
               ? BY_PART_OF_NAME
               : NO_HINT;
}

static void try_names(const search *self, candidate *one)
{
    rc_text last = rc_last_word(one->words);
    const targets *named = rc_dict_get(&self->by_last_word, last);
    for (size_t i = 0; named && i < named->count; i++)
        consider(self, one, named->items[i], hint_of_name(one, named->items[i]));

    /* `fire_ani_id` may be short for an animation. */
    bool may_be_short =
        !one->best && last.length >= SHORTEST_WORD &&
        (one->says_id || (rc_starts_with(one->words, LEADING_WORDS) && !one->is_amount));
    for (size_t i = 0; i < self->all.count && may_be_short; i++) {
        rc_text words = self->all.items[i]->words;
        if (words.length > last.length && !memchr(words.data, '_', words.length) &&
            memcmp(words.data, last.data, last.length) == 0)
            consider(self, one, self->all.items[i], BY_PART_OF_NAME);
    }

    bool may_be_own = !one->best && !one->is_amount && rc_has_any_word(one->words, RELATIVES);
    for (size_t i = 0; i < self->all.count && may_be_own; i++)
        if (self->all.items[i]->table == self->table)
            consider(self, one, self->all.items[i], BY_PART_OF_NAME);
}

/** Whether the values alone would be too much of a coincidence. */
static bool are_telling(const search *self, const candidate *one)
{
    bool is_integer = rc_type_is_integer(one->type);
    bool is_caption = one->owner == self->table &&
                      rc_ends_in(one->field->words, "name title label text description");
    bool is_named_id = one->says_id && (one->words.length || one->field->is_key);
    if (is_integer ? !is_named_id : is_caption)
        return false;
    rc_dict distinct = {0};
    for (size_t i = 0; i < one->type->values.count && distinct.count < TELLING_WORDS; i++) {
        char digits[RC_NUMBER_SIZE];
        rc_text text = rc_filed_text(one->type, i, digits);
        bool is_short =
            text.length < TELLING_DIGITS && rc_looks_like_number(one->type->values.items[i]);
        if (is_integer && is_short && !rc_word_is_in(text, "0 -1"))
            return false;
        if (!is_integer && !is_short)
            rc_store_add(self->store, &distinct, text);
    }
    return is_integer || distinct.count == TELLING_WORDS;
}

/**
 * Whether a key could be that of a table which says more about some of the target's records. Its
 * numbers must start a block of their own there, since two tables may well count up side by side.
 */
static bool may_extend(rc_store *store, const candidate *one, const target *to)
{
    size_t count = one->type->values.count;
    if (one->words.length || !to->field->is_key || count < TELLING_WORDS ||
        count >= to->table->records.count)
        return false;
    if (!rc_type_is_integer(one->type))
        return true;
    char digits[RC_NUMBER_SIZE];
    rc_text text = rc_filed_text(one->type, 0, digits);
    int64_t first = 0;
    return rc_is_unique(store, to->table, to->field) &&
           rc_scan_integer(text.data, text.data + text.length, &first) &&
           !rc_set_has(to->field->set,
                       rc_hash_of((rc_text){digits, rc_write_signed(first - 1, digits)}));
}

static void try_values(const search *self, candidate *one)
{
    if (!are_telling(self, one))
        return;
    for (size_t i = 0; i < self->all.count; i++) {
        target *to = self->all.items[i];
        if (!one->field->is_key || may_extend(self->store, one, to))
            consider(self, one, to,
                     to->named_by == self->table ? BY_VALUES_BUT_UNNAMED : BY_VALUES);
    }
}

/* All fields and tables -------------------------------------------------------------------- */

static void settle(const search *self, const candidate *one)
{
    const target *to = one->best;
    if (one->rival && one->strength != BY_NAME) {
        one->field->note = RC_PRINT(self->store, "It could be a ref to %s or to %s.",
                                    to->table->name, one->rival->table->name);
        return;
    }
    one->type->ref = to->table;
    one->type->by = to->field->is_key ? NULL : to->field;
    one->type->is_optional |= one->none.data != NULL;
    if (one->none.length)
        one->field->extra = none_attribute(self->store, one, one->none);
    to->field->is_target |= one->field->is_key || !to->field->is_key;
    one->field->note = one->strength <= BY_VALUES ? "A ref by its values alone." : NULL;
}

static void add_candidates(search *self, const rc_sketch *owner)
{
    for (size_t i = 0; i < owner->fields.count; i++) {
        rc_sketch_field *field = owner->fields.items[i];
        candidate one = {field, owner, .type = rc_type_innermost(field->type)};
        if (one.type->kind == ROWCAST_STRUCT)
            add_candidates(self, one.type->sketch);
        if (!one.type->values.count || !rc_type_can_name(one.type))
            continue;
        read_name(self, &one);
        *RC_PUSH(self->store, self->candidates) = one;
    }
}

/** Has `look` find a target for each candidate that has none yet. */
static void try_each(const search *self, void (*look)(const search *, candidate *))
{
    for (size_t i = 0; i < self->candidates.count; i++) {
        candidate *one = &self->candidates.items[i];
        if (one->best || one->field->is_target)
            continue;
        look(self, one);
        if (one->best)
            settle(self, one);
        if (one->type->ref && one->strength > BY_VALUES)
            one->best->named_by = self->table;
    }
}

static void add_target(search *self, rc_sketch *table, rc_sketch_field *field)
{
    target *to = RC_MAKE(self->store, target, 1);
    *to = (target){table, field, .words = rc_singular(self->store, table->words)};
    targets *named = RC_FILED(self->store, &self->by_last_word, rc_last_word(to->words), targets);
    *RC_PUSH(self->store, self->all) = to;
    if (to->words.length)
        *RC_PUSH(self->store, *named) = to;
}

void rc_find_refs(rc_store *store, rc_sketches tables)
{
    search self = {.store = store};
    for (size_t i = 0; i < tables.count; i++) {
        rc_sketch *table = tables.items[i];
        /* The key comes first, and so wins over the others. */
        rc_sketch_fields key = rc_key_of(store, table);
        if (key.count == 1)
            add_target(&self, table, *key.items);
        for (size_t at = 0; at < table->fields.count && table->kind == RC_SKETCH_TABLE; at++) {
            rc_sketch_field *field = table->fields.items[at];
            if (!field->is_key && field->type->kind == ROWCAST_STRING &&
                rc_word_is_in(field->words, RC_UNIQUE_NAMES))
                add_target(&self, table, field);
        }
    }
    for (size_t i = 0; i < tables.count; i++) {
        self.table = tables.items[i];
        self.candidates.count = 0;
        add_candidates(&self, self.table);
        try_each(&self, try_names);
        try_each(&self, try_values);
    }
}

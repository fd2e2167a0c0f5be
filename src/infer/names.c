/* Names for tables, types, fields and members, none of which clash in data or in C. */
#include <stdlib.h>

#include "infer/infer.h"

/* Fields and members ----------------------------------------------------------------------- */

/** The fields of one struct that have each loose spelling. */
typedef struct claim {
    const rc_sketch_field *field;
    bool is_shared;
    bool is_named;
} claim;

static claim *claim_of(rc_store *store, rc_dict *claims, rc_text name)
{
    rc_dict_entry *entry = rc_store_entry(store, claims, rc_store_fold(store, name));
    return entry->value = entry->value ? entry->value : RC_MAKE(store, claim, 1);
}

static const char *wanted_name(rc_store *store, const rc_sketch *owner, size_t position)
{
    const rc_sketch_field *field = owner->fields.items[position];
    rc_text words = rc_words_of(store, field->spelling);
    const char *lead = owner->kind == RC_SKETCH_ENUM ? "value_" : "field_";
    /* A member keeps the data's spelling, so that a dump gives back the same text. */
    if (owner->kind == RC_SKETCH_ENUM && rc_is_identifier(field->spelling))
        return rc_store_text(store, field->spelling);
    if (!words.length && field->is_key)
        return "id";
    if (rc_word_is_in(field->spelling, "# ##"))
        return field->spelling.length == 1 ? "number" : "mark";
    if (!words.length)
        return rc_store_printf(store, "%s%zu", lead, position + 1);
    return rc_store_printf(store, "%s%.*s", rc_is_digit(*words.data) ? lead : "",
                           RC_TEXT_ARGS(words));
}

static void name_field(rc_store *store, const rc_sketch *owner, size_t position, rc_dict *claims)
{
    rc_sketch_field *field = owner->fields.items[position];
    const char *wanted = wanted_name(store, owner, position);
    field->name = wanted;
    /* Past a few, the position saves trying every number that is taken. */
    for (size_t number = 2;; number = number < 8 ? number + 1 : RC_MAX(number, position) + 1) {
        claim *other = claim_of(store, claims, rc_text_of(field->name));
        bool is_exact = !field->is_unspelled && rc_text_is(field->spelling, field->name);
        bool is_own = other->field == field && !other->is_shared;
        if (!other->is_named && (is_exact || is_own || !other->field)) {
            other->is_named = true;
            field->needs_spelling = !field->is_unspelled && !is_exact && !is_own;
            return;
        }
        field->name = number == 2 && *field->spelling.data == '@'
                          ? rc_store_printf(store, "%s_attribute", wanted)
                          : rc_store_printf(store, "%s_%zu", wanted, number);
    }
}

static void name_fields(rc_store *store, const rc_sketch *owner)
{
    rc_dict claims = {0};
    for (size_t i = 0; i < owner->ignored.count; i++)
        claim_of(store, &claims, owner->ignored.items[i])->is_named = true;
    for (size_t i = 0; i < owner->fields.count; i++) {
        const rc_sketch_field *field = owner->fields.items[i];
        claim *same = field->is_unspelled ? NULL : claim_of(store, &claims, field->spelling);
        if (same)
            *same = (claim){field, .is_shared = same->field != NULL};
    }
    for (size_t i = 0; i < owner->fields.count; i++)
        name_field(store, owner, i, &claims);
}

/* Declarations ----------------------------------------------------------------------------- */

static const char *capitalized(rc_store *store, rc_text words)
{
    char *name = RC_MAKE(store, char, words.length + 1);
    for (char *at = name; words.length;) {
        rc_text word = rc_text_take_until(&words, '_');
        memcpy(at, word.data, word.length);
        if (*at >= 'a' && *at <= 'z')
            *at = (char)(*at - 'a' + 'A');
        at += word.length;
    }
    return name;
}

/** Looks up, or with `takes` claims, the C names that a declaration would need under `name`. */
static bool are_free(rc_naming *self, const rc_sketch *sketch, const char *name, bool takes)
{
    static const char *const of_tables[] = {"%s", "%sget", "%srows", "%sall", "table%s"};
    rc_store *store = self->store;
    size_t count = sketch->kind == RC_SKETCH_ENUM     ? 1 + sketch->fields.count
                   : sketch->kind == RC_SKETCH_STRUCT ? 1
                                                      : RC_COUNT(of_tables);
    for (size_t i = 0; i < count; i++) {
        rc_text pattern = rc_text_of(sketch->kind > RC_SKETCH_STRUCT ? of_tables[i] : "%s");
        rc_text prefix = rc_text_take_until(&pattern, '%');
        const char *suffix = i && sketch->kind == RC_SKETCH_ENUM ? sketch->fields.items[i - 1]->name
                                                                 : pattern.data + 1;
        rc_text symbol = rc_store_fold(
            store,
            rc_text_of(rc_store_printf(store, "%.*s%s%s", RC_TEXT_ARGS(prefix), name, suffix)));
        if (takes)
            rc_store_entry(store, &self->symbols, symbol)->value = self;
        else if (rc_dict_get(&self->symbols, symbol))
            return false;
    }
    return true;
}

static bool try_name(rc_naming *self, rc_sketch *sketch, const char *name)
{
    rc_text words = rc_words_of(self->store, rc_text_of(name));
    bool is_reserved =
        rc_word_is_in(words,
                      "schema rowcast bool string datetime json i8 i16 i32 i64 u8 u16 u32 u64 "
                      "f32 f64") ||
        rc_text_skip(&words, "list_of_") || rc_text_skip(&words, "optional_") ||
        rc_text_skip(&words, "type_of_") || rc_text_skip(&words, "ref_") ||
        (rc_text_find(words, rc_text_of("_by_")) &&
         rc_word_is_in(rc_last_word(words), RC_UNIQUE_NAMES));
    if (!rc_is_identifier(rc_text_of(name)) || is_reserved || !are_free(self, sketch, name, false))
        return false;
    sketch->name = name;
    return are_free(self, sketch, name, true);
}

/** Takes `name`, or else `fallback`, or else a number after the first of them that can have one. */
static void choose_name(rc_naming *self, rc_sketch *sketch, const char *name, const char *fallback)
{
    if (try_name(self, sketch, name) || try_name(self, sketch, fallback))
        return;
    const char *stem = rc_is_identifier(rc_text_of(name)) ? name : fallback;
    rc_dict_entry *entry = rc_store_entry(self->store, &self->counts, rc_text_of(stem));
    size_t *number = entry->value = entry->value ? entry->value : RC_MAKE(self->store, size_t, 1);
    /* Without its capitals, no stem reads as one of the generator's own phrases. */
    const char *plain = capitalized(self->store, rc_store_fold(self->store, rc_text_of(stem)));
    for (bool is_named = false; !is_named;) {
        *number = RC_MAX(*number, 1) + 1;
        is_named = try_name(self, sketch, rc_store_printf(self->store, "%s%zu", stem, *number)) ||
                   try_name(self, sketch, rc_store_printf(self->store, "%s%zu", plain, *number));
    }
}

static int compare_members(const void *a, const void *b)
{
    return strcmp((*(rc_sketch_field *const *)a)->name, (*(rc_sketch_field *const *)b)->name);
}

/** What makes two declarations the same. One of few parts must have the same title too. */
static rc_text shape_of(rc_store *store, const rc_sketch *sketch, rc_text words)
{
    size_t count = sketch->fields.count;
    rc_sketch_field **fields = RC_MAKE(store, rc_sketch_field *, count + 1);
    for (size_t i = 0; i < count; i++)
        fields[i] = sketch->fields.items[i];
    if (sketch->kind == RC_SKETCH_ENUM)
        qsort(fields, count, sizeof *fields, compare_members);
    rc_buffer text = {0};
    if (count < (sketch->kind == RC_SKETCH_ENUM ? 3 : 2) || (count && fields[0]->is_unspelled))
        rc_buffer_append(&text, words.data, words.length);
    for (size_t i = 0; i < count; i++) {
        rc_buffer_puts(&text, "\n");
        rc_print_field(&text, fields[i]);
    }
    return rc_store_take(store, &text);
}

static void name_types(rc_naming *self, const rc_sketch *owner, const char *owner_name);

static void name_type(rc_naming *self, const rc_sketch_field *field, const char *owner_name)
{
    rc_store *store = self->store;
    rc_sketch_type *type = rc_type_innermost(field->type);
    rc_sketch *sketch = type->ref ? NULL : type->sketch;
    if (!sketch)
        return;
    rc_text words = rc_words_of(store, sketch->title);
    if (!words.length)
        words = rc_text_of(field->name);
    if (type != field->type || sketch->kind == RC_SKETCH_ENUM)
        words = rc_singular(store, words);
    const char *name = capitalized(store, words);
    const char *long_name = rc_store_printf(store, "%s%s", owner_name, name);
    bool is_vague = rc_word_is_in(rc_first_word(words), "field") ||
                    rc_word_is_in(words, "type kind category class mode state status value entry "
                                         "data info first second third fourth");
    name_fields(store, sketch);
    name_types(self, sketch, is_vague || rc_is_digit(*name) ? owner_name : name);

    rc_dict_entry *entry = rc_store_entry(store, &self->shapes, shape_of(store, sketch, words));
    rc_sketch *same = entry->value;
    if (!same) {
        entry->value = sketch;
        choose_name(self, sketch, is_vague ? long_name : name, long_name);
        return;
    }
    /* `min_cost` and `max_cost` share a Cost. */
    type->sketch = same;
    rc_text theirs = rc_words_of(store, same->title);
    if (!rc_text_equal(theirs, words) && rc_text_equal(rc_last_word(theirs), rc_last_word(words)) &&
        !is_vague && !rc_word_is_in(rc_last_word(words), "type kind"))
        try_name(self, same, capitalized(store, rc_last_word(words)));
}

static void name_types(rc_naming *self, const rc_sketch *owner, const char *owner_name)
{
    for (size_t i = 0; i < owner->fields.count && owner->kind != RC_SKETCH_ENUM; i++)
        name_type(self, owner->fields.items[i], owner_name);
}

static void name_table(rc_naming *self, rc_sketch *table, size_t position)
{
    rc_store *store = self->store;
    rc_text words = rc_words_of(store, table->title);
    const char *name =
        capitalized(store, table->kind == RC_SKETCH_TABLE ? rc_singular(store, words) : words);
    rc_text file = rc_text_of(table->sources.items[0]->file);
    rc_text stem = rc_path_stem(file);
    rc_text place = rc_text_equal(stem, table->title) ? rc_path_name(rc_path_folder(file)) : stem;
    const char *lead = capitalized(store, rc_singular(store, rc_words_of(store, place)));
    if (!rc_is_identifier(rc_text_of(lead)) || strcmp(lead, name) == 0)
        lead = rc_is_identifier(rc_text_of(name)) ? "" : "Table";
    choose_name(self, table, name,
                *name ? rc_store_printf(store, "%s%s", lead, name)
                      : rc_store_printf(store, "Table%zu", position + 1));
    name_fields(store, table);
}

void rc_name_tables(rc_store *store, rc_sketchs tables, rc_naming *naming)
{
    naming->store = store;
    for (size_t i = 0; i < tables.count; i++)
        name_table(naming, tables.items[i], i);
}

void rc_name_types(rc_sketchs tables, rc_naming *naming)
{
    for (size_t i = 0; i < tables.count; i++)
        name_types(naming, tables.items[i], tables.items[i]->name);
}

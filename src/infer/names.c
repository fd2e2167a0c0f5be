/* Names for tables, types, fields and members, none of which clash in data or in C. */
#include <stdlib.h>

#include "base/path.h"
#include "infer/sketch.h"

/* Fields and members ----------------------------------------------------------------------- */

/** What is known of one loose spelling among the fields of a struct. */
typedef struct claim {
    const rc_sketch_field *field; /**< One that the data spells so. */
    bool is_shared;               /**< Another one too. */
    bool is_named;
    size_t numbered; /**< How many names were made of it and a number. */
} claim;

static claim *claim_of(rc_store *store, rc_dict *claims, rc_text name)
{
    return RC_FILED(store, claims, rc_store_fold(store, name), claim);
}

static const char *wanted_name(rc_store *store, const rc_sketch_field *field, size_t position)
{
    /* An enum's member keeps the data's spelling, so that a dump gives back the same text. */
    if (!field->type && rc_is_identifier(field->spelling))
        return rc_store_text(store, field->spelling).data;
    if (rc_is_spelled(field->words))
        return RC_PRINT(store, "%s%.*s", rc_is_digit(*field->words.data) ? "field_" : "",
                        RC_TEXT_ARGS(field->words));
    if (field->is_key)
        return "id";
    if (rc_word_is_in(field->spelling, "# ##"))
        return field->spelling.length == 1 ? "number" : "mark";
    return RC_PRINT(store, "%s_%zu", field->type ? "field" : "value", position + 1);
}

/** False if the name is taken, or would find the values of another field. */
static bool try_field_name(rc_sketch_field *field, const char *name, claim *same)
{
    bool finds_it = (!field->is_unspelled && rc_text_is(field->spelling, name)) ||
                    (same->field == field && !same->is_shared);
    if (same->is_named || (same->field && !finds_it))
        return false;
    field->name = name;
    field->needs_spelling = !field->is_unspelled && !finds_it;
    return same->is_named = true;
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
    for (size_t i = 0; i < owner->fields.count; i++) {
        rc_sketch_field *field = owner->fields.items[i];
        const char *wanted = wanted_name(store, field, i);
        claim *stem = claim_of(store, &claims, rc_text_of(wanted));
        const char *name = wanted;
        while (!try_field_name(field, name, claim_of(store, &claims, rc_text_of(name))))
            name = name == wanted && *field->spelling.data == '@'
                       ? RC_PRINT(store, "%s_attribute", wanted)
                       : RC_PRINT(store, "%s_%zu", wanted, ++stem->numbered + 1);
    }
}

/* Declarations ----------------------------------------------------------------------------- */

/** `ItemKind`, or "" if the words are not spelled. */
static const char *capitalized(rc_store *store, rc_text words)
{
    char *name = RC_MAKE(store, char, words.length + 1);
    for (char *at = name; rc_is_spelled(words);) {
        rc_text word = rc_text_take_until(&words, '_');
        memcpy(at, word.data, word.length);
        if (*at >= 'a' && *at <= 'z')
            *at = (char)(*at - 'a' + 'A');
        at += word.length;
    }
    return name;
}

/** Whether it is valid, and neither the schema language nor the generator has a use for it. */
static bool can_declare(rc_store *store, const char *name)
{
    rc_text words = rc_words_of(store, rc_text_of(name));
    return rc_is_identifier(rc_text_of(name)) &&
           !(rc_word_is_in(words, "schema rowcast bool string datetime json i8 i16 i32 i64 u8 u16 "
                                  "u32 u64 f32 f64") ||
             (rc_text_find(words, rc_text_of("_by_")) && rc_ends_in(words, RC_UNIQUE_NAMES)) ||
             rc_text_skip(&words, "list_of_") || rc_text_skip(&words, "optional_") ||
             rc_text_skip(&words, "type_of_") || rc_text_skip(&words, "ref_"));
}

/** Takes a name, unless one of the C names that the declaration would need is taken. */
static bool try_name(rc_naming *self, rc_sketch *sketch, const char *name)
{
    rc_store *store = self->store;
    rc_buffer text = {0};
    rc_buffer_puts(&text, name);
    if (sketch->kind > RC_SKETCH_STRUCT)
        rc_buffer_printf(&text, ",%sget,%srows,%sall,table%s", name, name, name, name);
    for (size_t i = 0; i < sketch->fields.count && sketch->kind == RC_SKETCH_ENUM; i++)
        rc_buffer_printf(&text, ",%s%s", name, sketch->fields.items[i]->name);
    rc_text symbols = rc_store_fold(store, rc_store_take(store, &text));
    if (!can_declare(store, name))
        return false;
    for (rc_text rest = symbols; rest.length;)
        if (rc_dict_get(&self->symbols, rc_text_take_until(&rest, ',')))
            return false;
    while (symbols.length)
        rc_store_add(store, &self->symbols, rc_text_take_until(&symbols, ','));
    sketch->name = name;
    return true;
}

/** Takes `name`, or else `fallback`, or else a name with a number. */
static void choose_name(rc_naming *self, rc_sketch *sketch, const char *name, const char *fallback)
{
    if (try_name(self, sketch, name) || try_name(self, sketch, fallback))
        return;
    const char *stem = can_declare(self->store, name)       ? name
                       : can_declare(self->store, fallback) ? fallback
                                                            : "Data";
    size_t *count = RC_FILED(self->store, &self->counts, rc_text_of(stem), size_t);
    while (!try_name(self, sketch, RC_PRINT(self->store, "%s%zu", stem, ++*count + 1)))
        ;
}

static int compare_members(const void *a, const void *b)
{
    return strcmp((*(rc_sketch_field *const *)a)->name, (*(rc_sketch_field *const *)b)->name);
}

/** What makes two declarations the same. One of few parts must be called much the same too. */
static rc_text shape_of(rc_store *store, const rc_sketch *sketch)
{
    size_t count = sketch->fields.count;
    rc_sketch_field **fields = RC_MAKE(store, rc_sketch_field *, count + 1);
    for (size_t i = 0; i < count; i++)
        fields[i] = sketch->fields.items[i];
    if (sketch->kind == RC_SKETCH_ENUM)
        qsort(fields, count, sizeof *fields, compare_members);
    rc_buffer text = {0};
    if (count < 3 || fields[0]->is_unspelled)
        rc_buffer_printf(&text, "%.*s", RC_TEXT_ARGS(rc_last_word(sketch->words)));
    for (size_t i = 0; i < count; i++) {
        rc_buffer_puts(&text, "\n");
        rc_print_field(&text, fields[i]);
    }
    return rc_store_take(store, &text);
}

static void name_type(rc_naming *self, const rc_sketch_field *field, const char *owner_name)
{
    rc_store *store = self->store;
    rc_sketch_type *type = rc_type_innermost(field->type);
    rc_sketch *sketch = type->ref ? NULL : type->sketch;
    if (!sketch)
        return;
    rc_text words = rc_is_spelled(sketch->words) ? sketch->words : rc_text_of(field->name);
    if (type != field->type || sketch->kind == RC_SKETCH_ENUM)
        words = rc_singular(store, words);
    sketch->words = words;
    const char *name = capitalized(store, words);
    const char *long_name = RC_PRINT(store, "%s%s", owner_name, name);
    bool is_vague = rc_starts_with(words, "field") ||
                    rc_word_is_in(words, "type kind category class mode state status value entry "
                                         "data info first second third fourth");
    name_fields(store, sketch);
    for (size_t i = 0; i < sketch->fields.count && sketch->kind != RC_SKETCH_ENUM; i++)
        name_type(self, sketch->fields.items[i],
                  is_vague || rc_is_digit(*name) ? owner_name : name);

    rc_sketch **same = RC_FILED(store, &self->shapes, shape_of(store, sketch), rc_sketch *);
    if (!*same) {
        *same = sketch;
        choose_name(self, sketch, is_vague ? long_name : name, long_name);
        return;
    }
    /* `min_cost` and `max_cost` share a Cost. */
    rc_text last = rc_last_word(words);
    type->sketch = *same;
    if (!rc_text_equal(type->sketch->words, words) &&
        rc_text_equal(rc_last_word(type->sketch->words), last) && !is_vague &&
        !rc_word_is_in(last, "type kind"))
        try_name(self, type->sketch, capitalized(store, last));
}

void rc_name_tables(rc_naming *naming, rc_sketches tables)
{
    rc_store *store = naming->store;
    for (size_t i = 0; i < tables.count; i++) {
        rc_sketch *table = tables.items[i];
        const char *name =
            capitalized(store, table->kind == RC_SKETCH_TABLE ? rc_singular(store, table->words)
                                                              : table->words);
        /* If that is taken, its file may tell it apart, or else its folder. */
        rc_text file = rc_text_of(table->sources.items[0].file);
        rc_text place = rc_words_of(store, rc_path_stem(file));
        if (rc_text_equal(place, table->words))
            place = rc_words_of(store, rc_path_name(rc_path_folder(file)));
        const char *lead = capitalized(store, rc_singular(store, place));
        if (!rc_is_identifier(rc_text_of(lead)) || strcmp(lead, name) == 0)
            lead = can_declare(store, name) ? "" : "Table";
        choose_name(naming, table, name,
                    *name ? RC_PRINT(store, "%s%s", lead, name)
                          : RC_PRINT(store, "Table%zu", i + 1));
        name_fields(store, table);
    }
}

void rc_name_types(rc_naming *naming, rc_sketches tables)
{
    for (size_t i = 0; i < tables.count; i++)
        for (size_t at = 0; at < tables.items[i]->fields.count; at++)
            name_type(naming, tables.items[i]->fields.items[at], tables.items[i]->name);
}

/* Names for tables, types, fields and members, none of which clash in data or in C. */
#include <stdlib.h>

#include "base/path.h"
#include "infer/sketch.h"

/* Fields and members ----------------------------------------------------------------------- */

/** The fields of one struct that have a loose spelling. */
typedef struct claim {
    const rc_sketch_field *field;
    bool is_shared;
    bool is_named;
} claim;

static claim *claim_of(rc_store *store, rc_dict *claims, rc_text name)
{
    return RC_FILED(store, claims, rc_store_fold(store, name), claim);
}

static rc_text wanted_name(rc_store *store, const rc_sketch *owner, size_t position)
{
    const rc_sketch_field *field = owner->fields.items[position];
    /* A member keeps the data's spelling, so that a dump gives back the same text. */
    if (owner->kind == RC_SKETCH_ENUM && rc_is_identifier(field->spelling))
        return rc_store_text(store, field->spelling);
    if (rc_is_spelled(field->words))
        return rc_store_printf(store, "%s%.*s", rc_is_digit(*field->words.data) ? "field_" : "",
                               RC_TEXT_ARGS(field->words));
    if (field->is_key)
        return rc_text_of("id");
    if (rc_word_is_in(field->spelling, "# ##"))
        return rc_text_of(field->spelling.length == 1 ? "number" : "mark");
    return rc_store_printf(store, "%s_%zu", owner->kind == RC_SKETCH_ENUM ? "value" : "field",
                           position + 1);
}

static void name_field(rc_store *store, const rc_sketch *owner, size_t position, rc_dict *claims)
{
    rc_sketch_field *field = owner->fields.items[position];
    rc_text wanted = wanted_name(store, owner, position);
    rc_text name = wanted;
    /* Past a few, the position saves trying every number that is taken. */
    for (size_t number = 2;; number = number < 8 ? number + 1 : RC_MAX(number, position) + 1) {
        claim *other = claim_of(store, claims, name);
        bool finds_it = (!field->is_unspelled && rc_text_equal(field->spelling, name)) ||
                        (other->field == field && !other->is_shared);
        if (!other->is_named && (finds_it || !other->field)) {
            other->is_named = true;
            field->name = name.data;
            field->needs_spelling = !field->is_unspelled && !finds_it;
            return;
        }
        name = number == 2 && *field->spelling.data == '@'
                   ? rc_store_printf(store, "%s_attribute", wanted.data)
                   : rc_store_printf(store, "%s_%zu", wanted.data, number);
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

/** The loose forms of the C names that a declaration would need under `name`. */
static rc_texts symbols_of(rc_store *store, const rc_sketch *sketch, const char *name)
{
    static const char *const of_tables[][2] = {
        {"", "get"}, {"", "rows"}, {"", "all"}, {"table", ""}};
    rc_texts symbols = {0};
    *RC_PUSH(store, symbols) = rc_text_of(name);
    for (size_t i = 0; i < RC_COUNT(of_tables) && sketch->kind > RC_SKETCH_STRUCT; i++)
        *RC_PUSH(store, symbols) =
            rc_store_printf(store, "%s%s%s", of_tables[i][0], name, of_tables[i][1]);
    for (size_t i = 0; i < sketch->fields.count && sketch->kind == RC_SKETCH_ENUM; i++)
        *RC_PUSH(store, symbols) =
            rc_store_printf(store, "%s%s", name, sketch->fields.items[i]->name);
    for (size_t i = 0; i < symbols.count; i++)
        symbols.items[i] = rc_store_fold(store, symbols.items[i]);
    return symbols;
}

/** Whether the schema language or the generator has a use of its own for these words. */
static bool is_reserved(rc_text words)
{
    return rc_word_is_in(words,
                         "schema rowcast bool string datetime json i8 i16 i32 i64 u8 u16 u32 "
                         "u64 f32 f64") ||
           (rc_text_find(words, rc_text_of("_by_")) && rc_ends_in(words, RC_UNIQUE_NAMES)) ||
           rc_text_skip(&words, "list_of_") || rc_text_skip(&words, "optional_") ||
           rc_text_skip(&words, "type_of_") || rc_text_skip(&words, "ref_");
}

static bool try_name(rc_naming *self, rc_sketch *sketch, const char *name)
{
    if (!rc_is_identifier(rc_text_of(name)) ||
        is_reserved(rc_words_of(self->store, rc_text_of(name))))
        return false;
    rc_texts symbols = symbols_of(self->store, sketch, name);
    for (size_t i = 0; i < symbols.count; i++)
        if (rc_dict_get(&self->symbols, symbols.items[i]))
            return false;
    for (size_t i = 0; i < symbols.count; i++)
        rc_store_add(self->store, &self->symbols, symbols.items[i]);
    sketch->name = name;
    return true;
}

/** Takes `name`, or else `fallback`, or else a number after the first of them that can have one. */
static void choose_name(rc_naming *self, rc_sketch *sketch, const char *name, const char *fallback)
{
    rc_store *store = self->store;
    if (try_name(self, sketch, name) || try_name(self, sketch, fallback))
        return;
    rc_text stem = rc_text_of(rc_is_identifier(rc_text_of(name)) ? name : fallback);
    size_t *count = RC_FILED(store, &self->counts, stem, size_t);
    /* Without its capitals, no stem reads as one of the generator's own phrases. */
    const char *plain = capitalized(store, rc_store_fold(store, stem));
    do
        ++*count;
    while (!try_name(self, sketch, rc_store_printf(store, "%s%zu", stem.data, *count + 1).data) &&
           !try_name(self, sketch, rc_store_printf(store, "%s%zu", plain, *count + 1).data));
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
    const char *long_name = rc_store_printf(store, "%s%s", owner_name, name).data;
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

static void name_table(rc_naming *self, rc_sketch *table, size_t position)
{
    rc_store *store = self->store;
    const char *name = capitalized(
        store, table->kind == RC_SKETCH_TABLE ? rc_singular(store, table->words) : table->words);
    /* If that is taken, its file may tell it apart, or else its folder. */
    rc_text file = rc_text_of(table->sources.items[0]->file);
    rc_text place = rc_words_of(store, rc_path_stem(file));
    if (rc_text_equal(place, table->words))
        place = rc_words_of(store, rc_path_name(rc_path_folder(file)));
    const char *lead = capitalized(store, rc_singular(store, place));
    if (!rc_is_identifier(rc_text_of(lead)) || strcmp(lead, name) == 0)
        lead = rc_is_identifier(rc_text_of(name)) ? "" : "Table";
    rc_text fallback = *name ? rc_store_printf(store, "%s%s", lead, name)
                             : rc_store_printf(store, "Table%zu", position + 1);
    choose_name(self, table, name, fallback.data);
    name_fields(store, table);
}

void rc_name_tables(rc_naming *naming, rc_sketches tables)
{
    for (size_t i = 0; i < tables.count; i++)
        name_table(naming, tables.items[i], i);
}

void rc_name_types(rc_naming *naming, rc_sketches tables)
{
    for (size_t i = 0; i < tables.count; i++)
        for (size_t at = 0; at < tables.items[i]->fields.count; at++)
            name_type(naming, tables.items[i]->fields.items[at], tables.items[i]->name);
}

/* Giving names their meanings, and following routes. */
#include "record/route.h"

#include "base/glob.h"
#include "base/loose.h"
#include "record/container.h"
#include "record/scalar.h"

/* Meanings --------------------------------------------------------------------------------- */

static bool is_record(const rc_binder *binder, const rc_slot *slot)
{
    return slot == binder->table->shape->slots;
}

static bool cut_ending(rc_text *name, const char *ending)
{
    size_t length = strlen(ending);
    if (name->length <= length ||
        !rc_text_is_caseless(rc_text_after(*name, name->length - length), ending))
        return false;
    name->length -= length;
    return true;
}

/** Whether `word` is a field of the list's elements, as `add` may be. */
static bool is_element_field(const rc_slot *list, const char *word)
{
    const rc_slot *element = list->inner->slots;
    return element->kind == ROWCAST_STRUCT && rc_names_find(element->names, rc_text_of(word)) >= 0;
}

/** Finds `_base`, `_clear`, `_delete`, `LIST.add` and `LIST.remove`. */
static rc_route *find_control(const rc_binder *binder, rc_path_search *search, rc_text name,
                              rc_dialect dialect, rc_plane *plane)
{
    const rc_slot *controls = binder->table->control->slots->children;
    const bool allowed[RC_CONTROL_COUNT] = {binder->table->info->key.field_count > 0,
                                            binder->job->layer > 0, binder->job->layer > 0};
    for (int i = 0; i < RC_CONTROL_COUNT; i++) {
        if (allowed[i] && rc_text_is_caseless(name, controls[i].name)) {
            *plane = RC_PLANE_CONTROL;
            return rc_route_new(search, &controls[i], RC_STEP_END, NULL);
        }
    }
    bool adds = cut_ending(&name, ".add");
    if (!adds && !cut_ending(&name, ".remove"))
        return NULL;
    rc_route *route = rc_path_find(search, binder->table->shape->slots, name);
    const rc_route *last = route;
    while (last && last->step == RC_STEP_BOX)
        last = last->next;
    if (!last || last->step != RC_STEP_END || last->slot->kind != ROWCAST_LIST)
        return NULL;
    if (dialect != RC_MEMBERS && is_element_field(last->slot, adds ? "add" : "remove"))
        return NULL;
    *plane = adds ? RC_PLANE_ADD : RC_PLANE_REMOVE;
    return route;
}

/** A column may name a field of a `@multirow` list's elements by itself. */
static rc_route *find_in_multirow(rc_path_search *search, const rc_slot *record, rc_text name)
{
    rc_route *route = NULL;
    for (size_t i = 0; i < record->type->field_count; i++) {
        const rc_slot *list = &record->children[i];
        if (!(list->field->flags & ROWCAST_FIELD_MULTIROW) || !list->inner->slots->children)
            continue;
        rc_route *other = rc_route_new(search, list, RC_STEP_ELEMENT,
                                       rc_path_find(search, list->inner->slots, name));
        search->is_ambiguous |= route && other;
        route = other ? other : route;
    }
    return route;
}

static void find_route(const rc_binder *binder, rc_path_search *search, const rc_slot *slot,
                       rc_text name, rc_dialect dialect, rc_meaning *meaning)
{
    if (is_record(binder, slot) && rc_names_find_exact(slot->names, name) < 0)
        meaning->route = find_control(binder, search, name, dialect, &meaning->plane);
    if (!meaning->route)
        meaning->route = dialect == RC_MEMBERS ? rc_path_split(search, slot, name, name.length)
                                               : rc_path_find(search, slot, name);
    if (meaning->route || search->is_ambiguous)
        return;
    if (dialect == RC_COLUMNS && is_record(binder, slot)) {
        meaning->route = find_in_multirow(search, slot, name);
    } else if (dialect == RC_MARKUP && name.length > 2 && name.data[name.length - 2] == '_' &&
               strchr("isflkm", name.data[name.length - 1])) {
        meaning->suffix = name.data[name.length - 1];
        meaning->route = rc_path_find(search, slot, (rc_text){name.data, name.length - 2});
    }
}

static bool glob_ignores(rc_text pattern, rc_text name)
{
    char lower[2][RC_LONGEST_NAME];
    rc_text texts[] = {pattern, name};
    for (size_t i = 0; i < RC_COUNT(texts) && texts[i].length <= RC_LONGEST_NAME; i++) {
        for (size_t at = 0; at < texts[i].length; at++)
            lower[i][at] = rc_lower(texts[i].data[at]);
        texts[i].data = lower[i];
    }
    return rc_glob_match(texts[0], texts[1]) || rc_names_match(pattern, name);
}

bool rc_is_ignored_name(const rowcast_table_info *table, rc_text name)
{
    if (rc_text_is(name, "$schema"))
        return true;
    for (const char *const *glob = table->ignore; glob && *glob; glob++) {
        if (glob_ignores(rc_text_of(*glob), name))
            return true;
        /* In a path, any one step may be the name that is ignored. */
        for (size_t start = 0, end = 0; end <= name.length; end++) {
            if (end < name.length && name.data[end] != '.' && name.data[end] != '[')
                continue;
            if (end > start &&
                glob_ignores(rc_text_of(*glob), (rc_text){name.data + start, end - start}))
                return true;
            start = end + 1;
        }
    }
    return false;
}

bool rc_is_wanted_variant(const rc_binder *binder, const char *variant)
{
    /* Language tags are spelled `pt_BR` and `pt-br` alike. */
    const char *wanted = binder->job->reading->variant;
    return variant && wanted && rc_names_match(rc_text_of(variant), rc_text_of(wanted));
}

rc_meaning *rc_resolve(rc_binder *binder, rc_arena *arena, const rc_slot *slot, rc_text name,
                       rc_dialect dialect)
{
    rc_meaning *meaning = RC_NEW(arena, rc_meaning, 1);
    name.data =
        rc_binder_got(binder, meaning ? rc_arena_text(arena, name.data, name.length) : NULL);
    if (!meaning || !name.data)
        return NULL;
    *meaning = (rc_meaning){.name = name, .plane = RC_PLANE_RECORD};
    rc_path_search search = RC_PATH_SEARCH(arena);
    const char *at = strrchr(name.data, '@');
    bool is_in_brackets = at && at[strcspn(at, "[]")] == ']';
    if (at && !is_in_brackets && rc_names_find(slot->names, name) == RC_NO_NAME) {
        name.length = (size_t)(at - name.data);
        meaning->is_variant = true;
    }
    find_route(binder, &search, slot, name, dialect, meaning);
    if (search.out_of_memory) {
        rc_out_of_memory(binder);
        return NULL;
    }
    if (meaning->is_variant && meaning->route && !rc_is_wanted_variant(binder, at + 1))
        meaning->verdict = RC_IGNORED;
    else if (search.is_ambiguous)
        meaning->verdict = RC_AMBIGUOUS;
    else if (meaning->route)
        meaning->verdict = RC_FOUND;
    else if (search.is_omitted)
        meaning->verdict = RC_OMITTED;
    if (meaning->verdict == RC_FOUND && meaning->route->step == RC_STEP_END &&
        meaning->plane == RC_PLANE_RECORD && !meaning->is_variant)
        meaning->plain = meaning->route->slot;
    return meaning;
}

void rc_meaning_note(rc_binder *binder, const rc_meaning *meaning)
{
    rc_segment *segment = binder->segment;
    if (meaning->verdict != RC_FOUND)
        return;
    const rc_slot *root = meaning->route->slot;
    while (root->parent)
        root = root->parent;
    for (const rc_slot *slot = meaning->route->slot; slot && is_record(binder, root);
         slot = slot->parent)
        rc_bit_set(segment->named, slot->index);
    segment->has_variant |= meaning->is_variant;
    segment->inherits |=
        meaning->route->slot == &binder->table->control->slots->children[RC_CONTROL_BASE];
}

rc_meaning *rc_meaning_of(rc_binder *binder, const rc_slot *slot, rc_text name, rc_dialect dialect)
{
    rc_lexicon *lexicon = rc_lexicon_of(binder, slot);
    rc_dict_entry *entry =
        lexicon ? rc_dict_put(&lexicon->meanings[dialect], &binder->arena, name) : NULL;
    if (!rc_binder_got(binder, entry))
        return NULL;
    if (!entry->value) {
        entry->value = rc_resolve(binder, &binder->arena, slot, name, dialect);
        if (entry->value)
            rc_meaning_note(binder, entry->value);
    }
    return entry->value;
}

void rc_warn_unknown(rc_binder *binder, const rc_slot *slot, rc_text name)
{
    rc_dict_entry *entry = rc_dict_put(&binder->warned, &binder->arena, name);
    if (!rc_binder_got(binder, entry) || entry->value)
        return;
    entry->value = binder;
    const rowcast_table_info *table = binder->table->info;
    if (table->flags & ROWCAST_TABLE_PARTIAL || rc_is_ignored_name(table, name))
        return;
    if (!name.length) {
        rc_bad_source(binder, ROWCAST_WARNING, ROWCAST_CODE_NAME,
                      "values with no name are not read; @ignore(\"\") passes over them");
        return;
    }
    if (slot->kind != ROWCAST_STRUCT) {
        rc_bad_source(binder, ROWCAST_WARNING, ROWCAST_CODE_NAME,
                      "%s is not read: it is no part of the %s that stands here",
                      rc_quote(name).text, slot->type->name);
        return;
    }
    bool suggests = binder->segment->report.count < RC_REPORT_LIMIT;
    rc_bad_source(binder, ROWCAST_WARNING, ROWCAST_CODE_NAME, "%s is not a field of %s%s",
                  rc_quote(name).text, slot->type->name,
                  suggests ? rc_names_suggest(slot->type, name).text : "");
}

bool rc_meaning_use(rc_binder *binder, const rc_slot *slot, rc_meaning *meaning)
{
    if (!meaning || meaning->verdict >= RC_FOUND)
        return meaning && meaning->verdict == RC_FOUND;
    if (meaning->verdict == RC_UNKNOWN)
        rc_warn_unknown(binder, slot, meaning->name);
    else
        rc_bad_source(binder, ROWCAST_ERROR, ROWCAST_CODE_AMBIGUOUS,
                      "%s fits two fields of %s; spell it as the schema does",
                      rc_quote(meaning->name).text, slot->type->name);
    meaning->verdict = RC_IGNORED;
    return false;
}

/* Following -------------------------------------------------------------------------------- */

/** The rest of a path, in the struct that a union has turned out to hold. */
static const rc_route *route_in_case(rc_binder *binder, const rc_slot *member, rc_text path)
{
    static const rc_route nowhere;
    rc_lexicon *lexicon = rc_lexicon_of(binder, member);
    rc_dict_entry *entry = lexicon ? rc_dict_put(&lexicon->cases, &binder->arena, path) : NULL;
    if (!rc_binder_got(binder, entry))
        return NULL;
    if (!entry->value) {
        rc_path_search search = RC_PATH_SEARCH(&binder->arena);
        rc_route *found = rc_path_find(&search, member, entry->key);
        entry->value = found && !search.is_ambiguous ? found : (void *)&nowhere;
        if (search.out_of_memory)
            rc_out_of_memory(binder);
    }
    return entry->value != &nowhere ? entry->value : NULL;
}

static rc_frame *take_step(rc_binder *binder, rc_frame *frame, const rc_route *route, bool create)
{
    const rc_slot *slot = route->slot;
    rc_cell key = rc_cell_of(route->text, RC_FORM_TEXT);
    switch (route->step) {
    case RC_STEP_ELEMENT: {
        uint64_t part =
            slot->field->flags & ROWCAST_FIELD_MULTIROW && !slot->level ? binder->part : 0;
        frame = rc_element(binder, frame, slot, part << 32 | route->number, create);
        if (frame && route->place)
            frame->index = route->place;
        return frame;
    }
    case RC_STEP_ENTRY: return rc_map_entry(binder, frame, slot, &key, create);
    case RC_STEP_BOX: return rc_box(binder, frame, slot, create);
    default:
        if (create && !rc_is_given(frame, slot))
            return rc_choose(binder, frame, slot, &RC_EMPTY_CELL);
        return rc_box(binder, frame, slot, false);
    }
}

const rc_route *rc_follow(rc_binder *binder, rc_frame **frame, const rc_meaning *meaning,
                          bool create, const rc_cell *cell)
{
    if (meaning->plane != RC_PLANE_RECORD)
        *frame = create ? rc_record_plane(binder, meaning->plane) : NULL;
    const rc_route *route = meaning->route;
    while (*frame && route && route->step > RC_STEP_TAG) {
        *frame = take_step(binder, *frame, route, create);
        if (!*frame)
            break;
        if (route->step != RC_STEP_CASE) {
            route = route->next;
            continue;
        }
        route = route_in_case(binder, (*frame)->shape->slots, route->text);
        if (!route && create)
            rc_warn_unknown(binder, (*frame)->shape->slots, meaning->name);
        if (route && cell && cell->length)
            create = !rc_gives_nothing(route, cell);
    }
    return *frame ? route : NULL;
}

void rc_put_named(rc_binder *binder, rc_frame *frame, const rc_meaning *meaning,
                  const rc_cell *cell)
{
    bool is_empty = rc_gives_nothing(meaning->route, cell);
    const rc_route *end = rc_follow(binder, &frame, meaning, !is_empty, cell);
    if (!end || (is_empty && (meaning->is_variant || end->step == RC_STEP_TAG)))
        return;
    if (meaning->is_variant)
        rc_withdraw(frame, end->slot);
    if (end->step == RC_STEP_TAG)
        rc_choose(binder, frame, end->slot, cell);
    else
        rc_put(binder, frame, end->slot, cell);
}

bool rc_enter_entry(rc_binder *binder, rc_frame **frame, const rc_slot **slot, const rc_cell *key)
{
    if (rc_cell_is_empty(key))
        return rc_bad_value(binder, *frame, *slot, ROWCAST_CODE_MISSING, "an entry has no \"%s\"",
                            (*slot)->field->entries[0]);
    if ((*slot)->kind == ROWCAST_MAP) {
        *frame = rc_map_entry(binder, *frame, *slot, key, true);
        *slot = *frame ? RC_ENTRY_VALUE(*frame) : NULL;
    } else {
        if ((*slot)->boxed)
            *frame = rc_box(binder, *frame, *slot, true);
        const rc_slot *fields = rc_slot_fields(*slot);
        rc_meaning *meaning =
            *frame ? rc_meaning_of(binder, fields, rc_cell_text(key), RC_MEMBERS) : NULL;
        *slot = rc_meaning_use(binder, fields, meaning) ? meaning->plain : NULL;
    }
    return *slot != NULL;
}

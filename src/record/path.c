/* Reading a name as a path: `pos.x`, `drops[0].item`, `slot0`, `Drop1Item`. */
#include "record/route.h"

static rc_route *find_below(rc_path_search *search, const rc_slot *slot, rc_text rest);

static rc_text after_punctuation(rc_text text)
{
    while (text.length && rc_is_path_mark(text.data[0]))
        text = rc_text_after(text, 1);
    return text;
}

/** How far it is to the first of the characters in `stops`, or to the end. */
static size_t span_until(rc_text text, const char *stops)
{
    size_t length = 0;
    while (length < text.length && !strchr(stops, text.data[length]))
        length++;
    return length;
}

rc_route *rc_route_new(rc_path_search *search, const rc_slot *slot, rc_step step, rc_route *next)
{
    if (step > RC_STEP_TAG && !next)
        return NULL;
    rc_route *route = RC_NEW(search->arena, rc_route, 1);
    if (route)
        *route = (rc_route){.slot = slot, .step = step, .next = next};
    search->out_of_memory |= !route;
    return route;
}

rc_route *rc_path_split(rc_path_search *search, const rc_slot *slot, rc_text path, size_t length)
{
    rc_text name = {path.data, length};
    int field = rc_names_find(slot->names, name);
    bool is_whole = length == path.length;
    search->is_ambiguous |= field == RC_TWO_NAMES && is_whole;
    /* The type of a field that was left out is unknown, so any path may lie in it. */
    search->is_omitted |= field == RC_NO_NAME && rc_names_omit(slot->type, name);
    return field < 0 ? NULL
                     : find_below(search, &slot->children[field], rc_text_after(path, length));
}

rc_route *rc_path_find(rc_path_search *search, const rc_slot *slot, rc_text path)
{
    bool was_omitted = search->is_omitted;
    rc_route *route = rc_path_split(search, slot, path, path.length);
    if (route || search->is_ambiguous || search->is_omitted != was_omitted ||
        path.length > RC_LONGEST_NAME)
        return route;
    size_t marked = span_until(path, ".[");
    if (marked < path.length)
        route = rc_path_split(search, slot, path, marked);
    if (route)
        return route;
    for (size_t length = 1; length < path.length; length++) {
        char before = path.data[length - 1];
        if (length == marked || rc_is_path_mark(before) ||
            (rc_is_digit(before) && rc_is_digit(path.data[length])))
            continue;
        rc_route *other = rc_path_split(search, slot, path, length);
        search->is_ambiguous |= route && other;
        route = other ? other : route;
    }
    return route;
}

static rc_route *find_in_list(rc_path_search *search, const rc_slot *slot, rc_text rest)
{
    rc_text digits = rc_text_take_digits(&rest);
    if (digits.length > 9)
        return NULL;
    rc_route *next = find_below(search, slot->inner->slots, rest);
    rc_route *route = rc_route_new(search, slot, RC_STEP_ELEMENT, next);
    for (size_t i = 0; route && i < digits.length; i++) {
        route->numbered = true;
        route->number = 10 * route->number + (uint64_t)(digits.data[i] - '0');
    }
    return route;
}

/** The key that `rest` starts with, of a map with these entries. It is empty if there is none. */
static rc_text key_in(const rc_shape *entry, rc_text rest)
{
    const rc_slot *key = &entry->slots[RC_KEY_SLOT];
    rc_text name = rc_text_after(rest, 1);
    bool is_last = entry->slots[RC_VALUE_SLOT].kind < ROWCAST_STRUCT;
    if (rest.data[0] == '[')
        return (rc_text){name.data, span_until(name, "]")};
    if (rest.data[0] == '.')
        return (rc_text){name.data, span_until(name, is_last ? "" : ".[")};
    name = after_punctuation(rest);
    if (key->kind == ROWCAST_ENUM || key->kind == ROWCAST_STRING)
        return key->names && rc_names_find(key->names, name) >= 0 ? name : rc_text_of("");
    rc_text digits = rc_text_take_digits(&name);
    /* In `mod-5` the hyphen is a mark, and in `mod_-5` a sign. */
    bool is_signed = digits.length && digits.data - rest.data > 1 && digits.data[-1] == '-';
    return (rc_text){digits.data - is_signed, digits.length + is_signed};
}

static rc_route *find_in_map(rc_path_search *search, const rc_slot *slot, rc_text rest)
{
    rc_text key = key_in(slot->inner, rest);
    if (!key.length)
        return NULL;
    rest = rc_text_after(rest, (size_t)(key.data - rest.data) + key.length);
    rc_route *next = find_below(search, &slot->inner->slots[RC_VALUE_SLOT], rest);
    rc_route *route = rc_route_new(search, slot, RC_STEP_ENTRY, next);
    if (route)
        route->text = key;
    return route;
}

static rc_route *find_in_union(rc_path_search *search, const rc_slot *slot, rc_text rest)
{
    if (rc_is_tag(slot, rest))
        return rc_route_new(search, slot, RC_STEP_TAG, NULL);
    rc_route *example = NULL;
    for (size_t i = 0; !example && i < slot->type->member_count; i++)
        example = rc_path_find(search, slot->cases[i]->slots, rest);
    rc_route *route = rc_route_new(search, slot, RC_STEP_CASE, example);
    if (!route)
        return NULL;
    route->text = rest;
    route->cases = RC_NEW(search->arena, const rc_route *, slot->type->member_count);
    search->out_of_memory |= !route->cases;
    return route->cases ? route : NULL;
}

/** The route for what follows a slot's own name in a path. */
static rc_route *find_below(rc_path_search *search, const rc_slot *slot, rc_text rest)
{
    rc_text_skip(&rest, "]");
    rc_text inside = after_punctuation(rest);
    if (!search->budget)
        return NULL;
    search->budget--;
    if (!inside.length)
        return rc_route_new(search, slot, RC_STEP_END, NULL);
    switch (slot->kind) {
    case ROWCAST_STRUCT: {
        rc_route *route = rc_path_find(search, rc_slot_fields(slot), inside);
        return slot->boxed ? rc_route_new(search, slot, RC_STEP_BOX, route) : route;
    }
    case ROWCAST_UNION: return find_in_union(search, slot, inside);
    case ROWCAST_MAP: return find_in_map(search, slot, rest);
    case ROWCAST_LIST:
    case ROWCAST_ARRAY: return find_in_list(search, slot, inside);
    default: return NULL;
    }
}

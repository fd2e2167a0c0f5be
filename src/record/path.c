/* Reading a name as a path: `pos.x`, `drops[0].item`, `slot0`, `Drop1Item`. */
#include "record/route.h"

static rc_route *find_below(rc_path_search *search, const rc_slot *slot, rc_text rest);

static rc_text after_punctuation(rc_text text)
{
    while (text.length && rc_is_path_mark(text.data[0]))
        text = rc_text_after(text, 1);
    return text;
}

static rc_text after_closer(rc_text text)
{
    return rc_text_after(text, text.length && strchr("])", text.data[0]));
}

/** How far it is to the first of the characters in `stops`, or to the end. */
static size_t span_until(rc_text text, const char *stops)
{
    size_t length = 0;
    while (length < text.length && !strchr(stops, text.data[length]))
        length++;
    return length;
}

/** Whether a name may end after `length` bytes of `path`: not with a mark, nor inside a number. */
static bool may_split(rc_text path, size_t length)
{
    char last = path.data[length - 1];
    return !rc_is_path_mark(last) && !(rc_is_digit(last) && rc_is_digit(path.data[length]));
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
        if (length == marked || !may_split(path, length))
            continue;
        rc_route *other = rc_path_split(search, slot, path, length);
        search->is_ambiguous |= route && other;
        route = other ? other : route;
    }
    return route;
}

/** The digits after the punctuation. In `mod-5` the hyphen is a mark, and in `mod_-5` a sign. */
static rc_text number_in(rc_text rest)
{
    rc_text inside = after_punctuation(rest);
    rc_text digits = rc_text_take_digits(&inside);
    bool is_signed = digits.length && digits.data - rest.data > 1 && digits.data[-1] == '-';
    return (rc_text){digits.data - is_signed, digits.length + is_signed};
}

/** What follows `step`, which lies in `rest`. */
static rc_text after_step(rc_text rest, rc_text step)
{
    return rc_text_after(rest, (size_t)(step.data - rest.data) + step.length);
}

static rc_route *find_in_list(rc_path_search *search, const rc_slot *slot, rc_text rest)
{
    rc_text digits = rc_text_skip(&rest, "[]") ? rc_text_of("") : number_in(rest);
    if (digits.length > 9 || (digits.length && digits.data[0] == '-'))
        return NULL;
    rc_route *next =
        find_below(search, slot->inner->slots, digits.length ? after_step(rest, digits) : rest);
    rc_route *route = rc_route_new(search, slot, RC_STEP_ELEMENT, next);
    for (size_t i = 0; route && i < digits.length; i++) {
        route->numbered = true;
        route->number = 10 * route->number + (uint64_t)(digits.data[i] - '0');
    }
    return route;
}

/** The key after a `.` or between brackets, if `rest` starts with one. Else it is empty. */
static rc_text marked_key(const rc_slot *map, rc_text rest)
{
    bool is_last = map->inner->slots[RC_VALUE_SLOT].kind < ROWCAST_STRUCT;
    if (rc_text_skip(&rest, "."))
        return (rc_text){rest.data, span_until(rest, is_last ? "" : ".[")};
    size_t depth = rc_text_skip(&rest, "[");
    for (size_t length = 0; depth && length < rest.length; length++) {
        depth += rest.data[length] == '[';
        depth -= rest.data[length] == ']';
        if (!depth)
            return (rc_text){rest.data, length};
    }
    return rc_text_of("");
}

/** The route by `key`, which lies in `rest`. */
static rc_route *find_under_key(rc_path_search *search, const rc_slot *map, rc_text rest,
                                rc_text key)
{
    rc_route *next = find_below(search, &map->inner->slots[RC_VALUE_SLOT], after_step(rest, key));
    rc_route *route = rc_route_new(search, map, RC_STEP_ENTRY, next);
    if (route)
        route->text = key;
    return route;
}

/** For a key that is neither after a `.` nor in brackets: an integer, or a member of an enum. */
static rc_route *find_in_map(rc_path_search *search, const rc_slot *map, rc_text rest)
{
    const rc_slot *key = &map->inner->slots[RC_KEY_SLOT];
    rc_text digits = number_in(rest);
    rc_text name = after_punctuation(rest);
    if (key->kind != ROWCAST_ENUM)
        return key->kind != ROWCAST_STRING && digits.length
                   ? find_under_key(search, map, rest, digits)
                   : NULL;
    if (rc_names_find(key->names, name) >= 0)
        return find_under_key(search, map, rest, name);
    rc_route *route = NULL;
    for (rc_text start = {name.data, 1}; start.length < name.length; start.length++) {
        if (!may_split(name, start.length) || rc_names_find(key->names, start) < 0)
            continue;
        rc_route *other = find_under_key(search, map, rest, start);
        search->is_ambiguous |= route && other;
        route = other ? other : route;
    }
    return route;
}

static rc_route *find_in_union(rc_path_search *search, const rc_slot *slot, rc_text rest)
{
    rc_text bare = {rest.data, rest.length - (strchr("])", rest.data[rest.length - 1]) != NULL)};
    if (rc_is_tag(slot, rest) || rc_is_tag(slot, bare))
        return rc_route_new(search, slot, RC_STEP_TAG, NULL);
    rc_route *example = NULL;
    for (size_t i = 0; !example && i < slot->type->member_count; i++)
        example = rc_path_find(search, slot->cases[i]->slots, rest);
    rc_route *route = rc_route_new(search, slot, RC_STEP_CASE, example);
    if (route)
        route->text = rest;
    return route;
}

/** The route for what follows a slot's own name in a path. */
static rc_route *find_below(rc_path_search *search, const rc_slot *slot, rc_text rest)
{
    rest = after_closer(rest);
    rc_text inside = after_punctuation(rest);
    if (!search->budget)
        return NULL;
    search->budget--;
    rc_text key = slot->kind == ROWCAST_MAP ? marked_key(slot, rest) : rc_text_of("");
    if (key.length)
        return find_under_key(search, slot, rest, key);
    if (!inside.length)
        return rc_route_new(search, slot, RC_STEP_END, NULL);
    /* `s._id` is not `s.id`, where there are both. A loose name ignores these marks anyway. */
    if (strchr(".[", rest.data[0]) && strchr("_-", rest.data[1]))
        inside = rc_text_after(rest, 1);
    switch (slot->kind) {
    case ROWCAST_STRUCT: {
        rc_route *route = rc_path_find(search, rc_slot_fields(slot), inside);
        return slot->boxed ? rc_route_new(search, slot, RC_STEP_BOX, route) : route;
    }
    case ROWCAST_UNION: return find_in_union(search, slot, inside);
    case ROWCAST_MAP: return find_in_map(search, slot, rest);
    case ROWCAST_LIST:
    case ROWCAST_ARRAY: return find_in_list(search, slot, rest);
    default: return NULL;
    }
}

/*
 * Two names that are one edit apart become the same when at most one character is left out of each.
 * So a name is filed, and sought, under each such spelling.
 */
#include "db/near_names.h"

#include "base/loose.h"
#include "base/utf8.h"
#include "schema/names.h"

/** Spells a name loosely, without its `gap`th character if that is not 0. False if it has none. */
static bool spell(rc_text name, size_t gap, char room[RC_LONGEST_NAME], rc_text *spelling)
{
    if (name.length > RC_LONGEST_NAME)
        return false;
    rc_text rest = {room, rc_name_fold(name, room)};
    size_t before = 0;
    for (; gap && rest.length; gap--) {
        before = (size_t)(rest.data - room);
        rc_utf8_take(&rest);
    }
    memmove(room + before, rest.data, rest.length);
    *spelling = (rc_text){room, before + rest.length};
    return !gap;
}

static const rc_near_name *find_same(const rc_dict *names, rc_text text)
{
    char room[RC_LONGEST_NAME];
    rc_text spelling;
    const rc_near_name *each =
        spell(text, 0, room, &spelling) ? rc_dict_get(names, spelling) : NULL;
    while (each && !rc_names_match(each->text, text))
        each = each->next;
    return each;
}

bool rc_near_names_add(rc_dict *names, rc_arena *arena, rc_text text, size_t number)
{
    char room[RC_LONGEST_NAME];
    rc_text spelling;
    bool is_new = !find_same(names, text);
    for (size_t gap = 0; is_new && spell(text, gap, room, &spelling); gap++) {
        rc_near_name *name = RC_NEW(arena, rc_near_name, 1);
        rc_dict_entry *entry = name ? rc_dict_put(names, arena, spelling) : NULL;
        if (!entry)
            return false;
        *name = (rc_near_name){text, number, entry->value};
        entry->value = name;
    }
    return true;
}

const rc_near_name *rc_near_names_find(const rc_dict *names, rc_text text)
{
    char room[RC_LONGEST_NAME];
    rc_text spelling;
    const rc_near_name *same = find_same(names, text);
    const rc_near_name *best = same;
    for (size_t gap = 0; !same && spell(text, gap, room, &spelling); gap++)
        for (const rc_near_name *each = rc_dict_get(names, spelling); each; each = each->next)
            if ((!best || each->number < best->number) &&
                rc_name_distance(text, each->text, 1) <= 1)
                best = each;
    return best;
}

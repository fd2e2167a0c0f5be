/*
 * Two names that are one edit apart become the same when at most one character is left out of each.
 * So a name is filed, and sought, under each such spelling.
 */
#include "db/near_names.h"

#include "base/loose.h"
#include "base/utf8.h"
#include "schema/names.h"

typedef struct filed {
    rc_near_name name;
    struct filed *next;
} filed;

typedef struct speller {
    char loose[RC_LONGEST_NAME];
    char spelling[RC_LONGEST_NAME];
    size_t length;
    size_t gap; /**< Where the next character to leave out starts. */
} speller;

/** Gives the name's loose form, or no `data` if it is too long. */
static rc_text start(speller *self, rc_text name)
{
    if (name.length > sizeof self->loose)
        return (rc_text){0};
    self->length = rc_name_fold(name, self->loose);
    self->gap = 0;
    return (rc_text){self->loose, self->length};
}

/** Gives the loose form without its next character, or no `data` after the last. */
static rc_text next(speller *self)
{
    size_t before = self->gap;
    rc_text after = {self->loose + before, self->length - before};
    if (!after.length)
        return (rc_text){0};
    rc_utf8_take(&after);
    self->gap = self->length - after.length;
    memcpy(self->spelling, self->loose, before);
    memcpy(self->spelling + before, after.data, after.length);
    return (rc_text){self->spelling, before + after.length};
}

static bool file_under(rc_dict *dict, rc_arena *arena, rc_text key, rc_near_name name)
{
    filed *first = RC_NEW(arena, filed, 1);
    rc_dict_entry *entry = first ? rc_dict_put(dict, arena, key) : NULL;
    if (!entry)
        return false;
    *first = (filed){name, entry->value};
    entry->value = first;
    return true;
}

bool rc_near_names_add(rc_near_names *names, rc_arena *arena, rc_near_name name)
{
    speller spellings;
    rc_text key = start(&spellings, name.text);
    if (!key.data || rc_dict_get(&names->exact, key))
        return true;
    bool is_filed = file_under(&names->exact, arena, key, name);
    for (; is_filed && key.data; key = next(&spellings))
        is_filed = file_under(&names->near, arena, key, name);
    return is_filed;
}

const rc_near_name *rc_near_names_find(const rc_near_names *names, rc_text text)
{
    speller spellings;
    rc_text key = start(&spellings, text);
    const filed *best = key.data ? rc_dict_get(&names->exact, key) : NULL;
    if (best)
        return &best->name;
    for (; key.data; key = next(&spellings))
        for (const filed *each = rc_dict_get(&names->near, key); each; each = each->next)
            if ((!best || each->name.number < best->name.number) &&
                rc_name_distance(text, each->name.text, 1) <= 1)
                best = each;
    return best ? &best->name : NULL;
}

/* Exact and loose names of fields and members, and the names of the formats. */
#include "schema/names.h"

#include "base/loose.h"

const char *const rc_format_names[] = {
    [ROWCAST_FORMAT_JSON] = "json",     [ROWCAST_FORMAT_JSONL] = "jsonl",
    [ROWCAST_FORMAT_XML] = "xml",       [ROWCAST_FORMAT_TSV] = "tsv",
    [ROWCAST_FORMAT_CSV] = "csv",       [ROWCAST_FORMAT_XLSX] = "xlsx",
    [ROWCAST_FORMAT_SQLITE] = "sqlite", NULL,
};

static size_t name_count(const rowcast_type *type)
{
    return type->kind == ROWCAST_STRUCT ? type->field_count : type->member_count;
}

/** The name of a field or member if `spelling` is 0, else one from `@name`, or NULL past those. */
static const char *spelling_of(const rowcast_type *type, size_t position, size_t spelling)
{
    bool is_field = type->kind == ROWCAST_STRUCT;
    if (!spelling)
        return is_field ? type->fields[position].name : type->members[position].name;
    const char *const *names =
        is_field ? type->fields[position].names : type->members[position].names;
    return names ? names[spelling - 1] : NULL;
}

static bool add(rc_dict *dict, rc_arena *arena, rc_text name, int *position)
{
    static const int two_names = RC_TWO_NAMES;
    rc_dict_entry *entry = rc_dict_put(dict, arena, name);
    if (entry)
        entry->value = entry->value && entry->value != position ? (void *)&two_names : position;
    return entry != NULL;
}

rc_names *rc_names_new(rc_arena *arena, const rowcast_type *type)
{
    rc_names *names = RC_NEW(arena, rc_names, 1);
    int *positions = RC_NEW(arena, int, name_count(type));
    if (!names || !positions)
        return NULL;
    names->type = type;
    for (size_t i = 0; i < name_count(type); i++) {
        positions[i] = (int)i;
        for (size_t spelling = 0; spelling_of(type, i, spelling); spelling++) {
            rc_text name = rc_text_of(spelling_of(type, i, spelling));
            char folded[RC_LONGEST_NAME];
            rc_text loose = {folded, name.length <= sizeof folded ? rc_name_fold(name, folded) : 0};
            if (!add(&names->exact, arena, name, &positions[i]) ||
                (loose.length && !add(&names->loose, arena, loose, &positions[i])))
                return NULL;
        }
    }
    return names;
}

int rc_names_find(const rc_names *names, rc_text name)
{
    const int *position = rc_dict_get(&names->exact, name);
    char folded[RC_LONGEST_NAME];
    if (!position && name.length <= sizeof folded)
        position = rc_dict_get(&names->loose, (rc_text){folded, rc_name_fold(name, folded)});
    return position ? *position : RC_NO_NAME;
}

bool rc_names_omit(const rowcast_type *type, rc_text name)
{
    char folded[RC_LONGEST_NAME];
    if (!type->omitted_count || name.length > sizeof folded)
        return false;
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0, length = rc_name_fold(name, folded); i < length; i++)
        hash = (hash ^ (unsigned char)folded[i]) * 0x100000001B3U;
    for (size_t i = 0; i < type->omitted_count; i++)
        if (type->omitted[i].hash == hash)
            return true;
    return false;
}

/** How many of the places before `place` were left out. */
static size_t omitted_before(const rowcast_type *type, size_t place)
{
    size_t count = 0;
    for (size_t i = 0; i < type->omitted_count && type->omitted[i].position < place; i++)
        count += i == 0 || type->omitted[i].position != type->omitted[i - 1].position;
    return count;
}

int rc_field_in_place(const rowcast_type *type, size_t place)
{
    size_t before = omitted_before(type, place);
    bool is_field = omitted_before(type, place + 1) == before && place - before < type->field_count;
    return is_field ? (int)(place - before) : RC_NO_NAME;
}

size_t rc_place_count(const rowcast_type *type)
{
    return type->field_count + omitted_before(type, SIZE_MAX);
}

rc_phrase rc_names_suggest(const rowcast_type *type, rc_text wrong)
{
    rc_suggestion suggestion = {.wrong = wrong};
    for (size_t i = 0; i < name_count(type); i++)
        for (size_t spelling = 0; spelling_of(type, i, spelling); spelling++)
            rc_suggestion_offer(&suggestion, spelling_of(type, i, spelling));
    return rc_suggestion_phrase(&suggestion);
}

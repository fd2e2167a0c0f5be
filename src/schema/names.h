/* The names that data gives to formats, and to a type's fields or members. */
#ifndef RC_SCHEMA_NAMES_H
#define RC_SCHEMA_NAMES_H

#include <rowcast/descriptors.h>

#include "base/dict.h"
#include "base/loose.h"

/** As schemas and file extensions spell them. AUTO's is NULL, and a NULL follows the last. */
extern const char *const rc_format_names[];

/** Longer names match only exactly. */
#define RC_LONGEST_NAME 255

enum { RC_NO_NAME = -1, RC_TWO_NAMES = -2 };

/** The values point to positions, as ints. */
typedef struct rc_names {
    const rowcast_type *type;
    rc_dict exact;
    rc_dict loose;
} rc_names;

/** The names of a struct's fields, or of the members of an enum, flags or union. */
rc_names *rc_names_new(rc_arena *arena, const rowcast_type *type);

/** The position of the field or member with exactly this name, or RC_NO_NAME. */
static inline int rc_names_find_exact(const rc_names *names, rc_text name)
{
    const int *position = rc_dict_get(&names->exact, name);
    return position ? *position : RC_NO_NAME;
}

/** The same, or else by loose name; RC_TWO_NAMES if that fits two. */
int rc_names_find(const rc_names *names, rc_text name);

static inline bool rc_is_small_letter(char c)
{
    return c >= 'a' && c <= 'z';
}

/** Whether `name` is `wanted` or, unless `is_exact`, a loose spelling of it. */
static inline bool rc_is_named(rc_text name, const char *wanted, bool is_exact)
{
    size_t same = 0;
    while (same < name.length && name.data[same] == wanted[same])
        same++;
    if (same == name.length && !wanted[same])
        return true;
    /* Two different small letters cannot be spellings of one. */
    bool differs = same < name.length && rc_is_small_letter(name.data[same]) &&
                   rc_is_small_letter(wanted[same]);
    return !differs && !is_exact && rc_names_match(name, rc_text_of(wanted));
}

/** Whether `name` is that of a field which `@only` left out of the struct `type`. */
bool rc_names_omit(const rowcast_type *type, rc_text name);

/** The position among a struct's fields of its `place`th as declared, or RC_NO_NAME if left out. */
int rc_field_in_place(const rowcast_type *type, size_t place);

/** How many fields a struct was declared with, those that `@only` left out included. */
size_t rc_place_count(const rowcast_type *type);

/** `; did you mean "NAME"?` for the nearest field or member, or "". */
rc_phrase rc_names_suggest(const rowcast_type *type, rc_text wrong);

#endif

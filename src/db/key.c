/* Reading a key that a caller spells as text. */
#include "db/key.h"

#include "record/scalar.h"

bool rc_key_read(const rowcast_type *type, const char *text, rowcast_key *key)
{
    rc_arena arena = {0};
    rc_scalar_reader reader = {.type = rc_key_type(type), .terse = true};
    reader.names = reader.type->member_count ? rc_names_new(&arena, reader.type) : NULL;
    bool is_read =
        (reader.names || !reader.type->member_count) && rc_scalar_read_plain(&reader, text, key);
    rc_arena_free(&arena);
    return is_read;
}

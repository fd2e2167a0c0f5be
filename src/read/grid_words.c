/* The words that head a column of types. */
#include "read/grid.h"

static bool is_among(rc_text word, const char *const *words)
{
    while (*words && !rc_text_is_caseless(word, *words))
        words++;
    return *words != NULL;
}

rc_type_word rc_type_word_in(rc_text text)
{
    static const char *const types[] = {
        "int",   "integer", "uint",  "ulong",   "ushort",   "sbyte",   "int8",
        "int16", "int32",   "int64", "uint8",   "uint16",   "uint32",  "uint64",
        "i8",    "i16",     "i32",   "i64",     "u8",       "u16",     "u32",
        "u64",   "f32",     "f64",   "float",   "float32",  "float64", "string",
        "str",   "varchar", "bool",  "boolean", "datetime", "enum",    NULL};
    static const char *const words[] = {"long", "short", "byte",  "char",    "double", "number",
                                        "text", "date",  "list",  "array",   "map",    "dict",
                                        "json", "ref",   "flags", "decimal", NULL};
    rc_text stem = {text.data, 0};
    while (stem.length < text.length && !strchr("?[<(", text.data[stem.length]))
        stem.length++;
    if (stem.length < text.length && !strchr("?]>)", text.data[text.length - 1]))
        return RC_NO_TYPE;
    if (is_among(stem, types))
        return RC_TYPE;
    return is_among(stem, words) ? RC_TYPE_OR_WORD : RC_NO_TYPE;
}

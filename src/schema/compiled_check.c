/* Checks what the generator promises of a schema, since a compiled one may come from anywhere. */
#include "base/datetime.h"
#include "base/number.h"
#include "schema/compiled_loader.h"

#define ELEMENTS (RC_KIND(OPTIONAL) | RC_KIND(LIST) | RC_KIND(ARRAY))
#define CONTAINERS (ELEMENTS | RC_KIND(MAP))
#define ORDERED (RC_KINDS(I8, F64) | RC_KIND(DATETIME))
#define SINGLE (RC_KINDS(BOOL, REF) & ~RC_KIND(JSON))

static const rc_number_style plain_number = {.decimal = '.'};

bool rc_loader_integer(const char *text, rowcast_kind kind, int64_t *bits)
{
    rc_integer value;
    const char *digits = text + (text[0] == '-');
    if (kind < ROWCAST_I8 || kind > ROWCAST_U64 || digits[strspn(digits, "0123456789")] ||
        rc_read_integer(rc_text_of(text), plain_number, &value) != RC_NUMBER_OK)
        return false;
    bool is_signed = kind <= ROWCAST_I64;
    unsigned width = 8U << (kind - (is_signed ? ROWCAST_I8 : ROWCAST_U8));
    uint64_t most = UINT64_MAX >> (64 - width + is_signed);
    *bits = (int64_t)(value.negative ? 0 - value.magnitude : value.magnitude);
    return value.negative ? is_signed && value.magnitude - 1 <= most : value.magnitude <= most;
}

/** What lies inside any containers of these kinds. For a map, that is its values. */
static const rowcast_type *inside(const rowcast_type *type, unsigned containers)
{
    while (rc_is_among(type, containers))
        type = type->kind == ROWCAST_MAP ? type->element->fields[1].type : type->element;
    return type;
}

/** The type in which a value is written: for a ref, its key's. NULL if refs do not end. */
static const rowcast_type *plain_type(const rowcast_type *type)
{
    for (int steps = 0; steps <= RC_MAX_DEPTH; steps++) {
        type = inside(type, RC_KIND(OPTIONAL));
        if (type->kind != ROWCAST_REF)
            return type;
        type = type->element->fields[type->target].type;
    }
    return NULL;
}

static bool is_json(rc_loader *loader, const char *text, bool only_number)
{
    rc_arena scratch = {.heap = loader->scratch.heap};
    rc_json json;
    rc_json_open_text(&json, rc_text_of(text), &scratch);
    rc_json_token token = rc_json_value(&json);
    rc_json_skip(&json, token);
    bool valid = rc_json_finish(&json);
    if (json.out_of_memory)
        rc_loader_got(loader, NULL);
    rc_arena_free(&scratch);
    return valid && (!only_number || token.kind == RC_JSON_NUMBER);
}

static bool is_member(const rowcast_type *type, const char *name)
{
    for (size_t i = 0; i < type->member_count; i++)
        if (strcmp(type->members[i].name, name) == 0)
            return true;
    return false;
}

static bool is_mask(const rowcast_type *type, const char *text)
{
    int64_t bits;
    if (!rc_loader_integer(text, type->element->kind, &bits))
        return false;
    for (size_t i = 0; i < type->member_count; i++)
        bits &= ~type->members[i].value;
    return bits == 0;
}

/** Whether `text` is a value of this type, spelled as in rowcast_field.default_text. */
static bool is_value(rc_loader *loader, const rowcast_type *type, const char *text)
{
    int64_t integer;
    double real;
    switch (type->kind) {
    case ROWCAST_BOOL: return strcmp(text, "true") == 0 || strcmp(text, "false") == 0;
    case ROWCAST_F32:
    case ROWCAST_F64:
        return is_json(loader, text, true) &&
               rc_read_real(rc_text_of(text), plain_number, type->kind == ROWCAST_F32, &real) ==
                   RC_NUMBER_OK;
    case ROWCAST_STRING: return true;
    case ROWCAST_DATETIME:
        return rc_read_datetime(rc_text_of(text), NULL, &integer) == RC_DATETIME_OK;
    case ROWCAST_JSON: return is_json(loader, text, false);
    case ROWCAST_ENUM: return is_member(type, text);
    case ROWCAST_FLAGS: return is_mask(type, text);
    default: return rc_loader_integer(text, type->kind, &integer);
    }
}

/** The name of an attribute that makes no sense on the field, or NULL. */
static const char *misfit(const rowcast_field *field, const rowcast_table_info *table)
{
    const unsigned optional = RC_KIND(OPTIONAL);
    const unsigned sized = RC_KIND(STRING) | RC_KIND(LIST) | RC_KIND(MAP);
    const unsigned packed = RC_KIND(STRUCT) | RC_KINDS(LIST, MAP) | RC_KIND(FLAGS);
    const struct {
        const char *name;
        bool given;
        unsigned through;
        unsigned kinds;
    } rules[] = {
        {"key", field->flags & ROWCAST_FIELD_KEY, 0, table ? RC_KEY_KINDS : 0},
        {"from", field->from != ROWCAST_FROM_NONE, optional, SINGLE},
        {"range", field->range[0], CONTAINERS, ORDERED},
        {"length", field->flags & ROWCAST_FIELD_LENGTH, optional, sized},
        {"pattern", field->pattern, CONTAINERS, RC_KIND(STRING)},
        {"file", field->file, CONTAINERS, RC_KIND(STRING)},
        {"format", field->format, CONTAINERS, RC_KIND(DATETIME)},
        {"sep", field->separators, optional, packed},
        {"present", field->flags & ROWCAST_FIELD_PRESENT, optional, RC_KIND(BOOL)},
        {"weak", field->flags & ROWCAST_FIELD_WEAK, ELEMENTS, RC_KIND(REF)},
        {"weak", field->flags & ROWCAST_FIELD_WEAK, RC_KIND(ARRAY), optional | RC_KIND(LIST)},
        {"entries", field->entries[0], optional, RC_KIND(MAP) | RC_KIND(STRUCT)},
        {"multirow", field->flags & ROWCAST_FIELD_MULTIROW, optional, RC_KIND(LIST)},
    };
    for (size_t i = 0; i < RC_COUNT(rules); i++)
        if (rules[i].given && !rc_is_among(inside(field->type, rules[i].through), rules[i].kinds))
            return rules[i].name;
    return NULL;
}

static void check_field(rc_loader *loader, const rowcast_field *field,
                        const rowcast_table_info *table)
{
    const char *attribute = misfit(field, table);
    if (attribute)
        rc_loader_fail(loader, "@%s does not fit %s", attribute, field->name);
    for (size_t i = 0; i < 2 && field->range[i]; i++)
        if (!is_value(loader, inside(field->type, CONTAINERS), field->range[i]))
            rc_loader_fail(loader, "the @range of %s does not fit its type", field->name);
    const rowcast_type *plain = plain_type(field->type);
    if (field->default_text && !(plain && is_value(loader, plain, field->default_text)))
        rc_loader_fail(loader, "the default of %s does not fit its type", field->name);
}

/** Adds `key` to `seen`. False if it was there. */
static bool is_new(rc_loader *loader, rc_dict *seen, rc_text key, const void *owner)
{
    rc_dict_entry *entry = rc_loader_got(loader, rc_dict_put(seen, &loader->scratch, key));
    if (entry && !entry->value)
        entry->value = (void *)owner;
    return entry && entry->value == owner;
}

/** A field's or member's `name` is an object of its own, so its address tells them apart. */
static void check_spellings(rc_loader *loader, rc_dict *seen, const char *name,
                            const char *const *others)
{
    bool distinct = is_new(loader, seen, rc_text_of(name), name);
    for (; others && *others; others++)
        distinct = distinct && (*others)[0] && is_new(loader, seen, rc_text_of(*others), name);
    if (!distinct)
        rc_loader_fail(loader, "a name of %s is empty, or is also another's", name);
}

static void check_struct(rc_loader *loader, const rc_type_node *node)
{
    rc_dict names = {0};
    size_t value_fields = 0;
    for (size_t i = 0; i < node->type.field_count; i++) {
        const rowcast_field *field = &node->type.fields[i];
        check_spellings(loader, &names, field->name, field->names);
        check_field(loader, field, node->table);
        value_fields += (field->flags & ROWCAST_FIELD_VALUE) != 0;
    }
    if (value_fields > 1)
        rc_loader_fail(loader, "it has several @value fields");
}

static void check_indexes(rc_loader *loader, const rowcast_table_info *table)
{
    for (size_t i = 0; i < table->index_count; i++) {
        for (size_t j = 0; j < table->indexes[i].field_count; j++) {
            const rowcast_field *field = &table->type->fields[table->indexes[i].fields[j]];
            if (!rc_is_among(inside(field->type, RC_KIND(OPTIONAL)), SINGLE))
                rc_loader_fail(loader, "%s cannot be in an index", field->name);
        }
    }
}

static void check_members(rc_loader *loader, const rowcast_type *type)
{
    rc_dict names = {0};
    rc_dict values = {0};
    for (size_t i = 0; i < type->member_count; i++) {
        const rowcast_member *member = &type->members[i];
        uint64_t bits = (uint64_t)member->value;
        check_spellings(loader, &names, member->name, member->names);
        if (!is_new(loader, &values, RC_BYTES_OF(bits), member))
            rc_loader_fail(loader, "%s has the value of another member", member->name);
        if (type->kind == ROWCAST_FLAGS && (!bits || bits & (bits - 1)))
            rc_loader_fail(loader, "%s is not one bit", member->name);
    }
}

static void check_ref(rc_loader *loader, const rowcast_type *ref)
{
    const rowcast_type *key = ref->element->fields[ref->target].type;
    if (!plain_type(ref) || !rc_is_among(inside(key, RC_KIND(OPTIONAL)), RC_KEY_KINDS))
        rc_loader_fail(loader, "it leads to no integer, string or enum");
}

void rc_loader_check(rc_loader *loader)
{
    for (const rc_type_node *node = loader->nodes; node && loader->status == ROWCAST_OK;
         node = node->next) {
        loader->subject = node->type.name;
        if (node->type.kind == ROWCAST_STRUCT)
            check_struct(loader, node);
        else if (node->type.kind == ROWCAST_REF)
            check_ref(loader, &node->type);
        else
            check_members(loader, &node->type);
        if (node->table)
            check_indexes(loader, node->table);
    }
}

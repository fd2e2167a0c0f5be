/*
 * Refuses a compiled schema whose descriptors would make the loader take one type for another.
 *
 * The rules of the language are the generator's. What breaks any other of them is harmless here:
 * an attribute is passed over, or planning or reading reports it.
 */
#include "schema/compiled_loader.h"

#define ELEMENTS (RC_KIND(OPTIONAL) | RC_KIND(LIST) | RC_KIND(ARRAY))
#define SINGLE (RC_KINDS(BOOL, REF) & ~RC_KIND(JSON))

/** What lies inside any optionals, lists or arrays that are among `containers`. */
static const rowcast_type *inside(const rowcast_type *type, unsigned containers)
{
    while (rc_is_among(type, containers))
        type = type->element;
    return type;
}

static bool is_json(rc_loader *loader, const char *text)
{
    rc_json json;
    rc_json_open_text(&json, rc_text_of(text), &loader->scratch);
    rc_json_skip(&json, rc_json_value(&json));
    bool valid = rc_json_finish(&json);
    if (json.out_of_memory)
        rc_loader_got(loader, NULL);
    return valid;
}

static void check_field(rc_loader *loader, const rowcast_field *field, bool in_table)
{
    const unsigned optional = RC_KIND(OPTIONAL);
    const unsigned sized = RC_KIND(STRING) | RC_KIND(LIST) | RC_KIND(MAP);
    const struct {
        const char *name;
        bool given;
        unsigned through;
        unsigned kinds;
    } needs[] = {
        {"the default", field->default_text, optional, RC_KINDS(BOOL, REF)},
        {"@key", field->flags & ROWCAST_FIELD_KEY, 0, in_table ? RC_KEY_KINDS : 0},
        {"@from", field->from != ROWCAST_FROM_NONE, optional, SINGLE},
        {"@length", field->flags & ROWCAST_FIELD_LENGTH, optional, sized},
        {"@weak", field->flags & ROWCAST_FIELD_WEAK, ELEMENTS, RC_KIND(REF)},
        {"@weak", field->flags & ROWCAST_FIELD_WEAK, RC_KIND(ARRAY), optional | RC_KIND(LIST)},
        {"@entries", field->entries[0], optional, RC_KIND(MAP) | RC_KIND(STRUCT)},
        {"@multirow", field->flags & ROWCAST_FIELD_MULTIROW, optional, RC_KIND(LIST)},
    };
    for (size_t i = 0; i < RC_COUNT(needs); i++)
        if (needs[i].given && !rc_is_among(inside(field->type, needs[i].through), needs[i].kinds))
            rc_loader_fail(loader, "%s does not fit %s", needs[i].name, field->name);
    /* Planning reads every other default, but this one would be written out as it stands. */
    if (field->default_text && inside(field->type, optional)->kind == ROWCAST_JSON &&
        !is_json(loader, field->default_text))
        rc_loader_fail(loader, "the default of %s is not JSON", field->name);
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

static void check_ref(rc_loader *loader, const rowcast_type *type)
{
    for (int steps = 0; type->kind == ROWCAST_REF && steps < RC_MAX_DEPTH; steps++)
        type = inside(type->element->fields[type->target].type, RC_KIND(OPTIONAL));
    if (!rc_is_among(type, RC_KEY_KINDS & ~RC_KIND(REF)))
        rc_loader_fail(loader, "it leads to no integer, string or enum");
}

void rc_loader_check(rc_loader *loader)
{
    for (rc_type_node *node = loader->nodes; node; node = node->next) {
        loader->subject = &node->type;
        for (size_t i = 0; i < node->type.field_count; i++)
            check_field(loader, &node->type.fields[i], node->table != NULL);
        if (node->type.kind == ROWCAST_REF)
            check_ref(loader, &node->type);
        if (node->table)
            check_indexes(loader, node->table);
    }
}

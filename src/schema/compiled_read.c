/* Reads the types that a compiled schema declares into descriptors, all but their layout. */
#include <stdlib.h>

#include "base/number.h"
#include "schema/compiled_loader.h"
#include "schema/scalars.h"

/* The generator has the same limits. */
#define LONGEST_ARRAY 65536
#define MOST_FIELDS 4096

/** Stands for a type after a fault. */
#define NO_TYPE (&rc_scalar_types[ROWCAST_BOOL])

/** The bits of an integer of this kind, which is written as a string. */
static int64_t take_integer(rc_loader *loader, cJSON *object, const char *member, rowcast_kind kind)
{
    const char *text = rc_take_text(loader, object, member);
    rc_integer value;
    if (text && rc_read_integer(rc_text_of(text), (rc_number_style){0}, &value) == RC_NUMBER_OK &&
        rc_integer_fits(kind, value.negative, value.magnitude))
        return (int64_t)(value.negative ? 0 - value.magnitude : value.magnitude);
    rc_loader_fail(loader, "\"%s\" must hold the digits of an integer that fits", member);
    return 0;
}

/* Uses of types ---------------------------------------------------------------------------- */

/** A declared or scalar type, or NULL. */
static const rowcast_type *find_type(const rc_loader *loader, const char *name)
{
    for (size_t i = 0; i < RC_COUNT(rc_scalar_types); i++)
        if (strcmp(rc_scalar_types[i].name, name) == 0)
            return &rc_scalar_types[i];
    return rc_dict_get(&loader->declared, rc_text_of(name));
}

/** A type of one of these kinds that a field may hold. */
static const rowcast_type *named_type(rc_loader *loader, const char *name, unsigned kinds)
{
    const rowcast_type *type = find_type(loader, name);
    if (type && rc_is_among(type, kinds) &&
        !(type->kind == ROWCAST_STRUCT && ((const rc_type_node *)type)->is_record))
        return type;
    rc_loader_fail(loader, "%s is not a type that can stand here", rc_quote(rc_text_of(name)).text);
    return NO_TYPE;
}

/** Keeps a copy of `node`, whose name is NULL if memory ran out. */
static const rowcast_type *add_type(rc_loader *loader, rc_type_node node)
{
    rc_loader_got(loader, (void *)node.type.name);
    rc_type_node *copy = rc_loader_objects(loader, 1, sizeof *copy);
    if (!copy)
        return NO_TYPE;
    *copy = node;
    copy->next = loader->nodes;
    loader->nodes = copy;
    return &copy->type;
}

static rowcast_type map_of(rc_loader *loader, const rowcast_type *key, const rowcast_type *value)
{
    rowcast_field *fields = rc_loader_objects(loader, 2, sizeof *fields);
    if (fields) {
        fields[0] = (rowcast_field){.name = "key", .type = key};
        fields[1] = (rowcast_field){.name = "value", .type = value};
    }
    rowcast_type entry = {.kind = ROWCAST_STRUCT, .fields = fields, .field_count = 2};
    entry.name = rc_arena_printf(loader->arena, "entry<%s, %s>", key->name, value->name);
    const char *name = rc_arena_printf(loader->arena, "map<%s, %s>", key->name, value->name);
    return (rowcast_type){ROWCAST_MAP, name,
                          .element = add_type(loader, (rc_type_node){.type = entry})};
}

static rowcast_type ref_to(rc_loader *loader, const char *name, const char *by)
{
    const rc_type_node *record = rc_dict_get(&loader->declared, rc_text_of(name));
    if (!record || !record->table) {
        rc_loader_fail(loader, "there is no table \"%s\" to refer to", name);
        return *NO_TYPE;
    }
    name = rc_arena_printf(loader->arena, "ref %s%s%s", name, by ? "." : "", by ? by : "");
    return (rowcast_type){ROWCAST_REF, name, .element = &record->type,
                          .table = (size_t)(record->table - loader->schema->tables)};
}

/** A name, or an object for a container or ref. The tokenizer limits the depth. Never NULL. */
static const rowcast_type *read_use(rc_loader *loader, cJSON *use)
{
    if (cJSON_IsString(use))
        return named_type(loader, use->valuestring, ~0U);
    rowcast_type type;
    const char *by = NULL;
    cJSON *inside;
    if ((inside = rc_take(loader, use, "list"))) {
        type = (rowcast_type){ROWCAST_LIST, .element = read_use(loader, inside)};
        type.name = rc_arena_printf(loader->arena, "list<%s>", type.element->name);
    } else if ((inside = rc_take(loader, use, "optional"))) {
        type = (rowcast_type){ROWCAST_OPTIONAL, .element = read_use(loader, inside)};
        type.name = rc_arena_printf(loader->arena, "%s?", type.element->name);
        if (type.element->kind == ROWCAST_OPTIONAL)
            rc_loader_fail(loader, "an optional holds another");
    } else if ((inside = rc_take(loader, use, "array"))) {
        type = (rowcast_type){ROWCAST_ARRAY, .element = read_use(loader, inside)};
        type.length = rc_loader_count(loader, rc_take(loader, use, "length"), LONGEST_ARRAY);
        type.name = rc_arena_printf(loader->arena, "%s[%zu]", type.element->name, type.length);
        if (!type.length)
            rc_loader_fail(loader, "an array has no length");
    } else if ((inside = rc_take(loader, use, "map"))) {
        const char *key = rc_take_name(loader, use, "key");
        type = map_of(loader, named_type(loader, key, RC_KEY_KINDS), read_use(loader, inside));
    } else {
        by = rc_take_text(loader, use, "by");
        type = ref_to(loader, rc_take_name(loader, use, "ref"), by);
    }
    rc_loader_finish(loader, use);
    return add_type(loader, (rc_type_node){.type = type, .by = by});
}

/* Structs, enums, flags and unions --------------------------------------------------------- */

static void take_pair(rc_loader *loader, cJSON *object, const char *member, const char *pair[2])
{
    const char *const *texts = rc_take_texts(loader, object, member);
    if (texts && (!texts[1] || texts[2]))
        rc_loader_fail(loader, "\"%s\" must hold two strings", member);
    else if (texts)
        memcpy((void *)pair, (const void *)texts, 2 * sizeof *texts);
}

static void read_field(rc_loader *loader, cJSON *object, void *into)
{
    /* In the order of their bits, and of rowcast_from. */
    static const char *const flags[] = {"key", "value", "present", "weak", "multirow"};
    static const char *const origins[] = {"file", "folder", "sheet", "name", NULL};
    rowcast_field *field = into;
    field->name = rc_take_name(loader, object, "name");
    field->type = read_use(loader, rc_take(loader, object, "type"));
    field->doc = rc_take_text(loader, object, "doc");
    for (size_t i = 0; i < RC_COUNT(flags); i++)
        field->flags |= (unsigned)rc_take_truth(loader, object, flags[i]) << i;
    field->from = (rowcast_from)rc_take_word(loader, object, "from", origins);
    field->default_text = rc_take_text(loader, object, "default");
    field->names = rc_take_texts(loader, object, "names");
    field->none = rc_take_texts(loader, object, "none");
    field->separators = rc_take_texts(loader, object, "separators");
    field->format = rc_take_text(loader, object, "format");
    field->pattern = rc_take_text(loader, object, "pattern");
    field->file = rc_take_text(loader, object, "file");
    take_pair(loader, object, "entries", field->entries);
    take_pair(loader, object, "range", field->range);

    size_t count;
    const cJSON *low = rc_take_array(loader, object, "length", &count);
    if (!low)
        return;
    field->flags |= ROWCAST_FIELD_LENGTH;
    field->length[0] = rc_loader_count(loader, low, UINT32_MAX);
    field->length[1] = rc_loader_count(loader, low->next, UINT32_MAX);
    if (count != 2 || field->length[0] > field->length[1])
        rc_loader_fail(loader, "\"length\" must hold a lower and an upper bound");
}

static void read_omitted(rc_loader *loader, cJSON *object, void *into)
{
    rowcast_omitted *omitted = into;
    omitted->position = rc_loader_count(loader, rc_take(loader, object, "position"), MOST_FIELDS);
    omitted->hash = (uint64_t)take_integer(loader, object, "hash", ROWCAST_U64);
}

static void read_struct(rc_loader *loader, cJSON *object, rowcast_type *type)
{
    type->fields = rc_take_objects(loader, object, "fields", sizeof(rowcast_field),
                                   &type->field_count, read_field);
    if (type->field_count > MOST_FIELDS)
        rc_loader_fail(loader, "it is past the limit of %d fields", MOST_FIELDS);
    type->omitted = rc_take_objects(loader, object, "omitted", sizeof(rowcast_omitted),
                                    &type->omitted_count, read_omitted);
    size_t places = rc_place_count(type);
    for (size_t i = 0; i < type->omitted_count; i++)
        if (type->omitted[i].position >= places ||
            (i && type->omitted[i].position < type->omitted[i - 1].position))
            rc_loader_fail(loader, "the positions of the omitted fields are out of order");
}

static void read_member(rc_loader *loader, cJSON *object, void *into)
{
    const rowcast_type *type = loader->subject;
    rowcast_member *member = into;
    member->name = rc_take_name(loader, object, "name");
    member->doc = rc_take_text(loader, object, "doc");
    member->names = rc_take_texts(loader, object, "names");
    if (type->kind == ROWCAST_UNION)
        member->type = named_type(loader, rc_take_name(loader, object, "type"), RC_KIND(STRUCT));
    else
        member->value = take_integer(loader, object, "value", type->element->kind);
    if (type->kind == ROWCAST_FLAGS && __builtin_popcountll((uint64_t)member->value) != 1)
        rc_loader_fail(loader, "%s is not one bit", member->name);
}

static int compare_members(const void *a, const void *b)
{
    int64_t first = (*(const rowcast_member *const *)a)->value;
    int64_t second = (*(const rowcast_member *const *)b)->value;
    return (first > second) - (first < second);
}

static void read_members(rc_loader *loader, cJSON *object, rowcast_type *type)
{
    unsigned storage = type->kind == ROWCAST_FLAGS ? RC_KINDS(U8, U64) : RC_KINDS(I8, U64);
    if (type->kind != ROWCAST_UNION)
        type->element = named_type(loader, rc_take_name(loader, object, "storage"), storage);
    else if (!(type->tag = rc_take_text(loader, object, "tag")) || !type->tag[0])
        rc_loader_fail(loader, "a union needs a tag");
    rowcast_member *members = rc_take_objects(loader, object, "members", sizeof *members,
                                              &type->member_count, read_member);
    type->members = members;
    if (!members)
        rc_loader_fail(loader, "it has no members");

    rowcast_member **sorted = rc_loader_objects(loader, type->member_count, sizeof(void *));
    if (!members || !sorted)
        return;
    for (size_t i = 0; i < type->member_count; i++) {
        members[i].value = type->tag ? (int64_t)i : members[i].value;
        sorted[i] = &members[i];
    }
    qsort((void *)sorted, type->member_count, sizeof(void *), compare_members);
    for (size_t i = 0; i < type->member_count; i++) {
        members[i].to_sorted = (int32_t)(sorted[i] - &members[i]);
        if (i && sorted[i]->value == sorted[i - 1]->value)
            rc_loader_fail(loader, "%s has the value of another member", sorted[i]->name);
    }
}

/* Declarations ----------------------------------------------------------------------------- */

/** Gives each declaration in one of the root's arrays a node, so that a use may come before it. */
static const rowcast_type **declare_all(rc_loader *loader, cJSON *root, const char *member,
                                        size_t *count)
{
    static const char *const words[] = {"struct", "enum", "flags", "union", NULL};
    static const rowcast_kind kinds[] = {ROWCAST_STRUCT, ROWCAST_STRUCT, ROWCAST_ENUM,
                                         ROWCAST_FLAGS, ROWCAST_UNION};
    bool is_record = strcmp(member, "types") != 0;
    cJSON *item = rc_take_array(loader, root, member, count);
    const rowcast_type **types = rc_loader_objects(loader, *count, sizeof(void *));
    for (size_t i = 0; types && item; item = item->next, i++) {
        const char *name = rc_take_name(loader, item, "name");
        size_t word = is_record ? 1 : rc_take_word(loader, item, "kind", words);
        if (!word)
            rc_loader_fail(loader, "%s has no kind", name);
        if (find_type(loader, name))
            rc_loader_fail(loader, "%s is declared twice", name);
        rc_type_node node = {
            {kinds[word], .name = name}, .declaration = item, .is_record = is_record};
        types[i] = add_type(loader, node);
        rc_dict_entry *entry = rc_dict_put(&loader->declared, &loader->scratch, rc_text_of(name));
        if (rc_loader_got(loader, entry))
            entry->value = loader->nodes;
    }
    return types;
}

static void define(rc_loader *loader, rc_type_node *node)
{
    loader->subject = &node->type;
    node->type.doc = rc_take_text(loader, node->declaration, "doc");
    if (node->type.kind == ROWCAST_STRUCT)
        read_struct(loader, node->declaration, &node->type);
    else
        read_members(loader, node->declaration, &node->type);
    if (node->table)
        rc_loader_read_table(loader, node->declaration, node->table);
    rc_loader_finish(loader, node->declaration);
    loader->subject = NULL;
}

void rc_loader_read(rc_loader *loader, cJSON *root)
{
    rowcast_schema *schema = loader->schema;
    schema->name = rc_take_name(loader, root, "namespace");
    schema->types = declare_all(loader, root, "types", &schema->type_count);
    schema->saves = declare_all(loader, root, "saves", &schema->save_count);
    const rowcast_type **records = declare_all(loader, root, "tables", &schema->table_count);
    rc_loader_finish(loader, root);
    rowcast_table_info *tables = rc_loader_objects(loader, schema->table_count, sizeof *tables);
    schema->tables = tables;
    for (size_t i = 0; tables && i < schema->table_count; i++) {
        tables[i].type = records[i];
        ((rc_type_node *)records[i])->table = &tables[i];
    }
    /* The types that fields use are added at the front, and only the second loop meets them. */
    for (rc_type_node *node = loader->nodes; node && !loader->status; node = node->next)
        define(loader, node);
    for (rc_type_node *node = loader->nodes; node && !loader->status; node = node->next)
        if (node->type.kind == ROWCAST_REF)
            rc_loader_aim_ref(loader, node);
}

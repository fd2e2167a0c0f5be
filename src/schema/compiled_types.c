/* Reads the declarations of a compiled schema: types, their fields and their members. */
#include <stdlib.h>

#include "base/number.h"
#include "schema/compiled_loader.h"
#include "schema/scalars.h"

/** Stands for a type after a fault. */
#define NO_TYPE (&rc_scalar_types[ROWCAST_BOOL])

/** A declared or scalar type, or NULL. */
static const rowcast_type *find_type(const rc_loader *loader, const char *name)
{
    for (size_t i = 0; i < RC_COUNT(rc_scalar_types); i++)
        if (strcmp(rc_scalar_types[i].name, name) == 0)
            return &rc_scalar_types[i];
    return rc_dict_get(&loader->declared, rc_text_of(name));
}

/** A type of one of these kinds that a field may hold, so no table or save. */
static const rowcast_type *named_type(rc_loader *loader, const char *name, unsigned kinds)
{
    const rowcast_type *type = find_type(loader, name);
    bool is_record = type && type->kind == ROWCAST_STRUCT &&
                     (rc_node_of(type)->table || rc_node_of(type)->is_save);
    if (type && !is_record && rc_is_among(type, kinds))
        return type;
    rc_loader_fail(loader, "%s is not a type that can stand here", rc_quote(rc_text_of(name)).text);
    return NO_TYPE;
}

static const rowcast_type *take_type(rc_loader *loader, cJSON *object, const char *member,
                                     unsigned kinds)
{
    return named_type(loader, rc_loader_name(loader, object, member), kinds);
}

static void enlist(rc_loader *loader, rc_type_node *node)
{
    node->next = loader->nodes;
    loader->nodes = node;
}

/** Keeps a copy of `node`, whose name is NULL if memory ran out. */
static const rowcast_type *add_type(rc_loader *loader, rc_type_node node)
{
    if (!node.type.name)
        rc_loader_got(loader, NULL);
    rc_type_node *copy = rc_loader_objects(loader, 1, sizeof *copy);
    if (!copy)
        return NO_TYPE;
    *copy = node;
    enlist(loader, copy);
    return &copy->type;
}

static const rowcast_type *add_container(rc_loader *loader, rowcast_kind kind,
                                         const rowcast_type *element, size_t length,
                                         const char *name)
{
    rowcast_type type = {.kind = kind, .name = name, .element = element, .length = length};
    return add_type(loader, (rc_type_node){.type = type});
}

static const rowcast_type *add_map(rc_loader *loader, const rowcast_type *key,
                                   const rowcast_type *value)
{
    rowcast_field *fields = rc_loader_objects(loader, 2, sizeof *fields);
    if (!fields)
        return NO_TYPE;
    fields[0] = (rowcast_field){.name = "key", .type = key};
    fields[1] = (rowcast_field){.name = "value", .type = value};
    rowcast_type entry = {.kind = ROWCAST_STRUCT, .fields = fields, .field_count = 2};
    entry.name = rc_arena_printf(loader->arena, "entry<%s, %s>", key->name, value->name);
    const char *name = rc_arena_printf(loader->arena, "map<%s, %s>", key->name, value->name);
    return add_container(loader, ROWCAST_MAP, add_type(loader, (rc_type_node){.type = entry}), 0,
                         name);
}

static const rowcast_type *read_ref(rc_loader *loader, cJSON *use)
{
    const char *name = rc_loader_name(loader, use, "ref");
    const char *by = rc_loader_text(loader, use, "by");
    const rc_type_node *record = rc_dict_get(&loader->declared, rc_text_of(name));
    if (!record || !record->table) {
        rc_loader_fail(loader, "there is no table \"%s\" to refer to", name);
        return NO_TYPE;
    }
    rowcast_type type = {.kind = ROWCAST_REF, .element = &record->type};
    type.name = rc_arena_printf(loader->arena, "ref %s%s%s", name, by ? "." : "", by ? by : "");
    type.table = (size_t)(record->table - loader->schema->tables);
    return add_type(loader, (rc_type_node){.type = type, .by = by});
}

static const rowcast_type *read_use(rc_loader *loader, cJSON *use);

static const rowcast_type *read_container(rc_loader *loader, cJSON *use)
{
    static const char *const words[] = {"list", "array", "map", "optional"};
    static const rowcast_kind kinds[] = {ROWCAST_LIST, ROWCAST_ARRAY, ROWCAST_MAP,
                                         ROWCAST_OPTIONAL};
    size_t which = 0;
    cJSON *inside = rc_loader_take(loader, use, words[0]);
    while (!inside && ++which < RC_COUNT(words))
        inside = rc_loader_take(loader, use, words[which]);
    if (!inside)
        return read_ref(loader, use);

    rowcast_kind kind = kinds[which];
    const rowcast_type *element = read_use(loader, inside);
    if (kind == ROWCAST_MAP)
        return add_map(loader, take_type(loader, use, "key", RC_KEY_KINDS), element);
    size_t length = 0;
    const char *name;
    if (kind == ROWCAST_ARRAY) {
        length = rc_loader_count(loader, rc_loader_take(loader, use, "length"), RC_LONGEST_ARRAY);
        name = rc_arena_printf(loader->arena, "%s[%zu]", element->name, length);
    } else {
        name = rc_arena_printf(loader->arena, kind == ROWCAST_LIST ? "list<%s>" : "%s?",
                               element->name);
    }
    if (kind == ROWCAST_ARRAY ? !length : kind == ROWCAST_OPTIONAL && element->kind == kind)
        rc_loader_fail(loader, "an array has no length, or an optional holds another");
    return add_container(loader, kind, element, length, name);
}

/** A name, or an object for a container or ref. The tokenizer limits the depth. Never NULL. */
static const rowcast_type *read_use(rc_loader *loader, cJSON *use)
{
    const char *name = cJSON_GetStringValue(use);
    if (name)
        return named_type(loader, name, ~0U);
    const rowcast_type *type = read_container(loader, use);
    rc_loader_finish(loader, use);
    return type;
}

static void read_pair(rc_loader *loader, cJSON *object, const char *member, const char *pair[2])
{
    const char *const *texts = rc_loader_texts(loader, object, member);
    if (!texts)
        return;
    if (!texts[1] || texts[2])
        rc_loader_fail(loader, "\"%s\" must hold two strings", member);
    pair[0] = texts[0];
    pair[1] = texts[1];
}

static void read_length(rc_loader *loader, cJSON *object, rowcast_field *field)
{
    size_t count;
    const cJSON *low = rc_loader_array(loader, object, "length", &count);
    if (!low)
        return;
    field->flags |= ROWCAST_FIELD_LENGTH;
    field->length[0] = rc_loader_count(loader, low, UINT32_MAX);
    field->length[1] = rc_loader_count(loader, low->next, UINT32_MAX);
    if (count != 2 || field->length[0] > field->length[1])
        rc_loader_fail(loader, "\"length\" must hold a lower and an upper bound");
}

static void read_field(rc_loader *loader, cJSON *object, rowcast_field *field)
{
    static const char *const flags[] = {"key", "value", "present", "weak", "multirow"};
    static const unsigned bits[] = {ROWCAST_FIELD_KEY, ROWCAST_FIELD_VALUE, ROWCAST_FIELD_PRESENT,
                                    ROWCAST_FIELD_WEAK, ROWCAST_FIELD_MULTIROW};
    static const char *const origins[] = {"file", "folder", "sheet", "name", NULL};
    field->name = rc_loader_name(loader, object, "name");
    field->type = read_use(loader, rc_loader_take(loader, object, "type"));
    field->doc = rc_loader_text(loader, object, "doc");
    for (size_t i = 0; i < RC_COUNT(flags); i++)
        field->flags |= rc_loader_truth(loader, object, flags[i]) ? bits[i] : 0;
    field->from = (rowcast_from)rc_loader_word(loader, object, "from", origins);
    field->default_text = rc_loader_text(loader, object, "default");
    field->names = rc_loader_texts(loader, object, "names");
    field->none = rc_loader_texts(loader, object, "none");
    field->separators = rc_loader_texts(loader, object, "separators");
    field->format = rc_loader_text(loader, object, "format");
    field->pattern = rc_loader_text(loader, object, "pattern");
    field->file = rc_loader_text(loader, object, "file");
    read_pair(loader, object, "entries", field->entries);
    read_pair(loader, object, "range", field->range);
    read_length(loader, object, field);
    rc_loader_finish(loader, object);
}

/** The bits of an integer of this kind, which is written as a string. */
static int64_t take_integer(rc_loader *loader, cJSON *object, const char *member, rowcast_kind kind)
{
    const char *text = rc_loader_text(loader, object, member);
    rc_integer value;
    if (text && rc_read_integer(rc_text_of(text), (rc_number_style){0}, &value) == RC_NUMBER_OK &&
        rc_integer_fits(kind, value.negative, value.magnitude))
        return (int64_t)(value.negative ? 0 - value.magnitude : value.magnitude);
    rc_loader_fail(loader, "\"%s\" must hold the digits of an integer that fits", member);
    return 0;
}

static void read_omitted(rc_loader *loader, cJSON *object, rowcast_type *type)
{
    cJSON *item = rc_loader_array(loader, object, "omitted", &type->omitted_count);
    rowcast_omitted *omitted = rc_loader_objects(loader, type->omitted_count, sizeof *omitted);
    type->omitted = omitted;
    size_t all_fields = type->field_count;
    for (size_t i = 0; omitted && item; item = item->next, i++) {
        size_t position =
            rc_loader_count(loader, rc_loader_take(loader, item, "position"), RC_MOST_FIELDS);
        omitted[i] =
            (rowcast_omitted){position, (uint64_t)take_integer(loader, item, "hash", ROWCAST_U64)};
        rc_loader_finish(loader, item);
        all_fields += i == 0 || position != omitted[i - 1].position;
        if (position >= all_fields || (i && position < omitted[i - 1].position))
            rc_loader_fail(loader, "the positions of the omitted fields are out of order");
    }
}

static void read_struct(rc_loader *loader, cJSON *object, rowcast_type *type)
{
    cJSON *item = rc_loader_array(loader, object, "fields", &type->field_count);
    if (type->field_count > RC_MOST_FIELDS)
        rc_loader_fail(loader, "it is past the limit of %d fields", RC_MOST_FIELDS);
    rowcast_field *fields = rc_loader_objects(loader, type->field_count, sizeof *fields);
    type->fields = fields;
    for (size_t i = 0; fields && item; item = item->next)
        read_field(loader, item, &fields[i++]);
    read_omitted(loader, object, type);
}

static int compare_members(const void *a, const void *b)
{
    int64_t first = (*(const rowcast_member *const *)a)->value;
    int64_t second = (*(const rowcast_member *const *)b)->value;
    return (first > second) - (first < second);
}

static void order_members(rc_loader *loader, rowcast_member *members, size_t count)
{
    const rowcast_member **sorted = rc_loader_objects(loader, count, sizeof(rowcast_member *));
    if (!members || !sorted)
        return;
    for (size_t i = 0; i < count; i++)
        sorted[i] = &members[i];
    qsort((void *)sorted, count, sizeof(rowcast_member *), compare_members);
    for (size_t i = 0; i < count; i++) {
        members[i].to_sorted = (int32_t)(sorted[i] - &members[i]);
        if (i && sorted[i]->value == sorted[i - 1]->value)
            rc_loader_fail(loader, "%s has the value of another member", sorted[i]->name);
    }
}

static void read_members(rc_loader *loader, cJSON *object, rowcast_type *type)
{
    bool is_union = type->kind == ROWCAST_UNION;
    if (is_union) {
        type->tag = rc_loader_text(loader, object, "tag");
        if (!type->tag || !type->tag[0])
            rc_loader_fail(loader, "a union needs a tag");
    } else {
        unsigned kinds = type->kind == ROWCAST_FLAGS ? RC_KINDS(U8, U64) : RC_KINDS(I8, U64);
        type->element = take_type(loader, object, "storage", kinds);
    }
    cJSON *item = rc_loader_array(loader, object, "members", &type->member_count);
    if (!item)
        rc_loader_fail(loader, "it has no members");
    rowcast_member *members = rc_loader_objects(loader, type->member_count, sizeof *members);
    type->members = members;
    for (size_t i = 0; members && item; item = item->next, i++) {
        members[i].name = rc_loader_name(loader, item, "name");
        members[i].doc = rc_loader_text(loader, item, "doc");
        members[i].names = rc_loader_texts(loader, item, "names");
        members[i].type = is_union ? take_type(loader, item, "type", RC_KIND(STRUCT)) : NULL;
        members[i].value =
            is_union ? (int64_t)i : take_integer(loader, item, "value", type->element->kind);
        uint64_t bits = (uint64_t)members[i].value;
        if (type->kind == ROWCAST_FLAGS && (!bits || bits & (bits - 1)))
            rc_loader_fail(loader, "%s is not one bit", members[i].name);
        rc_loader_finish(loader, item);
    }
    order_members(loader, members, type->member_count);
}

/** One of the root's arrays of declarations. */
typedef struct section {
    cJSON *first;
    size_t count;
    rc_type_node *nodes;
} section;

/** Gives each declaration a named struct, so that a use may come before it. */
static section declare_all(rc_loader *loader, cJSON *root, const char *member)
{
    section result = {0};
    result.first = rc_loader_array(loader, root, member, &result.count);
    result.nodes = rc_loader_objects(loader, result.count, sizeof *result.nodes);
    rc_type_node *node = result.nodes;
    for (cJSON *item = result.first; node && item; item = item->next, node++) {
        const char *name = rc_loader_name(loader, item, "name");
        node->type = (rowcast_type){.kind = ROWCAST_STRUCT, .name = name};
        enlist(loader, node);
        if (find_type(loader, name))
            rc_loader_fail(loader, "%s is declared twice", name);
        rc_dict_entry *entry = rc_dict_put(&loader->declared, &loader->scratch, rc_text_of(name));
        if (rc_loader_got(loader, entry))
            entry->value = node;
    }
    return result;
}

static void read_kinds(rc_loader *loader, section types)
{
    static const char *const words[] = {"struct", "enum", "flags", "union", NULL};
    static const rowcast_kind kinds[] = {ROWCAST_STRUCT, ROWCAST_ENUM, ROWCAST_FLAGS,
                                         ROWCAST_UNION};
    rc_type_node *node = types.nodes;
    for (cJSON *item = types.first; node && item; item = item->next, node++) {
        size_t word = rc_loader_word(loader, item, "kind", words);
        if (word)
            node->type.kind = kinds[word - 1];
        else
            rc_loader_fail(loader, "%s has no kind", node->type.name);
    }
}

static void define_all(rc_loader *loader, section declarations)
{
    rc_type_node *node = declarations.nodes;
    for (cJSON *item = declarations.first; item && loader->status == ROWCAST_OK;
         item = item->next, node++) {
        loader->subject = node->type.name;
        node->type.doc = rc_loader_text(loader, item, "doc");
        if (node->type.kind == ROWCAST_STRUCT)
            read_struct(loader, item, &node->type);
        else
            read_members(loader, item, &node->type);
        if (node->table && loader->status == ROWCAST_OK)
            rc_loader_read_table(loader, item, node->table);
        rc_loader_finish(loader, item);
    }
    loader->subject = NULL;
}

static const rowcast_type *const *list_types(rc_loader *loader, section declarations)
{
    const rowcast_type **types =
        rc_loader_objects(loader, declarations.count, sizeof(rowcast_type *));
    for (size_t i = 0; types && i < declarations.count; i++)
        types[i] = &declarations.nodes[i].type;
    return types;
}

static bool is_unique(const rowcast_table_info *table, size_t field)
{
    for (size_t i = 0; i < table->index_count; i++) {
        const rowcast_index_info *index = &table->indexes[i];
        if (index->unique && index->field_count == 1 && index->fields[0] == field)
            return true;
    }
    return false;
}

static void aim_ref(rc_loader *loader, rc_type_node *ref)
{
    const rowcast_table_info *table = rc_node_of(ref->type.element)->table;
    if (ref->by)
        ref->type.target = rc_loader_field(loader, table->type, ref->by);
    else if (table->key.field_count == 1)
        ref->type.target = table->key.fields[0];
    if (ref->by ? !is_unique(table, ref->type.target) : table->key.field_count != 1)
        rc_loader_fail(loader, "a ref to %s goes by no single key or unique field",
                       table->type->name);
}

void rc_loader_read(rc_loader *loader, cJSON *root)
{
    rowcast_schema *schema = loader->schema;
    schema->name = rc_loader_name(loader, root, "namespace");
    section types = declare_all(loader, root, "types");
    section tables = declare_all(loader, root, "tables");
    section saves = declare_all(loader, root, "saves");
    rc_loader_finish(loader, root);
    read_kinds(loader, types);
    rowcast_table_info *infos = rc_loader_objects(loader, tables.count, sizeof *infos);
    schema->tables = infos;
    schema->table_count = tables.count;
    schema->types = list_types(loader, types);
    schema->type_count = types.count;
    schema->saves = list_types(loader, saves);
    schema->save_count = saves.count;
    if (loader->status != ROWCAST_OK)
        return;

    for (size_t i = 0; i < tables.count; i++) {
        tables.nodes[i].table = &infos[i];
        infos[i].type = &tables.nodes[i].type;
    }
    for (size_t i = 0; i < saves.count; i++)
        saves.nodes[i].is_save = true;
    define_all(loader, types);
    define_all(loader, tables);
    define_all(loader, saves);
    for (rc_type_node *node = loader->nodes; node && loader->status == ROWCAST_OK;
         node = node->next)
        if (node->type.kind == ROWCAST_REF)
            aim_ref(loader, node);
}

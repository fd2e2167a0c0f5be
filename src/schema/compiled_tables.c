/* Reads what a compiled schema says of a table: its key, indexes, sources and flags. */
#include "schema/compiled_loader.h"

/* The generator has the same limits. */
#define MOST_INDEX_FIELDS 16
#define LAST_ROW (INT32_MAX - 1)

/** The position of a field, which must exist. `name` may be NULL. */
static size_t find_field(rc_loader *loader, const rowcast_type *record, const char *name)
{
    for (size_t i = 0; name && loader->status == ROWCAST_OK && i < record->field_count; i++)
        if (strcmp(record->fields[i].name, name) == 0)
            return i;
    rc_loader_fail(loader, "%s has no field %s", record->name,
                   rc_quote(rc_text_of(name ? name : "")).text);
    return 0;
}

static void read_index(rc_loader *loader, cJSON *object, void *into)
{
    rowcast_index_info *index = into;
    const cJSON *name = rc_take_array(loader, object, "fields", &index->field_count);
    if (!name || index->field_count > MOST_INDEX_FIELDS)
        rc_loader_fail(loader, "an index must have from 1 to %d fields", MOST_INDEX_FIELDS);
    size_t *positions = rc_loader_objects(loader, index->field_count, sizeof *positions);
    index->fields = positions;
    for (; positions && name; name = name->next)
        *positions++ = find_field(loader, loader->subject, cJSON_GetStringValue(name));
    index->unique = rc_take_truth(loader, object, "unique");
}

static rowcast_choice take_choice(rc_loader *loader, cJSON *object, const char *member)
{
    if (!cJSON_GetObjectItemCaseSensitive(object, member))
        return ROWCAST_UNSET;
    return rc_take_truth(loader, object, member) ? ROWCAST_YES : ROWCAST_NO;
}

static const char *take_filled(rc_loader *loader, cJSON *object, const char *member)
{
    const char *text = rc_take_text(loader, object, member);
    if (text && !text[0])
        rc_loader_fail(loader, "\"%s\" is empty", member);
    return text;
}

static void read_source(rc_loader *loader, cJSON *object, void *into)
{
    static const char *const marks[] = {".", ",", NULL};
    rowcast_source *source = into;
    source->glob = take_filled(loader, object, "glob");
    if (!source->glob)
        rc_loader_fail(loader, "a source has no glob");
    source->format = (rowcast_format)rc_take_word(loader, object, "format", &rc_format_names[1]);
    source->encoding = take_filled(loader, object, "encoding");
    source->path = take_filled(loader, object, "path");
    source->sheet = take_filled(loader, object, "sheet");
    source->table = take_filled(loader, object, "table");
    source->query = take_filled(loader, object, "query");
    source->patch = rc_take_truth(loader, object, "patch");
    size_t mark = rc_take_word(loader, object, "decimal", marks);
    if (mark)
        source->decimal = marks[mark - 1][0];
    source->quotes = take_choice(loader, object, "quotes");
    source->comments = take_choice(loader, object, "comments");
    source->skip = rc_loader_count(loader, rc_take(loader, object, "skip"), LAST_ROW);
    source->transposed = rc_take_truth(loader, object, "transposed");

    const char *separator = take_filled(loader, object, "separator");
    if (separator && (strlen(separator) != 1 || strchr("\"\r\n", separator[0])))
        rc_loader_fail(loader, "%s is no separator", rc_quote(rc_text_of(separator)).text);
    else if (separator)
        source->separator = separator[0];
    const cJSON *header = rc_take(loader, object, "header");
    source->header = cJSON_IsFalse(header) ? ROWCAST_NO_HEADER
                                           : (int32_t)rc_loader_count(loader, header, LAST_ROW);
    source->two_headers = rc_take_truth(loader, object, "two_headers");
    if (source->two_headers && source->header <= 0)
        rc_loader_fail(loader, "a header of two rows needs the number of the first");
}

void rc_loader_read_table(rc_loader *loader, cJSON *object, rowcast_table_info *table)
{
    /* In the order of their bits. */
    static const char *const flags[] = {"singleton", "partial", "sparse", "lenient"};
    for (size_t i = 0; i < RC_COUNT(flags); i++)
        table->flags |= (unsigned)rc_take_truth(loader, object, flags[i]) << i;
    table->ignore = rc_take_texts(loader, object, "ignore");
    table->indexes = rc_take_objects(loader, object, "indexes", sizeof(rowcast_index_info),
                                     &table->index_count, read_index);
    table->sources = rc_take_objects(loader, object, "sources", sizeof(rowcast_source),
                                     &table->source_count, read_source);

    size_t *key = rc_loader_objects(loader, table->type->field_count, sizeof *key);
    size_t count = 0;
    for (size_t i = 0; key && i < table->type->field_count; i++)
        if (table->type->fields[i].flags & ROWCAST_FIELD_KEY)
            key[count++] = i;
    table->key = (rowcast_index_info){count ? key : NULL, count, count > 0};
    if (count > MOST_INDEX_FIELDS)
        rc_loader_fail(loader, "its key is past the limit of %d fields", MOST_INDEX_FIELDS);
    if (table->flags & ROWCAST_TABLE_SINGLETON && (count || table->index_count))
        rc_loader_fail(loader, "a singleton has no key or index");
}

void rc_loader_aim_ref(rc_loader *loader, rc_type_node *ref)
{
    const rowcast_table_info *table = &loader->schema->tables[ref->type.table];
    size_t target = ref->by ? find_field(loader, table->type, ref->by) : 0;
    const rowcast_index_info *indexes = ref->by ? table->indexes : &table->key;
    for (size_t i = 0; i < (ref->by ? table->index_count : 1); i++) {
        if (indexes[i].unique && indexes[i].field_count == 1 &&
            (!ref->by || indexes[i].fields[0] == target)) {
            ref->type.target = indexes[i].fields[0];
            return;
        }
    }
    rc_loader_fail(loader, "a ref to %s goes by no single key or unique field", table->type->name);
}

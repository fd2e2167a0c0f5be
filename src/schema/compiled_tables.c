/* Reads what a compiled schema says of a table: its key, indexes, sources and flags. */
#include "schema/compiled_loader.h"
#include "schema/formats.h"

#define LAST_ROW (INT32_MAX - 1)

static void read_key(rc_loader *loader, rowcast_table_info *table)
{
    const rowcast_type *record = table->type;
    size_t count = 0;
    for (size_t i = 0; i < record->field_count; i++)
        count += (record->fields[i].flags & ROWCAST_FIELD_KEY) != 0;
    if (count > RC_MOST_INDEX_FIELDS)
        rc_loader_fail(loader, "its key is past the limit of %d fields", RC_MOST_INDEX_FIELDS);
    size_t *positions = rc_loader_objects(loader, count, sizeof *positions);
    if (!positions)
        return;
    table->key = (rowcast_index_info){.fields = positions, .unique = true};
    for (size_t i = 0; i < record->field_count; i++)
        if (record->fields[i].flags & ROWCAST_FIELD_KEY)
            positions[table->key.field_count++] = i;
}

static void read_index(rc_loader *loader, cJSON *object, const rowcast_type *record,
                       rowcast_index_info *index)
{
    const cJSON *name = rc_loader_array(loader, object, "fields", &index->field_count);
    if (!name || index->field_count > RC_MOST_INDEX_FIELDS)
        rc_loader_fail(loader, "an index must have from 1 to %d fields", RC_MOST_INDEX_FIELDS);
    size_t *positions = rc_loader_objects(loader, index->field_count, sizeof *positions);
    index->fields = positions;
    for (size_t i = 0; positions && name; name = name->next)
        positions[i++] = rc_loader_field(loader, record, cJSON_GetStringValue(name));
    index->unique = rc_loader_truth(loader, object, "unique");
    rc_loader_finish(loader, object);
}

static rowcast_choice take_choice(rc_loader *loader, cJSON *object, const char *member)
{
    if (!cJSON_IsObject(object) || !cJSON_GetObjectItemCaseSensitive(object, member))
        return ROWCAST_UNSET;
    return rc_loader_truth(loader, object, member) ? ROWCAST_YES : ROWCAST_NO;
}

static const char *take_filled(rc_loader *loader, cJSON *object, const char *member)
{
    const char *text = rc_loader_text(loader, object, member);
    if (text && !text[0])
        rc_loader_fail(loader, "\"%s\" is empty", member);
    return text;
}

static void read_grid_options(rc_loader *loader, cJSON *object, rowcast_source *source)
{
    static const char *const marks[] = {".", ",", NULL};
    const char *separator = take_filled(loader, object, "separator");
    if (separator && (strlen(separator) != 1 || strchr("\"\r\n", separator[0])))
        rc_loader_fail(loader, "%s is no separator", rc_quote(rc_text_of(separator)).text);
    if (separator)
        source->separator = separator[0];
    size_t mark = rc_loader_word(loader, object, "decimal", marks);
    if (mark)
        source->decimal = marks[mark - 1][0];
    source->quotes = take_choice(loader, object, "quotes");
    source->comments = take_choice(loader, object, "comments");
    const cJSON *header = rc_loader_take(loader, object, "header");
    source->header = cJSON_IsFalse(header) ? ROWCAST_NO_HEADER
                                           : (int32_t)rc_loader_count(loader, header, LAST_ROW);
    source->two_headers = rc_loader_truth(loader, object, "two_headers");
    if (source->two_headers && source->header <= 0)
        rc_loader_fail(loader, "a header of two rows needs the number of the first");
    source->skip = rc_loader_count(loader, rc_loader_take(loader, object, "skip"), LAST_ROW);
    source->transposed = rc_loader_truth(loader, object, "transposed");
}

static void read_source(rc_loader *loader, cJSON *object, rowcast_source *source)
{
    source->glob = take_filled(loader, object, "glob");
    if (!source->glob)
        rc_loader_fail(loader, "a source has no glob");
    source->format = (rowcast_format)rc_loader_word(loader, object, "format", &rc_format_names[1]);
    source->encoding = take_filled(loader, object, "encoding");
    source->path = take_filled(loader, object, "path");
    source->sheet = take_filled(loader, object, "sheet");
    source->table = take_filled(loader, object, "table");
    source->query = take_filled(loader, object, "query");
    source->patch = rc_loader_truth(loader, object, "patch");
    read_grid_options(loader, object, source);
    rc_loader_finish(loader, object);
}

void rc_loader_read_table(rc_loader *loader, cJSON *object, rowcast_table_info *table)
{
    static const char *const flags[] = {"singleton", "partial", "sparse", "lenient"};
    static const unsigned bits[] = {ROWCAST_TABLE_SINGLETON, ROWCAST_TABLE_PARTIAL,
                                    ROWCAST_TABLE_SPARSE, ROWCAST_TABLE_LENIENT};
    for (size_t i = 0; i < RC_COUNT(flags); i++)
        table->flags |= rc_loader_truth(loader, object, flags[i]) ? bits[i] : 0;
    table->ignore = rc_loader_texts(loader, object, "ignore");
    read_key(loader, table);

    cJSON *item = rc_loader_array(loader, object, "indexes", &table->index_count);
    rowcast_index_info *indexes = rc_loader_objects(loader, table->index_count, sizeof *indexes);
    table->indexes = indexes;
    for (size_t i = 0; indexes && item; item = item->next)
        read_index(loader, item, table->type, &indexes[i++]);
    if (table->flags & ROWCAST_TABLE_SINGLETON && (table->key.field_count || table->index_count))
        rc_loader_fail(loader, "a singleton has no key or index");

    item = rc_loader_array(loader, object, "sources", &table->source_count);
    rowcast_source *sources = rc_loader_objects(loader, table->source_count, sizeof *sources);
    table->sources = sources;
    for (size_t i = 0; sources && item; item = item->next)
        read_source(loader, item, &sources[i++]);
}

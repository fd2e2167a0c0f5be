/* Tables for the lookup benchmark, made straight from rows. */
#include "lookup_tables.h"

#include <stdlib.h>

#include "record/value.h"
#include "table/index.h"

static const rowcast_field fields[LOOKUP_TABLES] = {
    {.type = &rc_scalar_types[ROWCAST_I32], .offset = offsetof(lookup_record, id)},
    {.type = &rc_scalar_types[ROWCAST_STRING], .offset = offsetof(lookup_record, name)}};
static const rowcast_type record = {.kind = ROWCAST_STRUCT,
                                    .size = sizeof(lookup_record),
                                    .fields = fields,
                                    .field_count = LOOKUP_TABLES};
static const size_t positions[LOOKUP_TABLES] = {LOOKUP_BY_ID, LOOKUP_BY_NAME};
static const rowcast_index_info indexes[LOOKUP_TABLES] = {{&positions[0], 1, false},
                                                          {&positions[1], 1, false}};
static const rowcast_table_info infos[LOOKUP_TABLES] = {
    {.type = &record, .key = {&positions[0], 1, true}, .indexes = &indexes[0], .index_count = 1},
    {.type = &record, .key = {&positions[1], 1, true}, .indexes = &indexes[1], .index_count = 1}};

const rowcast_schema lookup_schema = {
    .abi = ROWCAST_ABI, .tables = infos, .table_count = LOOKUP_TABLES};

typedef struct lookup_db {
    rowcast_db view;
    const rowcast_table *views[LOOKUP_TABLES];
    rc_table *table;
} lookup_db;

static void require(bool done)
{
    if (!done) {
        (void)fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
}

rowcast_db *lookup_open(size_t table, const lookup_record *rows, size_t count)
{
    lookup_db *db = malloc(sizeof *db);
    require(db != NULL);
    *db = (lookup_db){.view = {.ready = &lookup_schema, .tables = db->views},
                      .views = {&rc_empty_table.view, &rc_empty_table.view},
                      .table = rc_table_new(NULL, &infos[table])};
    require(db->table != NULL);
    db->table->view.rows = rows;
    db->table->view.count = count;
    db->views[table] = &db->table->view;
    return &db->view;
}

void lookup_build_key(rowcast_db *db)
{
    require(rc_index_build(((lookup_db *)db)->table, RC_KEY_INDEX, NULL, NULL));
}

void lookup_build_index(rowcast_db *db)
{
    require(rc_index_build(((lookup_db *)db)->table, 0, NULL, NULL));
}

void lookup_close(rowcast_db *db)
{
    rc_table_drop(((lookup_db *)db)->table);
    free(db);
}

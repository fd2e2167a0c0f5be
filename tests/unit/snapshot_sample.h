/* What the tests of snapshots share: sample dbs, mending checksums, and a look at every value. */
#ifndef TESTS_SNAPSHOT_SAMPLE_H
#define TESTS_SNAPSHOT_SAMPLE_H

#include <rowcast/reflect.h>
#include <rowcast/snapshot.h>
#include <stdlib.h>

#include "kinds.rowcast.h"
#include "snapshot/frame.h"
#include "snapshot/sites.h"
#include "support/support.h"
#include "write/json.h"
#include "write/writer.h"

#define FIXTURES TEST_SOURCE_DIR "/tests/snapshots/format1"

static rowcast_db *open_or_fail(const char *path, rowcast_options options)
{
    rowcast_db *db;
    rowcast_report *report;
    rowcast_status status = rowcast_open(&kinds_schema, path, &options, &db, &report);
    ck_assert_msg(status == ROWCAST_OK && !report, "%s", test_report_text(report));
    return db;
}

/** Closes `db`, and returns the new snapshot's path. */
static const char *bake(rowcast_db *db)
{
    const char *path = test_format("%s/kinds.rcs", test_folder());
    ck_assert_int_eq(rowcast_bake(db, path, NULL), ROWCAST_OK);
    rowcast_close(db);
    return path;
}

/** A folder with the fixture's data, but `count` monsters, whose lists have `length` elements. */
static const char *many_monsters(int count, int length)
{
    static const char *const kept[] = {"item.json", "hint.tsv", "unused.tsv", "settings.json"};
    const char *folder = test_folder();
    for (size_t i = 0; i < RC_COUNT(kept); i++)
        test_write(folder, kept[i], test_read(test_format(FIXTURES "/data/%s", kept[i]), NULL));
    test_write(folder, "spawn.tsv", "zone\tmonster\tslot\n");
    rc_buffer text = {0};
    rc_buffer_puts(&text, "[{\"id\": \"bat\", \"home\": \"0,0\", \"cries\": \"a,b\"}");
    for (int i = 1; i < count; i++) {
        rc_buffer_printf(&text, ",{\"id\": \"m%d\", \"home\": \"%d,1\", \"cries\": \"x%d,y\",", i,
                         i, i % 7);
        if (i % 3)
            rc_buffer_printf(&text, "\"effect\": \"%s\", \"titles\": \"t%d\", \"lair\": \"1,2\",",
                             i % 3 == 1 ? "heal,4" : "nothing", i);
        rc_buffer_puts(&text, "\"drops\": [");
        for (int j = 0; j < length * (i % 2); j++)
            rc_buffer_printf(&text, "{\"count\": %d, \"item\": %d},", j % 256, 1 + j % 2);
        rc_buffer_puts(&text, "]}");
    }
    rc_buffer_puts(&text, "]");
    test_write(folder, "monster.json", rc_buffer_text(&text));
    rc_buffer_free(&text);
    return folder;
}

/** A folder with the data that keys.rcs of each format was baked from. */
static const char *keys_data(void)
{
    static const char *const ranks[] = {"low", "middle", "high"};
    const char *folder = test_folder();
    rc_buffer text = {0};
    rc_buffer_puts(&text, "run,direct,paged,slotted,hashed,name,tiny,scattered,on,rank,marks,ratio,"
                          "born,family,family@de,parent,level\n");
    for (int i = 0; i < 200; i++) {
        unsigned long long hash = 0x9E3779B97F4A7C15U;
        rc_buffer_printf(&text, "%d,%d,%d,%d,%llu,%0*d,", i - 50, i * 37 % 200 * 2 - 99,
                         i / 50 * 4096 + i % 50, i / 50 * 4096 + i * 7 % 50 * 2, hash * (unsigned)i,
                         i % 41, i);
        rc_buffer_printf(&text, "%d,%llu,%d,%s,%d,%d.25,%d-01-31,clan,Geschlecht ü%d,", i % 7 - 3,
                         hash * (unsigned)(i % 30), i % 2, ranks[i % 3], i % 4, i % 11 - 5,
                         1960 + i % 20, i % 9);
        rc_buffer_printf(&text, i % 5 ? "%d,%d\n" : ",\n", i % 13, i % 6 * 10000);
    }
    test_write(folder, "row.csv", rc_buffer_text(&text));
    test_write(folder, "title.csv", "rank\nhigh\nlow\n");
    test_write(folder, "note.csv", "row\n7\n-3\n");
    text.size = 0;
    rc_buffer_puts(&text, "text\n");
    for (int i = 0; i < 8200; i++)
        rc_buffer_printf(&text, "%x\n", i);
    test_write(folder, "word.csv", rc_buffer_text(&text));
    rc_buffer_free(&text);
    return folder;
}

static void assert_same_records(const rowcast_db *a, const rowcast_db *b)
{
    const rowcast_schema *schema = rowcast_db_schema(a);
    for (size_t i = 0; i < schema->table_count; i++) {
        const rowcast_table *left = rowcast_table_of(a, schema, i);
        const rowcast_table *right = rowcast_table_of(b, schema, i);
        size_t row = 0;
        while (row < left->count &&
               rc_value_equal(schema->tables[i].type, rowcast_table_at(left, row),
                              rowcast_table_at(right, row)))
            row++;
        ck_assert_uint_eq(row, left->count);
        ck_assert_uint_eq(row, right->count);
    }
}

/* A snapshot's bytes ----------------------------------------------------------------------- */

typedef struct baked {
    char *bytes;
    size_t size;
} baked;

static baked read_baked(const char *path)
{
    baked file;
    const char *bytes = test_read(path, &file.size);
    file.bytes = memcpy(test_keep(malloc(file.size)), bytes, file.size);
    return file;
}

static rc_snapshot_header *header_of(baked file)
{
    return (rc_snapshot_header *)file.bytes;
}

/** The content of a section of a sound snapshot. */
static baked section_of(baked file, const char *tag)
{
    for (char *at = file.bytes + header_of(file)->body_end;;) {
        rc_section_header *section = (rc_section_header *)at;
        if (memcmp(section->tag, tag, sizeof section->tag) == 0)
            return (baked){(char *)(section + 1), (size_t)section->size};
        at += sizeof *section + (section->size + 7) / 8 * 8;
    }
}

/** Makes the checksums match. The blocks' are the first section, after `body_end` bytes. */
static void mend(baked file, size_t body_end)
{
    uint64_t *checksums = (uint64_t *)(file.bytes + body_end + sizeof(rc_section_header));
    for (size_t block = 0; block < rc_block_count(body_end); block++)
        checksums[block] = rc_block_checksum(file.bytes, body_end, block);
    size_t start = (size_t)RC_MIN(header_of(file)->body_end, file.size);
    header_of(file)->checksum =
        rc_frame_checksum(header_of(file), (rc_text){file.bytes + start, file.size - start});
}

/** `report` may be NULL. */
static rowcast_db *open_bytes(baked file, rowcast_report **report)
{
    test_files files;
    rowcast_buffer buffer = {"kinds.rcs", file.bytes, file.size};
    test_files_init(&files, &buffer, 1, 0);
    rowcast_db *db;
    rowcast_open(&kinds_schema, buffer.name, &(rowcast_options){.files = &files.hooks}, &db,
                 report);
    return db;
}

/* Using all of a db ------------------------------------------------------------------------ */

static bool is_row_of(const rowcast_table *table, const void *record)
{
    size_t offset = (uintptr_t)record - (uintptr_t)table->rows;
    return offset % table->stride == 0 && offset / table->stride < table->count;
}

/** Whether a value is one that its type allows, at every depth. */
static bool is_valid(const rowcast_db *db, const rowcast_type *type, const void *value)
{
    bool valid = true;
    switch (type->kind) {
    case ROWCAST_BOOL: return *(const uint8_t *)value <= 1;
    case ROWCAST_ENUM: return rc_enum_member(type, rc_stored_integer(type, value)) != NULL;
    case ROWCAST_FLAGS: return !(rc_stored_integer(type, value) >> type->member_count);
    case ROWCAST_STRING:
    case ROWCAST_JSON: return strlen(rc_pointer_load(value)) <= RC_MAX_VALUE;
    case ROWCAST_REF:
        return is_row_of(rowcast_table_of(db, &kinds_schema, type->table), rc_pointer_load(value));
    case ROWCAST_OPTIONAL:
        if (type->value_offset && *(const uint8_t *)value > 1)
            return false;
        value = rc_optional_value(type, value);
        return !value || is_valid(db, type->element, value);
    case ROWCAST_UNION: {
        const rowcast_union *choice = value;
        return (size_t)choice->kind < type->member_count && choice->value &&
               is_valid(db, type->members[choice->kind].type, choice->value);
    }
    case ROWCAST_STRUCT:
        for (size_t i = 0; i < type->field_count; i++)
            valid &= is_valid(db, type->fields[i].type, rc_field_at(value, type->fields[i].offset));
        return valid;
    case ROWCAST_LIST:
    case ROWCAST_ARRAY:
    case ROWCAST_MAP: {
        rowcast_list list = rc_elements(type, value);
        for (size_t i = 0; i < list.count; i++)
            valid &= is_valid(db, type->element, rc_field_at(list.items, i * type->element->size));
        return valid && !list.items == !list.count;
    }
    default: return true;
    }
}

/** Whether every query by a record's values gives only rows, and with `exact` the right ones. */
static bool queries_hold(const rowcast_table *table, const rowcast_table_info *info,
                         const void *record, bool exact)
{
    bool hold = true;
    for (size_t i = 0; i <= info->index_count; i++) {
        const rowcast_index_info *index = i < info->index_count ? &info->indexes[i] : &info->key;
        rowcast_key key[2] = {{0}};
        bool is_listed = index->field_count > 0;
        for (size_t j = 0; j < index->field_count; j++) {
            const rowcast_field *field = &info->type->fields[index->fields[j]];
            is_listed &= rc_key_load(field->type, rc_field_at(record, field->offset), &key[j]);
        }
        if (!is_listed)
            continue;
        if (index == &info->key || index->unique) {
            const void *found = index == &info->key ? rowcast_table_find(table, key)
                                                    : rowcast_table_find_unique(table, i, key);
            hold &= exact ? found == record : !found || is_row_of(table, found);
            continue;
        }
        const void *nearest = rowcast_table_nearest(table, i, key);
        hold &= nearest ? is_row_of(table, nearest) : !exact;
        rowcast_matches all[] = {rowcast_table_match(table, i, key),
                                 rowcast_table_range(table, i, key, key)};
        for (size_t j = 0; j < RC_COUNT(all); j++) {
            bool among = false;
            for (size_t k = 0; k < all[j].count; k++) {
                hold &= all[j].positions[k] < table->count;
                among |= rowcast_table_at(table, all[j].positions[k]) == record;
            }
            hold &= among || !exact;
        }
    }
    return hold;
}

/** The writers take text that is no UTF-8, and numbers that are not finite, without harm. */
static void write_as_text(const rowcast_table_info *info, const rowcast_table *table)
{
    static const rc_style styles[32];
    rc_arena arena = {0};
    rc_buffer text = {0};
    rowcast_report refusals = {0};
    rc_writer writer = {info,   table,  ROWCAST_FORMAT_TSV, &(rowcast_source){0},
                        styles, &arena, &refusals,          .threads = 1};
    rc_write_delimited(&writer, &text);
    writer.format = ROWCAST_FORMAT_XML;
    rc_write_xml(&writer, &text);
    for (size_t row = 0; row < table->count; row++)
        rc_write_json(&text, info->type, rowcast_table_at(table, row));
    rc_report_clear(&refusals);
    rc_buffer_free(&text);
    rc_arena_free(&arena);
}

static bool is_usable(const rowcast_db *db, bool exact)
{
    bool usable = kinds_settings_get(db) != NULL;
    for (size_t i = 0; i < kinds_schema.table_count; i++) {
        const rowcast_table_info *info = &kinds_schema.tables[i];
        const rowcast_table *table = rowcast_table_of(db, &kinds_schema, i);
        for (size_t row = 0; usable && row < table->count; row++) {
            const void *record = rowcast_table_at(table, row);
            usable = is_valid(db, info->type, record) && queries_hold(table, info, record, exact);
        }
        if (usable)
            write_as_text(info, table);
    }
    return usable;
}

#endif

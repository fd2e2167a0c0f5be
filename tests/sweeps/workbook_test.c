/* Every allocation of libzip's and zlib's, in typed and untyped reads of workbooks. */
#include <rowcast/untyped.h>
#include <zip.h>

#include "sweep.h"
#include "workbook.rowcast.h"

#define WORKBOOKS TEST_SOURCE_DIR "/tests/workbooks/libreoffice"

static const rowcast_options options = {.threads = 1, .allocator = &sweep_allocator};

static void sweep_typed(const char *folder, const char *wanted)
{
    SWEEP("typed", SWEEP_NEW_SITES)
    {
        rowcast_db *db;
        SWEEP_STEP(rowcast_open(&workbook_schema, folder, &options, &db, NULL), !db);
        sweep_note_db(db);
        rowcast_close(db);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), wanted);
}

static void sweep_untyped(const char *folder, const char *name, const char *sheet,
                          const char *wanted)
{
    rowcast_source source = {.glob = name, .sheet = sheet};
    SWEEP(name, SWEEP_NEW_SITES)
    {
        cJSON *tree;
        SWEEP_STEP(rowcast_untyped_read_source(folder, &source, &options, &tree, NULL), !tree);
        sweep_note_tree(tree);
        cJSON_Delete(tree);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), wanted);
}

static void reach_inside(void)
{
    sweep_inside(FAULT_LIBZIP_MEMORY);
    sweep_inside(FAULT_ZLIB_MEMORY);
}

START_TEST(a_typed_workbook_is_read_whole_or_not_at_all)
{
    reach_inside();
    sweep_typed(WORKBOOKS, "Lost goat");
    sweep_finish();
}
END_TEST

START_TEST(an_untyped_workbook_is_read_whole_or_not_at_all)
{
    reach_inside();
    sweep_untyped(WORKBOOKS, "game.xlsx", "Quests", "Lost goat");
    sweep_finish();
}
END_TEST

static zip_uint64_t part_named(zip_t *zip, const char *name)
{
    zip_int64_t part = zip_name_locate(zip, name, 0);
    ck_assert_int_ge(part, 0);
    return (zip_uint64_t)part;
}

/** Writes a workbook that takes libzip and rowcast down their rarer ways. Returns its folder. */
static const char *unusual_workbook(void)
{
    const char *folder = test_folder();
    size_t size;
    const char *bytes = test_read(WORKBOOKS "/game.xlsx", &size);
    zip_t *zip = zip_open(test_write_bytes(folder, "game.xlsx", bytes, size), 0, NULL);
    ck_assert_ptr_nonnull(zip);

    /* One part is found only by a search of all names. Another has a twin that this would find. */
    zip_uint64_t strings = part_named(zip, "xl/sharedStrings.xml");
    ck_assert_int_eq(zip_file_rename(zip, strings, "XL\\SharedStrings.xml", 0), 0);
    zip_uint64_t twin = part_named(zip, "xl/worksheets/sheet1.xml");
    ck_assert_int_eq(zip_file_rename(zip, twin, "xl/worksheets/SHEET2.xml", 0), 0);
    zip_source_t *filler = zip_source_buffer(zip, "<a/>", 4, 0);
    ck_assert_int_ge(zip_file_add(zip, "xl/worksheets/sheet1.xml", filler, 0), 0);

    /* A name to convert from CP437, a part that is not packed, comments and an extra field. */
    ck_assert_int_eq(zip_file_rename(zip, part_named(zip, "xl/styles.xml"), "caf\x82", 0), 0);
    ck_assert_int_eq(zip_set_file_compression(zip, strings, ZIP_CM_STORE, 0), 0);
    ck_assert_int_eq(zip_file_set_comment(zip, strings, "note", 4, 0), 0);
    ck_assert_int_eq(zip_file_extra_field_set(zip, strings, 0xCAFE, ZIP_EXTRA_FIELD_NEW,
                                              (const zip_uint8_t *)"more", 4, ZIP_FL_CENTRAL),
                     0);
    ck_assert_int_eq(zip_set_archive_comment(zip, "note", 4), 0);
    ck_assert_int_eq(zip_close(zip), 0);
    return folder;
}

START_TEST(no_part_is_taken_for_absent_or_for_another)
{
    const char *folder = unusual_workbook();
    reach_inside();
    sweep_typed(folder, "Lost goat");
    sweep_finish();
}
END_TEST

START_TEST(a_damaged_workbook_is_never_accepted)
{
    const char *folder = TEST_SOURCE_DIR "/tests/cases/sheets/damaged-workbook-is-refused";
    const char *refused = rowcast_status_text(ROWCAST_ERROR_DATA);
    reach_inside();
    sweep_untyped(folder, "checksum.xlsx", NULL, refused);
    sweep_untyped(folder, "cut.xlsx", NULL, refused);
    sweep_untyped(folder, "archive.xlsx", NULL, refused);
    sweep_untyped(folder, "unclosed.xlsx", NULL, refused);
    sweep_finish();
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("workbook", a_typed_workbook_is_read_whole_or_not_at_all,
                      an_untyped_workbook_is_read_whole_or_not_at_all,
                      no_part_is_taken_for_absent_or_for_another,
                      a_damaged_workbook_is_never_accepted);
}

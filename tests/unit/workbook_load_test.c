/* Several tables from one workbook, which LibreOffice saved. */
#include "book.rowcast.h"
#include "support/support.h"

typedef struct load {
    test_files disk;
    test_allocator allocator;
    size_t ends_read; /* How often the workbook's last byte was read, where its parts are listed. */
    const char *faults;
} load;

static rowcast_status (*plain_read)(void *, void *, uint64_t, void *, size_t);

static rowcast_status counted_read(void *user, void *file, uint64_t offset, void *into, size_t size)
{
    load *self = user;
    self->ends_read += offset + size == self->disk.buffers->size;
    return plain_read(user, file, offset, into, size);
}

static void assert_whole(const rowcast_db *db)
{
    ck_assert_uint_eq(book_quest_get(db, 1)->rewards.count, 2);
    ck_assert_int_eq(book_quest_get(db, 2)->size[1], 5);
    ck_assert_str_eq(book_title_all(db).items[0].title, "Lost goat");
    ck_assert_str_eq(book_title_all(db).items[0].sheet, "Quests");
    ck_assert_str_eq(book_note_all(db).items[0].text, "Spring balance pass");
}

static rowcast_status open_book(load *self, size_t fail_allocation, size_t fail_read)
{
    rowcast_buffer file = {.name = "game.xlsx"};
    file.data = test_read(TEST_SOURCE_DIR "/tests/workbooks/libreoffice/game.xlsx", &file.size);
    *self = (load){0};
    test_files_init(&self->disk, &file, 1, fail_read);
    test_allocator_init(&self->allocator, fail_allocation);
    plain_read = self->disk.hooks.read;
    self->disk.hooks.read = counted_read;

    rowcast_options options = {.files = &self->disk.hooks, .allocator = &self->allocator.hooks};
    rowcast_db *db;
    rowcast_report *report;
    rowcast_status status = rowcast_open(&book_schema, ".", &options, &db, &report);
    self->faults = test_report_text(report);
    if (db)
        assert_whole(db);
    rowcast_report_free(report);
    rowcast_close(db);
    self->disk.buffers = NULL;
    ck_assert_uint_eq(self->allocator.blocks, 0);
    ck_assert_uint_eq(self->disk.open_files, 0);
    return status;
}

#if ROWCAST_WITH_LIBZIP

START_TEST(a_workbook_that_three_tables_use_is_opened_once)
{
    load self;
    ck_assert_int_eq(open_book(&self, 0, 0), ROWCAST_OK);
    ck_assert_str_eq(self.faults, "");
    ck_assert_uint_eq(self.ends_read, 1);
}

START_TEST(any_allocation_may_fail)
{
    load self = {.allocator.failed = true};
    for (size_t call = 1; self.allocator.failed; call++) {
        rowcast_status status = open_book(&self, call, 0);
        ck_assert_msg(status == ROWCAST_OK || status == ROWCAST_ERROR_MEMORY, "%s", self.faults);
    }
}

START_TEST(any_read_may_fail)
{
    load self = {.disk.failed = true};
    for (size_t call = 1; self.disk.failed; call++) {
        rowcast_status status = open_book(&self, 0, call);
        ck_assert_int_eq(status, self.disk.failed ? ROWCAST_ERROR_IO : ROWCAST_OK);
    }
}

Suite *test_suite(void)
{
    return TEST_SUITE("workbook load", a_workbook_that_three_tables_use_is_opened_once,
                      any_allocation_may_fail, any_read_may_fail);
}

#else

START_TEST(a_build_without_libzip_names_its_option)
{
    load self;
    ck_assert_int_ne(open_book(&self, 0, 0), ROWCAST_OK);
    ASSERT_CONTAINS(self.faults, "ROWCAST_WITH_LIBZIP");
}

Suite *test_suite(void)
{
    return TEST_SUITE("workbook load", a_build_without_libzip_names_its_option);
}

#endif

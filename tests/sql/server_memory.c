/* How a load from the server at $TEST_SERVER uses memory, and stops. */
#include <stdlib.h>

#include "read/sql.h"
#include "server_memory.rowcast.h"
#include "support/support.h"

START_TEST(memory_follows_the_records_and_not_the_result)
{
    test_allocator allocator;
    test_allocator_init(&allocator, 0);
    rowcast_options options = {.allocator = &allocator.hooks};
    rowcast_db *db;
    ck_assert_int_eq(
        rowcast_open(&server_memory_schema, getenv("TEST_SERVER"), &options, &db, NULL),
        ROWCAST_OK);
    rowcast_close(db);
    ck_assert_uint_lt(allocator.peak_bytes, 2 << 20);
}

static bool cancel(void *progress, const rc_row *row)
{
    ((rc_progress *)progress)->cancelled = row->number > 0;
    return true;
}

START_TEST(cancelling_does_not_wait_for_the_remaining_rows)
{
    rc_arena arena = {0};
    rc_server server = {0};
    rowcast_report report = {0};
    ck_assert(rc_server_from_address(&server, getenv("TEST_SERVER"), &arena, &report));
    const char *queries[] = {NULL, "SELECT * FROM endless"};
    for (size_t i = 0; i < RC_COUNT(queries); i++) {
        rc_progress progress = {0};
        rc_select select = {"endless", queries[i], .row = cancel, .context = &progress,
                            .report = &report};
        rc_sql_read(&(rc_reading){.progress = &progress}, &server, &(rc_place){0}, &select, 1);
        ck_assert_int_eq(report.status, ROWCAST_CANCELLED);
        rc_report_clear(&report);
    }
    rc_arena_free(&arena);
}

/* The server drops the rest of a batch at each failure, and that is then sent again. */
START_TEST(memory_is_small_however_many_tables_fail)
{
    enum { COUNT = 600 };
    static rc_select selects[COUNT];
    test_allocator allocator;
    test_allocator_init(&allocator, 0);
    rc_reading reading = {0};
    ck_assert(rc_heap_new(&allocator.hooks, &reading.heap));
    rc_arena arena = {0};
    rc_server server = {0};
    rowcast_report report = {0};
    ck_assert(rc_server_from_address(&server, getenv("TEST_SERVER"), &arena, &report));
    for (size_t i = 0; i < COUNT; i++)
        selects[i] = (rc_select){"broken", .report = &report};
    ck_assert(rc_sql_read(&reading, &server, &(rc_place){0}, selects, COUNT));
    ASSERT_CONTAINS(test_report_text(&report), "the table cannot be read");
    ck_assert_uint_lt(allocator.peak_bytes, 2 << 20);
    rc_report_clear(&report);
    rc_arena_free(&arena);
    rc_heap_drop(reading.heap);
}

Suite *test_suite(void)
{
    return TEST_SUITE("server memory", cancelling_does_not_wait_for_the_remaining_rows,
                      memory_follows_the_records_and_not_the_result,
                      memory_is_small_however_many_tables_fail);
}

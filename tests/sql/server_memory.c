/* How a load from the server at $TEST_SERVER uses memory, and stops. */
#include <stdlib.h>

#include "db/open.h"
#include "read/sql.h"
#include "server_memory.rowcast.h"
#include "support/support.h"

static rowcast_status load(test_allocator *allocator, const rowcast_table_info *only)
{
    rc_request request = {&server_memory_schema, getenv("TEST_SERVER"), .only = only};
    request.options.allocator = &allocator->hooks;
    rowcast_db *db = NULL;
    rowcast_status status = rc_open(&request, &db, NULL);
    ck_assert((db != NULL) == (status == ROWCAST_OK));
    rowcast_close(db);
    ck_assert_uint_eq(allocator->blocks, 0);
    return status;
}

START_TEST(any_allocation_may_fail)
{
    const int tables[] = {SERVER_MEMORY_TABLE_PAIR, SERVER_MEMORY_TABLE_NOTE};
    for (size_t i = 0; i < 2; i++) {
        test_allocator allocator = {.failed = true};
        for (size_t call = 1; allocator.failed; call++) {
            test_allocator_init(&allocator, call);
            rowcast_status status = load(&allocator, &server_memory_schema.tables[tables[i]]);
            ck_assert(status == ROWCAST_OK || (allocator.failed && status == ROWCAST_ERROR_MEMORY));
        }
    }
}

START_TEST(memory_follows_the_records_and_not_the_result)
{
    test_allocator allocator;
    test_allocator_init(&allocator, 0);
    ck_assert_int_eq(load(&allocator, NULL), ROWCAST_OK);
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

Suite *test_suite(void)
{
    return TEST_SUITE("server memory", any_allocation_may_fail,
                      cancelling_does_not_wait_for_the_remaining_rows,
                      memory_follows_the_records_and_not_the_result);
}

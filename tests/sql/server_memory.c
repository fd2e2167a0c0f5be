/* How a load from the server at $TEST_SERVER uses memory. */
#include <stdlib.h>

#include "db/open.h"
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

Suite *test_suite(void)
{
    return TEST_SUITE("server memory", any_allocation_may_fail,
                      memory_follows_the_records_and_not_the_result);
}

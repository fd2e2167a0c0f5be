/* Loads from the server that test_server.py starts. The connector's own allocations fail too. */
#include <rowcast/preload.h>
#include <stdlib.h>

#include "broad.rowcast.h"
#include "server_memory.rowcast.h"
#include "sweep.h"

static const rowcast_options options = {.threads = 1, .allocator = &sweep_allocator};

/** The first load brings the connector in, and has it set up what it keeps for the process. */
static void reach_inside(const char *address)
{
    rowcast_db *db;
    rowcast_open(&server_memory_schema, address, NULL, &db, NULL);
    rowcast_close(db);
    sweep_inside(FAULT_CONNECTOR_MEMORY);
}

static void sweep_load(const rowcast_schema *schema, const char *address, const char *wanted)
{
    SWEEP(address, SWEEP_NEW_SITES)
    {
        rowcast_db *db;
        SWEEP_STEP(rowcast_open(schema, address, &options, &db, NULL), !db);
        sweep_note_db(db);
        rowcast_close(db);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), wanted);
}

START_TEST(tables_of_each_kind_queries_and_tls)
{
    const char *address = getenv("TEST_SERVER");
    reach_inside(address);
    sweep_load(&server_memory_schema, address, "xxx");
    sweep_load(&broad_schema, address, "{\"id\":2}\n{\"id\":1}");
    sweep_load(&server_memory_schema, getenv("TEST_TLS_SERVER"), "xxx");
    sweep_finish();
}
END_TEST

static void on_end(void *user, rowcast_status status)
{
    *(rowcast_status *)user = status;
}

static rowcast_status preload(const char *address, rowcast_db **db)
{
    rowcast_preload *loading;
    *db = NULL;
    rowcast_status ended = ROWCAST_OK;
    rowcast_preload_listener listener = {.on_end = on_end, .user = &ended};
    rowcast_status status = rowcast_preload_new(&listener, &loading);
    if (status == ROWCAST_OK)
        status = rowcast_preload_add_db(loading, 1, &server_memory_schema, address, &options, db);
    if (status == ROWCAST_OK)
        status = rowcast_preload_start(loading);
    while (status == ROWCAST_OK && rowcast_preload_poll(loading))
        rowcast_preload_wait(loading, 10);
    rowcast_preload_free(loading);
    return status == ROWCAST_OK ? ended : status;
}

/** A load that can be cancelled has threads of its own, for the socket and the host's name. */
START_TEST(a_preload_that_the_server_refuses)
{
    const char *address = test_format("%s_absent", getenv("TEST_SERVER"));
    reach_inside(address);
    SWEEP("refused", SWEEP_NEW_SITES)
    {
        rowcast_db *db;
        SWEEP_STEP(preload(address, &db), !db);
        SWEEP_EXPECT(!db);
    }
    ASSERT_CONTAINS(sweep_clean_notes(), rowcast_status_text(ROWCAST_ERROR_IO));
    sweep_finish();
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("server", tables_of_each_kind_queries_and_tls,
                      a_preload_that_the_server_refuses);
}

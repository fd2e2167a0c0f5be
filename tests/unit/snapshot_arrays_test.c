/* A snapshot's long arrays are verified in every element. */
#include <rowcast/snapshot.h>

#include "base/memory.h"
#include "maps.rowcast.h"
#include "support/support.h"

#define LEVELS 3
#define LAST_TILE 19

static const char *bake_levels(void)
{
    rc_buffer text = {0};
    rc_buffer_puts(&text, "[");
    for (int id = 0; id < LEVELS; id++) {
        rc_buffer_printf(&text, "{\"id\": %d, \"tiles\": [", id);
        for (int i = 0; i <= LAST_TILE; i++)
            rc_buffer_printf(&text, "{\"height\": %d},", i);
        rc_buffer_puts(&text, "], \"seen\": [");
        for (int i = 0; i < 60000; i++)
            rc_buffer_puts(&text, i % 2 ? "true," : "false,");
        rc_buffer_puts(&text, "]},");
    }
    rc_buffer_puts(&text, "]");
    rowcast_buffer file = test_buffer("level.json", rc_buffer_text(&text));
    const char *path = test_format("%s/maps.rcs", test_folder());
    rowcast_db *db;
    ck_assert_int_eq(rowcast_open_memory(&maps_schema, &file, 1, NULL, &db, NULL), ROWCAST_OK);
    ck_assert_int_eq(rowcast_bake(db, path, NULL), ROWCAST_OK);
    rowcast_close(db);
    rc_buffer_free(&text);
    return path;
}

/** Baking runs the verifier too, and there no checksum can find the change first. */
START_TEST(a_bad_value_at_the_end_of_a_long_array_is_refused)
{
    const char *path = bake_levels();
    for (int fault = 0; fault < 3 * LEVELS; fault++) {
        rowcast_db *db;
        ck_assert_int_eq(rowcast_open(&maps_schema, path, NULL, &db, NULL), ROWCAST_OK);
        maps_level *level = (maps_level *)maps_level_get(db, fault / 3);
        ck_assert_ptr_nonnull(level);
        void *places[] = {&level->seen[59999], &level->tiles[LAST_TILE].ground,
                          &level->tiles[LAST_TILE].height.present};
        memset(places[fault % 3], 2, 1);
        rowcast_report *report;
        ck_assert_int_eq(rowcast_bake(db, path, &report), ROWCAST_ERROR_DATA);
        ASSERT_CONTAINS(test_report_text(report), "a value that a snapshot cannot");
        rowcast_report_free(report);
        rowcast_close(db);
    }
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("snapshot arrays", a_bad_value_at_the_end_of_a_long_array_is_refused);
}

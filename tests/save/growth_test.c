/* Memory, the file and the bytes written follow what differs, not how often it changes. */
#include <sys/stat.h>

#include "disk.h"
#include "saves.h"

/* Under a sanitizer, fewer changes are enough to go past each limit of the writer. */
#define CHANGES (SANITIZED ? 60000 : 1000000)

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

static size_t size_of(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 ? (size_t)about.st_size : 0;
}

static rowcast_status churn(rowcast_save *save, int count)
{
    const t_player *player = t_player_view(save);
    rowcast_status status = ROWCAST_OK;
    for (int i = 0; !status && i < count; i++) {
        char text[128];
        (void)snprintf(text, sizeof text, "%0100d", i);
        if (i % 2)
            status = t_player_set_name(save, text);
        else if (player->notes.count < 8)
            status = t_player_append_notes(save, text);
        else
            status = t_player_remove_notes(save, (size_t)i / 4 % 8);
    }
    return status;
}

typedef enum weather { WRITING, SUSPENDED, FULL, STUCK } weather;

static void stays_flat(weather trouble)
{
    test_allocator allocator;
    test_allocator_init(&allocator, 0);
    rowcast_save_options options = disk_options(5);
    options.allocator = &allocator.hooks;
    const char *path = save_path();
    rowcast_save *save = save_open(path, NULL, &options);
    if (trouble == SUSPENDED)
        OK(rowcast_save_suspend(save, NULL));
    disk.full = trouble == FULL;
    disk.stuck = trouble == STUCK;
    OK(churn(save, CHANGES));
    disk.full = disk.stuck = false;
    OK(rowcast_save_flush(save, NULL));
    ck_assert_uint_lt(size_of(test_format("%s-wal", path)), 600 * KIB);
    OK(rowcast_save_close(save, NULL));
    ck_assert_uint_lt(allocator.peak_bytes, 16 * MIB);
    ck_assert_uint_lt(size_of(path), 40 * KIB);
}

START_TEST(a_million_changes_leave_memory_and_the_file_flat)
{
    stays_flat(WRITING);
}
END_TEST

START_TEST(so_they_do_while_nothing_can_be_written)
{
    stays_flat(SUSPENDED);
    stays_flat(FULL);
    stays_flat(STUCK);
}
END_TEST

START_TEST(a_burst_of_numbers_ends_with_the_last_of_each)
{
    enum { ISLANDS = 3000 };
    static int32_t coins[ISLANDS];
    rowcast_save_options options = disk_options(20);
    const char *path = save_path();
    rowcast_save *save = save_open(path, NULL, &options);
    test_random random = {11};
    rowcast_status status = ROWCAST_OK;
    for (int32_t i = 1; !status && i <= CHANGES / 4; i++) {
        int32_t key = (int32_t)test_random_below(&random, i % 2 ? ISLANDS : 10);
        /* A removal moves the other islands to addresses that have rows of their own. */
        bool removes = coins[key] && test_random_below(&random, 2000) == 0;
        coins[key] = removes ? 0 : i;
        status =
            removes ? t_player_remove_islands(save, key) : t_player_set_islands_coins(save, key, i);
    }
    OK(status);
    OK(rowcast_save_close(save, NULL));
    save = save_open(path, NULL, &options);
    for (int32_t key = 0; key < ISLANDS; key++) {
        const t_island *island = t_map_i32_to_island_get(t_player_view(save)->islands, key);
        ck_assert_int_eq(island ? island->coins : 0, coins[key]);
    }
    OK(rowcast_save_close(save, NULL));
}
END_TEST

START_TEST(a_change_in_a_large_save_writes_a_few_pages)
{
    rowcast_save_options options = disk_options(NEVER);
    rowcast_save *save = save_open(save_path(), NULL, &options);
    rowcast_status status = ROWCAST_OK;
    for (int i = 0; !status && i < 5000; i++)
        status = t_player_set_islands_coins(save, i, i) | t_player_append_notes(save, "a note");
    OK(status);
    OK(rowcast_save_suspend(save, NULL));
    t_player copy = *t_player_view(save);
    copy.gold++;
    disk.bytes = 0;
    OK(rowcast_save_set(save, t_schema.saves[0], NULL, 0, &copy));
    OK(t_player_remove_notes(save, 0));
    OK(rowcast_save_flush(save, NULL));
    ck_assert_uint_lt(disk.bytes, 20 * KIB);
    OK(rowcast_save_close(save, NULL));
}
END_TEST

START_TEST(a_queue_moves_no_element_and_its_memory_stays_flat)
{
    test_allocator allocator;
    test_allocator_init(&allocator, 0);
    rowcast_save_options options = disk_options(NEVER);
    options.allocator = &allocator.hooks;
    const char *path = save_path();
    rowcast_save *save = save_open(path, NULL, &options);
    rowcast_status status = ROWCAST_OK;
    for (int i = 0; !status && i < 50000; i++)
        status = t_player_append_grid_item(save, 1, (uint8_t)i) |
                 (i < 100 ? ROWCAST_OK : t_player_remove_grid_item(save, 1, 0)) |
                 (i % 200 ? ROWCAST_OK : rowcast_save_flush(save, NULL));
    OK(status);
    const char *before = save_json(save, t_schema.saves[0], "grid");
    const t_list_of_u8 *queue = &t_player_view(save)->grid.items[0].value;
    const uint8_t *first = queue->items;
    OK(rowcast_save_begin(save));
    for (int i = 0; i < 20; i++)
        OK(t_player_remove_grid_item(save, 1, 0));
    ck_assert_ptr_eq(queue->items, first + 20);
    OK(rowcast_save_rollback(save));
    ck_assert_str_eq(save_json(save, t_schema.saves[0], "grid"), before);
    OK(rowcast_save_close(save, NULL));
    ck_assert_uint_lt(allocator.peak_bytes, 400 * KIB);
    save = save_open(path, NULL, &options);
    ck_assert_str_eq(save_json(save, t_schema.saves[0], "grid"), before);
    OK(rowcast_save_close(save, NULL));
}
END_TEST

/** The most memory that it takes to open a journal with a megabyte of this kind of text. */
static size_t peak_of_opening(rowcast_status (*append)(rowcast_save *, const char *))
{
    const char *path = save_path();
    const char *text = test_format("\"%01000d\\n\"", 0);
    rowcast_save *save;
    OK(t_journal_open(path, NULL, NULL, &save, NULL));
    rowcast_status status = ROWCAST_OK;
    for (int i = 0; !status && i < 1000; i++)
        status = append(save, text);
    OK(status);
    OK(rowcast_save_close(save, NULL));
    test_allocator allocator;
    test_allocator_init(&allocator, 0);
    const rowcast_save_options options = {.allocator = &allocator.hooks};
    OK(t_journal_open(path, NULL, &options, &save, NULL));
    OK(rowcast_save_close(save, NULL));
    return allocator.peak_bytes;
}

START_TEST(json_takes_no_more_memory_to_open_than_strings)
{
    ck_assert_uint_lt(peak_of_opening(t_journal_append_events),
                      peak_of_opening(t_journal_append_lines) + 100 * KIB);
}
END_TEST

Suite *test_suite(void)
{
    return TEST_SUITE("growth", a_million_changes_leave_memory_and_the_file_flat,
                      so_they_do_while_nothing_can_be_written,
                      a_burst_of_numbers_ends_with_the_last_of_each,
                      a_queue_moves_no_element_and_its_memory_stays_flat,
                      a_change_in_a_large_save_writes_a_few_pages,
                      json_takes_no_more_memory_to_open_than_strings);
}

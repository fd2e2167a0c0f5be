/* SQLite through hooks and beside a writer, servers' addresses, and the guard for packages. */
#include <rowcast/index.h>

#include "base/inside.h"
#include "read/sql_session.h"
#include "sql.rowcast.h"
#include "support/support.h"

START_TEST(tls_is_needed_beyond_loopback)
{
    const struct {
        const char *address;
        bool needed;
    } cases[] = {
        {"mysql://localhost/g", false},           {"mysql://u:p@127.0.0.1:3307/g", false},
        {"mysql://127.8.0.255/g", false},         {"mysql://[::1]:3306/g", false},
        {"mysql:///g?socket=/run/s", false},      {"mysql://db.example/g?tls=false", false},
        {"mysql://db.example/g", true},           {"mysql://127.0.0.1.example/g", true},
        {"mysql://localhost.example/g", true},    {"mysql://127.0.0.256/g", true},
        {"mysql://localhost@db.example/g", true}, {"mysql://localhost/g?tls_ca=ca.pem", true},
    };
    rc_arena arena = {0};
    for (size_t i = 0; i < RC_COUNT(cases); i++) {
        rc_server server = {0};
        rowcast_report report = {0};
        ck_assert(rc_server_from_address(&server, cases[i].address, &arena, &report));
        ck_assert_msg(rc_server_needs_tls(&server) == cases[i].needed, "%s", cases[i].address);
    }
    rc_arena_free(&arena);
}

START_TEST(among_the_callers_files_the_spelling_decides_what_is_inside)
{
    rc_files *files = rc_files_of_buffers(NULL, NULL, 0);
    ck_assert(rc_path_is_inside(files, "./mod/", "mod/a/../b"));
    ck_assert(rc_path_is_inside(files, "../mod", "../mod/b"));
    ck_assert(rc_path_is_inside(files, ".", "b"));
    const char *outside[] = {"mod/../b", "mod/a/../../mod2/b", "mod2/b", "/mod/b", "mod/..\\b"};
    for (size_t i = 0; i < RC_COUNT(outside); i++)
        ck_assert_msg(!rc_path_is_inside(files, "mod", outside[i]), "%s", outside[i]);
    ck_assert(!rc_path_is_inside(files, ".", "/b"));
    rc_files_free(files);
}

#if ROWCAST_WITH_SQLITE
#include <sqlite3.h>

#define ITEMS                                                                                      \
    "CREATE TABLE item (id, name, PRIMARY KEY (id)) WITHOUT ROWID;"                                \
    "INSERT INTO item VALUES (1, 'Axe'), (2, 'Bow');"
#define WAL "PRAGMA journal_mode = WAL;"

static int execute(const char *path, const char *sql)
{
    sqlite3 *db = NULL;
    ck_assert_int_eq(sqlite3_open(path, &db), SQLITE_OK);
    int code = sqlite3_exec(db, sql, NULL, NULL, NULL);
    sqlite3_close(db);
    return code;
}

static const char *database(const char *sql)
{
    const char *path = test_format("%s/game.db", test_folder());
    ck_assert_int_eq(execute(path, sql), SQLITE_OK);
    return path;
}

static rowcast_buffer image(const char *sql)
{
    rowcast_buffer buffer = {.name = "game.db"};
    buffer.data = test_read(database(sql), &buffer.size);
    return buffer;
}

START_TEST(a_database_in_memory_is_read_in_either_journal_mode)
{
    const rowcast_buffer images[] = {image(ITEMS), image(WAL ITEMS)};
    for (size_t i = 0; i < 2; i++) {
        rowcast_db *db;
        ck_assert_int_eq(rowcast_open_memory(&sql_schema, &images[i], 1, NULL, &db, NULL), 0);
        ck_assert_str_eq(sql_item_get(db, 2)->name, "Bow");
        ck_assert_int_eq(sql_count_all(db).items[0].items, 2);
        rowcast_close(db);
    }
}

START_TEST(a_packed_database_whose_log_holds_changes_is_refused)
{
    const rowcast_buffer buffers[] = {image(WAL ITEMS), test_buffer("game.db-wal", "changes")};
    rowcast_db *db;
    rowcast_report *report;
    ck_assert_int_ne(rowcast_open_memory(&sql_schema, buffers, 2, NULL, &db, &report), ROWCAST_OK);
    ASSERT_CONTAINS(test_report_text(report), "Item: its latest changes");
    rowcast_report_free(report);
}

START_TEST(a_packed_database_in_the_middle_of_a_write_is_refused)
{
    rowcast_buffer buffers[] = {image(ITEMS), test_buffer("game.db-journal", "\xD9\xD5\x05\xF9")};
    rowcast_db *db;
    rowcast_report *report;
    ck_assert_int_ne(rowcast_open_memory(&sql_schema, buffers, 2, NULL, &db, &report), ROWCAST_OK);
    ASSERT_CONTAINS(test_report_text(report), "Item: a write to the file was cut short");
    rowcast_report_free(report);

    /* PRAGMA journal_mode = PERSIST leaves the first. SQLite would roll back neither. */
    const char *const idle[] = {"\0\0\0\0", "SQLi"};
    for (size_t i = 0; i < RC_COUNT(idle); i++) {
        buffers[1].data = idle[i];
        ck_assert_int_eq(rowcast_open_memory(&sql_schema, buffers, 2, NULL, &db, NULL), ROWCAST_OK);
        rowcast_close(db);
    }
}

/** Opens a manifest with a database and an index tree, through hooks that may fail. */
static rowcast_status open_manifest(rowcast_buffer game, test_allocator *allocator,
                                    size_t failing_read, bool *read_failed)
{
    const rowcast_buffer buffers[] = {
        game,
        test_buffer("m.json", "{\"data\": \"game.db\", \"packages\": [\"mod\"], \"x\": 1,"
                              " \"variables\": {\"v\": \"wolf\"}}"),
        test_buffer("mod/indexes.json", "{\"a\": \"a.json\", \"b\": \"$(curpath)/a.json\"}"),
        test_buffer("mod/a.json", "{\"list\": [\"$(v)\"], \"deep\": {\"n\": 1}}"),
    };
    test_files files;
    test_files_init(&files, buffers, RC_COUNT(buffers), failing_read);
    rowcast_options options = {.files = &files.hooks, .allocator = &allocator->hooks};
    rowcast_db *db;
    rowcast_status status = rowcast_open(&sql_schema, "m.json", &options, &db, NULL);
    if (status == ROWCAST_OK) {
        ck_assert_uint_eq(sql_item_all(db).count, 2);
        ck_assert_str_eq(cJSON_GetStringValue(rowcast_index_get(db, "list/1")), "wolf");
    }
    rowcast_close(db);
    ck_assert_uint_eq(allocator->blocks, 0);
    ck_assert_uint_eq(files.open_files, 0);
    *read_failed = files.failed;
    return status;
}

START_TEST(any_allocation_or_read_may_fail)
{
    rowcast_buffer game = image(WAL ITEMS);
    bool read_failed = true;
    test_allocator allocator = {.failed = true};
    for (size_t call = 1; allocator.failed; call++) {
        test_allocator_init(&allocator, call);
        rowcast_status status = open_manifest(game, &allocator, 0, &read_failed);
        ck_assert(status == ROWCAST_OK || (allocator.failed && status == ROWCAST_ERROR_MEMORY));
    }
    size_t read = 0;
    do {
        test_allocator_init(&allocator, 0);
        rowcast_status status = open_manifest(game, &allocator, ++read, &read_failed);
        ck_assert_int_eq(status, read_failed ? ROWCAST_ERROR_IO : ROWCAST_OK);
    } while (read_failed);
}

/** One table's value. The first table also has a writer change both, once it has been read. */
typedef struct witness {
    const char *writes_to;
    int64_t value;
} witness;

static bool note_value(void *context, const rc_row *row)
{
    witness *self = context;
    if (row->number == 0)
        return true;
    self->value = row->cells[0].integer;
    if (self->writes_to)
        execute(self->writes_to, "BEGIN; UPDATE a SET n = 1; UPDATE b SET n = 1; COMMIT;"
                                 "PRAGMA wal_checkpoint");
    self->writes_to = NULL;
    return true;
}

START_TEST(a_commit_during_a_load_is_seen_whole_or_not_at_all)
{
    const char *modes[] = {"", WAL};
    for (int64_t mode = 0; mode < 2; mode++) {
        const char *path = database(test_format(
            "%s CREATE TABLE a AS SELECT 0 AS n; CREATE TABLE b AS SELECT 0 AS n", modes[mode]));
        witness a = {path, -1};
        witness b = {NULL, -1};
        rowcast_report report = {0};
        const rc_select selects[] = {{"a", .row = note_value, .context = &a, .report = &report},
                                     {"b", .row = note_value, .context = &b, .report = &report}};
        rc_reading reading = {.files = rc_files_new(NULL, NULL)};
        ck_assert(rc_sql_read(&reading, NULL, &(rc_place){.file = path}, selects, 2));
        rc_files_free(reading.files);
        /* With a rollback journal the writer is locked out. With a log, the read starts over. */
        ck_assert_int_eq(a.value, mode);
        ck_assert_int_eq(b.value, mode);
    }
}

static bool cancel_at_half(void *context, const rc_row *row)
{
    rc_progress *progress = context;
    if (progress->done > progress->total / 2)
        progress->cancelled = true;
    return row->number < 9000;
}

START_TEST(progress_moves_within_a_table_and_a_load_can_be_cancelled)
{
    const char *path = database("CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL "
                                "SELECT i + 1 FROM n LIMIT 10000) SELECT hex(zeroblob(99)) FROM n");
    const char *queries[] = {NULL, "SELECT * FROM t"};
    for (size_t i = 0; i < RC_COUNT(queries); i++) {
        rc_progress progress = {0};
        rowcast_report report = {0};
        rc_select select = {"t", queries[i], .row = cancel_at_half, .context = &progress,
                            .report = &report};
        rc_reading reading = {.files = rc_files_new(NULL, NULL), .progress = &progress};
        ck_assert(!rc_sql_read(&reading, NULL, &(rc_place){.file = path}, &select, 1));
        ck_assert_int_eq(report.status, ROWCAST_CANCELLED);
        rc_files_free(reading.files);
    }
}

START_TEST(damage_to_any_byte_gives_a_db_or_a_fault)
{
    rowcast_buffer game = image("PRAGMA page_size = 512;" ITEMS);
    unsigned char *bytes = (unsigned char *)game.data;
    size_t refused = 0;
    for (size_t at = 0; at < game.size; at++) {
        bytes[at] ^= 0x55;
        rowcast_db *db;
        rowcast_report *report;
        rowcast_status status = rowcast_open_memory(&sql_schema, &game, 1, NULL, &db, &report);
        ck_assert(db || (status != ROWCAST_OK && rowcast_report_total(report, ROWCAST_ERROR)));
        refused += !db;
        rowcast_report_free(report);
        rowcast_close(db);
        bytes[at] ^= 0x55;
    }
    ck_assert_uint_gt(refused, 50);
}

START_TEST(only_plain_text_passes_the_quick_check)
{
    rc_sql_session session = {0};
    const unsigned char bytes[] = {0, 0x80, 0xFF, 1, 0x7F};
    for (size_t length = 1; length < 200; length++) {
        for (size_t at = 0; at < length; at++) {
            char text[200];
            memset(text, 'a', sizeof text);
            size_t pick = (length + at) % RC_COUNT(bytes);
            text[at] = (char)bytes[pick];
            if (rc_sql_text(&session, text, length).form !=
                (pick < 3 ? RC_FORM_BROKEN : RC_FORM_QUOTED))
                ck_abort_msg("byte %zu of %zu", at, length);
        }
    }
}
#endif

Suite *test_suite(void)
{
#if ROWCAST_WITH_SQLITE
    return TEST_SUITE(
        "sql", tls_is_needed_beyond_loopback,
        among_the_callers_files_the_spelling_decides_what_is_inside,
        a_database_in_memory_is_read_in_either_journal_mode,
        a_packed_database_whose_log_holds_changes_is_refused,
        a_packed_database_in_the_middle_of_a_write_is_refused, any_allocation_or_read_may_fail,
        a_commit_during_a_load_is_seen_whole_or_not_at_all,
        progress_moves_within_a_table_and_a_load_can_be_cancelled,
        damage_to_any_byte_gives_a_db_or_a_fault, only_plain_text_passes_the_quick_check);
#else
    return TEST_SUITE("sql", tls_is_needed_beyond_loopback,
                      among_the_callers_files_the_spelling_decides_what_is_inside);
#endif
}

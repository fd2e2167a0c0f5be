/* Rows that are read from a table's pages are those that SQLite gives, in damaged files too. */
#include "read/sql_session.h"
#include "support/support.h"

#if ROWCAST_WITH_SQLITE
#include <sqlite3.h>

typedef struct transcript {
    rc_buffer bytes;
    int starts;
    rowcast_status status;
} transcript;

static bool note_row(void *context, const rc_row *row)
{
    transcript *self = context;
    if (row->number == 0) {
        self->bytes.size = 0;
        self->starts++;
    }
    for (size_t i = 0; i < row->count; i++) {
        const rc_cell *cell = &row->cells[i];
        rc_buffer_append(&self->bytes, &cell->form, 1);
        if (cell->form > RC_FORM_NULL)
            rc_buffer_append(&self->bytes, &cell->integer, sizeof cell->integer);
        else
            rc_buffer_append(&self->bytes, rc_cell_text(cell).data, cell->length);
    }
    return true;
}

static transcript read_rows(const rowcast_buffer *image, const char *query)
{
    transcript result = {0};
    rowcast_report report = {0};
    rc_select select = {"t", query, .row = note_row, .context = &result, .report = &report};
    rc_reading reading = {.files = rc_files_of_buffers(NULL, image, 1)};
    rc_sql_read(&reading, NULL, &(rc_place){.file = image->name}, &select, 1);
    result.status = report.status;
    rc_report_clear(&report);
    rc_files_free(reading.files);
    return result;
}

/** How often the table was started: 1 if its pages sufficed, and 0 if it could not be read. */
static int compare(const rowcast_buffer *image, bool damaged)
{
    transcript ours = read_rows(image, NULL);
    transcript theirs = read_rows(image, "SELECT * FROM t NOT INDEXED");
    /* SQLite also minds damage to parts of a page that hold no row. */
    ck_assert(damaged || theirs.status == ROWCAST_OK);
    if (theirs.status == ROWCAST_OK) {
        ck_assert_int_eq(ours.status, ROWCAST_OK);
        ck_assert_uint_eq(ours.bytes.size, theirs.bytes.size);
        ck_assert(memcmp(ours.bytes.data, theirs.bytes.data, ours.bytes.size) == 0);
    }
    rc_buffer_free(&ours.bytes);
    rc_buffer_free(&theirs.bytes);
    return ours.status == ROWCAST_OK ? ours.starts : 0;
}

static void random_value(sqlite3_context *context, int count, sqlite3_value **values)
{
    test_random *random = sqlite3_user_data(context);
    uint64_t bits = test_random_next(random);
    int64_t integer = (int64_t)bits >> test_random_below(random, 64);
    int longest = test_random_below(random, 8) ? 20 : sqlite3_value_int(values[count - 1]);
    size_t length = (size_t)test_random_below(random, (uint64_t)longest);
    char *text = sqlite3_malloc64(length + 1);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)('a' + (bits + i * i) % 23);
    switch (test_random_below(random, 6)) {
    case 0: sqlite3_result_null(context); break;
    case 1: sqlite3_result_int64(context, integer); break;
    case 2: sqlite3_result_double(context, (double)integer); break;
    case 3: sqlite3_result_double(context, (double)integer / 7); break;
    case 4: sqlite3_result_blob64(context, text, length, SQLITE_TRANSIENT); break;
    default: sqlite3_result_text(context, text, (int)length, SQLITE_TRANSIENT);
    }
    sqlite3_free(text);
}

/** In `sql`, value(N) is a random value of up to N bytes. */
static rowcast_buffer image_of(const char *sql, int reserved)
{
    const char *path = test_format("%s/t.db", test_folder());
    test_random random = {7};
    sqlite3 *db = NULL;
    sqlite3_open(path, &db);
    sqlite3_file_control(db, "main", SQLITE_FCNTL_RESERVE_BYTES, &reserved);
    sqlite3_create_function(db, "value", 1, SQLITE_UTF8, &random, random_value, NULL, NULL);
    sqlite3_exec(db, "PRAGMA synchronous = OFF", NULL, NULL, NULL);
    ck_assert_msg(sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK, "%s", sqlite3_errmsg(db));
    sqlite3_close(db);
    rowcast_buffer image = {.name = "t.db"};
    image.data = test_read(path, &image.size);
    return image;
}

static const char *random_table(int page, int rows, const char *pragmas)
{
    return test_format(
        "PRAGMA page_size = %d; %s;"
        "CREATE TABLE t (a, id INTEGER PRIMARY KEY, b REAL, c TEXT, d FLOATING POINT, e NUMERIC);"
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT %d) INSERT INTO t "
        "SELECT value(%d), (i * 7919 %% 10007 - 5000) * 1844674407370, value(9), value(9), "
        "value(9), value(9) FROM n;"
        "DELETE FROM t WHERE id %% 7 = 0; UPDATE t SET a = value(99) WHERE id %% 3 = 0",
        page, pragmas, rows, 3 * page);
}

START_TEST(ordinary_tables_come_from_their_pages)
{
    const struct {
        int page;
        int rows;
        int reserved;
        const char *pragmas;
    } cases[] = {{512, 6000, 0, ""},
                 {1024, 900, 40, "PRAGMA auto_vacuum = FULL"},
                 {4096, 0, 0, ""},
                 {4096, 3000, 0, "PRAGMA journal_mode = WAL"},
                 {65536, 500, 0, ""}};
    for (size_t i = 0; i < RC_COUNT(cases); i++) {
        rowcast_buffer image = image_of(
            random_table(cases[i].page, cases[i].rows, cases[i].pragmas), cases[i].reserved);
        ck_assert_int_eq(compare(&image, false), 1);
    }
}

START_TEST(unusual_tables_read_as_sqlite_reads_them)
{
    const char *tables[] = {
        "CREATE TABLE t (a INTEGER PRIMARY KEY DESC, b)",
        "CREATE TABLE t (a INT PRIMARY KEY, b)",
        "CREATE TABLE t (b DOUBLE, A integer, PRIMARY KEY (a DESC AUTOINCREMENT))",
        "CREATE TABLE t (a, b, rowid)",
        "CREATE TABLE t (a, b, _rowid_, id INTEGER PRIMARY KEY)",
        "CREATE TABLE t (a, b, ROWID INTEGER PRIMARY KEY)",
        "CREATE TABLE t (a, c AS (a + 1), b, d REAL AS (b * 2) STORED)",
        "CREATE TABLE t (a, d REAL AS (b * 2) STORED, b)",
        "CREATE TABLE t (a ANY, b REAL) STRICT",
        "CREATE TABLE t (a); INSERT INTO t VALUES (1); ALTER TABLE t ADD b DEFAULT 'x'",
        "CREATE TABLE t (c, a, b); INSERT INTO t VALUES (1, 2, 3); ALTER TABLE t DROP c",
        "PRAGMA encoding = 'UTF-16be'; CREATE TABLE t (a TEXT, b TEXT)",
        "CREATE VIRTUAL TABLE t USING fts5 (a, b)",
    };
    for (size_t i = 0; i < RC_COUNT(tables); i++) {
        rowcast_buffer image = image_of(
            test_format("%s; INSERT INTO t (a, b) VALUES (9, 2), (NULL, 0), (4, 1.5)", tables[i]),
            0);
        ck_assert_int_ne(compare(&image, false), 0);
    }
}

START_TEST(a_damaged_file_gives_sqlites_rows_or_an_error)
{
    enum { PAGE = 512 };
    rowcast_buffer image = image_of(random_table(PAGE, 60, ""), 0);
    unsigned char *bytes = (unsigned char *)image.data;
    test_random random = {11};
    int outcomes[3] = {0};
    for (int round = 0; round < 1500; round++) {
        size_t page = 1 + (size_t)test_random_below(&random, image.size / PAGE - 1);
        size_t at = page * PAGE + (size_t)test_random_below(&random, round % 2 ? PAGE : 24);
        unsigned char old = bytes[at];
        bytes[at] = (unsigned char)test_random_below(&random, round % 3 ? 256 : 16);
        outcomes[compare(&image, true)]++;
        bytes[at] = old;
    }
    ck_assert(outcomes[0] && outcomes[1] && outcomes[2]);
}

Suite *test_suite(void)
{
    return TEST_SUITE("sqlite pages", ordinary_tables_come_from_their_pages,
                      unusual_tables_read_as_sqlite_reads_them,
                      a_damaged_file_gives_sqlites_rows_or_an_error);
}
#else
START_TEST(a_file_is_refused_by_naming_the_option)
{
    rowcast_report report = {0};
    rc_select select = {"t", .report = &report};
    ck_assert(!rc_sql_read(&(rc_reading){0}, NULL, &(rc_place){.file = "t.db"}, &select, 1));
    ASSERT_CONTAINS(test_report_text(&report), "ROWCAST_WITH_SQLITE");
    rc_report_clear(&report);
}

Suite *test_suite(void)
{
    return TEST_SUITE("sqlite pages", a_file_is_refused_by_naming_the_option);
}
#endif

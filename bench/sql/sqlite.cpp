/*
 * Reads a SQLite file's table `item`. With SHAPE PATH it does the job of rowcast_open by hand. With
 * just PATH it only steps through the rows and touches every column.
 */
#include "table.hpp"

#include <sqlite3.h>

struct Cursor {
    sqlite3 *db = nullptr;
    sqlite3_stmt *statement = nullptr;

    explicit Cursor(const char *path)
    {
        if (sqlite3_open_v2(path, &db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, nullptr) ||
            sqlite3_prepare_v2(db, "SELECT * FROM item", -1, &statement, nullptr))
            bench_fail(sqlite3_errmsg(db));
    }

    Cursor(const Cursor &) = delete;
    Cursor &operator=(const Cursor &) = delete;

    ~Cursor()
    {
        sqlite3_finalize(statement);
        sqlite3_close(db);
    }

    bool step() const
    {
        int code = sqlite3_step(statement);
        if (code != SQLITE_ROW && code != SQLITE_DONE)
            bench_fail(sqlite3_errmsg(db));
        return code == SQLITE_ROW;
    }

    std::string_view text(int column) const
    {
        const auto *data = reinterpret_cast<const char *>(sqlite3_column_text(statement, column));
        return {data, static_cast<size_t>(sqlite3_column_bytes(statement, column))};
    }
};

template <class Record> static void read(const char *path, Table<Record> &table)
{
    Cursor cursor(path);
    while (cursor.step()) {
        int column = 0;
        Record::each(table.rows.emplace_back(), [&](auto &field) {
            using Field = std::remove_reference_t<decltype(field)>;
            if constexpr (std::is_integral_v<Field>)
                field = static_cast<Field>(sqlite3_column_int64(cursor.statement, column));
            else if constexpr (std::is_floating_point_v<Field>)
                field = static_cast<Field>(sqlite3_column_double(cursor.statement, column));
            else
                parse(cursor.text(column), field, table.arena);
            column++;
        });
    }
}

static double touch(const char *path)
{
    Cursor cursor(path);
    const int count = sqlite3_column_count(cursor.statement);
    double total = 0;
    while (cursor.step()) {
        for (int column = 0; column < count; column++) {
            int type = sqlite3_column_type(cursor.statement, column);
            if (type == SQLITE_INTEGER)
                total += static_cast<double>(sqlite3_column_int64(cursor.statement, column));
            else if (type == SQLITE_FLOAT)
                total += sqlite3_column_double(cursor.statement, column);
            else
                total += static_cast<double>(cursor.text(column).size());
        }
    }
    return total;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return run_peer(argc, argv, [](const char *path, auto &table) { read(path, table); });
    bench_cost cost = bench_start();
    double total = touch(argv[1]);
    bench_stop(&cost);
    bench_print("total", total);
    bench_report(&cost, nullptr);
    return 0;
}

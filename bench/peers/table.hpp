/* The part of the job that all peers share: rows, the index by id, refs, and the checksum. */
#ifndef BENCH_TABLE_HPP
#define BENCH_TABLE_HPP

#include "shapes.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/string_view.h>
#include <cstdio>
#include <sys/stat.h>

inline size_t file_size(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        bench_fail("cannot find the file");
    return static_cast<size_t>(status.st_size);
}

using File = std::unique_ptr<FILE, int (*)(FILE *)>;

inline File open_file(const char *path)
{
    File file(std::fopen(path, "rb"), std::fclose);
    if (!file)
        bench_fail("cannot open the file");
    return file;
}

template <class Record> struct Table {
    using Id = decltype(Record::id);

    Arena arena;
    std::vector<Record> rows;
    absl::flat_hash_map<std::conditional_t<is_string<Id>, absl::string_view, Id>, const Record *>
        by_id;

    /** Indexes the rows, and turns the keys in their refs into pointers. */
    void finish()
    {
        by_id.reserve(rows.size());
        for (const Record &row : rows)
            if (!by_id.emplace(row.id, &row).second)
                bench_fail("an id is there twice");
        if constexpr (Record::has_refs)
            for (Record &row : rows)
                link(row);
    }

    template <class T> void link(T &value)
    {
        if constexpr (is_ref<T>) {
            value.target = value.key ? by_id.at(value.key) : nullptr;
        } else if constexpr (is_list<T>) {
            for (size_t i = 0; i < value.count; i++)
                link(value.items[i]);
        } else if constexpr (is_struct<T>) {
            T::each(value, [&](auto &field) { link(field); });
        }
    }
};

template <class T> void add_to_sum(const T &value, bench_sum &sum)
{
    if constexpr (is_string<T>) {
        bench_sum_text(&sum, value);
    } else if constexpr (std::is_floating_point_v<T>) {
        bench_sum_real(&sum, value);
    } else if constexpr (is_ref<T>) {
        bench_sum_integer(&sum, value.target != nullptr);
        if (value.target)
            add_to_sum(value.target->id, sum);
    } else if constexpr (is_list<T>) {
        add_to_sum(value.count, sum);
        for (size_t i = 0; i < value.count; i++)
            add_to_sum(value.items[i], sum);
    } else if constexpr (is_struct<T>) {
        T::each(value, [&](const auto &field) { add_to_sum(field, sum); });
    } else {
        bench_sum_integer(&sum, static_cast<int64_t>(value));
    }
}

/**
 * A peer's whole program, with the arguments SHAPE PATH. `read(path, table)` fills the rows of a
 * Table of any shape, and frees what it no longer needs.
 */
template <class Read> int run_peer(int argc, char **argv, Read read)
{
    if (argc != 3)
        bench_fail("arguments: SHAPE PATH");
    with_shape(argv[1], [&](auto blank) {
        bench_cost cost = bench_start();
        Table<decltype(blank)> table;
        // Room for more rows than there are costs nothing, as it is never touched.
        table.rows.reserve(file_size(argv[2]) / 64);
        read(argv[2], table);
        table.finish();
        bench_stop(&cost);

        bench_sum sum{};
        sum.records = table.rows.size();
        for (const auto &row : table.rows)
            add_to_sum(*table.by_id.at(row.id), sum);
        bench_report(&cost, &sum);
    });
    return 0;
}

#endif

/* Loads a shape from TSV or CSV with libcsv, in blocks, matching columns to fields once. */
#include "table.hpp"

#include <csv.h>

template <class Record> struct Grid {
    Table<Record> &table;
    std::vector<int> fields{};
    bool past_header = false;
    size_t column = 0;

    static void on_cell(void *bytes, size_t size, void *user)
    {
        Grid &grid = *static_cast<Grid *>(user);
        std::string_view text(static_cast<const char *>(bytes), size);
        if (!grid.past_header) {
            grid.fields.push_back(Record::find(text));
            return;
        }
        if (grid.column == 0)
            grid.table.rows.emplace_back();
        if (size > 0)
            Record::visit(grid.table.rows.back(), grid.fields.at(grid.column),
                          [&](auto &field) { parse(text, field, grid.table.arena); });
        grid.column++;
    }

    static void on_row(int /*terminator*/, void *user)
    {
        Grid &grid = *static_cast<Grid *>(user);
        grid.past_header = true;
        grid.column = 0;
    }
};

template <class Record> static void read(const char *path, Table<Record> &table)
{
    Grid<Record> grid{table};
    csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, std::strcmp(std::strrchr(path, '.'), ".tsv") == 0 ? CSV_TAB : CSV_COMMA);
    File file = open_file(path);
    char block[1 << 16];
    while (size_t size = std::fread(block, 1, sizeof block, file.get()))
        if (csv_parse(&parser, block, size, grid.on_cell, grid.on_row, &grid) != size)
            bench_fail(csv_strerror(csv_error(&parser)));
    csv_fini(&parser, grid.on_cell, grid.on_row, &grid);
    csv_free(&parser);
}

int main(int argc, char **argv)
{
    return run_peer(argc, argv, [](const char *path, auto &table) { read(path, table); });
}

/* Loads a shape through cJSON's tree, in one pass over the members. */
#include "table.hpp"

#include <cJSON.h>

template <class T> static void read(const cJSON *json, T &into, Arena &arena)
{
    if constexpr (is_string<T> || std::is_enum_v<T>) {
        parse(json->valuestring, into, arena);
    } else if constexpr (std::is_same_v<T, bool>) {
        into = json->type == cJSON_True;
    } else if constexpr (std::is_arithmetic_v<T>) {
        into = static_cast<T>(json->valuedouble);
    } else if constexpr (is_ref<T>) {
        read(json, into.key, arena);
    } else if constexpr (is_list<T>) {
        Items<T> items;
        for (const cJSON *item = json->child; item; item = item->next)
            read(item, items.emplace_back(), arena);
        into = arena.keep<typename T::Item>(items);
    } else {
        for (const cJSON *member = json->child; member; member = member->next)
            T::visit(into, T::find(member->string),
                     [&](auto &field) { read(member, field, arena); });
    }
}

static cJSON *parse_file(const char *path)
{
    size_t size = file_size(path);
    std::unique_ptr<char[]> text(new char[size]);
    size = std::fread(text.get(), 1, size, open_file(path).get());
    cJSON *root = cJSON_ParseWithLength(text.get(), size);
    if (!root)
        bench_fail("not JSON");
    return root;
}

int main(int argc, char **argv)
{
    return run_peer(argc, argv, [](const char *path, auto &table) {
        cJSON *root = parse_file(path);
        for (const cJSON *record = root->child; record; record = record->next)
            read(record, table.rows.emplace_back(), table.arena);
        cJSON_Delete(root);
    });
}

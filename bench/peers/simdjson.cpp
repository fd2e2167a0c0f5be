/* Loads a shape with simdjson's On-Demand interface, in one pass over the members. */
#include "table.hpp"

#include <simdjson.h>

using simdjson::ondemand::value;

template <class T> static void read(value json, T &into, Arena &arena)
{
    if constexpr (is_string<T> || std::is_enum_v<T>) {
        parse(json.get_string().value(), into, arena);
    } else if constexpr (std::is_same_v<T, bool>) {
        into = json.get_bool();
    } else if constexpr (std::is_integral_v<T>) {
        into = static_cast<T>(json.get_int64().value());
    } else if constexpr (std::is_floating_point_v<T>) {
        into = static_cast<T>(json.get_double().value());
    } else if constexpr (is_ref<T>) {
        read(json, into.key, arena);
    } else if constexpr (is_list<T>) {
        Items<T> items;
        for (value item : json.get_array())
            read(item, items.emplace_back(), arena);
        into = arena.keep<typename T::Item>(items);
    } else {
        for (simdjson::ondemand::field member : json.get_object()) {
#if BENCH_SIMDJSON_MAJOR >= 4
            std::string_view name = member.escaped_key();
#else
            std::string_view name = member.unescaped_key();
#endif
            T::visit(into, T::find(name), [&](auto &field) { read(member.value(), field, arena); });
        }
    }
}

int main(int argc, char **argv)
try {
    return run_peer(argc, argv, [](const char *path, auto &table) {
        simdjson::padded_string text = simdjson::padded_string::load(path);
        simdjson::ondemand::parser parser;
        simdjson::ondemand::document document = parser.iterate(text);
        for (value record : document.get_array())
            read(record, table.rows.emplace_back(), table.arena);
    });
} catch (const std::exception &error) {
    bench_fail(error.what());
}

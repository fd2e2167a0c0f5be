/* The values that the peers' records are made of, and how they are read from text. */
#ifndef BENCH_VALUES_HPP
#define BENCH_VALUES_HPP

#include "measure.h"

#include <absl/container/inlined_vector.h>
#include <algorithm>
#include <charconv>
#include <cstring>
#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

template <class T> struct List {
    using Item = T;
    T *items = nullptr;
    size_t count = 0;
};

/** Holds a key until the table is linked, and then the record. A zero key is no record. */
template <class Record, class Key> union Ref {
    Key key{};
    const Record *target;
};

template <class T> constexpr bool is_list = false;
template <class T> inline constexpr bool is_list<List<T>> = true;
template <class T> constexpr bool is_ref = false;
template <class R, class K> inline constexpr bool is_ref<Ref<R, K>> = true;
template <class T> constexpr bool is_struct = std::is_class_v<T> && !is_list<T>;
template <class T> constexpr bool is_string = std::is_same_v<T, const char *>;

/** Gathers the items of one list on the stack. */
template <class L> using Items = absl::InlinedVector<typename L::Item, 16>;

/** Owns the records' text and lists. */
class Arena
{
  public:
    const char *keep(std::string_view text)
    {
        char *copy = allocate(text.size() + 1, 1);
        std::memcpy(copy, text.data(), text.size());
        copy[text.size()] = '\0';
        return copy;
    }

    template <class T> List<T> keep(const Items<List<T>> &items)
    {
        T *copy = reinterpret_cast<T *>(allocate(items.size() * sizeof(T), alignof(T)));
        std::uninitialized_copy(items.begin(), items.end(), copy);
        return {copy, items.size()};
    }

  private:
    char *allocate(size_t size, size_t alignment)
    {
        used = (used + alignment - 1) & ~(alignment - 1);
        if (used + size >= capacity) {
            capacity = std::max(size, size_t{1} << 20);
            blocks.emplace_back(new char[capacity]);
            used = 0;
        }
        used += size;
        return blocks.back().get() + used - size;
    }

    std::vector<std::unique_ptr<char[]>> blocks;
    size_t used = 0;
    size_t capacity = 0;
};

/** Calls `visit(position, part)` for each part of packed text. */
template <class Visit> void split(std::string_view text, char separator, Visit visit)
{
    for (int position = 0; !text.empty(); position++) {
        size_t end = std::min(text.find(separator), text.size());
        visit(position, text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
}

/** Reads a value from text. Lists and structs are packed: split at commas, then at colons. */
template <char Separator = ',', class T> void parse(std::string_view text, T &value, Arena &arena)
{
    if constexpr (is_string<T>) {
        value = arena.keep(text);
    } else if constexpr (std::is_same_v<T, bool>) {
        value = text == "true";
    } else if constexpr (std::is_enum_v<T>) {
        value = member_named(text, T{});
    } else if constexpr (is_ref<T>) {
        parse(text, value.key, arena);
    } else if constexpr (is_list<T>) {
        Items<T> items;
        split(text, Separator,
              [&](int, std::string_view part) { parse<':'>(part, items.emplace_back(), arena); });
        value = arena.keep<typename T::Item>(items);
    } else if constexpr (is_struct<T>) {
        split(text, Separator, [&](int position, std::string_view part) {
            T::visit(value, position, [&](auto &field) { parse<':'>(part, field, arena); });
        });
    } else {
        const char *end = text.data() + text.size();
        if (std::from_chars(text.data(), end, value).ptr != end)
            bench_fail("not a number");
    }
}

#endif

// Lookups and indexes beside Abseil's containers. Both sides get the same keys in the same random
// order, and read a field of what they find. Each line is: name, ours, peer, unit, peer, target.
#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "lookup_tables.h"

namespace
{

constexpr size_t queries = 200000;
constexpr int rounds = 7;
const char *const hash_map = "absl::flat_hash_map";
const char *const tree_map = "absl::btree_multimap";

using record = lookup_record;
using job = std::function<int64_t()>;

/** Prints the best time of our job beside the best of any peer. All must give the same sum. */
void race(const std::string &name, size_t operations, const std::vector<job> &jobs,
          const char *peer, double target)
{
    std::vector<double> best(jobs.size(), 1e300);
    const int64_t expected = jobs[0]();
    for (int round = 0; round < rounds; round++) {
        for (size_t i = 0; i < jobs.size(); i++) {
            const auto start = std::chrono::steady_clock::now();
            const int64_t sum = jobs[i]();
            const std::chrono::duration<double, std::nano> time =
                std::chrono::steady_clock::now() - start;
            if (sum != expected) {
                (void)std::fprintf(stderr, "%s: the results differ\n", name.c_str());
                std::exit(EXIT_FAILURE);
            }
            best[i] = std::min(best[i], time.count() / static_cast<double>(operations));
        }
    }
    std::printf("%s\t%.2f\t%.2f\tns\t%s\t%.1f\n", name.c_str(), best[0],
                *std::min_element(best.begin() + 1, best.end()), peer, target);
}

/** A job that adds up `query` over `keys`. */
template <class Key, class Query> job each(const std::vector<Key> &keys, Query query)
{
    return [&keys, query] {
        int64_t sum = 0;
        for (const Key &key : keys)
            sum += query(key);
        return sum;
    };
}

/** Packs strings one after another, as a load does. */
class text_pool
{
  public:
    explicit text_pool(size_t count)
    {
        bytes.reserve(count * 32);
    }

    const char *add(const std::string &text)
    {
        return &*bytes.insert(bytes.end(), text.c_str(), text.c_str() + text.size() + 1);
    }

  private:
    std::vector<char> bytes;
};

std::string name_of(int32_t id)
{
    static const char *const kinds[] = {"sword_",     "potion_", "quest_reward_",  "npc_",
                                        "iron_helm_", "spell_",  "scroll_of_fire_"};
    return kinds[id % 7] + std::to_string(id);
}

/** What differs between integer and string keys. */
struct by_id {
    using key = int32_t;
    using view = int32_t;
    using copy = int32_t;
    static constexpr size_t table = LOOKUP_BY_ID;

    static key of(const record &row)
    {
        return row.id;
    }
    static key as_asked(key id, text_pool & /*unused*/)
    {
        return id;
    }
    static rowcast_key part(key id)
    {
        rowcast_key part;
        part.integer = id;
        return part;
    }
    /** As a generated `_get` does it. */
    static const void *find(const rowcast_table *records, key id)
    {
        const size_t row = rowcast_key_map_find_int(records, &records->key, id);
        const auto *rows = static_cast<const record *>(records->rows);
        return ROWCAST_LIKELY(row < records->count) ? rows + row : nullptr;
    }
};

struct by_name {
    using key = const char *;
    using view = absl::string_view;
    using copy = std::string;
    static constexpr size_t table = LOOKUP_BY_NAME;

    static key of(const record &row)
    {
        return row.name;
    }
    static key as_asked(key name, text_pool &pool)
    {
        return pool.add(name);
    }
    static rowcast_key part(key name)
    {
        rowcast_key part;
        part.text = name;
        return part;
    }
    static const void *find(const rowcast_table *records, key name)
    {
        return rowcast_table_find_string(records, name);
    }
};

using id_rule = std::function<int32_t(size_t row, size_t count, std::mt19937 &random)>;

/** Records whose ids follow a rule, the db over them, and keys to ask for. */
template <class By> struct sample {
    std::mt19937 random;
    text_pool pool;
    std::vector<record> rows;
    std::vector<typename By::key> keys;
    std::unique_ptr<rowcast_db, void (*)(rowcast_db *)> db;
    std::string label;

    sample(const char *name, size_t count, const id_rule &rule)
        : pool(count + 3 * queries), rows(count),
          db(lookup_open(By::table, rows.data(), count), lookup_close),
          label(std::string(name) + ", " + std::to_string(count) + " records")
    {
        for (size_t i = 0; i < count; i++) {
            rows[i].id = rule(i, count, random);
            rows[i].price = static_cast<int32_t>(random() % 1000);
            rows[i].name = pool.add(name_of(rows[i].id));
        }
        for (size_t i = 0; i < queries; i++)
            keys.push_back(By::as_asked(By::of(rows[random() % count]), pool));
    }
};

template <class By> const rowcast_table *table_of(const rowcast_db *db)
{
    return rowcast_table_of(db, &lookup_schema, By::table);
}

int64_t price_of(const void *row)
{
    return row ? static_cast<const record *>(row)->price : 0;
}

/** The size of some matches, and the price of the first. */
int64_t sum_of(rowcast_matches matches)
{
    if (!matches.count)
        return 0;
    return static_cast<int64_t>(matches.count) +
           static_cast<const record *>(matches.rows)[matches.positions[0]].price;
}

template <class Stored> using peer_map = absl::flat_hash_map<Stored, const record *>;

template <class By, class Stored> peer_map<Stored> map_rows(const std::vector<record> &rows)
{
    peer_map<Stored> map;
    map.reserve(rows.size());
    for (const record &row : rows)
        map.emplace(By::of(row), &row);
    return map;
}

/** Prints the time to build one row, as race does. Small tables are built often. */
template <class... Builds>
void race_builds(const std::string &name, size_t rows, const char *peer, Builds... builds)
{
    const std::vector<int> repeats(std::max<size_t>(1, queries / 4 / rows));
    race(name, repeats.size() * rows, {each(repeats, [builds](int) { return builds(); })...}, peer,
         1);
}

template <class By, class Stored> job peer_get(const sample<By> &data)
{
    auto map = std::make_shared<peer_map<Stored>>(map_rows<By, Stored>(data.rows));
    return each(data.keys, [map](typename By::view key) {
        const auto found = map->find(key);
        return price_of(found == map->end() ? nullptr : found->second);
    });
}

template <class By>
void race_key(const char *name, size_t count, const id_rule &rule, double target)
{
    const sample<By> data(name, count, rule);
    rowcast_db *db = data.db.get();
    race_builds(
        "build a key map, " + data.label, count, hash_map,
        [&] {
            lookup_build_key(db);
            return By::find(table_of<By>(db), data.keys[0]) != nullptr;
        },
        [&] { return map_rows<By, typename By::view>(data.rows).contains(data.keys[0]); });
    const job ours = each(data.keys, [db](typename By::key key) {
        return price_of(By::find(table_of<By>(db), key));
    });
    race("get, " + data.label, queries,
         {ours, peer_get<By, typename By::view>(data), peer_get<By, typename By::copy>(data)},
         hash_map, target);
}

template <class By>
using peer_groups = absl::flat_hash_map<typename By::view, absl::InlinedVector<uint32_t, 4>>;
template <class By> using peer_tree = absl::btree_multimap<typename By::view, uint32_t>;

/** Room for every row is best if most rows differ, and none if few do. */
template <class By> peer_groups<By> group_rows(const std::vector<record> &rows, size_t room)
{
    peer_groups<By> groups;
    groups.reserve(room);
    for (uint32_t i = 0; i < rows.size(); i++)
        groups[By::of(rows[i])].push_back(i);
    return groups;
}

template <class By> peer_tree<By> sort_rows(const std::vector<record> &rows)
{
    peer_tree<By> tree;
    for (uint32_t i = 0; i < rows.size(); i++)
        tree.emplace(By::of(rows[i]), i);
    return tree;
}

/** Ours serves both kinds of query, and is set against each of the containers that it replaces. */
template <class By> void race_building(const sample<By> &data)
{
    const std::vector<record> &rows = data.rows;
    const auto ours = [db = data.db.get()] {
        lookup_build_index(db);
        return table_of<By>(db)->indexes->group_count > 0;
    };
    race_builds(
        "build an index beside hashing alone, " + data.label, rows.size(), hash_map, ours,
        [&] { return !group_rows<By>(rows, 0).empty(); },
        [&] { return !group_rows<By>(rows, rows.size()).empty(); });
    race_builds("build an index, " + data.label, rows.size(), tree_map, ours,
                [&] { return !sort_rows<By>(rows).empty(); });
}

template <class By> void race_matching(const sample<By> &data)
{
    const rowcast_db *db = data.db.get();
    const record *rows = data.rows.data();
    const peer_groups<By> groups = group_rows<By>(data.rows, 0);
    const job ours = each(data.keys, [db](typename By::key key) {
        const rowcast_key part = By::part(key);
        return sum_of(rowcast_table_match(table_of<By>(db), 0, &part));
    });
    const job peer = each(data.keys, [&groups, rows](typename By::view key) {
        const auto found = groups.find(key);
        return found == groups.end() ? 0
                                     : sum_of({rows, found->second.data(), found->second.size()});
    });
    race("by, " + data.label, queries, {ours, peer}, hash_map, 1);
}

/** Finds both ends of a range, and reads its first and last record. */
template <class By> void race_ranges(const sample<By> &data)
{
    using ends = std::pair<typename By::key, typename By::key>;
    std::vector<ends> ranges;
    for (size_t i = 0; i < queries / 4; i++) {
        const ends range = {data.keys[2 * i], data.keys[2 * i + 1]};
        const bool ordered = typename By::view(range.first) <= typename By::view(range.second);
        ranges.push_back(ordered ? range : ends{range.second, range.first});
    }
    const rowcast_db *db = data.db.get();
    const record *rows = data.rows.data();
    const peer_tree<By> tree = sort_rows<By>(data.rows);
    const job ours = each(ranges, [db, rows](const ends &range) {
        const rowcast_key low = By::part(range.first);
        const rowcast_key high = By::part(range.second);
        const rowcast_matches found = rowcast_table_range(table_of<By>(db), 0, &low, &high);
        return rows[found.positions[0]].price + rows[found.positions[found.count - 1]].price;
    });
    const job peer = each(ranges, [&tree, rows](const ends &range) {
        return rows[tree.lower_bound(range.first)->second].price +
               rows[std::prev(tree.upper_bound(range.second))->second].price;
    });
    race("range, " + data.label, ranges.size(), {ours, peer}, tree_map, 1);
}

template <class By> void race_index(const char *name, size_t count, const id_rule &rule)
{
    const sample<By> data(name, count, rule);
    race_building(data);
    race_matching(data);
    race_ranges(data);
}

void race_all(size_t count)
{
    const id_rule consecutive = [](size_t row, size_t, std::mt19937 &) { return row + 1; };
    const id_rule dense = [](size_t row, size_t rows, std::mt19937 &) {
        return row * 7919 % rows * 5 / 4 + 1;
    };
    const id_rule clustered = [](size_t row, size_t rows, std::mt19937 &) {
        const size_t size = rows / 40;
        return (row / size + 1) * 100000 + row % size * 9 / 8;
    };
    const id_rule few = [](size_t, size_t, std::mt19937 &random) { return random() % 100; };
    const id_rule many = [](size_t, size_t rows, std::mt19937 &random) { return random() % rows; };
    const id_rule scattered = [](size_t, size_t, std::mt19937 &random) { return random() / 2; };
    race_key<by_id>("consecutive ids", count, consecutive, 2);
    race_key<by_id>("dense ids", count, dense, 2);
    race_key<by_id>("clustered ids", count, clustered, 1.6);
    race_key<by_name>("string ids", count, consecutive, 1.3);
    race_index<by_id>("100 integers", count, few);
    race_index<by_id>("many integers", count, many);
    race_index<by_id>("scattered integers", count, scattered);
    race_index<by_name>("100 strings", count, few);
    race_index<by_name>("many strings", count, many);
}

} // namespace

int main()
{
    race_all(2000);
    race_all(200000);
}

// Times FlatBuffers with its verifier, up to the first lookup: flatbuffers_NAME read|map PATH KEY.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>
#include <type_traits>

#include "measure.h"
#include BENCH_HEADER

namespace
{

struct Bytes {
    const uint8_t *data;
    size_t size;
};

Bytes fetch(const char *path, bool map)
{
    int file = open(path, O_RDONLY);
    struct stat about {
    };
    if (file < 0 || fstat(file, &about) != 0)
        bench_fail("cannot open the file");
    auto size = static_cast<size_t>(about.st_size);
    void *data = map ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0) : std::malloc(size);
    if (!data || data == MAP_FAILED || (!map && read(file, data, size) != about.st_size))
        bench_fail("cannot read the file");
    close(file);
    return {static_cast<const uint8_t *>(data), size};
}

template <class Table> const Record *look_up(const Table *rows, const char *key)
{
    using Key = decltype(rows->Get(0)->id());
    if constexpr (std::is_pointer_v<Key>)
        return rows->LookupByKey(key);
    else
        return rows->LookupByKey(static_cast<Key>(std::strtoll(key, nullptr, 10)));
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 4)
        bench_fail("arguments: read|map PATH KEY");
    bench_cost cost = bench_start();
    Bytes bytes = fetch(argv[2], std::string_view(argv[1]) == "map");
    flatbuffers::Verifier verifier(bytes.data, bytes.size, 64, UINT32_MAX);
    if (!VerifyRowsBuffer(verifier))
        bench_fail("the buffer is damaged");
    const auto *rows = GetRows(bytes.data)->rows();
    const Record *record = look_up(rows, argv[3]);
    bench_stop(&cost);
    if (!record)
        bench_fail("the key is not there");

    bench_sum sum{};
    sum.records = rows->size();
    bench_report(&cost, &sum);
}

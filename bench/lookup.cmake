# Lookups and indexes beside Abseil's containers, in one process.
add_executable(bench_lookup lookup.cpp lookup_tables.c)
target_link_libraries(bench_lookup PRIVATE rowcast_inner absl::flat_hash_map absl::btree)

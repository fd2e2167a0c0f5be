# The untyped view of JSON beside cJSON's own parser.
add_executable(bench_untyped untyped.c)
target_link_libraries(bench_untyped PRIVATE rowcast::rowcast bench_measure)

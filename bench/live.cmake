# Reloading and preloading, each beside a plain open in the same process.
add_executable(bench_live live.c)
target_compile_definitions(bench_live PRIVATE _GNU_SOURCE)
target_link_libraries(bench_live PRIVATE bench_measure rowcast::rowcast)

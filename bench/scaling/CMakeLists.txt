add_executable(usage usage.c)
target_compile_definitions(usage PRIVATE _GNU_SOURCE)
target_link_libraries(usage PRIVATE bench_measure)

# Saves, beside printing the whole state with cJSON.
rowcast_generate(schema_state SCHEMA state.schema)
add_executable(bench_save main.c whole.c)
target_compile_definitions(bench_save PRIVATE _GNU_SOURCE)
target_link_libraries(bench_save PRIVATE schema_state bench_measure)

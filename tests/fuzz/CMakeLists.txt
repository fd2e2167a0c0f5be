# The fuzz targets: see docs/fuzzing.md. test_findings.py runs them through fuzz_replay.
rowcast_generate(fuzz_schema SCHEMA rich.schema)
add_library(fuzz_targets STATIC input.c oracles.c save.c targets.c workbook.c)
target_link_libraries(fuzz_targets PUBLIC rowcast_inner fuzz_schema)

add_executable(fuzz_replay replay.c)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets)

if(ROWCAST_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(fuzzer libfuzzer.c)
    target_link_libraries(fuzzer PRIVATE fuzz_targets)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

# tests/sql/test_reload.py runs this against its server.
rowcast_generate(live_console_schema SCHEMA console.schema)
add_executable(live_console console.c)
target_link_libraries(live_console PRIVATE live_console_schema)

# test_mysql.py runs this against its server.
rowcast_generate(server_memory_schema SCHEMA server_memory.schema)
add_executable(server_memory server_memory.c)
target_link_libraries(server_memory PRIVATE rowcast_test_support server_memory_schema)

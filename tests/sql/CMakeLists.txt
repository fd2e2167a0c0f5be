# The Python tests run these against their servers.
rowcast_generate(server_memory_schema SCHEMA server_memory.schema)
add_executable(server_memory server_memory.c)
target_link_libraries(server_memory PRIVATE rowcast_test_support server_memory_schema)

if(NOT WIN32)
    add_executable(server_host server_host.c)
    target_link_libraries(server_host PRIVATE server_memory_schema ${CMAKE_DL_LIBS})
    target_compile_definitions(server_host PRIVATE _GNU_SOURCE)
endif()

# The Python tests run these against their servers.
rowcast_generate(server_memory_schema SCHEMA server_memory.schema)
add_executable(server_memory server_memory.c)
target_link_libraries(server_memory PRIVATE rowcast_test_support server_memory_schema)

if(NOT WIN32)
    add_executable(server_host server_host.c)
    target_link_libraries(server_host PRIVATE server_memory_schema ${CMAKE_DL_LIBS})
    target_compile_definitions(server_host PRIVATE _GNU_SOURCE)

    add_library(plugin MODULE plugin.c)
    target_link_libraries(plugin PRIVATE rowcast_inner)
    add_executable(plugin_host plugin_host.c)
    add_dependencies(plugin_host plugin)
    target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})
    target_compile_definitions(plugin_host PRIVATE _GNU_SOURCE "PLUGIN=\"$<TARGET_FILE:plugin>\"")
endif()

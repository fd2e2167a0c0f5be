# It shares the example game's schema and data, and asks a POSIX terminal for keys.
if(UNIX)
    add_executable(game_live main.c)
    target_link_libraries(game_live PRIVATE game_client_data)
endif()

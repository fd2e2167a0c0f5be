# One schema and one program, built as a server and as a client.
set(schema ../../schemas/game.schema)

rowcast_generate(game_data SCHEMA ${schema} GROUP server)
add_executable(game main.c)
target_link_libraries(game PRIVATE game_data)
target_compile_definitions(game PRIVATE GAME_SERVER=1)

rowcast_generate(game_client_data SCHEMA ${schema} GROUP client)
add_executable(game_client main.c)
target_link_libraries(game_client PRIVATE game_client_data)
target_compile_definitions(game_client PRIVATE GAME_SERVER=0)

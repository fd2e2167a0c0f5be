rowcast_generate(voyage_data SCHEMA voyage.schema)
add_executable(voyage main.c)
target_link_libraries(voyage PRIVATE voyage_data)

# A server that loads its tables by a manifest.
rowcast_generate(shop_data SCHEMA shop.schema)
add_executable(shop_server main.c)
target_link_libraries(shop_server PRIVATE shop_data)

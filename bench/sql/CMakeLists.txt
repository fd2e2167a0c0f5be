# What reading a database costs without rowcast.
bench_peer(peer_sqlite sqlite.cpp rowcast::sqlite3)
bench_peer(peer_mysql mysql.c rowcast::libmariadb)

set(many_tables "")
foreach(number RANGE 299)
    string(APPEND many_tables "table T${number} { id: i32 @key  name: string  price: i32 }\n")
endforeach()
file(CONFIGURE OUTPUT many_tables.schema CONTENT "${many_tables}")
bench_loader("${CMAKE_CURRENT_BINARY_DIR}/many_tables.schema")

# The usual libraries, each doing the job of rowcast_open.
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)

# On-Demand chooses its first stage at run time, and its second when it is compiled.
foreach(peer peer_simdjson peer_simdjson_native)
    bench_peer(${peer} simdjson.cpp simdjson::simdjson)
    target_compile_definitions(${peer} PRIVATE BENCH_SIMDJSON_MAJOR=${simdjson_VERSION_MAJOR})
    # conda-forge's build finds a newer libstdc++ beside itself, which the linker does not see.
    target_link_options(${peer} PRIVATE LINKER:--allow-shlib-undefined)
endforeach()
target_compile_options(peer_simdjson_native PRIVATE -march=native)

bench_peer(peer_cjson cjson.cpp rowcast::libcjson)
bench_peer(peer_libcsv libcsv.cpp csv)
bench_peer(peer_libxml2 libxml2.cpp rowcast::libxml-2.0)
bench_peer(peer_pugixml pugixml.cpp pugixml::pugixml)
bench_peer(peer_sax sax.c rowcast::libxml-2.0 rowcast::libzip)

file(WRITE "${PROJECT_BINARY_DIR}/bench/versions.txt"
     "compiler: ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\n"
     "simdjson: ${simdjson_VERSION}\n")

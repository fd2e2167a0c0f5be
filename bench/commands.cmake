bench_peer(peer_cjson_print peers/cjson_print.c rowcast::libcjson)
target_compile_definitions(peer_cjson_print PRIVATE _GNU_SOURCE)

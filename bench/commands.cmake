bench_peer(peer_writers peers/writers.c rowcast::libcjson rowcast::xlsxwriter)
target_compile_definitions(peer_writers PRIVATE _GNU_SOURCE)

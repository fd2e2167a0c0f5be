# For each shape: snapshot_NAME opens a snapshot or a cache, and flatbuffers_NAME is its peer.
find_program(FLATC flatc REQUIRED)
set(folder "${CMAKE_CURRENT_BINARY_DIR}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS declare.py)
execute_process(COMMAND "${python}" -B -m bench.snapshot.declare "${folder}"
                WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMAND_ERROR_IS_FATAL ANY)

file(GLOB shapes "${PROJECT_SOURCE_DIR}/bench/shapes/[a-z]*.py")
foreach(shape IN LISTS shapes)
    cmake_path(GET shape STEM name)
    add_executable(snapshot_${name} open.c)
    target_compile_definitions(snapshot_${name} PRIVATE BENCH_SCHEMA=${name}_schema)
    target_link_libraries(snapshot_${name} PRIVATE schema_${name} bench_survey)

    add_custom_command(OUTPUT ${name}_generated.h COMMAND "${FLATC}" --cpp ${name}.fbs
                       DEPENDS "${folder}/${name}.fbs" VERBATIM)
    add_custom_target(flatbuffers_${name}_generate DEPENDS ${name}_generated.h)
    add_dependencies(rowcast_generated flatbuffers_${name}_generate)
    add_executable(flatbuffers_${name} flatbuffers.cpp)
    add_dependencies(flatbuffers_${name} flatbuffers_${name}_generate)
    target_compile_definitions(flatbuffers_${name} PRIVATE "BENCH_HEADER=\"${name}_generated.h\"")
    target_include_directories(flatbuffers_${name} SYSTEM PRIVATE "${folder}")
    target_link_libraries(flatbuffers_${name} PRIVATE bench_measure)
endforeach()

add_executable(hash_files hash.c)
target_compile_options(hash_files PRIVATE -march=native)
target_link_libraries(hash_files PRIVATE bench_measure rowcast_inner_headers)

# The benchmark programs, which scripts/bench builds as it needs them, into bin/. Every
# */CMakeLists.txt and *.cmake here is picked up.
enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

find_package(absl REQUIRED)
find_package(ZLIB REQUIRED)

# A schema for each shape, NAME.schema, and the peers' structs for all of them, shapes.hpp.
set(bench_shapes "${CMAKE_CURRENT_BINARY_DIR}/shapes")
file(GLOB shape_sources CONFIGURE_DEPENDS data/*.py shapes/*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shape_sources})
rc_find_python(python)
execute_process(COMMAND "${python}" -B -m bench.data.declare "${bench_shapes}"
                WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" COMMAND_ERROR_IS_FATAL ANY)

add_library(bench_measure STATIC common/measure.c)
target_include_directories(bench_measure PUBLIC common)
target_compile_definitions(bench_measure PRIVATE _GNU_SOURCE)
target_link_libraries(bench_measure PRIVATE ZLIB::ZLIB)

add_library(bench_survey STATIC common/survey.c)
target_link_libraries(bench_survey PUBLIC bench_measure rowcast::rowcast)

# bench_loader(<NAME.schema>): the library schema_NAME, and load_NAME, which times rowcast_open.
function(bench_loader schema)
    cmake_path(GET schema STEM name)
    rowcast_generate(schema_${name} SCHEMA "${schema}")
    add_executable(load_${name} "${PROJECT_SOURCE_DIR}/bench/common/load.c")
    target_compile_definitions(load_${name} PRIVATE BENCH_SCHEMA=${name}_schema)
    target_link_libraries(load_${name} PRIVATE schema_${name} bench_survey)
endfunction()

# bench_peer(<target> <source> <library>...): a program that may include peers/table.hpp.
function(bench_peer target source)
    add_executable(${target} "${source}")
    target_include_directories(${target} PRIVATE
        "${PROJECT_SOURCE_DIR}/bench/peers" "${bench_shapes}")
    target_link_libraries(${target} PRIVATE bench_measure absl::flat_hash_map ${ARGN})
endfunction()

file(GLOB schemas CONFIGURE_DEPENDS "${bench_shapes}/*.schema" features/*.schema)
foreach(schema IN LISTS schemas)
    bench_loader("${schema}")
endforeach()

rc_add_folders("${CMAKE_CURRENT_SOURCE_DIR}")
file(GLOB scripts CONFIGURE_DEPENDS *.cmake)
foreach(script IN LISTS scripts)
    include("${script}")
endforeach()

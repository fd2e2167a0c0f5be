# Builds the library, the command, the examples and the tests. Files are found by folder, so a new
# one needs no change here: see docs/contributing.md.
cmake_minimum_required(VERSION 3.21...3.31)

file(STRINGS include/rowcast/rowcast.h version_line REGEX "define ROWCAST_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(rowcast VERSION ${version} LANGUAGES C
        DESCRIPTION "Loads game data into typed C structs, by a schema")

option(ROWCAST_WITH_PCRE2 "Check @pattern, with PCRE2" ON)
option(ROWCAST_WITH_LIBZIP "Read xlsx workbooks, with libzip" ON)
option(ROWCAST_WITH_SQLITE "Read and write SQLite files" ON)
option(ROWCAST_WITH_MYSQL "Read and write MySQL and MariaDB, with MariaDB Connector/C" ON)
option(ROWCAST_WITH_XLSXWRITER "Let the command write xlsx workbooks, with libxlsxwriter" ON)
option(ROWCAST_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(ROWCAST_WERROR "Treat compiler warnings as errors" OFF)
set(ROWCAST_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
    option(BUILD_TESTING "Build the tests and the examples" ON)
    option(ROWCAST_BENCHMARKS "Build the benchmarks" OFF)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(GNUInstallDirs)
include(cmake/flags.cmake)
include(cmake/dependencies.cmake)

# cmake/Rowcast*.cmake are the modules that a consumer gets too.
set_property(GLOBAL PROPERTY ROWCAST_GENERATOR "${PROJECT_SOURCE_DIR}/codegen/rowcast_codegen")
file(GLOB consumer_modules CONFIGURE_DEPENDS cmake/Rowcast*.cmake)
foreach(module IN LISTS consumer_modules)
    include("${module}")
endforeach()

include(cmake/library.cmake)
include(cmake/command.cmake)
if(ROWCAST_INSTALL)
    include(cmake/install.cmake)
endif()
if(ROWCAST_INSTALL AND PROJECT_IS_TOP_LEVEL)
    include(cmake/package.cmake)
endif()

# Adds every folder in `parent` that has a CMakeLists.txt.
function(rc_add_folders parent)
    file(GLOB lists CONFIGURE_DEPENDS "${parent}/*/CMakeLists.txt")
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory("${folder}")
    endforeach()
endfunction()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
    enable_testing()
    rc_add_folders("${PROJECT_SOURCE_DIR}/examples")
    add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL AND ROWCAST_BENCHMARKS)
    add_subdirectory(bench)
endif()

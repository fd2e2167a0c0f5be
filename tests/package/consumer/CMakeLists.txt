# A game that uses rowcast by the route in ROUTE, written in the one language in LANGUAGE.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES ${LANGUAGE})
include(CTest)

if(ROUTE STREQUAL "find_package")
    find_package(rowcast REQUIRED)
elseif(ROUTE STREQUAL "FetchContent")
    include(FetchContent)
    FetchContent_Declare(rowcast GIT_REPOSITORY "${FROM}" GIT_TAG main)
    FetchContent_MakeAvailable(rowcast)
else()
    add_subdirectory("${FROM}" rowcast)
endif()

rowcast_generate(shop_data SCHEMA "schemas/shop.schema" ${GROUP_ARGUMENTS})

set_source_files_properties(main.c PROPERTIES LANGUAGE ${LANGUAGE})
add_executable(shop main.c)
target_link_libraries(shop PRIVATE shop_data)

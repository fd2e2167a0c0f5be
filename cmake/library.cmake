# The library, static and shared, from one set of objects.

# The C files in `folder` and below it, without those that are for another platform.
function(rc_glob_sources result folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
         "${PROJECT_SOURCE_DIR}/${folder}/*.c")
    if(WIN32)
        list(FILTER sources EXCLUDE REGEX "_posix\\.c$")
    else()
        list(FILTER sources EXCLUDE REGEX "_windows\\.c$")
    endif()
    set(${result} "${sources}" PARENT_SCOPE)
endfunction()

list(TRANSFORM library_modules PREPEND rowcast:: OUTPUT_VARIABLE library_dependencies)
# A plain "m" would be taken for a consumer's own target of that name.
list(APPEND library_dependencies Iconv::Iconv Threads::Threads -lm ${CMAKE_DL_LIBS})

# What it takes to compile code that includes the headers in src/.
add_library(rowcast_inner_headers INTERFACE)
target_include_directories(rowcast_inner_headers INTERFACE src include)
target_include_directories(rowcast_inner_headers SYSTEM INTERFACE
    ${rowcast_libxxhash_INCLUDE_DIRS} ${rowcast_libmariadb_INCLUDE_DIRS})
target_compile_definitions(rowcast_inner_headers INTERFACE
    ${feature_definitions} _GNU_SOURCE _FILE_OFFSET_BITS=64 XXH_INLINE_ALL)
target_link_libraries(rowcast_inner_headers INTERFACE ${library_dependencies})

rc_glob_sources(library_sources src)
list(FILTER library_sources EXCLUDE REGEX "^src/(cli|infer)/")
add_library(rowcast_objects OBJECT ${library_sources})
target_link_libraries(rowcast_objects PRIVATE rowcast_inner_headers)
target_compile_options(rowcast_objects PRIVATE $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
target_compile_definitions(rowcast_objects PRIVATE $<$<BOOL:${WIN32}>:ROWCAST_BUILDING_SHARED>)
set_target_properties(rowcast_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_library(rowcast_static STATIC $<TARGET_OBJECTS:rowcast_objects>)
add_library(rowcast_shared SHARED $<TARGET_OBJECTS:rowcast_objects>)
foreach(kind static shared)
    add_library(rowcast::${kind} ALIAS rowcast_${kind})
    set_target_properties(rowcast_${kind} PROPERTIES OUTPUT_NAME rowcast EXPORT_NAME ${kind})
    target_include_directories(rowcast_${kind} PUBLIC
        "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
        "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
    # cJSON's types are part of the API.
    target_link_libraries(rowcast_${kind} PUBLIC rowcast::libcjson PRIVATE ${library_dependencies})
endforeach()
set_target_properties(rowcast_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(BUILD_SHARED_LIBS)
    add_library(rowcast::rowcast ALIAS rowcast_shared)
else()
    add_library(rowcast::rowcast ALIAS rowcast_static)
endif()

# For the command, tests and benchmarks, which call the rc_ functions too.
add_library(rowcast_inner INTERFACE)
target_link_libraries(rowcast_inner INTERFACE rowcast_static rowcast_inner_headers)

if(NOT PROJECT_IS_TOP_LEVEL AND NOT ROWCAST_INSTALL)
    set_target_properties(rowcast_objects rowcast_static rowcast_shared PROPERTIES
        EXCLUDE_FROM_ALL ON)
endif()

# rowcast_bake(<target> SCHEMA <file> OUTPUT <file.rcs> [DATA <path>] [PACKAGE <folder>...]
#              [GROUP <name>...] [VARIANT <name>] [STRICT])
#
# Makes a target, built by default, that bakes a snapshot. OUTPUT is relative to the build folder,
# and the other paths to the source folder. Only the loader knows which files the data is made of,
# so the target always runs: it goes through a cache, and touches OUTPUT only if its bytes change.
include_guard(GLOBAL)
cmake_policy(VERSION 3.21...3.31)

# A cross-build with no emulator needs a command that runs on this machine.
function(rc_find_command result)
    if(NOT ROWCAST_HOST_COMMAND AND TARGET rowcast::command
       AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
        set(${result} ${CMAKE_CROSSCOMPILING_EMULATOR} "$<TARGET_FILE:rowcast::command>" PARENT_SCOPE)
        return()
    endif()
    find_program(ROWCAST_HOST_COMMAND rowcast NO_CMAKE_FIND_ROOT_PATH DOC "Bakes snapshots")
    if(NOT ROWCAST_HOST_COMMAND)
        message(FATAL_ERROR "rowcast_bake needs a rowcast command that runs on this machine. "
                            "Name one with -DROWCAST_HOST_COMMAND=PATH.")
    endif()
    set(${result} "${ROWCAST_HOST_COMMAND}" PARENT_SCOPE)
endfunction()

function(rowcast_bake target)
    cmake_parse_arguments(PARSE_ARGV 1 arg STRICT "SCHEMA;OUTPUT;DATA;VARIANT" "PACKAGE;GROUP")
    if(NOT arg_SCHEMA OR NOT arg_OUTPUT OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "Usage: rowcast_bake(<target> SCHEMA <file> OUTPUT <file.rcs> "
                            "[DATA <path>] [PACKAGE <folder>...] [GROUP <name>...] "
                            "[VARIANT <name>] [STRICT])")
    endif()
    cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    cmake_path(GET arg_OUTPUT PARENT_PATH folder)
    set(options "--output=${arg_OUTPUT}" --if-changed
                "--cache=${CMAKE_CURRENT_BINARY_DIR}/${target}.rowcast-cache")
    foreach(keyword DATA PACKAGE GROUP VARIANT)
        string(TOLOWER ${keyword} option)
        foreach(value IN LISTS arg_${keyword})
            list(APPEND options "--${option}=${value}")
        endforeach()
    endforeach()
    if(arg_STRICT)
        list(APPEND options --strict)
    endif()

    # Paths stay relative, so that the build's own do not end up in the index tree.
    rc_find_command(command)
    add_custom_target(${target} ALL
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
        COMMAND ${command} bake ${options} -- "${arg_SCHEMA}"
        BYPRODUCTS "${arg_OUTPUT}"
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
        COMMENT "Baking ${arg_OUTPUT}"
        VERBATIM)
endfunction()

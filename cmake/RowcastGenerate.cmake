# rowcast_generate(<target> SCHEMA <file> [GROUP <name>...])
#
# Makes a static library of a schema's generated code. Linking with it brings NAMESPACE.rowcast.h
# and rowcast::rowcast. The code is generated again when the schema, an import or rowcast changes.
include_guard(GLOBAL)
cmake_policy(VERSION 3.21...3.31)

# A macro, because a function cannot enable C for a project that has only C++.
macro(rowcast_generate)
    if(NOT CMAKE_C_COMPILER_LOADED)
        enable_language(C)
    endif()
    rc_generate(${ARGV})
endmacro()

# The interpreter itself: a version manager's wrapper takes longer to start than the generator runs.
function(rc_find_python result)
    if(NOT EXISTS "${ROWCAST_PYTHON}")
        find_program(launcher NAMES python3 python NO_CACHE NO_CMAKE_FIND_ROOT_PATH REQUIRED)
        execute_process(
            COMMAND "${launcher}" -c "import sys; sys.version_info < (3, 9) or print(sys.executable)"
            OUTPUT_VARIABLE python OUTPUT_STRIP_TRAILING_WHITESPACE)
        if(NOT python)
            message(FATAL_ERROR "rowcast needs Python 3.9 or later, which ${launcher} is not. "
                                "Name one with -DROWCAST_PYTHON=PATH.")
        endif()
        set(ROWCAST_PYTHON "${python}" CACHE FILEPATH "Runs rowcast's generator" FORCE)
    endif()
    set(${result} "${ROWCAST_PYTHON}" PARENT_SCOPE)
endfunction()

function(rc_generator_files result)
    get_property(generator GLOBAL PROPERTY ROWCAST_GENERATOR)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS "${generator}/*.py")
    set(${result} "${files}" PARENT_SCOPE)
endfunction()

function(rc_generate target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" SCHEMA GROUP)
    if(NOT arg_SCHEMA OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "Usage: rowcast_generate(<target> SCHEMA <file> [GROUP <name>...])")
    endif()
    cmake_path(ABSOLUTE_PATH arg_SCHEMA NORMALIZE OUTPUT_VARIABLE schema)
    list(TRANSFORM arg_GROUP PREPEND --group= OUTPUT_VARIABLE groups)
    rc_find_python(python)
    rc_generator_files(generator_files)
    get_property(generator GLOBAL PROPERTY ROWCAST_GENERATOR)
    set(generate "${python}" -B "${generator}" "${schema}" ${groups})

    # The namespace names the outputs, so a change to the schema configures again.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${schema}")
    execute_process(COMMAND ${generate} --print-namespace RESULT_VARIABLE failed
                    OUTPUT_VARIABLE namespace OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(failed)
        message(FATAL_ERROR "rowcast_generate(${target}) cannot read ${arg_SCHEMA}: see above.")
    endif()

    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.rowcast")
    set(outputs "${folder}/${namespace}.rowcast.h" "${folder}/${namespace}.rowcast.c")
    file(MAKE_DIRECTORY "${folder}")
    # An earlier namespace's header must not stay on the include path.
    file(GLOB leftovers "${folder}/*.rowcast.[ch]")
    list(REMOVE_ITEM leftovers ${outputs})
    if(leftovers)
        file(REMOVE ${leftovers})
    endif()

    add_custom_command(
        OUTPUT "${folder}/stamp"
        BYPRODUCTS ${outputs}
        COMMAND "${CMAKE_COMMAND}" "-DGENERATE=${generate}" "-DFOLDER=${folder}"
                -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run_generator.cmake"
        DEPENDS "${schema}" ${generator_files}
        DEPFILE "${folder}/stamp.d"
        COMMENT "Generating ${namespace}.rowcast.h and ${namespace}.rowcast.c"
        VERBATIM)
    add_custom_target(${target}_generate DEPENDS "${folder}/stamp")
    if(NOT TARGET rowcast_generated)
        add_custom_target(rowcast_generated) # All generated code, for tools that compile nothing.
    endif()
    add_dependencies(rowcast_generated ${target}_generate)

    add_library(${target} STATIC ${outputs})
    add_dependencies(${target} ${target}_generate)
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
    target_link_libraries(${target} PUBLIC rowcast::rowcast)
    set_target_properties(${target} PROPERTIES
        POSITION_INDEPENDENT_CODE ON C_STANDARD 11 UNITY_BUILD OFF)
endfunction()

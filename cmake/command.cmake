# The `rowcast` command, and the copy of the generator that it runs.
rc_glob_sources(command_sources src/cli)
rc_glob_sources(infer_sources src/infer)

rc_find_python(python)
rc_generator_files(generator_files)
file(RELATIVE_PATH generator_from_bin "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_DATADIR}/rowcast/rowcast_codegen")

set(generator_copy "${PROJECT_BINARY_DIR}/share/rowcast/rowcast_codegen")
add_custom_command(
    OUTPUT generator.stamp
    COMMAND "${CMAKE_COMMAND}" -E rm -rf "${generator_copy}"
    COMMAND "${CMAKE_COMMAND}" -E copy_directory "${PROJECT_SOURCE_DIR}/codegen/rowcast_codegen"
            "${generator_copy}"
    # Bytecode that is checked by hash stays valid when it is installed or moved.
    COMMAND "${python}" -E -m compileall -q -f --invalidation-mode checked-hash -d rowcast_codegen
            "${generator_copy}"
    COMMAND "${CMAKE_COMMAND}" -E touch generator.stamp
    DEPENDS ${generator_files}
    COMMENT "Copying the generator"
    VERBATIM)
add_custom_target(rowcast_generator DEPENDS generator.stamp)

list(TRANSFORM command_modules PREPEND rowcast:: OUTPUT_VARIABLE command_dependencies)
add_executable(rowcast_command ${command_sources} ${infer_sources})
add_executable(rowcast::command ALIAS rowcast_command)
add_dependencies(rowcast_command rowcast_generator)
target_link_libraries(rowcast_command PRIVATE rowcast_inner ${command_dependencies})
target_compile_definitions(rowcast_command PRIVATE
    "ROWCAST_GENERATOR_FROM_BIN=\"${generator_from_bin}\"" "ROWCAST_PYTHON=\"${python}\"")
# The expression keeps a multi-configuration build from moving it away from the generator.
set_target_properties(rowcast_command PROPERTIES
    OUTPUT_NAME rowcast EXPORT_NAME command RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
if(NOT PROJECT_IS_TOP_LEVEL AND NOT ROWCAST_INSTALL)
    set_target_properties(rowcast_command PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# A subcommand that needs build steps of its own keeps them beside its source.
file(GLOB command_steps CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/cli/*.cmake")
foreach(steps IN LISTS command_steps)
    include("${steps}")
endforeach()

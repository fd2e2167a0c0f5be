# The manual page and the completion scripts, which the command itself prints. A cross-build
# cannot run it, and so has none.
if(CMAKE_CROSSCOMPILING)
    return()
endif()

# Saves what `rowcast ARGN` prints as `path` in the data folder.
function(rc_save_printed path)
    set(file "${PROJECT_BINARY_DIR}/share/${path}")
    cmake_path(GET path PARENT_PATH folder)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/${folder}")
    add_custom_command(TARGET rowcast_command POST_BUILD
        COMMAND rowcast_command ${ARGN} > "${file}" BYPRODUCTS "${file}" VERBATIM)
    if(ROWCAST_INSTALL)
        install(FILES "${file}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${folder}")
    endif()
endfunction()

rc_save_printed(man/man1/rowcast.1 manual)
rc_save_printed(bash-completion/completions/rowcast completion bash)
rc_save_printed(zsh/site-functions/_rowcast completion zsh)

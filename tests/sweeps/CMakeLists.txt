# Fault sweeps: see sweep.h. They take the place of calls to glibc, by the linker's --wrap.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

# This copy of the library's memory module comes first in the link, and so replaces the other.
set(memory "${PROJECT_SOURCE_DIR}/src/base/memory.c")
set_source_files_properties("${memory}" PROPERTIES
    COMPILE_DEFINITIONS "RC_SWEEP=1;realloc=sweep_reallocate;free=sweep_release")
add_library(sweep_driver OBJECT sweep.c faults.c flaws.c libraries.c notes.c "${memory}")
target_link_libraries(sweep_driver PUBLIC rowcast_test_support ${CMAKE_DL_LIBS})
foreach(call close inotify_add_watch inotify_init1 mkdir mmap64 mprotect munmap open64 opendir pipe
             pthread_create readdir64 rename write
             pcre2_compile_8 pcre2_match_context_create_8 pcre2_match_data_create_8)
    target_link_options(sweep_driver INTERFACE LINKER:--wrap=${call})
endforeach()

rowcast_generate(sweep_schema SCHEMA game.schema)
file(GLOB sources CONFIGURE_DEPENDS *_test.c)
if(NOT ROWCAST_WITH_SQLITE)
    list(FILTER sources EXCLUDE REGEX "/save_files_test\\.c$")
endif()
if(NOT ROWCAST_WITH_LIBZIP)
    list(FILTER sources EXCLUDE REGEX "/workbook_test\\.c$")
endif()
if(NOT ROWCAST_WITH_PCRE2)
    list(FILTER sources EXCLUDE REGEX "/patterns_test\\.c$")
endif()
foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    string(REGEX REPLACE "_test$" "" name ${stem})
    add_executable(sweep_${stem} "${source}" game.c)
    target_link_libraries(sweep_${stem} PRIVATE sweep_driver sweep_schema)
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${name}.schema")
        rowcast_generate(sweep_${name}_schema SCHEMA ${name}.schema)
        target_link_libraries(sweep_${stem} PRIVATE sweep_${name}_schema)
    endif()
    rc_add_test(sweeps/${name} sweep_${stem})
endforeach()

# test_server.py runs this against its server.
rowcast_generate(sweep_broad_schema SCHEMA broad.schema)
add_executable(sweep_server server.c)
target_link_libraries(sweep_server PRIVATE sweep_driver server_memory_schema sweep_broad_schema)

# The command, with its main function under another name. test_command.py runs it.
set(main "${PROJECT_SOURCE_DIR}/src/cli/main.c")
set_source_files_properties("${main}" PROPERTIES
    COMPILE_DEFINITIONS main=command_main COMPILE_OPTIONS -Wno-missing-prototypes)
add_executable(sweep_command command.c "${main}"
               "$<FILTER:$<TARGET_OBJECTS:rowcast_command>,EXCLUDE,/main\\.c\\.o$>")
target_link_libraries(sweep_command PRIVATE sweep_driver
                      "$<TARGET_PROPERTY:rowcast_command,LINK_LIBRARIES>")

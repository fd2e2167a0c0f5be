# Embeds the page of `rowcast report` in the command, as one text with its style and scripts.
set(page_folder "${CMAKE_CURRENT_LIST_DIR}/page")
file(GLOB page_files CONFIGURE_DEPENDS "${page_folder}/*")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})

set(page_script "")
foreach(name data elements faults records charts main)
    file(READ "${page_folder}/${name}.js" text)
    string(APPEND page_script "${text}")
endforeach()
file(READ "${page_folder}/page.css" page_style)
configure_file("${page_folder}/page.html" page.html @ONLY)

file(READ "${PROJECT_BINARY_DIR}/page.html" page_bytes HEX)
string(REGEX REPLACE ".." "0x\\0," page_bytes "${page_bytes}")
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/page.c" @ONLY CONTENT [[
/* Written by src/cli/page.cmake. */
#include "cli/command.h"

const unsigned char rc_page_start[] = {@page_bytes@0};
]])
target_sources(rowcast_command PRIVATE "${PROJECT_BINARY_DIR}/page.c")

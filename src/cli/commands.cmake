# Lists the commands for src/cli/command.h: each command_NAME.c defines rc_command_NAME.
file(GLOB command_names CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_LIST_DIR}"
     "${CMAKE_CURRENT_LIST_DIR}/command_*.c")
list(TRANSFORM command_names REPLACE "^command_(.*)\\.c$" "\\1")
set(command_declarations "")
set(command_addresses "")
foreach(command_name IN LISTS command_names)
    string(APPEND command_declarations "extern const rc_command rc_command_${command_name};\n")
    string(APPEND command_addresses "    &rc_command_${command_name},\n")
endforeach()

file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/commands.c" @ONLY CONTENT [[
/* Written by src/cli/commands.cmake. */
#include "cli/command.h"

@command_declarations@
const rc_command *const rc_commands[] = {
@command_addresses@    NULL,
};
]])
target_sources(rowcast_command PRIVATE "${PROJECT_BINARY_DIR}/commands.c")

# On Windows the command starts in system_windows.c, which gets its arguments as UTF-16.
if(MINGW)
    target_link_options(rowcast_command PRIVATE -municode)
endif()

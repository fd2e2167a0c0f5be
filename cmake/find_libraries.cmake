# Finds the libraries that rowcast links with. An installed package runs this too.
find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(PkgConfig REQUIRED)

# Makes the target rowcast::MODULE from a pkg-config module, if it is installed.
function(rc_find_module module)
    if(TARGET rowcast::${module})
        return()
    endif()
    pkg_check_modules(rowcast_${module} QUIET IMPORTED_TARGET GLOBAL ${module})
    if(rowcast_${module}_FOUND)
        add_library(rowcast::${module} INTERFACE IMPORTED GLOBAL)
        target_link_libraries(rowcast::${module} INTERFACE PkgConfig::rowcast_${module})
    endif()
endfunction()

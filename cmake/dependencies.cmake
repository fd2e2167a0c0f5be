# Chooses the libraries below rowcast. Sets `library_modules` and `command_modules`, which hold
# pkg-config names, and `feature_definitions`.
include("${CMAKE_CURRENT_LIST_DIR}/find_libraries.cmake")

# Finds a module, or says which Debian package has it. A further argument is more advice.
function(rc_require_module module package)
    rc_find_module(${module})
    if(NOT TARGET rowcast::${module})
        message(SEND_ERROR "pkg-config finds no ${module}. Install it (on Debian: ${package})"
                           ${ARGN} ".")
    endif()
endfunction()

# Adds a module to the list named `modules` if ROWCAST_WITH_<feature> is on.
macro(rc_optional_module feature module package modules)
    if(ROWCAST_WITH_${feature})
        rc_require_module(${module} ${package} ", or pass -DROWCAST_WITH_${feature}=OFF")
        list(APPEND ${modules} ${module})
    endif()
    list(APPEND feature_definitions ROWCAST_WITH_${feature}=$<BOOL:${ROWCAST_WITH_${feature}}>)
endmacro()

rc_require_module(libxml-2.0 libxml2-dev)
rc_require_module(libcjson libcjson-dev)
rc_require_module(libxxhash libxxhash-dev) # Only its header is used.

set(library_modules libxml-2.0 libcjson)
set(command_modules "")
set(loaded_modules "")
set(feature_definitions "")
rc_optional_module(PCRE2 libpcre2-8 libpcre2-dev library_modules)
rc_optional_module(LIBZIP libzip libzip-dev library_modules)
rc_optional_module(SQLITE sqlite3 libsqlite3-dev library_modules)
rc_optional_module(MYSQL libmariadb libmariadb-dev loaded_modules)
rc_optional_module(XLSXWRITER xlsxwriter libxlsxwriter-dev command_modules)

# Linking Connector/C would slow the start of every program, so it is loaded when first needed.
if(ROWCAST_WITH_MYSQL AND TARGET rowcast::libmariadb)
    if(APPLE)
        set(connector_name libmariadb.3.dylib)
    elseif(WIN32)
        set(connector_name libmariadb.dll)
    else()
        set(connector_name libmariadb.so.3)
    endif()
    set_source_files_properties(src/read/mysql_client.c PROPERTIES COMPILE_DEFINITIONS
        "RC_MYSQL_LIBRARY=\"${connector_name}\";RC_MYSQL_FOLDER=\"${rowcast_libmariadb_LIBDIR}\"")
endif()

# The source archive and the Debian package, through CPack.
set(CPACK_PACKAGE_CONTACT "The rowcast authors")
set(CPACK_PACKAGE_DESCRIPTION
    "A C library, a code generator and a command that load TSV, CSV, JSON, XML, xlsx and SQL data
into plain structs, with every fault reported by file, line and field.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)

set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

# The generator needs Python, and a program that links rowcast needs its libraries' own packages.
set(debian_packages "python3 (>= 3.9)" pkg-config libxml2-dev libcjson-dev libxxhash-dev)
set(features PCRE2 LIBZIP LIBZIP SQLITE MYSQL)
set(packages libpcre2-dev libzip-dev zlib1g-dev libsqlite3-dev libmariadb-dev)
foreach(feature package IN ZIP_LISTS features packages)
    if(ROWCAST_WITH_${feature})
        list(APPEND debian_packages ${package})
    endif()
endforeach()
list(JOIN debian_packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME "rowcast-${PROJECT_VERSION}")
string(REGEX REPLACE "[][+*?.()^$|]" "\\\\\\0" source_pattern "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "[][+*?.()^$|]" "\\\\\\0" build_pattern "${PROJECT_BINARY_DIR}")
set(CPACK_SOURCE_IGNORE_FILES "^${source_pattern}/(build|build-[^/]*|\\.git)(/|$)"
    "^${build_pattern}(/|$)" "/(__pycache__|\\.mypy_cache|\\.ruff_cache)(/|$)")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)

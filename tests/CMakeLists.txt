# Finds the tests by their file names: see docs/contributing.md.
rc_require_module(check check ", or pass -DBUILD_TESTING=OFF")
# Debian's modules are there only for Debian's interpreter.
find_program(ROWCAST_TEST_PYTHON python3 HINTS /usr/bin REQUIRED
             DOC "A Python that has the modules of scripts/packages/test*.txt")
set(python "${ROWCAST_TEST_PYTHON}")

add_custom_target(rowcast_threaded_tests)
add_custom_target(rowcast_unit_tests)

# rc_add_test(<name> <command>...) adds a test, in the environment that all tests share.
function(rc_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_property(TEST ${name} PROPERTY TIMEOUT 900)
    set_property(TEST ${name} PROPERTY ENVIRONMENT
        "ROWCAST=${PROJECT_BINARY_DIR}/rowcast"
        "ROWCAST_BUILD_DIR=${PROJECT_BINARY_DIR}"
        "ROWCAST_SOURCE_DIR=${PROJECT_SOURCE_DIR}"
        "ROWCAST_SANITIZE=${ROWCAST_SANITIZE}"
        "PYTHONPATH=${PROJECT_SOURCE_DIR}/codegen:${PROJECT_SOURCE_DIR}/tests/support"
        "PYTHONPYCACHEPREFIX=${PROJECT_BINARY_DIR}/pycache"
        # A sanitizer's finding must not pass for the command's own exit status 1.
        "ASAN_OPTIONS=exitcode=99" "UBSAN_OPTIONS=exitcode=99:print_stacktrace=1")
    foreach(feature PCRE2 LIBZIP SQLITE MYSQL XLSXWRITER)
        set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
            "ROWCAST_WITH_${feature}=$<BOOL:${ROWCAST_WITH_${feature}}>")
    endforeach()

    if(name MATCHES "^(codegen|docs|package|project)/")
        # These test the tools around the library, which gain nothing from a sanitizer.
        set_property(TEST ${name} PROPERTY LABELS tooling)
    elseif(name MATCHES "thread|live|preload|save")
        set_property(TEST ${name} PROPERTY LABELS threaded)
        if(TARGET "${ARGV1}")
            add_dependencies(rowcast_threaded_tests ${ARGV1})
        else()
            add_dependencies(rowcast_threaded_tests rowcast_command)
        endif()
    endif()
    if(name MATCHES "^(cases|cli|infer|limits|sweeps)/")
        # These run the command thousands of times, so their run under ASan is left to .ci/run.
        set_property(TEST ${name} APPEND PROPERTY LABELS long)
    endif()
    if(name MATCHES "^(unit|save)/" AND TARGET "${ARGV1}")
        # These need nothing but themselves, so scripts/cross can run them in an emulator.
        set_property(TEST ${name} APPEND PROPERTY LABELS program)
        add_dependencies(rowcast_unit_tests ${ARGV1})
    endif()
endfunction()

file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/locales")
add_custom_command(
    OUTPUT locales/de_DE.UTF-8/LC_NUMERIC
    COMMAND localedef --no-archive -i de_DE -f UTF-8 locales/de_DE.UTF-8
    COMMENT "Compiling a German locale (on Debian, this needs the package locales)")
add_custom_target(rowcast_test_locale DEPENDS locales/de_DE.UTF-8/LC_NUMERIC)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(rowcast_test_support STATIC ${support_sources})
if(WIN32)
    target_sources(rowcast_test_support PRIVATE support/windows/posix.c)
    target_include_directories(rowcast_test_support PUBLIC support/windows)
    target_compile_options(rowcast_test_support PUBLIC -Wno-format) # Check declares no %zu there.
else()
    add_dependencies(rowcast_test_support rowcast_test_locale)
endif()
target_include_directories(rowcast_test_support PUBLIC .)
target_link_libraries(rowcast_test_support PUBLIC rowcast_inner rowcast::check)
target_compile_definitions(rowcast_test_support PUBLIC
    "TEST_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"" "TEST_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
if(WIN32)
    list(FILTER unit_tests EXCLUDE REGEX "_posix_test\\.c$")
else()
    list(FILTER unit_tests EXCLUDE REGEX "_windows_test\\.c$")
endif()
file(GLOB unit_schemas CONFIGURE_DEPENDS unit/*.schema)
foreach(source IN LISTS unit_tests)
    cmake_path(GET source STEM program)
    string(REGEX REPLACE "_test$" "" name ${program})
    add_executable(${program} "${source}")
    target_link_libraries(${program} PRIVATE rowcast_test_support)
    if("${CMAKE_CURRENT_SOURCE_DIR}/unit/${name}.schema" IN_LIST unit_schemas)
        rowcast_generate(${program}_schema SCHEMA unit/${name}.schema)
        target_link_libraries(${program} PRIVATE ${program}_schema)
    endif()
    rc_add_test(unit/${name} ${program})
endforeach()

file(GLOB_RECURSE python_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.py)
foreach(file IN LISTS python_tests)
    string(REGEX REPLACE "test_([^/]*)\\.py$" "\\1" name ${file})
    rc_add_test(${name} "${python}" tests/support/run_unittest.py tests/${file})
endforeach()

rc_add_folders("${CMAKE_CURRENT_SOURCE_DIR}")

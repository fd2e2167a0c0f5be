# Saves. These programs share a faulty disk, and several versions of one game's schema.
if(NOT ROWCAST_WITH_SQLITE)
    return()
endif()

add_dependencies(rowcast_threaded_tests voyage) # test_dump.py runs the example.

add_library(save_test_support STATIC disk.c saves.c)
target_link_libraries(save_test_support PUBLIC rowcast_test_support)
target_compile_definitions(save_test_support PUBLIC "TEST_SANITIZERS=\"${ROWCAST_SANITIZE}\"")
foreach(schema test older newer format1 crashed1)
    rowcast_generate(save_${schema}_schema SCHEMA ${schema}.schema)
    target_link_libraries(save_test_support PUBLIC save_${schema}_schema)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *_test.c)
if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/faults_test\\.c$") # It forks, and kills by signals.
endif()
foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    string(REGEX REPLACE "_test$" "" name ${stem})
    add_executable(save_${stem} "${source}")
    target_link_libraries(save_${stem} PRIVATE save_test_support)
    rc_add_test(save/${name} save_${stem})
endforeach()

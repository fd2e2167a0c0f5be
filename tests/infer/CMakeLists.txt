# The program that test_sweep.py runs. Like all sweeps, it needs Linux.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_executable(sweep_infer sweep.c "$<FILTER:$<TARGET_OBJECTS:rowcast_command>,INCLUDE,/src/infer/>")
    target_link_libraries(sweep_infer PRIVATE sweep_driver)
endif()

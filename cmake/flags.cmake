# Compiler and linker flags. They reach this folder and those below it, never a consumer.
include(CheckLinkerFlag)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)

add_compile_options(
    -Wall -Wextra -ffunction-sections -fdata-sections
    "$<$<COMPILE_LANGUAGE:C>:-Wshadow;-Wvla;-Wstrict-prototypes;-Wmissing-prototypes;-Wundef>")
if(NOT CMAKE_C_FLAGS MATCHES "(^| )-O")
    add_compile_options($<$<CONFIG:>:-O2>) # For a consumer that chose no kind of build.
endif()
if(ROWCAST_WERROR)
    add_compile_options(-Werror)
endif()

if(ROWCAST_SANITIZE)
    add_compile_options(-fsanitize=${ROWCAST_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${ROWCAST_SANITIZE})
endif()

# A program starts sooner without the libraries that it never calls.
set(lean_link_options LINKER:--as-needed LINKER:--gc-sections)
check_linker_flag(C "${lean_link_options}" ROWCAST_LINKER_DROPS_UNUSED)
if(ROWCAST_LINKER_DROPS_UNUSED)
    add_link_options(${lean_link_options})
endif()

# The install rules. Every installed path is relative, so that the prefix can be moved.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/rowcast")
set(generator_dir "${CMAKE_INSTALL_DATADIR}/rowcast/rowcast_codegen")

install(TARGETS rowcast_static rowcast_shared rowcast_command EXPORT rowcast)
install(DIRECTORY include/rowcast TYPE INCLUDE)
install(DIRECTORY "${generator_copy}/" DESTINATION "${generator_dir}")
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY editors DESTINATION "${CMAKE_INSTALL_DATADIR}/rowcast")

install(EXPORT rowcast NAMESPACE rowcast:: FILE rowcast-targets.cmake DESTINATION "${package_dir}")
configure_package_config_file(cmake/rowcast-config.cmake.in package/rowcast-config.cmake
    INSTALL_DESTINATION "${package_dir}" PATH_VARS generator_dir
    NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/rowcast-config-version.cmake
    COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/rowcast-config.cmake"
              "${PROJECT_BINARY_DIR}/package/rowcast-config-version.cmake"
              cmake/find_libraries.cmake cmake/run_generator.cmake ${consumer_modules}
        DESTINATION "${package_dir}")

foreach(kind BINDIR INCLUDEDIR DATADIR)
    file(RELATIVE_PATH relative_${kind} "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
         "${CMAKE_INSTALL_FULL_${kind}}")
endforeach()
list(JOIN library_modules " " private_modules)
set(private_libraries -pthread -lm)
if(NOT Iconv_IS_BUILT_IN)
    list(APPEND private_libraries -liconv)
endif()
list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE loader_libraries)
list(JOIN private_libraries " " private_libraries)
configure_file(cmake/rowcast.pc.in package/rowcast.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/rowcast.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# What `make install` and `make package` deliver. Everything finds the rest by relative paths, so
# an installed tree may be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(lanewise_shared SHARED)
target_link_libraries(lanewise_shared PRIVATE lanewise_objects)
set_target_properties(lanewise_shared PROPERTIES
  OUTPUT_NAME lanewise VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

install(TARGETS lanewise lanewise_static lanewise_shared)
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/lanewise PATTERN "*.png" EXCLUDE)
install(DIRECTORY editors DESTINATION ${CMAKE_INSTALL_DATADIR}/lanewise USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs course TYPE DOC)
install(FILES README.md LICENSE TYPE DOC OPTIONAL)

# What a program that links the static library must link too.
set(static_dependencies pthread m)
get_target_property(libraries lanewise_objects LINK_LIBRARIES)
foreach(library IN LISTS libraries)
  if(library MATCHES "^PkgConfig::(.*)")
    list(PREPEND static_dependencies ${${CMAKE_MATCH_1}_LIBRARIES})
  endif()
endforeach()
list(REMOVE_DUPLICATES static_dependencies)
list(JOIN static_dependencies " -l" static_flags)

file(RELATIVE_PATH libraries_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/lanewise.pc.in lanewise.pc @ONLY)
configure_file(cmake/lanewise-config.cmake.in lanewise-config.cmake @ONLY)
write_basic_package_version_file(lanewise-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/lanewise.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/lanewise-config.cmake
              ${PROJECT_BINARY_DIR}/lanewise-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/lanewise)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The lanewise project")
set(CPACK_PACKAGE_DESCRIPTION "An assembler, a disassembler and a fast emulator for GPU machine code,
as a command and as a C library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-22, libclc-22, libdrm-amdgpu1, mesa-vulkan-drivers")
include(CPack)

# This needs RADV and glslang, so `make test-clients` runs it, and CTest does not.
add_executable(device_radv EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/radv/radv.c)
target_link_libraries(device_radv PRIVATE device_support)
pkg_check_modules(VULKAN_LOADER REQUIRED IMPORTED_TARGET vulkan)
add_executable(vulkan_saxpy EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/vulkan/saxpy.c)
target_link_libraries(vulkan_saxpy PRIVATE PkgConfig::VULKAN_LOADER)
add_dependencies(device_radv vulkan_saxpy)

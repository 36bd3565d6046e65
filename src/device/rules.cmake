# The ways onto a card. Only their headers are needed here: the libraries are loaded on first use.
# Off Linux, a path whose headers are missing is left out.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(on_linux REQUIRED)
endif()
pkg_check_modules(LIBDRM ${on_linux} libdrm_amdgpu)
pkg_check_modules(VULKAN ${on_linux} vulkan>=1.3)

function(add_card_path name)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/amd/)
  target_sources(lanewise_objects PRIVATE ${ARGN})
  set_property(SOURCE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/device.c cli/launch/spirv.c
    APPEND PROPERTY COMPILE_DEFINITIONS LW_WITH_${name})
endfunction()

target_link_libraries(lanewise_objects PUBLIC ${CMAKE_DL_LIBS})
set(card_sources card.c driver.c job.c)
if(LIBDRM_FOUND)
  add_card_path(DRM ${card_sources} drm.c pm4.c)
  list(TRANSFORM LIBDRM_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE drm_includes)
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/amd/drm.c PROPERTIES
    COMPILE_OPTIONS "${drm_includes}")
endif()
if(on_linux)
  # linux/kfd_ioctl.h includes this and uses none of it, and Debian does not ship it.
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/drm/drm.h CONTENT "#include <stdint.h>\n#include <linux/types.h>\n")
  add_card_path(KFD ${card_sources} kfd.c kfd_topology.c)
  include(${CMAKE_CURRENT_LIST_DIR}/../debug/amd/rules.cmake)
endif()
if(VULKAN_FOUND)
  file(GLOB vulkan_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR}/amd
    ${CMAKE_CURRENT_LIST_DIR}/amd/vulkan/*.c)
  add_card_path(VULKAN ${card_sources} ${vulkan_sources})
  target_include_directories(lanewise_objects SYSTEM PRIVATE ${VULKAN_INCLUDE_DIRS})
endif()

# The library that `lanewise vgpu` preloads. It takes only headers from libdrm and Linux.
pkg_check_modules(VGPU_DRM libdrm)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND VGPU_DRM_FOUND)
  include(GNUInstallDirs)
  file(GLOB vgpu_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
  add_library(lanewise_vgpu MODULE ${vgpu_sources})
  # Linux's kfd_ioctl.h includes drm/drm.h, which Debian has only under libdrm's name.
  set(vgpu_headers ${CMAKE_CURRENT_BINARY_DIR}/vgpu-headers)
  file(CONFIGURE OUTPUT ${vgpu_headers}/drm/drm.h CONTENT "#include <libdrm/drm.h>\n")
  target_include_directories(lanewise_vgpu SYSTEM PUBLIC ${VGPU_DRM_INCLUDE_DIRS} ${vgpu_headers})
  target_link_libraries(lanewise_vgpu PRIVATE lanewise_static ${CMAKE_DL_LIBS})
  # The program may have a liblanewise of its own.
  target_link_options(lanewise_vgpu PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
  set_target_properties(lanewise_vgpu PROPERTIES
    OUTPUT_NAME lanewise-vgpu LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(lanewise lanewise_vgpu)
  install(TARGETS lanewise_vgpu DESTINATION ${CMAKE_INSTALL_LIBDIR}/lanewise)

  file(RELATIVE_PATH program_to_vgpu
    ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/lanewise)
  set_source_files_properties(cli/vgpu.c PROPERTIES
    COMPILE_DEFINITIONS LW_VGPU_FOLDER="${program_to_vgpu}")
endif()

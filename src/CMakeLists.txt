# The library is every C file in these folders. A folder with more to say has a rules.cmake.
set(folders base lane object isa isa/amd isa/amd/lift isa/amd/manual isa/apple isa/apple/lift
  asm dis emu check check/race stats device debug api learn)

add_library(lanewise_objects OBJECT)
target_include_directories(lanewise_objects PUBLIC
  ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(lanewise_objects PUBLIC Threads::Threads m)
set_source_files_properties(api/version.c PROPERTIES
  COMPILE_DEFINITIONS LW_VERSION="${PROJECT_VERSION}")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)

foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  target_sources(lanewise_objects PRIVATE ${sources})
  include(${folder}/rules.cmake OPTIONAL)
endforeach()

add_library(lanewise_static STATIC)
target_link_libraries(lanewise_static PUBLIC lanewise_objects)
set_target_properties(lanewise_static PROPERTIES
  OUTPUT_NAME lanewise ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cli/rules.cmake OPTIONAL)
include(vgpu/rules.cmake)

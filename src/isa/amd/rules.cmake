# The generator is built for the target. When cross-compiling, CMAKE_CROSSCOMPILING_EMULATOR runs it.
file(GLOB generator_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/generator/*.c)
add_executable(amd_table_generator ${generator_sources}
  base/bytes.c base/file.c base/map.c base/memory.c)
target_include_directories(amd_table_generator PRIVATE
  ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})

set(amd_formats ${CMAKE_CURRENT_LIST_DIR}/tables/formats.txt)
file(GLOB amd_tables CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/tables/*.txt)
list(REMOVE_ITEM amd_tables ${amd_formats})

set(amd_generated ${PROJECT_BINARY_DIR}/generated/isa/amd)
file(MAKE_DIRECTORY ${amd_generated})
add_custom_command(
  OUTPUT ${amd_generated}/tables.c ${amd_generated}/opcode_ids.h
  COMMAND amd_table_generator ${amd_generated}/tables.c ${amd_generated}/opcode_ids.h
          ${amd_formats} ${amd_tables}
  DEPENDS amd_table_generator ${amd_formats} ${amd_tables}
  COMMENT "Generating the AMD instruction tables"
  VERBATIM)
target_sources(lanewise_objects PRIVATE ${amd_generated}/tables.c ${amd_generated}/opcode_ids.h)

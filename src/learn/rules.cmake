file(GLOB_RECURSE course_files CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/course/*.md ${PROJECT_SOURCE_DIR}/course/*.txt ${PROJECT_SOURCE_DIR}/course/*.s)
set(course_source ${PROJECT_BINARY_DIR}/generated/course_files.c)
add_custom_command(
  OUTPUT ${course_source}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/course -DOUTPUT=${course_source}
          "-DFILES=${course_files}" -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  DEPENDS ${course_files} ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  COMMENT "Embedding the course"
  VERBATIM)
target_sources(lanewise_objects PRIVATE ${course_source})

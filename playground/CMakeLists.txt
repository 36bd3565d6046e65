# The target `playground` builds the static site in playground/site of the build folder.
include(ExternalProject)

set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
find_file(XXHASH_HEADER xxhash.h REQUIRED)

file(GENERATE OUTPUT library.cmake CONTENT "
set(ROOT \"${PROJECT_SOURCE_DIR}\")
set(VERSION ${PROJECT_VERSION})
set(XXHASH_HEADER \"${XXHASH_HEADER}\")
set(LIBRARY_SOURCES \"$<TARGET_PROPERTY:lanewise_objects,SOURCES>\")
")
ExternalProject_Add(playground_engine
  SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/engine BINARY_DIR ${CMAKE_CURRENT_BINARY_DIR}/engine
  CMAKE_ARGS -DCMAKE_TOOLCHAIN_FILE=${CMAKE_CURRENT_SOURCE_DIR}/engine/wasm32.cmake
             -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
             -DHOST_BUILD=${PROJECT_BINARY_DIR}
  INSTALL_COMMAND ${CMAKE_COMMAND} -E copy_if_different lanewise.wasm ${site}/lanewise.wasm
  DEPENDS lanewise_objects BUILD_ALWAYS ON EXCLUDE_FROM_ALL ON)

# The engine also compiles natively, which is where the warnings and the linter see it.
file(GLOB engine_sources CONFIGURE_DEPENDS engine/*.c)
add_library(playground_native OBJECT ${engine_sources})
target_include_directories(playground_native PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(playground_native PRIVATE lanewise_cli)

pkg_check_modules(MD4C REQUIRED IMPORTED_TARGET md4c-html)
add_executable(playground_content content.c engine/reply.c)
target_include_directories(playground_content PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(playground_content PRIVATE lanewise_cli PkgConfig::MD4C)

file(GLOB documents CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/examples/*.s)
list(TRANSFORM documents PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE document_paths)
add_custom_command(OUTPUT ${site}/content.json
  COMMAND playground_content ${site}/content.json ${documents}
  DEPENDS playground_content ${document_paths}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Rendering the book" VERBATIM)

find_path(CODEMIRROR lib/codemirror.js PATHS /usr/share/javascript/codemirror REQUIRED
  DOC "The folder of CodeMirror 5")
set(editor_files lib/codemirror.js lib/codemirror.css addon/comment/comment.js addon/mode/simple.js
  addon/runmode/runmode.js)
list(TRANSFORM editor_files PREPEND ${CODEMIRROR}/)
file(GLOB page_files CONFIGURE_DEPENDS page/*)
file(MAKE_DIRECTORY ${site}/codemirror)
add_custom_target(playground_page
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${page_files} ${site}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${editor_files} ${site}/codemirror
  DEPENDS ${site}/content.json VERBATIM)

add_custom_target(playground ALL)
add_dependencies(playground playground_engine playground_page)

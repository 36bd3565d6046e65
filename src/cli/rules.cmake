pkg_check_modules(CLI REQUIRED IMPORTED_TARGET jansson libpng libedit ncursesw)
# Only its header is used.
pkg_check_modules(XXHASH REQUIRED libxxhash)

# All but main is a library, so that tests and benchmarks can read launch options too.
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
list(FILTER cli_sources EXCLUDE REGEX "/main\\.c$")
add_library(lanewise_cli STATIC ${cli_sources})
target_include_directories(lanewise_cli SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})
target_link_libraries(lanewise_cli PUBLIC lanewise_static PkgConfig::CLI)

add_executable(lanewise ${CMAKE_CURRENT_LIST_DIR}/main.c)
target_link_libraries(lanewise PRIVATE lanewise_cli)
set_target_properties(lanewise PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

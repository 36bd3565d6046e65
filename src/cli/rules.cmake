pkg_check_modules(CLI REQUIRED IMPORTED_TARGET jansson libpng)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
add_executable(lanewise ${cli_sources})
target_link_libraries(lanewise PRIVATE lanewise_static PkgConfig::CLI)
set_target_properties(lanewise PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Debugging on a card. The library holds the trap handler's source, and assembles it for each launch.
set(handler ${CMAKE_CURRENT_LIST_DIR}/handler.s)
set(handler_source ${PROJECT_BINARY_DIR}/generated/trap_handler.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${handler})
file(READ ${handler} handler_bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," handler_bytes ${handler_bytes})
file(CONFIGURE OUTPUT ${handler_source}
  CONTENT "const char lw_trap_handler_source[] = {${handler_bytes} 0};\n")
file(GLOB card_debug_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
target_sources(lanewise_objects PRIVATE ${card_debug_sources} ${handler_source})
set_property(SOURCE debug/debugger.c APPEND PROPERTY COMPILE_DEFINITIONS LW_WITH_KFD)

# The checker's and the debugger's rigs serve this target too.
add_library(apple_rigs STATIC check/marks.c debug/engine.c)
target_link_libraries(apple_rigs PUBLIC test_support)
target_link_libraries(apple_support INTERFACE apple_rigs)

add_executable(lanewise_bench apple.c bench.c checked.c debugger.c kernels.c process.c text.c)
target_link_libraries(lanewise_bench PRIVATE test_support)
set_target_properties(lanewise_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

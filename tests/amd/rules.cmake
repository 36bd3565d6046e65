list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
target_compile_definitions(amd_support PUBLIC
  "TABLE_GENERATOR=\"${emulator} $<TARGET_FILE:amd_table_generator>\"")

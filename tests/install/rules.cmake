# A program that links a sanitized library needs the sanitizers' run time.
if(LW_SANITIZE)
  target_compile_definitions(install_support INTERFACE CLIENT_FLAGS="-fsanitize=${LW_SANITIZE}")
endif()

pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr>=4.2)
target_sources(builtins_support PRIVATE float/judge.c)
target_link_libraries(builtins_support PUBLIC PkgConfig::MPFR)

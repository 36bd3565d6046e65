pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr>=4.2)
target_link_libraries(float_support PUBLIC PkgConfig::MPFR)

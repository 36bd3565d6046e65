# Each AREA/NAME_test.c is one program, built as AREA_NAME_test. The other C files in its folder
# and in support/ are linked in. A folder with more to say has a rules.cmake.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC lanewise_cli PkgConfig::CMOCKA PkgConfig::OPENCL)
target_compile_definitions(test_support PUBLIC
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.c)
# On Arm every test takes the NEON path, and the sanitizers do not reach into qemu.
if(LW_SANITIZE OR CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(FILTER tests EXCLUDE REGEX "^neon/")
endif()
foreach(test IN LISTS tests)
  cmake_path(GET test PARENT_PATH area)
  cmake_path(GET test STEM name)
  if(NOT TARGET ${area}_support)
    file(GLOB helpers CONFIGURE_DEPENDS ${area}/*.c)
    list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
    if(helpers)
      add_library(${area}_support STATIC ${helpers})
      target_link_libraries(${area}_support PUBLIC test_support)
    else()
      add_library(${area}_support INTERFACE)
      target_link_libraries(${area}_support INTERFACE test_support)
    endif()
    include(${area}/rules.cmake OPTIONAL)
  endif()
  add_executable(${area}_${name} ${test})
  target_link_libraries(${area}_${name} PRIVATE ${area}_support)
  add_test(NAME ${area}_${name} COMMAND ${area}_${name})
endforeach()

# Debian's own Python is the one that sees Debian's Selenium.
if(TARGET playground)
  add_test(NAME playground_browser_test COMMAND /usr/bin/python3 -B
    ${CMAKE_CURRENT_SOURCE_DIR}/playground/browser_test.py ${PROJECT_BINARY_DIR})
endif()

cmake_minimum_required(VERSION 3.20)
project(lanewise VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "The workbench for programming GPUs in their own assembly language")

option(LW_TESTS "Build the tests" OFF)
option(LW_PLAYGROUND "Build the playground, and with LW_TESTS test it" OFF)
option(LW_WERROR "Treat warnings as errors" OFF)
set(LW_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Contraction would fuse a multiply and an add on some hosts only, and change results.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -ffp-contract=off)
# Nothing reads errno or the float flags after arithmetic, and keeping them bars vector code.
add_compile_options(-fno-math-errno -fno-trapping-math)
add_compile_definitions(_GNU_SOURCE)
if(LW_WERROR)
  add_compile_options(-Werror)
endif()
if(LW_SANITIZE)
  add_compile_options(-fsanitize=${LW_SANITIZE} -fno-sanitize-recover=all -g1 -O1)
  add_link_options(-fsanitize=${LW_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(src)
include(cmake/install.cmake)
# The sanitizers do not reach into WebAssembly.
if(LW_PLAYGROUND AND NOT LW_SANITIZE)
  add_subdirectory(playground)
endif()
if(LW_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()

# The core as WebAssembly. HOST_BUILD is the folder of the native build, which runs the generators
# and lists the library's sources.
cmake_minimum_required(VERSION 3.20)
project(engine LANGUAGES C)

include(${HOST_BUILD}/playground/library.cmake)

# These need an operating system or a library; browser.c stands in for what the rest calls of them.
set(left_out
  base/file device/host "device/.*/.*" api/load "dis/.*" "emu/vector/(avx.*|neon)"
  "object/(bundle.*|dwarf_.*|elf_.*|hsa_elf|hsa_read|hsa_write_.*|node_msgpack|node_yaml)")
list(JOIN left_out "|" left_out)
list(FILTER LIBRARY_SOURCES INCLUDE REGEX "\\.c$")
list(FILTER LIBRARY_SOURCES EXCLUDE REGEX "/src/(${left_out})\\.c$")

set(launching input lessons messages options data/array data/compare data/generate data/print data/spec
  launch/bind launch/merge launch/parameters launch/plan launch/run_lines launch/session launch/spirv)
list(TRANSFORM launching REPLACE ".+" "${ROOT}/src/cli/\\0.c")

# Only this header may come from the native system's folder.
file(COPY ${XXHASH_HEADER} DESTINATION include)

file(GLOB own_sources CONFIGURE_DEPENDS *.c)
add_executable(engine ${own_sources} ${LIBRARY_SOURCES} ${launching})
set_target_properties(engine PROPERTIES OUTPUT_NAME lanewise SUFFIX .wasm C_STANDARD 11)
target_compile_definitions(engine PRIVATE _GNU_SOURCE LW_VERSION="${VERSION}")
target_compile_options(engine PRIVATE -O2 -ffp-contract=off -fno-math-errno
  -Werror=implicit-function-declaration -Werror=constant-conversion -Werror=shift-count-overflow)
target_include_directories(engine PRIVATE
  ${ROOT}/include ${ROOT}/src ${ROOT}/playground ${HOST_BUILD}/generated)
target_include_directories(engine SYSTEM PRIVATE host ${PROJECT_BINARY_DIR}/include)
# With the stack first, an overflow traps instead of running into data.
target_link_options(engine PRIVATE -mexec-model=reactor
  LINKER:--strip-all,--stack-first,-z,stack-size=8388608,--fatal-warnings)

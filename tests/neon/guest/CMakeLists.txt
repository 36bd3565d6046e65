# The core, built for Arm against libc alone. ROOT is the checkout, and GENERATED the host build's
# generated code.
cmake_minimum_required(VERSION 3.20)
project(guest LANGUAGES C)

add_compile_options(${OPTIONS} -O2 -ffunction-sections -fdata-sections)
add_compile_definitions(_GNU_SOURCE)

set(patterns base/*.c lane/*.c isa/*.c isa/amd/*.c isa/amd/lift/*.c emu/*.c check/*.c
             check/race/*.c device/device.c device/emulator.c device/grid.c device/host.c
             device/libclc.c object/program.c object/link.c object/places.c object/producer.c
             object/node.c object/hsa_metadata.c stats/*.c)
list(TRANSFORM patterns PREPEND ${ROOT}/src/)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_executable(lanewise_objects guest.c ../job.c ${sources} ${GENERATED}/isa/amd/tables.c)
target_include_directories(lanewise_objects PRIVATE
  ${ROOT}/include ${ROOT}/src ${ROOT}/tests ${GENERATED})
# Tables name other targets and devices, which this program never reaches.
target_link_libraries(lanewise_objects PRIVATE
  -static -Wl,--gc-sections,--unresolved-symbols=ignore-all pthread m)
set_target_properties(lanewise_objects PROPERTIES OUTPUT_NAME guest)
include(${ROOT}/src/emu/rules.cmake)

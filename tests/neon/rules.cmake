include(ExternalProject)

get_directory_property(guest_options COMPILE_OPTIONS)
list(FILTER guest_options EXCLUDE REGEX "sanitize")
list(JOIN guest_options "|" guest_options)
ExternalProject_Add(neon_guest
  SOURCE_DIR ${CMAKE_CURRENT_LIST_DIR}/guest BINARY_DIR ${PROJECT_BINARY_DIR}/neon
  LIST_SEPARATOR |
  CMAKE_ARGS -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
             -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DOPTIONS=${guest_options}
             -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
             -DROOT=${PROJECT_SOURCE_DIR} -DGENERATED=${PROJECT_BINARY_DIR}/generated
  DEPENDS lanewise_objects BUILD_ALWAYS ON INSTALL_COMMAND "")
add_dependencies(neon_support neon_guest)

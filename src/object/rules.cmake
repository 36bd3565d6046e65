# For the file-format adapters: node_yaml, node_msgpack, elf_file, hsa_read, dwarf_read and bundle.
pkg_check_modules(OBJECT_FORMATS REQUIRED IMPORTED_TARGET GLOBAL
  libelf libdw msgpack yaml-0.1 libzstd zlib)
target_link_libraries(lanewise_objects PUBLIC PkgConfig::OBJECT_FORMATS)

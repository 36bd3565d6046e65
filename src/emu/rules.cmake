# The vector steps are compiled once for each kind of vector unit; paths.c picks one at run time.
function(lw_add_vector_path name)
  target_sources(lanewise_objects PRIVATE emu/vector/${name}.c)
  set_source_files_properties(emu/vector/${name}.c PROPERTIES COMPILE_OPTIONS "${ARGN}")
endfunction()

lw_add_vector_path(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mno-vzeroupper)
  lw_add_vector_path(avx2 ${avx2})
  lw_add_vector_path(avx512 ${avx2} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  lw_add_vector_path(neon)
endif()

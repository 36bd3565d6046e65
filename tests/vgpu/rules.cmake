target_include_directories(vgpu_support SYSTEM PUBLIC
  $<TARGET_PROPERTY:lanewise_vgpu,INTERFACE_INCLUDE_DIRECTORIES>)

# `make test-clients` compiles this by itself; it is listed so that clang-tidy knows how.
add_library(vulkan_client OBJECT EXCLUDE_FROM_ALL clients/vulkan/compute.c)

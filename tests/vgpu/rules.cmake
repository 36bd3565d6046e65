target_include_directories(vgpu_support SYSTEM PUBLIC
  $<TARGET_PROPERTY:lanewise_vgpu,INTERFACE_INCLUDE_DIRECTORIES>)

.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.amdhsa_code_object_version 5
.macro kernel name, bytes
    .text
    .globl \name
    .p2align 8
    .type \name, @function
\name:
    v_mov_b32 v17, s9
    s_endpgm
    .rodata
    .p2align 6
    .amdhsa_kernel \name ; a comment

        .amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
        .amdhsa_next_free_sgpr /* inside */ max(later, 1)
        .amdhsa_group_segment_fixed_size \bytes + later
    .end_amdhsa_kernel
.endm
.macro describe name, bytes
.amdgpu_metadata
---
amdhsa.version: [ 1, 2 ] ; a comment
// another
amdhsa.kernels:
  - .name: \name
    .symbol: \name\().kd  # YAML's own
    .kernarg_segment_size: 0
    .group_segment_fixed_size: \bytes
    .private_segment_fixed_size: 0
    .kernarg_segment_align: 4
    /* over
       two lines */
    .wavefront_size: 32
    .sgpr_count: 10
    .vgpr_count: 18
    .max_flat_workgroup_size: 64
...
.end_amdgpu_metadata
.endm
kernel one, 256
kernel two, 0
describe one, 260
later = 4
.amdhsa_kernel local
    .amdhsa_next_free_vgpr 0
    .amdhsa_next_free_sgpr 0
.end_amdhsa_kernel
.text
.p2align 8
local: s_endpgm

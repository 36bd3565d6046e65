#include "vgpu/vgpu.h"

const vgpu_driver vgpu_kfd = {
    .name = "kfd",
    .node = VGPU_KFD_NODE,
    .major = 235,
    .calls = (const vgpu_call *const[]){NULL},
    .tables = (const vgpu_table *const[]){NULL},
};

/* The 64 bytes that tell an AMD GPU how to start a kernel. */
#ifndef LW_OBJECT_HSA_DESCRIPTOR_H
#define LW_OBJECT_HSA_DESCRIPTOR_H

#include <stdint.h>

typedef struct lw_hsa_descriptor {
    uint32_t group_segment_size;
    uint32_t private_segment_size;
    uint32_t kernarg_size;
    uint8_t reserved0[4];
    int64_t entry_offset; /* from the descriptor to the first instruction */
    uint8_t reserved1[20];
    uint32_t rsrc3, rsrc1, rsrc2;
    uint16_t properties;
    uint16_t kernarg_preload;
    uint8_t reserved2[4];
} lw_hsa_descriptor;

_Static_assert(sizeof(lw_hsa_descriptor) == 64, "the hardware fixes this layout");

/* Bits of `properties`. The first seven each ask for user SGPRs, in this order. */
enum {
    LW_HSA_PRIVATE_SEGMENT_BUFFER = 1 << 0,
    LW_HSA_DISPATCH_POINTER = 1 << 1,
    LW_HSA_QUEUE_POINTER = 1 << 2,
    LW_HSA_KERNARG_POINTER = 1 << 3,
    LW_HSA_DISPATCH_ID = 1 << 4,
    LW_HSA_FLAT_SCRATCH_INIT = 1 << 5,
    LW_HSA_PRIVATE_SEGMENT_SIZE = 1 << 6,
    LW_HSA_WAVE32 = 1 << 10,
    LW_HSA_DYNAMIC_STACK = 1 << 11
};

#endif

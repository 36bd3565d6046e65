/* RDNA's wait counters, and the kinds of operation that hold them up. */
#ifndef LW_ISA_AMD_LIFT_QUEUES_H
#define LW_ISA_AMD_LIFT_QUEUES_H

#include "isa/amd/lift/lift.h"

typedef enum lw_amd_counter {
    LW_AMD_VMCNT,
    LW_AMD_VSCNT,
    LW_AMD_LGKMCNT,
    LW_AMD_EXPCNT,
    LW_AMD_COUNTERS
} lw_amd_counter;

typedef enum lw_amd_queue {
    LW_AMD_AT_ONCE,
    LW_AMD_VECTOR_LOADS,
    LW_AMD_VECTOR_STORES,
    LW_AMD_FLAT_LOADS,
    LW_AMD_FLAT_STORES,
    LW_AMD_LDS_ACCESSES,
    LW_AMD_SCALAR_LOADS,
    LW_AMD_MESSAGES,
    LW_AMD_QUEUES
} lw_amd_queue;

extern const lw_counter lw_amd_counters[LW_AMD_COUNTERS];
extern const lw_queue lw_amd_queues[LW_AMD_QUEUES];

lw_amd_queue lw_amd_queue_of(const lw_amd_operation *operation);

/* Makes the instruction wait until the counter is this low. */
void lw_amd_wait(lw_amd_lifter *l, lw_amd_counter counter, unsigned count);

#endif

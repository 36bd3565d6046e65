/* One launch in the hardware's terms. */
#ifndef LW_DEVICE_AMD_JOB_H
#define LW_DEVICE_AMD_JOB_H

#include "device/amd/protocol.h"
#include "emu/machine.h"
#include "object/hsa_descriptor.h"

/* The dispatch packet and what kernels read of its queue lie this far before the arguments. */
enum { LW_JOB_PACKET_BYTES = 256 };

typedef struct lw_job {
    const lw_grid *grid;
    lw_hsa_descriptor descriptor;
    uint64_t descriptor_offset, entry_offset; /* in the image */

    uint64_t image, arguments, scratch; /* addresses on the card */
    uint8_t *host_arguments;
    uint64_t scratch_bytes;
    uint32_t tmpring_size;
} lw_job;

/* Links the program. The addresses are left for the caller to fill in. */
lw_status lw_job_plan(const lw_grid *grid, lw_report *report, lw_job *job);
/* Sets `scratch_bytes` and `tmpring_size`. */
void lw_job_size_scratch(lw_job *job, uint32_t compute_units, uint32_t shader_engines);

uint32_t lw_job_group_waves(const lw_job *job);
uint32_t lw_job_wave_scratch_bytes(const lw_job *job);
/* The descriptor's, with the launch's shared memory. */
uint32_t lw_job_rsrc2(const lw_job *job);
/* Writes the dispatch packet, and the start of a queue after it. */
void lw_job_describe(const lw_job *job, uint8_t packet[LW_PACKET_BYTES]);

/* What a user SGPR starts with: a number, or half of the address so far from the arguments. */
typedef struct lw_user_sgpr {
    enum { LW_SGPR_NUMBER, LW_SGPR_ADDRESS_LOW, LW_SGPR_ADDRESS_HIGH } kind;
    int32_t value;
} lw_user_sgpr;

/* Returns how many the descriptor asks for. */
unsigned lw_job_user_sgprs(const lw_job *job, lw_user_sgpr sgprs[LW_COMPUTE_USER_DATA_COUNT]);

#endif

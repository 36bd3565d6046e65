#include "device/amd/job.h"

#include "base/bits.h"
#include "base/report.h"
#include "object/link.h"

_Static_assert(LW_JOB_PACKET_BYTES - LW_PACKET_BYTES >= 0, "the packet must fit");

enum { WAVES_PER_COMPUTE_UNIT = 32, SCRATCH_BUDGET = 256 << 20 };

lw_status lw_job_plan(const lw_grid *grid, lw_report *report, lw_job *job) {
    const lw_program *program = grid->program;
    const lw_kernel *kernel = grid->kernel;
    *job = (lw_job){.grid = grid};
    if (kernel->descriptor == LW_UNDEFINED)
        return lw_report_fail(report, LW_UNSUPPORTED, program->name,
                              "a card cannot start `%s`, which has no kernel descriptor",
                              kernel->name);
    if (kernel->arguments_alias)
        return lw_report_fail(report, LW_UNSUPPORTED, program->name,
                              "running SPIR-V is supported only on the emulator");
    lw_status status = lw_program_link(grid->program, report);
    if (status != LW_OK)
        return status;
    const lw_symbol *symbol = &program->symbols.items[kernel->descriptor];
    const lw_section *section = &program->sections.items[symbol->section];
    memcpy(&job->descriptor, section->bytes.data + symbol->offset, sizeof job->descriptor);
    job->descriptor_offset = section->address + symbol->offset;
    job->entry_offset = program->sections.items[kernel->section].address + kernel->offset;
    if (job->entry_offset % (1 << LW_COMPUTE_ADDRESS_SHIFT))
        return lw_report_fail(report, LW_KERNEL_ERROR, program->name,
                              "a card needs `%s` aligned to 256 bytes: put `.p2align 8` before it",
                              kernel->name);
    if (lw_bit_field(job->descriptor.rsrc2, LW_RSRC2_USER_SGPR) > LW_COMPUTE_USER_DATA_COUNT)
        return lw_report_fail(report, LW_KERNEL_ERROR, program->name,
                              "`%s` asks for more than %d user SGPRs", kernel->name,
                              LW_COMPUTE_USER_DATA_COUNT);
    return LW_OK;
}

uint32_t lw_job_group_waves(const lw_job *job) {
    const uint32_t *threads = job->grid->threads;
    return (threads[0] * threads[1] * threads[2] - 1) / job->grid->kernel->wave_size + 1;
}

uint32_t lw_job_wave_scratch_bytes(const lw_job *job) {
    return (uint32_t)lw_align_up(lw_align_up(job->grid->private_bytes, 4) *
                                     job->grid->kernel->wave_size,
                                 LW_SCRATCH_GRANULE);
}

/* Waves wait for a free share of scratch, so less of it costs only speed, down to one group's. */
void lw_job_size_scratch(lw_job *job, uint32_t compute_units, uint32_t shader_engines) {
    const lw_grid *grid = job->grid;
    uint64_t wave_bytes = lw_job_wave_scratch_bytes(job);
    if (!wave_bytes)
        return;
    uint64_t engines = LW_MAX(shader_engines, 1);
    uint64_t group_waves = lw_job_group_waves(job);
    uint64_t waves = group_waves * grid->groups[0] * grid->groups[1] * grid->groups[2];
    waves = LW_MIN(waves, (uint64_t)compute_units * WAVES_PER_COMPUTE_UNIT / engines);
    waves = LW_MIN(waves, SCRATCH_BUDGET / wave_bytes / engines);
    waves = LW_MAX(waves, group_waves);
    job->scratch_bytes = waves * engines * wave_bytes;
    job->tmpring_size = lw_in_field((uint32_t)waves, LW_TMPRING_WAVES) |
                        lw_in_field((uint32_t)wave_bytes / LW_SCRATCH_GRANULE, LW_TMPRING_WAVESIZE);
}

uint32_t lw_job_rsrc2(const lw_job *job) {
    uint32_t granules = (job->grid->shared_bytes + LW_LDS_GRANULE - 1) / LW_LDS_GRANULE;
    return (job->descriptor.rsrc2 & ~lw_in_field(UINT32_MAX, LW_RSRC2_LDS_SIZE)) |
           lw_in_field(granules, LW_RSRC2_LDS_SIZE);
}

void lw_job_describe(const lw_job *job, uint8_t packet[LW_PACKET_BYTES]) {
    const lw_grid *grid = job->grid;
    lw_dispatch dispatch = {.descriptor_address = job->image + job->descriptor_offset,
                            .arguments = job->arguments,
                            .shared_bytes = grid->shared_bytes,
                            .private_bytes = grid->private_bytes};
    memcpy(dispatch.groups, grid->groups, sizeof dispatch.groups);
    memcpy(dispatch.threads, grid->threads, sizeof dispatch.threads);
    grid->program->target.chip->isa->meaning->describe(&dispatch, packet);
}

unsigned lw_job_user_sgprs(const lw_job *job, lw_user_sgpr sgprs[LW_COMPUTE_USER_DATA_COUNT]) {
    /* In the order of their bits. RDNA3 sets scratch up by itself, so the words for it are zeros.
     */
    const struct {
        unsigned words;
        bool is_address;
        int32_t value;
    } offered[] = {
        {4, false, 0},
        {2, true, -LW_JOB_PACKET_BYTES},
        {2, true, -LW_JOB_PACKET_BYTES + (int32_t)sizeof(lw_aql_dispatch)},
        {2, true, 0},
        {2, false, 0},
        {2, false, 0},
        {1, false, (int32_t)lw_align_up(job->grid->private_bytes, 4)},
    };
    memset(sgprs, 0, LW_COMPUTE_USER_DATA_COUNT * sizeof *sgprs);
    unsigned next = 0;
    for (unsigned i = 0; i < LW_COUNT(offered); i++) {
        unsigned words = job->descriptor.properties >> i & 1 ? offered[i].words : 0;
        for (unsigned word = 0; word < words; word++, next++) {
            sgprs[next].value = offered[i].value;
            if (offered[i].is_address)
                sgprs[next].kind = word ? LW_SGPR_ADDRESS_HIGH : LW_SGPR_ADDRESS_LOW;
        }
    }
    return lw_bit_field(job->descriptor.rsrc2, LW_RSRC2_USER_SGPR);
}

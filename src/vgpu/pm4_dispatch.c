#include "device/amd/protocol.h"
#include "vgpu/launch.h"
#include "vgpu/pm4.h"

const char *vgpu_register_name(uint32_t index) {
#define NAME(name, value) \
    case value: return #name;
    switch (index) {
        LW_COMPUTE_REGISTERS(NAME)
    default:
        return index - LW_COMPUTE_USER_DATA_0 < LW_COMPUTE_USER_DATA_COUNT ? "USER_DATA" : NULL;
    }
#undef NAME
}

static uint32_t required(const vgpu_processor *cp, uint32_t index) {
    if (!cp->is_set[index])
        vgpu_fail(LW_KERNEL_ERROR, "a dispatch needs COMPUTE_%s, which the submission has not set",
                  vgpu_register_name(index));
    return cp->registers[index];
}

static uint64_t required_address(const vgpu_processor *cp, uint32_t low) {
    return (required(cp, low) | (uint64_t)required(cp, low + 1) << 32) << LW_COMPUTE_ADDRESS_SHIFT;
}

/* `size` is where the grid ends, not how long it is. */
static void shape_axis(const vgpu_processor *cp, unsigned axis, uint32_t size, uint32_t initiator,
                       vgpu_launch *launch) {
    uint32_t counts = required(cp, LW_COMPUTE_NUM_THREAD_X + axis);
    uint32_t whole = lw_bit_field(counts, LW_NUM_THREAD_FULL);
    uint32_t last =
        initiator & LW_INITIATOR_PARTIAL_TG_EN ? lw_bit_field(counts, LW_NUM_THREAD_PARTIAL) : 0;
    if (initiator & LW_INITIATOR_USE_THREAD_DIMENSIONS && whole) {
        last = size % whole;
        size = size / whole + (last != 0);
    }
    if (last > whole)
        vgpu_fail(LW_KERNEL_ERROR,
                  "a partial group of %u threads is larger than a whole one, of %u", last, whole);
    uint32_t first =
        initiator & LW_INITIATOR_FORCE_START_AT_000 ? 0 : required(cp, LW_COMPUTE_START_X + axis);
    launch->dispatch.threads[axis] = whole;
    launch->dispatch.first_group[axis] = first;
    launch->dispatch.groups[axis] = size - LW_MIN(size, first);
    launch->last_threads[axis] = last == whole ? 0 : last;
}

/* The emulator keeps scratch to itself, but a card needs the ring to be there. */
static uint32_t scratch_per_wave(const vgpu_processor *cp) {
    uint32_t ring = required(cp, LW_COMPUTE_TMPRING_SIZE);
    uint32_t bytes = lw_bit_field(ring, LW_TMPRING_WAVESIZE) * LW_SCRATCH_GRANULE;
    uint64_t waves = lw_bit_field(ring, LW_TMPRING_WAVES);
    if (!bytes || !waves)
        vgpu_fail(LW_KERNEL_ERROR, "the kernel uses scratch, and COMPUTE_TMPRING_SIZE gives none");
    vgpu_writable(cp->space, required_address(cp, LW_COMPUTE_DISPATCH_SCRATCH_BASE_LO),
                  waves * bytes, "the scratch ring");
    return bytes;
}

/* RADV keeps the first two for a pointer that it sets only for kernels that read it. Those may be
 * unset, and then make a null pointer. */
static void give_user_words(const vgpu_processor *cp, uint32_t count, lw_dispatch *dispatch) {
    if (count > LW_COMPUTE_USER_DATA_COUNT)
        vgpu_fail(LW_KERNEL_ERROR, "COMPUTE_PGM_RSRC2 asks for %u user registers, and there are %u",
                  count, LW_COMPUTE_USER_DATA_COUNT);
    dispatch->user_words = &cp->registers[LW_COMPUTE_USER_DATA_0];
    for (uint32_t i = 0; i < count; i++) {
        if (cp->is_set[LW_COMPUTE_USER_DATA_0 + i])
            dispatch->given_words |= 1U << i;
        else if (i >= 2)
            vgpu_fail(LW_KERNEL_ERROR,
                      "a dispatch needs COMPUTE_USER_DATA_%u, which the submission has not set", i);
    }
}

void vgpu_pm4_dispatch(const vgpu_processor *cp, const uint32_t size[3], uint32_t initiator) {
    if (!(initiator & LW_INITIATOR_COMPUTE_SHADER_EN))
        vgpu_fail(LW_KERNEL_ERROR, "a dispatch lacks COMPUTE_SHADER_EN, so nothing would run");
    uint32_t lanes = initiator & LW_INITIATOR_CS_W32_EN ? 32 : 64;
    uint32_t rsrc2 = required(cp, LW_COMPUTE_PGM_RSRC2);
    vgpu_launch launch = {
        .space = cp->space,
        .descriptor = {.rsrc1 = required(cp, LW_COMPUTE_PGM_RSRC1),
                       .rsrc2 = rsrc2,
                       .rsrc3 = required(cp, LW_COMPUTE_PGM_RSRC3)},
        .dispatch = {.target.wave_size = lanes,
                     .entry = required_address(cp, LW_COMPUTE_PGM_LO),
                     .shared_bytes = lw_bit_field(rsrc2, LW_RSRC2_LDS_SIZE) * LW_LDS_GRANULE}};
    required(cp, LW_COMPUTE_RESOURCE_LIMITS);
    if (lw_bit_field(rsrc2, LW_RSRC2_SCRATCH_EN))
        launch.dispatch.private_bytes = scratch_per_wave(cp) / lanes;
    for (unsigned axis = 0; axis < 3; axis++)
        shape_axis(cp, axis, size[axis], initiator, &launch);
    give_user_words(cp, lw_bit_field(rsrc2, LW_RSRC2_USER_SGPR), &launch.dispatch);
    vgpu_run(launch);
}

#include "isa/amd/lift/entry.h"

#include "isa/amd/lift/lift.h"
#include "object/hsa_descriptor.h"

/* HSA's dispatch packet, then as much of its queue as kernels read. */
typedef struct description {
    uint16_t header, dimensions;
    uint16_t threads[3], reserved;
    uint32_t grid[3];
    uint32_t private_bytes, shared_bytes;
    uint64_t descriptor, arguments;
    uint64_t reserved_and_signal[2];

    uint8_t queue[64];
    uint32_t shared_aperture, private_aperture;
} description;

_Static_assert(offsetof(description, queue) == 64, "HSA fixes this layout");
_Static_assert(sizeof(description) <= LW_PACKET_BYTES, "the description must fit");

void lw_amd_describe(const lw_dispatch *dispatch, uint8_t packet[LW_PACKET_BYTES]) {
    enum { KERNEL_DISPATCH = 2, BARRIER = 1 << 8, SYSTEM_FENCES = 2 << 9 | 2 << 11 };
    description out = {.header = KERNEL_DISPATCH | BARRIER | SYSTEM_FENCES,
                       .dimensions = 1,
                       .private_bytes = dispatch->private_bytes,
                       .shared_bytes = dispatch->shared_bytes,
                       .descriptor = dispatch->descriptor_address,
                       .arguments = dispatch->arguments,
                       .shared_aperture = LW_SHARED_APERTURE,
                       .private_aperture = LW_PRIVATE_APERTURE};
    for (unsigned axis = 0; axis < 3; axis++) {
        out.threads[axis] = (uint16_t)dispatch->threads[axis];
        out.grid[axis] = dispatch->threads[axis] * dispatch->groups[axis];
        if (out.grid[axis] > 1)
            out.dimensions = (uint16_t)(axis + 1);
    }
    memset(packet, 0, LW_PACKET_BYTES);
    memcpy(packet, &out, sizeof out);
}

/* The first bits of fields in the descriptor's rsrc1 and rsrc2. */
enum { FLOAT_MODE = 12, DX10_CLAMP = 21, IEEE_MODE = 23, FP16_OVERFLOW = 26 };
enum { USER_SGPRS = 1, GROUP_IDS = 7, GROUP_INFO = 10, THREAD_IDS = 11 };

static const lw_hsa_descriptor short_form = {
    .rsrc1 = 0xf0 << FLOAT_MODE | 1 << DX10_CLAMP | 1 << IEEE_MODE,
    .rsrc2 = 13 << USER_SGPRS | 7 << GROUP_IDS | 2 << THREAD_IDS,
    .properties = LW_HSA_KERNARG_POINTER,
};

static uint32_t mode_register(uint32_t rsrc1) {
    return lw_bit_field(rsrc1, FLOAT_MODE, 8) |
           lw_bit_field(rsrc1, DX10_CLAMP, 1) * LW_AMD_MODE_DX10_CLAMP |
           lw_bit_field(rsrc1, IEEE_MODE, 1) * LW_AMD_MODE_IEEE |
           lw_bit_field(rsrc1, FP16_OVERFLOW, 1) * LW_AMD_MODE_FP16_OVERFLOW;
}

static void set_user_sgprs(lw_builder *ir, const lw_dispatch *dispatch, unsigned properties,
                           unsigned count) {
    /* In the order of their bits. Scratch needs no registers here, so those for it are zeros. */
    const struct {
        unsigned words;
        uint64_t value;
    } offered[] = {
        {4, 0},
        {2, dispatch->packet},
        {2, dispatch->packet + offsetof(description, queue)},
        {2, dispatch->arguments},
        {2, 0},
        {2, 0},
        {1, lw_align_up(dispatch->private_bytes, 4)},
    };
    unsigned next = 0;
    for (unsigned i = 0; i < LW_COUNT(offered); i++) {
        unsigned words = properties >> i & 1 ? offered[i].words : 0;
        for (unsigned word = 0; word < words && next < count; word++)
            lw_ir_write(ir, lw_scalar(next++, 1), lw_word(lw_constant64(offered[i].value), word));
    }
}

static void copy_user_sgprs(lw_builder *ir, const lw_dispatch *dispatch, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (dispatch->given_words >> i & 1)
            lw_ir_write(ir, lw_scalar(i, 1), lw_constant(dispatch->user_words[i]));
}

static lw_value group_id(lw_builder *ir, const lw_dispatch *dispatch, unsigned axis) {
    lw_value id = lw_ir_read(ir, lw_scalar(LW_SLOT_GROUP + axis, 1));
    uint32_t first = dispatch->first_group[axis];
    return first ? lw_ir_op2(ir, LW_ADD, LW_U32, id, lw_constant(first)) : id;
}

/* The group's size in waves, this wave's index from bit 20, and bit 31 in the first wave. Bit 6
 * starts the wave's term for ordered appends, which is its index too while those are off. */
static lw_value group_info(lw_builder *ir, const lw_dispatch *dispatch) {
    uint32_t threads = dispatch->threads[0] * dispatch->threads[1] * dispatch->threads[2];
    uint32_t waves = (threads + lw_ir_lanes(ir) - 1) / lw_ir_lanes(ir);
    lw_value wave = lw_ir_read(ir, lw_scalar(LW_SLOT_WAVE, 1));
    lw_value later =
        lw_ir_op3(ir, LW_MAD, LW_U32, wave, lw_constant(1 << 20 | 1 << 6), lw_constant(waves));
    return lw_ir_choose(ir, wave, later, lw_constant(1U << 31 | waves));
}

static lw_value packed_thread_id(lw_builder *ir, const lw_dispatch *dispatch, unsigned last_axis) {
    lw_value id = lw_ir_read(ir, lw_vector(LW_SLOT_THREAD, 1));
    for (unsigned axis = 1; axis <= last_axis && axis < 3; axis++) {
        if (dispatch->threads[axis] <= 1)
            continue;
        lw_value part = lw_ir_read(ir, lw_vector(LW_SLOT_THREAD + axis, 1));
        id = lw_ir_op3(ir, LW_MAD, LW_U32, part, lw_constant(1U << (10 * axis)), id);
    }
    return id;
}

void lw_amd_lift_entry(lw_builder *ir, const lw_dispatch *dispatch) {
    lw_hsa_descriptor descriptor = short_form;
    if (dispatch->descriptor)
        memcpy(&descriptor, dispatch->descriptor, sizeof descriptor);

    unsigned next = lw_bit_field(descriptor.rsrc2, USER_SGPRS, 5);
    if (dispatch->user_words)
        copy_user_sgprs(ir, dispatch, next);
    else
        set_user_sgprs(ir, dispatch, descriptor.properties, next);
    for (unsigned axis = 0; axis < 3; axis++)
        if (lw_bit_field(descriptor.rsrc2, GROUP_IDS + axis, 1))
            lw_ir_write(ir, lw_scalar(next++, 1), group_id(ir, dispatch, axis));
    if (lw_bit_field(descriptor.rsrc2, GROUP_INFO, 1))
        lw_ir_write(ir, lw_scalar(next, 1), group_info(ir, dispatch));
    lw_ir_write(ir, lw_vector(0, 1),
                packed_thread_id(ir, dispatch, lw_bit_field(descriptor.rsrc2, THREAD_IDS, 2)));
    lw_ir_write(ir, lw_scalar(LW_SLOT_MODE, 1), lw_constant(mode_register(descriptor.rsrc1)));
}

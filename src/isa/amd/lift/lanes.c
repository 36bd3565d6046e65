/* Moves between lanes, and between registers that M0 chooses. */
#include "isa/amd/lift/lanes.h"

enum { NO_LANE = 0xff };

typedef uint32_t lane_pattern(unsigned lane, uint32_t parameter);

static lw_value by_lane(lw_amd_lifter *l, lane_pattern *pattern, uint32_t parameter) {
    uint32_t table[LW_MAX_LANES];
    for (unsigned lane = 0; lane < l->target.wave_size; lane++)
        table[lane] = pattern(lane, parameter);
    return lw_ir_lane_table(l->ir, table);
}

static lw_value shuffle(lw_amd_lifter *l, lw_value value, lw_value lanes) {
    return lw_ir_op2(l->ir, LW_SHUFFLE, LW_U32, value, lanes);
}

/* Inactive lanes supply zero. */
static lw_value shuffle_active(lw_amd_lifter *l, lw_value value, lw_value lanes) {
    return shuffle(l, lw_ir_select(l->ir, lw_ir_exec(l->ir), value, lw_constant(0)), lanes);
}

/* A lane whose source is out of range, or inactive without `fetch_inactive`, gets zero under
 * `bound_control`; otherwise it does not write. */
static lw_value fetch(lw_amd_lifter *l, lw_value value, lw_value lanes, uint64_t in_range,
                      uint64_t writing, bool fetch_inactive, bool bound_control) {
    value = bound_control && !fetch_inactive ? shuffle_active(l, value, lanes)
                                             : shuffle(l, value, lanes);
    lw_value enabled = lw_amd_mask(l, bound_control ? writing : writing & in_range);
    if (bound_control) {
        value = lw_ir_select(l->ir, lw_amd_mask(l, in_range), value, lw_constant(0));
    } else if (!fetch_inactive) {
        lw_value active = shuffle_active(l, lw_constant(1), lanes);
        enabled = lw_amd_op(l, LW_AND, enabled,
                            lw_ir_ballot(l->ir, LW_NE, LW_U32, active, lw_constant(0)));
    }
    bool all = enabled.kind == LW_CONSTANT && enabled.constant == lw_low_bits(l->target.wave_size);
    l->enabled = all ? LW_NO_VALUE : enabled;
    return value;
}

static unsigned within_quad(unsigned lane, uint32_t selectors) {
    return (lane & ~3U) | lw_bit_field(selectors, 2 * (lane & 3), 2);
}

static bool is_dpp16_control(uint32_t control) {
    unsigned kind = control >> 4;
    return control < 0x100 || (kind <= 0x12 && (control & 15)) || control == 0x140 ||
           control == 0x141 || kind == 0x15 || kind == 0x16;
}

static uint32_t dpp16_source(unsigned lane, uint32_t control) {
    unsigned row = lane & ~15U;
    unsigned at = lane & 15;
    unsigned n = control & 15;
    switch (control >> 4) {
    case 0x10: return at + n < 16 ? lane + n : NO_LANE; /* row_shl */
    case 0x11: return at >= n ? lane - n : NO_LANE;     /* row_shr */
    case 0x12: return row | ((at - n) & 15);            /* row_ror */
    case 0x14: return lane ^ (n ? 7 : 15);              /* row_half_mirror, row_mirror */
    case 0x15: return row | n;                          /* row_share */
    case 0x16: return lane ^ n;                         /* row_xmask */
    default: return within_quad(lane, control);
    }
}

static uint32_t dpp8_source(unsigned lane, uint32_t selectors) {
    return (lane & ~7U) | lw_bit_field(selectors, 3 * (lane & 7), 3);
}

lw_value lw_amd_apply_dpp(lw_amd_lifter *l, lw_value value) {
    uint32_t control = lw_amd_field(l, LW_AMD_DPP_CTRL);
    bool fetch_inactive = lw_amd_field(l, LW_AMD_FI);
    if (l->instruction->dpp == LW_AMD_DPP8)
        return fetch(l, value, by_lane(l, dpp8_source, control), UINT64_MAX, UINT64_MAX,
                     fetch_inactive, true);
    if (!is_dpp16_control(control))
        lw_ir_stop(l->ir, LW_STOP_INVALID, "`%s` has the DPP control 0x%x, which is reserved",
                   l->opcode->mnemonic, control);
    uint64_t in_range = 0;
    uint64_t writing = 0;
    for (unsigned lane = 0; lane < l->target.wave_size; lane++) {
        uint64_t row = lw_amd_field(l, LW_AMD_ROW_MASK) >> (lane / 16);
        uint64_t bank = lw_amd_field(l, LW_AMD_BANK_MASK) >> (lane / 4 % 4);
        writing |= (row & bank & 1) << lane;
        in_range |= (uint64_t)(dpp16_source(lane, control) != NO_LANE) << lane;
    }
    return fetch(l, value, by_lane(l, dpp16_source, control), in_range, writing, fetch_inactive,
                 lw_amd_field(l, LW_AMD_BOUND_CTRL));
}

static uint32_t row_start(unsigned lane, uint32_t flip) {
    return (lane & ~15U) ^ flip;
}

/* Two words hold four bits for each lane of a row. */
static lw_value permute_rows(lw_amd_lifter *l) {
    lw_value low = lw_amd_read(l, LW_AMD_SRC1);
    lw_value word =
        lw_ir_select(l->ir, lw_amd_mask(l, 0x00ff00ff00ff00ff), low, lw_amd_read(l, LW_AMD_SRC2));
    lw_value place = lw_amd_op_by(l, LW_SHL, lw_amd_lane_number(l), 2);
    lw_value in_row = lw_ir_op3(l->ir, LW_EXTRACT, LW_U32, word, place, lw_constant(4));
    lw_value lanes = lw_amd_op(l, LW_OR, in_row, by_lane(l, row_start, l->parameter));
    return fetch(l, lw_amd_read(l, LW_AMD_SRC0), lanes, UINT64_MAX, UINT64_MAX,
                 l->operands[LW_AMD_SRC0].high, l->operands[LW_AMD_SRC1].high);
}

static lw_value swap_wave_halves(lw_amd_lifter *l) {
    if (l->target.wave_size == 32)
        return LW_NO_VALUE; /* the hardware does nothing */
    return shuffle(l, lw_amd_source(l, 0), lw_amd_op_by(l, LW_XOR, lw_amd_lane_number(l), 32));
}

lw_value lw_amd_first_lane(lw_amd_lifter *l, lw_value value) {
    lw_value first = lw_ir_op1(l->ir, LW_TRAILING_ZEROS, lw_ir_mask_type(l->ir), lw_ir_exec(l->ir));
    return shuffle(l, value, lw_ir_op2(l->ir, LW_MAX, LW_I32, first, lw_constant(0)));
}

static lw_value read_first_lane(lw_amd_lifter *l) {
    return lw_amd_first_lane(l, lw_amd_read(l, LW_AMD_SRC0));
}

static lw_value chosen_lane(lw_amd_lifter *l) {
    lw_value lane = lw_amd_read(l, LW_AMD_SRC1);
    if (lane.kind == LW_VECTOR)
        lw_ir_stop(l->ir, LW_STOP_INVALID, "`%s` needs a scalar to choose the lane",
                   l->opcode->mnemonic);
    return lane;
}

static lw_value read_lane(lw_amd_lifter *l) {
    lw_value value = lw_amd_read(l, LW_AMD_SRC0);
    return shuffle(l, value, chosen_lane(l));
}

static lw_value write_lane(lw_amd_lifter *l) {
    lw_value value = lw_amd_read(l, LW_AMD_SRC0);
    lw_ir_write_lane(l->ir, lw_amd_register_slots(l, l->operands[LW_AMD_DST].code, 1),
                     chosen_lane(l), value);
    return LW_NO_VALUE;
}

/* Of the mask's word that starts at lane `first`, the bits for the lanes below this one. */
static uint32_t lanes_below(unsigned lane, uint32_t first) {
    return (uint32_t)(lw_low_bits(lane) >> first);
}

static lw_value count_lanes_below(lw_amd_lifter *l) {
    lw_value mask = lw_amd_source(l, 0);
    lw_value below = lw_amd_op(l, LW_AND, mask, by_lane(l, lanes_below, l->parameter));
    lw_value count = lw_ir_op1(l->ir, LW_COUNT_ONES, LW_U32, below);
    return lw_amd_op(l, LW_ADD, count, lw_amd_source(l, 1));
}

static uint32_t swizzle_source(unsigned lane, uint32_t pattern) {
    unsigned at = lane & 31;
    unsigned kept = lw_bit_field(pattern, 0, 5);
    unsigned middle = lw_bit_field(pattern, 5, 5);
    unsigned from = 0;
    if (pattern >= 0xe000) { /* for FFTs */
        for (unsigned bit = 0; bit < 5; bit++)
            from |= (at >> bit & 1) << (4 - bit);
        from = from >> __builtin_popcount(kept) | (at & kept);
    } else if (pattern >= 0xc000) { /* a rotation */
        from = (at & kept) | ((pattern & 0x400 ? at - middle : at + middle) & ~kept);
    } else if (pattern >= 0x8000) {
        from = within_quad(at, pattern);
    } else {
        from = ((at & kept) | middle) ^ lw_bit_field(pattern, 10, 5);
    }
    return (lane & 32) | (from & 31);
}

static lw_value swizzle(lw_amd_lifter *l) {
    lw_value lanes = by_lane(l, swizzle_source, lw_amd_field(l, LW_AMD_OFFSET));
    return shuffle_active(l, lw_amd_read(l, LW_AMD_ADDRESS), lanes);
}

/* Each half of a wave64 permutes by itself. */
static lw_value addressed_lanes(lw_amd_lifter *l) {
    lw_value address =
        lw_amd_op_by(l, LW_ADD, lw_amd_read(l, LW_AMD_ADDRESS), lw_amd_field(l, LW_AMD_OFFSET));
    lw_value lanes = lw_amd_op_by(l, LW_SHR, address, 2);
    if (l->target.wave_size == 32)
        return lanes;
    return lw_ir_op3(l->ir, LW_BLEND, LW_U32, lw_constant(31), lanes, lw_amd_lane_number(l));
}

static lw_value gather(lw_amd_lifter *l) {
    lw_value lanes = addressed_lanes(l);
    return shuffle_active(l, lw_amd_source(l, 0), lanes);
}

static lw_value scatter(lw_amd_lifter *l) {
    lw_value lanes = addressed_lanes(l);
    return lw_ir_op2(l->ir, LW_SCATTER, LW_U32, lw_amd_source(l, 0), lanes);
}

static lw_value swap(lw_amd_lifter *l) {
    lw_amd_operand result = l->operands[LW_AMD_DST];
    lw_value old = l->source.bits == 16 ? lw_amd_read_half(l, result, result.high)
                                        : lw_amd_read(l, LW_AMD_DST);
    if (!lw_amd_is_vgpr(l->operands[LW_AMD_SRC0]))
        lw_ir_stop(l->ir, LW_STOP_INVALID, "`%s` needs two vector registers", l->opcode->mnemonic);
    lw_amd_write(l, LW_AMD_SRC0, old);
    return lw_amd_source(l, 0);
}

/* Which operands M0 indexes; with TWO_INDICES, each has ten bits of it. */
enum { INDEXED_SOURCE = 1, INDEXED_RESULT = 2, TWO_INDICES = 4, SWAPS = 8 };

typedef struct indexed_register {
    lw_value first, index;
} indexed_register;

static indexed_register indexed(lw_amd_lifter *l, lw_amd_role role) {
    lw_amd_operand operand = l->operands[role];
    bool scalar = l->opcode->family == LW_AMD_SOP1;
    if (scalar ? operand.code >= LW_AMD_TTMP0 : !lw_amd_is_vgpr(operand))
        lw_ir_stop(l->ir, LW_STOP_INVALID, "`%s` can only index general registers",
                   l->opcode->mnemonic);
    lw_value index = lw_amd_read_register(l, LW_AMD_M0, 1);
    if (l->parameter & TWO_INDICES)
        index = lw_amd_extract(l, LW_U32, index, role == LW_AMD_DST ? 16 : 0, 10);
    lw_value first = lw_amd_register_slots(l, operand.code, operand.count);
    return (indexed_register){first.kind == LW_NOTHING ? lw_scalar(0, 1) : first, index};
}

static lw_value move_indexed(lw_amd_lifter *l) {
    indexed_register from = {0};
    lw_value value;
    if (l->parameter & INDEXED_SOURCE) {
        from = indexed(l, LW_AMD_SRC0);
        value = lw_amd_modify_source(l, 0, lw_ir_read_indexed(l->ir, from.first, from.index));
    } else {
        value = lw_amd_source(l, 0);
    }
    if (!(l->parameter & INDEXED_RESULT))
        return value;
    indexed_register to = indexed(l, LW_AMD_DST);
    lw_value old = lw_ir_read_indexed(l->ir, to.first, to.index);
    if (l->enabled.kind != LW_NOTHING)
        value = lw_ir_select(l->ir, l->enabled, value, old);
    lw_ir_write_indexed(l->ir, to.first, to.index, value);
    if (l->parameter & SWAPS)
        lw_ir_write_indexed(l->ir, from.first, from.index, old);
    return LW_NO_VALUE;
}

const lw_amd_rule lw_amd_lane_rules[] = {
    {"v_readfirstlane_b32", read_first_lane, 0},
    {"v_readlane_b32", read_lane, 0},
    {"v_writelane_b32", write_lane, 0},
    {"v_mbcnt_lo_u32_b32", count_lanes_below, 0},
    {"v_mbcnt_hi_u32_b32", count_lanes_below, 32},
    {"v_permlane16_b32", permute_rows, 0},
    {"v_permlanex16_b32", permute_rows, 16},
    {"v_permlane64_b32", swap_wave_halves, 0},
    {"ds_swizzle_b32", swizzle, 0},
    {"ds_bpermute_b32", gather, 0},
    {"ds_permute_b32", scatter, 0},

    {"v_swap_b{16,32}", swap, 0},
    {"{s,v}_movrels_b{32,64}", move_indexed, INDEXED_SOURCE},
    {"{s,v}_movreld_b{32,64}", move_indexed, INDEXED_RESULT},
    {"v_movrelsd_b32", move_indexed, INDEXED_SOURCE | INDEXED_RESULT},
    {"{s,v}_movrelsd_2_b32", move_indexed, INDEXED_SOURCE | INDEXED_RESULT | TWO_INDICES},
    {"v_swaprel_b32", move_indexed, INDEXED_SOURCE | INDEXED_RESULT | TWO_INDICES | SWAPS},
    {0},
};

/* Vector instructions that work on the bytes or nibbles within a word. */
#include "isa/amd/lift/arithmetic.h"

static lw_value call(lw_amd_lifter *l, lw_lane_function *function) {
    lw_value a = lw_amd_source(l, 0);
    lw_value b = lw_amd_source(l, 1);
    return lw_ir_call(l->ir, LW_U32, function, 0, a, b, lw_amd_source(l, 2));
}

static uint64_t permuted(uint64_t high, uint64_t low, uint64_t selectors, uint32_t unused) {
    (void)unused;
    uint64_t bytes = high << 32 | low;
    uint32_t result = 0;
    for (unsigned at = 0; at < 32; at += 8) {
        unsigned selector = lw_bit_field(selectors, at, 8);
        bool ones = selector >= 12 ? selector > 12 : bytes >> (16 * (selector & 3) + 15) & 1;
        result |= (selector < 8 ? lw_bit_field(bytes, 8 * selector, 8) : ones ? 0xffU : 0) << at;
    }
    return result;
}

/* Compilers use constant selectors to shuffle bytes and halves, so that case is worth shifts: one
 * for each source and distance. It gives nothing if a selector asks for a sign. */
static lw_value permute_by_shifts(lw_amd_lifter *l, const lw_value words[2], uint32_t selectors) {
    uint32_t moved[2][7] = {0};
    uint32_t ones = 0;
    for (unsigned to = 0; to < 4; to++) {
        unsigned selector = lw_bit_field(selectors, 8 * to, 8);
        if (selector < 8)
            moved[selector / 4][3 + to - selector % 4] |= 0xffU << (8 * to);
        else if (selector < 12)
            return LW_NO_VALUE;
        else if (selector > 12)
            ones |= 0xffU << (8 * to);
    }
    lw_value result = lw_constant(ones);
    for (unsigned word = 0; word < 2; word++) {
        for (unsigned step = 0; step < 7; step++) {
            if (!moved[word][step])
                continue;
            lw_value shifted = step < 3 ? lw_amd_op_by(l, LW_SHR, words[word], 8 * (3 - step))
                                        : lw_amd_op_by(l, LW_SHL, words[word], 8 * (step - 3));
            result =
                lw_ir_op3(l->ir, LW_BLEND, LW_U32, lw_constant(moved[word][step]), shifted, result);
        }
    }
    return result;
}

static lw_value permute(lw_amd_lifter *l) {
    lw_value selectors = lw_amd_source(l, 2);
    lw_value result = LW_NO_VALUE;
    if (selectors.kind == LW_CONSTANT) {
        lw_value low = lw_amd_source(l, 1);
        result = permute_by_shifts(l, (lw_value[]){low, lw_amd_source(l, 0)},
                                   (uint32_t)selectors.constant);
    }
    return result.kind != LW_NOTHING ? result : call(l, permuted);
}

static uint64_t averaged(uint64_t a, uint64_t b, uint64_t round_up, uint32_t unused) {
    (void)unused;
    uint32_t result = 0;
    for (unsigned at = 0; at < 32; at += 8) {
        uint32_t sum =
            lw_bit_field(a, at, 8) + lw_bit_field(b, at, 8) + lw_bit_field(round_up, at, 1);
        result |= sum / 2 << at;
    }
    return result;
}

static lw_value average(lw_amd_lifter *l) {
    return call(l, averaged);
}

enum { SKIP_ZEROS = 1, HIGH_SUM = 2 };

static lw_value accumulate(lw_amd_lifter *l, lw_ir_type type, lw_value start, lw_value sum) {
    return l->clamp ? lw_amd_add_saturating(l, type, start, sum) : lw_amd_op(l, LW_ADD, start, sum);
}

/* With SKIP_ZEROS, elements where b is zero do not count. */
static lw_value differences(lw_amd_lifter *l, lw_value a, lw_value b) {
    unsigned width = l->source.bits;
    lw_value sum = lw_constant(0);
    for (unsigned at = 0; at < 32; at += width) {
        lw_value x = width == 32 ? a : lw_amd_extract(l, LW_U32, a, at, width);
        lw_value y = width == 32 ? b : lw_amd_extract(l, LW_U32, b, at, width);
        lw_value larger = lw_amd_op(l, LW_MAX, x, y);
        lw_value distance = lw_amd_op(l, LW_SUB, larger, lw_amd_op(l, LW_MIN, x, y));
        if (l->parameter & SKIP_ZEROS)
            distance = lw_ir_choose(l->ir, y, distance, lw_constant(0));
        sum = lw_amd_op(l, LW_ADD, sum, distance);
    }
    return lw_amd_op_by(l, LW_SHL, sum, l->parameter & HIGH_SUM ? 16 : 0);
}

static lw_value sum_differences(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0);
    lw_value sum = differences(l, a, lw_amd_source(l, 1));
    return accumulate(l, LW_U32, lw_amd_source(l, 2), sum);
}

/* Four sums, of the second source against the first's bytes from 0, 1, 2 and 3 on. */
static lw_value sum_differences_sliding(lw_amd_lifter *l) {
    bool halves = l->result.bits == 16;
    lw_value bytes = lw_amd_source(l, 0);
    lw_value reference = lw_amd_source(l, 1);
    lw_value starts = lw_amd_source(l, 2);
    lw_value sums[4];
    for (unsigned i = 0; i < 4; i++) {
        lw_value window = lw_word(lw_amd_op_by(l, LW_SHR, bytes, 8 * i), 0);
        lw_value start = halves ? lw_amd_extract(l, LW_U32, lw_word(starts, i / 2), i % 2 * 16, 16)
                                : lw_word(starts, i);
        sums[i] = accumulate(l, LW_U32, start, differences(l, window, reference));
        if (halves && l->clamp)
            sums[i] = lw_amd_op_by(l, LW_MIN, sums[i], UINT16_MAX);
    }
    if (!halves)
        return lw_ir_join(l->ir, sums, 4);
    lw_value low = lw_amd_pack(l, sums[0], sums[1]);
    return lw_ir_pair(l->ir, low, lw_amd_pack(l, sums[2], sums[3]));
}

/* In the `iu` forms, neg_lo says that a source is signed. */
static lw_value factor(lw_amd_lifter *l, lw_amd_role role, unsigned at) {
    lw_ir_type type = l->operands[role].neg ? l->result.type : LW_U32;
    return lw_amd_extract(l, type, lw_amd_read(l, role), at, l->parameter);
}

/* The parameter is the elements' width. */
static lw_value dot_product(lw_amd_lifter *l) {
    lw_value sum = lw_constant(0);
    for (unsigned at = 0; at < 32; at += l->parameter) {
        lw_value a = factor(l, LW_AMD_SRC0, at);
        sum = lw_ir_op3(l->ir, LW_MAD, LW_U32, a, factor(l, LW_AMD_SRC1, at), sum);
    }
    return accumulate(l, l->result.type, lw_amd_read(l, LW_AMD_SRC2), sum);
}

const lw_amd_rule lw_amd_byte_rules[] = {
    {"v_perm_b32", permute, 0},
    {"v_lerp_u8", average, 0},
    {"v_sad_u{8,16,32}", sum_differences, 0},
    {"v_sad_hi_u8", sum_differences, HIGH_SUM},
    {"v_msad_u8", sum_differences, SKIP_ZEROS},
    {"v_qsad_pk_u16_u8", sum_differences_sliding, 0},
    {"v_mqsad_{pk_u16,u32}_u8", sum_differences_sliding, SKIP_ZEROS},
    {"v_dot4_{i32_iu8,u32_u8}", dot_product, 8},
    {"v_dot8_{i32_iu4,u32_u4}", dot_product, 4},
    {0},
};

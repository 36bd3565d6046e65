/* Vector instructions that work on the bytes or nibbles within a word. */
#include "isa/amd/lift/lift.h"

static lw_value call(lw_amd_lifter *l, lw_lane_function *function, uint32_t parameter) {
    lw_value a = lw_amd_source(l, 0);
    lw_value b = lw_amd_source(l, 1);
    return lw_ir_call(l->ir, LW_U32, function, parameter, a, b, lw_amd_source(l, 2));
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
    return result.kind != LW_NOTHING ? result : call(l, permuted, 0);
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
    return call(l, averaged, 0);
}

/* The parameter of a sum is its elements' width, with any of these. */
enum {
    WIDTH = 0xff,
    SKIP_ZEROS = 0x100, /* of the second source */
    HIGH_SUM = 0x200,
    SATURATE = 0x400,
    SHORT_SUM = 0x800,
    FIRST_SIGNED = 0x1000,
    SECOND_SIGNED = 0x2000,
    SIGNED_SUM = 0x4000
};

static uint64_t differences(uint64_t a, uint64_t b, uint64_t start, uint32_t how) {
    unsigned width = how & WIDTH;
    uint64_t sum = 0;
    for (unsigned at = 0; at < 32; at += width) {
        uint32_t x = lw_bit_field(a, at, width);
        uint32_t y = lw_bit_field(b, at, width);
        if (y || !(how & SKIP_ZEROS))
            sum += x > y ? x - y : y - x;
    }
    sum = (how & HIGH_SUM ? sum << 16 : sum) + start;
    uint64_t most = how & SHORT_SUM ? UINT16_MAX : UINT32_MAX;
    return how & SATURATE ? LW_MIN(sum, most) : sum & most;
}

static lw_value sum_differences(lw_amd_lifter *l) {
    return call(l, differences, l->parameter | l->source.bits | (l->clamp ? SATURATE : 0));
}

/* Four sums, of the second source against the first's bytes from 0, 1, 2 and 3 on. */
static lw_value sum_differences_sliding(lw_amd_lifter *l) {
    bool halves = l->result.bits == 16;
    uint32_t how = l->parameter | 8 | (l->clamp ? SATURATE : 0) | (halves ? SHORT_SUM : 0);
    lw_value bytes = lw_amd_source(l, 0);
    lw_value reference = lw_amd_source(l, 1);
    lw_value starts = lw_amd_source(l, 2);
    lw_value sums[4];
    for (unsigned i = 0; i < 4; i++) {
        lw_value window = lw_word(lw_amd_op_by(l, LW_SHR, bytes, 8 * i), 0);
        lw_value start = halves ? lw_amd_extract(l, LW_U32, lw_word(starts, i / 2), i % 2 * 16, 16)
                                : lw_word(starts, i);
        sums[i] = lw_ir_call(l->ir, LW_U32, differences, how, window, reference, start);
    }
    if (!halves)
        return lw_ir_join(l->ir, sums, 4);
    lw_value low = lw_amd_pack(l, sums[0], sums[1]);
    return lw_ir_pair(l->ir, low, lw_amd_pack(l, sums[2], sums[3]));
}

static int64_t element(uint64_t word, unsigned at, unsigned width, bool is_signed) {
    return is_signed ? lw_sign_extend(word >> at, width) : lw_bit_field(word, at, width);
}

static uint64_t products(uint64_t a, uint64_t b, uint64_t start, uint32_t how) {
    unsigned width = how & WIDTH;
    int64_t sum = element(start, 0, 32, how & SIGNED_SUM);
    for (unsigned at = 0; at < 32; at += width)
        sum +=
            element(a, at, width, how & FIRST_SIGNED) * element(b, at, width, how & SECOND_SIGNED);
    if (how & SATURATE)
        sum =
            how & SIGNED_SUM ? LW_MIN(LW_MAX(sum, INT32_MIN), INT32_MAX) : LW_MIN(sum, UINT32_MAX);
    return (uint32_t)sum;
}

/* In the `iu` forms, neg_lo says that a source is signed. */
static lw_value dot_product(lw_amd_lifter *l) {
    uint32_t how = l->parameter | (l->clamp ? SATURATE : 0);
    if (l->result.type == LW_I32)
        how |= SIGNED_SUM | (l->operands[LW_AMD_SRC0].neg ? FIRST_SIGNED : 0) |
               (l->operands[LW_AMD_SRC1].neg ? SECOND_SIGNED : 0);
    lw_value a = lw_amd_read(l, LW_AMD_SRC0);
    lw_value b = lw_amd_read(l, LW_AMD_SRC1);
    return lw_ir_call(l->ir, LW_U32, products, how, a, b, lw_amd_read(l, LW_AMD_SRC2));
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

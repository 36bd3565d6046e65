/* Float dot products and matrix multiplies: their operands. float_dot.c has the arithmetic. */
#include "isa/amd/lift/float.h"
#include "isa/amd/lift/float_dot.h"

enum { MOST_WORDS = 8 };

static uint32_t float_kind(const lw_amd_lifter *l) {
    bool saturates = l->result.type == LW_F16 && lw_amd_mode_has(l, LW_AMD_MODE_FP16_OVERFLOW);
    return (l->source.type == LW_BF16 ? LW_AMD_DOT_BF16 : 0U) |
           (l->result.bits == 16 ? LW_AMD_DOT_NARROW : 0U) | (saturates ? LW_AMD_DOT_SATURATE : 0U);
}

static lw_value widened_sum(lw_amd_lifter *l, lw_value sum) {
    if (l->result.type == LW_F16)
        return lw_ir_convert(l->ir, LW_F32, LW_F16, 0, sum);
    return l->result.type == LW_BF16 ? lw_amd_op_by(l, LW_SHL, sum, 16) : sum;
}

static lw_value narrowed_sum(lw_amd_lifter *l, lw_value sum) {
    if (l->result.type == LW_F16)
        return lw_ir_convert(l->ir, LW_F16, LW_F32, 0, sum);
    return l->result.type == LW_BF16 ? lw_amd_op_by(l, LW_SHR, sum, 16) : sum;
}

/* For the sum, VOP3P's neg_hi stands for abs. */
static lw_value modified_sum(lw_amd_lifter *l, lw_value sum) {
    lw_amd_operand operand = l->operands[LW_AMD_SRC2];
    uint64_t sign = lw_float_sign_bit(LW_FORMAT_F32);
    sum = lw_amd_op_by(l, LW_AND, sum, operand.neg_hi ? ~sign : UINT64_MAX);
    return lw_amd_op_by(l, LW_XOR, sum, operand.neg ? sign : 0);
}

static lw_value factor_pair(lw_amd_lifter *l, unsigned index) {
    lw_value low = lw_amd_element(l, index, false);
    return lw_amd_pack(l, low, lw_amd_element(l, index, true));
}

static lw_value dot(lw_amd_lifter *l) {
    l->clamp = false;
    l->omod = 0;
    lw_value a = factor_pair(l, 0), b = factor_pair(l, 1);
    lw_value sum = l->opcode->family == LW_AMD_VOP3P ? modified_sum(l, lw_amd_read(l, LW_AMD_SRC2))
                                                     : widened_sum(l, lw_amd_source(l, 2));
    return narrowed_sum(l, lw_ir_call(l->ir, LW_F32, lw_amd_dot2, float_kind(l), a, b, sum));
}

static bool has_matrices(lw_amd_lifter *l) {
    if (lw_amd_is_vgpr(l->operands[LW_AMD_SRC0]) && lw_amd_is_vgpr(l->operands[LW_AMD_SRC1]) &&
        (lw_amd_is_vgpr(l->operands[LW_AMD_SRC2]) || lw_amd_is_constant(l->operands[LW_AMD_SRC2])))
        return true;
    lw_ir_stop(l->ir, LW_STOP_INVALID, "`%s` needs its matrices in vector registers",
               l->opcode->mnemonic);
    return false;
}

static unsigned sum_words(const lw_amd_lifter *l) {
    return 16 * 16 / l->target.wave_size;
}

static lw_value factor_matrix(lw_amd_lifter *l, lw_amd_role role) {
    lw_amd_operand operand = l->operands[role];
    uint32_t signs = (operand.neg ? 0x8000U : 0) | (operand.neg_hi ? 0x80000000 : 0);
    lw_value matrix = lw_amd_read(l, role), words[MOST_WORDS];
    for (unsigned i = 0; i < MOST_WORDS; i++)
        words[i] = lw_amd_op_by(l, LW_XOR, lw_word(matrix, i), signs);
    return lw_ir_join(l->ir, words, MOST_WORDS);
}

/* 16-bit sums take one half of each register, which op_sel chooses for the result too. */
static lw_value sum_matrix(lw_amd_lifter *l) {
    lw_amd_operand operand = l->operands[LW_AMD_SRC2];
    lw_value words[MOST_WORDS];
    for (unsigned i = 0; i < sum_words(l); i++) {
        lw_value word;
        if (lw_amd_is_constant(operand))
            word = lw_word(lw_amd_read(l, LW_AMD_SRC2), 0);
        else if (l->result.bits == 16)
            word =
                lw_ir_read_half(l->ir, lw_amd_register_slots(l, operand.code + i, 1), operand.high);
        else
            word = lw_word(lw_amd_read(l, LW_AMD_SRC2), i);
        words[i] = modified_sum(l, widened_sum(l, word));
    }
    return lw_ir_join(l->ir, words, sum_words(l));
}

/* Every lane takes part, whatever EXEC says. */
static lw_value write_matrix(lw_amd_lifter *l, lw_value sums) {
    lw_value registers = lw_amd_register_slots(l, l->operands[LW_AMD_DST].code, sum_words(l));
    if (registers.kind != LW_VECTOR)
        return LW_NO_VALUE;
    unsigned shift = l->operands[LW_AMD_SRC2].high ? 16 : 0;
    lw_value words[MOST_WORDS];
    for (unsigned i = 0; i < sum_words(l); i++) {
        words[i] = narrowed_sum(l, lw_word(sums, i));
        if (l->result.bits == 16)
            words[i] = lw_ir_op3(l->ir, LW_BLEND, LW_U32, lw_constant(0xffffU << shift),
                                 lw_amd_op_by(l, LW_SHL, words[i], shift), lw_word(registers, i));
    }
    lw_ir_write_all_lanes(l->ir, registers, lw_ir_join(l->ir, words, sum_words(l)));
    return LW_NO_VALUE;
}

static lw_value float_matrix_multiply(lw_amd_lifter *l) {
    if (!has_matrices(l))
        return LW_NO_VALUE;
    lw_value a = factor_matrix(l, LW_AMD_SRC0), b = factor_matrix(l, LW_AMD_SRC1);
    return write_matrix(l, lw_ir_wave_call(l->ir, sum_words(l), lw_amd_float_wmma, float_kind(l), a,
                                           b, sum_matrix(l)));
}

/* Here neg_lo says that a matrix is signed. */
static lw_value integer_matrix_multiply(lw_amd_lifter *l) {
    if (!has_matrices(l))
        return LW_NO_VALUE;
    uint32_t kind = l->parameter | (l->clamp ? LW_AMD_DOT_SATURATE : 0U) |
                    (l->operands[LW_AMD_SRC0].neg ? LW_AMD_DOT_SIGNED_A : 0U) |
                    (l->operands[LW_AMD_SRC1].neg ? LW_AMD_DOT_SIGNED_B : 0U);
    lw_value a = lw_amd_read(l, LW_AMD_SRC0), b = lw_amd_read(l, LW_AMD_SRC1);
    return write_matrix(l, lw_ir_wave_call(l->ir, sum_words(l), lw_amd_integer_wmma, kind, a, b,
                                           lw_amd_read(l, LW_AMD_SRC2)));
}

const lw_amd_rule lw_amd_float_matrix_rules[] = {
    {"v_dot2{,acc}_f32_{f16,bf16}", dot, 0},
    {"v_dot2_{f16_f16,bf16_bf16}", dot, 0},
    {"v_wmma_{f32,f16}_16x16x16_f16", float_matrix_multiply, 0},
    {"v_wmma_{f32,bf16}_16x16x16_bf16", float_matrix_multiply, 0},
    {"v_wmma_i32_16x16x16_iu8", integer_matrix_multiply, 0},
    {"v_wmma_i32_16x16x16_iu4", integer_matrix_multiply, LW_AMD_DOT_NIBBLES},
    {0},
};

/* The scalar ALU. */
#include "isa/amd/lift/arithmetic.h"

static lw_value scc(lw_amd_lifter *l) {
    return lw_amd_read_register(l, LW_AMD_SCC, 1);
}

static lw_value below(lw_amd_lifter *l, lw_value a, lw_value b) {
    return lw_ir_test(l->ir, LW_LT, LW_U32, a, b);
}

/* Passes the value on, with SCC set if it is not zero. */
static lw_value flagged(lw_amd_lifter *l, lw_value value) {
    lw_ir_type type = value.words == 2 ? LW_U64 : LW_U32;
    lw_amd_set_scc(l, lw_ir_test(l->ir, LW_NE, type, value, lw_amd_like(value, 0)));
    return value;
}

static lw_value immediate(const lw_amd_lifter *l) {
    return lw_constant((uint32_t)lw_sign_extend(lw_amd_field(l, LW_AMD_IMMEDIATE), 16));
}

static lw_value second_source(lw_amd_lifter *l) {
    return l->opcode->family == LW_AMD_SOPK ? immediate(l) : lw_amd_source(l, 1);
}

static lw_value move_immediate(lw_amd_lifter *l) {
    return immediate(l);
}

static lw_value conditional_move(lw_amd_lifter *l) {
    lw_value value = l->opcode->family == LW_AMD_SOPK ? immediate(l) : lw_amd_source(l, 0);
    return lw_ir_choose(l->ir, scc(l), value, lw_amd_read(l, LW_AMD_DST));
}

static lw_value conditional_select(lw_amd_lifter *l) {
    lw_value yes = lw_amd_source(l, 0);
    return lw_ir_choose(l->ir, scc(l), yes, lw_amd_source(l, 1));
}

/* The parameter says whether SCC is carried in. */
static lw_value add_unsigned(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0);
    lw_value b = lw_amd_source(l, 1);
    lw_value sum = lw_amd_op(l, LW_ADD, a, b);
    /* Comparing with the operand that survives lets the sum go straight to its register. */
    bool in_place = l->operands[LW_AMD_DST].code == l->operands[LW_AMD_SRC0].code;
    lw_value carry = below(l, sum, in_place ? b : a);
    if (l->parameter) {
        lw_value total = lw_amd_op(l, LW_ADD, sum, scc(l));
        carry = lw_amd_op(l, LW_OR, carry, below(l, total, scc(l)));
        sum = total;
    }
    lw_amd_set_scc(l, carry);
    return sum;
}

static lw_value subtract_unsigned(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0);
    lw_value b = lw_amd_source(l, 1);
    lw_value borrow = below(l, a, b);
    lw_value difference = lw_amd_op(l, LW_SUB, a, b);
    if (l->parameter) {
        borrow = lw_amd_op(l, LW_OR, borrow, below(l, difference, scc(l)));
        difference = lw_amd_op(l, LW_SUB, difference, scc(l));
    }
    lw_amd_set_scc(l, borrow);
    return difference;
}

/* SCC is the overflow: the result lies on the wrong side of a for b's sign. */
static lw_value add_or_subtract_signed(lw_amd_lifter *l) {
    lw_opcode opcode = l->parameter;
    lw_value a = lw_amd_source(l, 0);
    lw_value b = second_source(l);
    if (b.kind == LW_CONSTANT) {
        int64_t step = lw_sign_extend(b.constant, 32) * (opcode == LW_ADD ? 1 : -1);
        lw_value bound = lw_constant((uint32_t)((step < 0 ? INT32_MIN : INT32_MAX) - step));
        lw_amd_set_scc(l, lw_ir_test(l->ir, step < 0 ? LW_LT : LW_GT, LW_I32, a, bound));
        return lw_amd_op(l, opcode, a, b);
    }
    lw_value value = lw_amd_op(l, opcode, a, b);
    lw_value against = lw_ir_test(l->ir, opcode == LW_ADD ? LW_LT : LW_GT, LW_I32, value, a);
    lw_amd_set_scc(l, lw_amd_op(l, LW_XOR, against, lw_amd_op_by(l, LW_SHR, b, 31)));
    return value;
}

static lw_value shift_and_add(lw_amd_lifter *l) {
    lw_value addend = lw_ir_convert(l->ir, LW_U64, LW_U32, 0, lw_amd_source(l, 1));
    lw_value sum = lw_ir_op3(l->ir, LW_MAD_WIDE, LW_U32, lw_amd_source(l, 0),
                             lw_constant(1U << l->parameter), addend);
    flagged(l, lw_word(sum, 1));
    return lw_word(sum, 0);
}

static lw_value multiply(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0);
    return lw_amd_op(l, LW_MUL, a, second_source(l));
}

static lw_value absolute(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0);
    if (l->operands[LW_AMD_SRC1].count)
        a = lw_amd_op(l, LW_SUB, a, lw_amd_source(l, 1));
    return flagged(l, lw_ir_op2(l->ir, LW_MAX, LW_I32, a, lw_amd_op(l, LW_SUB, lw_constant(0), a)));
}

/* SCC says that the first source was taken. */
static lw_value extreme(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0);
    lw_condition first = l->parameter == LW_MIN ? LW_LT : LW_GE;
    lw_amd_set_scc(l, lw_ir_test(l->ir, first, l->source.type, a, lw_amd_source(l, 1)));
    return lw_amd_binary(l);
}

static lw_value shift(lw_amd_lifter *l) {
    return flagged(l, lw_amd_binary(l));
}

static lw_value bitwise(lw_amd_lifter *l) {
    return flagged(l, lw_amd_bitwise(l));
}

static lw_value invert(lw_amd_lifter *l) {
    return flagged(l, lw_amd_invert(l));
}

static lw_value count_bits(lw_amd_lifter *l) {
    lw_value counted = l->parameter ? lw_amd_source(l, 0) : lw_amd_invert(l);
    return flagged(l, lw_ir_op1(l->ir, LW_COUNT_ONES, l->source.type, counted));
}

/* Unlike the vector unit's, this field may be as wide as its source, or wider. */
static uint64_t field_of(uint64_t value, uint64_t place, uint64_t unused, uint32_t type) {
    (void)unused;
    unsigned bits = 32 * lw_type_words(type);
    unsigned first = (unsigned)place & (bits - 1);
    unsigned count = LW_MIN(lw_bit_field(place, 16, 7), bits - first);
    uint64_t field = value >> first & lw_low_bits(count);
    bool extends = count && (type == LW_I32 || type == LW_I64);
    return (extends ? (uint64_t)lw_sign_extend(field, count) : field) & lw_low_bits(bits);
}

static lw_value extract_field(lw_amd_lifter *l) {
    lw_ir_type type = l->source.type;
    lw_value a = lw_amd_source(l, 0);
    lw_value place = lw_amd_source(l, 1);
    unsigned count = lw_bit_field(place.constant, 16, 7);
    if (a.words == 1 && place.kind == LW_CONSTANT && count < 32)
        return flagged(l, lw_amd_extract(l, type, a, lw_bit_field(place.constant, 0, 5), count));
    return flagged(l, lw_ir_call(l->ir, type, field_of, type, a, place, LW_NO_VALUE));
}

static lw_value set_bit(lw_amd_lifter *l) {
    lw_value old = lw_amd_read(l, LW_AMD_DST);
    lw_value bit = lw_amd_op(l, LW_SHL, lw_amd_like(old, 1), lw_amd_source(l, 0));
    return lw_amd_op(l, l->parameter, old, bit);
}

static lw_value test_bit(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0);
    lw_value shifted = lw_word(lw_amd_op(l, LW_SHR, a, lw_amd_source(l, 1)), 0);
    lw_value one = lw_constant(1);
    lw_amd_set_scc(l, l->parameter ? lw_amd_op(l, LW_AND, one, shifted)
                                   : lw_amd_op(l, LW_AND_NOT, one, shifted));
    return LW_NO_VALUE;
}

/* Each group of `from` bits that has a one becomes `to` ones. */
#define REGROUP(from, to) ((from) << 8 | (to))

static uint64_t regrouped(uint64_t value, uint64_t b, uint64_t c, uint32_t sizes) {
    (void)b, (void)c;
    unsigned from = sizes >> 8;
    unsigned to = sizes & 0xff;
    uint64_t result = 0;
    for (unsigned in = 0, out = 0; in < 64 && out < 64; in += from, out += to)
        if (lw_bit_field(value, in, from))
            result |= lw_low_bits(to) << out;
    return result;
}

static lw_value regroup(lw_amd_lifter *l) {
    return lw_ir_call(l->ir, l->result.type, regrouped, l->parameter, lw_amd_source(l, 0),
                      LW_NO_VALUE, LW_NO_VALUE);
}

static lw_value regroup_quads(lw_amd_lifter *l) {
    return flagged(l, regroup(l));
}

/* Bits 0 and 1 of the parameter pick the high half of each source. */
static lw_value pack(lw_amd_lifter *l) {
    lw_value low = lw_amd_op_by(l, LW_SHR, lw_amd_read(l, LW_AMD_SRC0), l->parameter & 1 ? 16 : 0);
    lw_value high = lw_amd_op_by(l, LW_SHR, lw_amd_read(l, LW_AMD_SRC1), l->parameter & 2 ? 16 : 0);
    return lw_amd_pack(l, low, high);
}

static lw_value old_exec(lw_amd_lifter *l) {
    return lw_amd_read_register(l, LW_AMD_EXEC_LO, l->source.bits / 32);
}

static lw_value write_exec(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0);
    lw_value exec = flagged(l, lw_amd_logic(l, a, old_exec(l)));
    lw_ir_write(l->ir, lw_scalar(LW_SLOT_EXEC, exec.words), exec);
    return exec;
}

static lw_value save_exec(lw_amd_lifter *l) {
    write_exec(l);
    return old_exec(l);
}

const lw_amd_rule lw_amd_scalar_rules[] = {
    {"s_mov_b{32,64}", lw_amd_move, 0},
    {"s_movk_i32", move_immediate, 0},
    {"s_cmov{_b32,_b64,k_i32}", conditional_move, 0},
    {"s_cselect_b{32,64}", conditional_select, 0},

    {"s_add_u32", add_unsigned, false},
    {"s_addc_u32", add_unsigned, true},
    {"s_sub_u32", subtract_unsigned, false},
    {"s_subb_u32", subtract_unsigned, true},
    {"s_add{,k}_i32", add_or_subtract_signed, LW_ADD},
    {"s_sub_i32", add_or_subtract_signed, LW_SUB},
    {"s_lshl1_add_u32", shift_and_add, 1},
    {"s_lshl2_add_u32", shift_and_add, 2},
    {"s_lshl3_add_u32", shift_and_add, 3},
    {"s_lshl4_add_u32", shift_and_add, 4},
    {"s_mul{,k}_i32", multiply, 0},
    {"s_mul_hi_{i,u}32", lw_amd_binary, LW_MUL_HIGH},
    {"s_abs{,diff}_i32", absolute, 0},
    {"s_min_{i,u}32", extreme, LW_MIN},
    {"s_max_{i,u}32", extreme, LW_MAX},

    {"s_lshl_b{32,64}", shift, LW_SHL},
    {"s_{lshr_b,ashr_i}{32,64}", shift, LW_SHR},
    {"s_not_b{32,64}", invert, 0},
    {"s_and_b{32,64}", bitwise, LW_AND},
    {"s_or_b{32,64}", bitwise, LW_OR},
    {"s_xor_b{32,64}", bitwise, LW_XOR},
    {"s_nand_b{32,64}", bitwise, LW_AND | LW_AMD_NOT_RESULT},
    {"s_nor_b{32,64}", bitwise, LW_OR | LW_AMD_NOT_RESULT},
    {"s_xnor_b{32,64}", bitwise, LW_XOR | LW_AMD_NOT_RESULT},
    {"s_and_not1_b{32,64}", bitwise, LW_AND | LW_AMD_NOT_SECOND},
    {"s_or_not1_b{32,64}", bitwise, LW_OR | LW_AMD_NOT_SECOND},

    {"s_and_saveexec_b{32,64}", save_exec, LW_AND},
    {"s_or_saveexec_b{32,64}", save_exec, LW_OR},
    {"s_xor_saveexec_b{32,64}", save_exec, LW_XOR},
    {"s_nand_saveexec_b{32,64}", save_exec, LW_AND | LW_AMD_NOT_RESULT},
    {"s_nor_saveexec_b{32,64}", save_exec, LW_OR | LW_AMD_NOT_RESULT},
    {"s_xnor_saveexec_b{32,64}", save_exec, LW_XOR | LW_AMD_NOT_RESULT},
    {"s_and_not0_saveexec_b{32,64}", save_exec, LW_AND | LW_AMD_NOT_FIRST},
    {"s_and_not1_saveexec_b{32,64}", save_exec, LW_AND | LW_AMD_NOT_SECOND},
    {"s_or_not0_saveexec_b{32,64}", save_exec, LW_OR | LW_AMD_NOT_FIRST},
    {"s_or_not1_saveexec_b{32,64}", save_exec, LW_OR | LW_AMD_NOT_SECOND},
    {"s_and_not0_wrexec_b{32,64}", write_exec, LW_AND | LW_AMD_NOT_FIRST},
    {"s_and_not1_wrexec_b{32,64}", write_exec, LW_AND | LW_AMD_NOT_SECOND},

    {"s_bfe_{i,u}{32,64}", extract_field, 0},
    {"s_bfm_b{32,64}", lw_amd_field_mask, 0},
    {"s_sext_i32_i{8,16}", lw_amd_extend, 0},
    {"s_brev_b{32,64}", lw_amd_unary, LW_REVERSE},
    {"s_ctz_i32_b{32,64}", lw_amd_unary, LW_TRAILING_ZEROS},
    {"s_clz_i32_u{32,64}", lw_amd_unary, LW_LEADING_ZEROS},
    {"s_cls_i32{,_i64}", lw_amd_sign_bits, 0},
    {"s_bcnt0_i32_b{32,64}", count_bits, 0},
    {"s_bcnt1_i32_b{32,64}", count_bits, 1},
    {"s_bitset0_b{32,64}", set_bit, LW_AND_NOT},
    {"s_bitset1_b{32,64}", set_bit, LW_OR},
    {"s_bitcmp0_b{32,64}", test_bit, 0},
    {"s_bitcmp1_b{32,64}", test_bit, 1},
    {"s_bitreplicate_b64_b32", regroup, REGROUP(1, 2)},
    {"s_quadmask_b{32,64}", regroup_quads, REGROUP(4, 1)},
    {"s_wqm_b{32,64}", regroup_quads, REGROUP(4, 4)},
    {"s_pack_ll_b32_b16", pack, 0},
    {"s_pack_hl_b32_b16", pack, 1},
    {"s_pack_lh_b32_b16", pack, 2},
    {"s_pack_hh_b32_b16", pack, 3},
    {0},
};

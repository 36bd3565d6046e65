/* The vector unit's integer arithmetic, of every width, plain or packed. */
#include "isa/amd/lift/arithmetic.h"

/* With an opcode in a rule's parameter: the sources come in the other order. */
enum { REVERSED = 0x100 };

#define THEN(first, second) ((first) | (second) << 8)

static bool is_signed(lw_amd_number number) {
    return number.type == LW_I32 || number.type == LW_I64;
}

static lw_value operand(lw_amd_lifter *l, unsigned index) {
    if (l->parameter & REVERSED)
        index ^= 1;
    /* Low bits do not depend on how the operands extend, unless the result saturates. */
    bool wraps = !l->clamp && l->result.bits == l->source.bits;
    return wraps ? lw_amd_source(l, index) : lw_amd_integer(l, index);
}

/* Brings a word, signed as the name's last type is, into the range of its first. */
static lw_value narrowed(lw_amd_lifter *l, lw_value value) {
    uint32_t most = (uint32_t)lw_low_bits(l->result.bits - is_signed(l->result));
    return lw_amd_between(l, l->source.type, value, lw_constant(is_signed(l->result) ? ~most : 0),
                          lw_constant(most));
}

static lw_value saturated_product(lw_amd_lifter *l, lw_value a, lw_value b, lw_value c) {
    lw_ir_type wide = is_signed(l->result) ? LW_I64 : LW_U64;
    lw_value addend = c.words ? lw_ir_convert(l->ir, wide, l->result.type, 0, c) : lw_constant64(0);
    lw_value exact = lw_ir_op3(l->ir, LW_MAD_WIDE, l->result.type, a, b, addend);
    uint64_t most = wide == LW_I64 ? INT32_MAX : UINT32_MAX;
    return lw_word(lw_amd_between(l, wide, exact, lw_constant64(wide == LW_I64 ? ~most : 0),
                                  lw_constant64(most)),
                   0);
}

static lw_value arithmetic(lw_amd_lifter *l) {
    lw_opcode opcode = l->parameter & 0xff;
    lw_ir_type type = l->result.type;
    lw_value a = operand(l, 0);
    lw_value b = operand(l, 1);
    lw_value c = LW_NO_VALUE;
    if (opcode == LW_MAD)
        c = l->result.bits < 32 ? operand(l, 2) : lw_amd_source(l, 2);
    if (!l->clamp)
        return lw_ir_op3(l->ir, opcode, LW_U32, a, b, c);
    if (opcode == LW_SUB && (type == LW_U32 || l->result.bits == 32))
        return lw_amd_subtract_saturating(l, type, a, b);
    if (l->result.bits < 32)
        return narrowed(l, lw_ir_op3(l->ir, opcode, LW_U32, a, b, c));
    return opcode == LW_ADD ? lw_amd_add_saturating(l, type, a, b) : saturated_product(l, a, b, c);
}

static lw_value with_carry(lw_amd_lifter *l) {
    bool adds = (l->parameter & 0xff) == LW_ADD;
    lw_value a = operand(l, 0);
    lw_value b = operand(l, 1);
    lw_value in = l->operands[LW_AMD_SRC2].count ? lw_amd_source(l, 2) : lw_amd_mask(l, 0);
    lw_value out = lw_ir_op3(l->ir, adds ? LW_CARRY_OUT : LW_BORROW_OUT, LW_U32, a, b, in);
    lw_value value = lw_ir_op3(l->ir, adds ? LW_ADD_CARRY : LW_SUB_BORROW, LW_U32, a, b, in);
    lw_amd_write(l, LW_AMD_CARRY, out);
    return l->clamp ? lw_ir_select(l->ir, out, lw_constant(adds ? UINT32_MAX : 0), value) : value;
}

/* The carry is bit 64 of the exact result: for signed operands, its sign. */
static lw_value multiply_add_wide(lw_amd_lifter *l) {
    lw_ir_type type = l->source.type;
    lw_value a = lw_amd_source(l, 0);
    lw_value b = lw_amd_source(l, 1);
    lw_value c = lw_amd_source(l, 2);
    lw_value sum = lw_ir_op3(l->ir, LW_MAD_WIDE, type, a, b, c);
    if (type == LW_U32) {
        lw_value carry = lw_ir_ballot(l->ir, LW_LT, LW_U64, sum, c);
        lw_amd_write(l, LW_AMD_CARRY, carry);
        return l->clamp ? lw_ir_select(l->ir, carry, lw_constant64(UINT64_MAX), sum) : sum;
    }
    lw_value product = lw_amd_op(l, LW_SUB, sum, c);
    lw_value negated = lw_amd_op(l, LW_SUB, lw_constant64(0), product);
    lw_value negative = lw_ir_ballot(l->ir, LW_LT, LW_I64, c, negated);
    lw_amd_write(l, LW_AMD_CARRY, negative);
    if (!l->clamp)
        return sum;
    lw_value looks_negative = lw_ir_ballot(l->ir, LW_LT, LW_I64, sum, lw_constant64(0));
    lw_value limit =
        lw_ir_select(l->ir, negative, lw_constant64((uint64_t)INT64_MIN), lw_constant64(INT64_MAX));
    return lw_ir_select(l->ir, lw_amd_op(l, LW_XOR, negative, looks_negative), limit, sum);
}

static lw_value shift(lw_amd_lifter *l) {
    lw_value count = lw_amd_source(l, 0);
    if (l->source.bits == 16)
        count = lw_amd_op_by(l, LW_AND, count, 15);
    return lw_ir_op2(l->ir, l->parameter, l->source.type, lw_amd_integer(l, 1), count);
}

static lw_value two_steps(lw_amd_lifter *l) {
    lw_opcode first = l->parameter & 0xff;
    lw_opcode second = l->parameter >> 8;
    lw_ir_type type = l->source.type;
    lw_value a = lw_amd_integer(l, 0);
    lw_value b = lw_amd_integer(l, 1);
    lw_value c = lw_amd_integer(l, 2);
    if (first == LW_SHL && second == LW_ADD && b.kind == LW_CONSTANT)
        return lw_ir_op3(l->ir, LW_MAD, type, a, lw_constant(1U << (b.constant & 31)), c);
    return lw_ir_op2(l->ir, second, type, lw_ir_op2(l->ir, first, type, a, b), c);
}

static lw_value ternary(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0);
    lw_value b = lw_amd_source(l, 1);
    return lw_ir_op3(l->ir, l->parameter, l->source.type, a, b, lw_amd_source(l, 2));
}

static lw_value align_bytes(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0);
    lw_value b = lw_amd_source(l, 1);
    return lw_ir_op3(l->ir, LW_FUNNEL, LW_U32, a, b,
                     lw_amd_op_by(l, LW_SHL, lw_amd_source(l, 2), 3));
}

static lw_value median(lw_amd_lifter *l) {
    lw_ir_type type = l->source.type;
    lw_value a = lw_amd_integer(l, 0);
    lw_value b = lw_amd_integer(l, 1);
    lw_value low = lw_ir_op2(l->ir, LW_MIN, type, a, b);
    lw_value high = lw_ir_op2(l->ir, LW_MAX, type, a, b);
    return lw_amd_between(l, type, lw_amd_integer(l, 2), low, high);
}

static lw_value count_ones(lw_amd_lifter *l) {
    lw_value count = lw_ir_op1(l->ir, LW_COUNT_ONES, LW_U32, lw_amd_source(l, 0));
    return lw_amd_op(l, LW_ADD, count, lw_amd_source(l, 1));
}

static lw_value select_by_mask(lw_amd_lifter *l) {
    lw_value no = lw_amd_source(l, 0);
    lw_value yes = lw_amd_source(l, 1);
    return lw_ir_select(l->ir, lw_amd_source(l, 2), yes, no);
}

static lw_value narrow_words(lw_amd_lifter *l) {
    lw_value low = narrowed(l, lw_amd_source(l, 0));
    return lw_amd_pack(l, low, narrowed(l, lw_amd_source(l, 1)));
}

static lw_value narrow_halves(lw_amd_lifter *l) {
    lw_value both = lw_amd_source_as(l, 0, LW_AMD_B32);
    lw_value low = narrowed(l, lw_amd_extract(l, LW_I32, both, 0, 16));
    lw_value high = narrowed(l, lw_amd_extract(l, LW_I32, both, 16, 16));
    return lw_amd_op(l, LW_OR, low, lw_amd_op_by(l, LW_SHL, high, 8));
}

const lw_amd_rule lw_amd_integer_rules[] = {
    {"v_mov_b{16,32}", lw_amd_move, 0},
    {"v_cndmask_b{16,32}", select_by_mask, 0},

    {"v_{add_nc,pk_add}_{i,u}{16,32}", arithmetic, LW_ADD},
    {"v_{sub_nc,pk_sub}_{i,u}{16,32}", arithmetic, LW_SUB},
    {"v_subrev_nc_u32", arithmetic, LW_SUB | REVERSED},
    {"v_{,pk_}mul_{lo_u16,lo_u32,i32_i24,u32_u24}", arithmetic, LW_MUL},
    {"v_{,pk_}mad_{i,u}16", arithmetic, LW_MAD},
    {"v_mad_{i32_i,u32_u}{16,24}", arithmetic, LW_MAD},
    {"v_mul_hi_{i32,u32,i32_i24,u32_u24}", lw_amd_binary, LW_MUL_HIGH},
    {"v_mad_{i64_i32,u64_u32}", multiply_add_wide, 0},
    {"v_add_co{,_ci}_u32", with_carry, LW_ADD},
    {"v_sub_co{,_ci}_u32", with_carry, LW_SUB},
    {"v_subrev_co{,_ci}_u32", with_carry, LW_SUB | REVERSED},

    {"v_{,pk_}min_{i,u}{16,32}", lw_amd_binary, LW_MIN},
    {"v_{,pk_}max_{i,u}{16,32}", lw_amd_binary, LW_MAX},
    {"v_min3_{i,u}{16,32}", two_steps, THEN(LW_MIN, LW_MIN)},
    {"v_max3_{i,u}{16,32}", two_steps, THEN(LW_MAX, LW_MAX)},
    {"v_minmax_{i,u}32", two_steps, THEN(LW_MIN, LW_MAX)},
    {"v_maxmin_{i,u}32", two_steps, THEN(LW_MAX, LW_MIN)},
    {"v_med3_{i,u}{16,32}", median, 0},

    {"v_{,pk_}lshlrev_b{16,32,64}", shift, LW_SHL},
    {"v_{,pk_}{lshrrev_b,ashrrev_i}{16,32,64}", shift, LW_SHR},
    {"v_not_b{16,32}", lw_amd_invert, 0},
    {"v_and_b{16,32}", lw_amd_bitwise, LW_AND},
    {"v_or_b{16,32}", lw_amd_bitwise, LW_OR},
    {"v_xor_b{16,32}", lw_amd_bitwise, LW_XOR},
    {"v_xnor_b32", lw_amd_bitwise, LW_XOR | LW_AMD_NOT_RESULT},

    {"v_add3_u32", two_steps, THEN(LW_ADD, LW_ADD)},
    {"v_or3_b32", two_steps, THEN(LW_OR, LW_OR)},
    {"v_xor3_b32", two_steps, THEN(LW_XOR, LW_XOR)},
    {"v_xad_u32", two_steps, THEN(LW_XOR, LW_ADD)},
    {"v_and_or_b32", two_steps, THEN(LW_AND, LW_OR)},
    {"v_lshl_or_b32", two_steps, THEN(LW_SHL, LW_OR)},
    {"v_lshl_add_u32", two_steps, THEN(LW_SHL, LW_ADD)},
    {"v_add_lshl_u32", two_steps, THEN(LW_ADD, LW_SHL)},

    {"v_bfe_{i,u}32", ternary, LW_EXTRACT},
    {"v_bfi_b32", ternary, LW_BLEND},
    {"v_bfm_b32", lw_amd_field_mask, 0},
    {"v_alignbit_b32", ternary, LW_FUNNEL},
    {"v_alignbyte_b32", align_bytes, 0},
    {"v_bfrev_b32", lw_amd_unary, LW_REVERSE},
    {"v_clz_i32_u32", lw_amd_unary, LW_LEADING_ZEROS},
    {"v_ctz_i32_b32", lw_amd_unary, LW_TRAILING_ZEROS},
    {"v_cls_i32", lw_amd_sign_bits, 0},
    {"v_bcnt_u32_b32", count_ones, 0},

    {"v_cvt_{i32_i16,u32_u16}", lw_amd_extend, 0},
    {"v_cvt_pk_{i16_i32,u16_u32}", narrow_words, 0},
    {"v_sat_pk_u8_i16", narrow_halves, 0},
    {0},
};

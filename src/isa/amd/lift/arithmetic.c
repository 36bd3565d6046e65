#include "isa/amd/lift/arithmetic.h"

lw_value lw_amd_logic(lw_amd_lifter *l, lw_value a, lw_value b) {
    lw_opcode opcode = l->parameter & 0xff;
    if (opcode == LW_AND && (l->parameter & LW_AMD_NOT_FIRST))
        return lw_amd_op(l, LW_AND_NOT, b, a);
    if (opcode == LW_AND && (l->parameter & LW_AMD_NOT_SECOND))
        return lw_amd_op(l, LW_AND_NOT, a, b);
    if (l->parameter & LW_AMD_NOT_FIRST)
        a = lw_amd_not(l, a);
    if (l->parameter & LW_AMD_NOT_SECOND)
        b = lw_amd_not(l, b);
    lw_value value = lw_amd_op(l, opcode, a, b);
    return l->parameter & LW_AMD_NOT_RESULT ? lw_amd_not(l, value) : value;
}

lw_value lw_amd_between(lw_amd_lifter *l, lw_ir_type type, lw_value a, lw_value least,
                        lw_value most) {
    return lw_ir_op2(l->ir, LW_MAX, type, lw_ir_op2(l->ir, LW_MIN, type, a, most), least);
}

/* First cuts b down to what a has room for. */
lw_value lw_amd_add_saturating(lw_amd_lifter *l, lw_ir_type type, lw_value a, lw_value b) {
    if (type == LW_U32)
        return lw_amd_op(l, LW_ADD, a, lw_amd_op(l, LW_MIN, b, lw_amd_not(l, a)));
    lw_value zero = lw_constant(0);
    lw_value least =
        lw_amd_op(l, LW_SUB, lw_constant(1U << 31), lw_ir_op2(l->ir, LW_MIN, type, a, zero));
    lw_value most =
        lw_amd_op(l, LW_SUB, lw_constant(INT32_MAX), lw_ir_op2(l->ir, LW_MAX, type, a, zero));
    return lw_amd_op(l, LW_ADD, a, lw_amd_between(l, type, b, least, most));
}

lw_value lw_amd_subtract_saturating(lw_amd_lifter *l, lw_ir_type type, lw_value a, lw_value b) {
    if (type == LW_U32)
        return lw_amd_op(l, LW_SUB, a, lw_amd_op(l, LW_MIN, b, a));
    return lw_amd_not(l, lw_amd_add_saturating(l, type, lw_amd_not(l, a), b));
}

lw_value lw_amd_move(lw_amd_lifter *l) {
    return lw_amd_source(l, 0);
}

lw_value lw_amd_invert(lw_amd_lifter *l) {
    return lw_amd_not(l, lw_amd_source(l, 0));
}

lw_value lw_amd_bitwise(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0);
    return lw_amd_logic(l, a, lw_amd_source(l, 1));
}

lw_value lw_amd_field_mask(lw_amd_lifter *l) {
    lw_value ones = l->result.bits == 64 ? lw_constant64(UINT64_MAX) : lw_constant(UINT32_MAX);
    lw_value field = lw_amd_not(l, lw_amd_op(l, LW_SHL, ones, lw_amd_source(l, 0)));
    return lw_amd_op(l, LW_SHL, field, lw_amd_source(l, 1));
}

lw_value lw_amd_sign_bits(lw_amd_lifter *l) {
    lw_ir_type type = l->source.type;
    lw_value a = lw_amd_source(l, 0);
    lw_value sign = lw_ir_op2(l->ir, LW_SHR, type, a, lw_constant(l->source.bits - 1));
    return lw_ir_op1(l->ir, LW_LEADING_ZEROS, type, lw_amd_op(l, LW_XOR, a, sign));
}

lw_value lw_amd_unary(lw_amd_lifter *l) {
    return lw_ir_op1(l->ir, l->parameter, l->source.type, lw_amd_source(l, 0));
}

lw_value lw_amd_binary(lw_amd_lifter *l) {
    lw_value a = lw_amd_integer(l, 0);
    return lw_ir_op2(l->ir, l->parameter, l->source.type, a, lw_amd_integer(l, 1));
}

lw_value lw_amd_extend(lw_amd_lifter *l) {
    return lw_amd_integer(l, 0);
}

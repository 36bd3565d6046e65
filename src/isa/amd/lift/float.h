/* What the meanings of float instructions share. */
#ifndef LW_ISA_AMD_LIFT_FLOAT_H
#define LW_ISA_AMD_LIFT_FLOAT_H

#include "isa/amd/lift/lift.h"

/* Emits an operation that rounds, honouring MODE's FP16_OVFL. */
lw_value lw_amd_rounded(lw_amd_lifter *l, const lw_op *op);
lw_value lw_amd_flush(lw_amd_lifter *l, lw_ir_type type, lw_value a);

/* The rest work in the name's last type. */

static inline lw_float_format lw_amd_format(const lw_amd_lifter *l) {
    return lw_type_format(l->source.type);
}

/* As MODE says. */
lw_value lw_amd_float(lw_amd_lifter *l, lw_opcode opcode, lw_value a, lw_value b, lw_value c);
/* One word: whether the floats meet the condition, once flushed as MODE says. */
lw_value lw_amd_float_test(lw_amd_lifter *l, lw_condition condition, lw_value a, lw_value b);
/* Makes a NaN of up to 32 bits quiet, in IEEE mode. */
lw_value lw_amd_quiet(lw_amd_lifter *l, lw_value a);

static inline lw_value lw_amd_exponent_field(lw_amd_lifter *l, lw_value a) {
    lw_float_format format = lw_amd_format(l);
    return lw_amd_extract(l, LW_U32, lw_word(a, a.words - 1U), format.fraction_bits % 32U,
                          format.exponent_bits);
}

static inline lw_value lw_amd_magnitude(lw_amd_lifter *l, lw_value a) {
    return lw_amd_op_by(l, LW_AND, a, lw_float_sign_bit(lw_amd_format(l)) - 1);
}

static inline lw_value lw_amd_power_of_two(const lw_amd_lifter *l, int exponent) {
    uint64_t bits = lw_float_power_of_two(lw_amd_format(l), exponent);
    return l->source.type == LW_F64 ? lw_constant64(bits) : lw_constant((uint32_t)bits);
}

static inline lw_value lw_amd_is_nan(lw_amd_lifter *l, lw_value a) {
    return lw_ir_test(l->ir, LW_UNORDERED, l->source.type, a, a);
}

/* One word: whether a's bits, as an unsigned number, meet the condition. */
static inline lw_value lw_amd_bits_test(lw_amd_lifter *l, lw_condition condition, lw_value a,
                                        uint64_t b) {
    return lw_ir_test(l->ir, condition, a.words == 2 ? LW_U64 : LW_U32, a, lw_amd_like(a, b));
}

#endif

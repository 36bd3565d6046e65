/* The steps of a division: scale the operands out of harm's way, refine the quotient and scale it
 * back, then settle the special cases. These follow what cards are reported to do, where the manual
 * differs: by the manual's rules, compilers' divisions would be wrong. */
#include "isa/amd/lift/float.h"

#include <math.h>

#include "base/float_exact.h"

static int scale_step(lw_ir_type type) {
    return type == LW_F64 ? 128 : 64;
}

/* Source 0 is a copy of the denominator (source 1) or of the numerator (source 2). */
static lw_value scale_operand(lw_amd_lifter *l) {
    lw_builder *ir = l->ir;
    lw_float_format format = lw_amd_format(l);
    uint32_t far_apart = l->source.type == LW_F64 ? 768 : 96;
    lw_value up = lw_amd_power_of_two(l, scale_step(l->source.type));
    lw_value down = lw_amd_power_of_two(l, -scale_step(l->source.type));
    lw_value one = lw_amd_power_of_two(l, 0);
    lw_value a = lw_amd_source(l, 0), d = lw_amd_source(l, 1), n = lw_amd_source(l, 2);
    lw_value d_field = lw_amd_exponent_field(l, d), n_field = lw_amd_exponent_field(l, n);
    lw_value huge = lw_amd_bits_test(l, LW_GE, d_field, 2 * (uint32_t)lw_float_bias(format) - 1);

    /* With a moderate quotient both move together, away from the ends of the range. */
    lw_value tiny = lw_amd_bits_test(l, LW_LE, n_field, format.fraction_bits + 1U);
    lw_value together = lw_ir_choose(ir, d_field, lw_ir_choose(ir, tiny, up, one), up);
    together = lw_ir_choose(ir, huge, down, together);

    /* Otherwise one moves toward the other, and v_div_fmas makes up for it. */
    lw_value gap = lw_amd_op_by(l, LW_ADD, lw_amd_op(l, LW_SUB, n_field, d_field), far_apart - 1);
    lw_value far = lw_ir_ballot(ir, LW_GE, LW_U32, gap, lw_constant(2 * far_apart - 1));
    lw_value d_moves = lw_amd_op(l, LW_OR, huge, lw_ir_test(ir, LW_GT, LW_U32, n_field, d_field));
    lw_value is_d = lw_ir_test(ir, LW_EQ, a.words == 2 ? LW_U64 : LW_U32, a, d);
    lw_value alone = lw_ir_choose(ir, lw_amd_op(l, LW_XOR, d_moves, is_d), one,
                                  lw_ir_choose(ir, huge, down, up));
    lw_amd_write(l, LW_AMD_CARRY, far);

    lw_value scaled =
        lw_amd_float(l, LW_MUL, a, lw_ir_select(ir, far, alone, together), LW_NO_VALUE);
    lw_value zero = lw_amd_float_test(l, LW_EQ, d, lw_amd_like(d, 0));
    zero = lw_amd_op(l, LW_OR, zero, lw_amd_float_test(l, LW_EQ, n, lw_amd_like(n, 0)));
    uint64_t nan =
        lw_float_sign_bit(format) | lw_float_infinity(format) | lw_float_quiet_bit(format);
    return lw_ir_choose(ir, zero, lw_amd_like(a, nan), scaled);
}

/* Gives a NaN unless every operand is finite. */
static uint64_t scaled_fma_f64(uint64_t a, uint64_t b, uint64_t c, uint32_t mode) {
    double x = lw_f64_from_bits(a), y = lw_f64_from_bits(b), z = lw_f64_from_bits(c);
    if (!isfinite(z) || !isfinite(x) || !isfinite(y))
        return UINT64_MAX;
    lw_float_parts parts = lw_exact_fma(x, y, z, mode & LW_ROUNDING);
    parts.exponent += fabs(z) >= 2 ? scale_step(LW_F64) : -scale_step(LW_F64);
    uint64_t result = lw_float_round(LW_FORMAT_F64, mode & LW_ROUNDING, parts);
    return mode & LW_FLUSH_RESULT ? lw_float_flush(LW_FORMAT_F64, result) : result;
}

/* Scaling a rounded sum would round a subnormal twice, so those come from a double. */
static lw_value scaled_fma_f32(lw_amd_lifter *l, unsigned mode, const lw_value x[3], lw_value sum) {
    lw_builder *ir = l->ir;
    int step = scale_step(LW_F32);
    lw_value wide[3];
    for (int i = 0; i < 3; i++)
        wide[i] = lw_ir_convert(ir, LW_F64, LW_F32, 0, x[i]);
    lw_value small = lw_ir_float(ir, LW_MAD, LW_F64, mode & LW_ROUNDING, wide[0], wide[1], wide[2]);
    small = lw_ir_op2(ir, LW_MUL, LW_F64, small,
                      lw_constant64(lw_float_power_of_two(LW_FORMAT_F64, -step)));
    small = lw_ir_convert(ir, LW_F32, LW_F64, mode, small);

    lw_value large = lw_amd_op_by(l, LW_AND, x[2], lw_amd_power_of_two(l, 1).constant);
    lw_value factor =
        lw_ir_choose(ir, large, lw_amd_power_of_two(l, step), lw_amd_power_of_two(l, -step));
    lw_value scaled = lw_ir_float(ir, LW_MUL, LW_F32, mode, sum, factor, LW_NO_VALUE);
    lw_value normal = lw_amd_op_by(l, LW_AND, small, lw_float_infinity(LW_FORMAT_F32));
    return lw_ir_choose(ir, lw_amd_op(l, LW_OR, large, normal), scaled, small);
}

/* In the lanes of VCC, scales up if the addend is 2 or more in size, and otherwise down. */
static lw_value scaled_fma(lw_amd_lifter *l) {
    lw_ir_type type = l->source.type;
    unsigned mode = lw_amd_float_mode(l, type) & ~(unsigned)LW_FLUSH_INPUTS;
    lw_value x[3], lanes = lw_amd_vcc(l);
    for (unsigned i = 0; i < 3; i++)
        x[i] = lw_amd_source(l, i);
    lw_value sum = lw_ir_float(l->ir, LW_MAD, type, mode, x[0], x[1], x[2]);
    if (type == LW_F32)
        return lw_ir_select(l->ir, lanes, scaled_fma_f32(l, mode, x, sum), sum);
    /* A NaN lets the other lanes, which are nearly all, leave the call at once. */
    lw_value addend = lw_ir_select(l->ir, lanes, x[2], lw_constant64(UINT64_MAX));
    lw_value scaled = lw_ir_call(l->ir, type, scaled_fma_f64, mode, x[0], x[1], addend);
    return lw_ir_choose(l->ir, lw_amd_is_nan(l, scaled), sum, scaled);
}

/* One word: whether an operand is a zero, an infinity or a NaN, or the quotient underflows to
 * nothing. */
static lw_value is_special_division(lw_amd_lifter *l, lw_value n, lw_value d) {
    lw_float_format format = lw_amd_format(l);
    bool flushes = lw_amd_float_mode(l, l->source.type) & LW_FLUSH_INPUTS;
    uint64_t least = flushes ? lw_float_least_normal(format) : 1;
    lw_value n_above = lw_amd_op_by(l, LW_SUB, lw_amd_magnitude(l, n), least);
    lw_value d_above = lw_amd_op_by(l, LW_SUB, lw_amd_magnitude(l, d), least);
    lw_value special = lw_amd_bits_test(l, LW_GE, lw_amd_op(l, LW_MAX, n_above, d_above),
                                        lw_float_infinity(format) - least);
    if (l->source.type == LW_F16)
        return special;
    lw_value reach = lw_amd_op_by(l, LW_ADD, lw_amd_exponent_field(l, n),
                                  (uint32_t)lw_float_bias(format) + format.fraction_bits);
    return lw_amd_op(l, LW_OR, special,
                     lw_ir_test(l->ir, LW_LT, LW_U32, reach, lw_amd_exponent_field(l, d)));
}

/* In each special case the answer is IEEE's, so a plain division supplies it. */
static lw_value fix_quotient(lw_amd_lifter *l) {
    lw_float_format format = lw_amd_format(l);
    uint64_t infinity = lw_float_infinity(format);
    unsigned mode = lw_amd_float_mode(l, l->source.type);
    lw_value size = lw_amd_magnitude(l, lw_amd_source(l, 0));
    lw_value d = lw_amd_source(l, 1), n = lw_amd_source(l, 2);
    lw_value exact = lw_ir_float(l->ir, LW_DIV, l->source.type, mode, n, d, LW_NO_VALUE);
    lw_value sign = lw_amd_op_by(l, LW_AND, exact, lw_float_sign_bit(format));

    /* An estimate that is not finite has overflowed, and the rounding says to what. */
    lw_value limit = lw_amd_like(n, infinity);
    if (mode & LW_ROUNDING || lw_amd_mode_has(l, LW_AMD_MODE_FP16_OVERFLOW)) {
        lw_value largest = lw_amd_op_by(l, LW_OR, sign, infinity - 1);
        limit = lw_amd_magnitude(l, lw_amd_float(l, LW_ADD, largest, largest, LW_NO_VALUE));
    }
    lw_value estimate = lw_amd_op(l, LW_OR, sign, lw_amd_op(l, LW_MIN, size, limit));
    return lw_ir_choose(l->ir, is_special_division(l, n, d), exact, estimate);
}

const lw_amd_rule lw_amd_float_divide_rules[] = {
    {"v_div_scale_f{32,64}", scale_operand, 0},
    {"v_div_fmas_f{32,64}", scaled_fma, 0},
    {"v_div_fixup_f{16,32,64}", fix_quotient, 0},
    {0},
};

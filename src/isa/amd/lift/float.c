/* Float arithmetic, and taking floats apart. */
#include "isa/amd/lift/float.h"

#include <math.h>

enum { F16_LARGEST = 0x7bff, F16_INFINITY = 0x7c00, FLUSH_ALL = LW_FLUSH_INPUTS | LW_FLUSH_RESULT };

lw_value lw_amd_rounded(lw_amd_lifter *l, const lw_op *op) {
    lw_value result = lw_ir_emit(l->ir, op);
    if (op->type != LW_F16 || !lw_amd_mode_has(l, LW_AMD_MODE_FP16_OVERFLOW))
        return result;
    /* Rounding toward zero stops an overflow at the largest number, and keeps a true infinity. */
    lw_op truncating = *op;
    truncating.mode |= LW_ROUND_ZERO;
    lw_value limit = op->opcode == LW_EXP2 ? lw_ir_op2(l->ir, LW_MAX, LW_F16, op->sources[0],
                                                       lw_constant(F16_LARGEST))
                                           : lw_ir_emit(l->ir, &truncating);
    lw_value magnitude = lw_amd_op_by(l, LW_AND, result, 0x7fff);
    return lw_ir_choose(l->ir, lw_amd_bits_test(l, LW_EQ, magnitude, F16_INFINITY), limit, result);
}

static lw_value float_in_mode(lw_amd_lifter *l, lw_opcode opcode, unsigned mode, lw_value a,
                              lw_value b, lw_value c) {
    return lw_amd_rounded(l, &(lw_op){.opcode = (uint8_t)opcode,
                                      .type = (uint8_t)l->source.type,
                                      .mode = (uint8_t)mode,
                                      .sources = {a, b, c}});
}

static unsigned mode_of(const lw_amd_lifter *l) {
    return lw_amd_float_mode(l, l->source.type);
}

lw_value lw_amd_float(lw_amd_lifter *l, lw_opcode opcode, lw_value a, lw_value b, lw_value c) {
    return float_in_mode(l, opcode, mode_of(l), a, b, c);
}

lw_value lw_amd_float_test(lw_amd_lifter *l, lw_condition condition, lw_value a, lw_value b) {
    return lw_ir_emit(l->ir, &(lw_op){.opcode = LW_TEST,
                                      .type = (uint8_t)l->source.type,
                                      .mode = mode_of(l) & LW_FLUSH_INPUTS,
                                      .condition = (uint8_t)condition,
                                      .sources = {a, b}});
}

lw_value lw_amd_flush(lw_amd_lifter *l, lw_ir_type type, lw_value a) {
    lw_float_format format = lw_type_format(type);
    lw_value normal = lw_amd_op_by(l, LW_AND, a, lw_float_infinity(format));
    return lw_ir_choose(l->ir, normal, a, lw_amd_op_by(l, LW_AND, a, lw_float_sign_bit(format)));
}

lw_value lw_amd_quiet(lw_amd_lifter *l, lw_value a) {
    if (!lw_amd_mode_has(l, LW_AMD_MODE_IEEE))
        return a;
    lw_float_format format = lw_amd_format(l);
    lw_value nan = lw_amd_bits_test(l, LW_GT, lw_amd_magnitude(l, a), lw_float_infinity(format));
    return lw_amd_op(l, LW_OR, a, lw_amd_op_by(l, LW_SHL, nan, format.fraction_bits - 1U));
}

static lw_value arithmetic(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0), b = lw_amd_source(l, 1);
    return lw_amd_float(l, l->parameter, a, b, lw_amd_source(l, 2));
}

static lw_value reversed_subtract(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0);
    return lw_amd_float(l, LW_SUB, lw_amd_source(l, 1), a, LW_NO_VALUE);
}

static lw_value load_exponent(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0), exponent = lw_amd_source(l, 1);
    if (l->source.type == LW_F16)
        exponent = lw_amd_extract(l, LW_I32, exponent, 0, 16);
    return lw_amd_float(l, LW_SCALE, a, exponent, LW_NO_VALUE);
}

/* Direct3D 9's rule: zero times anything is +0. */
static lw_value dx9_multiply(lw_amd_lifter *l, unsigned mode, lw_value a, lw_value b, lw_value c) {
    lw_value zero = lw_constant(0);
    lw_value least = lw_amd_magnitude(l, a);
    least = lw_amd_op(l, LW_MIN, least, lw_amd_magnitude(l, b));
    uint64_t limit = mode & LW_FLUSH_INPUTS ? lw_float_least_normal(LW_FORMAT_F32) : 1;
    lw_value vanishes = lw_amd_bits_test(l, LW_LT, least, limit);
    a = lw_ir_choose(l->ir, vanishes, zero, a);
    b = lw_ir_choose(l->ir, vanishes, zero, b);
    return float_in_mode(l, c.kind == LW_NOTHING ? LW_MUL : LW_MAD, mode, a, b, c);
}

/* The parameter has the flushing that MODE cannot turn off. */
static lw_value dx9(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0), b = lw_amd_source(l, 1);
    return dx9_multiply(l, mode_of(l) | l->parameter, a, b, lw_amd_source(l, 2));
}

static lw_value lighting_multiply(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0), b = lw_amd_source(l, 1), lowest = lw_constant(0xff7fffff);
    lw_value lit = lw_amd_float_test(l, LW_GT, lw_amd_source(l, 2), lw_constant(0));
    lit = lw_amd_op(l, LW_AND, lit, lw_amd_float_test(l, LW_GT, b, lowest));
    return lw_ir_choose(l->ir, lit, dx9_multiply(l, mode_of(l), a, b, LW_NO_VALUE), lowest);
}

/* The hardware approximates these whatever the rounding mode; in f32 most have no subnormals. */
static lw_value transcendental(lw_amd_lifter *l) {
    lw_opcode opcode = l->parameter;
    bool flushes = l->source.type == LW_F32 && opcode != LW_SIN_TURNS && opcode != LW_COS_TURNS;
    unsigned mode = flushes ? FLUSH_ALL : mode_of(l) & FLUSH_ALL;
    lw_value a = lw_amd_source(l, 0);
    if (opcode == LW_RSQRT && l->source.type == LW_F64) {
        /* Far better than the hardware's, and faster than LW_RSQRT's last bit. */
        a = float_in_mode(l, LW_SQRT, mode, a, LW_NO_VALUE, LW_NO_VALUE);
        opcode = LW_DIV;
    }
    if (opcode == LW_DIV)
        return float_in_mode(l, opcode, mode, lw_amd_power_of_two(l, 0), a, LW_NO_VALUE);
    return float_in_mode(l, opcode, mode, a, LW_NO_VALUE, LW_NO_VALUE);
}

static lw_value whole_part(lw_amd_lifter *l, unsigned rounding, lw_value a) {
    return lw_ir_float(l->ir, LW_ROUND, l->source.type, rounding | (mode_of(l) & LW_FLUSH_INPUTS),
                       a, LW_NO_VALUE, LW_NO_VALUE);
}

static lw_value round_to_whole(lw_amd_lifter *l) {
    return whole_part(l, l->parameter, lw_amd_source(l, 0));
}

/* Never -0, and never rounded up to 1. */
static lw_value fraction(lw_amd_lifter *l) {
    lw_value a = lw_amd_source(l, 0);
    lw_value rest = lw_amd_float(l, LW_SUB, a, whole_part(l, LW_ROUND_DOWN, a), LW_NO_VALUE);
    lw_value limited =
        lw_amd_op_by(l, LW_MIN, lw_amd_magnitude(l, rest), lw_amd_power_of_two(l, 0).constant - 1);
    return lw_ir_choose(l->ir, lw_amd_is_nan(l, rest), rest, limited);
}

enum { MANTISSA, EXPONENT };

static lw_value split_exponent(lw_amd_lifter *l) {
    lw_float_format format = lw_amd_format(l);
    uint32_t half_field = (uint32_t)lw_float_bias(format) - 1;
    lw_value a = lw_amd_source(l, 0), normal = lw_amd_exponent_field(l, a);
    lw_value factor = lw_ir_choose(l->ir, normal, lw_amd_power_of_two(l, 0),
                                   lw_amd_power_of_two(l, format.fraction_bits));
    a = float_in_mode(l, LW_MUL, mode_of(l) & LW_FLUSH_INPUTS, a, factor, LW_NO_VALUE);
    lw_value field = lw_amd_exponent_field(l, a);
    /* Zeros, infinities and NaNs have the two fields with bits all alike. */
    lw_value ordinary = lw_amd_op_by(l, LW_AND, lw_amd_op_by(l, LW_ADD, field, 1),
                                     lw_low_bits(format.exponent_bits) - 1);
    if (l->parameter == MANTISSA) {
        lw_value mantissa =
            lw_ir_op3(l->ir, LW_BLEND, a.words == 2 ? LW_U64 : LW_U32,
                      lw_amd_like(a, lw_float_infinity(format)), lw_amd_power_of_two(l, -1), a);
        return lw_ir_choose(l->ir, ordinary, mantissa, a);
    }
    lw_value offset = lw_ir_choose(l->ir, normal, lw_constant(half_field),
                                   lw_constant(half_field + format.fraction_bits));
    return lw_ir_choose(l->ir, ordinary, lw_amd_op(l, LW_SUB, field, offset), lw_constant(0));
}

static lw_value mixed_source(lw_amd_lifter *l, unsigned index) {
    if (!l->operands[LW_AMD_SRC0 + index].op_sel_hi)
        return lw_amd_source_as(l, index, LW_AMD_F32);
    return lw_ir_convert(l->ir, LW_F32, LW_F16, lw_amd_float_mode(l, LW_F16) & LW_FLUSH_INPUTS,
                         lw_amd_source_as(l, index, LW_AMD_F16));
}

static lw_value mixed_fma(lw_amd_lifter *l) {
    lw_value a = mixed_source(l, 0), b = mixed_source(l, 1);
    return lw_amd_float(l, LW_MAD, a, b, mixed_source(l, 2));
}

static lw_value in_double(lw_amd_lifter *l, lw_opcode opcode, lw_value a, lw_value b) {
    return lw_ir_op2(l->ir, opcode, LW_F64, a, b);
}

/* An f32 a * b + c, rounded to odd, which a second rounding to fewer bits cannot spoil. */
static lw_value fma_to_odd(lw_amd_lifter *l, unsigned mode, const lw_value x[3]) {
    lw_value near = lw_ir_float(l->ir, LW_MAD, LW_F32, mode, x[0], x[1], x[2]), wide[3];
    for (int i = 0; i < 3; i++)
        wide[i] = lw_ir_convert(l->ir, LW_F64, LW_F32, mode & LW_FLUSH_INPUTS, x[i]);
    /* The product is exact, and Knuth's two-sum gives what the sum loses. */
    lw_value product = in_double(l, LW_MUL, wide[0], wide[1]);
    lw_value sum = in_double(l, LW_ADD, product, wide[2]);
    lw_value from_c = in_double(l, LW_SUB, sum, product);
    lw_value lost = in_double(l, LW_SUB, product, in_double(l, LW_SUB, sum, from_c));
    lost = in_double(l, LW_ADD, lost, in_double(l, LW_SUB, wide[2], from_c));
    lw_value error = in_double(l, LW_SUB, sum, lw_ir_convert(l->ir, LW_F64, LW_F32, 0, near));
    error = in_double(l, LW_ADD, error, lost);

    lw_value too_large = lw_amd_op_by(l, LW_SHR, lw_amd_op(l, LW_XOR, near, lw_word(error, 1)), 31);
    lw_value odd = lw_amd_op_by(l, LW_OR, lw_amd_op(l, LW_SUB, near, too_large), 1);
    return lw_ir_choose(l->ir, lw_ir_test(l->ir, LW_NE, LW_F64, error, lw_constant64(0)), odd,
                        near);
}

/* The parameter says which half takes the result. */
static lw_value mixed_fma_to_half(lw_amd_lifter *l) {
    lw_value x[3];
    for (unsigned i = 0; i < 3; i++)
        x[i] = mixed_source(l, i);
    unsigned mode = (mode_of(l) & LW_ROUNDING) | (lw_amd_float_mode(l, LW_F32) & LW_FLUSH_INPUTS);
    lw_value result =
        lw_amd_rounded(l, &(lw_op){.opcode = LW_CONVERT,
                                   .type = LW_F16,
                                   .source_type = LW_F32,
                                   .mode = mode_of(l) & (LW_ROUNDING | LW_FLUSH_RESULT),
                                   .sources = {fma_to_odd(l, mode, x)}});
    lw_amd_operand half = l->operands[LW_AMD_DST];
    half.type = LW_AMD_F16;
    half.high = l->parameter;
    lw_amd_write_operand(l, half, lw_amd_modify_result(l, LW_F16, result));
    return LW_NO_VALUE;
}

enum { CUBE_FACE, CUBE_S, CUBE_T, CUBE_AXIS };

/* z wins a tie for the major axis, then y. Subnormals count as zeros in choosing it. */
static uint64_t cube_lane(uint64_t x, uint64_t y, uint64_t z, uint32_t part) {
    const uint64_t given[] = {x, y, z}, sign = lw_float_sign_bit(LW_FORMAT_F32);
    float v[3];
    for (int i = 0; i < 3; i++)
        v[i] = lw_f32_from_bits((uint32_t)lw_float_flush(LW_FORMAT_F32, given[i]));
    int axis =
        fabsf(v[2]) >= fabsf(v[0]) && fabsf(v[2]) >= fabsf(v[1]) ? 2 : fabsf(v[1]) >= fabsf(v[0]);
    uint64_t mirror = v[axis] < 0 ? sign : 0;
    switch (part) {
    case CUBE_FACE: return lw_f32_bits((float)(2 * axis + (v[axis] < 0)));
    case CUBE_S: return axis == 2 ? x ^ mirror : axis == 1 ? x : z ^ mirror ^ sign;
    case CUBE_T: return axis == 1 ? z ^ mirror : y ^ sign;
    default: return lw_f32_bits(v[axis]);
    }
}

static lw_value cube(lw_amd_lifter *l) {
    lw_value x = lw_amd_source(l, 0), y = lw_amd_source(l, 1);
    lw_value part = lw_ir_call(l->ir, LW_F32, cube_lane, l->parameter, x, y, lw_amd_source(l, 2));
    if (l->parameter == CUBE_AXIS)
        return lw_amd_float(l, LW_MAD, part, lw_amd_power_of_two(l, 1), lw_constant(0));
    return lw_amd_quiet(l, part);
}

/* 53 bits of 2/pi, chosen by a segment's number and by how many leading bits x makes irrelevant. */
static uint64_t two_over_pi_segment(uint64_t x, uint64_t segment, uint64_t unused, uint32_t zero) {
    (void)unused, (void)zero;
    /* The hardware holds 1201 bits. */
    static const uint64_t bits[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
        0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
        0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
        0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
        0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000, 0};
    int field = (int)lw_bit_field(x, 52, 11);
    int first = 53 * (int)(segment & 31) + LW_MAX(field - 1077, 0), word = first / 64;
    if (word + 1 >= (int)LW_COUNT(bits))
        return 0;
    uint64_t window = bits[word] << first % 64 | bits[word + 1] >> 1 >> (63 - first % 64);
    lw_float_parts parts = {window >> 11, (field >= 1968 ? 128 : 0) - 53 - first, false};
    return lw_float_round(LW_FORMAT_F64, LW_TOWARD_ZERO, parts);
}

static lw_value trig_preop(lw_amd_lifter *l) {
    lw_value x = lw_amd_source(l, 0);
    lw_value segment = lw_ir_pair(l->ir, lw_amd_source(l, 1), lw_constant(0));
    return lw_ir_call(l->ir, LW_F64, two_over_pi_segment, 0, x, segment, LW_NO_VALUE);
}

const lw_amd_rule lw_amd_float_rules[] = {
    {"v_add_f{16,32,64}", arithmetic, LW_ADD},
    {"v_sub_f{16,32}", arithmetic, LW_SUB},
    {"v_subrev_f{16,32}", reversed_subtract, 0},
    {"v_mul_f{16,32,64}", arithmetic, LW_MUL},
    {"v_fma_f64", arithmetic, LW_MAD},
    {"v_{fma,fmac,fmaak,fmamk}_f{16,32}", arithmetic, LW_MAD},
    {"v_pk_add_f16", arithmetic, LW_ADD},
    {"v_pk_mul_f16", arithmetic, LW_MUL},
    {"v_pk_{fma,fmac}_f16", arithmetic, LW_MAD},
    {"v_fma_mix_f32", mixed_fma, 0},
    {"v_fma_mixlo_f16", mixed_fma_to_half, false},
    {"v_fma_mixhi_f16", mixed_fma_to_half, true},
    {"v_mul_dx9_zero_f32", dx9, 0},
    {"v_{fma,fmac}_dx9_zero_f32", dx9, FLUSH_ALL},
    {"v_mullit_f32", lighting_multiply, 0},
    {"v_ldexp_f{16,32,64}", load_exponent, 0},
    {"v_rcp_{f16,f32,f64,iflag_f32}", transcendental, LW_DIV},
    {"v_sqrt_f{16,32,64}", transcendental, LW_SQRT},
    {"v_rsq_f{16,32,64}", transcendental, LW_RSQRT},
    {"v_exp_f{16,32}", transcendental, LW_EXP2},
    {"v_log_f{16,32}", transcendental, LW_LOG2},
    {"v_sin_f{16,32}", transcendental, LW_SIN_TURNS},
    {"v_cos_f{16,32}", transcendental, LW_COS_TURNS},
    {"v_trig_preop_f64", trig_preop, 0},
    {"v_rndne_f{16,32,64}", round_to_whole, LW_ROUND_NEAREST},
    {"v_ceil_f{16,32,64}", round_to_whole, LW_ROUND_UP},
    {"v_floor_f{16,32,64}", round_to_whole, LW_ROUND_DOWN},
    {"v_trunc_f{16,32,64}", round_to_whole, LW_ROUND_ZERO},
    {"v_fract_f{16,32,64}", fraction, 0},
    {"v_frexp_mant_f{16,32,64}", split_exponent, MANTISSA},
    {"v_frexp_exp_{i16_f16,i32_f32,i32_f64}", split_exponent, EXPONENT},
    {"v_cubeid_f32", cube, CUBE_FACE},
    {"v_cubesc_f32", cube, CUBE_S},
    {"v_cubetc_f32", cube, CUBE_T},
    {"v_cubema_f32", cube, CUBE_AXIS},
    {0},
};

/* Conversions to and from floats, and packing. */
#include "isa/amd/lift/float.h"

static unsigned input_flushing(const lw_amd_lifter *l) {
    return lw_amd_float_mode(l, l->source.type) & LW_FLUSH_INPUTS;
}

/* Rounds and flushes as MODE says for the result's type. */
static lw_value converted(lw_amd_lifter *l, lw_value a) {
    unsigned mode = lw_amd_float_mode(l, l->result.type);
    mode &= LW_ROUNDING | LW_FLUSH_RESULT;
    mode = lw_is_float(l->source.type) ? mode | input_flushing(l) : mode & LW_ROUNDING;
    return lw_amd_rounded(l, &(lw_op){.opcode = LW_CONVERT,
                                      .type = (uint8_t)l->result.type,
                                      .source_type = (uint8_t)l->source.type,
                                      .mode = (uint8_t)mode,
                                      .sources = {a}});
}

static lw_value float_to_float(lw_amd_lifter *l) {
    return converted(l, lw_amd_source(l, 0));
}

static lw_value integer_to_float(lw_amd_lifter *l) {
    return converted(l, lw_amd_integer(l, 0));
}

static lw_value byte_to_float(lw_amd_lifter *l) {
    lw_value byte = lw_amd_extract(l, LW_U32, lw_amd_source(l, 0), 8 * l->parameter, 8);
    return lw_ir_convert(l->ir, LW_F32, LW_I32, 0, byte);
}

static lw_value sixteenths_to_float(lw_amd_lifter *l) {
    lw_value count = lw_amd_extract(l, LW_I32, lw_amd_source(l, 0), 0, 4);
    return lw_ir_op2(l->ir, LW_MUL, LW_F32, lw_ir_convert(l->ir, LW_F32, LW_I32, 0, count),
                     lw_constant(lw_f32_bits(1.0F / 16)));
}

static uint32_t largest_result(const lw_amd_lifter *l) {
    return (uint32_t)lw_low_bits(l->result.bits - (l->result.type == LW_I32));
}

/* Saturates a whole word into the result's type. A signed one goes down to `lowest`. */
static lw_value saturated(lw_amd_lifter *l, lw_value word, uint32_t lowest) {
    if (l->result.bits == 32)
        return word;
    word = lw_ir_op2(l->ir, LW_MIN, l->result.type, word, lw_constant(largest_result(l)));
    return l->result.type == LW_I32 ? lw_ir_op2(l->ir, LW_MAX, LW_I32, word, lw_constant(lowest))
                                    : word;
}

static lw_value to_integer(lw_amd_lifter *l, lw_value a, unsigned mode) {
    if ((mode & LW_ROUNDING) != LW_ROUND_ZERO)
        a = lw_ir_float(l->ir, LW_ROUND, l->source.type, mode, a, LW_NO_VALUE, LW_NO_VALUE);
    return saturated(l, lw_ir_convert(l->ir, l->result.type, l->source.type, LW_ROUND_ZERO, a),
                     ~largest_result(l));
}

/* Each way to convert one source. */
enum { TRUNCATED, NORMALIZED, TRUNCATED_HALF, SAME_HALF };

/* 1 becomes the largest integer. The product is exact in a double. */
static lw_value normalized(lw_amd_lifter *l, lw_value a) {
    lw_value wide = lw_ir_convert(l->ir, LW_F64, l->source.type, input_flushing(l), a);
    wide = lw_ir_op2(l->ir, LW_MUL, LW_F64, wide, lw_constant64(lw_f64_bits(largest_result(l))));
    wide = lw_ir_op1(l->ir, LW_ROUND, LW_F64, wide);
    return saturated(l, lw_ir_convert(l->ir, l->result.type, LW_F64, LW_ROUND_ZERO, wide),
                     -largest_result(l));
}

/* The interpreter has vector code only for the nearest, so this steps back from that. */
static lw_value truncated_half(lw_amd_lifter *l, lw_value a) {
    lw_value half = lw_ir_convert(l->ir, LW_F16, LW_F32, 0, a);
    lw_value size = lw_amd_magnitude(l, lw_ir_convert(l->ir, LW_F32, LW_F16, 0, half));
    half =
        lw_amd_op(l, LW_SUB, half, lw_ir_test(l->ir, LW_GT, LW_F32, size, lw_amd_magnitude(l, a)));
    return lw_amd_float_mode(l, LW_F16) & LW_FLUSH_RESULT ? lw_amd_flush(l, LW_F16, half) : half;
}

static lw_value convert_source(lw_amd_lifter *l, unsigned index) {
    lw_value a = lw_amd_source(l, index);
    switch (l->parameter) {
    case TRUNCATED: return to_integer(l, a, LW_ROUND_ZERO);
    case NORMALIZED: return normalized(l, a);
    case TRUNCATED_HALF: return truncated_half(l, a);
    default: return lw_amd_quiet(l, input_flushing(l) ? lw_amd_flush(l, LW_F16, a) : a);
    }
}

static lw_value convert_one(lw_amd_lifter *l) {
    return convert_source(l, 0);
}

static lw_value convert_two(lw_amd_lifter *l) {
    lw_value halves[2];
    l->omod = 0;
    for (unsigned i = 0; i < 2; i++) {
        halves[i] = convert_source(l, i);
        if (l->result.type == LW_F16)
            halves[i] = lw_amd_modify_result(l, LW_F16, halves[i]);
    }
    l->clamp = false;
    return lw_amd_pack(l, halves[0], halves[1]);
}

/* Of a + 0.5 if the parameter says so. Unlike in other conversions, a NaN saturates by its sign. */
static lw_value floor_to_integer(lw_amd_lifter *l) {
    unsigned mode = LW_ROUND_DOWN | input_flushing(l);
    lw_value a = lw_amd_source(l, 0), sum = a;
    if (l->parameter)
        sum = lw_ir_float(l->ir, LW_ADD, LW_F32, mode, a, lw_amd_power_of_two(l, -1), LW_NO_VALUE);
    lw_value limit = lw_amd_op_by(l, LW_ADD, lw_amd_op_by(l, LW_SHR, a, 31), INT32_MAX);
    lw_value whole = to_integer(l, sum, mode);
    return lw_ir_choose(l->ir, lw_amd_is_nan(l, a), limit, whole);
}

static lw_value insert_byte(lw_amd_lifter *l) {
    unsigned mode = lw_amd_float_mode(l, LW_F32) & (LW_ROUNDING | LW_FLUSH_INPUTS);
    lw_value byte = to_integer(l, lw_amd_source(l, 0), mode);
    lw_value shift = lw_amd_op_by(l, LW_SHL, lw_amd_source(l, 1), 3);
    lw_value place = lw_amd_op(l, LW_SHL, lw_constant(0xff), shift);
    byte = lw_amd_op(l, LW_SHL, byte, shift);
    return lw_ir_op3(l->ir, LW_BLEND, LW_U32, place, byte, lw_amd_source(l, 2));
}

const lw_amd_rule lw_amd_float_convert_rules[] = {
    {"v_cvt_{f16_f32,f32_f16,f32_f64,f64_f32}", float_to_float, 0},
    {"v_cvt_f{32,64}_{i,u}32", integer_to_float, 0},
    {"v_cvt_f16_{i,u}16", integer_to_float, 0},
    {"v_cvt_f32_ubyte0", byte_to_float, 0},
    {"v_cvt_f32_ubyte1", byte_to_float, 1},
    {"v_cvt_f32_ubyte2", byte_to_float, 2},
    {"v_cvt_f32_ubyte3", byte_to_float, 3},
    {"v_cvt_off_f32_i4", sixteenths_to_float, 0},
    {"v_cvt_{i,u}{16_f16,32_f32,32_f64}", convert_one, TRUNCATED},
    {"v_cvt_norm_{i,u}16_f16", convert_one, NORMALIZED},
    {"v_cvt_floor_i32_f32", floor_to_integer, false},
    {"v_cvt_nearest_i32_f32", floor_to_integer, true},
    {"v_cvt_pk_{i,u}16_f32", convert_two, TRUNCATED},
    {"v_cvt_pk_norm_{i,u}16_f{16,32}", convert_two, NORMALIZED},
    {"v_cvt_pk_rtz_f16_f32", convert_two, TRUNCATED_HALF},
    {"v_pack_b32_f16", convert_two, SAME_HALF},
    {"v_cvt_pk_u8_f32", insert_byte, 0},
    {0},
};

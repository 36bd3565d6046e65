/* The reference meaning of the lanewise operations. */
#include <math.h>

#include "base/float_exact.h"
#include "base/float_functions.h"
#include "lane/ir.h"

_Static_assert(+LW_ROUND_UP == LW_UPWARD && +LW_ROUND_DOWN == LW_DOWNWARD &&
                   +LW_ROUND_ZERO == LW_TOWARD_ZERO,
               "a mode's low bits are an lw_rounding");

/* Inlined for each type, so that the format's masks are constants. */
#define PER_TYPE static inline __attribute__((always_inline))

static bool is_signed(lw_ir_type type) {
    return type == LW_I32 || type == LW_I64;
}

PER_TYPE uint64_t cut(lw_ir_type type, uint64_t value) {
    if (type == LW_F16 || type == LW_BF16)
        return (uint16_t)value;
    return lw_type_words(type) == 1 ? (uint32_t)value : value;
}

static uint64_t extend(lw_ir_type type, uint64_t value) {
    return type == LW_I32 ? (uint64_t)(int32_t)value : cut(type, value);
}

/* Integers */

static bool is_less(lw_ir_type type, uint64_t a, uint64_t b) {
    return is_signed(type) ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t shift_right(lw_ir_type type, uint64_t a, unsigned count) {
    return is_signed(type) ? (uint64_t)((int64_t)a >> count) : a >> count;
}

static uint64_t extract(lw_ir_type type, uint64_t a, unsigned width) {
    return is_signed(type) && width ? (uint64_t)lw_sign_extend(a, width) : a & lw_low_bits(width);
}

static uint64_t reverse(uint64_t bits) {
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(bits);
}

/* The operands are extended to 64 bits, and the caller cuts the result. */
static uint64_t integer_result(const lw_op *op, uint64_t a, uint64_t b, uint64_t c) {
    lw_ir_type type = op->type;
    unsigned width = 32 * lw_type_words(type), count = (unsigned)b & (width - 1);
    switch (op->opcode) {
    case LW_ADD: return a + b;
    case LW_SUB: return a - b;
    case LW_MUL: return a * b;
    case LW_MAD: return a * b + c;
    case LW_MIN: return is_less(type, b, a) ? b : a;
    case LW_MAX: return is_less(type, a, b) ? b : a;
    case LW_MUL_HIGH: return a * b >> 32;
    case LW_AND: return a & b;
    case LW_OR: return a | b;
    case LW_XOR: return a ^ b;
    case LW_AND_NOT: return a & ~b;
    case LW_SHL: return a << count;
    case LW_SHR: return shift_right(type, a, count);
    case LW_FUNNEL: return (a << 32 | (uint32_t)b) >> (c & 31);
    case LW_EXTRACT: return extract(type, shift_right(type, a, count), c & 31);
    case LW_BLEND: return (a & b) | (~a & c);
    case LW_COUNT_ONES: return (unsigned)__builtin_popcountll(cut(type, a));
    case LW_LEADING_ZEROS: return a ? (unsigned)__builtin_clzll(a << (64 - width)) : UINT32_MAX;
    case LW_TRAILING_ZEROS: return a ? lw_first_bit(a) : UINT32_MAX;
    case LW_REVERSE: return reverse(a) >> (64 - width);
    case LW_TEST:
        return (op->condition & (a == b ? LW_EQ : is_less(type, a, b) ? LW_LT : LW_GT)) != 0;
    default: return a;
    }
}

/* Floats */

PER_TYPE double to_double(lw_ir_type type, unsigned mode, uint64_t bits) {
    if (mode & LW_FLUSH_INPUTS)
        bits = lw_float_flush(lw_type_format(type), bits);
    if (type == LW_F32)
        return lw_f32_from_bits((uint32_t)bits);
    return type == LW_F64 ? lw_f64_from_bits(bits) : lw_float_to_double(lw_type_format(type), bits);
}

PER_TYPE uint64_t to_nearest(lw_ir_type type, double value) {
    if (type == LW_F32)
        return lw_f32_bits((float)value);
    return type == LW_F64 ? lw_f64_bits(value)
                          : lw_float_from_double(lw_type_format(type), LW_TO_NEAREST, value);
}

static double round_to_whole(double x, lw_rounding rounding) {
    switch (rounding) {
    case LW_UPWARD: return ceil(x);
    case LW_DOWNWARD: return floor(x);
    case LW_TOWARD_ZERO: return trunc(x);
    default: return rint(x);
    }
}

static double minimum(double x, double y) {
    return isnan(x) || y < x || (y == x && signbit(y)) ? y : x;
}

/* A double has over twice the bits of the narrower formats, so rounding one of these results again
 * is as good as rounding once. That does not hold for LW_MAD. */
PER_TYPE double host_result(const lw_op *op, lw_ir_type type, double x, double y, double z) {
    bool precise = type == LW_F64;
    switch (op->opcode) {
    case LW_ADD: return x + y;
    case LW_SUB: return x - y;
    case LW_MUL: return x * y;
    case LW_MAD: return type == LW_F32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    case LW_MIN: return minimum(x, y);
    case LW_MAX: return -minimum(-x, -y);
    case LW_DIV: return x / y;
    case LW_SQRT: return sqrt(x);
    case LW_ROUND: return round_to_whole(x, op->mode & LW_ROUNDING);
    case LW_RSQRT: return precise ? lw_rsqrt(x) : (float)lw_rough_rsqrt(x);
    case LW_EXP2: return precise ? lw_exp2(x) : (float)lw_rough_exp2(x);
    case LW_LOG2: return precise ? lw_log2(x) : (float)lw_rough_log2(x);
    case LW_SIN_TURNS: return precise ? lw_sin_turns(x) : (float)lw_rough_sin_turns(x);
    case LW_COS_TURNS: return precise ? lw_cos_turns(x) : (float)lw_rough_cos_turns(x);
    default: return x;
    }
}

/* Of finite operands. False where the rounding makes no difference. */
static bool exact_result(const lw_op *op, double x, double y, double z, lw_float_parts *result) {
    lw_rounding rounding = op->mode & LW_ROUNDING;
    switch (op->opcode) {
    case LW_ADD: *result = lw_exact_fma(x, 1, y, rounding); return true;
    case LW_SUB: *result = lw_exact_fma(x, 1, -y, rounding); return true;
    case LW_MUL: *result = lw_exact_fma(x, y, copysign(0, x * y), rounding); return true;
    case LW_MAD: *result = lw_exact_fma(x, y, z, rounding); return true;
    case LW_DIV:
        if (y != 0)
            *result = lw_exact_quotient(x, y);
        return y != 0;
    case LW_SQRT:
        if (x > 0)
            *result = lw_exact_root(x);
        return x > 0;
    default: return false;
    }
}

static uint64_t nan_result(lw_float_format format, uint64_t a, uint64_t b, uint64_t c) {
    uint64_t nan = lw_float_is_nan(format, a)   ? a
                   : lw_float_is_nan(format, b) ? b
                   : lw_float_is_nan(format, c)
                       ? c
                       : lw_float_sign_bit(format) | lw_float_infinity(format);
    return nan | lw_float_quiet_bit(format);
}

static uint64_t scale(lw_float_format format, lw_rounding rounding, double x, int32_t exponent) {
    lw_float_parts parts = lw_float_split(x);
    parts.exponent += LW_MAX(LW_MIN(exponent, 4096), -4096);
    return lw_float_round(format, rounding, parts);
}

PER_TYPE uint64_t float_result(const lw_op *op, lw_ir_type type, uint64_t a, uint64_t b,
                               uint64_t c) {
    lw_float_format format = lw_type_format(type);
    lw_rounding rounding = op->mode & LW_ROUNDING;
    int32_t exponent = (int32_t)b;
    a = cut(type, a);
    b = op->opcode <= LW_DIV ? cut(type, b) : 0;
    c = op->opcode == LW_MAD ? cut(type, c) : 0;
    double x = to_double(type, op->mode, a), y = to_double(type, op->mode, b);
    if (op->opcode == LW_TEST)
        return (op->condition & (x < y    ? LW_LT
                                 : x == y ? LW_EQ
                                 : x > y  ? LW_GT
                                          : LW_UNORDERED)) != 0;

    double z = to_double(type, op->mode, c);
    bool host_rounds = rounding == LW_TO_NEAREST && (op->opcode != LW_MAD || type >= LW_F32);
    lw_float_parts exact;
    uint64_t result;
    if (op->opcode == LW_SCALE && isfinite(x))
        result = scale(format, rounding, x, exponent);
    else if (!host_rounds && isfinite(x) && isfinite(y) && isfinite(z) &&
             exact_result(op, x, y, z, &exact))
        result = lw_float_round(format, rounding, exact);
    else
        result = to_nearest(type, host_result(op, type, x, y, z));
    if (lw_float_is_nan(format, result))
        return op->mode & LW_PLAIN_NAN ? lw_float_infinity(format) | lw_float_quiet_bit(format)
                                       : nan_result(format, a, b, c);
    return op->mode & LW_FLUSH_RESULT ? lw_float_flush(format, result) : result;
}

/* Conversions */

static uint64_t saturate(lw_ir_type type, double whole) {
    unsigned bits = 32 * lw_type_words(type) - is_signed(type);
    double limit = lw_f64_from_bits(lw_float_power_of_two(LW_FORMAT_F64, (int)bits));
    if (whole >= limit)
        return lw_low_bits(bits);
    if (whole > 0)
        return (uint64_t)whole;
    return is_signed(type) && whole < 0 ? (uint64_t)(int64_t)LW_MAX(whole, -limit) : 0;
}

static uint64_t convert(const lw_op *op, uint64_t a) {
    lw_ir_type to = op->type, from = op->source_type;
    lw_float_format format = lw_type_format(to);
    lw_rounding rounding = op->mode & LW_ROUNDING;
    a = extend(from, a);
    if (!lw_is_float(from)) {
        bool negative = is_less(from, a, 0);
        lw_float_parts parts = {negative ? -a : a, 0, negative};
        return lw_is_float(to) ? lw_float_round(format, rounding, parts) : cut(to, a);
    }
    if (op->mode & LW_FLUSH_INPUTS)
        a = lw_float_flush(lw_type_format(from), a);
    double x = lw_float_to_double(lw_type_format(from), a);
    if (!lw_is_float(to))
        return cut(to, saturate(to, round_to_whole(x, rounding)));
    uint64_t result = lw_float_from_double(format, rounding, x);
    return op->mode & LW_FLUSH_RESULT ? lw_float_flush(format, result) : result;
}

static bool is_arithmetic(lw_opcode opcode) {
    return (opcode >= LW_ADD && opcode <= LW_MAX) || opcode == LW_TEST || opcode >= LW_DIV;
}

uint64_t lw_evaluate(const lw_op *op, uint64_t a, uint64_t b, uint64_t c) {
    lw_ir_type type = op->type;
    switch (op->opcode) {
    case LW_CHOOSE: return cut(type, (uint32_t)a ? b : c);
    case LW_MAD_WIDE: return extend(type, a) * extend(type, b) + c;
    case LW_CONVERT: return convert(op, a);
    case LW_CALL: return cut(type, op->function(a, b, c, op->parameter));
    default: break;
    }
    if (!lw_is_float(type) || !is_arithmetic(op->opcode))
        return cut(type, integer_result(op, extend(type, a), extend(type, b), extend(type, c)));
    switch (type) {
    case LW_F16: return float_result(op, LW_F16, a, b, c);
    case LW_BF16: return float_result(op, LW_BF16, a, b, c);
    case LW_F32: return float_result(op, LW_F32, a, b, c);
    default: return float_result(op, LW_F64, a, b, c);
    }
}

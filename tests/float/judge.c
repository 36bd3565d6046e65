#include "float/judge.h"

#include <math.h>
#include <mpfr.h>

static const mpfr_rnd_t roundings[] = {MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};

double judge_value(lw_ir_type type, uint64_t bits) {
    lw_float_format format = lw_type_format(type);
    int field = (int)lw_bit_field(bits, format.fraction_bits, format.exponent_bits);
    double fraction =
        ldexp((double)(bits & lw_low_bits(format.fraction_bits)), -format.fraction_bits);
    double value = ldexp(fraction + (field != 0), LW_MAX(field, 1) - lw_float_bias(format));
    if (field > 2 * lw_float_bias(format))
        value = fraction != 0 ? NAN : INFINITY;
    return bits & lw_float_sign_bit(format) ? -value : value;
}

static double operand(lw_ir_type type, unsigned mode, uint64_t bits) {
    double value = judge_value(type, bits),
           least = ldexp(1, 1 - lw_float_bias(lw_type_format(type)));
    return mode & LW_FLUSH_INPUTS && fabs(value) < least ? copysign(0, value) : value;
}

/* The value must be one that the format has. */
static uint64_t encode(lw_float_format format, unsigned mode, double value) {
    uint64_t sign = signbit(value) ? lw_float_sign_bit(format) : 0;
    if (isnan(value))
        return lw_float_sign_bit(format) | lw_float_infinity(format) | lw_float_quiet_bit(format);
    if (isinf(value))
        return sign | lw_float_infinity(format);
    int least = 1 - lw_float_bias(format);
    if (value == 0 || (mode & LW_FLUSH_RESULT && ilogb(value) < least))
        return sign;
    int exponent = LW_MAX(ilogb(value), least);
    return sign + ((uint64_t)(exponent - least) << format.fraction_bits) +
           (uint64_t)ldexp(fabs(value), format.fraction_bits - exponent);
}

/* Brings a result that has the format's precision into its range, and frees it. */
static uint64_t finish(lw_ir_type type, unsigned mode, mpfr_t result, int direction) {
    lw_float_format format = lw_type_format(type);
    mpfr_rnd_t rounding = roundings[mode & LW_ROUNDING];
    mpfr_exp_t low = mpfr_get_emin(), high = mpfr_get_emax();
    mpfr_set_emin(2 - lw_float_bias(format) - format.fraction_bits);
    mpfr_set_emax(lw_float_bias(format) + 1);
    mpfr_subnormalize(result, mpfr_check_range(result, direction, rounding), rounding);
    mpfr_set_emin(low);
    mpfr_set_emax(high);
    uint64_t bits = encode(format, mode, mpfr_get_d(result, MPFR_RNDN));
    mpfr_clear(result);
    return bits;
}

static int compute(lw_opcode opcode, mpfr_t result, mpfr_t x, mpfr_t y, mpfr_t z, int32_t exponent,
                   mpfr_rnd_t rounding) {
    switch (opcode) {
    case LW_ADD: return mpfr_add(result, x, y, rounding);
    case LW_SUB: return mpfr_sub(result, x, y, rounding);
    case LW_MUL: return mpfr_mul(result, x, y, rounding);
    case LW_MAD: return mpfr_fma(result, x, y, z, rounding);
    case LW_MIN: return mpfr_min(result, x, y, rounding);
    case LW_MAX: return mpfr_max(result, x, y, rounding);
    case LW_DIV: return mpfr_div(result, x, y, rounding);
    case LW_SQRT: return mpfr_sqrt(result, x, rounding);
    case LW_ROUND: return mpfr_rint(result, x, rounding);
    case LW_SCALE: return mpfr_mul_2si(result, x, exponent, rounding);
    case LW_RSQRT: /* MPFR loses the sign of a zero */
        return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, rounding)
                              : mpfr_rec_sqrt(result, x, rounding);
    case LW_EXP2: return mpfr_exp2(result, x, rounding);
    case LW_LOG2: return mpfr_log2(result, x, rounding);
    case LW_SIN_TURNS: {
        int direction = mpfr_sinu(result, x, 1, rounding);
        if (mpfr_zero_p(result) && !mpfr_zero_p(x))
            mpfr_set_zero(result, 1);
        return direction;
    }
    case LW_COS_TURNS: return mpfr_cosu(result, x, 1, rounding);
    default: return mpfr_set(result, x, rounding);
    }
}

static uint64_t judge(lw_opcode opcode, lw_ir_type type, unsigned mode, double a, double b,
                      double c, int32_t exponent) {
    mpfr_t x, y, z, result;
    mpfr_inits2(53, x, y, z, NULL);
    mpfr_init2(result, lw_type_format(type).fraction_bits + 1);
    mpfr_set_d(x, a, MPFR_RNDN);
    mpfr_set_d(y, b, MPFR_RNDN);
    mpfr_set_d(z, c, MPFR_RNDN);
    int direction = compute(opcode, result, x, y, z, exponent, roundings[mode & LW_ROUNDING]);
    mpfr_clears(x, y, z, NULL);
    return finish(type, mode, result, direction);
}

uint64_t judge_bits(lw_ir_type type, unsigned mode, double value) {
    return judge(LW_MOVE, type, mode, value, 0, 0, 0);
}

uint64_t judge_fma(lw_ir_type type, unsigned mode, double a, double b, double c) {
    return judge(LW_MAD, type, mode, a, b, c, 0);
}

uint64_t judge_operation(lw_opcode opcode, lw_ir_type type, unsigned mode, uint64_t a, uint64_t b,
                         uint64_t c) {
    return judge(opcode, type, mode, operand(type, mode, a), operand(type, mode, b),
                 operand(type, mode, c), (int32_t)b);
}

static uint64_t integer_to_float(lw_ir_type to, lw_ir_type from, unsigned mode, uint64_t a) {
    mpfr_rnd_t rounding = roundings[mode & LW_ROUNDING];
    mpfr_t result;
    mpfr_init2(result, lw_type_format(to).fraction_bits + 1);
    int direction = from == LW_I32   ? mpfr_set_si(result, (int32_t)a, rounding)
                    : from == LW_I64 ? mpfr_set_sj(result, (int64_t)a, rounding)
                                     : mpfr_set_uj(result, a, rounding);
    return finish(to, mode, result, direction);
}

uint64_t judge_conversion(lw_ir_type to, lw_ir_type from, unsigned mode, uint64_t a) {
    if (!lw_is_float(from))
        return integer_to_float(to, from, mode, a);
    if (lw_is_float(to))
        return judge_bits(to, mode, operand(from, mode, a));
    MPFR_DECL_INIT(x, 53);
    mpfr_set_d(x, operand(from, mode, a), MPFR_RNDN);
    /* These saturate, and give 0 for a NaN. */
    int64_t whole = mpfr_get_sj(x, roundings[mode & LW_ROUNDING]);
    uint64_t natural = mpfr_get_uj(x, roundings[mode & LW_ROUNDING]);
    if (to == LW_I32)
        return (uint32_t)LW_MAX(LW_MIN(whole, INT32_MAX), INT32_MIN);
    return to == LW_U32 ? LW_MIN(natural, UINT32_MAX) : to == LW_U64 ? natural : (uint64_t)whole;
}

bool same_float(lw_ir_type type, uint64_t a, uint64_t b) {
    return a == b ||
           (lw_is_float(type) && isnan(judge_value(type, a)) && isnan(judge_value(type, b)));
}

/* Random bits, or a run of ones, or a few bits: the last two land on ties. */
static uint64_t sample_bits(unsigned width, uint64_t *seed) {
    uint64_t bits = random_next(seed) & lw_low_bits(width);
    unsigned first = random_below(seed, width + 1), second = random_below(seed, width + 1);
    switch (random_below(seed, 4)) {
    case 0: return lw_low_bits(first) ^ lw_low_bits(second);
    case 1: return bits & ~lw_low_bits(first);
    default: return bits;
    }
}

static uint64_t sample_magnitude(lw_float_format format, uint64_t *seed) {
    uint64_t infinity = lw_float_infinity(format), normal = lw_float_least_normal(format);
    uint64_t one = lw_float_power_of_two(format, 0), quiet = lw_float_quiet_bit(format);
    const uint64_t edges[] = {
        0,   0,       1,           normal - 1,   normal,   one - normal, one - 1,
        one, one + 1, one + quiet, infinity - 1, infinity, infinity + 1, infinity + quiet};
    uint64_t fraction = sample_bits(format.fraction_bits, seed);
    int spread = LW_MIN(lw_float_bias(format), 66), small = (int)random_below(seed, 9) - 4;
    switch (random_below(seed, 8)) {
    case 0: return edges[random_below(seed, sizeof edges / sizeof *edges)];
    case 1: return normal * random_below(seed, 3) + fraction;
    case 2:
    case 3: return (random_next(seed) & infinity) | fraction;
    case 4: return one + normal * random_below(seed, (uint32_t)spread) + fraction;
    default: return lw_float_power_of_two(format, small) | fraction;
    }
}

uint64_t sample(lw_ir_type type, uint64_t *seed) {
    if (!lw_is_float(type)) {
        unsigned width = 32 * lw_type_words(type);
        uint64_t bits = sample_bits(1 + random_below(seed, width), seed);
        return (random_below(seed, 2) ? bits : ~bits) & lw_low_bits(width);
    }
    lw_float_format format = lw_type_format(type);
    uint64_t magnitude = sample_magnitude(format, seed);
    return magnitude | (random_next(seed) & lw_float_sign_bit(format));
}

void sample_three(lw_ir_type type, uint64_t *seed, uint64_t operands[3]) {
    for (int i = 0; i < 3; i++)
        operands[i] = sample(type, seed);
    if (!lw_is_float(type))
        return;
    uint64_t sign = lw_float_sign_bit(lw_type_format(type));
    uint64_t change = random_next(seed) & (sign | 1);
    switch (random_below(seed, 8)) {
    case 0: operands[1] = operands[0] ^ change; break;
    case 1:
        operands[2] = judge_operation(LW_MUL, type, 0, operands[0], operands[1], 0) ^ change;
        break;
    default: break;
    }
}

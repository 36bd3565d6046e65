#include "base/float_format.h"

enum { DOUBLE_FRACTION = 52 };

lw_float_parts lw_float_split(double value) {
    uint64_t bits = lw_f64_bits(value);
    int field = (int)lw_bit_field(bits, DOUBLE_FRACTION, 11);
    lw_float_parts parts = {bits & lw_low_bits(DOUBLE_FRACTION), field - 1075, bits >> 63};
    if (field) {
        parts.significand |= UINT64_C(1) << DOUBLE_FRACTION;
    } else if (parts.significand) {
        int shift = __builtin_clzll(parts.significand) - 11;
        parts.significand <<= shift;
        parts.exponent += 1 - shift;
    }
    return parts;
}

uint64_t lw_float_round(lw_float_format format, lw_rounding rounding, lw_float_parts parts) {
    uint64_t sign = parts.negative ? lw_float_sign_bit(format) : 0;
    if (!parts.significand)
        return sign;
    bool away = rounding == (parts.negative ? LW_DOWNWARD : LW_UPWARD);
    int zeros = __builtin_clzll(parts.significand);
    uint64_t significand = parts.significand << zeros;
    int field = parts.exponent + 63 - zeros + lw_float_bias(format);
    if (field > 2 * lw_float_bias(format))
        return sign | (lw_float_infinity(format) - !(away || rounding == LW_TO_NEAREST));

    int dropped = 63 - format.fraction_bits + LW_MAX(1 - field, 0);
    uint64_t kept = dropped < 64 ? significand >> dropped : 0;
    uint64_t rest = dropped <= 64 ? significand << (64 - dropped) : 1;
    if (rounding == LW_TO_NEAREST)
        kept += rest > (UINT64_C(1) << 63) - (kept & 1);
    else
        kept += away && rest;
    /* The leading bit, and any carry out of it, add to the exponent field. */
    return sign | (((uint64_t)LW_MAX(field - 1, 0) << format.fraction_bits) + kept);
}

static uint64_t convert_non_finite(lw_float_format to, lw_float_format from, uint64_t bits) {
    uint64_t fraction = bits & (lw_float_least_normal(from) - 1);
    uint64_t result = lw_float_infinity(to);
    if (fraction)
        result |= lw_float_quiet_bit(to) |
                  fraction << (64 - from.fraction_bits) >> (64 - to.fraction_bits);
    return bits & lw_float_sign_bit(from) ? result | lw_float_sign_bit(to) : result;
}

uint64_t lw_float_from_double(lw_float_format format, lw_rounding rounding, double value) {
    if (!__builtin_isfinite(value))
        return convert_non_finite(format, LW_FORMAT_F64, lw_f64_bits(value));
    return lw_float_round(format, rounding, lw_float_split(value));
}

double lw_float_to_double(lw_float_format format, uint64_t bits) {
    uint64_t magnitude = lw_float_magnitude(format, bits);
    if (magnitude >= lw_float_infinity(format))
        return lw_f64_from_bits(convert_non_finite(LW_FORMAT_F64, format, bits));
    if (format.fraction_bits == DOUBLE_FRACTION)
        return lw_f64_from_bits(bits);
    int bias = lw_float_bias(format);
    double value;
    if (magnitude < lw_float_least_normal(format)) {
        uint64_t unit = lw_float_power_of_two(LW_FORMAT_F64, 1 - bias - format.fraction_bits);
        value = (double)(uint32_t)magnitude * lw_f64_from_bits(unit);
    } else {
        value = lw_f64_from_bits((magnitude << (DOUBLE_FRACTION - format.fraction_bits)) +
                                 lw_float_power_of_two(LW_FORMAT_F64, -bias));
    }
    uint64_t negative = (bits & lw_float_sign_bit(format)) != 0;
    return lw_f64_from_bits(lw_f64_bits(value) | negative << 63);
}

uint16_t lw_f16_from_double(double value) {
    return (uint16_t)lw_float_from_double(LW_FORMAT_F16, LW_TO_NEAREST, value);
}

uint16_t lw_bf16_from_double(double value) {
    return (uint16_t)lw_float_from_double(LW_FORMAT_BF16, LW_TO_NEAREST, value);
}

double lw_f16_to_double(uint16_t bits) {
    return lw_float_to_double(LW_FORMAT_F16, bits);
}

double lw_bf16_to_double(uint16_t bits) {
    return lw_float_to_double(LW_FORMAT_BF16, bits);
}

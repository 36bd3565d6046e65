/* IEEE binary formats as bits. Nothing here depends on the host's rounding mode. */
#ifndef LW_BASE_FLOAT_FORMAT_H
#define LW_BASE_FLOAT_FORMAT_H

#include "base/bits.h"

static inline uint32_t lw_f32_bits(float value) {
    return lw_load32(&value);
}

static inline uint64_t lw_f64_bits(double value) {
    return lw_load64(&value);
}

static inline float lw_f32_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double lw_f64_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* These round to nearest, ties to even. A NaN becomes quiet, and keeps its sign and what fits of
 * its payload. */
uint16_t lw_f16_from_double(double value);
uint16_t lw_bf16_from_double(double value);
double lw_f16_to_double(uint16_t bits);
double lw_bf16_to_double(uint16_t bits);

/* Any format, up to a double's size */

typedef struct lw_float_format {
    uint8_t exponent_bits, fraction_bits;
} lw_float_format;

#define LW_FORMAT_F16 ((lw_float_format){5, 10})
#define LW_FORMAT_BF16 ((lw_float_format){8, 7})
#define LW_FORMAT_F32 ((lw_float_format){8, 23})
#define LW_FORMAT_F64 ((lw_float_format){11, 52})

typedef enum lw_rounding { LW_TO_NEAREST, LW_UPWARD, LW_DOWNWARD, LW_TOWARD_ZERO } lw_rounding;

static inline uint64_t lw_float_sign_bit(lw_float_format format) {
    return UINT64_C(1) << (format.exponent_bits + format.fraction_bits);
}

static inline uint64_t lw_float_quiet_bit(lw_float_format format) {
    return (UINT64_C(1) << format.fraction_bits) >> 1;
}

static inline uint64_t lw_float_least_normal(lw_float_format format) {
    return UINT64_C(1) << format.fraction_bits;
}

static inline uint64_t lw_float_infinity(lw_float_format format) {
    return lw_float_sign_bit(format) - lw_float_least_normal(format);
}

static inline int lw_float_bias(lw_float_format format) {
    return (1 << format.exponent_bits) / 2 - 1;
}

/* For an exponent in the normal range. */
static inline uint64_t lw_float_power_of_two(lw_float_format format, int exponent) {
    return (uint64_t)(exponent + lw_float_bias(format)) << format.fraction_bits;
}

static inline uint64_t lw_float_magnitude(lw_float_format format, uint64_t bits) {
    return bits & (lw_float_sign_bit(format) - 1);
}

static inline bool lw_float_is_nan(lw_float_format format, uint64_t bits) {
    return lw_float_magnitude(format, bits) > lw_float_infinity(format);
}

/* A subnormal becomes the zero of its sign. */
static inline uint64_t lw_float_flush(lw_float_format format, uint64_t bits) {
    return bits & lw_float_infinity(format) ? bits : bits & lw_float_sign_bit(format);
}

/* The number significand * 2^exponent. One that is not exact has its significand's lowest bit set,
 * and at least two more bits than the format that it is rounded to. */
typedef struct lw_float_parts {
    uint64_t significand;
    int exponent;
    bool negative;
} lw_float_parts;

/* Of a finite number. Unless it is zero, the significand has exactly 53 bits. */
lw_float_parts lw_float_split(double value);
uint64_t lw_float_round(lw_float_format format, lw_rounding rounding, lw_float_parts parts);

/* NaNs go as for lw_f16_from_double. */
uint64_t lw_float_from_double(lw_float_format format, lw_rounding rounding, double value);
double lw_float_to_double(lw_float_format format, uint64_t bits);

#endif

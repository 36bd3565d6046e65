/* Transcendental functions that give the same bits on every host, as libm's do not. Each reduces
 * its operand exactly, then sums a Taylor series. */
#ifndef LW_BASE_FLOAT_FUNCTIONS_H
#define LW_BASE_FLOAT_FUNCTIONS_H

#include <math.h>

#include "base/float_format.h"

/* These are within 1 ulp. */
double lw_rsqrt(double x);
double lw_exp2(double x);
double lw_log2(double x);
/* Of 2 pi x. The only negative zero is the sine of one. */
double lw_sin_turns(double x);
double lw_cos_turns(double x);

/* Adding this leaves the nearest whole number in a double's low bits, for sizes below 2^51. */
#define LW_WHOLE_SHIFTER 0x1.8p52

static inline double lw_nearest_whole(double x) {
    return x + LW_WHOLE_SHIFTER - LW_WHOLE_SHIFTER;
}

/* 1 / first! + x / (first + step)! + x^2 / (first + 2 step)! + ... */
static inline double lw_factorial_series(double x, int first, int step, int terms) {
    // clang-format off
    static const double factorials[] = {
        1, 1, 2, 6, 24, 120, 720, 5040, 40320, 362880, 3628800, 39916800, 479001600, 6227020800,
        87178291200, 1307674368000, 20922789888000, 355687428096000};
    // clang-format on
    double sum = 1 / factorials[first + (terms - 1) * step];
#pragma GCC unroll 12
    for (int i = terms - 2; i >= 0; i--)
        sum = sum * x + 1 / factorials[first + i * step];
    return sum;
}

/* 1/3 + x/5 + x^2/7 + ... */
static inline double lw_odd_series(double x, int terms) {
    double sum = 1.0 / (2 * terms + 1);
#pragma GCC unroll 12
    for (int i = terms - 1; i > 0; i--)
        sum = sum * x + 1.0 / (2 * i + 1);
    return sum;
}

/* The rough forms take values of formats up to f32, and are good to about 30 bits. They have no
 * branches, so that a loop over them becomes vector code. */

static inline double lw_rough_rsqrt(double x) {
    return 1 / sqrt(x);
}

static inline double lw_rough_exp2(double x) {
    x = LW_MIN(200, x);
    x = LW_MAX(-200, x);
    double scale = lw_f64_from_bits((lw_f64_bits(x + LW_WHOLE_SHIFTER) + 1023) << 52);
    return lw_factorial_series(M_LN2 * (x - lw_nearest_whole(x)), 0, 1, 9) * scale;
}

/* Gives m, near 1, such that a normal x is m * 2^exponent. */
static inline double lw_split_near_one(double x, double *exponent) {
    uint64_t least = lw_f64_bits(M_SQRT1_2), moved = lw_f64_bits(x) + lw_f64_bits(1) - least;
    *exponent = lw_f64_from_bits(lw_f64_bits(0x1p52) | moved >> 52) - (0x1p52 + 1023);
    return lw_f64_from_bits((moved & lw_low_bits(52)) + least);
}

/* ln m = 2 atanh s */
static inline double lw_rough_log2(double x) {
    double whole, m = lw_split_near_one(x, &whole), s = (m - 1) / (m + 1);
    double y = whole + 2 * M_LOG2E * (s + s * s * s * lw_odd_series(s * s, 5));
    y = x < INFINITY ? y : x;
    y = x == 0 ? -INFINITY : y;
    return x < 0 ? NAN : y;
}

/* From -1/2 to 1/2. */
static inline double lw_rough_part_turn(double x) {
    return x - (fabs(x) < 0x1p48 ? lw_nearest_whole(x) : x);
}

static inline double lw_rough_quarter_sine(double turns) {
    double t = 2 * M_PI * turns;
    return t * lw_factorial_series(-t * t, 1, 2, 8);
}

static inline double lw_rough_sin_turns(double x) {
    double part = lw_rough_part_turn(x);
    return lw_rough_quarter_sine(fabs(part) > 0.25 ? copysign(0.5, part) - part : part);
}

static inline double lw_rough_cos_turns(double x) {
    return lw_rough_quarter_sine(0.25 - fabs(lw_rough_part_turn(x)));
}

#endif

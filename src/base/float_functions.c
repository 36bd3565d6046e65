/* Each function reduces its operand exactly, then sums a Taylor series. Precise results also carry
 * the rounding errors of the leading terms. */
#include "base/float_functions.h"

#include <math.h>

#include "base/float_format.h"

/* A number as the sum of two doubles. */
typedef struct pair {
    double high, low;
} pair;

static const pair ln_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const pair two_pi = {0x1.921fb54442d18p+2, 0x1.1a62633145c07p-52};
static const pair two_over_ln_2 = {0x1.71547652b82fep+1, 0x1.777d0ffda0d24p-55};

// clang-format off
static const double inverse_factorial[] = {
    1, 1, 1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880,
    1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800, 1. / 87178291200,
    1. / 1307674368000, 1. / 20922789888000, 1. / 355687428096000};
// clang-format on
static const double inverse_odd[] = {1. / 3,  1. / 5,  1. / 7,  1. / 9,  1. / 11,
                                     1. / 13, 1. / 15, 1. / 17, 1. / 19, 1. / 21};

/* Takes every `step`th coefficient. */
static inline double polynomial(double x, const double *coefficients, int step, int terms) {
    double sum = coefficients[(terms - 1) * step];
#pragma GCC unroll 12
    for (int i = terms - 2; i >= 0; i--)
        sum = sum * x + coefficients[i * step];
    return sum;
}

static pair times(pair constant, double x) {
    double high = constant.high * x;
    return (pair){high, fma(constant.high, x, -high) + constant.low * x};
}

/* big + small + rest, without losing the low bits of `small`. */
static double sum_of_three(double big, double small, double rest) {
    double sum = big + small;
    return sum + (big - sum + small + rest);
}

/* For magnitudes below 2^51. */
static double nearest_whole(double x) {
    return x + 0x1.8p52 - 0x1.8p52;
}

static double power_of_two(int exponent) {
    return lw_f64_from_bits(lw_float_power_of_two(LW_FORMAT_F64, exponent));
}

double lw_rsqrt(double x, bool precise) {
    if (!precise || x <= 0 || isinf(x))
        return 1 / sqrt(x);
    double scale = x < 1 ? 0x1p100 : 1; /* keeps the root's error from underflowing */
    x *= scale * scale;
    double root = sqrt(x), y = 1 / root;
    double error = fma(-root, y, 1) - 0.5 * fma(-root, root, x) * y * y;
    return (y + y * error) * scale;
}

double lw_exp2(double x, bool precise) {
    x = LW_MAX(LW_MIN(x, 1100), -1100);
    double whole = nearest_whole(x), y;
    if (precise) {
        pair t = times(ln_2, x - whole);
        double tail = t.high * t.high * polynomial(t.high, inverse_factorial + 2, 1, 12);
        y = sum_of_three(1, t.high, tail + t.low * (1 + t.high));
    } else {
        y = polynomial(ln_2.high * (x - whole), inverse_factorial, 1, 9);
    }
    int half = (int)whole / 2;
    return y * power_of_two(half) * power_of_two((int)whole - half);
}

double lw_log2(double x, bool precise) {
    if (x <= 0 || isinf(x))
        return x == 0 ? -INFINITY : x < 0 ? NAN : x;
    lw_float_parts parts = lw_float_split(x);
    double m = (double)(int64_t)parts.significand * 0x1p-52;
    int halved = m > M_SQRT2;
    m *= power_of_two(-halved);
    double whole = parts.exponent + 52 + halved;
    /* ln m = 2 atanh s */
    double divisor = m + 1, s = (m - 1) / divisor, z = s * s;
    if (!precise)
        return whole + two_over_ln_2.high * (s + s * z * polynomial(z, inverse_odd, 1, 5));
    double s_error = (fma(-s, divisor, m - 1) - s * (m - (divisor - 1))) / divisor;
    double tail = s_error + s * z * polynomial(z, inverse_odd, 1, 10);
    pair lead = times(two_over_ln_2, s);
    return sum_of_three(whole, lead.high, lead.low + two_over_ln_2.high * tail);
}

/* These take at most an eighth of a turn. */

static double small_sine(double turns) {
    pair t = times(two_pi, turns);
    double z = -t.high * t.high;
    return t.high + (t.high * z * polynomial(z, inverse_factorial + 3, 2, 8) + t.low * (1 + z / 2));
}

static double small_cosine(double turns) {
    pair t = times(two_pi, turns);
    double z = -t.high * t.high, z_error = fma(-t.high, t.high, -z) - 2 * t.high * t.low;
    return sum_of_three(1, z / 2, z * z * polynomial(z, inverse_factorial + 4, 2, 7) + z_error / 2);
}

static double small_sine_or_cosine(double turns, unsigned cosine) {
    double t = two_pi.high * turns;
    const double factors[] = {t, 1};
    return factors[cosine] * polynomial(-t * t, inverse_factorial + 1 - cosine, 2, 6);
}

static double shifted_sine(double x, unsigned quarter_turns, bool precise) {
    if (fabs(x) >= 0x1p48)
        x -= trunc(x);
    if (isnan(x))
        return x;
    double quarters = nearest_whole(4 * x), rest = x - quarters / 4;
    unsigned quadrant = (unsigned)(int64_t)quarters + quarter_turns;
    double y = !precise       ? small_sine_or_cosine(rest, quadrant & 1)
               : quadrant & 1 ? small_cosine(rest)
                              : small_sine(rest);
    return y * (1 - (double)(quadrant & 2)) + 0;
}

double lw_sin_turns(double x, bool precise) {
    return x == 0 ? x : shifted_sine(x, 0, precise);
}

double lw_cos_turns(double x, bool precise) {
    return shifted_sine(x, 1, precise);
}

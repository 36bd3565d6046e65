/* The last bit comes from carrying the rounding errors of each series' leading terms. */
#include "base/float_functions.h"

/* A number as the sum of two doubles. */
typedef struct pair {
    double high, low;
} pair;

static const pair ln_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const pair two_pi = {0x1.921fb54442d18p+2, 0x1.1a62633145c07p-52};
static const pair two_over_ln_2 = {0x1.71547652b82fep+1, 0x1.777d0ffda0d24p-55};

static pair times(pair constant, double x) {
    double high = constant.high * x;
    return (pair){high, fma(constant.high, x, -high) + constant.low * x};
}

/* big + small + rest, without losing the low bits of `small`. */
static double sum_of_three(double big, double small, double rest) {
    double sum = big + small;
    return sum + (big - sum + small + rest);
}

static double power_of_two(int exponent) {
    return lw_f64_from_bits(lw_float_power_of_two(LW_FORMAT_F64, exponent));
}

double lw_rsqrt(double x) {
    if (x <= 0 || isinf(x))
        return 1 / sqrt(x);
    double scale = x < 1 ? 0x1p100 : 1; /* keeps the root's error from underflowing */
    x *= scale * scale;
    double root = sqrt(x), y = 1 / root;
    double error = fma(-root, y, 1) - 0.5 * fma(-root, root, x) * y * y;
    return (y + y * error) * scale;
}

double lw_exp2(double x) {
    if (isnan(x))
        return x;
    x = LW_MAX(LW_MIN(x, 1100), -1100);
    double whole = lw_nearest_whole(x);
    pair t = times(ln_2, x - whole);
    double tail = t.high * t.high * lw_factorial_series(t.high, 2, 1, 12);
    double y = sum_of_three(1, t.high, tail + t.low * (1 + t.high));
    int half = (int)whole / 2;
    return y * power_of_two(half) * power_of_two((int)whole - half);
}

double lw_log2(double x) {
    if (x <= 0 || !isfinite(x))
        return lw_rough_log2(x);
    int lift = isnormal(x) ? 0 : 64;
    double whole, m = lw_split_near_one(x * power_of_two(lift), &whole);
    double divisor = m + 1, s = (m - 1) / divisor, z = s * s;
    double s_error = (fma(-s, divisor, m - 1) - s * (m - (divisor - 1))) / divisor;
    double tail = s_error + s * z * lw_odd_series(z, 10);
    pair lead = times(two_over_ln_2, s);
    return sum_of_three(whole - lift, lead.high, lead.low + two_over_ln_2.high * tail);
}

/* These take at most an eighth of a turn. */

static double small_sine(double turns) {
    pair t = times(two_pi, turns);
    double z = -t.high * t.high;
    return t.high + (t.high * z * lw_factorial_series(z, 3, 2, 8) + t.low * (1 + z / 2));
}

static double small_cosine(double turns) {
    pair t = times(two_pi, turns);
    double z = -t.high * t.high, z_error = fma(-t.high, t.high, -z) - 2 * t.high * t.low;
    return sum_of_three(1, z / 2, z * z * lw_factorial_series(z, 4, 2, 7) + z_error / 2);
}

static double shifted_sine(double x, unsigned quarter_turns) {
    if (fabs(x) >= 0x1p48)
        x -= trunc(x);
    if (isnan(x))
        return x;
    double quarters = lw_nearest_whole(4 * x), rest = x - quarters / 4;
    unsigned quadrant = (unsigned)(int64_t)quarters + quarter_turns;
    double y = quadrant & 1 ? small_cosine(rest) : small_sine(rest);
    return y * (1 - (double)(quadrant & 2)) + 0;
}

double lw_sin_turns(double x) {
    return x == 0 ? x : shifted_sine(x, 0);
}

double lw_cos_turns(double x) {
    return shifted_sine(x, 1);
}

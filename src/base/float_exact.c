#include "base/float_exact.h"

#include <math.h>

typedef unsigned __int128 wide;

/* Whatever falls off stays as the lowest bit. */
static wide shift_right_sticky(wide value, int count) {
    if (count >= 128)
        return value != 0;
    wide kept = value >> count;
    return kept | (kept << count != value);
}

static lw_float_parts narrow(wide significand, int exponent, bool negative) {
    uint64_t high = (uint64_t)(significand >> 64);
    int excess = high ? 64 - __builtin_clzll(high) : 0;
    return (lw_float_parts){(uint64_t)shift_right_sticky(significand, excess), exponent + excess,
                            negative};
}

lw_float_parts lw_exact_fma(double a, double b, double c, lw_rounding rounding) {
    lw_float_parts x = lw_float_split(a), y = lw_float_split(b), z = lw_float_split(c);
    /* Both terms end near bit 125, so bits are lost in aligning only if few can cancel. */
    wide product = (wide)x.significand * y.significand << 20, addend = (wide)z.significand << 73;
    int exponent = x.exponent + y.exponent - 20, addend_exponent = z.exponent - 73;
    bool negative = x.negative != y.negative;
    if (!product || (addend && addend_exponent > exponent)) {
        product = product ? shift_right_sticky(product, addend_exponent - exponent) : 0;
        exponent = addend_exponent;
    } else if (addend) {
        addend = shift_right_sticky(addend, exponent - addend_exponent);
    }
    if (negative == z.negative)
        return narrow(product + addend, exponent, negative);
    if (product == addend)
        return (lw_float_parts){.negative = rounding == LW_DOWNWARD};
    return product > addend ? narrow(product - addend, exponent, negative)
                            : narrow(addend - product, exponent, z.negative);
}

lw_float_parts lw_exact_quotient(double a, double b) {
    lw_float_parts x = lw_float_split(a), y = lw_float_split(b);
    wide dividend = (wide)x.significand << 60;
    uint64_t quotient = (uint64_t)(dividend / y.significand);
    return (lw_float_parts){quotient | ((wide)quotient * y.significand != dividend),
                            x.exponent - y.exponent - 60, x.negative != y.negative};
}

lw_float_parts lw_exact_root(double a) {
    lw_float_parts x = lw_float_split(a), root = lw_float_split(sqrt(a));
    /* The host's root is the nearest double; its square tells on which side the true one lies. */
    wide square = (wide)root.significand * root.significand;
    wide wanted = (wide)x.significand << (x.exponent - 2 * root.exponent);
    root.significand = root.significand * 8 + (wanted > square) - (wanted < square);
    root.exponent -= 3;
    return root;
}

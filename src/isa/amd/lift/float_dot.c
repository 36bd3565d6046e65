/* The unit is not IEEE's. It aligns two exact products and the sum to one grid, drops what lies
 * below, and subtracts by ones' complement. The model is the one that AMD's rocjitsu project fitted
 * to results from gfx1100 cards.
 *
 * The loops have no branches and fixed lengths, so that compilers turn them into vector code. */
#include "isa/amd/lift/float_dot.h"

#include <math.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(__SANITIZE_THREAD__)
#define FOR_EACH_VECTOR_UNIT __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_VECTOR_UNIT
#endif
#define IN_LOOP static inline __attribute__((always_inline))

enum { SIDE = 16, PAIRS = 8, NO_EXPONENT = -1000 };

static const uint32_t SIGN = 0x80000000, INFINITE = 0x7f800000, QUIET = 0x400000;

/* A factor is size * 2^(exponent - 12), and a product is size * 2^(exponent - 24). */
typedef struct term {
    int32_t size, exponent;
    int32_t negative; /* all ones, or 0 */
} term;

IN_LOOP lw_float_format factor_format(uint32_t kind) {
    return kind & LW_AMD_DOT_BF16 ? LW_FORMAT_BF16 : LW_FORMAT_F16;
}

/* From the low half. A subnormal bf16 counts as zero. */
IN_LOOP term factor(uint32_t bits, uint32_t kind) {
    lw_float_format format = factor_format(kind);
    int32_t field = (int32_t)((bits & 0x7fff) >> format.fraction_bits);
    int32_t fraction = (int32_t)((bits << (12 - format.fraction_bits)) & 0xfff);
    int32_t size = field ? fraction | 0x1000 : kind & LW_AMD_DOT_BF16 ? 0 : fraction;
    int32_t exponent = LW_MAX(field, 1) - lw_float_bias(format);
    return (term){size, size ? exponent : NO_EXPONENT, (int32_t)(bits << 16) >> 31};
}

IN_LOOP term product(term a, term b) {
    return (term){a.size * b.size, a.exponent + b.exponent, a.negative ^ b.negative};
}

IN_LOOP int32_t aligned(term t, int32_t exponent) {
    return t.size >> LW_MIN((uint32_t)(exponent - t.exponent), 31U);
}

/* Of size * 2^exponent, to nearest; subnormals become zero. */
IN_LOOP uint32_t round_to_f32(int32_t size, int32_t exponent) {
    int32_t bits = (int32_t)lw_f32_bits((float)size), field = (bits >> 23) + exponent;
    uint32_t result = field < 255 ? (uint32_t)bits + ((uint32_t)exponent << 23) : INFINITE;
    return (size != 0) & (field > 0) ? result : 0;
}

IN_LOOP uint32_t round_to_f16(int32_t size, int32_t exponent, uint32_t kind) {
    /* Folding the low bits into one keeps the first rounding exact. */
    int32_t folded = size < 1 << 24 ? size : (size | ((size & 15) + 15)) & ~15;
    int32_t exact = (int32_t)round_to_f32(folded, exponent);
    int32_t binade = LW_MAX(exact & (int32_t)INFINITE, (int32_t)lw_f32_bits(0x1p-14F));
    float shifter = lw_f32_from_bits((uint32_t)binade + (13 << 23));
    uint32_t result = lw_f32_bits(lw_f32_from_bits((uint32_t)exact) + shifter - shifter);
    uint32_t largest = lw_f32_bits(65504);
    return result <= largest ? result : kind & LW_AMD_DOT_SATURATE ? largest : INFINITE;
}

IN_LOOP uint32_t add_products(uint32_t sum, term p, term q, uint32_t kind) {
    bool to_f16 = (kind & (LW_AMD_DOT_NARROW | LW_AMD_DOT_BF16)) == LW_AMD_DOT_NARROW;
    int32_t field = (int32_t)(sum >> 23 & 255);
    term c = {field ? (int32_t)((sum & 0x7fffff) | 0x800000) << 3 : 0,
              field ? field - 129 : NO_EXPONENT, (int32_t)sum >> 31};
    int32_t exponent = LW_MAX(LW_MAX(p.exponent, q.exponent), c.exponent);
    exponent = to_f16 ? LW_MAX(exponent, -16) : exponent;
    int32_t total = aligned(c, exponent) + (aligned(p, exponent) ^ p.negative ^ c.negative) +
                    (aligned(q, exponent) ^ q.negative ^ c.negative);
    uint32_t result = to_f16 ? round_to_f16(abs(total), exponent - 24, kind)
                             : round_to_f32(abs(total), exponent - 24);
    result |= result ? ((uint32_t)total ^ sum) & SIGN : 0;
    if (kind & LW_AMD_DOT_NARROW && !to_f16)
        result &= 0xffff0000;
    return field == 255 ? sum | (sum & 0x7fffff ? QUIET : 0) : result;
}

/* Not zero if either half is an infinity or a NaN. */
IN_LOOP uint32_t has_special(uint32_t pair, uint32_t kind) {
    lw_float_format format = factor_format(kind);
    uint32_t fields = pair & (uint32_t)lw_float_infinity(format) * 0x10001;
    return (fields + (uint32_t)lw_float_least_normal(format) * 0x10001) & 0x80008000;
}

static double factor_value(uint32_t bits, uint32_t kind) {
    lw_float_format format = factor_format(kind);
    bits &= 0xffff;
    return lw_float_to_double(format, kind & LW_AMD_DOT_BF16 ? lw_float_flush(format, bits) : bits);
}

/* A NaN factor gives a NaN of the unit's own; then comes an invalid product, then a NaN sum. */
static uint32_t add_special_products(uint32_t sum, uint32_t a, uint32_t b, uint32_t kind) {
    double a_low = factor_value(a, kind), a_high = factor_value(a >> 16, kind);
    double b_low = factor_value(b, kind), b_high = factor_value(b >> 16, kind);
    if (isunordered(a_low, b_low) || isunordered(a_high, b_high))
        return !(kind & LW_AMD_DOT_NARROW) ? 0xffc00a3d
               : kind & LW_AMD_DOT_BF16    ? 0xfffd0000
                                           : 0xffc7a000;
    double products = a_low * b_low + a_high * b_high;
    if (!isnan(products) && lw_float_is_nan(LW_FORMAT_F32, sum))
        return sum | QUIET;
    double total = products + lw_f32_from_bits(sum);
    return isnan(total) ? SIGN | INFINITE | QUIET : lw_f32_bits((float)total);
}

uint64_t lw_amd_dot2(uint64_t a, uint64_t b, uint64_t c, uint32_t parameter) {
    uint32_t x = (uint32_t)a, y = (uint32_t)b, kind = parameter;
    if (has_special(x, kind) | has_special(y, kind))
        return add_special_products((uint32_t)c, x, y, kind);
    return add_products((uint32_t)c, product(factor(x, kind), factor(y, kind)),
                        product(factor(x >> 16, kind), factor(y >> 16, kind)), kind);
}

typedef struct term_row {
    int32_t size[SIDE], exponent[SIDE], negative[SIDE];
} term_row;

IN_LOOP void unpack_factors(term_row *restrict row, const uint32_t *restrict words, unsigned shift,
                            uint32_t kind) {
    for (unsigned i = 0; i < SIDE; i++) {
        term t = factor(words[i] >> shift, kind);
        row->size[i] = t.size;
        row->exponent[i] = t.exponent;
        row->negative[i] = t.negative;
    }
}

IN_LOOP term term_at(const term_row *row, unsigned i) {
    return (term){row->size[i], row->exponent[i], row->negative[i]};
}

/* Adds one pair of terms to every sum of one group's. */
IN_LOOP void multiply_pair(uint32_t *restrict sums, const uint32_t *a, const uint32_t *b,
                           unsigned group, unsigned lanes, uint32_t kind) {
    term_row a_low, a_high, b_low, b_high;
    unpack_factors(&a_low, a, 0, kind);
    unpack_factors(&a_high, a, 16, kind);
    unpack_factors(&b_low, b, 0, kind);
    unpack_factors(&b_high, b, 16, kind);
    for (unsigned row = group; row < SIDE; row += lanes / SIDE) {
        term low = term_at(&a_low, row), high = term_at(&a_high, row);
        uint32_t *line = sums + row * SIDE;
        for (unsigned i = 0; i < SIDE; i++)
            line[i] = add_products(line[i], product(low, term_at(&b_low, i)),
                                   product(high, term_at(&b_high, i)), kind);
    }
}

static void multiply_special_pair(uint32_t *sums, const uint32_t *a, const uint32_t *b,
                                  unsigned group, unsigned lanes, uint32_t kind) {
    for (unsigned row = group; row < SIDE; row += lanes / SIDE)
        for (unsigned i = 0; i < SIDE; i++)
            sums[row * SIDE + i] = (uint32_t)lw_amd_dot2(a[row], b[i], sums[row * SIDE + i], kind);
}

IN_LOOP void multiply_floats(uint32_t *sums, const uint32_t *const sources[3], unsigned lanes,
                             uint32_t kind) {
    for (unsigned at = 0; at < PAIRS * lanes; at += SIDE) {
        const uint32_t *a = sources[0] + at, *b = sources[1] + at;
        unsigned group = at % lanes / SIDE;
        uint32_t special = 0;
        for (unsigned i = 0; i < SIDE; i++)
            special |= has_special(a[i], kind) | has_special(b[i], kind);
        if (special)
            multiply_special_pair(sums, a, b, group, lanes, kind);
        else
            multiply_pair(sums, a, b, group, lanes, kind);
    }
}

FOR_EACH_VECTOR_UNIT static void multiply_any_floats(uint32_t *sums,
                                                     const uint32_t *const sources[3],
                                                     unsigned lanes, uint32_t kind) {
    enum { BF16 = LW_AMD_DOT_BF16, NARROW = LW_AMD_DOT_NARROW, SATURATE = LW_AMD_DOT_SATURATE };
    switch (kind) {
    case 0: multiply_floats(sums, sources, lanes, 0); break;
    case BF16: multiply_floats(sums, sources, lanes, BF16); break;
    case NARROW: multiply_floats(sums, sources, lanes, NARROW); break;
    case NARROW | SATURATE: multiply_floats(sums, sources, lanes, NARROW | SATURATE); break;
    default: multiply_floats(sums, sources, lanes, NARROW | BF16); break;
    }
}

/* In either wave size, the registers of C hold it in row order. */
void lw_amd_float_wmma(uint32_t *result, const uint32_t *const sources[3], unsigned lanes,
                       uint32_t parameter) {
    memcpy(result, sources[2], sizeof *result * SIDE * SIDE);
    multiply_any_floats(result, sources, lanes, parameter);
}

/* Element k of each of 16 lanes. */
IN_LOOP void unpack_integers(int32_t *restrict row, const uint32_t *restrict words, unsigned lanes,
                             unsigned k, unsigned width, bool is_signed) {
    uint32_t mask = (1U << width) - 1, sign = (uint32_t)is_signed << (width - 1);
    words += k * width / 32 * lanes;
    for (unsigned i = 0; i < SIDE; i++)
        row[i] = (int32_t)(((words[i] >> k * width % 32 & mask) ^ sign) - sign);
}

IN_LOOP uint32_t add_saturating(uint32_t a, uint32_t b) {
    uint32_t sum = a + b;
    return (int32_t)((sum ^ a) & (sum ^ b)) < 0 ? (a >> 31) + INT32_MAX : sum;
}

/* A saturating sum is limited after each 16 bits' worth of elements. */
FOR_EACH_VECTOR_UNIT static void multiply_integers(uint32_t *restrict sums,
                                                   const uint32_t *const sources[3], unsigned lanes,
                                                   unsigned group, uint32_t kind) {
    unsigned width = kind & LW_AMD_DOT_NIBBLES ? 4 : 8;
    unsigned step = kind & LW_AMD_DOT_SATURATE ? 16 / width : SIDE;
    int32_t a[SIDE][SIDE], b[SIDE][SIDE];
    for (unsigned k = 0; k < SIDE; k++) {
        unpack_integers(a[k], sources[0] + group * SIDE, lanes, k, width,
                        kind & LW_AMD_DOT_SIGNED_A);
        unpack_integers(b[k], sources[1] + group * SIDE, lanes, k, width,
                        kind & LW_AMD_DOT_SIGNED_B);
    }
    for (unsigned row = group; row < SIDE; row += lanes / SIDE) {
        uint32_t *line = sums + row * SIDE;
        for (unsigned first = 0; first < SIDE; first += step) {
            uint32_t part[SIDE] = {0};
            for (unsigned k = first; k < first + step; k++)
                for (unsigned i = 0; i < SIDE; i++)
                    part[i] += (uint32_t)(a[k][row] * b[k][i]);
            for (unsigned i = 0; i < SIDE; i++)
                line[i] = step < SIDE ? add_saturating(line[i], part[i]) : line[i] + part[i];
        }
    }
}

void lw_amd_integer_wmma(uint32_t *result, const uint32_t *const sources[3], unsigned lanes,
                         uint32_t parameter) {
    memcpy(result, sources[2], sizeof *result * SIDE * SIDE);
    for (unsigned group = 0; group < lanes / SIDE; group++)
        multiply_integers(result, sources, lanes, group, parameter);
}

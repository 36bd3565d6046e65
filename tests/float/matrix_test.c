/* WMMA, with A in v[2:9], B in v[10:17], and C and the result from v18. */
#include <math.h>

#include "float/kernel.h"
#include "isa/amd/lift/float_dot.h"

enum { SIDE = 16, A = 0, B = 8, C = 16 };

/* Element k of a row of A or of a column of B. */
static uint32_t element(const thread *t, unsigned first, unsigned k, unsigned width) {
    return lw_bit_field(t->v[first + k * width / 32], k * width % 32, width);
}

static uint32_t sum_at(const thread *threads, unsigned wave_size, unsigned row, unsigned column) {
    unsigned groups = wave_size / SIDE;
    return threads[row % groups * SIDE + column].v[C + row / groups];
}

/* Every lane takes part, so EXEC is set to just one. */
static void multiply(const char *name, unsigned factor_words, const char *modifiers,
                     unsigned wave_size, thread before[64], thread after[64]) {
    for (unsigned i = SIDE; i < 64; i++)
        memcpy(before[i].v, before[i % SIDE].v, C * sizeof *before[i].v);
    memcpy(after, before, 64 * sizeof *before);
    unsigned last = 17 + SIDE * SIDE / wave_size;
    run_instructions(
        format_text("s_mov_b32 exec_lo, 1\nv_wmma_%s v[18:%u], v[2:%u], v[10:%u], v[18:%u] %s\n"
                    "s_mov_b32 exec_lo, -1",
                    name, last, 1 + factor_words, 9 + factor_words, last, modifiers),
        wave_size, USUAL_MODE, after, 64);
}

typedef struct float_form {
    const char *name, *modifiers;
    lw_ir_type factors, sums;
    unsigned shift; /* of a 16-bit sum in its register */
    double sign;    /* that the modifiers give to the product */
} float_form;

static const float_form float_forms[] = {
    {"f32_16x16x16_f16", "", LW_F16, LW_F32, 0, 1},
    {"f32_16x16x16_f16", "neg_lo:[0,1,0] neg_hi:[0,1,0]", LW_F16, LW_F32, 0, -1},
    {"f32_16x16x16_bf16", "", LW_BF16, LW_F32, 0, 1},
    {"f16_16x16x16_f16", "", LW_F16, LW_F16, 0, 1},
    {"f16_16x16x16_f16", "op_sel:[0,0,1]", LW_F16, LW_F16, 16, 1},
    {"bf16_16x16x16_bf16", "op_sel:[0,0,1]", LW_BF16, LW_BF16, 16, 1},
};

/* One or two numbers from -4 to 4. */
static uint32_t moderate_word(lw_ir_type type, uint64_t *seed) {
    uint64_t word = 0;
    for (int i = 0; i < (type == LW_F32 ? 1 : 2); i++)
        word = word << 16 | judge_bits(type, 0, ldexp((int32_t)random_next(seed), -29));
    return (uint32_t)word;
}

static void try_float_form(const float_form *form, unsigned wave_size, uint64_t *seed) {
    thread before[64], after[64];
    for (unsigned i = 0; i < 64 * 32; i++)
        before[i / 32].v[i % 32] = moderate_word(i % 32 < C ? form->factors : form->sums, seed);
    multiply(form->name, 8, form->modifiers, wave_size, before, after);
    for (unsigned at = 0; at < SIDE * SIDE; at++) {
        unsigned row = at / SIDE, column = at % SIDE;
        uint32_t old = sum_at(before, wave_size, row, column),
                 got = sum_at(after, wave_size, row, column);
        double sum = judge_value(form->sums, old >> form->shift), size = fabs(sum);
        for (unsigned k = 0; k < SIDE; k++) {
            double term = judge_value(form->factors, element(&before[row], A, k, 16)) *
                          judge_value(form->factors, element(&before[column], B, k, 16));
            sum += form->sign * term;
            size += fabs(term);
        }
        double bound = ldexp(8 * size, -lw_type_format(form->sums).fraction_bits);
        assert_true(fabs(judge_value(form->sums, got >> form->shift) - sum) <= bound);
        if (form->sums != LW_F32)
            assert_int_equal((got ^ old) & ~(0xffffU << form->shift), 0);
    }
}

static void float_products_are_close(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t i = 0; i < 2 * LW_COUNT(float_forms); i++)
        try_float_form(&float_forms[i / 2], i % 2 ? 64 : 32, &seed);
}

static void try_integer_form(unsigned width, unsigned flags, unsigned wave_size, uint64_t *seed) {
    bool signed_a = flags & 1, signed_b = flags & 2, clamp = flags & 4;
    thread before[64], after[64];
    for (unsigned i = 0; i < 64 * 32; i++)
        before[i / 32].v[i % 32] =
            i % 32 < C ? (uint32_t)random_next(seed) : (uint32_t)sample(LW_I32, seed) ^ 0x80000000;
    multiply(format_text("i32_16x16x16_iu%u", width), width / 2,
             format_text("neg_lo:[%d,%d,0] %s", signed_a, signed_b, clamp ? "clamp" : ""),
             wave_size, before, after);
    for (unsigned at = 0; at < SIDE * SIDE; at++) {
        unsigned row = at / SIDE, column = at % SIDE;
        int64_t sum = (int32_t)sum_at(before, wave_size, row, column);
        for (unsigned k = 0; k < SIDE; k++) {
            sum += lw_sign_extend(element(&before[row], A, k, width), signed_a ? width : 32) *
                   lw_sign_extend(element(&before[column], B, k, width), signed_b ? width : 32);
            if (clamp && (k + 1) * width % 16 == 0)
                sum = LW_MAX(LW_MIN(sum, INT32_MAX), INT32_MIN);
        }
        assert_int_equal(sum_at(after, wave_size, row, column), (uint32_t)sum);
    }
}

static void integer_products_are_exact(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned i = 0; i < 32; i++)
        try_integer_form(i & 8 ? 8 : 4, i % 8, i & 16 ? 64 : 32, &seed);
}

static void a_constant_fills_the_sums(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint32_t result;
    } cases[] = {{"f32_16x16x16_f16", 0x40000000},
                 {"f32_16x16x16_bf16", 0x40000000},
                 {"f16_16x16x16_f16", 0x4000},
                 {"bf16_16x16x16_bf16", 0x4000}};
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        thread threads[64] = {0};
        run_instructions(format_text("v_wmma_%s v[18:25], v[2:9], v[10:17], 2.0", cases[i].name),
                         32, USUAL_MODE, threads, 64);
        for (unsigned at = 0; at < SIDE * SIDE; at++)
            assert_int_equal(sum_at(threads, 32, at / SIDE, at % SIDE), cases[i].result);
    }
}

static double binade(double x, double least) {
    return x == 0 ? 0 : fmax(ldexp(1, ilogb(x)), least);
}

/* One step as docs/floats.md words it, for finite operands. */
static uint32_t documented_step(uint32_t a, uint32_t b, uint32_t c, lw_ir_type factors,
                                bool narrow) {
    bool to_f16 = narrow && factors == LW_F16;
    double sum = judge_value(LW_F32, lw_float_flush(LW_FORMAT_F32, c)), terms[2];
    double grid = 0x1p-26 * fmax(binade(sum, 0), to_f16 ? 0x1p-14 : 0x1p-900);
    for (int i = 0; i < 2; i++, a >>= 16, b >>= 16) {
        unsigned mode = factors == LW_BF16 ? LW_FLUSH_INPUTS : 0;
        double x = judge_value(LW_F64, judge_conversion(LW_F64, factors, mode, a));
        double y = judge_value(LW_F64, judge_conversion(LW_F64, factors, mode, b));
        double least = factors == LW_F16 ? 0x1p-14 : 0;
        grid = fmax(grid, 0x1p-24 * binade(x, least) * binade(y, least));
        terms[i] = x * y * copysign(1, sum);
    }
    double total = trunc(fabs(sum) / grid);
    for (int i = 0; i < 2; i++)
        total += trunc(terms[i] / grid) - (signbit(terms[i]) != 0);
    total *= copysign(1, sum);
    total = to_f16 ? judge_value(LW_F16, judge_bits(LW_F16, 0, total * grid)) : (float)total * grid;
    uint32_t bits = fabs(total) < 0x1p-126 ? 0 : (uint32_t)judge_bits(LW_F32, 0, total);
    return narrow && !to_f16 ? bits & 0xffff0000 : bits;
}

static uint32_t finite_sample(lw_ir_type type, uint64_t *seed) {
    uint64_t bits = sample(type, seed);
    return isfinite(judge_value(type, bits)) ? (uint32_t)bits : 0;
}

static void a_dot_product_is_as_documented(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (uint32_t i = 0; i < 100000; i++) {
        uint32_t kind = i % 4, pairs[2];
        lw_ir_type type = kind & LW_AMD_DOT_BF16 ? LW_BF16 : LW_F16;
        lw_ir_type sums = kind & LW_AMD_DOT_NARROW ? type : LW_F32;
        for (int k = 0; k < 2; k++) {
            pairs[k] = finite_sample(type, &seed);
            pairs[k] |= finite_sample(type, &seed) << 16;
        }
        uint32_t c = (uint32_t)judge_conversion(LW_F32, sums, 0, finite_sample(sums, &seed));
        assert_int_equal(lw_amd_dot2(pairs[0], pairs[1], c, kind),
                         documented_step(pairs[0], pairs[1], c, type, sums != LW_F32));
    }
}

/* The vector code against the scalar, on edge values too. */
static void a_multiply_is_eight_dot_products(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (uint32_t round = 0; round < 200; round++) {
        uint32_t kind = round % 4, a[256], b[256], c[256], d[256];
        lw_ir_type type = kind & LW_AMD_DOT_BF16 ? LW_BF16 : LW_F16;
        uint32_t finite = round % 8 < 4 ? 0xbfffbfff : UINT32_MAX;
        for (unsigned i = 0; i < 256; i++) {
            a[i] = (uint32_t)(sample(type, &seed) * 0x10003) & finite;
            b[i] = (uint32_t)(sample(type, &seed) * 0x10003) & finite;
            c[i] = (uint32_t)judge_conversion(LW_F32, type, 0, sample(type, &seed));
        }
        lw_amd_float_wmma(d, (const uint32_t *[]){a, b, c}, 32, kind);
        for (unsigned at = 0; at < 256; at++) {
            unsigned row = at / SIDE, group = row % 2 * SIDE;
            uint64_t sum = c[at];
            for (unsigned k = 0; k < 8; k++)
                sum =
                    lw_amd_dot2(a[32 * k + group + row], b[32 * k + group + at % SIDE], sum, kind);
            assert_int_equal(d[at], sum);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(float_products_are_close),
        cmocka_unit_test(integer_products_are_exact),
        cmocka_unit_test(a_constant_fills_the_sums),
        cmocka_unit_test(a_dot_product_is_as_documented),
        cmocka_unit_test(a_multiply_is_eight_dot_products),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

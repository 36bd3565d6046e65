/* The maths, common, geometric and relational functions. */
#include "builtins/expressions.h"

#define SCALAR .widths = ONLY(1)
#define POINTS .widths = ONLY(1) | ONLY(2) | ONLY(3) | ONLY(4)
#define SINGLE ONLY(FLOAT)
#define NO_SINGLE (ONLY(HALF) | ONLY(DOUBLE))

/* Rows marked "libclc" avoid a fault of libclc 22's, which its bitcode also shows on x86-64. */

static void elementary_functions(void **state) {
    (void)state;
    static const expression table[] = {
        {"acos(x)", FLOATS, .ulps = 4, SCALAR},
        {"acosh(x)", FLOATS, .ulps = 4, SCALAR},
        {"acospi(x)", FLOATS, .ulps = 5, SCALAR},
        {"asin(x)", FLOATS, .ulps = 4, SCALAR},
        {"asinh(x)", FLOATS, .ulps = 4, SCALAR},
        {"asinpi(x)", FLOATS, .ulps = 5, SCALAR},
        {"atan(x)", FLOATS, .ulps = 5, SCALAR},
        {"atanh(x)", FLOATS, .ulps = 5, SCALAR},
        {"atanpi(x)", FLOATS, .ulps = 5, SCALAR},
        {"cbrt(x)", FLOATS, .ulps = 2, SCALAR},
        {"cos(x)", FLOATS, .ulps = 4, SCALAR},
        {"cosh(x)", FLOATS, .ulps = 4, SCALAR},
        {"cospi(x)", FLOATS, .ulps = 4, SCALAR},
        {"erf(x)", FLOATS, .ulps = 16, SCALAR},
        {"erfc(x)", FLOATS, .ulps = 16, SCALAR},
        {"exp(x)", FLOATS, .ulps = 3, SCALAR},
        {"exp10(x)", FLOATS, .ulps = 3, SCALAR},
        {"exp2(x)", FLOATS, .ulps = 3, SCALAR},
        {"exp2(x)", FLOATS, .ulps = 3, .moderate = true, .widths = ONLY(3)}, /* libclc flushes */
        {"expm1(x)", FLOATS, .ulps = 3, SCALAR},
        {"log(x)", FLOATS, .ulps = 3, SCALAR},
        {"log10(x)", FLOATS, .ulps = 3, SCALAR},
        {"log1p(x)", FLOATS, .ulps = 2, SCALAR},
        {"log2(x)", FLOATS, .ulps = 3},
        {"rsqrt(x)", FLOATS, .ulps = 2},
        {"sin(x)", FLOATS, .ulps = 4, SCALAR},
        {"sinh(x)", FLOATS, .ulps = 4, SCALAR},
        {"sinpi(x)", FLOATS, .ulps = 4, SCALAR},
        {"tan(x)", FLOATS, .ulps = 5, SCALAR},
        {"tanh(x)", FLOATS, .ulps = 5, SCALAR},
        {"tanpi(x)", FLOATS, .ulps = 6, SCALAR},
        {"tgamma(x)", FLOATS, .ulps = 64, .moderate = true, SCALAR}, /* libclc loses digits */
        {"atan2(x, y)", FLOATS, .ulps = 6, SCALAR},
        {"atan2pi(x, y)", FLOATS, .ulps = 6, SCALAR},
        {"hypot(x, y)", FLOATS, .ulps = 4, SCALAR},
        /* libclc overflows on a huge power of a subnormal double. */
        {"pow(x, fmin(fmax(y, (S)-60000), (S)60000))", FLOATS, .ulps = 16, SCALAR},
        {"powr(x, fmin(fmax(y, (S)-60000), (S)60000))", FLOATS, .ulps = 16, SCALAR},
        {"pown(x, n)", FLOATS, .ulps = 16, SCALAR},
        {"rootn(x, n)", FLOATS, .ulps = 16, SCALAR},
        {"({ T c; T s = sincos(x, &c); n > 0 ? s : c; })", FLOATS, .ulps = 4, SCALAR},
        /* OpenCL sets no bound for these. */
        {"lgamma(x)", FLOATS, .ulps = 64, .floor = 4, .moderate = true, SCALAR},
        {"({ int s; lgamma_r(x, &s); s; })", FLOATS, .result = "int", .moderate = true, SCALAR},
    };
    compare_expressions("elementary", table, LW_COUNT(table));
}

static void exact_functions(void **state) {
    (void)state;
    static const expression table[] = {
        {"x + y", .types = FLOATS},
        {"x - y", .types = FLOATS},
        {"x * y", .types = FLOATS},
        {"x / y", NO_SINGLE, .ulps = 0},
        {"x / y", SINGLE, .ulps = 2.5},
        {"sqrt(x)", NO_SINGLE, .ulps = 0},
        {"sqrt(x)", SINGLE, .ulps = 3},
        {"fma(x, y, z)", ONLY(DOUBLE), .ulps = 0},
        {"fma(x, y, z)", SINGLE, .moderate = true, .same_type = true}, /* libclc flushes */
        {"fma(x, y, z)", ONLY(HALF), .ulps = 0.5},
        {"mad(x, y, z)", FLOATS, .ulps = 2, .floor = 256, .moderate = true},
        {"ceil(x)", .types = FLOATS},
        {"floor(x)", .types = FLOATS},
        {"rint(x)", .types = FLOATS},
        {"round(x)", .types = FLOATS},
        {"trunc(x)", .types = FLOATS},
        {"fabs(x)", .types = FLOATS},
        {"copysign(x, y)", FLOATS, .moderate = true},
        {"fdim(x, y)", .types = FLOATS},
        /* Either zero may be the larger, so adding one hides the sign. */
        {"fmax(x, y) + 0", .types = FLOATS},
        {"fmin(x, y) + 0", .types = FLOATS},
        {"maxmag(x, y) + 0", .types = FLOATS},
        {"minmag(x, y) + 0", .types = FLOATS},
        {"fmod(x, y)", NO_SINGLE, SCALAR},
        {"remainder(x, y)", NO_SINGLE, SCALAR},
        {"({ int q; remquo(x, y, &q); })", NO_SINGLE, SCALAR},
        /* libclc has no subnormal floats in these. */
        {"fmod(x * 0x1p40f, y)", SINGLE, .moderate = true},
        {"remainder(x * 0x1p40f, y)", SINGLE, .moderate = true},
        {"({ int$ q; remquo(x * 0x1p40f, y, &q); })", SINGLE, .moderate = true},
        {"({ int q; remquo(x, y, &q); q % 8; })", FLOATS, .result = "int", .moderate = true,
         SCALAR},
        {"({ T w; fract(x, &w); })", FLOATS, .ulps = 1},
        {"({ T w; fract(x, &w); w; })", .types = FLOATS},
        {"({ T w; modf(x, &w); })", .types = FLOATS},
        {"({ T w; modf(x, &w); w; })", .types = FLOATS},
        {"({ int$ e; frexp(x, &e); })", .types = FLOATS},
        {"({ int$ e; frexp(x, &e); e; })", FLOATS, .result = "int", POINTS},
        {"ldexp(x, n)", .types = FLOATS},
        {"logb(x)", .types = FLOATS},
        {"isnan(x) ? 0 : ilogb(x)", FLOATS, .result = "int", SCALAR},
        {"nextafter(x, y)", NO_HALF, .same_type = true},
        {"nextafter(x, y)", ONLY(HALF), .moderate = true, SCALAR,
         .reference = "x + sign(y - x) * ldexp(1.0, ilogb(nextafter(x, y)) - 10)"},
        {"nan(convert_#$(n))", NO_HALF, .same_type = true},
    };
    compare_expressions("exact", table, LW_COUNT(table));
}

/* The native functions have no bound, so they get that of the half_ ones. */
static void fast_functions(void **state) {
    (void)state;
#define FAST(text) \
    {"half_" text, SINGLE, 8192, .floor = 1, .moderate = true, .same_type = true, SCALAR}, { \
        "native_" text, SINGLE, 8192, .floor = 1, .moderate = true, .same_type = true, \
            .widths = ONLY(2) \
    }
    static const expression table[] = {
        FAST("cos(x)"),
        FAST("divide(x, y)"),
        FAST("exp(x)"),
        FAST("exp10(x)"),
        FAST("exp2(x)"),
        FAST("log(x)"),
        FAST("log10(x)"),
        FAST("log2(x)"),
        FAST("powr(fabs(x), y)"),
        FAST("recip(x)"),
        FAST("rsqrt(x)"),
        FAST("sin(x)"),
        FAST("sqrt(x)"),
        FAST("tan(x / 16)"),
        {"fast_distance(x, y)", SINGLE, 8192, .moderate = true, .same_type = true, POINTS},
        {"fast_length(x)", SINGLE, 8192, .moderate = true, .same_type = true, POINTS},
        {"fast_normalize(x)", SINGLE, 8192, .moderate = true, .same_type = true, POINTS},
    };
    compare_expressions("fast", table, LW_COUNT(table));
}

static void common_and_geometric_functions(void **state) {
    (void)state;
    static const expression table[] = {
        {"clamp(x, fmin(y, z), fmax(y, z))", FLOATS, .moderate = true},
        {"clamp(x, (S)0, (S)1)", FLOATS, .moderate = true},
        {"degrees(x)", FLOATS, .ulps = 2},
        {"radians(x)", FLOATS, .ulps = 2},
        {"max(x, y)", FLOATS, .moderate = true},
        {"min(x, y)", FLOATS, .moderate = true},
        {"mix(x, y, fabs(z) / 16)", FLOATS, 2, .floor = 32, .moderate = true},
        {"step(x, y)", .types = FLOATS},
        {"smoothstep(-fabs(x), fabs(y), z)", FLOATS, 8, .floor = 1, .moderate = true},
        {"sign(x) + 0", .types = FLOATS}, /* libclc keeps a NaN's sign */
        {"cross(x, y)", FLOATS, 3, .floor = 256, .moderate = true, .widths = ONLY(3) | ONLY(4)},
        {"dot(x, y)", FLOATS, 7, .floor = 256, .moderate = true, POINTS},
        {"distance(x, y)", FLOATS, 10, .moderate = true, POINTS},
        {"length(x)", FLOATS, 5, .moderate = true, POINTS},
        {"normalize(x)", FLOATS, 6, .moderate = true, POINTS},
    };
    compare_expressions("common", table, LW_COUNT(table));
}

static void relational_functions(void **state) {
    (void)state;
#define RELATION(text) {"convert_int$(" text ")", FLOATS, .result = "int"}
    static const expression table[] = {
        RELATION("isequal(x, y)"),
        RELATION("isnotequal(x, y)"),
        RELATION("isgreater(x, y)"),
        RELATION("isgreaterequal(x, y)"),
        RELATION("isless(x, y)"),
        RELATION("islessequal(x, y)"),
        RELATION("islessgreater(x, y)"),
        RELATION("isordered(x, y)"),
        RELATION("isunordered(x, y)"),
        RELATION("isfinite(x)"),
        RELATION("isinf(x)"),
        RELATION("isnan(x)"),
        RELATION("signbit(x) & (x == x)"),
        {"convert_int$(isnormal(x))", NO_HALF, .result = "int", .same_type = true},
        {"convert_int$(isnormal(x))", ONLY(HALF), .result = "int",
         .reference = "convert_int$(isfinite(x) & (fabs(x) >= 0x1p-14))"},
        {"select(x, y, convert_#$(n))", .types = INTEGERS | FLOATS},
        {"bitselect(x, y, z)", INTEGERS | NO_HALF, .same_type = true},
        {"bitselect(x, y, (T)-0.0)", ONLY(HALF), .moderate = true, .reference = "copysign(x, y)"},
        {"any(x)", SIGNED, .result = "int"},
        {"all(x)", SIGNED, .result = "int"},
    };
    compare_expressions("relational", table, LW_COUNT(table));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elementary_functions), cmocka_unit_test(exact_functions),
        cmocka_unit_test(fast_functions),       cmocka_unit_test(common_and_geometric_functions),
        cmocka_unit_test(relational_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

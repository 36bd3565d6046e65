/* Integer functions and operators, shuffles, and conversions between all types. */
#include "builtins/expressions.h"

#include "base/bits.h"

#define WORDS (ONLY(INT) | ONLY(UINT))

static void integer_functions(void **state) {
    (void)state;
    static const expression table[] = {
        {"as_@$(abs(x))", .types = INTEGERS},
        {"as_@$(abs_diff(x, y))", .types = INTEGERS},
        {"add_sat(x, y)", .types = INTEGERS},
        {"sub_sat(x, y)", .types = INTEGERS},
        {"hadd(x, y)", .types = INTEGERS},
        {"rhadd(x, y)", .types = INTEGERS},
        {"clamp(x, min(y, z), max(y, z))", .types = INTEGERS},
        {"clz(x)", .types = INTEGERS},
        {"popcount(x)", .types = INTEGERS},
        {"mad_hi(x, y, z)", .types = INTEGERS},
        {"mad_sat(x, y, z)", .types = INTEGERS & ~ONLY(LONG)},
        /* libclc 22 is wrong for many signs and sizes of long, on x86-64 too. */
        {"mad_sat(x << (T)40, z > (T)8 ? y << (T)40 : y, z)", ONLY(LONG), .moderate = true},
        {"mul_hi(x, y)", .types = INTEGERS},
        {"rotate(x, y)", .types = INTEGERS},
        {"mul24(x >> 8, y >> 16)", .types = WORDS},
        {"mad24(x >> 17, y >> 17, z >> 1)", .types = WORDS},
        {"convert_long$(upsample(x, as_#$(y)))", INTEGERS & (ONLY(LONG) - 1), .result = "long"},
        {"x * y + z", .types = UNSIGNED & ~ONLY(USHORT)},
        {"x * (y >> (T)1) - z", .types = ONLY(USHORT)},
        {"(x << y) ^ (z >> y)", .types = INTEGERS},
        {"x / (y >> (T)1 << (T)2 | (T)1)", .types = INTEGERS},
        {"x % (y >> (T)1 << (T)2 | (T)1)", .types = INTEGERS},
        {"x / (T)7", .types = INTEGERS},
        {"x < y ? x & ~z : y | z", .types = INTEGERS},
    };
    compare_expressions("integer", table, LW_COUNT(table));
}

static void shuffles(void **state) {
    (void)state;
    static const expression table[] = {
        {"shuffle(x, convert_#$(n))", UNSIGNED | FLOATS, .widths = ONLY(2) | ONLY(8)},
        {"shuffle2(x, y, convert_#$(n))", SIGNED | FLOATS, .widths = ONLY(4)},
        {"shuffle2(x, y, convert_#$(n))", ONLY(UCHAR) | ONLY(FLOAT), .widths = ONLY(16)},
        {"(T)(x.wzyx.hi, y.even)", UNSIGNED | FLOATS, .widths = ONLY(4)},
    };
    compare_expressions("shuffles", table, LW_COUNT(table));
}

/* PoCL can store and load halves, though it cannot compute with them. */
static const char *through_half(const char *value, const char *rounding, const char *aligned) {
    return format_text(
        "({ ushort16 h; vstore%s_half$%s(%s, 0, (half *)&h); vload%s_half$(0, (half *)&h); })",
        aligned, rounding, value, aligned);
}

static const char *const roundings[] = {"", "_rte", "_rtz", "_rtp", "_rtn"};

static void half_storage(void **state) {
    (void)state;
    /* libclc 22 does not round a tiny number away from zero. */
    const char *value = "fabs(x) < 0x1p-24f ? (T)0 : x";
    expression table[2 * LW_COUNT(roundings)];
    for (size_t i = 0; i < LW_COUNT(table); i++)
        table[i] = (expression){through_half(value, roundings[i / 2], i % 2 ? "a" : ""), NO_HALF,
                                .result = "float", .widths = i % 2 ? ONLY(3) | ONLY(4) : 0};
    compare_expressions("half_storage", table, LW_COUNT(table));
}

static expression conversion(scalar from, scalar to, const char *saturation, const char *rounding) {
    /* Without saturation, a float must be in the integer's range. */
    bool limited = from >= HALF && to < HALF && !*saturation;
    expression row = {format_text("convert_%s$%s%s(%s)", scalar_name(to), saturation, rounding,
                                  limited && UNSIGNED & ONLY(to) ? "fabs(x)" : "x"),
                      ONLY(from), .result = scalar_name(to), .moderate = limited};
    if (to == HALF)
        row.reference = through_half("convert_double$(x)", rounding, "");
    /* At -O0, clang 22 takes the wrong register for a sign in this one. */
    row.optimised_only = from == DOUBLE && to == HALF && strcmp(rounding, "_rtz") == 0;
    return row;
}

static void conversions(void **state) {
    (void)state;
    LW_LIST(expression) table = {0};
    for (unsigned i = 0; i < SCALARS * SCALARS * 2 * LW_COUNT(roundings); i++) {
        scalar from = i % SCALARS, to = i / SCALARS % SCALARS;
        unsigned saturates = i / (SCALARS * SCALARS) % 2, rounding = i / (SCALARS * SCALARS) / 2;
        if ((saturates && to >= HALF) || (rounding && from < HALF && to < HALF))
            continue;
        expression row = conversion(from, to, saturates ? "_sat" : "", roundings[rounding]);
        row.widths = i % 7 ? ONLY(1) : 0;
        LW_PUSH(table, row);
    }
    compare_expressions("conversions", table.items, table.count);
    LW_LIST_FREE(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_functions),
        cmocka_unit_test(shuffles),
        cmocka_unit_test(half_storage),
        cmocka_unit_test(conversions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

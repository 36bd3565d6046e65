#include <inttypes.h>
#include <math.h>

#include "float/judge.h"

enum { MODES = 16 };

static void expect(const lw_op *op, const uint64_t x[3], uint64_t wanted) {
    uint64_t got = lw_evaluate(op, x[0], x[1], x[2]);
    if (!same_float(op->type, got, wanted))
        fail_msg("opcode %d, type %d from %d, mode %d: (%" PRIx64 ", %" PRIx64 ", %" PRIx64
                 ") gives %" PRIx64 ", not %" PRIx64,
                 op->opcode, op->type, op->source_type, op->mode, x[0], x[1], x[2], got, wanted);
}

static void arithmetic_is_correctly_rounded(void **state) {
    (void)state;
    static const uint8_t opcodes[] = {LW_ADD, LW_SUB, LW_MUL,  LW_MAD,   LW_MIN,
                                      LW_MAX, LW_DIV, LW_SQRT, LW_ROUND, LW_SCALE};
    uint64_t seed = 1;
    for (unsigned i = 0; i < 1000000; i++) {
        lw_op op = {.opcode = opcodes[i % sizeof opcodes]};
        op.type = (uint8_t)(LW_F16 + random_below(&seed, 4));
        op.mode = (uint8_t)random_below(&seed, i & 16 ? MODES : 4);
        uint64_t x[3];
        sample_three(op.type, &seed, x);
        if (op.opcode == LW_SCALE)
            x[1] = sample(LW_I32, &seed);
        expect(&op, x, judge_operation(op.opcode, op.type, op.mode, x[0], x[1], x[2]));
    }
}

static void conversions_are_correctly_rounded(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (unsigned i = 0; i < 600000; i++) {
        lw_op op = {
            .opcode = LW_CONVERT, .type = i % 8, .source_type = i / 8 % 8, .mode = i / 64 % MODES};
        uint64_t x[3] = {sample(op.source_type, &seed)};
        if (lw_is_float(op.type) || lw_is_float(op.source_type))
            expect(&op, x, judge_conversion(op.type, op.source_type, op.mode, x[0]));
    }
}

/* The result is one of the true value's two neighbours, so it is exact wherever that can be. */
static void transcendentals_are_faithful(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (unsigned i = 0; i < 200000; i++) {
        lw_op op = {.opcode = (uint8_t)(LW_RSQRT + i % 5), .type = (uint8_t)(LW_F16 + i % 4)};
        uint64_t x[3] = {sample(op.type, &seed)};
        uint64_t above = judge_operation(op.opcode, op.type, LW_ROUND_UP, x[0], 0, 0);
        if (lw_evaluate(&op, x[0], 0, 0) != above)
            expect(&op, x, judge_operation(op.opcode, op.type, LW_ROUND_DOWN, x[0], 0, 0));
    }
}

/* RDNA3's manual promises this much. */
static void half_transcendentals_are_nearly_rounded(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 3 << 16; i++) {
        lw_op op = {.opcode = (uint8_t)(LW_RSQRT + (i >> 16)), .type = LW_F16};
        uint64_t got = lw_evaluate(&op, i, 0, 0), wide = judge_conversion(LW_F64, LW_F16, 0, i);
        double exact = judge_value(LW_F64, judge_operation(op.opcode, LW_F64, 0, wide, 0, 0));
        if (!same_float(LW_F16, got, judge_bits(LW_F16, 0, exact)))
            assert_true(fabs(judge_value(LW_F16, got) - exact) <=
                        ldexp(0.51, LW_MAX(ilogb(exact), -14) - 10));
    }
}

static void every_half_survives_a_double(void **state) {
    (void)state;
    for (uint16_t bits = 0; bits < UINT16_MAX; bits++) {
        double half = lw_f16_to_double(bits), brain = lw_bf16_to_double(bits);
        assert_true(isnan(half) ? isnan(judge_value(LW_F16, bits))
                                : half == judge_value(LW_F16, bits));
        assert_int_equal(lw_f16_from_double(half), isnan(half) ? bits | 0x200 : bits);
        assert_int_equal(lw_bf16_from_double(brain), isnan(brain) ? bits | 0x40 : bits);
    }
}

static uint64_t wide_function(uint64_t a, uint64_t b, uint64_t c, uint32_t parameter) {
    return (a + b + c + parameter) * 0x100000001;
}

static void known_results(void **state) {
    (void)state;
    static const struct {
        lw_op op;
        uint64_t result, a, b, c;
    } cases[] = {
#define OP(name, kind, ...) \
    { \
        .opcode = LW_##name, .type = LW_##kind, __VA_ARGS__ \
    }
        {OP(ADD, F32), 0x7fc00001, 0x7f800001, 0xffc00002, 0},
        {OP(SUB, F32), 0xffc00002, 0x3f800000, 0xff800002, 0},
        {OP(MAD, F16), 0x7e03, 0xffff3c00, 0x3c00, 0x7c03},
        {OP(MUL, F32), 0xffc00000, 0, 0x7f800000, 0x7fc00001},
        {OP(SQRT, F64), 0xfff8000000000000, 0xbff0000000000000, 0x7ff8000000000001, 0},
        {OP(MIN, F32), 0x3f800000, 0x7f800001, 0x3f800000, 0},
        {OP(CONVERT, F16, .source_type = LW_F32), 0xfe01, 0xff802000, 0, 0},
        {OP(CONVERT, U64, .source_type = LW_I32), UINT64_MAX, 0xffffffff, 0, 0},
        {OP(CONVERT, I32, .source_type = LW_U64), 2, 0x100000002, 0, 0},
        {OP(TEST, F32, .condition = LW_NE), 0, 0x7fc00000, 0, 0},
        {OP(TEST, F16, .condition = LW_UNORDERED), 1, 0, 0x7e00, 0},
        {OP(TEST, F32, .condition = LW_EQ, .mode = LW_FLUSH_INPUTS), 1, 1, 0x80000000, 0},
        {OP(TEST, I32, .condition = LW_LT), 1, 0xffffffff, 0, 0},
        {OP(TEST, U32, .condition = LW_LT), 0, 0xffffffff, 0, 0},
        {OP(MOVE, F32), 0x7f800001, 0x7f800001, 0, 0},
        {OP(SUB, U32), 0xffffffff, 1, 2, 0},
        {OP(MAD, I64), 4, UINT64_MAX, 3, 7},
        {OP(MIN, I32), 0x80000000, 1, 0x80000000, 0},
        {OP(MAX, U64), UINT64_MAX, 1, UINT64_MAX, 0},
        {OP(MUL_HIGH, I32), 0xffffffff, 0xffffffff, 2, 0},
        {OP(MUL_HIGH, U32), 0xfffffffe, 0xffffffff, 0xffffffff, 0},
        {OP(MAD_WIDE, I32), 0xfffffffe, 0xffffffff, 2, 0x100000000},
        {OP(MAD_WIDE, U32), 0x2fffffffe, 0xffffffff, 2, 0x100000000},
        {OP(AND_NOT, U32), 4, 6, 3, 0},
        {OP(SHL, U32), 2, 1, 33, 0},
        {OP(SHR, I32), 0xc0000000, 0x80000000, 1, 0},
        {OP(SHR, U64), 1, 0x8000000000000000, 127, 0},
        {OP(FUNNEL, U32), 0x78abcdef, 0x12345678, 0xabcdef01, 40},
        {OP(EXTRACT, I32), 0xfffffffa, 0xa0, 4, 4},
        {OP(EXTRACT, I32), 0xfffffff8, 0x80000000, 28, 8},
        {OP(EXTRACT, U32), 0, 0xff, 0, 32},
        {OP(BLEND, U32), 0x14, 0xf0, 0x12, 0x34},
        {OP(COUNT_ONES, I32), 32, 0xffffffff, 0, 0},
        {OP(LEADING_ZEROS, U32), 31, 1, 0, 0},
        {OP(LEADING_ZEROS, U64), 0xffffffff, 0, 0, 0},
        {OP(TRAILING_ZEROS, U64), 32, 0x100000000, 0, 0},
        {OP(REVERSE, U32), 0xb0000000, 13, 0, 0},
        {OP(CHOOSE, U64), 0x100000000, 0, 1, 0x100000000},
        {OP(CALL, U32, .function = wide_function, .parameter = 4), 10, 1, 2, 3},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint64_t got = lw_evaluate(&cases[i].op, cases[i].a, cases[i].b, cases[i].c);
        if (got != cases[i].result)
            fail_msg("case %zu gives %" PRIx64, i, got);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_is_correctly_rounded),
        cmocka_unit_test(conversions_are_correctly_rounded),
        cmocka_unit_test(transcendentals_are_faithful),
        cmocka_unit_test(half_transcendentals_are_nearly_rounded),
        cmocka_unit_test(every_half_survives_a_double),
        cmocka_unit_test(known_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

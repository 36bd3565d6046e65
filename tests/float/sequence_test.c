/* Instructions that make sense in a sequence, and the odd rules that no judge knows. */
#include <inttypes.h>
#include <math.h>
#include <mpfr.h>

#include "float/kernel.h"

enum { COUNT = 1 << 15 };

/* Newton's method, as compilers write it. */
static const char divide_f32[] = "v_div_scale_f32 v10, null, v4, v4, v2\n"
                                 "v_div_scale_f32 v11, vcc_lo, v2, v4, v2\n"
                                 "v_rcp_f32 v12, v10\n"
                                 "v_fma_f32 v13, -v10, v12, 1.0\n"
                                 "v_fmac_f32 v12, v13, v12\n"
                                 "v_mul_f32 v13, v11, v12\n"
                                 "v_fma_f32 v14, -v10, v13, v11\n"
                                 "v_fmac_f32 v13, v14, v12\n"
                                 "v_fma_f32 v14, -v10, v13, v11\n"
                                 "v_div_fmas_f32 v14, v14, v12, v13\n"
                                 "v_div_fixup_f32 v8, v14, v4, v2";

static const char divide_f64[] = "v_div_scale_f64 v[10:11], null, v[4:5], v[4:5], v[2:3]\n"
                                 "v_div_scale_f64 v[12:13], vcc_lo, v[2:3], v[4:5], v[2:3]\n"
                                 "v_rcp_f64 v[14:15], v[10:11]\n"
                                 ".rept 2\n"
                                 "v_fma_f64 v[16:17], -v[10:11], v[14:15], 1.0\n"
                                 "v_fma_f64 v[14:15], v[14:15], v[16:17], v[14:15]\n"
                                 ".endr\n"
                                 "v_mul_f64 v[16:17], v[12:13], v[14:15]\n"
                                 "v_fma_f64 v[18:19], -v[10:11], v[16:17], v[12:13]\n"
                                 "v_div_fmas_f64 v[18:19], v[18:19], v[14:15], v[16:17]\n"
                                 "v_div_fixup_f64 v[8:9], v[18:19], v[4:5], v[2:3]";

static const char divide_f16[] = "v_cvt_f32_f16 v10, v2\n"
                                 "v_cvt_f32_f16 v11, v4\n"
                                 "v_rcp_f32 v12, v11\n"
                                 "v_mul_f32 v13, v10, v12\n"
                                 "v_fma_f32 v14, -v11, v13, v10\n"
                                 "v_fmac_f32 v13, v14, v12\n"
                                 "v_cvt_f16_f32 v13, v13\n"
                                 "v_div_fixup_f16 v8, v13, v4, v2";

static void try_division(const char *text, lw_ir_type type) {
    uint64_t seed = type;
    thread *threads = lw_allocate(COUNT, sizeof *threads);
    for (unsigned i = 0; i < COUNT; i++)
        sample_three(type, &seed, threads[i].x);
    run_instructions(text, 32, USUAL_MODE, threads, COUNT);
    for (const thread *t = threads; t < threads + COUNT; t++)
        if (!same_float(type, t->result, judge_operation(LW_DIV, type, 0, t->x[0], t->x[1], 0)))
            fail_msg("%" PRIx64 " / %" PRIx64 " gives %" PRIx64, t->x[0], t->x[1], t->result);
    free(threads);
}

static void division_is_correctly_rounded(void **state) {
    (void)state;
    try_division(divide_f16, LW_F16);
    try_division(divide_f32, LW_F32);
    try_division(divide_f64, LW_F64);
}

static void trig_preop_has_the_bits_of_two_over_pi(void **state) {
    (void)state;
    static thread threads[2048];
    uint64_t seed = 1;
    for (uint64_t field = 0; field < LW_COUNT(threads); field++)
        threads[field] = (thread){.x = {field << 52, random_below(&seed, field % 2 ? 64 : 3)}};
    run_instructions("v_trig_preop_f64 v[8:9], v[2:3], v4", 32, USUAL_MODE, threads,
                     LW_COUNT(threads));
    MPFR_DECL_INIT(pi, 1400);
    MPFR_DECL_INIT(bits, 1201);
    mpfr_const_pi(pi, MPFR_RNDN);
    for (long field = 0; field < (long)LW_COUNT(threads); field++) {
        long skipped = 53 * (long)(threads[field].x[1] % 32) + LW_MAX(field - 1077, 0);
        mpfr_ui_div(bits, 2, pi, MPFR_RNDZ);
        mpfr_mul_2si(bits, bits, skipped, MPFR_RNDZ);
        mpfr_frac(bits, bits, MPFR_RNDZ);
        mpfr_mul_2si(bits, bits, 53, MPFR_RNDZ);
        mpfr_trunc(bits, bits);
        mpfr_mul_2si(bits, bits, (field >= 1968 ? 128 : 0) - 53 - skipped, MPFR_RNDZ);
        assert_int_equal(threads[field].result, lw_f64_bits(mpfr_get_d(bits, MPFR_RNDZ)));
    }
    mpfr_free_cache();
}

enum {
    ONE = 0x3f800000,
    TWO = 0x40000000,
    THREE = 0x40400000,
    FOUR = 0x40800000,
    INF = 0x7f800000
};
#define MINUS(bits) (0x80000000U | (bits))

static void known_results(void **state) {
    (void)state;
    /* v8 starts as 0x12345678. */
    static const struct {
        const char *text;
        uint32_t mode, a, b, c, result;
    } cases[] = {
        {"v_fmaak_f32 v8, v2, v4, 0x40400000", USUAL_MODE, TWO, TWO, 0, 0x40e00000},
        {"v_fmamk_f32 v8, v2, 0x40400000, v4", USUAL_MODE, TWO, TWO, 0, 0x41000000},
        {"v_fmaak_f16 v8, v2, v4, 0x4200", USUAL_MODE, 0x4000, 0x4000, 0, 0x12344700},
        {"v_fmamk_f16 v8, v2, 0x4200, v4", USUAL_MODE, 0x4000, 0x4000, 0, 0x12344800},
        {"v_add_f16 v8.h, v2.h, v4.l", USUAL_MODE, 0x3c000000, 0x4000, 0, 0x42005678},
        {"v_pk_add_f16 v8, v2, v4 neg_hi:[0,1] clamp", USUAL_MODE, 0x3c003c00, 0x38003800, 0,
         0x38003c00},
        {"v_add_f32 v8, v2, v4", USUAL_MODE, ONE, 0xff800001, 0, 0xffc00001},
        {"v_sub_f32 v8, v2, v4", USUAL_MODE, INF, INF, 0, 0xffc00000},
        {"v_max_f32 v8, v2, v4", USUAL_MODE, 0x7fc00001, 0x7f800002, 0, 0x7fc00002},
        {"v_max_f32 v8, v2, v2", USUAL_MODE, 0x7f800002, 0, 0, 0x7fc00002},
        {"v_add_f32 v8, v2, v4 mul:2", USUAL_MODE, ONE, ONE, 0, TWO},
        {"v_add_f32 v8, v2, v4 mul:2", 0, ONE, ONE, 0, FOUR},
        {"v_add_f32 v8, v2, v4 clamp", USUAL_MODE, 0x7fc00000, ONE, 0, 0},
        {"v_add_f32 v8, v2, v4 clamp", IEEE, 0x7fc00000, ONE, 0, 0x7fc00000},
        {"v_fma_mixhi_f16 v8, v2, v4, v6 clamp", USUAL_MODE, TWO, TWO, 0, 0x3c005678},
        /* 1 + 2^-11 is a tie, and a tiny product breaks it. */
        {"v_fma_mixlo_f16 v8, v2, v2, v6", USUAL_MODE, 0x10000000, 0, 0x3f801000, 0x12343c01},
        {"v_fma_mix_f32 v8, v2, 2.0, 1.0 op_sel_hi:[0,1,0]", USUAL_MODE, ONE, 0, 0, THREE},
        {"v_mul_f16 v8, v2, v4", USUAL_MODE | FP16_OVFL, 0x7000, 0xf000, 0, 0x1234fbff},
        {"v_mul_f16 v8, v2, v4", USUAL_MODE | FP16_OVFL, 0x7c00, 0xf000, 0, 0x1234fc00},
        {"v_exp_f16 v8, v2", USUAL_MODE | FP16_OVFL, 0x7000, 0, 0, 0x12347bff},
        {"v_cvt_f16_f32 v8, v2", USUAL_MODE | FP16_OVFL, 0x50000000, 0, 0, 0x12347bff},
        {"v_fma_mixlo_f16 v8, v2, v2, 0", USUAL_MODE | FP16_OVFL, 0x50000000, 0, 0, 0x12347bff},
        {"v_pack_b32_f16 v8, v2, -v4", USUAL_MODE, 0x7c01, 1, 0, 0x80017e01},
        {"v_pack_b32_f16 v8, v2, -v4", 0, 0x7c01, 1, 0, 0x80007c01},
        {"v_mullit_f32 v8, v2, v4, v6", USUAL_MODE, TWO, TWO, ONE, FOUR},
        {"v_mullit_f32 v8, v2, v4, v6", USUAL_MODE, 0, INF, ONE, 0},
        {"v_mullit_f32 v8, v2, v4, v6", USUAL_MODE, TWO, TWO, 0, 0xff7fffff},
        {"v_mullit_f32 v8, v2, v4, v6", USUAL_MODE, TWO, MINUS(INF), ONE, 0xff7fffff},
        {"v_cubeid_f32 v8, v2, v4, v6", USUAL_MODE, ONE, MINUS(TWO), ONE, THREE},
        {"v_cubeid_f32 v8, v2, v4, v6", USUAL_MODE, ONE, ONE, ONE, FOUR},
        {"v_cubesc_f32 v8, v2, v4, v6", USUAL_MODE, THREE, ONE, TWO, MINUS(TWO)},
        {"v_cubesc_f32 v8, v2, v4, v6", USUAL_MODE, ONE, TWO, MINUS(THREE), MINUS(ONE)},
        {"v_cubetc_f32 v8, v2, v4, v6", USUAL_MODE, ONE, MINUS(THREE), TWO, MINUS(TWO)},
        {"v_cubetc_f32 v8, v2, v4, v6", USUAL_MODE, THREE, ONE, TWO, MINUS(ONE)},
        {"v_cubema_f32 v8, v2, v4, v6", USUAL_MODE, MINUS(TWO), ONE, ONE, MINUS(FOUR)},
        {"v_div_scale_f32 v8, null, v2, v4, v2", USUAL_MODE, ONE, 0, 0, 0xffc00000},
        {"v_div_fixup_f32 v8, v2, v4, v6", USUAL_MODE, 0x7fc00000, MINUS(ONE), ONE, MINUS(INF)},
        {"v_div_fixup_f32 v8, v2, v4, v6", USUAL_MODE | 3, INF, ONE, ONE, INF - 1},
        /* The dot-product unit subtracts by ones' complement: 1 * 1 + 1 * 1 - 2 is not 0. */
        {"v_dot2_f32_f16 v8, v2, v4, v6", USUAL_MODE, 0x3c003c00, 0x3c003c00, MINUS(TWO),
         0x34000000},
        {"v_dot2_f32_f16 v8, v2, v4, v6 neg_hi:[0,0,1]", USUAL_MODE, 0x3c003c00, 0x3c003c00,
         MINUS(TWO), FOUR},
        {"v_dot2_f32_f16 v8, v2, v4, v6", USUAL_MODE, 1, 1, 0, 0x27800000},
        {"v_dot2_f32_bf16 v8, v2, v4, v6", USUAL_MODE, 1, 0x7000, 0, 0},
        {"v_dot2_f32_f16 v8, v2, v4, v6", USUAL_MODE, 0x7e00, 0, 0x7fc00001, 0xffc00a3d},
        {"v_dot2_f32_f16 v8, v2, v4, v6", USUAL_MODE, 0x7c00, 0, 0x7fc00001, 0xffc00000},
        {"v_dot2_f32_f16 v8, v2, v4, v6", USUAL_MODE, 0x7c00, 0x3c00, 0x7f800001, 0x7fc00001},
        {"v_dot2_f32_f16 v8, v2, v4, v6", USUAL_MODE, 0x7c00, 0xbc00, ONE, MINUS(INF)},
        {"v_dot2_f16_f16 v8, v2, v4, v6", USUAL_MODE, 0x3c004000, 0x40004000, 0x3c00, 0x12344700},
        {"v_dot2_f16_f16 v8, v2, v4, v6", USUAL_MODE, 0x7000, 0x7000, 0, 0x12347c00},
        {"v_dot2_f16_f16 v8, v2, v4, v6", USUAL_MODE | FP16_OVFL, 0x7000, 0x7000, 0, 0x12347bff},
        {"v_dot2_bf16_bf16 v8, v2, v4, v6", USUAL_MODE, 0x3f804000, 0x40004000, 0x3f80, 0x123440e0},
        {"v_mov_b32 v8, 2.0\nv_dot2acc_f32_f16 v8, 1.0, v4", USUAL_MODE, 0, 0x3c003c00, 0, FOUR},
        {"v_mov_b32 v8, 2.0\nv_dual_dot2acc_f32_bf16 v8, v2, v4 :: v_dual_mov_b32 v9, 0",
         USUAL_MODE, 0x3f803f80, 0x3f803f80, 0, FOUR},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        thread threads[64] = {{.x = {cases[i].a, cases[i].b, cases[i].c}, .result = 0x12345678}};
        run_instructions(cases[i].text, 32, cases[i].mode, threads, 64);
        if (threads[0].result != cases[i].result)
            fail_msg("case %zu, %s, gives %" PRIx64, i, cases[i].text, threads[0].result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(division_is_correctly_rounded),
        cmocka_unit_test(trig_preop_has_the_bits_of_two_over_pi),
        cmocka_unit_test(known_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

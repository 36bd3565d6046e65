#include "check/marks.h"

static void a_matrix_result_may_only_be_accumulated_at_once(void **state) {
    (void)state;
    const char *said = run_and_check(
        KERNEL32 "v_wmma_f32_16x16x16_f16 v[24:31], v[8:15], v[16:23], v[24:31]\n"
                 "s_nop 7\n"
                 "-v_wmma_f32_16x16x16_f16 v[32:39], v[8:15], v[28:35], v[40:47] ; <- hazard\n"
                 "+v_wmma_f32_16x16x16_f16 v[32:39], v[8:15], v[16:23], v[24:31]\n"
                 "s_endpgm\n");
    assert_contains(said, ":8:1: note: the result comes from here");
    assert_contains(said, "`v_nop`");
}

static void a_matrix_result_comes_round_a_loop(void **state) {
    (void)state;
    run_and_check(KERNEL64
                  "s_mov_b32 s8, 2\n"
                  "again:\n"
                  "v_wmma_f32_16x16x16_f16 v[8:11], v[8:15], v[16:23], v[24:27] ; <- hazard\n"
                  "+v_nop\n"
                  "s_sub_u32 s8, s8, 1\n"
                  "s_cmp_lg_u32 s8, 0\n"
                  "s_cbranch_scc1 again\n"
                  "s_endpgm\n");
}

static void a_permute_follows_cmpx_across_a_branch(void **state) {
    (void)state;
    run_and_check(KERNEL32 "v_cmpx_gt_u32 40, v0\n"
                           "s_cbranch_execnz on\n"
                           "s_endpgm\n"
                           "on:\n"
                           "+v_mov_b32 v0, v0\n"
                           "v_permlanex16_b32 v2, v0, 0, 0 ; <- hazard\n"
                           "s_endpgm\n");
}

static void a_nop_before_a_permute_is_only_suspect(void **state) {
    (void)state;
    run_and_check(KERNEL64 "v_cmpx_gt_u32 40, v0\n"
                           "-v_nop\n"
                           "+v_mov_b32 v0, v0\n"
                           "v_permlane64_b32 v2, v0 ; <- warning hazard\n"
                           "s_endpgm\n");
}

static void a_transcendental_result_needs_six_instructions(void **state) {
    (void)state;
    const char *said =
        run_and_check(KERNEL32 "v_rcp_f32 v2, v0\n"
                               "-.rept 5\n"
                               "+.rept 6\n"
                               "v_mov_b32 v3, 0\n"
                               ".endr\n"
                               "v_dual_mov_b32 v5, v0 :: v_dual_mov_b32 v4, v2 ; <- hazard\n"
                               "s_endpgm\n");
    assert_contains(said, "depctr_va_vdst(0)");
}

static void other_things_also_separate_a_transcendental(void **state) {
    (void)state;
    run_and_check(KERNEL64 "v_cmpx_gt_u32 7, v0\n"
                           "v_exp_f32 v2, v0\n"
                           "v_exp_f32 v3, v0\n"
                           "+v_exp_f32 v4, v0\n"
                           "v_mov_b32 v5, v2 ; <- hazard\n"
                           "v_sqrt_f32 v6, v0\n"
                           "-s_waitcnt_depctr depctr_va_vdst(1)\n"
                           "+s_waitcnt_depctr depctr_va_vdst(0)\n"
                           "v_mov_b32 v5, v6 ; <- hazard\n"
                           "v_sin_f32 v7, v0\n"
                           "-s_delay_alu instid0(TRANS32_DEP_1)\n"
                           "+ds_store_b32 v1, v0\n"
                           "v_mov_b32 v5, v7 ; <- hazard\n"
                           "s_endpgm\n");
}

static void partial_forwarding_is_for_wave64(void **state) {
    (void)state;
    run_and_check(KERNEL64 "v_mov_b32 v2, 1\n"
                           "v_nop\n"
                           "s_mov_b64 exec, 15\n"
                           "v_nop\n"
                           "+v_nop\n"
                           "v_mov_b32 v3, 2\n"
                           "v_add_nc_u32 v4, v2, v3 ; <- warning hazard\n"
                           "s_endpgm\n");
    expect_marks("check", KERNEL32 "v_mov_b32 v2, 1\n"
                                   "s_mov_b32 exec_lo, 15\n"
                                   "v_mov_b32 v3, 2\n"
                                   "v_add_nc_u32 v4, v2, v3\n"
                                   "s_endpgm\n");
}

static void a_mask_is_rewritten_in_wave64(void **state) {
    (void)state;
    const char *said = run_and_check(KERNEL64 "s_mov_b64 s[8:9], 5\n"
                                              "v_cndmask_b32 v2, 0, v0, s[8:9]\n"
                                              "s_mov_b64 s[8:9], 3\n"
                                              "+s_waitcnt_depctr depctr_sa_sdst(0)\n"
                                              "s_mov_b64 s[10:11], s[8:9] ; <- warning hazard\n"
                                              "s_endpgm\n");
    assert_contains(said, "it is a mask here");
    assert_contains(said, "it is written here");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_matrix_result_may_only_be_accumulated_at_once),
        cmocka_unit_test(a_matrix_result_comes_round_a_loop),
        cmocka_unit_test(a_permute_follows_cmpx_across_a_branch),
        cmocka_unit_test(a_nop_before_a_permute_is_only_suspect),
        cmocka_unit_test(a_transcendental_result_needs_six_instructions),
        cmocka_unit_test(other_things_also_separate_a_transcendental),
        cmocka_unit_test(partial_forwarding_is_for_wave64),
        cmocka_unit_test(a_mask_is_rewritten_in_wave64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

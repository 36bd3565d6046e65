#include "check/marks.h"

static void waves_meet_at_different_barriers(void **state) {
    (void)state;
    const char *said = expect_mistake("run", KERNEL64 "v_readfirstlane_b32 s8, v0\n"
                                                      "s_cmp_eq_u32 s8, 0\n"
                                                      "-s_cbranch_scc0 other\n"
                                                      "s_barrier\n"
                                                      "s_endpgm\n"
                                                      "other:\n"
                                                      "s_barrier ; <- warning barrier\n"
                                                      "s_endpgm\n");
    assert_contains(said, "wave 0 is at this one");
}

static void a_wave_goes_round_a_loop_once_more(void **state) {
    (void)state;
    expect_mistake("run", KERNEL32 "-v_readfirstlane_b32 s8, v0\n"
                                   "+s_mov_b32 s8, 32\n"
                                   "again:\n"
                                   "s_barrier ; <- warning barrier\n"
                                   "s_sub_u32 s8, s8, 32\n"
                                   "s_cbranch_scc0 again\n"
                                   "s_barrier\n"
                                   "s_endpgm\n");
}

static void a_wave_may_end_early_or_arrive_with_no_lanes(void **state) {
    (void)state;
    expect_marks("run", KERNEL_FOR("gfx1100", "--threads 96") "v_cmpx_gt_u32 64, v0\n"
                                                              "s_cbranch_execz done\n"
                                                              "v_cmpx_gt_u32 5, v0\n"
                                                              "s_barrier\n"
                                                              "done:\n"
                                                              "s_endpgm\n");
}

static void a_wave_spins_on_what_follows_the_barrier(void **state) {
    (void)state;
    write_text("k.s", KERNEL32 "v_readfirstlane_b32 s8, v0\n"
                               "s_cmp_eq_u32 s8, 0\n"
                               "s_cbranch_scc1 poll\n"
                               "s_barrier\n"
                               "v_mov_b32 v2, 0\n"
                               "global_atomic_add_u32 v2, v0, s[4:5]\n"
                               "s_endpgm\n"
                               "poll:\n"
                               "global_load_b32 v2, v1, s[4:5] glc\n"
                               "s_waitcnt vmcnt(0)\n"
                               "v_cmp_ne_u32 vcc_lo, 0, v2\n"
                               "s_cbranch_vccz poll\n"
                               "s_endpgm\n");
    command_result result = run_command("lanewise run k.s --max-steps 50000 --groups 3");
    assert_int_equal(result.status, 1);
    assert_true(has_finding(result.err, 11, "error", "barrier"));
    assert_contains(result.err, "wave 1 waits here for wave 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waves_meet_at_different_barriers),
        cmocka_unit_test(a_wave_goes_round_a_loop_once_more),
        cmocka_unit_test(a_wave_may_end_early_or_arrive_with_no_lanes),
        cmocka_unit_test(a_wave_spins_on_what_follows_the_barrier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

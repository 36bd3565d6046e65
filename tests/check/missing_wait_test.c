#include "check/marks.h"

static void names_the_load_and_the_loosest_wait(void **state) {
    (void)state;
    const char *said = run_and_check(KERNEL32 ".reg second, v3\n"
                                              "global_load_b32 v2, v1, s[6:7]\n"
                                              "global_load_b32 second, v1, s[6:7] offset:4\n"
                                              "global_load_b32 v4, v1, s[6:7] offset:8\n"
                                              "-s_waitcnt vmcnt(2)\n"
                                              "+s_waitcnt vmcnt(1)\n"
                                              "v_add_nc_u32 v2, v2, second ; <- missing-wait\n"
                                              "s_endpgm\n");
    assert_contains(said, "`second` (v3) is read");
    assert_contains(said, ":10:1: note: this vector load");
    assert_contains(said, "`s_waitcnt vmcnt(1)`");
}

static void each_counter_needs_its_own_wait(void **state) {
    (void)state;
    const char *said = run_and_check(KERNEL64 "ds_store_b32 v1, v0\n"
                                              "ds_load_b32 v3, v1\n"
                                              "global_load_b32 v2, v1, s[6:7]\n"
                                              "-s_waitcnt_vscnt null, 0\n"
                                              "+s_waitcnt_vmcnt null, 0\n"
                                              "+s_waitcnt_lgkmcnt null, 0\n"
                                              "v_add_nc_u32 v2, v2, v3 ; <- missing-wait\n"
                                              "s_endpgm\n");
    assert_contains(said, "`s_waitcnt vmcnt(0)` and `s_waitcnt lgkmcnt(0)`");
}

static void a_store_does_not_count_as_a_later_load(void **state) {
    (void)state;
    run_and_check(KERNEL32 "global_load_b32 v2, v1, s[6:7]\n"
                           "-global_store_b32 v1, v0, s[4:5]\n"
                           "+global_load_b32 v3, v1, s[6:7]\n"
                           "s_waitcnt vmcnt(1)\n"
                           "v_mov_b32 v4, v2 ; <- missing-wait\n"
                           "s_endpgm\n");
}

static void scalar_loads_pass_each_other_and_lds(void **state) {
    (void)state;
    const char *said = run_and_check(KERNEL32 "s_load_b32 s8, s[6:7]\n"
                                              "ds_load_b32 v2, v1\n"
                                              "-s_waitcnt lgkmcnt(1)\n"
                                              "+s_waitcnt lgkmcnt(0)\n"
                                              "s_mov_b32 s9, s8 ; <- missing-wait\n"
                                              "ds_load_b32 v2, v1\n"
                                              "-s_load_b32 s8, s[6:7]\n"
                                              "+ds_load_b32 v3, v1\n"
                                              "s_waitcnt lgkmcnt(1)\n"
                                              "v_mov_b32 v4, v2 ; <- missing-wait\n"
                                              "s_endpgm\n");
    assert_contains(said, "any order");
}

static void a_flat_load_needs_both_counters(void **state) {
    (void)state;
    const char *said = run_and_check(KERNEL32 "v_dual_mov_b32 v2, s6 :: v_dual_mov_b32 v3, s7\n"
                                              "flat_load_b32 v4, v[2:3]\n"
                                              "flat_load_b32 v5, v[2:3]\n"
                                              "-s_waitcnt vmcnt(1)\n"
                                              "+s_waitcnt vmcnt(1) lgkmcnt(1)\n"
                                              "v_mov_b32 v6, v4 ; <- missing-wait\n"
                                              "s_endpgm\n");
    assert_contains(said, "put `s_waitcnt lgkmcnt(1)` before");
}

static void only_a_later_load_of_the_queue_may_overwrite(void **state) {
    (void)state;
    const char *said = run_and_check(KERNEL32 "global_load_b32 v2, v1, s[6:7]\n"
                                              "-ds_load_b32 v2, v1 ; <- missing-wait\n"
                                              "+global_load_b32 v2, v1, s[6:7] offset:4\n"
                                              "global_load_b64 v[4:5], v1, s[6:7]\n"
                                              "+s_waitcnt vmcnt(0)\n"
                                              "v_mov_b32 v5, 0 ; <- missing-wait\n"
                                              "s_load_b32 s8, s[6:7]\n"
                                              "+s_waitcnt lgkmcnt(0)\n"
                                              "s_load_b32 s8, s[6:7], 4 ; <- missing-wait\n"
                                              "s_endpgm\n");
    assert_contains(said, "v5 is overwritten");
}

static void halves_are_apart(void **state) {
    (void)state;
    run_and_check(KERNEL32 "v_mov_b32 v2, 0\n"
                           "global_load_d16_hi_b16 v2, v1, s[6:7]\n"
                           "-v_mov_b16 v3.l, v2.h ; <- missing-wait\n"
                           "+v_mov_b16 v3.l, v2.l\n"
                           "s_endpgm\n");
}

static void a_full_counter_completes_the_oldest(void **state) {
    (void)state;
    const char *said = run_and_check(KERNEL32 "global_load_b32 v2, v1, s[6:7]\n"
                                              "-.rept 62\n"
                                              "+.rept 63\n"
                                              "global_load_b32 v3, v1, s[6:7]\n"
                                              ".endr\n"
                                              "v_mov_b32 v4, v2 ; <- missing-wait\n"
                                              "s_endpgm\n");
    assert_contains(said, "vmcnt(62)");
}

static void a_load_stays_in_flight_round_a_loop(void **state) {
    (void)state;
    const char *said = expect_mistake("run", KERNEL32 "s_mov_b32 s8, 4\n"
                                                      "v_mov_b32 v2, 0\n"
                                                      "again:\n"
                                                      "+s_waitcnt vmcnt(0)\n"
                                                      "v_mov_b32 v3, v2 ; <- missing-wait\n"
                                                      "global_load_b32 v2, v1, s[6:7]\n"
                                                      "s_sub_u32 s8, s8, 1\n"
                                                      "s_cmp_lg_u32 s8, 0\n"
                                                      "s_cbranch_scc1 again\n"
                                                      "s_endpgm\n");
    assert_contains(said, "6 times in all");
}

static void a_branch_skips_the_wait_under_a_partial_mask(void **state) {
    (void)state;
    run_and_check(KERNEL32 "global_load_b32 v2, v1, s[6:7]\n"
                           "+s_waitcnt vmcnt(0)\n"
                           "s_mov_b32 s8, exec_lo\n"
                           "v_cmpx_gt_u32 5, v0\n"
                           "s_cbranch_execz join\n"
                           "s_waitcnt vmcnt(0)\n"
                           "join:\n"
                           "s_mov_b32 exec_lo, s8\n"
                           "global_store_b32 v1, v2, s[4:5] ; <- missing-wait\n"
                           "s_endpgm\n");
}

static void check_sees_the_path_not_taken(void **state) {
    (void)state;
    expect_mistake("check", KERNEL32 "global_load_b32 v2, v1, s[6:7]\n"
                                     "s_cmp_eq_u32 group_x, 0\n"
                                     "s_cbranch_scc0 join\n"
                                     "global_load_b32 v3, v1, s[6:7]\n"
                                     "join:\n"
                                     "-s_waitcnt vmcnt(1)\n"
                                     "+s_waitcnt vmcnt(0)\n"
                                     "global_store_b32 v1, v2, s[4:5] ; <- missing-wait\n"
                                     "s_endpgm\n");
}

static void a_function_returns_only_to_its_caller(void **state) {
    (void)state;
    run_and_check(KERNEL32 "s_call_b64 s[30:31], idle\n"
                           "v_mov_b32 v2, 0\n"
                           "s_getpc_b64 s[8:9]\n"
                           "here:\n"
                           "s_add_u32 s8, s8, fetch - here\n"
                           "s_addc_u32 s9, s9, 0\n"
                           "s_swappc_b64 s[30:31], s[8:9]\n"
                           "s_call_b64 s[30:31], idle\n"
                           "+s_waitcnt vmcnt(0)\n"
                           "global_store_b32 v1, v2, s[4:5] ; <- missing-wait\n"
                           "s_endpgm\n"
                           "fetch:\n"
                           "global_load_b32 v2, v1, s[6:7]\n"
                           "idle:\n"
                           "s_setpc_b64 s[30:31]\n");
}

static void more_paths_than_the_memo_holds(void **state) {
    (void)state;
    /* Each round loads another set of registers, by the bits of a counter. */
    expect_mistake(
        "run",
        KERNEL_FOR("gfx1100",
                   "--threads 32") "s_mov_b32 s8, 20000\n"
                                   "again:\n"
                                   "s_waitcnt vmcnt(0)\n"
                                   ".irp bit, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14\n"
                                   "s_bitcmp1_b32 s8, \\bit\n"
                                   "s_cbranch_scc0 1f\n"
                                   "global_load_b32 v[2 + \\bit], v1, s[6:7]\n"
                                   "1:\n"
                                   ".endr\n"
                                   "s_sub_u32 s8, s8, 1\n"
                                   "s_cmp_lg_u32 s8, 0\n"
                                   "s_cbranch_scc1 again\n"
                                   "-v_mov_b32 v20, v2 ; <- missing-wait\n"
                                   "+v_mov_b32 v20, v3\n"
                                   "s_endpgm\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_load_and_the_loosest_wait),
        cmocka_unit_test(each_counter_needs_its_own_wait),
        cmocka_unit_test(a_store_does_not_count_as_a_later_load),
        cmocka_unit_test(scalar_loads_pass_each_other_and_lds),
        cmocka_unit_test(a_flat_load_needs_both_counters),
        cmocka_unit_test(only_a_later_load_of_the_queue_may_overwrite),
        cmocka_unit_test(halves_are_apart),
        cmocka_unit_test(a_full_counter_completes_the_oldest),
        cmocka_unit_test(a_load_stays_in_flight_round_a_loop),
        cmocka_unit_test(a_branch_skips_the_wait_under_a_partial_mask),
        cmocka_unit_test(check_sees_the_path_not_taken),
        cmocka_unit_test(a_function_returns_only_to_its_caller),
        cmocka_unit_test(more_paths_than_the_memo_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Races, accesses in flight across barriers, and `.shared` blocks, each beside a correct twin. */
#include "check/marks.h"

#define GROUPS32 KERNEL_FOR("gfx1100", "--groups 4 --threads 32")
#define WAIT "s_waitcnt vmcnt(0) lgkmcnt(0)\n"
#define END "s_endpgm\n"

static void a_read_of_another_waves_write(void **state) {
    (void)state;
#define EXCHANGE(distance) \
    "v_xor_b32 v2, " distance ", v1\n" \
    "ds_store_b32 v1, v0      ; <- race\n" WAIT "+s_barrier\n" \
    "ds_load_b32 v3, v2       ; <- race\n" WAIT END
    const char *said = expect_mistake("run", KERNEL32 EXCHANGE("128"));
    assert_contains(said, "this store to byte 128 of `tile` races with another wave's load");
    assert_contains(said, "the other load, by group 0, wave 0");
    assert_contains(said, "put a barrier between the two");
    expect_mistake("run", KERNEL64 EXCHANGE("256"));
}

static void a_refill_in_a_loop(void **state) {
    (void)state;
    expect_mistake("run", KERNEL32 "s_mov_b32 s8, 3\n"
                                   "again: v_cmpx_gt_u32 32, v0\n"
                                   "ds_store_b32 v1, v0\n"
                                   "s_mov_b32 exec_lo, -1\n" WAIT "s_barrier\n"
                                   "v_and_b32 v2, 124, v1\n"
                                   "ds_load_b32 v3, v2     ; <- race\n" WAIT "+s_barrier\n"
                                   "s_sub_u32 s8, s8, 1\n"
                                   "s_cmp_lg_u32 s8, 0\n"
                                   "s_cbranch_scc1 again\n" END);
}

static void a_barrier_that_a_branch_skips(void **state) {
    (void)state;
    expect_mistake("run", KERNEL32 "v_xor_b32 v2, 128, v1\n"
                                   "global_store_b32 v1, v0, s[4:5]      ; <- race\n"
                                   "s_waitcnt_vscnt null, 0\n"
                                   "-s_cmp_eq_u32 group_x, 0\n"
                                   "+s_cmp_eq_u32 group_x, 1\n"
                                   "s_cbranch_scc1 over\n"
                                   "s_barrier\n"
                                   "over: global_load_b32 v3, v2, s[4:5] ; <- race\n" WAIT END);
}

static void only_active_lanes_and_their_bytes_count(void **state) {
    (void)state;
    const char *said = expect_mistake("run", KERNEL32 "v_and_b32 v2, 31, v0\n"
                                                      "-v_cmpx_gt_u32 34, v0\n"
                                                      "+v_cmpx_gt_u32 32, v0\n"
                                                      "ds_store_b8 v2, v0   ; <- race\n" END);
    assert_contains(said, "lanes 0-1");
    /* The waves share every word, and no byte. */
    expect_mistake("run", KERNEL32 "v_lshrrev_b32 v2, 5, v0\n"
                                   "v_and_or_b32 v2, v1, 124, v2\n"
                                   "v_mul_u32_u24 v3, 0x101, v0\n"
                                   "-global_store_b16 v2, v3, s[4:5]   ; <- race\n"
                                   "+global_store_b8 v2, v3, s[4:5]\n" END);
}

static void no_barrier_orders_groups(void **state) {
    (void)state;
    const char *said =
        expect_mistake("run", GROUPS32 "+v_lshl_add_u32 v1, group_x, 7, v1\n"
                                       "v_mov_b32 v2, group_x\n"
                                       "global_store_b32 v1, v2, s[4:5]   ; <- race\n"
                                       "s_waitcnt_vscnt null, 0\n"
                                       "s_barrier\n" END);
    assert_contains(said, "byte 0 of `out` races with another group's store");
    expect_mistake("run", GROUPS32 "-s_load_b32 s8, s[4:5], 400\n"
                                   "+s_load_b32 s8, s[6:7], 400\n" WAIT "s_cmp_eq_u32 group_x, 3\n"
                                   "s_cbranch_scc0 done\n"
                                   "global_store_b32 v1, v0, s[4:5] offset:384  ; <- race\n"
                                   "done: " END);
}

static void equal_values_are_a_warning(void **state) {
    (void)state;
    expect_mistake("run", KERNEL32 "-v_and_b32 v1, 124, v1\n"
                                   "v_mov_b32 v2, 7\n"
                                   "ds_store_b32 v1, v2    ; <- warning race\n"
                                   "ds_load_b32 v3, v1\n" WAIT END);
    expect_marks("run", GROUPS32 "global_store_b32 v1, v0, s[4:5]   ; <- warning race\n" END);
}

static void an_atomic_races_with_a_plain_access(void **state) {
    (void)state;
    expect_mistake("run", KERNEL32 "v_mov_b32 v2, 0\n"
                                   "v_cmpx_eq_u32 0, v0\n"
                                   "ds_store_b32 v2, v2\n"
                                   "s_mov_b32 exec_lo, -1\n" WAIT "+s_barrier\n"
                                   "ds_add_u32 v2, v0    ; <- race\n" END);
    expect_mistake("run", GROUPS32 "global_atomic_add_u32 v1, v0, s[4:5]  ; <- race\n"
                                   "-global_load_b32 v2, v1, s[4:5]       ; <- race\n"
                                   "+global_load_b32 v2, v1, s[4:5] glc\n" WAIT END);
}

static void a_coherent_load_does_not_save_an_update(void **state) {
    (void)state;
    expect_mistake("run",
                   GROUPS32 "+v_lshl_add_u32 v1, group_x, 7, v1\n"
                            "global_load_b32 v2, v1, s[4:5] glc\n" WAIT "v_add_nc_u32 v2, 1, v2\n"
                            "global_store_b32 v1, v2, s[4:5] glc  ; <- race\n" END);
}

/* Group 1 publishes what group 0 spins for. */
#define HAND_OVER(before_flag, spin, mark) \
    KERNEL_FOR("gfx1100", "--groups 2 --threads 32") \
    "v_mov_b32 v2, 0\nv_mov_b32 v3, 1\ns_cmp_eq_u32 group_x, 0\ns_cbranch_scc1 spin\n" \
    "global_store_b32 v1, v0, s[4:5] offset:4\n" before_flag \
    "global_store_b32 v2, v3, s[4:5]\n" END "spin: " spin "\n" WAIT \
    "v_cmp_eq_u32 vcc_lo, 0, v4\ns_cbranch_vccnz spin\n" \
    "global_load_b32 v5, v1, s[4:5] offset:4 " mark "\n" WAIT END

static void a_flag_orders_what_has_completed(void **state) {
    (void)state;
    const char *said =
        expect_mistake("run", HAND_OVER("+s_waitcnt_vscnt null, 0\n",
                                        "global_load_b32 v4, v2, s[4:5] glc", "; <- missing-wait"));
    assert_contains(said, "put `s_waitcnt_vscnt null, 0` between");
    expect_marks("run", HAND_OVER("s_waitcnt_vscnt null, 0\n",
                                  "global_atomic_or_b32 v4, v2, v2, s[4:5] glc", ""));
}

static void a_wave_that_ends_counts_as_arrived(void **state) {
    (void)state;
    expect_mistake("run", KERNEL32 "v_readfirstlane_b32 s8, v0\n"
                                   "s_cmp_eq_u32 s8, 0\n"
                                   "s_cbranch_scc1 reader\n"
                                   "ds_store_b32 v1, v0   ; <- race\n" END "reader:\n"
                                   "+s_barrier\n"
                                   "ds_load_b32 v2, v1 offset:128\n" WAIT END);
}

static void launches_are_in_order(void **state) {
    (void)state;
    expect_marks("run", "; run: --threads 64 --arg out=u32[64] --arg flip=u32:0\n"
                        "; run: --threads 64 --arg out=%out --arg flip=u32:128\n"
                        ".target gfx1100\n.kernel k, out: u32*, flip: u32\n"
                        "s_load_b64 s[4:5], args, out\ns_load_b32 s6, args, flip\n" WAIT
                        "v_lshlrev_b32 v1, 2, v0\nv_xor_b32 v1, s6, v1\n"
                        "global_store_b32 v1, v0, s[4:5]\n" END);
}

static void a_store_in_flight_across_a_barrier(void **state) {
    (void)state;
#define LATE_STORE(distance) \
    "v_xor_b32 v2, " distance ", v1\nds_store_b32 v1, v0\nds_store_b32 v1, v0 offset:512\n" \
    "-s_waitcnt lgkmcnt(2)\n+s_waitcnt lgkmcnt(1)\ns_barrier\n" \
    "ds_load_b32 v3, v2   ; <- missing-wait\n" WAIT END
    assert_contains(expect_mistake("run", KERNEL32 LATE_STORE("128")),
                    "put `s_waitcnt lgkmcnt(1)` before the barrier");
    expect_mistake("run", KERNEL64 LATE_STORE("256"));
    assert_contains(expect_mistake("run", KERNEL32
                                   "v_xor_b32 v2, 128, v1\n"
                                   "global_store_b32 v1, v0, s[4:5]\n" WAIT
                                   "+s_waitcnt_vscnt null, 0\n"
                                   "s_barrier\n"
                                   "global_load_b32 v3, v2, s[4:5] ; <- missing-wait\n" WAIT END),
                    "put `s_waitcnt_vscnt null, 0` before the barrier");
}

static void a_load_in_flight_across_a_barrier_in_a_loop(void **state) {
    (void)state;
    expect_mistake("run",
                   KERNEL32 "v_xor_b32 v2, 128, v1\n"
                            "s_mov_b32 s8, 3\n"
                            "again: ds_store_b32 v1, v0   ; <- missing-wait\n" WAIT "s_barrier\n"
                            "v_cmpx_ne_u32 5, v0\n"
                            "ds_load_b32 v3, v2\n"
                            "s_mov_b32 exec_lo, -1\n"
                            "+" WAIT "s_barrier\n"
                            "s_sub_u32 s8, s8, 1\n"
                            "s_cmp_lg_u32 s8, 0\n"
                            "s_cbranch_scc1 again\n" END);
}

static void what_nobody_else_touches_may_stay_in_flight(void **state) {
    (void)state;
    expect_marks("run", KERNEL32 "global_store_b32 v1, v0, s[4:5]\n"
                                 "global_load_b32 v2, v1, s[6:7]\n"
                                 "ds_store_b32 v1, v0\n"
                                 "s_barrier\n"
                                 "ds_load_b32 v3, v1\n" WAIT END);
}

/* By the time of the write, the screen has taken the buffer for one that is only read. */
static void a_write_after_very_many_reads(void **state) {
    (void)state;
    expect_mistake("run",
                   KERNEL32 "s_mov_b32 s8, 20000\n"
                            "again: global_load_b32 v2, v1, s[4:5]\n" WAIT "s_sub_u32 s8, s8, 1\n"
                            "s_cmp_lg_u32 s8, 0\n"
                            "s_cbranch_scc1 again\n"
                            "v_cmpx_eq_u32 63, v0\n"
                            "-v_mov_b32 v1, 0\n"
                            "global_store_b32 v1, v0, s[4:5]   ; <- race\n" END);
}

#define TWO_BLOCKS(target) \
    KERNEL_FOR(target, "--threads 64") ".shared first, 200\n.shared second, 312\n"

static void a_named_block_is_kept_to(void **state) {
    (void)state;
#define PAST_FIRST \
    "+v_cmpx_gt_u32 50, v0\n-v_cmpx_eq_u32 50, v0\n" \
    "ds_store_b32 v1, v0 offset:first   ; <- out-of-bounds\n" END
    assert_contains(expect_mistake("run", TWO_BLOCKS("gfx1100") PAST_FIRST),
                    "byte 200 of `first`, which has 200 bytes");
    expect_mistake("run", TWO_BLOCKS("gfx1100, wave64") PAST_FIRST);
    assert_contains(
        expect_mistake(
            "run",
            TWO_BLOCKS("gfx1100") "-v_add_nc_u32 v1, -64, v1\n"
                                  "ds_store_b32 v1, v0 offset:second  ; <- out-of-bounds\n" END),
        "byte -64 of `second`");
}

static void a_row_of_lanes_runs_out_of_its_block(void **state) {
    (void)state;
    expect_mistake("run", TWO_BLOCKS("gfx1100") "+v_cmpx_gt_u32 50, v0\n"
                                                "v_add_nc_u32 v1, first, v1\n"
                                                "ds_store_b32 v1, v0   ; <- out-of-bounds\n" END);
    /* Each lane may choose its block. */
    expect_marks("run", TWO_BLOCKS("gfx1100") "v_and_b32 v2, 1, v0\n"
                                              "v_mad_u32_u24 v1, v2, second, v1\n"
                                              "ds_store_b32 v1, v0\n" END);
}

static void findings_do_not_depend_on_jobs(void **state) {
    (void)state;
    /* Only the last of many groups strays, onto the first one's word. */
    write_text("late.s", "; run: --groups 20000 --threads 64 --arg out=u32[1280000]\n"
                         ".target gfx1100\n.kernel k, out: u32*\n"
                         "s_load_b64 s[4:5], args, out\n"
                         "v_lshl_or_b32 v1, group_x, 6, v0\n"
                         "v_cmp_ne_u32 vcc_lo, 1279999, v1\n"
                         "v_cndmask_b32 v2, 0, v1, vcc_lo\n"
                         "v_lshlrev_b32 v2, 2, v2\n" WAIT "global_store_b32 v2, v1, s[4:5]\n" END);
    command_result serial = run_command("lanewise run late.s --jobs 1");
    assert_int_equal(serial.status, 1);
    assert_true(has_finding(serial.err, 10, "error", "race"));
    for (unsigned jobs = 2; jobs < 9; jobs += 3)
        assert_string_equal(run_command("lanewise run late.s --jobs %u", jobs).err, serial.err);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_read_of_another_waves_write),
        cmocka_unit_test(a_refill_in_a_loop),
        cmocka_unit_test(a_barrier_that_a_branch_skips),
        cmocka_unit_test(only_active_lanes_and_their_bytes_count),
        cmocka_unit_test(no_barrier_orders_groups),
        cmocka_unit_test(equal_values_are_a_warning),
        cmocka_unit_test(an_atomic_races_with_a_plain_access),
        cmocka_unit_test(a_coherent_load_does_not_save_an_update),
        cmocka_unit_test(a_flag_orders_what_has_completed),
        cmocka_unit_test(a_wave_that_ends_counts_as_arrived),
        cmocka_unit_test(launches_are_in_order),
        cmocka_unit_test(a_store_in_flight_across_a_barrier),
        cmocka_unit_test(a_load_in_flight_across_a_barrier_in_a_loop),
        cmocka_unit_test(what_nobody_else_touches_may_stay_in_flight),
        cmocka_unit_test(a_write_after_very_many_reads),
        cmocka_unit_test(a_named_block_is_kept_to),
        cmocka_unit_test(a_row_of_lanes_runs_out_of_its_block),
        cmocka_unit_test(findings_do_not_depend_on_jobs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

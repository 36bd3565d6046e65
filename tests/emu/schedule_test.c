/* Waves and groups that wait for each other, and runs that go wrong. */
#include "support/support.h"

#define KERNEL(launch) \
    "; run: " launch " --arg out=u32[4]\n" \
    ".target gfx1100\n.kernel k, out: u32*\n.shared flag, 4\n" \
    "s_load_b64 s[4:5], args, out\nv_mov_b32 v1, 0\nv_mov_b32 v2, 1\ns_waitcnt lgkmcnt(0)\n"

static command_result run(const char *options, const char *source) {
    write_text("k.s", source);
    return run_command("lanewise run k.s --fast %s", options);
}

static void first_wave_can_wait_for_the_last(void **state) {
    (void)state;
    command_result result =
        run("--max-steps 100000", KERNEL("--threads 96") "v_readfirstlane_b32 s8, v0\n"
                                                         "s_cmp_eq_u32 s8, 64\n"
                                                         "s_cbranch_scc0 spin\n"
                                                         "ds_store_b32 v1, v2\n"
                                                         "spin: ds_load_b32 v3, v1\n"
                                                         "s_waitcnt lgkmcnt(0)\n"
                                                         "v_cmp_eq_u32 vcc_lo, 0, v3\n"
                                                         "s_cbranch_vccnz spin\n"
                                                         "s_endpgm\n");
    assert_int_equal(result.status, 0);
}

static void groups_can_meet_in_global_memory(void **state) {
    (void)state;
    for (unsigned jobs = 1; jobs <= 3; jobs++) {
        command_result result =
            run(format_text("--jobs %u --expect out=u32[4]:12,0,0,0", jobs),
                KERNEL("--groups 12 --threads 1") "global_atomic_add_u32 v1, v2, s[4:5]\n"
                                                  "spin: global_load_b32 v3, v1, s[4:5] glc dlc\n"
                                                  "s_waitcnt vmcnt(0)\n"
                                                  "v_cmp_gt_u32 vcc_lo, 12, v3\n"
                                                  "s_cbranch_vccnz spin\n"
                                                  "s_endpgm\n");
        assert_int_equal(result.status, 0);
    }
}

static void step_limit_is_exact(void **state) {
    (void)state;
    const char *source = KERNEL("--threads 1") "s_nop 0\ns_endpgm\n";
    assert_int_equal(run("--max-steps 6", source).status, 0);
    command_result result = run("--max-steps 5", source);
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "k.s:10:1: error: the wave is still running after 5 instructions");
}

static void earliest_group_is_blamed_for_any_job_count(void **state) {
    (void)state;
    const char *source = KERNEL("--groups 4000 --threads 64") "s_mov_b32 s8, 100\n"
                                                              "idle: s_sub_u32 s8, s8, 1\n"
                                                              "s_cbranch_scc0 idle\n"
                                                              "s_lshr_b32 s8, group_x, 9\n"
                                                              "v_lshlrev_b32 v1, 2, s8\n"
                                                              "global_load_b32 v2, v1, s[4:5]\n"
                                                              "s_endpgm\n";
    for (unsigned jobs = 1; jobs <= 4; jobs++) {
        command_result result = run(format_text("--jobs %u", jobs), source);
        assert_int_equal(result.status, 1);
        assert_contains(result.err, "lane 0 loads 4 bytes at offset 16 of `out`, which has 16: "
                                    "4 bytes past its end [out-of-bounds]");
        assert_contains(result.err, "in group 2048, wave 0, lanes 0-31");
    }
}

static void each_fault_is_named(void **state) {
    (void)state;
    static const struct {
        const char *code, *message;
        int status;
    } cases[] = {
        {"global_store_b32 v1, v2, s[4:5] offset:-8", "8 bytes before its start", 1},
        {"v_mov_b32 v2, 0\nglobal_load_b32 v3, v[1:2], off", "at 0x0, which is in no buffer", 1},
        {"global_store_b32 v1, v2, args", "in the argument block, which is read-only", 1},
        {"global_atomic_add_u32 v1, v2, s[4:5] offset:2", "not a multiple of 4", 1},
        {"ds_store_b32 v1, v2 offset:4", "at offset 4 of shared memory, which has 4", 1},
        {"scratch_load_b32 v2, off, off", "of scratch, which has 0", 1},
        {"s_setpc_b64 s[4:5]", "where there is no code", 1},
        {"s_mov_b32 m0, 300\nv_movrels_b32 v2, v0", "past the last register", 1},
        {"image_load v2, v1, s[8:15] dmask:0x1 dim:SQ_RSRC_IMG_1D", "image_load", 3},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        command_result result =
            run("", format_text(KERNEL("--threads 1") "%s\ns_endpgm\n", cases[i].code));
        assert_contains(result.err, cases[i].message);
        assert_int_equal(result.status, cases[i].status);
    }
}

static void shared_address_wraps_before_it_is_checked(void **state) {
    (void)state;
    const char *source = KERNEL("--threads 1") "v_mov_b32 v3, -64\n"
                                               "ds_store_b32 v3, v2 offset:64\n"
                                               "ds_load_b32 v2, v1\n"
                                               "s_waitcnt lgkmcnt(0)\n"
                                               "global_store_b32 v1, v2, s[4:5]\ns_endpgm\n";
    assert_int_equal(run("--expect out=u32[4]:1,0,0,0", source).status, 0);
}

static void more_constants_than_the_file_holds(void **state) {
    (void)state;
    const char *source = KERNEL("--threads 1") ".set i, 1\n.rept 1000\n"
                                               "v_add_nc_u32 v2, i, v2\n.set i, i + 1\n.endr\n"
                                               "global_store_b32 v1, v2, s[4:5]\ns_endpgm\n";
    assert_int_equal(run("--expect out=u32[4]:500501,0,0,0", source).status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(first_wave_can_wait_for_the_last),
        cmocka_unit_test(groups_can_meet_in_global_memory),
        cmocka_unit_test(step_limit_is_exact),
        cmocka_unit_test(earliest_group_is_blamed_for_any_job_count),
        cmocka_unit_test(each_fault_is_named),
        cmocka_unit_test(shared_address_wraps_before_it_is_checked),
        cmocka_unit_test(more_constants_than_the_file_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

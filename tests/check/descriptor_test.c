#include "check/marks.h"

/* A kernel in the vendor's form: VENDOR_CODE, code, VENDOR_FIELDS, fields, VENDOR_END. */
#define VENDOR_CODE \
    "; run: --threads 32\n.amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n.globl k\n.p2align " \
    "8\n.type k,@function\nk:\n"
#define VENDOR_FIELDS(mark) \
    "s_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel k" mark "\n.amdhsa_next_free_sgpr 8\n"
#define VENDOR_END ".end_amdhsa_kernel\n"

#define METADATA_START \
    ".amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels:\n" \
    " - {.name: k, .symbol: k.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8,\n" \
    "    .private_segment_fixed_size: 0, .sgpr_count: 8, .max_flat_workgroup_size: 64,\n"
#define METADATA_END " }\n.end_amdgpu_metadata\n"

static void registers_come_in_blocks(void **state) {
    (void)state;
    {
        const char *said =
            run_and_check(VENDOR_CODE "-v_lshlrev_b64 v[15:16], 1, 1 ; <- descriptor\n"
                                      "+v_lshlrev_b64 v[14:15], 1, 1\n" VENDOR_FIELDS(
                                          "") ".amdhsa_next_free_vgpr 9\n" VENDOR_END);
        assert_contains(said, "to 17 or more");
    }
    run_and_check(VENDOR_CODE "v_mov_b32 v4, 0 ; <- descriptor\n" VENDOR_FIELDS(
        "") ".amdhsa_wavefront_size32 0\n"
            "-.amdhsa_next_free_vgpr 4\n"
            "+.amdhsa_next_free_vgpr 5\n" VENDOR_END);
}

static void an_index_reaches_past_the_registers(void **state) {
    (void)state;
    expect_mistake("run", KERNEL32 "-s_mov_b32 m0, 7\n"
                                   "+s_mov_b32 m0, 6\n"
                                   "v_movreld_b32 v1, v0 ; <- descriptor\n"
                                   "s_endpgm\n");
}

static void scratch_must_be_enabled(void **state) {
    (void)state;
    expect_mistake("check",
                   VENDOR_CODE "scratch_store_b32 off, v0, off ; <- descriptor\n" VENDOR_FIELDS(
                       "") ".amdhsa_next_free_vgpr 8\n"
                           ".amdhsa_private_segment_fixed_size 4\n"
                           "+.amdhsa_enable_private_segment 1\n" VENDOR_END);
}

static void a_launch_may_add_shared_memory(void **state) {
    (void)state;
    const char *source = VENDOR_CODE
        "v_lshlrev_b32 v1, 2, v0\n"
        "ds_store_b32 v1, v0\n" VENDOR_FIELDS("") ".amdhsa_next_free_vgpr 8\n" VENDOR_END;
    expect_marks("run --shared 128", source);
    write_text("k.s", source);
    assert_true(has_finding(run_command("lanewise run k.s").err, 8, "error", "descriptor"));
    assert_true(has_finding(run_ok("lanewise check k.s").err, 8, "warning", "descriptor"));
}

static void a_load_may_end_but_not_start_past_the_arguments(void **state) {
    (void)state;
    const char *said = run_and_check(KERNEL32 "-s_load_b32 s8, args, 16 ; <- descriptor\n"
                                              "+s_load_b128 s[8:11], args, 12\n"
                                              "s_endpgm\n");
    assert_contains(said, "offset 16");
}

static void a_mask_has_the_other_width(void **state) {
    (void)state;
    run_and_check(KERNEL64 "-s_and_saveexec_b32 s8, 1 ; <- warning descriptor\n"
                           "+s_and_saveexec_b64 s[8:9], 1\n"
                           "s_endpgm\n");
}

static void metadata_disagrees(void **state) {
    (void)state;
    run_and_check(VENDOR_CODE VENDOR_FIELDS(
        " ; <- descriptor") ".amdhsa_next_free_vgpr 8\n" VENDOR_END METADATA_START
                            "-  .wavefront_size: 64, .vgpr_count: 8, .group_segment_fixed_size: 0\n"
                            "+  .wavefront_size: 32, .vgpr_count: 8, .group_segment_fixed_size: "
                            "0\n" METADATA_END);
    run_and_check(VENDOR_CODE VENDOR_FIELDS(
        " ; <- warning descriptor") ".amdhsa_next_free_vgpr 8\n" VENDOR_END METADATA_START
                                    "-  .wavefront_size: 32, .vgpr_count: 9, "
                                    ".group_segment_fixed_size: 0\n"
                                    "+  .wavefront_size: 32, .vgpr_count: 3, "
                                    ".group_segment_fixed_size: 0\n" METADATA_END);
    run_and_check(VENDOR_CODE VENDOR_FIELDS(
        " ; <- warning descriptor") ".amdhsa_next_free_vgpr 8\n" VENDOR_END METADATA_START
                                    "-  .wavefront_size: 32, .vgpr_count: 8, "
                                    ".group_segment_fixed_size: 64\n"
                                    "+  .wavefront_size: 32, .vgpr_count: 8, "
                                    ".group_segment_fixed_size: 0\n" METADATA_END);
}

static void the_arguments_must_be_within_reach(void **state) {
    static const char *const cases[][2] = {
        {"s/segment_ptr 1/segment_ptr 0/", "warning: `k` has arguments, but"},
        {"s/offset: 8/offset: 4/", "error: arguments 0 and 1 of `k` overlap"},
        {"s/symbol: k.kd/symbol: j.kd/", "warning: the metadata does not list `k`"}};
    (void)state;
    write_text("short.s", KERNEL32 "s_endpgm\n");
    assert_string_equal(run_ok("lanewise as -S short.s | lanewise check -").err, "");
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_contains(
            run_command("lanewise as -S short.s | sed '%s' | lanewise check -", cases[i][0]).err,
            cases[i][1]);
}

static void a_wave_runs_off_the_end(void **state) {
    (void)state;
    run_and_check(KERNEL32 "v_mov_b32 v2, 0 ; <- descriptor\n"
                           "+s_endpgm\n");
    run_and_check(KERNEL32 "v_mov_b32 v2, 0 ; <- descriptor\n"
                           "+s_endpgm\n"
                           "s_nop 0\n"
                           "s_code_end\n");
    run_and_check(KERNEL32 "v_cmpx_gt_u32 5, v0\n"
                           "s_cbranch_execz done ; <- descriptor\n"
                           "s_endpgm\n"
                           "done:\n"
                           "+s_endpgm\n");
}

static void a_wave_falls_into_the_next_kernel(void **state) {
    (void)state;
    const char *said =
        run_and_check(KERNEL_FOR("gfx1100", "--kernel k") "s_cmp_eq_u32 group_x, 1\n"
                                                          "s_cbranch_scc1 k ; <- descriptor\n"
                                                          "+s_endpgm\n"
                                                          ".kernel other\n"
                                                          "s_endpgm\n");
    assert_contains(said, "into `other`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(registers_come_in_blocks),
        cmocka_unit_test(an_index_reaches_past_the_registers),
        cmocka_unit_test(scratch_must_be_enabled),
        cmocka_unit_test(a_launch_may_add_shared_memory),
        cmocka_unit_test(a_load_may_end_but_not_start_past_the_arguments),
        cmocka_unit_test(a_mask_has_the_other_width),
        cmocka_unit_test(metadata_disagrees),
        cmocka_unit_test(the_arguments_must_be_within_reach),
        cmocka_unit_test(a_wave_runs_off_the_end),
        cmocka_unit_test(a_wave_falls_into_the_next_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Branches, EXEC, hardware registers, traps, refusals, and the state at entry. */
#include "lift/snippet.h"

typedef struct scalar_case {
    const char *code;
    const char *expected; /* s2, s3 and SCC */
} scalar_case;

static void check_cases(unsigned wave_size, const scalar_case *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *code =
            format_text("s_and_b64 s[2:3], 0, 0; %s; s_mov_b64 exec, 1; v_mov_b32 v8, s2;"
                        "v_mov_b32 v9, s3; v_mov_b32 v10, src_scc",
                        cases[i].code);
        assert_words(cases[i].code, run_snippet(wave_size, code, NULL, 0).results[0], 1,
                     cases[i].expected);
    }
}

#define SAVE(name) "s_mov_b32 exec_lo, 12; s_" name "_b32 s2, 10; s_mov_b32 s3, exec_lo"
#define SKIPS(branch) branch " over; s_mov_b32 s2, 1; over:"

static void exec_masks(void **state) {
    (void)state;
    static const scalar_case cases[] = {
        {SAVE("and_saveexec"), "c 8 1"},
        {SAVE("or_saveexec"), "c e 1"},
        {SAVE("xor_saveexec"), "c 6 1"},
        {SAVE("nand_saveexec"), "c fffffff7 1"},
        {SAVE("nor_saveexec"), "c fffffff1 1"},
        {SAVE("xnor_saveexec"), "c fffffff9 1"},
        {SAVE("and_not0_saveexec"), "c 4 1"},
        {SAVE("and_not1_saveexec"), "c 2 1"},
        {SAVE("or_not0_saveexec"), "c fffffffd 1"},
        {SAVE("or_not1_saveexec"), "c fffffffb 1"},
        {SAVE("and_not0_wrexec"), "4 4 1"},
        {SAVE("and_not1_wrexec"), "2 2 1"},
        {"s_mov_b64 exec, -2; s_and_saveexec_b64 s[2:3], s[2:3]", "fffffffe ffffffff 0"},
    };
    check_cases(32, cases, LW_COUNT(cases));
    check_cases(64, cases, LW_COUNT(cases));
}

static void branches_and_calls(void **state) {
    (void)state;
    static const scalar_case cases[] = {
        {SKIPS("s_branch"), "0"},
        {SKIPS("s_cbranch_scc0"), "0"},
        {SKIPS("s_cbranch_scc1"), "1"},
        {SKIPS("s_cbranch_execnz"), "0"},
        {SKIPS("s_cbranch_cdbgsys"), "1"},
        {"s_mov_b32 vcc_lo, 0; s_mov_b32 vcc_hi, 1;" SKIPS("s_cbranch_vccz"), "0"},
        {"s_mov_b32 exec_lo, 0; s_mov_b32 exec_hi, 1;" SKIPS("s_cbranch_execz"), "0"},
        {"again: s_add_u32 s2, s2, 3; s_cmp_lt_u32 s2, 10; s_cbranch_scc1 again", "c"},
        {"s_call_b64 s[4:5], f; s_mov_b32 s3, s2; s_branch on; f: s_mov_b32 s2, 7; s_setpc_b64 "
         "s[4:5]; on:",
         "7 7"},
        {"s_getpc_b64 s[4:5]; s_add_u32 s4, s4, 20; s_addc_u32 s5, s5, 0; s_swappc_b64 s[4:5], "
         "s[4:5];"
         "s_mov_b32 s3, s2; s_branch on; s_mov_b32 s2, 7; s_setpc_b64 s[4:5]; on:",
         "7 7"},
        {"s_sleep 1; s_barrier; s_trap 3; s_sethalt 0; s_setkill 0; s_mov_b32 s2, 1", "1"},
    };
    static const scalar_case wide[] = {
        {"s_mov_b32 vcc_lo, 0; s_mov_b32 vcc_hi, 1;" SKIPS("s_cbranch_vccnz"), "0"},
        {"s_mov_b32 exec_lo, 0;" SKIPS("s_cbranch_execz"), "1"},
    };
    check_cases(32, cases, LW_COUNT(cases));
    check_cases(64, wide, LW_COUNT(wide));
}

#define ROUNDED_SUM "v_mov_b32 v1, 0x33000000; v_add_f32 v1, 1.0, v1; v_readfirstlane_b32 s3, v1"

static void hardware_registers(void **state) {
    (void)state;
    static const scalar_case cases[] = {
        {"s_getreg_b32 s2, hwreg(HW_REG_MODE);" ROUNDED_SUM, "3f0 3f800000"},
        {"s_round_mode 1; s_denorm_mode 12; s_getreg_b32 s2, hwreg(HW_REG_MODE, 0, 8);" ROUNDED_SUM,
         "c1 3f800001"},
        {"s_mov_b32 s4, 5; s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s4; s_getreg_b32 s2, "
         "hwreg(HW_REG_MODE);" ROUNDED_SUM,
         "3f1 3f800001"},
        {"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 4), 6; s_getreg_b32 s2, hwreg(HW_REG_MODE, 5, "
         "4)",
         "b"},
        {"s_mov_b64 vcc, 0; s_cmp_eq_u32 0, 0; s_getreg_b32 s2, hwreg(HW_REG_STATUS)", "10401"},
        {"s_getreg_b32 s2, hwreg(HW_REG_SH_MEM_BASES, 16, 16); s_lshl_b32 s2, s2, 16;"
         "s_mov_b64 s[4:5], src_shared_base; s_sub_u32 s2, s2, s5; s_mov_b64 s[4:5], "
         "src_private_limit; s_mov_b32 s3, s4",
         "0 ffffffff"},
        {"s_getreg_b32 s4, hwreg(HW_REG_SHADER_CYCLES); s_nop 0; s_sendmsg_rtn_b64 s[6:7], "
         "sendmsg(MSG_RTN_GET_REALTIME);"
         "s_sub_u32 s2, s6, s4",
         "2"},
        {"s_mov_b32 ttmp3, 5; s_or_b32 s2, ttmp3, null", "0"},
    };
    check_cases(32, cases, LW_COUNT(cases));
}

static void what_stops_a_launch(void **state) {
    (void)state;
    static const struct {
        const char *code;
        lw_status status;
        const char *message;
    } cases[] = {
        {"image_load v[4:7], v0, s[0:7] dmask:0xf dim:SQ_RSRC_IMG_1D", LW_UNSUPPORTED,
         "`image_load`"},
        {"exp mrt0 v0, v0, v0, v0", LW_UNSUPPORTED, "`exp`"},
        {"v_interp_p10_f32 v1, v0, v0, v0", LW_UNSUPPORTED, "`v_interp_p10_f32`"},
        {"ds_add_u32 v0, v0 gds", LW_UNSUPPORTED, "with `gds`"},
        {"s_sendmsg sendmsg(MSG_INTERRUPT)", LW_UNSUPPORTED, "message 1"},
        {"s_getreg_b32 s2, hwreg(HW_REG_TRAPSTS)", LW_UNSUPPORTED, "hardware register 3"},
        {"s_trap 2", LW_KERNEL_ERROR, "s_trap 2"},
        {"s_sethalt 1", LW_KERNEL_ERROR, "halted"},
        {"s_code_end", LW_KERNEL_ERROR, "s_code_end"},
        {".long 0xffffffff", LW_KERNEL_ERROR, "0xffffffff starts no instruction"},
        {".long 0xbe830102", LW_KERNEL_ERROR, "misaligned"},
        {".long 0x7e0002e0", LW_KERNEL_ERROR, "reserved"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        snippet_run run = try_snippet(32, cases[i].code, NULL, 0);
        assert_contains(run.message, cases[i].message);
        assert_int_equal(run.status, cases[i].status);
    }
    assert_contains(try_snippet(64, ".long 0xca100101, 0x00000102", NULL, 0).message,
                    "only wave32");
}

/* Runs 2 x 3 x 4 groups of 8 x 4 x 2 threads in turn. `code` finds the memory, which starts at
 * s[20:21], and the last thread leaves v[4:7] there. */
static void check_entry(const char *directives, const char *code, const char *expected) {
    const char *source =
        format_text(".amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n.text\n.globl k\n.p2align 8\n"
                    ".type k,@function\nk:\n%s\nv_mov_b32 v1, 0\nglobal_store_b128 v1, v[4:7], "
                    "s[20:21]\ns_endpgm\n"
                    ".rodata\n.p2align 6\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr "
                    "8\n.amdhsa_next_free_sgpr 32\n"
                    ".amdhsa_wavefront_size32 1\n.amdhsa_kernarg_size "
                    "8\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
                    "%s\n.end_amdhsa_kernel\n",
                    code, directives);
    uint32_t memory[4] = {0};
    const char *message;
    lw_launch launch = {.groups = {2, 3, 4}, .threads = {8, 4, 2}, .jobs = 1};
    if (run_source(source, launch, memory, sizeof memory, &message) != LW_OK)
        fail_msg("%s", message);
    assert_words(directives, memory, 1, expected);
}

static void entry_follows_the_descriptor(void **state) {
    (void)state;
    check_entry(".amdhsa_system_sgpr_workgroup_id_z 1\n.amdhsa_system_sgpr_workgroup_info 1\n"
                ".amdhsa_system_vgpr_workitem_id 2",
                "s_load_b64 s[20:21], s[0:1], 0\n"
                "v_mov_b32 v4, s2\nv_mov_b32 v5, s3\nv_mov_b32 v6, s4\nv_mov_b32 v7, v0",
                "1 3 100042 100c07");
    check_entry(".amdhsa_user_sgpr_count 15\n.amdhsa_system_vgpr_workitem_id 1\n"
                ".amdhsa_float_round_mode_32 2\n.amdhsa_ieee_mode 0\n.amdhsa_fp16_overflow 1",
                "s_load_b64 s[20:21], s[0:1], 0\ns_getreg_b32 s2, hwreg(HW_REG_MODE)\n"
                "v_mov_b32 v4, s15\nv_mov_b32 v5, s2\nv_mov_b32 v6, v0",
                "1 8001c2 c07");
    check_entry(".amdhsa_user_sgpr_dispatch_ptr 1\n.amdhsa_user_sgpr_queue_ptr 1",
                "s_load_b64 s[20:21], s[4:5], 0\n"
                "v_mov_b32 v1, 0\nglobal_load_b128 v[4:7], v1, s[0:1] offset:4",
                "40008 2 10 c");
}

static void bare_code_starts_as_the_short_form_does(void **state) {
    (void)state;
    write_text("bare.s",
               "s_load_b64 s[2:3], s[0:1], 0\ns_getreg_b32 s4, hwreg(HW_REG_MODE)\n"
               "v_mov_b32 v4, s13\nv_mov_b32 v5, s15\nv_mov_b32 v6, s4\nv_mov_b32 v7, v0\n"
               "v_mov_b32 v1, 0\nglobal_store_b128 v1, v[4:7], s[2:3]\ns_endpgm\n");
    run_ok("lanewise as bare.s --raw --target gfx1100 -o bare.bin && "
           "lanewise run bare.bin --raw --target gfx1100 --fast --jobs 1 --groups 2,3,4 "
           "--threads 8,4,2 --arg u32x4 --expect arg0=u32x4:1,3,0x3f0,0x100c07");
}

static void scratch_in_every_mode(void **state) {
    (void)state;
    check_entry(".amdhsa_private_segment_fixed_size 32\n.amdhsa_enable_private_segment 1",
                "s_load_b64 s[20:21], s[0:1], 0\ns_mov_b32 s4, 8\nv_mov_b32 v2, 4\n"
                "scratch_store_b32 off, v0, off offset:12\n"
                "scratch_load_b32 v4, v2, off offset:8\n"
                "scratch_load_b32 v5, off, s4 offset:4\n"
                "scratch_load_b32 v6, v2, s4\n"
                "s_mov_b64 s[4:5], src_private_base\nv_mov_b32 v3, s5\n"
                "flat_load_b32 v7, v[2:3] offset:8",
                "7 7 7 7");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exec_masks),
        cmocka_unit_test(branches_and_calls),
        cmocka_unit_test(hardware_registers),
        cmocka_unit_test(what_stops_a_launch),
        cmocka_unit_test(entry_follows_the_descriptor),
        cmocka_unit_test(bare_code_starts_as_the_short_form_does),
        cmocka_unit_test(scratch_in_every_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

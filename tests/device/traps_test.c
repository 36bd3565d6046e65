/* The emulator's debugger judges the one that works through a trap handler. */
#include "device/paths.h"

/* A call, a loop, a barrier, and all three kinds of memory. */
static const char kernel[] = "; run: --groups 2,2 --threads 64,2 --arg out=u32[128]\n"
                             ".target gfx1100\n"
                             ".kernel k, out: u32*\n"
                             ".shared tile, 512\n"
                             ".private own, 8\n"
                             "    s_load_b64 s[4:5], args, out\n"
                             "    v_bfe_u32 v1, v0, 10, 10\n"
                             "    v_and_b32 v2, 63, v0\n"
                             "    v_lshl_add_u32 v2, v1, 6, v2\n"
                             "    v_lshlrev_b32 v1, 2, v2\n"
                             "    s_mov_b32 s105, 3\n"
                             "    s_mov_b32 m0, 77\n"
                             "again:\n"
                             "    s_call_b64 s[20:21], bump\n"
                             "    s_sub_u32 s105, s105, 1\n"
                             "    s_cmp_lg_u32 s105, 0\n"
                             "decide:\n"
                             "    s_cbranch_scc1 again\n"
                             "    ds_store_b32 v1, v2\n"
                             "    scratch_store_b32 off, v2, off offset:4\n"
                             "    s_waitcnt lgkmcnt(0)\n"
                             "meet:\n"
                             "    s_barrier\n"
                             "    v_xor_b32 v3, 256, v1\n"
                             "    ds_load_b32 v3, v3\n"
                             "    scratch_load_b32 v40, off, off offset:4\n"
                             "    s_waitcnt vmcnt(0) lgkmcnt(0)\n"
                             "    v_cmp_lt_u32 vcc_wave, 40, v2\n"
                             "store:\n"
                             "    v_add3_u32 v3, v3, v40, m0\n"
                             "    global_atomic_add_u32 v1, v3, s[4:5]\n"
                             "    s_endpgm\n"
                             "bump:\n"
                             "    v_add3_u32 v2, v2, group_x, 1\n"
                             "    v_add_nc_u32 v2, group_y, v2\n"
                             "    s_setpc_b64 s[20:21]\n";

static const char script[] =
    "break decide if s105 == 1\nrun\nprint v2\nprint scc\nprint m0\nstepi\nstepi\nstepi 3\nnexti\n"
    "set s105 = 2\nstepi 2\nprint scc\nset scc = 0\nstepi\ndelete 1\n"
    "break meet\ncontinue\nstepi\nprint tile\nset tile[64] = 1000\nprint private[1]\nlane 5\n"
    "print private[1]\nset private[1] = 500\nwave 1\nprint v2\ndelete 2\n"
    "break store if group == 2\ncontinue\nprint out\nprint v40\nprint vcc_lo\nprint/x exec\n"
    "set v40[3] = 9000\nset m0 = 5\nset exec_lo = 0xff\nprint out[100]\nset out[100] = 7\nprint "
    "out[100]\nnext\n"
    "continue\ndelete 3\ngroup 3\nprint v0\nprint thread\ncontinue\nprint out\n";

static const char *debug_on(const char *device, const char *options) {
    command_result result =
        on_vgpu("", format_text("debug %s --batch --device %s", options, device));
    assert_string_equal(result.err, "");
    assert_int_equal(result.status, 0);
    write_text("printed", result.out);
    /* Only the emulator counts instructions. */
    return run_command("sed 's/ after [0-9]* wave instructions//' printed").out;
}

static void one_script_prints_the_same_on_both(void **state) {
    (void)state;
    write_text("both.s", kernel);
    write_text("script", script);
    run_command("sed s/vcc_wave/vcc_lo/ both.s > 32.s; sed s/vcc_wave/vcc/ both.s > 64.s");
    static const char *const runs[] = {"32.s -x script", "64.s --wave64 -x script"};
    for (size_t i = 0; i < LW_COUNT(runs); i++) {
        const char *expected = debug_on("emu", runs[i]);
        assert_contains(expected, "m0 = 77");
        assert_string_equal(debug_on("kfd", runs[i]), expected);
    }
}

static void compiled_source_steps_by_lines(void **state) {
    (void)state;
    write_text("fill.cl", "kernel void fill(global int *out) {\n"
                          "    int i = get_global_id(0);\n"
                          "    int n = get_global_size(0);\n"
                          "    out[i] = n * i;\n"
                          "}\n");
    const char *options = "fill.cl --groups 3 --threads 32 --arg 'out=i32[96]' -ex 'break 4' "
                          "-ex run -ex next -ex 'delete 1' -ex continue -ex 'print out[95]'";
    const char *printed = debug_on("kfd", options);
    assert_contains(printed, "9120");
    assert_string_equal(printed, debug_on("emu", options));
}

static command_result debug_saxpy(const char *vgpu_options, const char *commands) {
    return on_vgpu(vgpu_options, format_text("debug '%s/examples/saxpy.s' --device kfd --batch %s",
                                             SOURCE_DIR, commands));
}

static void the_past_is_refused(void **state) {
    (void)state;
    static const char *const commands[] = {"reverse-stepi", "reverse-continue", "history v1",
                                           "why v1",        "watch v1",         "goto moment 1",
                                           "run",           "group 0"};
    for (size_t i = 0; i < LW_COUNT(commands); i++)
        assert_fails(debug_saxpy("", format_text("-ex 'group 1' -ex '%s'", commands[i])), 2,
                     "needs the emulator");
}

static void each_failed_call_is_reported(void **state) {
    (void)state;
    unsigned stopped = 0;
    for (unsigned call = 1;; call++) {
        command_result result = debug_saxpy(format_text("--fail-call %u", call), "-ex stepi");
        assert_null(strstr(result.err, "never freed"));
        if (!strstr(result.err, "fails as asked"))
            break;
        assert_true(result.status == 0 || result.status == 2);
        stopped += result.status != 0;
    }
    assert_in_range(stopped, 25, 200);
}

static void a_wave_that_never_traps_times_out(void **state) {
    (void)state;
    write_text("spin.s",
               ".target gfx1100\n.kernel k\nspin:\ns_nop 0\ns_cbranch_execnz spin\ns_endpgm\n");
    command_result result = on_vgpu("", "debug spin.s --groups 1 --threads 32 --device kfd "
                                        "--timeout 0.5 --batch -ex run -ex stepi");
    const char *printed = format_text("%s%s", result.out, result.err);
    assert_contains(printed, "did not finish within");
    assert_null(strstr(printed, "never freed"));
    assert_int_equal(result.status, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_script_prints_the_same_on_both),
        cmocka_unit_test(compiled_source_steps_by_lines),
        cmocka_unit_test(the_past_is_refused),
        cmocka_unit_test(each_failed_call_is_reported),
        cmocka_unit_test(a_wave_that_never_traps_times_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "device/paths.h"

#include <glob.h>

#define SAXPY "'" SOURCE_DIR "/examples/saxpy.s'"

static const char *device;

command_result on_vgpu(const char *vgpu_options, const char *arguments) {
    return run_command("MESA_SHADER_CACHE_DISABLE=true lanewise vgpu --leaks %s -- lanewise %s",
                       vgpu_options, arguments);
}

void assert_fails(command_result result, int status, const char *message) {
    assert_contains(result.err, message);
    assert_int_equal(result.status, status);
    assert_null(strstr(result.err, "never freed"));
}

static command_result run_on_card(const char *options) {
    return on_vgpu("", format_text("run %s --device %s", options, device));
}

/* JSON has every element of every changed buffer, unless the launch saves some. */
static const char *results_of(command_result result, const char *options) {
    if (result.status)
        fail_msg("`run %s` ended with %d:\n%s%s", options, result.status, result.out, result.err);
    return format_text("%s%s", strstr(result.out, "\"buffers\""),
                       run_ok("cat *.png 2>/dev/null | cksum; rm -f *.png").out);
}

static void assert_same_as_emulator(const char *options) {
    const char *json = format_text("%s --json", options);
    const char *expected = results_of(run_command("lanewise run %s", json), options);
    if (strcmp(results_of(run_on_card(json), options), expected) != 0)
        fail_msg("`run %s` gives other results on %s", options, device);
}

static void examples_give_the_emulators_results(void **state) {
    (void)state;
    glob_t found = {0};
    assert_int_equal(glob(SOURCE_DIR "/examples/*.{s,cl}", GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (!strstr(found.gl_pathv[i], "/mirror.s")) /* has a bug on purpose */
            assert_same_as_emulator(format_text("'%s'", found.gl_pathv[i]));
    globfree(&found);
}

static void compiled_kernels_get_scratch_packets_and_constants(void **state) {
    (void)state;
    static const char *const kernels[] = {"calls.cl", "private_arrays.cl --wave64", "grid.cl",
                                          "tables.cl", "scan.cl"};
    for (size_t i = 0; i < LW_COUNT(kernels); i++)
        assert_same_as_emulator(
            format_text("'%s/tests/opencl/kernels/'%s", SOURCE_DIR, kernels[i]));
}

static void variables_last_between_launches(void **state) {
    (void)state;
    write_text("count.s", ".target gfx1100\n"
                          ".data\ncounter: .long 40\n.text\n"
                          ".kernel count, out: u32*\n"
                          "s_load_b64 s[4:5], args, out\n"
                          "s_getpc_b64 s[6:7]\n"
                          "s_add_u32 s6, s6, counter@rel32@lo+4\n"
                          "s_addc_u32 s7, s7, counter@rel32@hi+12\n"
                          "global_load_b32 v1, v0, s[6:7]\n"
                          "s_waitcnt 0\n"
                          "v_add_nc_u32 v1, 1, v1\n"
                          "global_store_b32 v0, v1, s[6:7]\n"
                          "global_store_b32 v0, v1, s[4:5]\n"
                          "s_endpgm\n");
    assert_string_equal(run_on_card("count.s --arg out=u32x1 --then --arg out=%out").out,
                        "out = u32[1]\n[42]\n");
}

static void group_ids_follow_few_user_sgprs(void **state) {
    (void)state;
    write_text("ids.s", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n"
                        ".globl ids\n.p2align 8\nids:\n"
                        "s_load_b64 s[4:5], s[0:1], 0\n"
                        "v_mad_u32_u24 v1, s3, 2, s2\n"
                        "v_lshlrev_b32 v2, 2, v1\n"
                        "s_waitcnt 0\n"
                        "global_store_b32 v2, v1, s[4:5]\n"
                        "s_endpgm\n"
                        ".rodata\n.p2align 6\n.amdhsa_kernel ids\n"
                        ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
                        ".amdhsa_system_sgpr_workgroup_id_y 1\n"
                        ".amdhsa_next_free_vgpr 3\n.amdhsa_next_free_sgpr 6\n"
                        ".end_amdhsa_kernel\n");
    assert_string_equal(run_on_card("ids.s --wave64 --groups 2,3 --arg out=u32x6").out,
                        "out = u32[6]\n[0 1 2 3 4 5]\n");
}

static void repeats_start_from_the_same_buffers(void **state) {
    (void)state;
    command_result result = run_on_card(SAXPY " --repeat 70");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "[1 3 5 7 ");
    assert_contains(result.out, "saxpy: 70 runs, median ");
    assert_null(strstr(result.out, "most 0.0 us"));
}

static void buffers_go_where_they_are_placed(void **state) {
    (void)state;
    command_result result = run_on_card(SAXPY " --place x=system --place y=vram --trace");
    assert_int_equal(result.status, 0);
    write_text("trace", result.err);
    run_ok("grep 'of GTT.* for x)' trace && grep 'of VRAM.* for y)' trace");
}

static void doubtful_kernels_need_force(void **state) {
    (void)state;
    run_ok("grep -v vmcnt " SAXPY " > hasty.s");
    command_result result = run_on_card("hasty.s --trace");
    assert_fails(result, 1, "[missing-wait]");
    assert_null(strstr(result.err, "for the program"));
    assert_int_equal(run_on_card("hasty.s --force").status, 0);
    assert_fails(run_on_card(SAXPY " --target gfx1102"), 2, "but the card is gfx1100");
    assert_int_equal(run_on_card(SAXPY " --target gfx1102 --force").status, 0);
}

static void cards_are_numbered_as_listed(void **state) {
    (void)state;
    assert_contains(on_vgpu("", "devices").out, format_text("\n%s:0 ", device));
    assert_int_equal(on_vgpu("", format_text("run " SAXPY " --device %s:0", device)).status, 0);
    assert_fails(on_vgpu("", format_text("run " SAXPY " --device %s:1", device)), 2,
                 "no such card");
}

static void what_a_card_cannot_do_is_refused(void **state) {
    (void)state;
    assert_fails(run_on_card(SAXPY " --stats"), 2, "statistics come from the emulator");
    if (strcmp(device, "kfd") != 0)
        assert_fails(
            on_vgpu("", format_text("debug " SAXPY " --batch -ex run --device %s", device)), 3,
            "cannot be debugged");
}

/* Libraries make some calls that they can do without, and then the result must be right. */
unsigned fail_each_call(const char *name) {
    unsigned stopped = 0;
    for (unsigned call = 1;; call++) {
        command_result result = on_vgpu(format_text("--fail-call %u", call),
                                        format_text("run " SAXPY " --timeout 3 --device %s", name));
        bool clean = result.status == 0 ? strstr(result.out, "[1 3 5 7 ") != NULL
                                        : result.status == 2 && strstr(result.err, ": error: ");
        if (!clean || strstr(result.err, "never freed"))
            fail_msg("failing call %u gives status %d:\n%s", call, result.status, result.err);
        if (!strstr(result.err, "fails as asked"))
            return stopped;
        stopped += result.status != 0;
    }
}

int test_path(const char *name) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples_give_the_emulators_results),
        cmocka_unit_test(compiled_kernels_get_scratch_packets_and_constants),
        cmocka_unit_test(variables_last_between_launches),
        cmocka_unit_test(group_ids_follow_few_user_sgprs),
        cmocka_unit_test(repeats_start_from_the_same_buffers),
        cmocka_unit_test(buffers_go_where_they_are_placed),
        cmocka_unit_test(doubtful_kernels_need_force),
        cmocka_unit_test(cards_are_numbered_as_listed),
        cmocka_unit_test(what_a_card_cannot_do_is_refused),
    };
    device = name;
    return cmocka_run_group_tests_name(name, tests, NULL, NULL);
}

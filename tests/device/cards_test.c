#include "device/paths.h"

static void each_failed_call_exits_cleanly(void **state) {
    (void)state;
    assert_in_range(fail_each_call("drm"), 20, 100);
    assert_in_range(fail_each_call("kfd"), 20, 100);
}

static void a_slow_kernel_times_out(void **state) {
    (void)state;
    /* It must end, since the virtual GPU cannot stop a kernel. */
    write_text("slow.s", ".target gfx1100\n.kernel slow\ns_mov_b32 s2, 20000000\n"
                         "again: s_sub_u32 s2, s2, 1\ns_cbranch_scc0 again\ns_endpgm\n");
    assert_fails(on_vgpu("", "run slow.s --device kfd --timeout 1e-6"), 2, "did not finish within");
}

static void native_is_the_cards_chip(void **state) {
    (void)state;
    write_text("idle.s", ".target gfx1102\n.kernel idle\ns_endpgm\n");
    assert_contains(on_vgpu("", "as -S idle.s --target native").out, "amdhsa--gfx1100");
    assert_fails(on_vgpu("--fail-call 1", "as idle.s --target native"), 2, "no usable card");
}

static void the_self_test_finds_no_difference(void **state) {
    (void)state;
    command_result result = on_vgpu("", "devices --selftest --device kfd");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "kfd, gfx1100");
    assert_contains(result.out, "\n0 instructions differ.");
    assert_fails(on_vgpu("", "devices --selftest --device emu"), 2, "needs a card");
}

static void card_options_are_checked(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--trace", "needs a card"},
        {"--repeat 3", "needs a card"},
        {"--place y=vram", "needs a card"},
        {"--place z=vram", "names no buffer"},
        {"--place y=disk", "NAME=vram or NAME=system"},
        {"--repeat 0", "from 1 to"},
        {"--timeout -1", "seconds above 0"},
        {"--device drm:", "there is no device"},
        {"--device drm:-1", "there is no device"},
        {"--device emu:1", "there is no device"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_fails(
            on_vgpu("", format_text("run '%s/examples/saxpy.s' %s", SOURCE_DIR, cases[i][0])), 2,
            cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failed_call_exits_cleanly),
        cmocka_unit_test(a_slow_kernel_times_out),
        cmocka_unit_test(native_is_the_cards_chip),
        cmocka_unit_test(the_self_test_finds_no_difference),
        cmocka_unit_test(card_options_are_checked),
    };
    return test_path("drm") + test_path("kfd") + cmocka_run_group_tests(tests, NULL, NULL);
}

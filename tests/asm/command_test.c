/* `lanewise as`. */
#include "support/support.h"

#define KERNEL ".target gfx1100\n.kernel k\ns_endpgm\n"

static void outputs_are_named_after_the_input(void **state) {
    (void)state;
    run_ok("mkdir -p sub");
    write_text("sub/k.s", KERNEL);
    run_ok("lanewise as sub/k.s && lanewise as -c sub/k.s && lanewise as --raw sub/k.s");
    assert_contains(run_ok("llvm-readelf-22 -h k.hsaco").out, "DYN");
    assert_contains(run_ok("llvm-readelf-22 -h k.o").out, "REL");
    assert_int_equal(read_bytes("k.bin").size, 4);
    assert_contains(run_ok("lanewise as -S sub/k.s").out, ".amdhsa_kernel k\n");
}

static void bare_instructions_go_through_a_pipe(void **state) {
    (void)state;
    command_result result = run_ok("printf '.globl a\\na: s_nop 1\\ns_branch a' | "
                                   "lanewise as --raw --target gfx1100 - -o - | od -An -tx4");
    assert_string_equal(result.out, " bf800001 bfa0fffe\n");
}

static void the_wave_size_is_an_option(void **state) {
    (void)state;
    write_text("wide.s", "v_cmp_eq_u32 vcc, 0, v0\n");
    assert_int_equal(run_command("lanewise as --raw --target gfx1100 wide.s").status, 1);
    run_ok("lanewise as --raw --target gfx1100 --wave64 wide.s");
    assert_int_equal(read_bytes("wide.bin").size, 4);
}

static void a_failure_loses_nothing(void **state) {
    (void)state;
    write_text("old.hsaco", "precious");
    write_text("bad.s", KERNEL "v_nope\n");
    command_result result = run_command("lanewise as bad.s -o old.hsaco");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "bad.s:4:1: error:");
    assert_string_equal(run_ok("cat old.hsaco").out, "precious");

    write_text("good.s", KERNEL);
    assert_int_equal(run_command("lanewise as -S good.s -o ./good.s").status, 2);
    assert_string_equal(run_ok("cat good.s").out, KERNEL);
}

static void wrong_usage_is_status_2(void **state) {
    static const char *const cases[][2] = {
        {"missing.s", "cannot read"},
        {"k.s -c --raw", "choose one"},
        {"k.s --target z80", "unknown target"},
        {"k.s -o no/such/folder", "no/such/folder"},
        {"made.hsaco -o other", "lanewise dis"},
    };
    (void)state;
    write_text("k.s", KERNEL);
    run_ok("lanewise as k.s -o made.hsaco");
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        command_result result = run_command("lanewise as %s", cases[i][0]);
        assert_int_equal(result.status, 2);
        assert_contains(result.err, cases[i][1]);
    }
}

static void errors_stop_at_the_limit(void **state) {
    (void)state;
    run_ok("yes .byte 256 | head -30 > many.s");
    assert_string_equal(run_ok("lanewise as --target gfx1100 many.s 2>&1 | grep -c error:").out,
                        "20\n");
    assert_string_equal(
        run_ok("lanewise as --target gfx1100 --max-errors 0 many.s 2>&1 | grep -c error:").out,
        "30\n");
    write_bytes("binary.s", "s_nop 0\n\1\0\2", 11);
    assert_contains(run_command("lanewise as --target gfx1100 binary.s").err,
                    "2:2: error: this is not");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outputs_are_named_after_the_input),
        cmocka_unit_test(bare_instructions_go_through_a_pipe),
        cmocka_unit_test(the_wave_size_is_an_option),
        cmocka_unit_test(a_failure_loses_nothing),
        cmocka_unit_test(wrong_usage_is_status_2),
        cmocka_unit_test(errors_stop_at_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

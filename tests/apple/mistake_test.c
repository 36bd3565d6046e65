#include "check/marks.h"

#include "debug/engine.h"

/* r1 is the thread's index, and r2l four times that. */
#define KERNEL \
    "; run: --threads 64 --arg out=u32[64] --arg in=u32[64]:iota\n" \
    ".target g13\n.kernel k, out: u32*, in: u32*\n.shared tile, 256\n" \
    "get_sr r1, sr80\niadd r2l, 0, r1, lsl 2\n"
#define LOAD(group, to) "device_load " #group ", i32, x, " #to ", in, r1, unsigned"
#define STORE(from) "device_store 0, i32, x, " #from ", out, r1, unsigned"

static void missing_waits(void **state) {
    (void)state;
    assert_contains(run_and_check(KERNEL LOAD(1, r3) "\n-wait 0\n+wait 1\n"
                                                     "iadd r3, r3, 1 ; <- missing-wait\nstop\n"),
                    "put `wait 1` before this");
    run_and_check(KERNEL LOAD(0, r3) "\n+wait 0\nmov_imm r3, 1 ; <- missing-wait\nstop\n");
    run_and_check(KERNEL "device_load 0, i16, x, r3l, in, r1, unsigned\nmov_imm r3h, 1\n"
                         "-mov r4, r3l ; <- missing-wait\n+mov r4, r3h\nstop\n");
}

static void reads_after_discard(void **state) {
    (void)state;
    run_and_check(
        KERNEL "-iadd r3, r1.discard, 1\n+iadd r3, r1.cache, 1\n" STORE(r3) " ; <- hazard\nstop\n");
    run_and_check(KERNEL "mov r3, 1\nmov r4, 2\nimadd r5, r1.discard, r3.discard, r4.discard\n"
                         "+mov r4, 0\nmov r6, r4 ; <- hazard\nstop\n");
    expect_marks("run", KERNEL "iadd r1, r1.discard, 0\n" STORE(r1) "\nstop\n");
}

static void unbalanced_nesting(void **state) {
    (void)state;
    expect_mistake("run", KERNEL "mov_imm r0l, 0\nif_icmp r0l, ult, r1, 40, 1\n"
                                 "if_icmp r0l, ult, r1, 9, 1\n-pop_exec r0l, 1\n+pop_exec r0l, 2\n"
                                 "stop ; <- warning hazard\n");
}

static void common_mistakes(void **state) {
    (void)state;
    expect_mistake("run",
                   KERNEL "threadgroup_store i32, x, r1, r2l, 0 ; <- race\n+threadgroup_barrier\n"
                          "xor r2l, r2l, 128\n"
                          "threadgroup_load i32, x, r3, r2l, 0 ; <- race\nstop\n");
    expect_mistake("run", KERNEL "-device_store 0, i32, x, r1, out, 0, signed ; <- race\n"
                                 "+atomic add, 0, None, out, 0, signed, r1, 1, 0, 1, 4, 2\nstop\n");
    expect_mistake("run", KERNEL "-iadd r1, r1, 1\n" STORE(r1) " ; <- out-of-bounds\nstop\n");
    expect_mistake("run", KERNEL "+mov r3, 0\n" STORE(r3) " ; <- uninitialized\nstop\n");
    expect_mistake("run",
                   KERNEL "-threadgroup_store i32, x, r1, r2l, 1 ; <- out-of-bounds\nstop\n");
    write_text("k.s", KERNEL "if_icmp r0l, ult, r1, 9, 1\n" STORE(r1) "\npop_exec r0l, 1\nstop\n");
    assert_contains(run_command("lanewise run k.s").err, "[uninitialized]");
    write_text("k.s", KERNEL "again: jmp_exec_any again\nstop\n");
    assert_contains(run_command("lanewise run k.s --max-steps 99").err, "[step-limit]");
    write_text("k.s", KERNEL);
    assert_contains(run_command("lanewise run k.s").err, "runs off the end");
}

static void what_cannot_run_is_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"dfdx r3, r1", "`dfdx`"},
        {"wait_pix 1, 0", "graphics"},
        {"get_sr r3, sr62", "sr62"},
        {"call r1", "`call`"},
        {"device_store 0, rgb9e5, x, r1, out, r1, signed", "format"},
        {".byte 0xff, 0xff", "known instruction"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        write_text("k.s", format_text(KERNEL "%s\nstop\n", cases[i][0]));
        command_result result = run_command("lanewise run k.s");
        assert_int_equal(result.status, 3);
        assert_contains(result.err, cases[i][1]);
    }
}

static void the_debugger_goes_both_ways(void **state) {
    (void)state;
    engine test = engine_start(
        ".target g13\n.kernel k, out: u32*\nget_sr r1, sr80\nimadd r2, r1, 3, 1\nmov_imm r0l, 0\n"
        "if_icmp r0l, ugt, r1, 1, 1\nsave: " STORE(r2) "\npop_exec r0l, 1\nstop\n",
        (lw_launch){.groups = {2}, .threads = {40}}, 0);
    uint64_t address = engine_label(&test, "save");
    lw_debug_add_point(test.debugger, &(lw_point){.addresses = &address, .address_count = 1});
    for (uint32_t i = 0; i < 4; i++) {
        lw_halt halt = lw_debug_continue(test.debugger, test.report);
        assert_int_equal(engine_pc(&test, halt.wave), address);
        assert_int_equal(engine_read(&test, (lw_location){LW_IN_VECTOR, halt.wave, 5, 4 * 2, 4}),
                         3 * (i / 2 * 40 + i % 2 * 32 + 5) + 1);
    }
    assert_int_equal(lw_debug_continue(test.debugger, test.report).reason, LW_HALT_END);
    assert_int_equal(engine_read(&test, engine_word(&test, 79)), 238);
    assert_int_equal(engine_read(&test, engine_word(&test, 80)), 0);
    assert_int_equal(lw_debug_continue_back(test.debugger, test.report).reason, LW_HALT_BREAKPOINT);
    assert_int_equal(engine_read(&test, engine_word(&test, 79)), 0);
    engine_end(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_waits),
        cmocka_unit_test(reads_after_discard),
        cmocka_unit_test(unbalanced_nesting),
        cmocka_unit_test(common_mistakes),
        cmocka_unit_test(what_cannot_run_is_named),
        cmocka_unit_test(the_debugger_goes_both_ways),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

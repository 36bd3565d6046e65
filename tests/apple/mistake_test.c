#include "check/marks.h"

#include "debug/engine.h"
#include "isa/apple/instruction.h"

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

static void the_debugger_knows_the_names(void **state) {
    (void)state;
    const char *said = run_ok("lanewise debug --batch '%s/examples/apple/saxpy.s' --arg n=u32:20 "
                              "-ex 'break 13' -ex run -ex 'print/x exec' -ex 'print/u r0l[25]' "
                              "-ex 'info registers' -ex stepi -ex 'why r3[1]'",
                              SOURCE_DIR)
                           .out;
    assert_contains(said, "fffff\n");
    assert_contains(said, "r0l[25] (inactive) = 1\n");
    assert_contains(said, "x[1] = 2");
}

/* Whatever the bytes are, the answer is a status. */
static void any_instruction_runs_or_is_refused(void **state) {
    (void)state;
    uint64_t seed = 5;
    lw_report *report = lw_report_create();
    lw_device *device = NULL;
    assert_int_equal(lw_device_open("emu", report, &device), LW_OK);
    unsigned ran = 0;
    for (int round = 0; round < 16; round++) {
        for (const lw_apple_form *form = lw_apple_forms; form->name; form++) {
            lw_apple_bits bits = form->bits;
            for (const lw_apple_slot *slot = form->slots; slot->readings; slot++)
                bits |= lw_apple_place(random_next(&seed), slot->value) |
                        lw_apple_place(random_next(&seed), slot->type) |
                        lw_apple_place(random_next(&seed), slot->modifiers);
            uint8_t code[sizeof bits + 2] = {0};
            size_t size = form->long_size ? form->long_size : form->size;
            bits |= (uint64_t)(form->long_size != 0) << form->long_bit;
            memcpy(code, &bits, size);
            code[size] = 0x88;
            lw_launch launch = {.threads = {35}, .fast = round % 2, .jobs = 1, .max_steps = 99};
            assert_int_equal(lw_program_load("any", code, size + 2,
                                             &(lw_load_options){.target = "g13", .raw = true},
                                             report, &launch.program),
                             LW_OK);
            launch.kernel = lw_program_kernel(launch.program, 0);
            lw_status status = lw_device_launch(device, &launch, report, NULL);
            assert_true(status == LW_OK || (status != LW_USAGE_ERROR && lw_report_count(report)));
            ran += status == LW_OK;
            lw_program_destroy(launch.program);
            lw_report_clear(report);
        }
    }
    assert_true(ran > 500);
    lw_device_close(device);
    lw_report_destroy(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(missing_waits),
        cmocka_unit_test(reads_after_discard),
        cmocka_unit_test(unbalanced_nesting),
        cmocka_unit_test(common_mistakes),
        cmocka_unit_test(what_cannot_run_is_named),
        cmocka_unit_test(the_debugger_goes_both_ways),
        cmocka_unit_test(the_debugger_knows_the_names),
        cmocka_unit_test(any_instruction_runs_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "debug/engine.h"

#define HEAD \
    ".target gfx1100\n.kernel k, out: u32*\n.shared tile, 256\n" \
    "first: s_load_b64 s[4:5], args, out\n" \
    "v_lshlrev_b32 v1, 2, v0\n" \
    "waiting: s_waitcnt lgkmcnt(0)\n"

/* Each thread adds three times its opposite number's index, plus its group, to its own word. */
static const char swap[] = HEAD "triple: v_mad_u32_u24 v2, v0, 3, group_x\n"
                                "share: ds_store_b32 v1, v2\n"
                                "s_waitcnt lgkmcnt(0)\ns_barrier\n"
                                "v_xor_b32 v3, 252, v1\n"
                                "fetch: ds_load_b32 v4, v3\n"
                                "s_waitcnt lgkmcnt(0)\n"
                                "add: global_atomic_add_u32 v1, v4, s[4:5]\n"
                                "last: s_endpgm\n";

static const lw_launch shape = {.groups = {3}, .threads = {64}};
static const lw_wave_id first_wave;

static lw_location vector(lw_wave_id wave, unsigned number, uint32_t lane) {
    return (lw_location){LW_IN_VECTOR, wave, lane, 4 * number, 4};
}

static unsigned break_at(const engine *test, const char *label) {
    uint64_t address = engine_label(test, label);
    return lw_debug_add_point(test->debugger,
                              &(lw_point){.addresses = &address, .address_count = 1});
}

static void breakpoints_stop_each_wave_in_both_directions(void **state) {
    (void)state;
    engine test = engine_start(swap, shape, 0);
    unsigned number = break_at(&test, "first");
    for (uint32_t i = 0; i < 6; i++) {
        lw_halt halt = lw_debug_continue(test.debugger, test.report);
        assert_int_equal(halt.point, number);
        assert_int_equal(halt.wave.group[0] * 2 + halt.wave.wave, i);
        assert_int_equal(engine_pc(&test, halt.wave), engine_label(&test, "first"));
    }
    assert_int_equal(lw_debug_continue(test.debugger, test.report).reason, LW_HALT_END);
    for (uint32_t i = 6; i-- > 0;) {
        lw_halt halt = lw_debug_continue_back(test.debugger, test.report);
        assert_int_equal(halt.reason, LW_HALT_BREAKPOINT);
        assert_int_equal(halt.wave.group[0] * 2 + halt.wave.wave, i);
    }
    assert_int_equal(lw_debug_continue_back(test.debugger, test.report).reason, LW_HALT_START);
    assert_int_equal(engine_read(&test, engine_word(&test, 0)), 0);
    engine_end(&test);
}

static bool lane_1_holds_101(void *context, lw_debugger *debugger, lw_wave_id wave) {
    (void)debugger;
    return engine_read(context, vector(wave, 2, 1)) == 101;
}

static void condition_sees_the_wave_at_its_breakpoint(void **state) {
    (void)state;
    engine test = engine_start(swap, shape, 0);
    uint64_t address = engine_label(&test, "share");
    lw_debug_add_point(test.debugger, &(lw_point){&address, 1, lane_1_holds_101, &test, {0}});
    lw_halt halt = lw_debug_continue(test.debugger, test.report);
    assert_int_equal(halt.wave.group[0], 2);
    assert_int_equal(halt.wave.wave, 1);
    engine_end(&test);
}

static void watchpoints_stop_after_the_write_or_back_before_it(void **state) {
    (void)state;
    engine test = engine_start(swap, shape, 0);
    lw_debug_add_point(test.debugger, &(lw_point){.watched = vector(first_wave, 4, LW_ANY_LANE)});
    lw_debug_add_point(test.debugger, &(lw_point){.watched = engine_word(&test, 40)});
    lw_halt halt = lw_debug_continue(test.debugger, test.report);
    assert_int_equal(halt.write.pc, engine_label(&test, "fetch"));
    assert_int_equal(halt.write.new_value, 189);
    halt = lw_debug_continue(test.debugger, test.report);
    assert_int_equal(halt.write.lane, 8);
    assert_int_equal(engine_read(&test, engine_word(&test, 40)), 69);
    assert_int_equal(engine_pc(&test, halt.wave), engine_label(&test, "last"));
    halt = lw_debug_continue_back(test.debugger, test.report);
    assert_int_equal(engine_read(&test, engine_word(&test, 40)), 0);
    assert_int_equal(engine_pc(&test, halt.wave), engine_label(&test, "add"));
    engine_end(&test);
}

static void history_lists_every_write(void **state) {
    (void)state;
    engine test = engine_start(swap, shape, 0);
    lw_debug_continue(test.debugger, test.report);
    lw_debug_seek(test.debugger, 5, test.report);
    lw_location word = engine_word(&test, 40);
    const lw_write *writes;
    size_t count;
    assert_int_equal(lw_debug_history(test.debugger, &word, test.report, &writes, &count), LW_OK);
    assert_int_equal(count, 3);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(writes[i].wave.group[0], i);
        assert_int_equal(writes[i].new_value - writes[i].old_value, 69 + i);
    }
    assert_int_equal(lw_debug_moment(test.debugger), 5);
    engine_end(&test);
}

static void why_crosses_shared_memory_and_waves(void **state) {
    (void)state;
    engine test = engine_start(swap, (lw_launch){.threads = {64}}, 0);
    lw_debug_continue(test.debugger, test.report);
    lw_location word = engine_word(&test, 40);
    const lw_cause *causes;
    size_t count;
    assert_int_equal(lw_debug_why(test.debugger, &word, &(lw_why_limits){.skip_addresses = true},
                                  test.report, &causes, &count),
                     LW_OK);
    static const char *const chain[] = {"add", "fetch", "share", "triple"};
    for (size_t i = 0; i < LW_COUNT(chain); i++) {
        assert_int_equal(causes[i].pc, engine_label(&test, chain[i]));
        assert_int_equal(causes[i].value, 69);
        assert_int_equal(causes[i].wave.wave * 32 + causes[i].lane, i < 2 ? 40 : 23);
    }
    /* The thread's index, the group's, and the word as it was. */
    assert_int_equal(count, 7);
    assert_int_equal(causes[4].value, 23);
    for (size_t i = 4; i < count; i++)
        assert_int_equal(causes[i].kind, LW_CAUSE_INPUT);
    engine_end(&test);
}

static void edit_becomes_part_of_the_run(void **state) {
    (void)state;
    engine test = engine_start(swap, (lw_launch){.threads = {64}}, 0);
    unsigned number = break_at(&test, "share");
    lw_debug_continue(test.debugger, test.report);
    lw_location v2 = vector(first_wave, 2, 23);
    assert_true(lw_debug_write(test.debugger, &v2, &(uint32_t){7}));
    assert_true(lw_debug_remove_point(test.debugger, number));
    for (int pass = 0; pass < 2; pass++) {
        assert_int_equal(lw_debug_continue(test.debugger, test.report).reason, LW_HALT_END);
        assert_int_equal(engine_read(&test, engine_word(&test, 40)), 7);
        lw_debug_continue_back(test.debugger, test.report);
    }
    lw_location word = engine_word(&test, 0);
    assert_true(lw_debug_write(test.debugger, &word, &(uint32_t){1}));
    lw_debug_continue(test.debugger, test.report);
    assert_int_equal(engine_read(&test, engine_word(&test, 40)), 69);
    assert_int_equal(engine_read(&test, word), 190);
    engine_end(&test);
}

static void finding_stops_at_the_guilty_instruction(void **state) {
    (void)state;
    engine test = engine_start(HEAD "global_load_b32 v2, v1, s[4:5]\n"
                                    "s_nop 0\n"
                                    "early: v_add_nc_u32 v3, 1, v2\n"
                                    "s_waitcnt vmcnt(0)\n"
                                    "junk: global_store_b32 v1, v9, s[4:5]\n"
                                    "s_endpgm\n",
                               (lw_launch){.threads = {64}}, 0);
    lw_halt halt = lw_debug_continue(test.debugger, test.report);
    assert_int_equal(halt.status, LW_KERNEL_ERROR);
    assert_string_equal(lw_report_finding(test.report, 0)->id, "missing-wait");
    assert_int_equal(engine_pc(&test, halt.wave), engine_label(&test, "early"));
    const lw_pending_load *loads;
    assert_int_equal(lw_debug_pending_loads(test.debugger, halt.wave, &loads), 1);
    assert_int_equal(loads[0].destination.address, 4 * 2);

    halt = lw_debug_continue(test.debugger, test.report);
    assert_string_equal(lw_report_finding(test.report, 1)->id, "uninitialized");
    assert_int_equal(engine_pc(&test, halt.wave), engine_label(&test, "junk"));
    assert_int_equal(lw_debug_pending_loads(test.debugger, halt.wave, &loads), 0);
    assert_int_equal(lw_debug_continue(test.debugger, test.report).reason, LW_HALT_END);
    engine_end(&test);
}

static void fault_can_be_mended(void **state) {
    (void)state;
    engine test = engine_start(HEAD "v_mov_b32 v2, 0x10000\n"
                                    "store: global_store_b32 v2, v2, s[4:5]\ns_endpgm\n",
                               (lw_launch){.threads = {1}}, 0);
    for (int attempt = 0; attempt < 2; attempt++) {
        assert_int_equal(lw_debug_continue(test.debugger, test.report).reason, LW_HALT_FAULT);
        assert_int_equal(engine_pc(&test, first_wave), engine_label(&test, "store"));
    }
    lw_location v2 = vector(first_wave, 2, 0);
    assert_true(lw_debug_write(test.debugger, &v2, &(uint32_t){8}));
    assert_int_equal(lw_debug_continue(test.debugger, test.report).reason, LW_HALT_END);
    assert_int_equal(engine_read(&test, engine_word(&test, 2)), 8);
    lw_debug_step_back(test.debugger, first_wave, test.report);
    assert_int_equal(engine_read(&test, v2), 8);
    engine_end(&test);
}

static bool stop_soon(void *context, const lw_progress *progress) {
    return progress->steps < *(const uint64_t *)context;
}

static void endless_loop_can_be_interrupted(void **state) {
    (void)state;
    uint64_t limit = 300000;
    engine test =
        engine_start(HEAD "again: s_branch again\n",
                     (lw_launch){.threads = {1}, .progress = stop_soon, .context = &limit}, 0);
    assert_int_equal(lw_debug_continue(test.debugger, test.report).reason, LW_HALT_INTERRUPTED);
    assert_int_equal(engine_pc(&test, first_wave), engine_label(&test, "again"));

    /* A breakpoint just where the interrupt came has not been met yet. */
    limit = UINT64_MAX;
    uint64_t moment = lw_debug_moment(test.debugger), address = engine_label(&test, "again");
    lw_debug_add_point(test.debugger, &(lw_point){.addresses = &address, .address_count = 1});
    assert_int_equal(lw_debug_continue(test.debugger, test.report).reason, LW_HALT_BREAKPOINT);
    assert_int_equal(lw_debug_moment(test.debugger), moment);
    engine_end(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(breakpoints_stop_each_wave_in_both_directions),
        cmocka_unit_test(condition_sees_the_wave_at_its_breakpoint),
        cmocka_unit_test(watchpoints_stop_after_the_write_or_back_before_it),
        cmocka_unit_test(history_lists_every_write),
        cmocka_unit_test(why_crosses_shared_memory_and_waves),
        cmocka_unit_test(edit_becomes_part_of_the_run),
        cmocka_unit_test(finding_stops_at_the_guilty_instruction),
        cmocka_unit_test(fault_can_be_mended),
        cmocka_unit_test(endless_loop_can_be_interrupted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

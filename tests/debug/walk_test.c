/* Any walk forwards and backwards must reach exactly the state of a straight run. */
#include "debug/engine.h"

#include "base/map.h"

/* Barriers, both kinds of atomic, scattered stores, a loop long enough to be preempted, and a
 * group that waits for a later one. */
static const char kernel[] = ".target gfx1100\n.kernel k, out: u32*\n.shared tile, 512\n"
                             "s_load_b64 s[4:5], args, out\n"
                             "v_lshlrev_b32 v1, 2, v0\n"
                             "v_add_nc_u32 v2, group_x, v0\n"
                             "v_mov_b32 v5, 0\n"
                             "s_mov_b32 s8, 12\n"
                             "s_waitcnt lgkmcnt(0)\n"
                             "round: ds_store_b32 v1, v2\n"
                             "s_barrier\n"
                             "v_and_b32 v3, 0xfc, v2\n"
                             "ds_add_rtn_u32 v4, v3, v0\n"
                             "s_mul_i32 s9, s8, 170\n"
                             "busy: ds_load_b32 v6, v3\n"
                             "v_xad_u32 v2, v2, v6, v4\n"
                             "s_sub_u32 s9, s9, 1\n"
                             "s_cbranch_scc0 busy\n"
                             "v_and_b32 v3, 0x3ff8, v2\n"
                             "mark: global_atomic_add_u32 v2, v3, v2, s[4:5] offset:4 glc\n"
                             "s_barrier\n"
                             "s_sub_u32 s8, s8, 1\n"
                             "s_cbranch_scc0 round\n"
                             "v_mov_b32 v6, 1\n"
                             "global_atomic_add_u32 v5, v6, s[4:5]\n"
                             "wait: global_load_b32 v6, v5, s[4:5] glc\n"
                             "v_cmp_gt_u32 vcc_lo, 160, v6\n"
                             "s_cbranch_vccnz wait\n"
                             "s_endpgm\n";

static const lw_launch shape = {.groups = {4}, .threads = {80}, .fast = true};

static void add_bytes(const engine *test, lw_location location, lw_bytes *state) {
    uint8_t bytes[512];
    assert_true(lw_debug_read(test->debugger, &location, bytes));
    lw_bytes_append(state, bytes, location.size);
}

static uint32_t state_hash(const engine *test) {
    lw_bytes state = {0};
    lw_bytes_append(&state, lw_buffer_data(test->out), lw_buffer_size(test->out));
    lw_wave_info wave;
    for (size_t i = 0; lw_debug_wave_at(test->debugger, i, &wave); i++) {
        uint64_t facts[] = {wave.id.group[0],  wave.ended ? 0 : wave.pc, wave.steps,
                            wave.active_lanes, wave.at_barrier,          wave.runs_next};
        lw_bytes_append(&state, facts, sizeof facts);
        add_bytes(test, (lw_location){LW_IN_SCALAR, wave.id, 0, 0, 512}, &state);
        add_bytes(test, (lw_location){LW_IN_SHARED, wave.id, 0, 0, 512}, &state);
        for (uint32_t lane = 0; lane < wave.lanes; lane++)
            add_bytes(test, (lw_location){LW_IN_VECTOR, wave.id, lane, 0, 32}, &state);
    }
    const char *text = lw_bytes_text(&state);
    uint32_t hash = lw_hash((lw_span){text, text + state.size});
    lw_bytes_free(&state);
    return hash;
}

typedef struct visit {
    uint64_t moment;
    uint32_t hash;
} visit;

static int by_moment(const void *left, const void *right) {
    const visit *a = left;
    const visit *b = right;
    return (a->moment > b->moment) - (a->moment < b->moment);
}

static void step_some_wave(const engine *test, uint64_t *seed, bool backwards) {
    lw_wave_info before;
    lw_wave_info after;
    if (!lw_debug_wave_at(test->debugger, random_below(seed, 6), &before) || before.ended)
        return;
    lw_halt halt =
        (backwards ? lw_debug_step_back : lw_debug_step)(test->debugger, before.id, test->report);
    if (halt.reason != LW_HALT_ARRIVED || (backwards && !before.steps))
        return;
    assert_true(lw_debug_find_wave(test->debugger, before.id, &after));
    assert_true(after.runs_next);
    assert_int_equal(after.steps, backwards ? before.steps - 1 : before.steps + 1);
}

static void move_at_random(const engine *test, uint64_t *seed, uint64_t length) {
    lw_debugger *debugger = test->debugger;
    lw_location word = engine_word(test, random_below(seed, ENGINE_WORDS));
    const lw_write *writes;
    const lw_cause *causes;
    size_t count;
    unsigned choice = random_below(seed, 32);
    if (choice < 2)
        lw_debug_seek(debugger, random_next(seed) % length, test->report);
    else if (choice < 8)
        (choice % 2 ? lw_debug_continue : lw_debug_continue_back)(debugger, test->report);
    else if (choice == 8)
        lw_debug_history(debugger, &word, test->report, &writes, &count);
    else if (choice == 9)
        lw_debug_why(debugger, &word, &(lw_why_limits){.nodes = 3}, test->report, &causes, &count);
    else
        step_some_wave(test, seed, choice % 2);
}

static void walk(uint64_t seed, size_t recording_bytes) {
    enum { MOVES = 120 };
    engine walker = engine_start(kernel, shape, recording_bytes);
    assert_int_equal(lw_debug_continue(walker.debugger, walker.report).reason, LW_HALT_END);
    uint64_t length = lw_debug_moment(walker.debugger);
    assert_in_range(length, 600000, 2000000);
    uint64_t mark = engine_label(&walker, "mark");
    lw_debug_add_point(walker.debugger, &(lw_point){.addresses = &mark, .address_count = 1});
    visit visits[MOVES];
    for (size_t i = 0; i < MOVES; i++) {
        move_at_random(&walker, &seed, length);
        visits[i] = (visit){lw_debug_moment(walker.debugger), state_hash(&walker)};
    }

    engine straight = engine_start(kernel, shape, 0);
    qsort(visits, MOVES, sizeof *visits, by_moment);
    for (size_t i = 0; i < MOVES; i++) {
        lw_debug_seek(straight.debugger, visits[i].moment, straight.report);
        assert_int_equal(state_hash(&straight), visits[i].hash);
    }
    engine_end(&straight);
    engine_end(&walker);
}

static void walks_reach_the_straight_run(void **state) {
    (void)state;
    walk(1, 0);
    walk(2, 0);
}

static void also_when_snapshots_are_thinned_out(void **state) {
    (void)state;
    walk(3, 100000);
}

static void debugged_run_ends_as_a_plain_one_does(void **state) {
    (void)state;
    engine test = engine_start(kernel, shape, 0);
    lw_debug_continue(test.debugger, test.report);
    lw_debug_end(test.debugger);
    test.debugger = NULL;
    lw_buffer *plain = NULL;
    lw_buffer_create(test.device, "plain", 4 * ENGINE_WORDS, test.report, &plain);
    lw_launch launch = shape;
    launch.program = test.program;
    launch.arguments = &(lw_argument){.kind = LW_ARGUMENT_BUFFER, .buffer = plain};
    launch.argument_count = launch.jobs = 1;
    assert_int_equal(lw_device_launch(test.device, &launch, test.report, NULL), LW_OK);
    assert_memory_equal(lw_buffer_data(plain), lw_buffer_data(test.out), 4 * ENGINE_WORDS);
    engine_end(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_reach_the_straight_run),
        cmocka_unit_test(also_when_snapshots_are_thinned_out),
        cmocka_unit_test(debugged_run_ends_as_a_plain_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

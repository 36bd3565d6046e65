/* Counts that can be worked out by hand, and occupancy as LLVM computes it. */
#include "support/support.h"

static const char counted[] = ".target gfx1100\n"
                              ".kernel k, out: u32*\n"
                              ".shared tile, 4096\n"
                              "s_load_b64 s[4:5], args, out\n"
                              "v_lshlrev_b32 v1, 2, v0\n"
                              "v_lshlrev_b32 v2, 7, v0\n"
                              "v_lshlrev_b32 v3, 4, v0\n"
                              "v_mov_b32 v4, 0\n"
                              "s_waitcnt lgkmcnt(0)\n"
                              "global_load_b32 v8, v1, s[4:5]\n" /* line 10 */
                              "global_load_b32 v9, v1, s[4:5] offset:4\n"
                              "global_load_b32 v10, v2, s[4:5]\n"
                              "global_load_b32 v11, v4, s[4:5]\n"
                              "global_load_b128 v[12:15], v3, s[4:5]\n"
                              "ds_store_b32 v1, v0\n" /* line 15 */
                              "ds_store_b32 v2, v0\n"
                              "ds_store_b32 v3, v0\n"
                              "ds_load_b32 v16, v4\n"
                              "ds_load_b128 v[20:23], v3\n"
                              "s_mov_b32 exec_lo, 0xff\n" /* line 20 */
                              "s_mov_b32 s8, 5\n"
                              "again: ds_add_u32 v2, v0\n"
                              "s_sub_u32 s8, s8, 1\n"
                              "s_cmp_lg_u32 s8, 0\n"
                              "s_cbranch_scc1 again\n"
                              "s_endpgm\n";

enum { GROUPS = 3000 };

static lw_stats *count(const char *source, lw_launch launch, uint64_t *steps) {
    lw_report *report = lw_report_create();
    lw_device *device = NULL;
    lw_argument out = {.kind = LW_ARGUMENT_BUFFER};
    assert_int_equal(lw_assemble("k.s", source, strlen(source), NULL, report, &launch.program),
                     LW_OK);
    assert_int_equal(lw_device_open(NULL, report, &device), LW_OK);
    assert_int_equal(lw_buffer_create(device, "out", 8192, report, &out.buffer), LW_OK);
    launch.kernel = lw_program_kernel(launch.program, 0);
    launch.arguments = &out;
    launch.argument_count = 1;
    launch.stats = lw_stats_create();
    lw_progress totals;
    assert_int_equal(lw_device_launch(device, &launch, report, &totals), LW_OK);
    *steps = totals.steps;
    lw_device_close(device);
    lw_program_destroy(launch.program);
    lw_report_destroy(report);
    return launch.stats;
}

static void counts_are_exact(void **state) {
    (void)state;
    static const struct {
        unsigned line;
        lw_counts each; /* for one wave */
    } expected[] = {
        {4, {1, 0, 0, 1, 1, 0, 0}},       {5, {1, 32, 32, 0, 0, 0, 0}},
        {10, {1, 32, 32, 1, 1, 0, 0}},    {11, {1, 32, 32, 2, 1, 0, 0}},
        {12, {1, 32, 32, 32, 1, 0, 0}},   {13, {1, 32, 32, 1, 1, 0, 0}},
        {14, {1, 32, 32, 4, 4, 0, 0}},    {15, {1, 32, 32, 0, 0, 1, 0}},
        {16, {1, 32, 32, 0, 0, 32, 31}},  {17, {1, 32, 32, 0, 0, 4, 3}},
        {18, {1, 32, 32, 0, 0, 1, 0}},    {19, {1, 32, 32, 0, 0, 4, 0}},
        {22, {5, 160, 40, 0, 0, 40, 35}}, {25, {5, 0, 0, 0, 0, 0, 0}},
    };
    for (unsigned jobs = 1; jobs < 4; jobs++) {
        uint64_t steps = 0;
        lw_stats *stats =
            count(counted,
                  (lw_launch){.groups = {GROUPS}, .threads = {32}, .jobs = jobs, .fast = jobs == 2},
                  &steps);
        assert_int_equal(lw_stats_total(stats).executions, steps);
        for (size_t i = 0; i < LW_COUNT(expected); i++) {
            const lw_stats_line *line = lw_stats_line_at(stats, expected[i].line - 4);
            uint64_t wanted[sizeof(lw_counts) / sizeof(uint64_t)];
            memcpy(wanted, &expected[i].each, sizeof wanted);
            for (size_t k = 0; k < LW_COUNT(wanted); k++)
                wanted[k] *= GROUPS;
            assert_int_equal(line->place.line, expected[i].line);
            assert_memory_equal(&line->counts, wanted, sizeof wanted);
        }
        lw_stats_destroy(stats);
    }
}

static void a_second_run_is_not_counted_twice(void **state) {
    (void)state;
    uint64_t steps = 0;
    lw_stats *stats = count(".target gfx1100, wave64\n.kernel k, out: u32*\n"
                            "s_load_b64 s[4:5], args, out\nv_lshlrev_b32 v1, 2, v0\n"
                            "s_waitcnt lgkmcnt(0)\nglobal_store_b32 v1, v0, s[4:5]\ns_endpgm\n",
                            (lw_launch){.groups = {2}, .threads = {48}}, &steps);
    lw_counts store = lw_stats_line_at(stats, 3)->counts;
    assert_memory_equal(&store, (&(lw_counts){2, 128, 96, 4, 4, 0, 0}), sizeof store);
    lw_stats_destroy(stats);
}

static void occupancy_is_llvms(void **state) {
    (void)state;
    static const struct {
        const char *chip, *options;
        unsigned threads, last_register, shared_bytes;
        const char *limit;
    } cases[] = {
        {"gfx1100", "", 256, 95, 4, "16 of 16 waves on a SIMD\n"},
        {"gfx1100", "", 256, 96, 4, "vector registers"},
        {"gfx1100", "", 128, 255, 4, "vector registers"},
        {"gfx1102", "", 128, 130, 4, "vector registers"},
        {"gfx1100", "-mwavefrontsize64", 256, 100, 4, "vector registers"},
        {"gfx1100", "", 256, 20, 32768, "shared memory"},
        {"gfx1100", "-mcumode", 128, 20, 20480, "shared memory"},
        {"gfx1100", "", 768, 20, 4, "group size"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        write_text("fit.cl",
                   format_text("__attribute__((reqd_work_group_size(%u, 1, 1))) kernel void k() {\n"
                               "    local char tile[%u];\n"
                               "    __asm volatile(\"\" : : \"v\"(tile) : \"v%u\");\n}\n",
                               cases[i].threads, cases[i].shared_bytes, cases[i].last_register));
        const char *listing = run_ok("clang-22 --target=amdgcn-amd-amdhsa -nogpulib -mcpu=%s %s "
                                     "-O2 -S fit.cl -o fit.s && cat fit.s",
                                     cases[i].chip, cases[i].options)
                                  .out;
        assert_contains(listing, "; Occupancy: ");
        long waves = strtol(strstr(listing, "; Occupancy: ") + strlen("; Occupancy: "), NULL, 10);
        const char *table = run_ok("lanewise run fit.s --stats").out;
        assert_contains(table, format_text("occupancy: %ld of 16", waves));
        assert_contains(table, cases[i].limit);
    }
}

static void the_command_prints_text_and_json(void **state) {
    (void)state;
    write_text("counted.s", counted);
    const char *options = "--threads 32 --arg out=u32x2048 --stats";
    assert_contains(run_ok("lanewise run counted.s %s", options).out,
                    "   22           5    25%                              35  again: ds_add_u32");
    run_ok("lanewise run counted.s %s --json | python3 -c \"import json, sys; "
           "stats = json.load(sys.stdin)['launches'][0]['stats']; "
           "assert stats['lines'][8]['line'] == 12 and stats['lines'][8]['transactions'] == 32; "
           "assert stats['occupancy']['limit'] == 'shared memory'\"",
           options);
    /* Bare of its source, each instruction has a row. */
    run_ok("lanewise as counted.s -o counted.co && llvm-objcopy-22 --strip-debug counted.co");
    assert_contains(run_ok("lanewise run counted.co %s", options).out, "+0x8 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_exact),
        cmocka_unit_test(a_second_run_is_not_counted_twice),
        cmocka_unit_test(occupancy_is_llvms),
        cmocka_unit_test(the_command_prints_text_and_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "support/opencl.h"

static const char source[] = SOURCE_DIR "/tests/lift/compiled.cl";
static const char options[] = "-mllvm -amdgpu-atomic-optimizer-strategy=DPP";

static void instructions_agree_with_llvm_s_folding(void **state) {
    (void)state;
    uint64_t folded[11] = {0};
    uint64_t run[11] = {0};
    opencl_argument arguments[] = {{LW_ARGUMENT_BUFFER, folded, sizeof folded},
                                   {LW_ARGUMENT_BUFFER, run, sizeof run}};
    run_on_emulator(compile_opencl(source, options, 32),
                    &(opencl_launch){"fold", .arguments = arguments, .argument_count = 2}, NULL);
    for (size_t i = 0; i < LW_COUNT(folded); i++) {
        assert_int_not_equal(folded[i], 0);
        assert_int_equal(run[i], folded[i]);
    }
}

static void check_scan(unsigned wave_size) {
    const char *object = compile_opencl(source, options, wave_size);
    assert_contains(run_ok("llvm-objdump-22 -d %s", object).out, "row_shr:8");
    uint64_t seed = wave_size;
    uint32_t given[64];
    uint32_t values[64];
    uint32_t totals[2] = {0};
    for (unsigned lane = 0; lane < 64; lane++)
        given[lane] = values[lane] = random_below(&seed, 1000);
    opencl_argument arguments[] = {{LW_ARGUMENT_BUFFER, values, sizeof values},
                                   {LW_ARGUMENT_BUFFER, totals, sizeof totals}};
    run_on_emulator(object, &(opencl_launch){"scan", {1}, {wave_size}, arguments, 2}, NULL);
    uint32_t sum = 0;
    uint32_t most = 0;
    for (unsigned lane = 0; lane < wave_size; lane++) {
        if (given[lane] % 3 == 0)
            continue;
        assert_int_equal(values[lane], sum);
        sum += given[lane];
        most = given[lane] > most ? given[lane] : most;
    }
    assert_int_equal(totals[0], sum);
    assert_int_equal(totals[1], most);
}

static void llvm_s_scans_give_prefix_sums(void **state) {
    (void)state;
    check_scan(32);
    check_scan(64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_agree_with_llvm_s_folding),
        cmocka_unit_test(llvm_s_scans_give_prefix_sums),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Hidden arguments, in the metadata's layout and in the one that libclc reads. */
#include "support/opencl.h"

enum { WORDS = 6 };

/* The last thread of a 2 x 3 x 4 grid of 8 x 2 x 2 groups writes `expected`. */
static void expect_words(const char *source, const uint32_t expected[WORDS]) {
    static const char *const levels[] = {"-O0", "-O2"};
    const char *path = write_text("hidden.cl", source);
    for (size_t i = 0; i < LW_COUNT(levels); i++) {
        uint32_t words[WORDS] = {0};
        opencl_argument out = {LW_ARGUMENT_BUFFER, words, sizeof words};
        opencl_launch launch = {"k", {2, 3, 4}, {8, 2, 2}, &out, 1};
        run_on_emulator(compile_opencl(path, levels[i], 32), &launch,
                        &(lw_launch){.fast = true, .jobs = 1});
        assert_memory_equal(words, expected, sizeof words);
    }
}

#define IDS "for (int i = 0; i < 3; i++) out[i] = get_global_id(i); out[3] = get_work_dim();"

static void libclc_gets_its_own_layout(void **state) {
    (void)state;
    static const uint32_t ids[WORDS] = {15, 5, 7, 3};
    expect_words("kernel void k(global uint *out) {" IDS "}", ids);
    expect_words("__attribute__((reqd_work_group_size(8, 2, 2)))"
                 "kernel void k(global uint *out) {" IDS "}",
                 ids);
    expect_words("__attribute__((noinline)) void f(global uint *out) {" IDS "}"
                 "kernel void k(global uint *out) { f(out); }",
                 ids);
    expect_words("kernel void k(global uint *out) { out[0] = get_global_id(0); }",
                 (uint32_t[WORDS]){15});
}

static void other_code_gets_what_the_metadata_says(void **state) {
    (void)state;
    expect_words("kernel void k(global uint *out) {"
                 "  constant uint *hidden = (constant uint *)__builtin_amdgcn_implicitarg_ptr();"
                 "  for (int i = 0; i < 3; i++) out[i] = hidden[i];"
                 "  out[3] = __builtin_amdgcn_workgroup_size_x();"
                 "  out[4] = ((constant ushort *)hidden)[32];"
                 "  out[5] = __builtin_amdgcn_grid_size_y(); }",
                 (uint32_t[WORDS]){2, 3, 4, 8, 3, 6});
    expect_words("kernel void k(global uint *out) {"
                 "  out[0] = __builtin_amdgcn_workgroup_size_x();"
                 "  out[1] = __builtin_amdgcn_grid_size_x(); }",
                 (uint32_t[WORDS]){8, 16});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(libclc_gets_its_own_layout),
        cmocka_unit_test(other_code_gets_what_the_metadata_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The kinds of FILE that `run` takes. */
#include "cli/commands.h"

static void code_objects_run(void **state) {
    (void)state;
    run_ok("lanewise as add.s -o add.hsaco && lanewise as -c add.s -o add.o");
    const char *launch = "--threads 2 --arg out=u32x2 --arg in=u32x2:iota --arg n=3";
    assert_prints(format_text("run add.hsaco %s", launch), "out = u32[2]\n[3 4]\n");
    assert_prints(format_text("run - %s <add.o", launch), "out = u32[2]\n[3 4]\n");
}

static void bare_code_runs(void **state) {
    (void)state;
    run_ok("lanewise as --raw add.s -o add.bin");
    assert_prints("run add.bin --raw --target gfx1100 --threads 2 --arg sums=u32x2 "
                  "--arg u32x2:iota --arg u32:3",
                  "sums = u32[2]\n[3 4]\n");
}

static void opencl_has_names_lines_and_macros(void **state) {
    (void)state;
    run_ok("mkdir include && echo '#define BASE 100' >include/base.h");
    write_text("k.cl", "// run: -DSTEP=1 --arg out=i32[2] --arg scale=i32:1,2,3\n"
                       "#include \"base.h\"\n"
                       "__attribute__((reqd_work_group_size(2, 1, 1)))\n"
                       "kernel void k(global int *out, int3 scale) {\n"
                       "    out[get_global_id(0)] = BASE + STEP * scale.z * get_local_id(0);\n"
                       "}\n");
    assert_prints("run k.cl -Iinclude -D STEP=2 --wave64", "out = i32[2]\n[100 106]\n");
    assert_refused("run k.cl -Iinclude --groups 2", 1, "k.cl:5:");
    assert_refused("run k.cl", 1, "k.cl:2:10: error: 'base.h' file not found [syntax]\n#include");
    assert_refused("run k.cl --clang --no-such-option", 2, "--no-such-option");
}

static void opencl_may_end_lines_with_carriage_returns(void **state) {
    (void)state;
    write_text("old.cl",
               "// old\r// run: --arg i32[1]\rkernel void k(global int *a) { *a = 7; }\r");
    assert_prints("run old.cl", "a = i32[1]\n[7]\n");
    write_text("none.cl", "int f(void) { return 1; }\n");
    assert_refused("run none.cl", 2, "no function is marked `kernel`");
}

static void a_missing_compiler_is_named(void **state) {
    (void)state;
    write_text("empty.cl", "kernel void k(void) {}\n");
    command_result no_clang = run_command("LANEWISE_CLANG=./absent lanewise run empty.cl");
    assert_int_equal(no_clang.status, 2);
    assert_contains(no_clang.err, "needs clang");
    command_result no_library = run_command("LANEWISE_LIBCLC=absent lanewise run empty.cl");
    assert_int_equal(no_library.status, 2);
    assert_contains(no_library.err, "needs libclc");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_objects_run),
        cmocka_unit_test(bare_code_runs),
        cmocka_unit_test(opencl_has_names_lines_and_macros),
        cmocka_unit_test(opencl_may_end_lines_with_carriage_returns),
        cmocka_unit_test(a_missing_compiler_is_named),
    };
    return cmocka_run_group_tests(tests, write_kernels, NULL);
}

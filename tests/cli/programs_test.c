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

static void opencl_copies_asynchronously(void **state) {
    (void)state;
    write_text("copy.cl", "// run: --threads 64 --arg out=i32[1] --arg in=i32[64]:iota\n"
                          "kernel void k(global int *out, global int *in) {\n"
                          "    local int tile[64];\n"
                          "    event_t done = async_work_group_copy(tile, in, 64, 0);\n"
                          "    wait_group_events(1, &done);\n"
                          "    if (!get_local_id(0)) *out = tile[63];\n"
                          "}\n");
    command_result result = run_ok("lanewise run copy.cl");
    assert_string_equal(result.out, "out = i32[1]\n[63]\n");
    assert_string_equal(result.err, "");
    assert_refused("as copy.cl", 2, "does not take OpenCL C");
}

static void source_may_be_saved_in_any_usual_way(void **state) {
    static const char *const filters[] = {"tr '\\n' '\\r'", "iconv -f UTF-8 -t UTF-16",
                                          "iconv -f UTF-8 -t UTF-16BE",
                                          "sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16LE"};
    (void)state;
    write_add_kernel("plain.s",
                     "; adds \xf0\x9d\x91\x9b\n"
                     "; run: --threads 2 --arg out=u32x2 --arg in=u32x2:iota --arg n=3\n");
    write_text("outer.s", ".include \"saved.s\"\n");
    run_ok("lanewise as --raw plain.s");
    for (size_t i = 0; i < LW_COUNT(filters); i++) {
        run_ok("cat plain.s | %s >saved.s", filters[i]);
        assert_prints("run saved.s", "out = u32[2]\n[3 4]\n");
        run_ok("lanewise as --raw outer.s && cmp outer.bin plain.bin");
        run_ok(
            "echo '.incbin \"saved.s\"' | lanewise as --target gfx1100 --raw - -o - | cmp saved.s");
    }
}

static void odd_characters_are_named(void **state) {
    static const char *const cases[][2] = {
        {"v_mov_b32 v1,\xc2\xa0v2", "U+00A0 here is not a plain space"},
        {"v_mov_b32 v1, \xe2\x88\x92"
         "1",
         "U+2212 here is not a plain `-`"},
        {"\033[1ms_endpgm", "colour code"},
        {"\xa0s_endpgm", "the byte 0xa0 here is not UTF-8"}};
    (void)state;
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        write_text("odd.s", cases[i][0]);
        assert_refused("run odd.s --target gfx1100", 1, cases[i][1]);
    }
}

static void no_command_replaces_its_file(void **state) {
    (void)state;
    run_ok("cp add.s mine.s && lanewise as mine.s && cp mine.hsaco kept.hsaco");
    assert_refused("run mine.s --arg u32x2 --arg u32x2 --arg 3 --save out=./mine.s", 2, "replace");
    assert_refused("dis mine.hsaco -o mine.hsaco", 2, "replace");
    run_ok("cmp add.s mine.s && cmp mine.hsaco kept.hsaco");
}

static void the_target_option_takes_what_the_directive_does(void **state) {
    (void)state;
    assert_contains(run_ok("lanewise as -S add.s --target gfx1101,wave64").out,
                    "wavefront_size: 64");
    assert_refused("as add.s --target gfx1100,wave65", 2, "gfx1100,wave64");
}

static void mangled_kernels_answer_to_their_names(void **state) {
    (void)state;
    write_text("mangled.s", ".target gfx1100\n"
                            ".kernel _Z4fillv\ns_endpgm\n"
                            ".kernel _Z4copyILi1EEvv\ns_endpgm\n"
                            ".kernel _Z4copyILi2EEvv\ns_endpgm\n");
    assert_contains(run_ok("lanewise run mangled.s --kernel fill --json").out, "_Z4fillv");
    assert_refused("run mangled.s --kernel copy", 2, "_Z4copyILi2EEvv");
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
        cmocka_unit_test(opencl_copies_asynchronously),
        cmocka_unit_test(source_may_be_saved_in_any_usual_way),
        cmocka_unit_test(odd_characters_are_named),
        cmocka_unit_test(no_command_replaces_its_file),
        cmocka_unit_test(the_target_option_takes_what_the_directive_does),
        cmocka_unit_test(mangled_kernels_answer_to_their_names),
        cmocka_unit_test(a_missing_compiler_is_named),
    };
    return cmocka_run_group_tests(tests, write_kernels, NULL);
}

/* What clang writes, assembled by lanewise and by llvm-mc. */
#include "asm/judge.h"
#include "object/places.h"

static void compile(const char *options) {
    run_ok("clang-22 -x cl -cl-std=CL1.2 -nogpulib -target amdgcn-amd-amdhsa -mcpu=gfx1100 "
           "-Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/amdgcn-amd-amdhsa.bc "
           "%s -S " SOURCE_DIR "/tests/asm/compiled.cl -o compiled.s",
           options);
}

static void each_kind_of_output_agrees(void **state) {
    static const char *const options[] = {
        "-O0",
        "-O2",
        "-O0 -g -mcode-object-version=5",
        "-O2 -g -mcode-object-version=4",
        "-O0 -mwavefrontsize64 -mcode-object-version=4",
        "-O2 -mwavefrontsize64 -mcode-object-version=5",
        "-O0 -mwavefrontsize64 -g",
        "-O2 -mwavefrontsize64 -gdwarf-4 -mcumode -ffunction-sections -fdata-sections",
    };
    (void)state;
    for (size_t i = 0; i < LW_COUNT(options); i++) {
        compile(options[i]);
        /* Unlike llvm-mc, lanewise takes the wave size from the descriptors. */
        run_ok("lanewise as -c compiled.s -o ours.o");
        run_ok(LLVM_MC " %s compiled.s -o theirs.o",
               strstr(options[i], "size64") ? "-mattr=+wavefrontsize64" : "");
        assert_same_objects("ours.o", "theirs.o", strstr(options[i], " -g"));
    }
}

/* Each address at which the line or the column changes. */
static const char *rows_of(const char *object) {
    return run_ok("llvm-dwarfdump-22 --debug-line %s | awk '/^0x/ && !/end_sequence/ "
                  "{ row[$1] = $2 \" \" $3 } END { for (a in row) print a, row[a] }' | sort | "
                  "uniq -f 1",
                  object)
        .out;
}

static void lines_come_from_loc(void **state) {
    (void)state;
    compile("-O2 -g");
    run_ok("lanewise as -c compiled.s -o ours.o && " LLVM_MC " compiled.s -o theirs.o");
    assert_true(strlen(rows_of("theirs.o")) > 1000);
    assert_string_equal(rows_of("ours.o"), rows_of("theirs.o"));

    lw_bytes source = read_bytes("compiled.s");
    lw_program *program = assemble_cleanly(lw_bytes_text(&source));
    lw_place first =
        lw_program_line_place(program, program->sections.items[0].lines.items[0], &program->arena);
    assert_contains(first.file, "compiled.cl");
    assert_contains(first.text, "noinline");
    lw_place declared =
        lw_program_line_place(program, program->kernels.items[0].declared, &program->arena);
    assert_string_equal(declared.file, "test.s");
    assert_contains(declared.text, ".amdhsa_kernel calls");
    lw_program_destroy(program);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_output_agrees),
        cmocka_unit_test(lines_come_from_loc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

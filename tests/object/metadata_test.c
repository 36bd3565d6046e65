/* Metadata means what it means to llvm-mc. */
#include "objects.h"

#define HEAD ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n.amdgpu_metadata\n---\n"
#define TAIL "\n...\n.end_amdgpu_metadata\n"
#define NO_KERNELS "amdhsa.version: [1, 2]\namdhsa.kernels: []\n"
#define ONE_KERNEL \
    "amdhsa.version: [1, 2]\namdhsa.kernels:\n" \
    "  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 8, .kernarg_segment_align: 8,\n" \
    "     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 32,\n" \
    "     .sgpr_count: 1, .vgpr_count: 1, .max_flat_workgroup_size: 64,\n     "

static void the_note_is_llvms_and_survives_a_listing(void **state) {
    (void)state;
    const char *const documents[] = {
        NO_KERNELS "numbers: [0, 127, 128, 256, 65536, 4294967296, 18446744073709551615, -1, -33,\n"
                   "  -129, -9223372036854775808, 010, 0b11, 0o7, 0X1f, -0x10, -0, 09, 0x, 1_0]\n"
                   "reals: [1.5, +3, 1e300, 0.0, 0.1, 1e-40, inf, nan, 0x1p3, '', ' 1']",
        NO_KERNELS
        "words: [y, n, On, true, false, True, FALSE, null, ~, \"12\", !str 12, !str true,\n"
        "  !!str 4, !int 3, !bool true, !float 2, !nil '', !str '', 'int*', 'a: b', 'a ']\n"
        "empty:\nmap: {}\nnested: [[1, [2]], {b: {c: [d]}, a: 1}]\n"
        "5: a\n-1: b\ntrue: c\n1.5: d\nZ: e\n"
        "long: abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz",
        NO_KERNELS
        "amdhsa.printf: [\"1:1:4:%d; // \\\"#\\\\\\n\", \"caf\xc3\xa9\"]\n"
        "tabs:\t[1,\t2]\nlist:\n - 1 # one\n - 2 ; two\n - 3 // three\nlast: []\nz:\n\t- 1",
        ONE_KERNEL ".uses_dynamic_stack: !str true, .sgpr_spill_count: !str 3, .mine: 1,\n"
                   "     .args: [{.name: n, .size: 8, .offset: 0, .value_kind: by_value}]}",
    };
    for (size_t i = 0; i < LW_COUNT(documents); i++) {
        write_text("m.s", format_text(HEAD "%s" TAIL, documents[i]));
        run_ok(LLVM_MC " m.s -o llvm.o && lanewise as -c m.s -o ours.o");
        assert_same_sections("llvm.o", "ours.o", ".note");
        run_ok("lanewise dis llvm.o -o again.s");
        run_ok(LLVM_MC " again.s -o llvm2.o && lanewise as -c again.s -o ours2.o");
        assert_same_sections("llvm2.o", "ours2.o", ".note");
        assert_same_output("cat again.s", "lanewise dis llvm2.o");
    }
}

static void what_llvm_refuses_is_refused_at_its_place(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"amdhsa.kernels: []", "m.s:4:1: error: the metadata needs `amdhsa.version`"},
        {"amdhsa.kernels: []\namdhsa.version: [1]",
         "m.s:5:17: error: `amdhsa.version` must have 2"},
        {NO_KERNELS "a: 1\na: 2", "m.s:7:1: error: `a` is given twice"},
        {NO_KERNELS "a: [&x 1, *x]", "m.s:6:11: error: metadata cannot use YAML aliases"},
        {NO_KERNELS "a: [1, 2}", "m.s:6:9: error: the metadata is not YAML"},
        {NO_KERNELS "a: !int x", "m.s:6:4: error: `!int` needs an integer"},
        {NO_KERNELS "amdhsa.printf: [1]", "`!str`"},
        {ONE_KERNEL ".language: Fortran}", "m.s:9:17: error: `.language` cannot be `Fortran`"},
        {ONE_KERNEL ".uses_dynamic_stack: 1}", "must be `true` or `false`"},
        {ONE_KERNEL ".args: [{.size: 8, .offset: 0, .value_kind: global_bufer}]}",
         "did you mean `global_buffer`?"},
        {ONE_KERNEL ".args: [{.size: 8, .ofset: 0, .value_kind: by_value}]}", "`.ofset`"},
        {ONE_KERNEL ".args: [{.size: big, .offset: 0, .value_kind: by_value}]}", "an integer"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        write_text("m.s", format_text(HEAD "%s" TAIL, cases[i][0]));
        assert_contains(run_command(LLVM_MC " m.s -o llvm.o").err, "invalid HSA metadata");
        command_result result = run_command("lanewise as m.s -o ours.o");
        assert_int_equal(result.status, 1);
        assert_contains(result.err, cases[i][1]);
    }
}

static void short_form_parameters_survive_the_object(void **state) {
    (void)state;
    lw_bytes source = {0};
    lw_bytes_puts(&source, ".target gfx1100\n.kernel k, inf: u8*, true: f32");
    for (lw_type type = LW_TYPE_U8; type <= LW_TYPE_F64; type++)
        lw_bytes_printf(&source, ", a%d: %s, p%d: %s*", type, lw_type_name(type), type,
                        lw_type_name(type));
    lw_bytes_puts(&source, "\n.shared tile, 96\ns_endpgm\n");
    write_text("k.s", lw_bytes_text(&source));
    lw_bytes_free(&source);
    run_ok("lanewise as k.s -o k.hsaco");
    assert_null(strstr(run_ok("llvm-readelf-22 --notes k.hsaco").out, "Invalid"));

    lw_program *program = load_program("k.hsaco", NULL);
    lw_kernel_info kernel = lw_kernel_describe(lw_program_kernel(program, 0));
    assert_int_equal(kernel.shared_bytes, 96);
    assert_int_equal(kernel.parameter_count, 2 + 2 * LW_TYPE_F64);
    assert_string_equal(kernel.parameters[0].name, "inf");
    assert_string_equal(kernel.parameters[1].name, "true");
    for (size_t i = 2; i < kernel.parameter_count; i++) {
        assert_string_equal(kernel.parameters[i].name, format_text("%c%zu", "ap"[i % 2], i / 2));
        assert_int_equal(kernel.parameters[i].type, i / 2);
        assert_int_equal(kernel.parameters[i].kind, i % 2 ? LW_ARGUMENT_BUFFER : LW_ARGUMENT_VALUE);
    }
    lw_program_destroy(program);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_note_is_llvms_and_survives_a_listing),
        cmocka_unit_test(what_llvm_refuses_is_refused_at_its_place),
        cmocka_unit_test(short_form_parameters_survive_the_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the short form derives, and that `as -S` says the same to llvm-mc. */
#include "asm/judge.h"

static const char two_kernels[] =
    "; the first comment\n"
    ".target gfx1100\n"
    ".reg everywhere, v2\n"
    ".macro count_down counter\n"
    "    s_sub_u32 \\counter, \\counter, 1\n"
    ".endm\n"
    ".kernel first, small: u8, out: u32*, half: f16, n: u32 /* last */ ; its parameters\n"
    ".shared flag, 4\n"
    ".shared tile, 256\n"
    ".shared odd, 3, 2\n"
    ".reg left, s20\n"
    "    s_load_b32 left, args, n\n"
    "loop: count_down left ; one less\n"
    "    s_cbranch_scc1 done\n"
    "    ds_store_b32 everywhere, v40 offset:tile + 4\n"
    "    s_branch loop\n"
    ".reg left, s[22:23]\n"
    "done: s_mov_b64 left, offsetof(out)\n"
    "    s_mov_b32 left[0], left[offsetof(out) - 7]\n"
    "    s_mov_b64 left[0:1], args\n"
    "    s_endpgm\n"
    ".rodata\n"
    "table: .long 1, 2\n"
    ".kernel second, n: u32\n"
    ".private stack, 24\n"
    "    s_load_b32 s2, args, n\n"
    "    s_branch done\n"
    "loop:\n"
    ".Lloop:\n"
    "    v_add_nc_u32 everywhere, group_z, v0\n"
    "    s_add_u32 s4, s4, table@rel32@lo + 4\n"
    "    s_branch loop\n"
    "done: s_endpgm\n";

static void a_range_has_parts_and_a_name_may_be_the_kernels(void **state) {
    (void)state;
    write_text("sum.s", ".target gfx1100\n.kernel sum, n: u32, sum: f32*\n.reg quad, v[4:7]\n"
                        "s_load_b64 s[2:3], args, sum\n"
                        "v_lshlrev_b64 quad[2:3], quad[1], quad[0:1]\n");
    assert_string_equal(
        run_ok("lanewise as --raw sum.s -o - | lanewise dis --raw --plain --target gfx1100 -").out,
        "s_load_b64 s[2:3], s[0:1], 0x8\nv_lshlrev_b64 v[6:7], v5, v[4:5]\n");
}

static void layout_and_counts_are_derived(void **state) {
    (void)state;
    lw_program *program = assemble_cleanly(two_kernels);
    assert_int_equal(program->kernels.count, 2);
    const lw_kernel *first = &program->kernels.items[0];
    const lw_kernel *second = &program->kernels.items[1];
    const uint32_t offsets[] = {0, 8, 16, 20};
    for (size_t i = 0; i < LW_COUNT(offsets); i++)
        assert_int_equal(first->parameters.items[i].offset, offsets[i]);
    assert_int_equal(first->parameters.items[1].kind, LW_ARGUMENT_BUFFER);
    assert_int_equal(first->argument_bytes, 24);
    assert_int_equal(first->shared_blocks.items[1].offset, 16);
    assert_int_equal(first->shared_bytes, 275);
    assert_int_equal(first->vector_registers, 41);
    assert_int_equal(first->scalar_registers, 24);
    assert_int_equal(first->declared.line, 7);
    assert_int_equal(second->offset, 256);
    assert_int_equal(second->vector_registers, 3);
    assert_int_equal(second->scalar_registers, 16);
    assert_int_equal(second->shared_bytes, 0);
    assert_int_equal(second->private_bytes, 24);
    lw_program_destroy(program);
}

static void a_register_name_holds_until_the_next(void **state) {
    (void)state;
    lw_program *program = assemble_cleanly(two_kernels);
    const lw_kernel *first = &program->kernels.items[0];
    assert_int_equal(first->register_names.count, 3);
    const lw_register_name *names = first->register_names.items;
    assert_string_equal(names[1].name, "left");
    assert_int_equal(names[1].reg.index, 20);
    assert_int_equal(names[1].to, 28);
    assert_int_equal(names[2].from, 28);
    assert_int_equal(names[2].to, 44);
    assert_int_equal(names[2].reg.count, 2);
    assert_int_equal(program->kernels.items[1].register_names.count, 1);
    lw_program_destroy(program);
}

static void each_kernel_has_its_own_labels(void **state) {
    (void)state;
    lw_program *program = assemble_cleanly(two_kernels);
    const uint8_t *second = program->sections.items[0].bytes.data + 256;
    assert_memory_equal(second + 8, "\x04\x00\xa0\xbf", 4);
    assert_memory_equal(second + 24, "\xfc\xff\xa0\xbf", 4);
    uint32_t symbol = lw_program_find_symbol(program, lw_span_of("second.loop"));
    assert_int_equal(program->symbols.items[symbol].offset, 256 + 12);
    lw_program_destroy(program);

    const char *forgotten[] = {".kernel a\nloop: s_endpgm\n.kernel b\ns_branch loop",
                               ".kernel b\ns_branch loop\n.kernel a\nloop: s_endpgm"};
    for (size_t i = 0; i < LW_COUNT(forgotten); i++)
        assert_contains(findings_for(forgotten[i], NULL, LW_OK),
                        "warning: this branch goes into kernel `a`");
}

static void a_called_function_counts_for_its_callers(void **state) {
    (void)state;
    lw_program *program = assemble_cleanly(".kernel caller\ns_call_b64 s[2:3], helper\ns_endpgm\n"
                                           ".kernel other\ns_endpgm\n"
                                           ".type helper, @function\n"
                                           "helper: v_mov_b32 v99, 0\ns_setpc_b64 s[2:3]\n");
    assert_int_equal(program->kernels.items[0].vector_registers, 100);
    assert_int_equal(program->kernels.items[1].vector_registers, 1);
    lw_program_destroy(program);
}

static const char *assert_vendor_text_agrees(const char *path, const char *llvm_options) {
    run_ok("lanewise as -c '%s' -o ours.o && lanewise as -S '%s' > plain.s", path, path);
    run_ok(LLVM_MC " %s plain.s -o theirs.o && lanewise as -c plain.s -o again.o", llvm_options);
    assert_same_objects("again.o", "theirs.o", false);
    assert_same_objects("ours.o", "theirs.o", false);
    lw_bytes text = read_bytes("plain.s");
    return lw_bytes_text(&text);
}

static void vendor_text_keeps_comments_and_labels(void **state) {
    (void)state;
    const char *text = assert_vendor_text_agrees(write_text("two.s", two_kernels), "");
    assert_contains(text, "\n; the first comment\n");
    assert_contains(text, "; its parameters\n");
    assert_contains(text, "\nloop: // count_down left ; one less\n    s_sub_u32 s20, s20, 1\n");
    assert_contains(text, "\n    ds_store_b32 v2, v40 offset:.Lfirst.tile + 4\n");
    assert_contains(text, "\n    s_branch second.loop\n");
}

static void the_two_forms_mix(void **state) {
    (void)state;
    const char *path = write_text(
        "mixed.s",
        ".target gfx1100, wave64\n.kernel short, kd: f64*\nv_cmp_eq_u32 vcc, 0, v0\nend: s_endpgm\n"
        ".globl long\n.p2align 8\n.type long, @function\nlong: v_mov_b32 v9, 0\nend: s_endpgm\n"
        ".rodata\n.amdhsa_kernel long\n.amdhsa_next_free_vgpr 10\n.amdhsa_next_free_sgpr 0\n"
        ".end_amdhsa_kernel\n.amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels:\n"
        "  - {.name: long, .symbol: long.kd, .kernarg_segment_size: 0, .sgpr_count: 0,\n"
        "     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .vgpr_count: 10,\n"
        "     .kernarg_segment_align: 4, .wavefront_size: 64, .max_flat_workgroup_size: 64}\n"
        ".end_amdgpu_metadata\n");
    const char *text = assert_vendor_text_agrees(path, "-mattr=+wavefrontsize64");
    assert_contains(text, ".symbol: long.kd");
    assert_contains(text, ".symbol: short.kd");
    assert_contains(text, ".amdhsa_next_free_vgpr 1\n");
}

static void an_example_leaves_with_llvm(void **path) {
    assert_vendor_text_agrees(*path, "");
}

static void group_ids_arrive_where_their_names_say(void **state) {
    (void)state;
    write_text("ids.s", ".target gfx1100\n.kernel ids, out: u32*\n"
                        "s_load_b64 s[2:3], args, out\n"
                        "s_lshl1_add_u32 s4, group_z, group_y\n"
                        "s_lshl1_add_u32 s4, s4, group_x\n"
                        "v_lshlrev_b32 v1, 2, s4\nv_mov_b32 v2, s4\ns_waitcnt lgkmcnt(0)\n"
                        "global_store_b32 v1, v2, s[2:3]\ns_endpgm\n");
    run_ok("lanewise run ids.s --groups 2,2,2 --threads 1 --arg out=u32x8 --expect out=u32x8:iota");
}

static void mistakes_are_named(void **state) {
    static const char *const cases[][2] = {
        {".kernel k, v0: u32", "1:12: error: `v0` is the name of a register"},
        {".kernel k, args: u32", "`args` is the name of a register"},
        {".kernel k, a: u32, a: u32", "1:20: error: this kernel already has something named `a`"},
        {".kernel k\n.reg pair, v[2:3]\nv_mov_b32 pair[2], 0", "`pair` has no such part"},
        {".kernel k, glc: u32", "as a modifier"},
        {".kernel k, a: float", "1:15: error: expected a type"},
        {".kernel k, a", "expected `:` and a type"},
        {".kernel a: u32", "expected the kernel's name first"},
        {".kernel k\n.kernel k", "2:9: error: `k` is already defined"},
        {".shared tile, 4", "move the line below its `.kernel`"},
        {".kernel k\n.shared a, 65536\n.shared b, 1", "65537 bytes of shared memory"},
        {".kernel k\n.reg r, 5", "2:9: error: expected a register"},
        {".kernel k\n.reg r, v1\n.long r", "`r` names a register"},
        {".kernel k, n: u32\nn:", "`n` already names a parameter"},
        {".kernel k, count: u32\n.long offsetof(cuont)", "did you mean `count`?"},
        {".kernel a, n: u32\n.kernel b\ns_load_b32 s2, args, n", "only in kernel `a`"},
        {".kernel k\n.reg total, v1\nv_mov_b32 totl, 0", "did you mean `total`?"},
        {".kernel k\nv_mov_b32 v1, gruop_x", "did you mean `group_x`?"},
    };
    (void)state;
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_contains(findings_for(cases[i][0], NULL, LW_KERNEL_ERROR), cases[i][1]);
    assert_contains(findings_for(".kernel k, n: u32\nv_mov_b32 v1, n + 1", NULL, LW_OK),
                    "2:15: warning");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_has_parts_and_a_name_may_be_the_kernels),
        cmocka_unit_test(layout_and_counts_are_derived),
        cmocka_unit_test(a_register_name_holds_until_the_next),
        cmocka_unit_test(each_kernel_has_its_own_labels),
        cmocka_unit_test(a_called_function_counts_for_its_callers),
        cmocka_unit_test(vendor_text_keeps_comments_and_labels),
        cmocka_unit_test(the_two_forms_mix),
        cmocka_unit_test(group_ids_arrive_where_their_names_say),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) +
           test_each_file("examples/*.s", an_example_leaves_with_llvm);
}

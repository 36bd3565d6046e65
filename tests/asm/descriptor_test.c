/* `.amdhsa_kernel`, judged by llvm-mc, and printed back. */
#include "asm/judge.h"
#include "isa/directives.h"

#define COUNTS ".amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n"

static const struct {
    const char *name;
    uint32_t least, limit;
} fields[] = {
    {"group_segment_fixed_size", 0, 65536},
    {"private_segment_fixed_size", 0, 65536},
    {"kernarg_size", 0, 4096},
    {"user_sgpr_count", 9, 32},
    {"user_sgpr_dispatch_ptr", 0, 2},
    {"user_sgpr_queue_ptr", 0, 2},
    {"user_sgpr_kernarg_segment_ptr", 0, 2},
    {"user_sgpr_dispatch_id", 0, 2},
    {"user_sgpr_private_segment_size", 0, 2},
    {"wavefront_size32", 0, 2},
    {"uses_dynamic_stack", 0, 2},
    {"enable_private_segment", 0, 2},
    {"system_sgpr_workgroup_id_x", 0, 2},
    {"system_sgpr_workgroup_id_y", 0, 2},
    {"system_sgpr_workgroup_id_z", 0, 2},
    {"system_sgpr_workgroup_info", 0, 2},
    {"system_vgpr_workitem_id", 0, 3},
    {"reserve_vcc", 0, 2},
    {"reserve_xnack_mask", 0, 1},
    {"float_round_mode_32", 0, 4},
    {"float_round_mode_16_64", 0, 4},
    {"float_denorm_mode_32", 0, 4},
    {"float_denorm_mode_16_64", 0, 4},
    {"dx10_clamp", 0, 2},
    {"ieee_mode", 0, 2},
    {"fp16_overflow", 0, 2},
    {"workgroup_processor_mode", 0, 2},
    {"memory_ordered", 0, 2},
    {"forward_progress", 0, 2},
    {"inst_pref_size", 0, 64},
    {"exception_fp_ieee_invalid_op", 0, 2},
    {"exception_fp_denorm_src", 0, 2},
    {"exception_fp_ieee_div_zero", 0, 2},
    {"exception_fp_ieee_overflow", 0, 2},
    {"exception_fp_ieee_underflow", 0, 2},
    {"exception_fp_ieee_inexact", 0, 2},
    {"exception_int_div_zero", 0, 2},
};

enum { KERNELS = 200 };

static void add_code(int index, lw_bytes *source) {
    lw_bytes_printf(source, ".text\n.p2align 8\n.globl k%d\nk%d: s_endpgm\n.rodata\n", index,
                    index);
}

static const char *random_descriptors(void) {
    uint64_t seed = 3;
    lw_bytes source = {0};
    for (int i = 0; i < KERNELS; i++) {
        add_code(i, &source);
        lw_bytes_printf(&source, ".amdhsa_kernel k%d\n.amdhsa_next_free_vgpr %u\n", i,
                        random_below(&seed, 257));
        lw_bytes_printf(&source, ".amdhsa_next_free_sgpr %u\n", random_below(&seed, 107));
        for (size_t j = 0; j < LW_COUNT(fields); j++)
            if (random_below(&seed, 2))
                lw_bytes_printf(&source, ".amdhsa_%s %u\n", fields[j].name,
                                fields[j].least +
                                    random_below(&seed, fields[j].limit - fields[j].least));
        lw_bytes_puts(&source, ".end_amdhsa_kernel\n");
    }
    const char *text = format_text("%s", lw_bytes_text(&source));
    lw_bytes_free(&source);
    return text;
}

static void random_descriptors_agree(void **state) {
    (void)state;
    assert_agrees(random_descriptors());
    run_ok("lanewise as -c --target gfx1100 --wave64 --cumode agree.s -o ours.o");
    run_ok(LLVM_MC " -mattr=+wavefrontsize64,+cumode agree.s -o theirs.o");
    assert_same_objects("ours.o", "theirs.o", false);
    assert_agrees("k: s_endpgm\n.rodata\n.amdhsa_kernel k\n" COUNTS
                  ".amdhsa_wavefront_size32 0\n.amdhsa_shared_vgpr_count 15\n.end_amdhsa_kernel\n");
}

static void printed_descriptors_assemble_to_the_same_bytes(void **state) {
    (void)state;
    lw_program *program = assemble_cleanly(random_descriptors());
    const lw_isa_directives *directives = program->target.chip->isa->directives;
    lw_bytes *bytes = &program->sections.items[lw_program_find_section(program, ".rodata")].bytes;
    lw_bytes source = {0};
    for (int i = 0; i < KERNELS; i++) {
        add_code(i, &source);
        assert_true(directives->print_descriptor(program->target, &program->kernels.items[i],
                                                 bytes->data + 64 * i, &source));
    }
    write_text("printed.s", lw_bytes_text(&source));
    write_text("first.s", random_descriptors());
    run_ok(LLVM_MC " printed.s -o printed.o && " LLVM_MC " first.s -o first.o");
    assert_same_objects("printed.o", "first.o", false);

    bytes->data[12] = 1; /* reserved */
    size_t size = source.size;
    assert_false(directives->print_descriptor(program->target, &program->kernels.items[0],
                                              bytes->data, &source));
    assert_int_equal(source.size, size);
    lw_bytes_free(&source);
    lw_program_destroy(program);
}

static void both_refuse(void **state) {
    static const char *const cases[][2] = {
        {".amdhsa_next_free_vgpr 8", "lacks `.amdhsa_next_free_sgpr`"},
        {".amdhsa_next_free_sgpr 8\n.amdhsa_next_free_vgpr 513", "5:24: error: a wave cannot"},
        {COUNTS ".amdhsa_ieee_mode 2", "6:19: error: `.amdhsa_ieee_mode` takes 0 to 1, not 2"},
        {COUNTS ".amdhsa_kernarg_size -1", "takes 0 to 4294967295, not -1"},
        {COUNTS ".amdhsa_next_free_sgpr 8", "has this field already"},
        {COUNTS ".amdhsa_iee_mode 1", "did you mean `.amdhsa_ieee_mode`?"},
        {COUNTS ".amdhsa_reserve_flat_scratch 0", "no such field on gfx1100"},
        {COUNTS ".amdhsa_reserve_xnack_mask 1", "no XNACK mask"},
        {COUNTS ".amdhsa_user_sgpr_count 1\n.amdhsa_user_sgpr_queue_ptr 1", "ask for 2 registers"},
        {COUNTS ".amdhsa_wavefront_size32 1\n.amdhsa_shared_vgpr_count 1", "only wave64"},
        {COUNTS ".amdhsa_kernarg_size nowhere", "unknown name `nowhere`"},
    };
    (void)state;
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const char *source = format_text(
            "k: s_endpgm\n.rodata\n.amdhsa_kernel k\n%s\n.end_amdhsa_kernel\n", cases[i][0]);
        assert_contains(findings_for(source, NULL, LW_KERNEL_ERROR), cases[i][1]);
        write_text("bad.s", source);
        assert_int_equal(run_command(LLVM_MC " bad.s -o bad.o").status, 1);
    }
}

static void each_chip_has_its_version(void **state) {
    static const char *const chips[] = {"gfx1101", "gfx1103", "gfx11-generic"};
    (void)state;
    for (size_t i = 0; i < LW_COUNT(chips); i++) {
        write_text("chip.s", format_text(".amdgcn_target \"amdgcn-amd-amdhsa--%s\"\n"
                                         ".byte .amdgcn.gfx_generation_number\n"
                                         ".byte .amdgcn.gfx_generation_minor\n"
                                         ".byte .amdgcn.gfx_generation_stepping\n",
                                         chips[i]));
        run_ok("lanewise as -c chip.s -o ours.o && " LLVM_MC " -mcpu=%s chip.s -o theirs.o",
               chips[i]);
        assert_same_objects("ours.o", "theirs.o", false);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_descriptors_agree),
        cmocka_unit_test(printed_descriptors_assemble_to_the_same_bytes),
        cmocka_unit_test(both_refuse),
        cmocka_unit_test(each_chip_has_its_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

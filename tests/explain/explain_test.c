#include "support/support.h"

#include "isa/amd/manual/manual.h"
#include "lanewise/explain.h"

/* The example, unless there is none, must be that instruction by LLVM's reading too. */
static void every_instruction_is_explained(void **state) {
    (void)state;
    lw_report *report = lw_report_create();
    lw_bytes examples = {0};
    size_t count = 0;
    size_t shown = 0;
    for (size_t i = 0; lw_amd_opcode_at(i); i++) {
        const lw_amd_opcode *opcode = lw_amd_opcode_at(i);
        if (!lw_amd_find_entry(opcode))
            fail_msg("%s has no entry", opcode->name);
        if (!(opcode->generations >> LW_AMD_RDNA3 & 1))
            continue;
        lw_bytes text = {0};
        assert_int_equal(lw_explain(opcode->mnemonic, "gfx1100", false, report, &text), LW_OK);
        if (opcode->family != LW_AMD_EXP)
            assert_contains(lw_bytes_text(&text), format_text("opcode     %s\n", opcode->mnemonic));
        const char *example = strstr(lw_bytes_text(&text), "Example ");
        if (example) {
            lw_bytes_append(&examples, example + 8, strcspn(example, "\n") - 7);
            shown++;
        }
        count++;
        lw_bytes_free(&text);
    }
    assert_true(shown * 100 > count * 95);
    write_text("examples.s", lw_bytes_text(&examples));
    run_ok("llvm-mc-22 -triple amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+real-true16 examples.s");
    lw_bytes_free(&examples);
    lw_report_destroy(report);
}

static void a_line_and_its_bytes_say_the_same(void **state) {
    (void)state;
    const char *line = run_ok("lanewise explain 'v_fmac_f32 v2, s8, v3'").out;
    assert_contains(line, "d += a * b");
    assert_contains(line, "vfmadd231ps");
    assert_contains(line, "    .101011.........................  30:25  opcode     v_fmac_f32\n");
    assert_contains(line, "    .......................000001000  8:0    src0       s8\n");
    static const char *const spellings[] = {"08060456", "08 06 04 56", "0x56040608",
                                            "'[0x08,0x06,0x04,0x56]'", "v_fmac_f32 v2, s8, v3"};
    for (size_t i = 0; i < LW_COUNT(spellings); i++)
        assert_string_equal(run_ok("lanewise explain %s", spellings[i]).out, line);
    assert_contains(run_ok("lanewise explain BFB00000").out, "s_endpgm");
}

static void literals_and_dual_issues_are_drawn(void **state) {
    (void)state;
    const char *text =
        run_ok("lanewise explain 'v_dual_mov_b32 v0, 0x1234 :: v_dual_add_nc_u32 v1, v2, v3'").out;
    assert_contains(text, "opcode     v_dual_add_nc_u32");
    assert_contains(text, "31:0   literal    0x1234");
}

static void what_is_nothing_gets_a_reason(void **state) {
    (void)state;
    command_result result = run_command("lanewise explain v_fmca_f32");
    assert_int_not_equal(result.status, 0);
    assert_contains(result.err, "did you mean `v_fmac_f32`?");
    result = run_command("lanewise explain '    s_cbranch_scc1 again'");
    assert_int_equal(result.status, LW_KERNEL_ERROR);
    assert_contains(result.err, "unknown name `again`");
    assert_contains(result.out, "s_cbranch_scc1\n  Does ");
    result = run_command("lanewise explain 0806");
    assert_int_equal(result.status, LW_USAGE_ERROR);
    assert_contains(result.err, "no whole gfx1100 instruction");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_is_explained),
        cmocka_unit_test(a_line_and_its_bytes_say_the_same),
        cmocka_unit_test(literals_and_dual_issues_are_drawn),
        cmocka_unit_test(what_is_nothing_gets_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

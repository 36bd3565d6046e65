#include "amd/lines.h"
#include "isa/amd/opcode_ids.h"

static lw_amd_instruction decode_hex(uint32_t wave_size, const char *hex) {
    uint8_t bytes[LW_LONGEST_INSTRUCTION];
    lw_amd_instruction instruction;
    assert_non_null(hex);
    size_t size = from_hex(hex, bytes);
    assert_true(lw_amd_decode(rdna3(wave_size), bytes, size, &instruction));
    assert_int_equal(instruction.size, size);
    assert_false(lw_amd_decode(rdna3(wave_size), bytes, size - 1, &(lw_amd_instruction){0}));
    return instruction;
}

static lw_amd_instruction decode(uint32_t wave_size, const char *line) {
    return decode_hex(wave_size, assemble_line(wave_size, line).hex);
}

static const char *operands_of(const lw_amd_operation *operation) {
    static const char *const roles[] = {"dst",  "carry",   "src0", "src1",    "src2",
                                        "src3", "address", "base", "soffset", "sampler"};
    lw_bytes text = {0};
    lw_bytes_puts(&text, operation->opcode->name);
    for (size_t role = 0; role < LW_AMD_ROLES; role++) {
        lw_amd_operand operand = operation->operands[role];
        if (!operand.count)
            continue;
        lw_bytes_printf(&text, " %s=%s%s", roles[role], operand.neg ? "-" : "",
                        operand.abs ? "abs " : "");
        if (lw_amd_is_constant(operand))
            lw_bytes_puts(&text, "constant");
        else
            lw_amd_print_register(rdna3(32),
                                  (lw_register){lw_amd_is_vgpr(operand), operand.high ? 2 : 0,
                                                operand.code % LW_AMD_VGPR0, operand.count},
                                  &text);
    }
    const char *kept = format_text("%s", lw_bytes_text(&text));
    free(text.data);
    return kept;
}

static void implied_operands_are_spelt_out(void **state) {
    (void)state;
    static const struct {
        uint32_t wave_size;
        const char *line, *operands;
    } cases[] = {
        {64, "v_add_co_ci_u32 v0, v1, v2",
         "v_add_co_ci_u32 dst=v0 carry=vcc src0=v1 src1=v2 src2=vcc"},
        {32, "v_cmpx_lt_f32 v1, v2", "v_cmpx_lt_f32 dst=exec_lo src0=v1 src1=v2"},
        {32, "v_fmac_f16 v1.h, v2.l, v3.h", "v_fmac_f16 dst=v1.h src0=v2 src1=v3.h src2=v1.h"},
        {32, "v_fmamk_f32 v0, v1, 1.5, v2", "v_fmamk_f32 dst=v0 src0=v1 src1=constant src2=v2"},
        {32, "v_add_f32 v0, -v1, |v2| row_shr:1", "v_add_f32 dst=v0 src0=-v1 src1=abs v2"},
        {32, "s_addk_i32 s3, 1", "s_addk_i32 dst=s3 src0=s3"},
        {32, "global_atomic_add_u32 v[0:1], v2, off",
         "global_atomic_add_u32 src0=v2 address=v[0:1]"},
        {32, "scratch_load_b64 v[0:1], off, s2", "scratch_load_b64 dst=v[0:1] base=s2"},
        {32, "buffer_atomic_cmpswap_b32 v[2:3], off, s[0:3], s4 glc",
         "buffer_atomic_cmpswap_b32 dst=v2 src0=v[2:3] base=s[0:3] soffset=s4"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        lw_amd_instruction instruction = decode(cases[i].wave_size, cases[i].line);
        assert_string_equal(operands_of(&instruction.x), cases[i].operands);
    }
}

static void a_dual_issue_is_two_plain_operations(void **state) {
    (void)state;
    lw_amd_instruction dual =
        decode(32, "v_dual_cndmask_b32 v2, v0, v1 :: v_dual_fmac_f32 v5, v1, v2");
    assert_string_equal(operands_of(&dual.x), "v_cndmask_b32 dst=v2 src0=v0 src1=v1 src2=vcc_lo");
    assert_string_equal(operands_of(&dual.y), "v_fmac_f32 dst=v5 src0=v1 src1=v2 src2=v5");
    assert_int_equal(dual.y.opcode->id, LW_AMD_V_FMAC_F32);
}

static void constants_take_the_operands_type(void **state) {
    (void)state;
    static const struct {
        const char *line;
        uint64_t bits;
    } cases[] = {
        {"v_mov_b32 v0, -16", 0xfffffff0},
        {"v_rcp_f16 v0.l, 0.5", 0x3800},
        {"v_rcp_f64 v[0:1], 1.5", 0x3ff8000000000000},
        {"v_pk_add_f16 v0, 1.0, v1", 0x3c00},
        {"v_pk_fmac_f16 v0, 0x3c003c00, v1", 0x3c003c00},
        {"s_mov_b64 s[0:1], -1", UINT64_MAX},
        {"s_mov_b64 s[0:1], 0x80000000", 0x80000000},
        {"s_ashr_i64 s[0:1], -100, s2", (uint64_t)-100},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        lw_amd_instruction instruction = decode(32, cases[i].line);
        assert_int_equal(lw_amd_constant(&instruction, instruction.x.operands[LW_AMD_SRC0]),
                         cases[i].bits);
    }
}

static void unused_bits_are_ignored(void **state) {
    (void)state;
    const char *with_third_source = "000003d50105fe03";
    lw_amd_instruction instruction = decode_hex(32, with_third_source);
    assert_string_equal(operands_of(&instruction.x), "v_add_f32 dst=v0 src0=v1 src1=v2");
    uint32_t size;
    assert_null(disassemble_hex(32, with_third_source, &size));
}

static void chips_are_found_by_name(void **state) {
    (void)state;
    static const struct {
        const char *name;
        lw_status status;
    } cases[] = {{"gfx11-generic", LW_OK},  {"gfx90a", LW_UNSUPPORTED}, {"g14", LW_UNSUPPORTED},
                 {"sm_86", LW_UNSUPPORTED}, {"gfx110", LW_USAGE_ERROR}, {"", LW_USAGE_ERROR}};
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const lw_chip *chip;
        lw_bytes why = {0};
        assert_int_equal(lw_find_chip(lw_span_of(cases[i].name), &chip, &why), cases[i].status);
        assert_contains(cases[i].status == LW_OK ? chip->name : lw_bytes_text(&why), cases[i].name);
        free(why.data);
    }
}

static void chips_have_llvms_numbers(void **state) {
    (void)state;
    for (const lw_chip *chip = lw_amd_isa.chips; chip < lw_amd_isa.chips + lw_amd_isa.chip_count;
         chip++) {
        run_ok("llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=%s -filetype=obj /dev/null -o empty.o",
               chip->name);
        const size_t machine_offset = 48;
        assert_int_equal(read_bytes("empty.o").data[machine_offset], chip->elf_flags);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(implied_operands_are_spelt_out),
        cmocka_unit_test(a_dual_issue_is_two_plain_operations),
        cmocka_unit_test(constants_take_the_operands_type),
        cmocka_unit_test(unused_bits_are_ignored),
        cmocka_unit_test(chips_are_found_by_name),
        cmocka_unit_test(chips_have_llvms_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

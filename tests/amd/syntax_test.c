#include "amd/lines.h"

static void other_spellings_give_llvms_bytes(void **state) {
    (void)state;
    static const char *lines[] = {
        "V_ADD_F32_E64 v0, v1, v2",
        "v_add_f32 v0 v1 v2",
        "v_add_f32 v0, v1, s2",
        "v_add_f32 v0, neg(1), v2",
        "v_add_f32 v0, neg(abs(v1)), - v2, clamp",
        "v_add_f32 v0, -abs(lit(1)), v2 mul:1",
        "v_add_f32 v0, |lit(1)|, v2",
        "v_add_f16 v5, v1, v2",
        "v_add_f16 v205, v1, v2",
        "v_add_f16 v5.h, 0xffff, -100",
        "v_add_f16 v[5].h, v1.h, v2.h op_sel:[0,0,0]",
        "v_fma_f16 v5, v1, v2, v3 op_sel:[1,0,1,1]",
        "v_add_nc_u16 v0.l, 1.5, v0.l",
        "v_pk_add_f16 v0, 0x3c00, 1.5",
        "v_pk_fmac_f16 v0, 1.0, v1",
        "v_pk_fmac_f16 v0, 0x3c003c00, v1",
        "v_dot2_bf16_bf16 v0.l, v1, v2, 0.15915494",
        "v_add_f64 v[0:1], 0x3ff00000, 1.5",
        "v_rcp_f64 v[0:1], neg(1)",
        "v_fmamk_f32 v0, 1.5, 1.5, v2",
        "v_cndmask_b32 v0, v1, v2",
        "v_cmp_lt_f32 v1, v2 row_shl:1",
        "v_add_co_ci_u32 v0, v1, v2",
        "v_add_f32 v0, -v1, v2 dpp8:[0,1,2,3,4,5,6,7] fi:1",
        "v_ldexp_f16 v0.l, v1.l, sext(v2.l)",
        "v_dual_mov_b32 v0, s1::v_dual_add_f32 v1, s2, v1",
        "s_mov_b64 [s0,s1], [vcc_lo,vcc_hi]",
        "s_mov_b64 s[0:1], -100",
        "s_mov_b32 s[1], shared_base",
        "s_load_dword s0, s[0:1]",
        "s_load_b32 s0, s[0:1], glc",
        "s_load_b32 s0, s[0:1], 4 dlc noglc",
        "s_waitcnt vmcnt_sat(100) & lgkmcnt(0), expcnt(1)",
        "s_waitcnt 0",
        "s_getreg_b32 s0, {id: 1, offset: 2, size: 3}",
        "s_getreg_b32 s0, hwreg(HW_REG_HW_ID1)",
        "s_sendmsg sendmsg(MSG_SYSMSG, SYSMSG_OP_REG_RD)",
        "s_sendmsg sendmsg(2, 1, 1)",
        "s_branch -1",
        "global_load_dword v0, v[0:1], off inst_offset:-4",
        "tbuffer_load_format_x v0, off, s[0:3], format:22, 0",
        "tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_NUM_FORMAT_SINT,BUF_DATA_FORMAT_8_8]",
        "ds_swizzle_b32 v0, v0 offset:swizzle(BITMASK_PERM, \"01pi0\")",
        "ds_swizzle_b32 v0, v0 offset:swizzle(ROTATE, 1, 7)",
        "ds_swizzle_b32 v0, v0 offset:swizzle(REVERSE, 8)",
        "image_load v0, [v0], s[0:7] dmask:1 dim:1D",
        "image_sample_d v0, v[0:7], s[0:7], s[0:3] dmask:1 dim:2D",
    };
    texts theirs = llvm_assemble(32, (texts){.items = lines, .count = LW_COUNT(lines)});
    for (size_t i = 0; i < LW_COUNT(lines); i++) {
        assembled ours = assemble_line(32, lines[i]);
        assert_string_equal(
            format_text("%s: %s", lines[i], ours.hex ? ours.hex : ours.message),
            format_text("%s: %s", lines[i], theirs.items[i] ? theirs.items[i] : "refused"));
    }
    LW_LIST_FREE(theirs);
}

typedef struct mistake {
    const char *line, *blamed, *said;
} mistake;

static void check_mistakes(uint32_t wave_size, const mistake *mistakes, size_t count,
                           bool llvm_refuses) {
    texts lines = {0};
    for (size_t i = 0; i < count; i++) {
        assembled result = assemble_line(wave_size, mistakes[i].line);
        if (result.hex)
            fail_msg("`%s` is accepted", mistakes[i].line);
        assert_contains(format_text("%s; %s", result.message, result.fix), mistakes[i].said);
        assert_string_equal(result.blamed, mistakes[i].blamed);
        LW_PUSH(lines, mistakes[i].line);
    }
    texts theirs = llvm_assemble(wave_size, lines);
    for (size_t i = 0; i < count; i++)
        if (!theirs.items[i] != llvm_refuses)
            fail_msg("LLVM judges `%s` otherwise", mistakes[i].line);
    LW_LIST_FREE(lines);
    LW_LIST_FREE(theirs);
}

static void mistakes_are_explained(void **state) {
    (void)state;
    static const mistake in_wave32[] = {
        {"v_fmca_f32 v0, v1, v2", "v_fmca_f32", "did you mean `v_fmac_f32`?"},
        {"v_mov_b32_sdwa v0, v1", "v_mov_b32_sdwa", "no SDWA"},
        {"v_fma_f32_e32 v0, v1, v2, v3", "v_fma_f32_e32", "leave the suffix out"},
        {"v_cmp_lt_u32 vcc, 3, v0", "vcc", "in wave32 the mask is `vcc_lo`"},
        {"v_cndmask_b32 v0, v1, v2, s[4:5]", "s[4:5]", "in wave32 the mask is `s4`"},
        {"v_fma_f32 v0, 1.5, v1, 2.5", "2.5", "only one literal fits"},
        {"v_fma_f32 v0, s0, s1, s2", "s2", "at most two scalar"},
        {"v_div_fmas_f32 v0, s0, s1, v0", "s1", "at most two scalar"},
        {"v_lshlrev_b64 v[0:1], s0, s[2:3]", "s[2:3]", "at most one scalar"},
        {"v_add_f32 v0, v1", "v_add_f32", "written like `v_add_f32 v0, v1, v2`"},
        {"s_mov_b32 s0, s1, s2", "s2", "too many operands"},
        {"s_mov_b32 s0, v1", "v1", "v_readfirstlane_b32"},
        {"s_mov_b64 s[1:2], 0", "s[1:2]", "multiple of 2"},
        {"s_load_b128 s[4:5], s[0:1], 0", "s[4:5]", "write `s[4:7]`"},
        {"s_mov_b32 s106, 0", "s106", "past the last register, s105"},
        {"s_mov_b32 s0, flat_scratch_lo", "flat_scratch_lo", "gfx1100 has no register"},
        {"s_mov_b64 s[0:1], [s2,s4]", "s4", "each the one after the last"},
        {"s_mov_b64 s[0:1], 0x100000000", "0x100000000", "32-bit literal"},
        {"s_mov_b64 s[0:1], lit(1.0)", "lit(1.0)", "32-bit literal"},
        {"s_movk_i32 s0, later", "later", "known by this line"},
        {"v_add_f16 v0.l, 70000.0, v1.l", "70000.0", "does not fit a 16-bit operand"},
        {"v_add_f16 v0.l, v1, v2.l", "v1", "add `.l`"},
        {"v_add_f16_e32 v200.l, v1.l, v2.l", "v200.l", "v0 to v127"},
        {"v_add_f16 v0.l, v1.l, v2.l op_sel:[1,0,0]", "op_sel:[1,0,0]", "contradicts `v1.l`"},
        {"v_add_nc_u32 v0, -v1, v2", "-v1", "only the float sources"},
        {"v_pk_add_f16 v0, -v1, v2", "-v1", "neg_lo"},
        {"v_add_f32 v0, v1, v2 clmap", "clmap", "did you mean `clamp`?"},
        {"v_add_f32 v0, v1, v2 mul:3", "mul:3", "mul:2, mul:4 or div:2"},
        {"v_mov_b32 v0, v1 row_bcast:15", "row_bcast", "v_permlanex16_b32"},
        {"v_mov_b32 v0, s1 row_shr:1", "s1", "v_mov_b32"},
        {"v_add_f64 v[0:1], v[0:1], v[0:1] row_shr:1", "v_add_f64", "cannot use DPP"},
        {"v_dual_mov_b32 v0, v1", "v_dual_mov_b32", "needs a second half"},
        {"v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v2, v2", "v2", "even register"},
        {"v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v3, v5", "v5", "modulo 4"},
        {"v_dual_and_b32 v0, v1, v2 :: v_dual_mov_b32 v1, v2", "v_dual_and_b32", "swap"},
        {"global_load_b32 v0, v[0:1], s[0:1]", "v[0:1]", "write `v0`"},
        {"global_load_b32 v0, v0, s[0:1] offset:4096", "offset:4096", "from -4096 to 4095"},
        {"global_atomic_add_u32 v0, v1, v2, s[0:1]", "v0", "add `glc`"},
        {"global_atomic_add_u32 v1, v2, s[0:1] glc", "global_atomic_add_u32", "too few"},
        {"flat_load_b32 v0, v[0:1] offset:-1", "offset:-1", "cannot be negative"},
        {"buffer_load_b32 v0, v0, s[0:3], 0 offset:4 offen", "offen", "before `offset:4`"},
        {"buffer_load_b32 v0, v0, s[0:3], 0", "v0", "expected `off`"},
        {"ds_load_2addr_b32 v[0:1], v0 offset:4", "offset", "it has `offset0`"},
        {"ds_gws_init v0", "ds_gws_init", "add `gds`"},
        {"image_load v0, v0, s[0:7] dmask:1", "image_load", "needs a `dim`"},
        {"s_waitcnt lgkcnt(0)", "lgkcnt", "did you mean `lgkmcnt`?"},
        {"s_waitcnt vmcnt(64)", "64", "from 0 to 63"},
        {"s_getreg_b32 s0, hwreg(HW_REG_MOED)", "HW_REG_MOED", "did you mean `HW_REG_MODE`?"},
    };
    static const mistake in_wave64[] = {
        {"v_cmp_lt_u32 vcc_lo, 3, v0", "vcc_lo", "in wave64 the mask is `vcc`"},
        {"v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, v2", "v_dual_mov_b32", "needs wave32"},
    };
    check_mistakes(32, in_wave32, LW_COUNT(in_wave32), true);
    check_mistakes(64, in_wave64, LW_COUNT(in_wave64), true);
}

static void what_llvm_would_cut_short_is_refused(void **state) {
    (void)state;
    static const mistake mistakes[] = {
        {"buffer_load_b32 v0, off, s[0:3], 0 offset:4096", "offset:4096", "from 0 to 4095"},
        {"v_mov_b32 v0, v1 row_shl:1 row_mask:17", "row_mask:17", "from 0 to 15"},
        {"s_nop 65536", "65536", "to 65535"},
        {"s_mov_b32 src_scc, s0", "src_scc", "expected a scalar register"},
        {"s_setreg_imm32_b32 hwreg(1), 1.0", "1.0", "expected an integer"},
        {"s_add_u32 s0, lit(1), 100", "100", "only one literal fits"},
    };
    check_mistakes(32, mistakes, LW_COUNT(mistakes), false);
}

static void names_stand_for_registers(void **state) {
    (void)state;
    assert_string_equal(assemble_line(32, "global_load_b32 sum, sum, pair").hex,
                        assemble_line(32, "global_load_b32 v7, v7, s[4:5]").hex);
    assert_string_equal(assemble_line(32, "v_add_f16 sum.h, -sum.l, |sum.h|").hex,
                        assemble_line(32, "v_add_f16 v7.h, -v7.l, |v7.h|").hex);
}

static void later_values_become_fixups(void **state) {
    (void)state;
    lw_encoded literal = assemble_line(32, "v_add3_u32 v0, v1, done, v2").encoded;
    assert_int_equal(literal.fixup.kind, LW_FIXUP_WORD);
    assert_int_equal(literal.fixup.offset, 8);
    assert_int_equal(literal.size, 12);
    lw_encoded branch = assemble_line(32, "s_cbranch_scc0 done").encoded;
    assert_int_equal(branch.fixup.kind, LW_FIXUP_BRANCH16);
    assert_true(lw_span_is(branch.fixup.value.text, "done"));
}

static void doubtful_numbers_are_warnings(void **state) {
    (void)state;
    assembled parameter = assemble_line(32, "v_add_nc_u32 v0, count, v1");
    assert_non_null(parameter.hex);
    assert_int_equal(parameter.reports, 1);
    assert_contains(parameter.fix, "offsetof");
    assert_int_equal(assemble_line(32, "s_load_b32 s0, s[0:1], count").reports, 0);
    assert_contains(assemble_line(32, "v_rcp_f64 v[0:1], 0.1").message, "upper 32 bits");
}

static void the_highest_registers_are_counted(void **state) {
    (void)state;
    lw_encoded image = assemble_line(32, "image_load v0, [v1, v90], s[8:15] dim:2D").encoded;
    assert_int_equal(image.vector_registers, 91);
    assert_int_equal(image.scalar_registers, 16);
    lw_encoded dual =
        assemble_line(32, "v_dual_mov_b32 v0, vcc_lo :: v_dual_mov_b32 v9, ttmp1").encoded;
    assert_int_equal(dual.vector_registers, 10);
    assert_int_equal(dual.scalar_registers, 0);
}

/* LLVM's text for these assembles to other bytes, or not at all. */
static void odd_bytes_keep_their_bits(void **state) {
    (void)state;
    static const struct {
        const char *hex, *text;
    } cases[] = {
        {"ff0080be0000803f", "s_mov_b32 s0, lit(0x3f800000)"},
        {"000103d5ff00022001000000", "v_add_f32_e64 v0, -abs(lit(0x1)), v0"},
        {"f2020078", "v_pk_fmac_f16 v0, 0x3c003c00, v1"},
        {"000080d500000000", "v_nop_e64"},
        {"ffff89bf", "s_waitcnt 0xffff"},
        {"0c0087bf", "s_delay_alu 0xc"},
        {"ff7fd4d800000000", "ds_swizzle_b32 v0, v0 offset:32767"},
        {"ff000064003c0100", NULL}, /* 17 bits for a 16-bit operand */
        {"ba105dd601e50100", NULL}, /* the high half of v_cndmask_b16's constant */
        {"02205cd601214103", NULL}, /* op_sel for v_permlanex16's third source */
        {"ff0080be0000", NULL},     /* cut short */
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        uint32_t size;
        const char *text = disassemble_hex(32, cases[i].hex, &size);
        assert_string_equal(text ? text : "data", cases[i].text ? cases[i].text : "data");
        if (text)
            assert_string_equal(assemble_line(32, text).hex, cases[i].hex);
    }
}

static void labels_replace_numbers(void **state) {
    (void)state;
    static const uint8_t code[] = {0xfd, 0xff, 0xa0, 0xbf, 0x00, 0xff, 0x00, 0x80, 0, 1, 0, 0};
    lw_bytes text = {0};
    lw_printing printing = {.branch_text = "loop", .literal_text = "table@rel32@lo"};
    assert_int_equal(lw_amd_isa.syntax->disassemble(rdna3(32), code, 12, &printing, &text), 4);
    assert_true(printing.branches);
    assert_int_equal(printing.branch_distance, -8);
    lw_bytes_putc(&text, '\n');
    assert_int_equal(lw_amd_isa.syntax->disassemble(rdna3(32), code + 4, 8, &printing, &text), 8);
    assert_false(printing.branches);
    assert_int_equal(printing.literal_offset, 4);
    assert_string_equal(lw_bytes_text(&text), "s_branch loop\ns_add_u32 s0, s0, table@rel32@lo");
    free(text.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_spellings_give_llvms_bytes),
        cmocka_unit_test(mistakes_are_explained),
        cmocka_unit_test(what_llvm_would_cut_short_is_refused),
        cmocka_unit_test(names_stand_for_registers),
        cmocka_unit_test(later_values_become_fixups),
        cmocka_unit_test(doubtful_numbers_are_warnings),
        cmocka_unit_test(the_highest_registers_are_counted),
        cmocka_unit_test(odd_bytes_keep_their_bits),
        cmocka_unit_test(labels_replace_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Moves between lanes and registers, with values worked out from the manual. */
#include "lift/snippet.h"

typedef struct lane_case {
    const char *code;
    unsigned first_lane;
    const char *expected; /* v8, from that lane on */
} lane_case;

static void check_cases(unsigned wave_size, const lane_case *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        snippet_run run = run_snippet(wave_size, cases[i].code, NULL, 0);
        assert_words(cases[i].code, run.results[cases[i].first_lane], SNIPPET_RESULTS,
                     cases[i].expected);
    }
}

#define MOVE "v_mov_b32 v8, v0 "
#define WITHOUT_17 "s_bitset0_b32 exec_lo, 17;"

static const lane_case in_both_sizes[] = {
    {MOVE "quad_perm:[3,0,0,1]", 16, "13 10 10 11 17 14 14 15"},
    {MOVE "row_shl:2", 12, "e f - - 12 13"},
    {MOVE "row_shl:2 bound_ctrl:1", 12, "e f 0 0 12 13"},
    {MOVE "row_shr:3", 14, "b c - - - 10"},
    {MOVE "row_shr:3 fi:1", 14, "b c - - - 10"},
    {MOVE "row_ror:1", 15, "e 1f 10 11"},
    {MOVE "row_mirror", 14, "1 0 1f 1e"},
    {MOVE "row_half_mirror", 6, "1 0 f e"},
    {MOVE "row_share:5", 14, "5 5 15 15"},
    {MOVE "row_xmask:9", 14, "7 6 19 18"},
    {MOVE "row_xmask:1 row_mask:2", 14, "- - 11 10"},
    {MOVE "row_xmask:1 bank_mask:2 bound_ctrl:1", 18, "- - 15 14 17 16 -"},
    {WITHOUT_17 MOVE "row_shr:1", 16, "- - - 12"},
    {WITHOUT_17 MOVE "row_shr:1 bound_ctrl:1", 16, "0 - 0 12"},
    {WITHOUT_17 MOVE "row_shr:1 fi:1", 16, "- - 11 12"},
    {MOVE "dpp8:[7,7,0,1,2,3,4,5]", 16, "17 17 10 11 12 13 14 15"},
    {WITHOUT_17 MOVE "dpp8:[1,0,1,0,0,0,0,0]", 16, "0 - 0 10"},
    {WITHOUT_17 MOVE "dpp8:[1,0,1,0,0,0,0,0] fi:1", 16, "11 - 11 10"},
    {MOVE "; v_add_nc_u32 v8, v8, v8 row_shr:1", 0, "0 1 3 5 7"},
    {"v_add3_u32_e64_dpp v8, v0, v0, 16 row_shl:1", 14, "2d - 31"},
    {"v_mov_b16 v8.h, v0.l row_shl:1", 14, "fa5a5 - 11a5a5"},
    {"v_cvt_f32_u32 v1, v0; v_max_f32 v8, -v1, -v1 row_shl:1", 1, "bf800000 c0000000"},

    {"s_mov_b32 s2, 0x0123abcd; v_permlane16_b32 v8, v0, s2, 5", 20, "13 12 11 10 15 10"},
    {"v_permlanex16_b32 v8, v0, 0x21, 0", 15, "10 1 2 0"},
    {WITHOUT_17 "v_permlanex16_b32 v8, v0, 0x21, 0", 0, "- 12"},
    {WITHOUT_17 "v_permlanex16_b32 v8, v0, 0x21, 0 op_sel:[1,0]", 0, "11 12"},
    {WITHOUT_17 "v_permlanex16_b32 v8, v0, 0x21, 0 op_sel:[0,1]", 0, "0 12"},

    {"ds_swizzle_b32 v8, v0 offset:swizzle(SWAP,4)", 2, "6 7 0 1"},
    {"ds_swizzle_b32 v8, v0 offset:swizzle(REVERSE,8)", 6, "1 0 f e"},
    {"ds_swizzle_b32 v8, v0 offset:swizzle(BROADCAST,4,2)", 2, "2 2 6 6"},
    {"ds_swizzle_b32 v8, v0 offset:swizzle(QUAD_PERM,1,3,0,0)", 4, "5 7 4 4"},
    {"ds_swizzle_b32 v8, v0 offset:0xc020", 29, "1e 1f 0"},
    {"ds_swizzle_b32 v8, v0 offset:0xc420", 0, "1f 0 1"},
    {"ds_swizzle_b32 v8, v0 offset:0xe000", 0, "0 10 8 18 4 14"},
    {"ds_swizzle_b32 v8, v0 offset:0xe010", 14, "7 f 10 18 14"},
    {WITHOUT_17 "ds_swizzle_b32 v8, v0 offset:swizzle(SWAP,1)", 16, "0 - 13"},
    {"v_lshlrev_b32 v1, 3, v0; ds_bpermute_b32 v8, v1, v0 offset:4", 14, "1d 1f 1 3"},
    {WITHOUT_17 "v_lshlrev_b32 v1, 2, v0; ds_bpermute_b32 v8, v1, v0 offset:4", 15, "10 0 - 13"},
    {"v_lshlrev_b32 v1, 3, v0; ds_permute_b32 v8, v1, v0", 0, "10 0 11 0 12"},

    {"s_mov_b32 exec_lo, 0xf0; v_readfirstlane_b32 s2, v0; v_mov_b32 v8, s2", 3, "- 4 4"},
    {"v_add_nc_u32 v1, 7, v0; s_and_saveexec_b64 s[4:5], 0; v_readfirstlane_b32 s2, v1;"
     "s_mov_b64 exec, s[4:5]; v_mov_b32 v8, s2",
     0, "7"},
    {WITHOUT_17 "s_mov_b32 s2, 81; v_readlane_b32 s2, v0, s2; v_mov_b32 v8, s2", 0, "11"},
    {WITHOUT_17 "v_writelane_b32 v8, 9, 17", 16, "- 9 -"},
    {"v_mbcnt_lo_u32_b32 v8, 0x15, 16", 0, "10 11 11 12 12 13"},
    {"s_mov_b32 s2, 0x15; v_mbcnt_lo_u32_b32 v8, s2, 0", 0, "0 1 1 2 2 3"},

    {"s_mov_b32 m0, 2; v_mov_b32 v4, v0; v_movrels_b32 v8, v2", 0, "0 1 2"},
    {"s_mov_b32 m0, 3; s_mov_b32 exec_lo, 5; v_movreld_b32 v5, v0", 0, "0 - 2"},
    {"s_mov_b32 m0, 4; v_mov_b32 v5, v0; v_movrelsd_b32 v4, v1 row_shr:1", 0, "- 0 1"},
    {"s_mov_b32 m0, 0x60001; v_mov_b32 v2, v0; v_movrelsd_2_b32 v2, v1", 0, "0 1 2"},
    {"s_mov_b32 m0, 0x10006; v_mov_b32 v2, v0; v_swaprel_b32 v1, v2", 0, "0 1 2"},
    {"s_mov_b32 m0, 2; s_mov_b64 s[6:7], -2; s_movrels_b64 s[2:3], s[4:5]; v_mov_b32 v8, s2", 0,
     "fffffffe"},
    {"s_mov_b32 m0, 5; s_movreld_b32 s2, 9; v_mov_b32 v8, s7", 0, "9"},
    {"s_mov_b32 m0, 0x20001; s_mov_b32 s3, 6; s_movrelsd_2_b32 s4, s2; v_mov_b32 v8, s6", 0, "6"},

    {"v_cmpx_gt_u32 2, v0; v_mov_b32 v8, exec_lo", 0, "3 3 -"},
    {"s_mov_b32 exec_lo, 6; v_cmpx_gt_u32 2, v0; v_mov_b32 v8, v0", 0, "- 1 -"},
    {"v_cmpx_gt_u32 v0, v0 row_shl:1 bank_mask:8; v_mov_b32 v8, exec_lo", 11, "- 70007000"},
};

static void both_wave_sizes(void **state) {
    (void)state;
    check_cases(32, in_both_sizes, LW_COUNT(in_both_sizes));
    check_cases(64, in_both_sizes, LW_COUNT(in_both_sizes));
}

static void wave32_only(void **state) {
    (void)state;
    static const lane_case cases[] = {
        {"v_permlane64_b32 v8, v0", 0, "- -"},
        {"v_mbcnt_hi_u32_b32 v8, -1, 3", 30, "3 3"},
        {"s_mov_b32 vcc_hi, 7; s_mov_b32 exec_lo, 12; v_cmp_ne_u32 vcc_lo, 2, v0;"
         "v_add_nc_u32 v8, vcc_lo, vcc_hi",
         2, "f f"},
        {"v_mov_b32 v1, v0; v_dual_mov_b32 v8, v1 :: v_dual_mov_b32 v1, v8", 0, "0 1"},
        {"v_mov_b32 v1, v0; v_dual_mov_b32 v1, v8 :: v_dual_add_nc_u32 v8, 5, v1", 0, "5 6"},
        {"s_mov_b32 vcc_lo, 2; v_dual_cndmask_b32 v8, 7, v0 :: v_dual_mov_b32 v1, 0", 0, "7 1 7"},
    };
    check_cases(32, cases, LW_COUNT(cases));
}

static void wave64_only(void **state) {
    (void)state;
    static const lane_case cases[] = {
        {"v_permlane64_b32 v8, v0", 30, "3e 3f 0 1"},
        {"v_permlanex16_b32 v8, v0, 0x21, 0", 47, "30 21 22"},
        {MOVE "row_ror:1 row_mask:8", 46, "- - 3f 30"},
        {"v_mbcnt_lo_u32_b32 v8, -1, 0; v_mbcnt_hi_u32_b32 v8, -1, v8", 31, "1f 20 21"},
        {"v_mov_b32 v1, 4; ds_bpermute_b32 v8, v1, v0", 31, "1 21"},
        {"v_mov_b32 v1, 0; ds_permute_b32 v8, v1, v0", 31, "0 3f 0"},
        {"ds_swizzle_b32 v8, v0 offset:0xc020", 62, "3f 20"},
        {"v_readlane_b32 s2, v0, 45; v_writelane_b32 v8, s2, 33", 32, "- 2d"},
        {"s_mov_b32 exec_lo, 0; v_readfirstlane_b32 s2, v0; v_mov_b32 v8, s2", 31, "- 20"},
        {"v_cmp_eq_u32 vcc, 33, v0; v_mov_b32 v8, vcc_hi", 0, "2"},
    };
    check_cases(64, cases, LW_COUNT(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_wave_sizes),
        cmocka_unit_test(wave32_only),
        cmocka_unit_test(wave64_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

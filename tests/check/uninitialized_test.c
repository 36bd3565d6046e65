#include "check/marks.h"

#define STORE_V2 "global_store_b32 v1, v2, s[4:5] ; <- uninitialized\ns_endpgm\n"
#define STORE_V2_CLEANLY "global_store_b32 v1, v2, s[4:5]\ns_endpgm\n"

static void names_the_register_and_its_first_reader(void **state) {
    (void)state;
    const char *output = expect_mistake("run", KERNEL32 ".reg sum, v3\n"
                                                        "+v_mov_b32 sum, 0\n"
                                                        "v_add_nc_u32 v4, sum, v0\n"
                                                        "v_cvt_f32_u32 v2, v4\n" STORE_V2);
    assert_contains(output, "this reads `sum` (v3) before it is written");
    assert_contains(output, "v_add_nc_u32 v4, sum, v0");
}

static void follows_loops_and_branches(void **state) {
    (void)state;
    expect_mistake("run", KERNEL32 "+v_mov_b32 v2, 0\n"
                                   "s_mov_b32 s8, 3\n"
                                   "again: v_add_f32 v2, 1.0, v2\n"
                                   "s_sub_u32 s8, s8, 1\n"
                                   "s_cmp_lg_u32 s8, 0\n"
                                   "s_cbranch_scc1 again\n" STORE_V2);
    expect_mistake("run", KERNEL32 "-s_cmp_eq_u32 group_x, 0\n"
                                   "+s_cmp_eq_u32 group_x, 1\n"
                                   "s_cbranch_scc1 skip\n"
                                   "v_mov_b32 v2, 1\n"
                                   "skip:\n" STORE_V2);
}

static void knows_which_lanes_were_written(void **state) {
    (void)state;
    assert_contains(expect_mistake("run", KERNEL32 "v_cmpx_gt_u32 20, v0\n"
                                                   "v_mov_b32 v2, 1\n"
                                                   "-s_mov_b32 exec_lo, -1\n" STORE_V2),
                    "lanes 20-31");
    assert_contains(expect_mistake("run", KERNEL64 "v_cmpx_gt_u32 40, v0\n"
                                                   "v_mov_b32 v2, 1\n"
                                                   "-s_mov_b64 exec, -1\n" STORE_V2),
                    "lanes 40-63");
    expect_mistake("run", KERNEL32 "s_mov_b32 exec_lo, 0xffff\n"
                                   "v_mov_b32 v3, 1\n"
                                   "s_mov_b32 exec_lo, -1\n"
                                   "-v_readlane_b32 s8, v3, 16\n"
                                   "+v_readlane_b32 s8, v3, 15\n"
                                   "v_mov_b32 v2, s8\n" STORE_V2);
}

static void finds_it_in_addresses_branches_and_masks(void **state) {
    (void)state;
    expect_mistake("run", KERNEL32 "+v_mov_b32 v3, 0\n"
                                   "global_load_b32 v2, v3, s[6:7] ; <- uninitialized\n"
                                   "s_waitcnt vmcnt(0)\n" STORE_V2_CLEANLY);
    expect_mistake("run", KERNEL32 "+s_mov_b32 s9, 0\n"
                                   "s_cmp_eq_u32 s9, 0\n"
                                   "s_cbranch_scc1 done ; <- uninitialized\n"
                                   "done: s_endpgm\n");
    expect_mistake("run", KERNEL64 "+v_mov_b32 v3, 0\n"
                                   "v_cmpx_lt_u32 v3, v0 ; <- uninitialized\n"
                                   "s_endpgm\n");
}

static void follows_shared_memory_byte_by_byte(void **state) {
    (void)state;
    assert_contains(expect_mistake("run", KERNEL32 "-ds_store_b16 v1, v0\n"
                                                   "+ds_store_b32 v1, v0\n"
                                                   "ds_load_b32 v2, v1\n"
                                                   "s_waitcnt lgkmcnt(0)\n" STORE_V2),
                    "shared memory that the group has not written");
    assert_contains(expect_mistake("run", KERNEL64 "+v_mov_b32 v9, 0\n"
                                                   "ds_store_b32 v1, v9\n"
                                                   "ds_load_u8 v2, v1 offset:1\n"
                                                   "s_waitcnt lgkmcnt(0)\n" STORE_V2),
                    "this reads v9 before");
    expect_mistake("run", KERNEL32 "+ds_store_b32 v1, v0\n"
                                   "ds_add_u32 v1, v0\n"
                                   "ds_load_b32 v2, v1\n"
                                   "s_waitcnt lgkmcnt(0)\n" STORE_V2);
}

#define WITH_SCRATCH(body) \
    "; run: --threads 32 --arg u32[32]\n" \
    ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n" \
    "k: s_load_b64 s[4:5], s[0:1], 0\n" \
    "v_lshlrev_b32 v1, 2, v0\n" \
    "s_waitcnt lgkmcnt(0)\n" body ".rodata\n.p2align 6\n.amdhsa_kernel k\n" \
    ".amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n.amdhsa_wavefront_size32 1\n" \
    ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_kernarg_size 8\n" \
    ".amdhsa_private_segment_fixed_size 16\n.amdhsa_enable_private_segment 1\n" \
    ".end_amdhsa_kernel\n"

static void follows_scratch(void **state) {
    (void)state;
    assert_contains(expect_mistake("run", WITH_SCRATCH("scratch_store_b32 off, v0, off offset:4\n"
                                                       "scratch_store_b32 off, v5, off offset:12\n"
                                                       "-scratch_load_b32 v2, off, off offset:8\n"
                                                       "+scratch_load_b32 v2, off, off offset:4\n"
                                                       "s_waitcnt vmcnt(0)\n" STORE_V2)),
                    "scratch memory that the thread has not written");
}

static void bytes_past_the_arguments_are_junk(void **state) {
    (void)state;
    assert_contains(expect_mistake("run", KERNEL32 "s_load_b256 s[16:23], args, 0\n"
                                                   "s_waitcnt lgkmcnt(0)\n"
                                                   "-v_mov_b32 v2, s20\n"
                                                   "+v_mov_b32 v2, s19\n" STORE_V2),
                    "past the end of the arguments");
}

static void junk_that_is_thrown_away_is_no_finding(void **state) {
    (void)state;
    static const char *const bodies[] = {
        "v_mov_b32 v3, v9\nv_and_b32 v2, 0, v3\n",
        "v_xor_b32 v2, v9, v9\n",
        "v_mov_b16 v9.l, 1\nv_lshlrev_b32 v2, 16, v9\n",
        "v_mov_b16 v9.h, 1\nv_perm_b32 v2, v9, v0, 0x07060100\n",
        "v_mov_b16 v9.l, 1.0\nv_cvt_f32_f16 v2, v9.l\n",
        "v_mov_b32 v8, 1\nv_mad_u64_u32 v[2:3], null, v0, v0, v[8:9]\n",
        "s_mov_b32 vcc_lo, 0\nv_cndmask_b32 v2, v0, v9, vcc_lo\n",
        "v_writelane_b32 v9, s4, 3\nv_readlane_b32 s8, v9, 3\nv_mov_b32 v2, s8\n",
        "s_or_b32 s8, s9, exec_lo\ns_and_b32 exec_lo, exec_lo, s8\nv_mov_b32 v2, 0\n",
    };
    for (size_t i = 0; i < LW_COUNT(bodies); i++)
        expect_marks("run", format_text(KERNEL32 "%s" STORE_V2_CLEANLY, bodies[i]));
}

static void carries_take_junk_upwards_only(void **state) {
    (void)state;
    expect_mistake("run", KERNEL32 "-v_mov_b16 v9.h, 1\n"
                                   "+v_mov_b16 v9.l, 1\n"
                                   "v_add_nc_u32 v3, v9, v0\n"
                                   "-v_lshrrev_b32 v2, 16, v3\n"
                                   "+v_lshlrev_b32 v2, 16, v3\n" STORE_V2);
}

static void follows_matrix_and_indexed_operands(void **state) {
    (void)state;
    expect_mistake("run", KERNEL32
                   ".set i, 2\n"
                   "-.rept 23\n"
                   "+.rept 24\n"
                   "v_mov_b32 v[i], 0\n.set i, i + 1\n.endr\n"
                   "v_wmma_f32_16x16x16_f16 v[2:9], v[10:17], v[18:25], v[2:9]\n" STORE_V2);
    expect_mistake("run", KERNEL32 "-s_mov_b32 m0, 3\n"
                                   "+s_mov_b32 m0, 1\n"
                                   "v_movrels_b32 v2, v0\n" STORE_V2);
}

static void a_structures_padding_is_only_a_warning(void **state) {
    (void)state;
    write_text("pairs.cl", "// run: --threads 64 --arg out=u8[512]\n"
                           "typedef struct { float x; uchar tag; } pair;\n"
                           "kernel void k(global pair *out) {\n"
                           "    local pair tile[64];\n"
                           "    uint i = get_local_id(0);\n"
                           "    if (i < FILLED) { tile[i].x = i; tile[i].tag = i; }\n"
                           "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                           "    out[i] = tile[63 - i];\n"
                           "}\n");
    const char *padded = run_ok("lanewise run pairs.cl -DFILLED=64").err;
    assert_contains(padded, "warning: some of the bytes");
    assert_null(strstr(padded, "non-kernel function"));
    run_ok("clang-22 -O2 -w -nogpulib -target amdgcn-amd-amdhsa -mcpu=gfx1100 -DFILLED=64 "
           "'-Dget_local_id(x)=__builtin_amdgcn_workitem_id_x()' "
           "'-Dbarrier(x)=(__builtin_amdgcn_fence(__ATOMIC_SEQ_CST, \"workgroup\"), "
           "__builtin_amdgcn_s_barrier())' pairs.cl -o linked.hsaco");
    assert_contains(run_ok("lanewise run linked.hsaco --threads 64 --arg u8x512").err,
                    "warning: some of the bytes");
    command_result unfilled = run_command("lanewise run pairs.cl -DFILLED=63");
    assert_int_equal(unfilled.status, 1);
    assert_contains(unfilled.err, "error: this stores a value that was never written");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_register_and_its_first_reader),
        cmocka_unit_test(follows_loops_and_branches),
        cmocka_unit_test(knows_which_lanes_were_written),
        cmocka_unit_test(finds_it_in_addresses_branches_and_masks),
        cmocka_unit_test(follows_shared_memory_byte_by_byte),
        cmocka_unit_test(follows_scratch),
        cmocka_unit_test(bytes_past_the_arguments_are_junk),
        cmocka_unit_test(junk_that_is_thrown_away_is_no_finding),
        cmocka_unit_test(carries_take_junk_upwards_only),
        cmocka_unit_test(follows_matrix_and_indexed_operands),
        cmocka_unit_test(a_structures_padding_is_only_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

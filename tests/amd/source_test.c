/* Operands that need the assembler's expressions and names. */
#include "support/support.h"

static void expressions_give_llvms_bytes(void **state) {
    (void)state;
    write_text("k.s", ".set base, 4\n"
                      ".set glc, 3\n"
                      ".set done, 8\n"
                      "s_load_b32 s0, s[0:1], done\n"
                      "top: v_add_f32 v[base+1], -v[base*2], |v[base|1]| clamp\n"
                      "v_add_f32 v0, |base|, -base\n"
                      "v_add_f32 v0, neg(base + 60), v[010]\n"
                      "v_add_f32_e64 v0, |(base|1)|, - 1.0\n"
                      "v_mov_b32 v0, glc\n"
                      "v_mov_b32 v0, 1 + 0b11 << 2\n"
                      "v_mov_b32 v0, 1 -3\n"
                      "v_mov_b32 v0, 1e3\n"
                      "v_mov_b32 v0, .5\n"
                      "v_mov_b32 v0, 0x1p-2\n"
                      "v_mov_b32 v0, 'a'\n"
                      "v_mov_b32 v0, v1 quad_perm:[base-1,2,1,0] row_mask:base|1\n"
                      "s_load_b128 s[base:base+3], s[0:1], base*4 glc\n"
                      "s_mov_b32 s0, end-top\n"
                      "s_mov_b32 s0, ~base\n"
                      "s_movk_i32 s0, -base\n"
                      "s_waitcnt vmcnt(base-1) lgkmcnt(base)\n"
                      "s_waitcnt (base << 4) | 7\n"
                      "s_getreg_b32 s0, hwreg(base+1, base, 2*base)\n"
                      "ds_load_2addr_b32 v[0:1], v2 offset0:base offset1:base+1\n"
                      "1: s_cbranch_scc0 1b\n"
                      "s_branch 1f\n"
                      "1: s_call_b64 s[0:1], top\n"
                      "end: s_endpgm\n");
    run_ok("llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj k.s -o k.o && "
           "llvm-objcopy-22 -O binary -j .text k.o theirs.bin");
    run_ok("lanewise as --raw --target gfx1100 k.s -o ours.bin && cmp ours.bin theirs.bin");
}

static void an_error_points_at_its_operand(void **state) {
    (void)state;
    write_text("k.s", ".target gfx1100\n"
                      ".kernel k\n"
                      "    .reg limit, v3\n"
                      "    v_cmp_lt_u32 vcc, 3, limit\n"
                      "    v_add_f32 v0, -v[1 +], v1\n"
                      "    global_load_b32 v0, vv1, s[0:1]\n");
    command_result result = run_command("lanewise as k.s -o k.o");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "k.s:4:18: error: expected a scalar register, not `vcc`");
    assert_contains(result.err, "in wave32 the mask is `vcc_lo`");
    assert_contains(result.err, "k.s:5:");
    assert_null(strstr(strstr(result.err, "k.s:5:") + 1, "k.s:5:"));
    assert_contains(result.err, "k.s:6:25: error: expected a vector register, not `vv1`");
    assert_contains(result.err, "did you mean `v1`?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_give_llvms_bytes),
        cmocka_unit_test(an_error_points_at_its_operand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "cli/commands.h"

void write_add_kernel(const char *name, const char *comments) {
    write_text(name, format_text("%s.target gfx1100\n"
                                 ".kernel add, out: u32*, in: u32*, n: u32\n"
                                 "s_load_b128 s[4:7], args, out\n"
                                 "s_load_b32 s8, args, n\n"
                                 "v_lshl_or_b32 v1, group_x, 2, v0\n"
                                 "v_lshlrev_b32 v1, 2, v1\n"
                                 "s_waitcnt lgkmcnt(0)\n"
                                 "global_load_b32 v2, v1, s[6:7]\n"
                                 "s_waitcnt vmcnt(0)\n"
                                 "v_add_nc_u32 v2, s8, v2\n"
                                 "global_store_b32 v1, v2, s[4:5]\n"
                                 "s_endpgm\n",
                                 comments));
}

int write_kernels(void **state) {
    (void)state;
    write_add_kernel("add.s", "");
    write_text("idle.s", ".amdgcn_target \"amdgcn-amd-amdhsa--gfx1100\"\n"
                         ".text\n.globl idle\n.p2align 8\n.type idle,@function\n"
                         "idle: s_endpgm\n"
                         ".rodata\n.p2align 6\n.amdhsa_kernel idle\n"
                         ".amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 2\n"
                         ".amdhsa_wavefront_size32 1\n"
                         ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.end_amdhsa_kernel\n");
    write_text("spin.s", ".target gfx1100\n.kernel spin\nagain: s_branch again\ns_endpgm\n");
    return 0;
}

void assert_prints(const char *arguments, const char *out) {
    command_result result = run_ok("lanewise %s", arguments);
    assert_string_equal(result.out, out);
    assert_string_equal(result.err, "");
}

void assert_refused(const char *arguments, int status, const char *message) {
    command_result result = run_command("lanewise %s", arguments);
    assert_contains(result.err, message);
    if (result.status != status)
        fail_msg("`lanewise %s` ended with %d, not %d", arguments, result.status, status);
}

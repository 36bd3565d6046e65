.target gfx1100
.kernel trim, out: i32*, a: i32*, n: u32
    s_clause 0x1
    s_load_b32 s2, args, n
    s_load_b128 s[4:7], args, out
    v_lshl_or_b32 v0, group_x, 6, v0
    s_waitcnt lgkmcnt(0)
    s_delay_alu instid0(VALU_DEP_1)
    v_cmp_gt_u32_e32 vcc_lo, s2, v0
    s_and_saveexec_b32 s2, vcc_lo
    s_cbranch_execz .LBB0_2
    v_mov_b32_e32 v1, 0
    s_delay_alu instid0(VALU_DEP_1)
    v_lshlrev_b64 v[0:1], 2, v[0:1]
    v_add_co_u32 v2, vcc_lo, s6, v0
    v_add_co_ci_u32_e32 v3, vcc_lo, s7, v1, vcc_lo
    v_add_co_u32 v0, vcc_lo, s4, v0
    v_add_co_ci_u32_e32 v1, vcc_lo, s5, v1, vcc_lo
    global_load_b32 v2, v[2:3], off
    s_waitcnt vmcnt(0)
    v_max_i32_e32 v2, 0, v2
    s_delay_alu instid0(VALU_DEP_1)
    v_min_i32_e32 v2, 0xff, v2
    global_store_b32 v[0:1], v2, off
.LBB0_2:
    s_endpgm

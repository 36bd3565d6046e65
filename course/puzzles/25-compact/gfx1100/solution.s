.target gfx1100
.kernel compact, out: i32*, a: i32*
    s_load_b128 s[4:7], args, out
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_b32 v2, v1, s[6:7]
    s_waitcnt vmcnt(0)
    v_cmpx_lt_i32 0, v2
    v_and_b32 v1, ~31, v0
    v_mbcnt_lo_u32_b32 v1, exec_lo, v1
    v_lshlrev_b32 v1, 2, v1
    global_store_b32 v1, v2, s[4:5]
    s_endpgm

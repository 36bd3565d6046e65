.target gfx1100
.kernel bug_bits, out: u32*, a: u32*
    s_load_b128 s[4:7], args, out
    v_lshlrev_b32 v1, 2, v0
    v_mov_b32 v3, 0
    s_waitcnt lgkmcnt(0)
    global_load_b32 v2, v1, s[6:7]
    s_waitcnt vmcnt(0)
    s_mov_b32 s2, exec_lo
again:
    v_cmpx_ne_u32 0, v2
    v_lshrrev_b32 v2, 1, v2
    v_add_nc_u32 v3, 1, v3
    s_cbranch_execnz again
    s_mov_b32 exec_lo, s2
    global_store_b32 v1, v3, s[4:5]
    s_endpgm

.target gfx1100
.kernel gcd, out: u32*, a: u32*, b: u32*
    s_load_b128 s[4:7], args, out
    s_load_b64 s[8:9], args, b
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_b32 v2, v1, s[6:7]
    global_load_b32 v3, v1, s[8:9]
    s_waitcnt vmcnt(0)
    s_mov_b32 s2, exec_lo
again:
    v_cmpx_ne_u32 v2, v3
    s_cbranch_execz done
    v_max_u32 v4, v2, v3
    v_min_u32 v2, v2, v3
    v_sub_nc_u32 v3, v4, v2
    s_branch again
done:
    s_mov_b32 exec_lo, s2
    global_store_b32 v1, v2, s[4:5]
    s_endpgm

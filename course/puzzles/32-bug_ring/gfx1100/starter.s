.target gfx1100
.kernel bug_ring, out: u32*, a: u32*, count: u32
.shared ring, 128 * 4
    s_load_b128 s[4:7], args, out
    s_load_b32 s8, args, count
    v_lshlrev_b32 v1, 2, v0
    v_add_nc_u32 v2, 1, v0
    s_waitcnt lgkmcnt(0)
    global_load_b32 v3, v1, s[6:7]
    s_sub_u32 s8, s8, 1
    v_and_b32 v2, s8, v2
    v_lshlrev_b32 v2, 2, v2
    s_mov_b32 s2, 2
    s_waitcnt vmcnt(0)
again:
    ds_store_b32 v1, v3 offset:ring
    s_waitcnt lgkmcnt(0)
    s_barrier
    ds_load_b32 v4, v2 offset:ring
    s_waitcnt lgkmcnt(0)
    v_add_nc_u32 v3, v3, v4
    s_sub_u32 s2, s2, 1
    s_cmp_lg_u32 s2, 0
    s_cbranch_scc1 again
    global_store_b32 v1, v3, s[4:5]
    s_endpgm

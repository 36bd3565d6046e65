.target gfx1100
.kernel scan, out: u32*, a: u32*
.shared sums, 128 * 4
    s_load_b128 s[4:7], args, out
    v_lshlrev_b32 v1, 2, v0
    v_lshl_add_u32 v2, group_x, 9, v1
    s_waitcnt lgkmcnt(0)
    global_load_b32 v3, v2, s[6:7]
    s_waitcnt vmcnt(0)
    s_mov_b32 s2, 4                         ; d, in bytes
double:
    ds_store_b32 v1, v3 offset:sums
    s_waitcnt lgkmcnt(0)
    s_barrier
    v_cmpx_le_u32 s2, v1
    v_subrev_nc_u32 v4, s2, v1
    ds_load_b32 v4, v4 offset:sums
    s_waitcnt lgkmcnt(0)
    v_add_nc_u32 v3, v3, v4
    s_mov_b32 exec_lo, -1
    s_barrier
    s_lshl_b32 s2, s2, 1
    s_cmp_lt_u32 s2, 128 * 4
    s_cbranch_scc1 double
    global_store_b32 v2, v3, s[4:5]
    s_endpgm

.target gfx1100
.kernel histogram, bins: u32*, a: u32*, n: u32
.shared counts, 32 * 4
    s_load_b128 s[4:7], args, bins
    s_load_b32 s8, args, n
    v_lshlrev_b32 v1, 2, v0
    v_lshl_add_u32 v2, group_x, 8, v0       ; i
    v_mov_b32 v3, 0
    v_cmpx_gt_u32 32, v0
    ds_store_b32 v1, v3 offset:counts
    s_mov_b32 exec_lo, -1
    s_waitcnt lgkmcnt(0)
    s_barrier

    v_cmpx_gt_u32 s8, v2
    v_lshlrev_b32 v2, 2, v2
    global_load_b32 v2, v2, s[6:7]
    v_mov_b32 v3, 1
    s_waitcnt vmcnt(0)
    v_lshlrev_b32 v2, 2, v2
    ds_add_u32 v2, v3 offset:counts
    s_mov_b32 exec_lo, -1
    s_waitcnt lgkmcnt(0)
    s_barrier

    v_cmpx_gt_u32 32, v0
    ds_load_b32 v3, v1 offset:counts
    s_waitcnt lgkmcnt(0)
    global_atomic_add_u32 v1, v3, s[4:5]
    s_endpgm

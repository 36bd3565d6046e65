.target gfx1100
.kernel pool, out: f32*, a: f32*
.shared tile, (2 + 256) * 4
    s_load_b128 s[4:7], args, out
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_b32 v2, v1, s[6:7]
    s_waitcnt vmcnt(0)
    ds_store_b32 v1, v2 offset:tile + 8
    s_mov_b32 s2, exec_lo
    v_cmpx_gt_u32 2, v0
    v_mov_b32 v3, 0
    ds_store_b32 v1, v3 offset:tile         ; the two zeros
    s_mov_b32 exec_lo, s2
    s_waitcnt lgkmcnt(0)
    s_barrier
    ds_load_b32 v3, v1 offset:tile
    ds_load_b32 v4, v1 offset:tile + 4
    s_waitcnt lgkmcnt(0)
    v_add_f32 v2, v2, v3
    v_add_f32 v2, v2, v4
    global_store_b32 v1, v2, s[4:5]
    s_endpgm

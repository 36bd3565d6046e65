.target gfx1100
.kernel conv, out: f32*, a: f32*, w: f32*, n: u32
.shared tile, 67 * 4
    s_load_b128 s[4:7], args, out
    s_load_b64 s[8:9], args, w
    s_load_b32 s10, args, n
    v_lshlrev_b32 v1, 2, v0                 ; this thread's offset in the tile
    v_lshl_add_u32 v2, group_x, 6, v0       ; i
    v_lshlrev_b32 v3, 2, v2                 ; its offset in a and out
    s_waitcnt lgkmcnt(0)
    s_load_b128 s[16:19], s[8:9], 0
    v_mov_b32 v4, 0
    v_mov_b32 v5, 0
    v_add_nc_u32 v6, 64, v2
    v_cmp_gt_u32 s2, s10, v2                ; the lanes that have an element,
    v_cmp_gt_u32 s3, 3, v0                  ; and those that fill the tile's end
    s_mov_b32 exec_lo, s2
    global_load_b32 v4, v3, s[6:7]
    s_mov_b32 exec_lo, s3
    v_cmpx_gt_u32 s10, v6
    global_load_b32 v5, v3, s[6:7] offset:256
    s_mov_b32 exec_lo, s3
    s_waitcnt vmcnt(0)
    ds_store_b32 v1, v5 offset:tile + 256
    s_mov_b32 exec_lo, -1
    ds_store_b32 v1, v4 offset:tile
    s_waitcnt lgkmcnt(0)
    s_barrier
    s_mov_b32 exec_lo, s2
    ds_load_b32 v5, v1 offset:tile + 4
    ds_load_b32 v6, v1 offset:tile + 8
    ds_load_b32 v7, v1 offset:tile + 12
    v_mul_f32 v4, s16, v4
    s_waitcnt lgkmcnt(0)
    v_fmac_f32 v4, s17, v5
    v_fmac_f32 v4, s18, v6
    v_fmac_f32 v4, s19, v7
    global_store_b32 v3, v4, s[4:5]
    s_endpgm

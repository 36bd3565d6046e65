.target gfx1100
.kernel shared, out: f32*, a: f32*, pick: u32*
.shared tile, 128 * 4
    s_load_b128 s[4:7], args, out
    s_load_b64 s[8:9], args, pick
    v_lshlrev_b32 v1, 2, v0                 ; this thread's offset in the tile,
    v_lshl_add_u32 v2, group_x, 9, v1       ; and in a matrix
    s_waitcnt lgkmcnt(0)
    global_load_b32 v3, v2, s[6:7]
    global_load_b32 v4, v2, s[8:9]
    s_waitcnt vmcnt(0)
    ds_store_b32 v1, v3 offset:tile
    v_lshlrev_b32 v4, 2, v4
    s_waitcnt lgkmcnt(0)
    s_barrier
    ds_load_b32 v3, v4 offset:tile
    s_waitcnt lgkmcnt(0)
    global_store_b32 v2, v3, s[4:5]
    s_endpgm

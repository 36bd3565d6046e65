.target gfx1100
.kernel transpose, out: f32*, a: f32*, n: u32
.shared tile, 32 * 128
    s_load_b128 s[4:7], args, out
    s_load_b32 s8, args, n
    v_and_b32 v1, 0x3ff, v0                 ; x
    v_bfe_u32 v2, v0, 10, 10                ; y
    v_lshlrev_b32 v3, 2, v1                 ; both in bytes
    v_lshlrev_b32 v4, 2, v2
    s_waitcnt lgkmcnt(0)
    v_lshl_add_u32 v5, group_y, 7, v4
    v_lshl_add_u32 v6, group_x, 7, v3
    v_mad_u32_u24 v5, v5, s8, v6
    global_load_b32 v7, v5, s[6:7]
    v_lshl_add_u32 v5, v2, 7, v3
    s_waitcnt vmcnt(0)
    ds_store_b32 v5, v7 offset:tile         ; tile[y, x]
    s_waitcnt lgkmcnt(0)
    s_barrier
    v_lshl_add_u32 v5, v1, 7, v4
    ds_load_b32 v7, v5 offset:tile          ; tile[x, y]
    v_lshl_add_u32 v5, group_x, 7, v4
    v_lshl_add_u32 v6, group_y, 7, v3
    v_mad_u32_u24 v5, v5, s8, v6
    s_waitcnt lgkmcnt(0)
    global_store_b32 v5, v7, s[4:5]
    s_endpgm

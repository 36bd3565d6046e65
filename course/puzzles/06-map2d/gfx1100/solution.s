.target gfx1100
.kernel map2d, out: f32*, a: f32*, rows: u32, columns: u32
    s_load_b128 s[4:7], args, out
    s_load_b64 s[8:9], args, rows           ; rows in s8, columns in s9
    v_and_b32 v1, 0x3ff, v0                 ; x
    v_bfe_u32 v2, v0, 10, 10                ; y
    s_waitcnt lgkmcnt(0)
    v_cmpx_gt_u32 s9, v1
    v_cmpx_gt_u32 s8, v2
    v_mad_u32_u24 v3, v2, s9, v1
    v_lshlrev_b32 v3, 2, v3
    global_load_b32 v4, v3, s[6:7]
    s_waitcnt vmcnt(0)
    v_add_f32 v4, 10.0, v4
    global_store_b32 v3, v4, s[4:5]
    s_endpgm

.target gfx1100
.kernel broadcast, out: f32*, a: f32*, b: f32*, rows: u32, columns: u32
    s_load_b256 s[4:11], args, out          ; out, a, b; rows in s10, columns in s11
    v_and_b32 v1, 0x3ff, v0                 ; x
    v_bfe_u32 v2, v0, 10, 10                ; y
    s_waitcnt lgkmcnt(0)
    v_cmpx_gt_u32 s11, v1
    v_cmpx_gt_u32 s10, v2
    v_lshlrev_b32 v1, 2, v1
    v_lshlrev_b32 v2, 2, v2
    global_load_b32 v3, v2, s[6:7]
    global_load_b32 v4, v1, s[8:9]
    v_mad_u32_u24 v1, v2, s11, v1
    s_waitcnt vmcnt(0)
    v_add_f32 v3, v3, v4
    global_store_b32 v1, v3, s[4:5]
    s_endpgm

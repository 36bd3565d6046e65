.target gfx1100
.kernel picture, image: u32*, cx: i32, cy: i32, radius: i32
    s_load_b128 s[4:7], args, image         ; image in s[4:5], cx in s6, cy in s7
    s_load_b32 s8, args, radius
    v_and_b32 v1, 0x3ff, v0
    v_bfe_u32 v2, v0, 10, 10
    v_lshl_add_u32 v1, group_x, 4, v1       ; x
    v_lshl_add_u32 v2, group_y, 4, v2       ; y
    s_waitcnt lgkmcnt(0)
    v_sub_nc_u32 v4, s6, v1
    v_sub_nc_u32 v5, s7, v2
    v_mul_i32_i24 v4, v4, v4
    v_mad_i32_i24 v4, v5, v5, v4
    s_mul_i32 s8, s8, s8
    v_cmp_le_u32 vcc_lo, s8, v4             ; set in the sky
    v_lshl_add_u32 v3, v2, 2, 0xff800000
    v_cndmask_b32 v3, 0xff00c0ff, v3, vcc_lo
    v_lshl_add_u32 v1, v2, 6, v1
    v_lshlrev_b32 v1, 2, v1
    global_store_b32 v1, v3, s[4:5]
    s_endpgm

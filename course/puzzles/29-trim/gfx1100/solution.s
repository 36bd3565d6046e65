.target gfx1100
.kernel trim, out: i32*, a: i32*, n: u32
    s_load_b32 s2, args, n
    s_load_b128 s[4:7], args, out
    v_lshl_or_b32 v0, group_x, 6, v0
    s_waitcnt lgkmcnt(0)
    v_cmpx_gt_u32 s2, v0
    v_lshlrev_b32 v0, 2, v0
    global_load_b32 v2, v0, s[6:7]
    s_waitcnt vmcnt(0)
    v_med3_i32 v2, v2, 0, 255
    global_store_b32 v0, v2, s[4:5]
    s_endpgm

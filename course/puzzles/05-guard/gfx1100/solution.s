.target gfx1100
.kernel guard, out: f32*, a: f32*, n: u32
    s_load_b128 s[4:7], args, out
    s_load_b32 s8, args, n
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    v_cmpx_gt_u32 s8, v0
    global_load_b32 v2, v1, s[6:7]
    s_waitcnt vmcnt(0)
    v_add_f32 v2, 10.0, v2
    global_store_b32 v1, v2, s[4:5]
    s_endpgm

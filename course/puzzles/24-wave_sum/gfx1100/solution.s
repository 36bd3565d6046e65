.target gfx1100
.kernel wave_sum, out: f32*, a: f32*
    s_load_b128 s[4:7], args, out
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_b32 v2, v1, s[6:7]
    s_waitcnt vmcnt(0)
    v_add_f32 v2, v2, v2 row_xmask:1
    v_add_f32 v2, v2, v2 row_xmask:2
    v_add_f32 v2, v2, v2 row_xmask:4
    v_add_f32 v2, v2, v2 row_xmask:8
    v_permlanex16_b32 v3, v2, 0, 0
    v_add_f32 v2, v2, v3
    global_store_b32 v1, v2, s[4:5]
    s_endpgm

.target gfx1100
.kernel quads, out: f32*, a: f32*
    s_load_b128 s[4:7], args, out
    v_lshlrev_b32 v1, 2, v0
    v_lshlrev_b32 v2, 4, v0
    s_waitcnt lgkmcnt(0)
    global_load_b128 v[4:7], v2, s[6:7]
    s_waitcnt vmcnt(0)
    v_add_f32 v4, v4, v5
    v_add_f32 v6, v6, v7
    v_add_f32 v4, v4, v6
    global_store_b32 v1, v4, s[4:5]
    s_endpgm

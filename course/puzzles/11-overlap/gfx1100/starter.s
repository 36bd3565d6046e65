.target gfx1100
.kernel overlap, out: f32*, a: f32*
    s_load_b128 s[4:7], args, out
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_b32 v2, v1, s[6:7]
    global_load_b32 v3, v1, s[6:7] offset:512
    s_waitcnt vmcnt(0)
    v_add_f32 v2, v2, v3
    global_load_b32 v3, v1, s[6:7] offset:1024
    s_waitcnt vmcnt(0)
    v_add_f32 v2, v2, v3
    global_load_b32 v3, v1, s[6:7] offset:1536
    s_waitcnt vmcnt(0)
    v_add_f32 v2, v2, v3
    global_store_b32 v1, v2, s[4:5]
    s_endpgm

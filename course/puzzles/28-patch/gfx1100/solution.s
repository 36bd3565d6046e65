.target gfx1100
.kernel patch, out: f32*, a: f32*, b: f32*
    s_load_b128 s[4:7], args, out
    s_load_b64 s[8:9], args, b
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_b32 v2, v1, s[6:7]
    global_load_b32 v3, v1, s[8:9]
    s_waitcnt vmcnt(0)
    .long 0x08040702                        ; v_sub_f32 v2, v2, v3
    .long 0x100404f0                        ; v_mul_f32 v2, 0.5, v2
    global_store_b32 v1, v2, s[4:5]
    s_endpgm

.target gfx1100
.kernel scale, out: f32*, a: f32*, factor: f32, shift: f32
    s_load_b128 s[4:7], args, out
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_b32 v2, v1, s[6:7]
    s_waitcnt vmcnt(0)
    ; Your code, here and above.
    global_store_b32 v1, v2, s[4:5]
    s_endpgm

.target gfx1100
.kernel pool, out: f32*, a: f32*
.shared tile, (2 + 256) * 4
    s_load_b128 s[4:7], args, out
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_b32 v2, v1, s[6:7]
    s_waitcnt vmcnt(0)
    ; Your code.
    global_store_b32 v1, v2, s[4:5]
    s_endpgm

.target gfx1100
.kernel quads, out: f32*, a: f32*
    s_load_b128 s[4:7], args, out
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    ; Your code.
    s_endpgm

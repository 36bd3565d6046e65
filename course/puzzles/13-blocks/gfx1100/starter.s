.target gfx1100
.kernel blocks, out: f32*, a: f32*, n: u32
    s_load_b128 s[4:7], args, out
    s_load_b32 s8, args, n
    s_waitcnt lgkmcnt(0)
    ; Your code.
    s_endpgm

.target gfx1100
.kernel table, out: u32*, width: u32
    s_load_b64 s[4:5], args, out
    s_load_b32 s6, args, width
    s_waitcnt lgkmcnt(0)
    ; Your code.
    s_endpgm

.target gfx1100
.kernel blocks2d, out: f32*, a: f32*, rows: u32, columns: u32
    s_load_b128 s[4:7], args, out
    s_load_b64 s[8:9], args, rows           ; rows in s8, columns in s9
    s_waitcnt lgkmcnt(0)
    ; Your code.
    s_endpgm

.target gfx1100
.kernel broadcast, out: f32*, a: f32*, b: f32*, rows: u32, columns: u32
    s_load_b256 s[4:11], args, out          ; out, a, b; rows in s10, columns in s11
    v_and_b32 v1, 0x3ff, v0                 ; x
    v_bfe_u32 v2, v0, 10, 10                ; y
    s_waitcnt lgkmcnt(0)
    ; Your code.
    s_endpgm

.target gfx1100
.kernel dot, out: f32*, a: f32*, b: f32*, n: u32
.shared sums, 128 * 4
    s_load_b128 s[4:7], args, out
    s_load_b64 s[8:9], args, b
    s_load_b32 s10, args, n
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    ; Your code.
    s_endpgm

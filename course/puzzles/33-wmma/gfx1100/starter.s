.target gfx1100
.kernel wmma, c: f32*, a: f16*, bt: f16*, depth: u32
    s_load_b128 s[4:7], args, c             ; c in s[4:5], a in s[6:7]
    s_load_b64 s[8:9], args, bt
    s_load_b32 s10, args, depth
    v_and_b32 v1, 15, v0                    ; the lane, modulo 16
    v_lshrrev_b32 v2, 5, v0                 ; the wave
    s_waitcnt lgkmcnt(0)
    ; Your code.
    s_endpgm

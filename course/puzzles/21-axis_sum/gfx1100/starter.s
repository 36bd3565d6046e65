.target gfx1100
.kernel axis_sum, out: f32*, a: f32*, columns: u32
.shared sums, 64 * 4
    s_load_b128 s[4:7], args, out
    s_load_b32 s8, args, columns
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    ; Your code.
    s_endpgm

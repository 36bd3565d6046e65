.target gfx1100
.kernel histogram, bins: u32*, a: u32*, n: u32
.shared counts, 32 * 4
    s_load_b128 s[4:7], args, bins
    s_load_b32 s8, args, n
    v_lshlrev_b32 v1, 2, v0
    v_lshl_add_u32 v2, group_x, 8, v0       ; i
    s_waitcnt lgkmcnt(0)
    ; Your code.
    s_endpgm

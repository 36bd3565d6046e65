.target gfx1100
.kernel conv, out: f32*, a: f32*, w: f32*, n: u32
.shared tile, 67 * 4
    s_load_b128 s[4:7], args, out
    s_load_b64 s[8:9], args, w
    s_load_b32 s10, args, n
    v_lshlrev_b32 v1, 2, v0                 ; this thread's offset in the tile
    v_lshl_add_u32 v2, group_x, 6, v0       ; i
    v_lshlrev_b32 v3, 2, v2                 ; its offset in a and out
    s_waitcnt lgkmcnt(0)
    ; Your code.
    s_endpgm

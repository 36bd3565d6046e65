.target gfx1100
.kernel scan, out: u32*, a: u32*
.shared sums, 128 * 4
    s_load_b128 s[4:7], args, out
    v_lshlrev_b32 v1, 2, v0
    v_lshl_add_u32 v2, group_x, 9, v1
    s_waitcnt lgkmcnt(0)
    global_load_b32 v3, v2, s[6:7]
    s_waitcnt vmcnt(0)
    ; Your code.
    global_store_b32 v2, v3, s[4:5]
    s_endpgm

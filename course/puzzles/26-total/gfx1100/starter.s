.target gfx1100
.kernel total, out: u32*, a: u32*, n: u32
    s_load_b128 s[4:7], args, out
    s_load_b32 s8, args, n
    v_lshl_add_u32 v1, group_x, 6, v0
    s_waitcnt lgkmcnt(0)
    v_cmpx_gt_u32 s8, v1
    v_lshlrev_b32 v1, 2, v1
    global_load_b32 v2, v1, s[6:7]
    s_waitcnt vmcnt(0)
    ; Your code.
    s_endpgm

.target gfx1100
.kernel masks, low: i32*, high: i32*, size: i32*, a: i32*
    s_load_b256 s[4:11], args, low          ; low, high, size, a
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_b32 v2, v1, s[10:11]
    s_waitcnt vmcnt(0)
    v_cmp_gt_i32 vcc_lo, 0, v2
    s_and_saveexec_b32 s2, vcc_lo           ; if
    global_store_b32 v1, v2, s[4:5]
    v_sub_nc_u32 v2, 0, v2
    s_xor_b32 exec_lo, exec_lo, s2          ; else
    global_store_b32 v1, v2, s[6:7]
    s_mov_b32 exec_lo, s2                   ; afterwards
    global_store_b32 v1, v2, s[8:9]
    s_endpgm

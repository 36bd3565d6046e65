.target gfx1100
.kernel masks, low: i32*, high: i32*, size: i32*, a: i32*
    s_load_b256 s[4:11], args, low          ; low, high, size, a
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_load_b32 v2, v1, s[10:11]
    s_waitcnt vmcnt(0)
    ; Your code.
    s_endpgm

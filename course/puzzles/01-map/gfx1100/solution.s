.target gfx1100
.kernel map, out: f32*, a: f32*
    s_load_b128 s[4:7], args, out           ; out in s[4:5], a in s[6:7]
    v_lshlrev_b32 v1, 2, v0                 ; v0 is the thread's index; v1 is 4 times that
    s_waitcnt lgkmcnt(0)
    global_load_b32 v2, v1, s[6:7]          ; v2 = a[i]
    s_waitcnt vmcnt(0)
    v_add_f32 v2, 10.0, v2
    global_store_b32 v1, v2, s[4:5]         ; out[i] = v2
    s_endpgm

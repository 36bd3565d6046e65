.target gfx1100
.kernel bug_flip, out: u32*, a: u32*, rows: u32, columns: u32
    s_load_b128 s[4:7], args, out
    s_load_b64 s[8:9], args, rows
    v_and_b32 v1, 0x3ff, v0
    v_bfe_u32 v2, v0, 10, 10
    s_waitcnt lgkmcnt(0)
    s_sub_u32 s10, s8, 1
    v_sub_nc_u32 v3, s10, v2
    v_mad_u32_u24 v3, v3, s9, v1
    v_lshlrev_b32 v3, 2, v3
    global_load_b32 v4, v3, s[6:7]
    v_mad_u32_u24 v3, v2, s9, v1
    v_lshlrev_b32 v3, 2, v3
    s_waitcnt vmcnt(0)
    global_store_b32 v3, v4, s[4:5]
    s_endpgm

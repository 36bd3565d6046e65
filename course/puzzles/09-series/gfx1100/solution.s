.target gfx1100
.kernel series, out: f32*, a: f32*, rows: u32, columns: u32
    s_load_b128 s[4:7], args, out
    s_load_b64 s[8:9], args, rows           ; rows in s8, columns in s9
    v_lshlrev_b32 v1, 2, v0
    v_mov_b32 v2, 0
    v_mov_b32 v3, v1
    s_waitcnt lgkmcnt(0)
next_row:
    global_load_b32 v4, v3, s[6:7]
    v_lshl_add_u32 v3, s9, 2, v3
    s_sub_u32 s8, s8, 1
    s_cmp_lg_u32 s8, 0
    s_waitcnt vmcnt(0)
    v_add_f32 v2, v2, v4
    s_cbranch_scc1 next_row
    global_store_b32 v1, v2, s[4:5]
    s_endpgm

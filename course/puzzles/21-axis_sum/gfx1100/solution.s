.target gfx1100
.kernel axis_sum, out: f32*, a: f32*, columns: u32
.shared sums, 64 * 4
    s_load_b128 s[4:7], args, out
    s_load_b32 s8, args, columns
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    s_mul_i32 s9, group_x, s8               ; the row's first element
    v_mov_b32 v2, 0
    v_mov_b32 v3, v0                        ; the column
gather:
    v_cmpx_gt_u32 s8, v3
    s_cbranch_execz gathered
    v_add_lshl_u32 v4, s9, v3, 2
    global_load_b32 v4, v4, s[6:7]
    v_add_nc_u32 v3, 64, v3
    s_waitcnt vmcnt(0)
    v_add_f32 v2, v2, v4
    s_branch gather
gathered:
    s_mov_b32 exec_lo, -1
    s_mov_b32 s2, 32
halve:
    ds_store_b32 v1, v2 offset:sums
    s_waitcnt lgkmcnt(0)
    s_barrier
    v_cmpx_gt_u32 s2, v0
    v_lshl_add_u32 v3, s2, 2, v1
    ds_load_b32 v3, v3 offset:sums
    s_waitcnt lgkmcnt(0)
    v_add_f32 v2, v2, v3
    s_lshr_b32 s2, s2, 1
    s_cbranch_scc1 halve
    v_lshlrev_b32 v1, 2, group_x
    global_store_b32 v1, v2, s[4:5]
    s_endpgm

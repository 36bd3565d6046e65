.target gfx1100
.kernel matmul, c: f32*, a: f32*, b: f32*, n: u32
.shared a_tile, 16 * 64
.shared b_tile, 16 * 64
.reg x, v1
.reg y, v2
.reg row, v3
.reg column, v4
.reg sum, v5
.reg size, s10
    s_load_b128 s[4:7], args, c             ; c in s[4:5], a in s[6:7]
    s_load_b64 s[8:9], args, b
    s_load_b32 size, args, n
    v_and_b32 x, 0x3ff, v0
    v_bfe_u32 y, v0, 10, 10
    v_lshl_add_u32 column, group_x, 4, x
    v_lshl_add_u32 row, group_y, 4, y
    v_mov_b32 sum, 0
    s_waitcnt lgkmcnt(0)
    ; Your code.
    v_cmpx_gt_u32 size, row
    v_cmpx_gt_u32 size, column
    v_mad_u32_u24 v9, row, size, column
    v_lshlrev_b32 v9, 2, v9
    global_store_b32 v9, sum, s[4:5]
    s_endpgm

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
.reg k, s11
.reg tile_row, v6                           ; byte offsets in a tile
.reg tile_column, v7
.reg tile_slot, v8
    s_load_b128 s[4:7], args, c             ; c in s[4:5], a in s[6:7]
    s_load_b64 s[8:9], args, b
    s_load_b32 size, args, n
    v_and_b32 x, 0x3ff, v0
    v_bfe_u32 y, v0, 10, 10
    v_lshl_add_u32 column, group_x, 4, x
    v_lshl_add_u32 row, group_y, 4, y
    v_mov_b32 sum, 0
    s_waitcnt lgkmcnt(0)
    v_lshlrev_b32 tile_row, 6, y
    v_lshlrev_b32 tile_column, 2, x
    v_add_nc_u32 tile_slot, tile_row, tile_column
    s_mov_b32 k, 0

; result = matrix[down, across], or 0 outside it
.macro fetch result, matrix, down, across
    v_mov_b32 \result, 0
    v_max_u32 v12, \down, \across
    v_cmpx_gt_u32 size, v12
    v_mad_u32_u24 v12, \down, size, \across
    v_lshlrev_b32 v12, 2, v12
    global_load_b32 \result, v12, \matrix
    s_mov_b32 exec_lo, -1
.endm

next_tile:
    v_add_nc_u32 v9, k, x
    fetch v10, s[6:7], row, v9
    v_add_nc_u32 v9, k, y
    fetch v11, s[8:9], v9, column
    s_waitcnt vmcnt(0)
    ds_store_b32 tile_slot, v10 offset:a_tile
    ds_store_b32 tile_slot, v11 offset:b_tile
    s_waitcnt lgkmcnt(0)
    s_barrier
.set step, 0
.rept 16
    ds_load_b32 v10, tile_row offset:a_tile + step * 4
    ds_load_b32 v11, tile_column offset:b_tile + step * 64
    s_waitcnt lgkmcnt(0)
    v_fmac_f32 sum, v10, v11
.set step, step + 1
.endr
    s_barrier
    s_add_u32 k, k, 16
    s_cmp_lt_u32 k, size
    s_cbranch_scc1 next_tile

    v_cmpx_gt_u32 size, row
    v_cmpx_gt_u32 size, column
    v_mad_u32_u24 v9, row, size, column
    v_lshlrev_b32 v9, 2, v9
    global_store_b32 v9, sum, s[4:5]
    s_endpgm

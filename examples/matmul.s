; c = a * b for n x n matrices, where n is a multiple of 16.
;
; Each group makes one 16 x 16 tile of c. It copies a tile of a and a tile of b into shared memory,
; so that every value fetched from global memory is used 16 times.
;
; Each row of b is 0, 1, 2, 3, 0, 1, ... and each row of a sums to 96.
; run: --groups 4,4 --threads 16,16 --arg c=f32[64,64] --arg a=f32[64,64]:1,2 --arg b=f32[64,64]:0,1,2,3 --arg n=u32:64
; expect: c=f32[64,64]:0,96,192,288
.target gfx1100
.set TILE, 16
.set ROW_BYTES, TILE * 4

.kernel matmul, c: f32*, a: f32*, b: f32*, n: u32
.shared a_tile, TILE * ROW_BYTES
.shared b_tile, TILE * ROW_BYTES
.reg x, v1                              ; this thread's column in the tile,
.reg y, v2                              ; and its row
.reg a_offset, v3
.reg b_offset, v4
.reg c_offset, v5
.reg tile_row, v6                       ; byte offsets within a tile
.reg tile_column, v7
.reg tile_slot, v8
.reg sum, v9
.reg left, s10                          ; columns of a that remain
.reg pitch, s11                         ; bytes in a row of a matrix
    s_load_b128 s[4:7], args, c         ; c in s[4:5], a in s[6:7]
    s_load_b64 s[8:9], args, b
    s_load_b32 left, args, n

    ; v0 packs the thread's x, y and z into ten bits each.
    v_and_b32 x, 0x3ff, v0
    v_bfe_u32 y, v0, 10, 10
    v_mul_u32_u24 tile_row, ROW_BYTES, y
    v_lshlrev_b32 tile_column, 2, x
    v_add_nc_u32 tile_slot, tile_row, tile_column
    v_mad_u32_u24 v10, group_y, TILE, y                 ; the row of c
    v_mad_u32_u24 v11, group_x, ROW_BYTES, tile_column  ; its column, in bytes
    v_mov_b32 sum, 0

    s_waitcnt lgkmcnt(0)
    s_lshl_b32 pitch, left, 2
    v_mad_u32_u24 a_offset, v10, pitch, tile_column
    v_mad_u32_u24 b_offset, y, pitch, v11
    v_mad_u32_u24 c_offset, v10, pitch, v11

.Lnext_tile:
    global_load_b32 v10, a_offset, s[6:7]
    global_load_b32 v11, b_offset, s[8:9]
    s_waitcnt vmcnt(0)
    ds_store_b32 tile_slot, v10 offset:a_tile
    ds_store_b32 tile_slot, v11 offset:b_tile
    s_waitcnt lgkmcnt(0)
    s_barrier                           ; both tiles are whole

    ; The assembler unrolls this row-by-column product.
.set k, 0
.rept TILE
    ds_load_b32 v10, tile_row offset:a_tile + k * 4
    ds_load_b32 v11, tile_column offset:b_tile + k * ROW_BYTES
    s_waitcnt lgkmcnt(0)
    v_fmac_f32 sum, v10, v11
.set k, k + 1
.endr
    s_barrier                           ; no wave refills a tile that another still reads

    v_add_nc_u32 a_offset, ROW_BYTES, a_offset          ; one tile to the right
    v_mad_u32_u24 b_offset, pitch, TILE, b_offset       ; one tile down
    s_sub_i32 left, left, TILE
    s_cmp_gt_i32 left, 0
    s_cbranch_scc1 .Lnext_tile

    global_store_b32 c_offset, sum, s[4:5]
    s_endpgm

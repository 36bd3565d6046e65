; c = a * b on Apple's G13, for n x n matrices, where n is a multiple of 16. It is ../matmul.s again:
; each group makes one 16 x 16 tile of c from tiles that it copies into threadgroup memory.
; run: --groups 4,4 --threads 16,16 --arg c=f32[64,64] --arg a=f32[64,64]:1,2 --arg b=f32[64,64]:0,1,2,3 --arg n=u32:64
; expect: c=f32[64,64]:0,96,192,288
.target g13
.set TILE, 16

.kernel matmul, c: f32*, a: f32*, b: f32*, n: u32
.shared a_tile, TILE * TILE * 4
.shared b_tile, TILE * TILE * 4
.reg tx, r1l                            ; this thread's column in the tile,
.reg ty, r1h                            ; and its row
.reg column, r2                         ; the same in c
.reg row, r3
.reg a_index, r4
.reg b_index, r5
.reg tile_row, r6l                      ; byte offsets within a tile
.reg tile_column, r6h
.reg tile_slot, r7l
.reg sum, r8
.reg done, r9                           ; columns of a so far
    get_sr tx, thread_position_in_threadgroup.x
    get_sr ty, thread_position_in_threadgroup.y
    get_sr column, thread_position_in_grid.x
    get_sr row, thread_position_in_grid.y
    imadd a_index, row, n, tx
    imadd b_index, ty, n, column
    imadd tile_row, ty, TILE * 4, 0
    iadd tile_column, 0, tx, lsl 2
    iadd tile_slot, tile_row, tile_column
    mov_imm sum, 0
    mov_imm done, 0
    mov_imm r0l, 0

    push_exec r0l, 1
.Lnext_tile:
    device_load 0, i32, x, r10, a, a_index, unsigned
    device_load 0, i32, x, r11, b, b_index, unsigned
    wait 0
    threadgroup_store i32, x, r10, tile_slot, a_tile / 4    ; the last operand counts elements
    threadgroup_store i32, x, r11, tile_slot, b_tile / 4
    threadgroup_barrier                 ; both tiles are whole
.set k, 0
.rept TILE
    threadgroup_load i32, x, r10, tile_row, a_tile / 4 + k
    threadgroup_load i32, x, r11, tile_column, b_tile / 4 + k * TILE
    fmadd32 sum, r10, r11, sum
.set k, k + 1
.endr
    threadgroup_barrier                 ; no wave refills a tile that another still reads
    iadd a_index, a_index, TILE         ; one tile to the right
    imadd b_index, n, TILE, b_index     ; one tile down
    iadd done, done, TILE
    while_icmp r0l, ult, done, n, 1
    jmp_exec_any .Lnext_tile
    pop_exec r0l, 1

    imadd r10, row, n, column
    device_store 0, i32, x, sum, c, r10, unsigned
    stop

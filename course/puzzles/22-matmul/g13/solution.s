.target g13
.kernel matmul, c: f32*, a: f32*, b: f32*, n: u32
.shared a_tile, 16 * 16 * 4
.shared b_tile, 16 * 16 * 4
    get_sr r1, thread_position_in_grid.x
    get_sr r2, thread_position_in_grid.y
    get_sr r3, thread_position_in_threadgroup.x
    get_sr r4, thread_position_in_threadgroup.y
    mov_imm r0l, 0
    mov_imm r8, 0                     ; the sum
    imadd r5l, r4, 64, 0              ; the row, the column and the slot in a tile, in bytes
    iadd r5h, 0, r3, lsl 2
    iadd r6l, r5l, r5h
    mov_imm r7, 0
    push_exec r0l, 1
again:
    mov_imm r10, 0
    mov_imm r11, 0
    iadd r9, r7, r3
    if_icmp r0l, ult, r9, n, 1
    if_icmp r0l, ult, r2, n, 1
    imadd r9, r2, n, r9
    device_load 0, i32, x, r10, a, r9, unsigned
    pop_exec r0l, 2
    iadd r9, r7, r4
    if_icmp r0l, ult, r9, n, 1
    if_icmp r0l, ult, r1, n, 1
    imadd r9, r9, n, r1
    device_load 0, i32, x, r11, b, r9, unsigned
    pop_exec r0l, 2
    wait 0
    threadgroup_store i32, x, r10, r6l, a_tile / 4
    threadgroup_store i32, x, r11, r6l, b_tile / 4
    threadgroup_barrier
.set k, 0
.rept 16
    threadgroup_load i32, x, r10, r5l, a_tile / 4 + k
    threadgroup_load i32, x, r11, r5h, b_tile / 4 + k * 16
    fmadd32 r8, r10, r11, r8
.set k, k + 1
.endr
    threadgroup_barrier
    iadd r7, r7, 16
    while_icmp r0l, ult, r7, n, 1
    jmp_exec_any again
    pop_exec r0l, 1
    if_icmp r0l, ult, r1, n, 1
    if_icmp r0l, ult, r2, n, 1
    imadd r9, r2, n, r1
    device_store 0, i32, x, r8, c, r9, unsigned
    pop_exec r0l, 2
    stop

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
    ; Your code.
    if_icmp r0l, ult, r1, n, 1
    if_icmp r0l, ult, r2, n, 1
    imadd r9, r2, n, r1
    device_store 0, i32, x, r8, c, r9, unsigned
    pop_exec r0l, 2
    stop

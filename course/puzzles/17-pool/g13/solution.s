.target g13
.kernel pool, out: f32*, a: f32*
.shared tile, 256 * 4
    get_sr r1, thread_position_in_grid.x
    mov_imm r0l, 0
    device_load 0, i32, x, r2, a, r1, unsigned
    wait 0
    threadgroup_store i32, x, r2, 0, r1l
    threadgroup_barrier
    iadd r5l, 0, r1, lsl 2
    if_icmp r0l, ugt, r1, 0, 1
    threadgroup_load i32, x, r3, r5l, -1
    fadd32 r2, r2, r3
    if_icmp r0l, ugt, r1, 1, 1
    threadgroup_load i32, x, r3, r5l, -2
    fadd32 r2, r2, r3
    pop_exec r0l, 2
    device_store 0, i32, x, r2, out, r1, unsigned
    stop

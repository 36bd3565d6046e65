.target g13
.kernel conv, out: f32*, a: f32*, w: f32*, n: u32
.shared tile, (64 + 3) * 4
    get_sr r1, thread_position_in_grid.x
    get_sr r2, thread_position_in_threadgroup.x
    mov_imm r0l, 0
    iadd r2l, 0, r2, lsl 2            ; in bytes
    device_load 0, i32, xyzw, r8_r9_r10_r11, w, 0, unsigned
    mov_imm r3, 0
    mov_imm r4, 0
    if_icmp r0l, ult, r1, n, 1
    device_load 0, i32, x, r3, a, r1, unsigned
    pop_exec r0l, 1
    if_icmp r0l, ult, r2l, 3 * 4, 1
    iadd r5, r1, 64
    if_icmp r0l, ult, r5, n, 1
    device_load 0, i32, x, r4, a, r5, unsigned
    pop_exec r0l, 1
    wait 0
    threadgroup_store i32, x, r4, r2l, 64
    pop_exec r0l, 1
    threadgroup_store i32, x, r3, r2l, 0
    threadgroup_barrier
    if_icmp r0l, ult, r1, n, 1
    threadgroup_load i32, xyzw, r4_r5_r6_r7, r2l, 0
    fmul32 r3, r4, r8
    fmadd32 r3, r5, r9, r3
    fmadd32 r3, r6, r10, r3
    fmadd32 r3, r7, r11, r3
    device_store 0, i32, x, r3, out, r1, unsigned
    pop_exec r0l, 1
    stop

.target g13
.kernel axis_sum, out: f32*, a: f32*, columns: u32
.shared sums, 2 * 4
    get_sr r1, threadgroup_position_in_grid.x
    get_sr r2, thread_position_in_threadgroup.x
    mov_imm r0l, 0
    mov_imm r3, 0
    mov r5, r2
    if_icmp r0l, ult, r5, columns, 1
again:
    imadd r6, r1, columns, r5
    device_load 0, i32, x, r6, a, r6, unsigned
    wait 0
    fadd32 r3, r3, r6
    iadd r5, r5, 64
    while_icmp r0l, ult, r5, columns, 1
    jmp_exec_any again
    pop_exec r0l, 1
    simd_fadd r3, r3
    get_sr r4l, simdgroup_index_in_threadgroup
    threadgroup_store i32, x, r3, 0, r4l
    threadgroup_barrier
    if_icmp r0l, ueq, r2, 0, 1
    threadgroup_load i32, xy, r4_r5, 0, 0
    fadd32 r4, r4, r5
    device_store 0, i32, x, r4, out, r1, unsigned
    pop_exec r0l, 1
    stop

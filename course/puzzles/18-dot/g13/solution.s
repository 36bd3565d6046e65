.target g13
.kernel dot, out: f32*, a: f32*, b: f32*, n: u32
.shared sums, 4 * 4
    get_sr r2, thread_position_in_threadgroup.x
    mov_imm r0l, 0
    mov_imm r3, 0
    if_icmp r0l, ult, r2, n, 1
    device_load 0, i32, x, r3, a, r2, unsigned
    device_load 0, i32, x, r4, b, r2, unsigned
    wait 0
    fmul32 r3, r3, r4
    pop_exec r0l, 1
    simd_fadd r3, r3
    get_sr r4l, simdgroup_index_in_threadgroup
    threadgroup_store i32, x, r3, 0, r4l
    threadgroup_barrier
    if_icmp r0l, ueq, r2, 0, 1
    threadgroup_load i32, xyzw, r4_r5_r6_r7, 0, 0
    fadd32 r4, r4, r5
    fadd32 r6, r6, r7
    fadd32 r4, r4, r6
    device_store 0, i32, x, r4, out, 0, unsigned
    pop_exec r0l, 1
    stop

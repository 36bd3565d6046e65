.target g13
.kernel scan, out: u32*, a: u32*
.shared sums, 4 * 4
    get_sr r1, thread_position_in_grid.x
    mov_imm r0l, 0
    device_load 0, i32, x, r3, a, r1, unsigned
    wait 0
    simd_iadd r4, r3
    simd_prefix_iadd r5, r3
    iadd r3, r3, r5
    get_sr r2l, simdgroup_index_in_threadgroup
    threadgroup_store i32, x, r4, 0, r2l
    threadgroup_barrier
    threadgroup_load i32, xyz, r4_r5_r6, 0, 0
    icmpsel ugt, r4, r2l, 0, r4, 0
    icmpsel ugt, r5, r2l, 1, r5, 0
    icmpsel ugt, r6, r2l, 2, r6, 0
    iadd r3, r3, r4
    iadd r5, r5, r6
    iadd r3, r3, r5
    device_store 0, i32, x, r3, out, r1, unsigned
    stop

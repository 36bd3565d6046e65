.target g13
.kernel axis_sum, out: f32*, a: f32*, columns: u32
.shared sums, 2 * 4
    get_sr r1, threadgroup_position_in_grid.x
    get_sr r2, thread_position_in_threadgroup.x
    mov_imm r0l, 0
    ; Your code.
    stop

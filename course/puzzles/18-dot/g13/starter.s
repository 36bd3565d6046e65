.target g13
.kernel dot, out: f32*, a: f32*, b: f32*, n: u32
.shared sums, 4 * 4
    get_sr r2, thread_position_in_threadgroup.x
    mov_imm r0l, 0
    ; Your code.
    stop

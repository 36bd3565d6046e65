.target g13
.kernel guard, out: f32*, a: f32*, n: u32
    get_sr r1, thread_position_in_grid.x
    mov_imm r0l, 0
    ; Your code.
    stop

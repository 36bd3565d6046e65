.target g13
.kernel map2d, out: f32*, a: f32*, rows: u32, columns: u32
    get_sr r1, thread_position_in_grid.x
    get_sr r2, thread_position_in_grid.y
    mov_imm r0l, 0
    ; Your code.
    stop

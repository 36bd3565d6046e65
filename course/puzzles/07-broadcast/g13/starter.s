.target g13
.kernel broadcast, out: f32*, a: f32*, b: f32*, rows: u32, columns: u32
    get_sr r1, thread_position_in_grid.x
    get_sr r2, thread_position_in_grid.y
    mov_imm r0l, 0
    ; Your code.
    stop

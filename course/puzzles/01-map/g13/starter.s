.target g13
.kernel map, out: f32*, a: f32*
    get_sr r1, thread_position_in_grid.x
    device_load 0, i32, x, r2, a, r1, unsigned
    ; Your code.
    stop

.target g13
.kernel map, out: f32*, a: f32*
    get_sr r1, thread_position_in_grid.x
    device_load 0, i32, x, r2, a, r1, unsigned
    wait 0
    fadd32 r2, r2, 10.0
    device_store 0, i32, x, r2, out, r1, unsigned
    stop

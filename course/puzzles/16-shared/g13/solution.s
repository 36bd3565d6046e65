.target g13
.kernel shared, out: f32*, a: f32*, pick: u32*
.shared tile, 128 * 4
    get_sr r1, thread_position_in_grid.x
    get_sr r2, thread_position_in_threadgroup.x
    device_load 0, i32, x, r3, a, r1, unsigned
    device_load 0, i32, x, r4, pick, r1, unsigned
    wait 0
    threadgroup_store i32, x, r3, 0, r2l
    threadgroup_barrier
    threadgroup_load i32, x, r3, 0, r4l
    device_store 0, i32, x, r3, out, r1, unsigned
    stop

.target g13
.kernel blocks, out: f32*, a: f32*, n: u32
    mov_imm r0l, 0
    get_sr r1, thread_position_in_grid.x
    if_icmp r0l, ult, r1, n, 1
    device_load 0, i32, x, r2, a, r1, unsigned
    wait 0
    fadd32 r2, r2, 10.0
    device_store 0, i32, x, r2, out, r1, unsigned
    pop_exec r0l, 1
    stop

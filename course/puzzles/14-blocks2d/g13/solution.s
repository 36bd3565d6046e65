.target g13
.kernel blocks2d, out: f32*, a: f32*, rows: u32, columns: u32
    mov_imm r0l, 0
    get_sr r1, thread_position_in_grid.x
    get_sr r2, thread_position_in_grid.y
    if_icmp r0l, ult, r1, columns, 1
    if_icmp r0l, ult, r2, rows, 1
    imadd r3, r2, columns, r1
    device_load 0, i32, x, r4, a, r3, unsigned
    wait 0
    fadd32 r4, r4, 10.0
    device_store 0, i32, x, r4, out, r3, unsigned
    pop_exec r0l, 2
    stop

.target g13
.kernel broadcast, out: f32*, a: f32*, b: f32*, rows: u32, columns: u32
    get_sr r1, thread_position_in_grid.x
    get_sr r2, thread_position_in_grid.y
    mov_imm r0l, 0
    if_icmp r0l, ult, r1, columns, 1
    if_icmp r0l, ult, r2, rows, 1
    imadd r3, r2, columns, r1
    device_load 0, i32, x, r4, a, r2, unsigned
    device_load 0, i32, x, r5, b, r1, unsigned
    wait 0
    fadd32 r4, r4, r5
    device_store 0, i32, x, r4, out, r3, unsigned
    pop_exec r0l, 2
    stop

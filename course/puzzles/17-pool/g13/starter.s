.target g13
.kernel pool, out: f32*, a: f32*
.shared tile, 256 * 4
    get_sr r1, thread_position_in_grid.x
    mov_imm r0l, 0
    device_load 0, i32, x, r2, a, r1, unsigned
    wait 0
    ; Your code.
    device_store 0, i32, x, r2, out, r1, unsigned
    stop

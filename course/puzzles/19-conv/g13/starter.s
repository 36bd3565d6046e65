.target g13
.kernel conv, out: f32*, a: f32*, w: f32*, n: u32
.shared tile, (64 + 3) * 4
    get_sr r1, thread_position_in_grid.x
    get_sr r2, thread_position_in_threadgroup.x
    mov_imm r0l, 0
    iadd r2l, 0, r2, lsl 2            ; in bytes
    ; Your code.
    stop

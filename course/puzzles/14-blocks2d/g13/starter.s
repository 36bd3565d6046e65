.target g13
.kernel blocks2d, out: f32*, a: f32*, rows: u32, columns: u32
    mov_imm r0l, 0
    ; Your code.
    stop

.target g13
.kernel blocks, out: f32*, a: f32*, n: u32
    mov_imm r0l, 0
    ; Your code.
    stop

.target g13
.kernel zip, out: f32*, a: f32*, b: f32*
    get_sr r1, thread_position_in_grid.x
    ; Your code.
    stop

i = 0
.rept 3
    j = 0
    .rep 2
        v_mov_b32 v[i * 2 + j], i
        j = j + 1
    .endr
    i = i + 1
.endr
.rept 0
    never
.endr
.rept 5
.endr
.irp reg, s0, s[1], vcc_lo
    s_mov_b32 \reg, 0
.endr
.data
.rept 3
    .byte \+
.endr
.irp x, 1 2,3 + 4
    .irpc y, 567
        .byte \x\()\y & 255
    .endr
.endr
.irp x, a,,b
    .ascii "<\x>"
.endr
.irp x,
    .ascii "(\x)"
.endr
.irpc c, "a b"
    .ascii "[\c]"
.endr
.macro table n
    .rept \n
        .byte \n
        .if \n == 3
            .exitm
        .endif
    .endr
    .byte 99
.endm
    table 2
    table 3
.end
this is never read

.data
one = 1
start: .byte 0
.irp test, if, ifne, ifeq, iflt, ifle, ifgt, ifge
    .irp value, -1, 0, 1
        .\test \value
            .byte 1
        .else
            .byte 2
        .endif
    .endr
.endr
.if 0
    .if unknown +
        not read
    .else
        .error "not read"
    .endif
.elseif one == 2
    .byte 3
.elseif one
    .byte 4
.elseif unknown
    .byte 5
.else
    .byte 6
.endif
.long later
.irp name, one, start, later, nothing
    .ifdef \name
        .byte 7
    .endif
    .ifndef \name
        .byte 8
    .endif
.endr
later:
.ifc a b , a b
    .byte 9
.endif
.ifnc a,A
    .byte 10
.endif
.ifc ,
    .byte 11
.endif
.ifeqs "x", "x"
    .byte 12
.endif
.ifnes "x", "y"
    .byte 13
.endif
.ifb
    .byte 14
.endif
.if . - start > 4
    .byte 15
.endif
.byte .amdgcn.gfx_generation_number, .amdgcn.gfx_generation_minor, .amdgcn.gfx_generation_stepping

# 1 "a line marker"
  # a comment at the start of a line
first: # and after a label
    s_nop 1 // after an instruction
    s_nop /* inside
             one */ 2 ; with " and ' and /* in it
/* before */ s_nop 3 /* and after */ /* twice */
a: b : "quoted name": c: s_nop 4
$dollar.dot_9: .Lhidden: s_endpgm
.data
.Byte 0b101, 0B11, 017, 0, 00, 0x1F, 0XaB, 12U, 13L, 14ULL
.byte 'a', ';', '"', '\n', '\\', '\'', ' ', '/'
.ascii "a;b//c/*d*/", "\x41\101\0\t\"\\\b\f\r\n" "joined"
.asciz "", "two"
.string "\x4142\1234"
.quad 0xffffffffffffffff, 18446744073709551615, -9223372036854775808, 1.5, 1e3, .25, 0x1.8p1
.float 1, -1.5, +2.5e-3, 1e-45, 3.4028235e38, 1e39, inf, -inf, nan, -0.0, 0x1p-3, 1.
.float 1.00000005960464477539062500000001
.double 0.1, -2, 4.9e-324, infinity, nan
.long "quoted name"

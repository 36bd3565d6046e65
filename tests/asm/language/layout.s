    s_nop 1
.p2align 4
    s_nop 2
.balign 16, 0
    s_nop 3
.align 16
    s_endpgm
.p2alignl 5, 0xbf9f0000
.fill 3, 4, 0xbf9f0000
.p2align 8,, 8
.section .rodata, #alloc
.byte 1
.balign 4, 0xee
.short 2
.balignw 8, 0x1234
.byte 3
.p2align 4, 0x55, 15
.balign 0
.fill 2
.fill 2, 3, 0x01020304
.fill 1, 8, 7
.fill 0, 4, 1
.zero 3
.space 2, 0xff
.skip 1
.org 0x40, 9
. = . + 2
.uleb128 0, 127, 128, 624485, -1
.sleb128 0, 63, 64, -64, -65, -123456
.uleb128 .Lend - .Lstart
.Lstart:
.sleb128 .Lstart - .Lend
.zero 126
.Lend:
.zero 2f - 1f
.fill 2f - 1f, 2, 5
1: .2byte 1; .4byte is in a comment
.4byte -1
.8byte 2
.int 4294967295
.value -32768
2:
.pushsection .notes.mine, "a", @progbits
.byte 1
.pushsection .data.more
.byte 2
.popsection
.byte 3
.popsection
.byte 4
.section ".odd name", "aw"
.byte 5
.previous
.byte 6
.previous
.byte 7
.section .strings, "aMS", @progbits, 1
.asciz "s"
.section .text.other, "ax", @progbits
.p2align 3
    s_nop 4
.p2align 3
.bss
.zero 5
.balign 8
.long 0
.lcomm mine, 12
.local aligned
.comm aligned, 4, 4
.section .more.zeros, "aw", @nobits
.space 100
.ident "one"
.ident "two"

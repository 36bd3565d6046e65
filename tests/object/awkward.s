; What people write and compilers do not.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.text
.p2align 8
.weak maybe
.set answer, 42
.globl entry
.type entry, @function
entry:
    s_cbranch_scc0 .Linside             ; into the middle of an instruction
    s_cbranch_scc1 1000                 ; out of the section
    s_branch "two words"
    s_mov_b32 s0, 0xbf810000
.Linside = . - 4
.Lback:
    s_getpc_b64 s[0:1]
.Lpc:
    s_nop 0
    s_add_u32 s0, .Ltable - .Lpc, s0
    s_addc_u32 s1, s1, 0
    s_getpc_b64 s[2:3]
.Lfar:
    s_add_u32 s2, s2, (.Lback - .Lfar) & 0xffffffff
    s_addc_u32 s3, s3, (.Lback - .Lfar) >> 32
    s_getpc_b64 s[4:5]
.Lsum:
    s_add_i32 s6, .Lend - .Lsum - 4, 4
    s_add_u32 s4, s4, s6
    s_addc_u32 s5, s5, 0
    s_getpc_b64 s[0:1]
    s_add_u32 s0, s0, .Lwords@rel32@lo+8
    s_addc_u32 s1, s1, .Lwords@rel32@hi+16
"two words":
    .long 0xffffffff
    s_branch .Lback
.Lend:
    s_endpgm
.Ltable:
    .long 0x3f800000, 0xdeadbeef
.type inline_data, @object
inline_data:
    .long 0xbfb00000
.size inline_data, 4
    .byte 1, 2, 3

.rodata
.p2align 6
.type entry.kd, @object
.globl entry.kd
entry.kd:                               ; no directive sets a reserved byte
    .long 0, 0, 0, 1
    .quad entry - entry.kd
    .zero 40
.size entry.kd, 64
.Lwords:
    .long 1, 2, 3
    .asciz "a \"string\"\n\twith\\escapes"
    .byte 7

.data
v1: .quad entry, .Lwords + 4, .Lend, maybe
    .quad v1 + 0

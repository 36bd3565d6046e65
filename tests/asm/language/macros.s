.macro plain
    s_nop 0
.endm
.macro three a, b=7, c:req
    .long \a+0, \b, \c
.endm
.macro spaced a b c=(1 + 2)
    .ascii "<\a|\b|\c>"
.endmacro
.macro rest first, others:vararg
    .long \first
    .ifnb \others
        rest \others
    .endif
.endm
.macro serial
label\@: .long \@, \+
.endm
.macro maker name, value
    .macro \name x
        .long \value + \x
    .endm
.endm
.macro early n
    .if \n == 0
        .exitm
    .endif
    .long \n
    early \n-1
.endm
.macro s_sleep n
    s_nop \n
.endm
.macro .dotted op, operands:vararg
    \op \operands
.endm

    plain
here: plain
    s_sleep 3
    .purgem s_sleep
    s_sleep 3
    .dotted v_add_f32 v1, -|v2|, 1.0 clamp ; not an argument
    .dotted s_load_b64, s[4:5], s[0:1], 8
.data
    three 1, 2, 3
    three ,,4
    three c=5, a=6
    three 1, c = 9
    spaced 1 2 3
    spaced 1 + 2 3 -4
    spaced (1 2) (3, 4)
    spaced a ,b , c
    spaced "x y", "p,q"
    spaced v[1:2] v[3 + 4:5]
    spaced 1<<2 a==b 4
    spaced .a .b 1.5
    spaced x,
    rest 1, 2, 3 + 4, 5
    serial
    serial
    maker add5, 5
    add5 1
    early 3
.macro join2 a, ab
    .ascii "\a\()b \ab"
.endm
    join2 x, y

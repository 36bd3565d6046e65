.data
.altmacro
.macro show a, b
    .ascii "[a|\b|a&b]"
.endm
.macro define n
    name\n = n * 2
.endm
.macro count from, to
    define %from
    .if from < to
        count %(from + 1), to
    .endif
.endm
    show %1+2*3, %-4
    show <one, two>, <!<x!>>
    count 1, 4
    .long name1, name4
.noaltmacro
.macro plain a
    .ascii "a \a"
.endm
    plain x

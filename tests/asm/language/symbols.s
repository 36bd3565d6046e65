.globl exported, outside
.weak maybe, soft
.hidden quiet
.protected exported
.type exported, @function
.type quiet, %object
.equ two, 2
.equiv three, two + 1
exported:
1:  s_branch 1f
    s_cbranch_scc0 1b
1:  s_branch 1b
    s_branch 1f
    s_branch exported
    s_branch 2
1:  s_call_b64 s[0:1], soft
soft:
    s_mov_b32 s0, soft - exported
    s_mov_b32 s0, (done - soft) / 4
    s_mov_b32 s0, done
    s_mov_b32 s0, outside + 4
    s_mov_b32 s0, table
    s_add_u32 s0, s0, table@rel32@lo + 4
    s_addc_u32 s1, s1, table@rel32@hi + 12
    s_add_u32 s0, s0, done@rel32@lo+4
    s_add_u32 s0, s0, undeclared@gotpcrel32@lo + 4
    s_addc_u32 s1, s1, undeclared@gotpcrel32@hi + 12
    s_mov_b32 s0, outside@gotpcrel
    v_mov_b32 v0, table@abs32@lo
    v_add3_u32 v0, v1, v2, table@abs32@hi
    s_mov_b32 s0, table - .
    v_mov_b32 v9, s20
    s_mov_b32 s0, .amdgcn.next_free_vgpr
    s_mov_b32 s0, .amdgcn.next_free_sgpr
.set .amdgcn.next_free_vgpr, 0
    v_mov_b32 v3, 0
    s_mov_b32 s0, .amdgcn.next_free_vgpr
    s_version UC_VERSION_GFX11 | UC_VERSION_W32_BIT
done:
.size exported, done - exported
alias = done - 4
.data
table:
quiet:
    .long three, changing
changing = 1
    .long changing
changing = changing + forward
    .long changing
changing = 50
    .long changing
forward = 10
    .quad table + 3, exported, outside - 1, maybe, alias, .data
    .long done, exported - ., done - table
    .quad outside - ., outside@rel64, outside@abs64
    .byte end - table
    .short -(end - table)
    .long max(1, last, 3), or(1, last), alignto(last, 16), totalnumvgprs(0, last), extrasgprs(1, 0, 0)
.size quiet, end - quiet
end:
last = 40

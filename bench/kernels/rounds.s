; About 100 million wave instructions, in groups that use shared memory, barriers and global memory
; all along. Every round rewrites a group's part of `out`.
; run: --groups 1024 --threads 128 --arg out=u32[131072] --arg in=u32[131072]:random
.target gfx1100
.kernel rounds, out: u32*, in: u32*
.shared ring, 128 * 4
    s_load_b128 s[4:7], args, out
    v_lshlrev_b32 v1, 2, v0
    v_lshl_add_u32 v4, group_x, 9, v1
    v_xor_b32 v5, 0x104, v1
    s_mov_b32 s8, 330
    v_mov_b32 v2, v0
    s_waitcnt lgkmcnt(0)
.Lround:
    global_load_b32 v6, v4, s[6:7]
    ds_store_b32 v1, v2 offset:ring
    s_waitcnt vmcnt(0) lgkmcnt(0)
    s_barrier
    ds_load_b32 v3, v5 offset:ring
    s_waitcnt lgkmcnt(0)
    s_barrier
    s_mov_b32 s9, 9
.Lmix:
    v_mul_lo_u32 v2, 0x9e3779b1, v2
    v_add_nc_u32 v2, v3, v2
    v_lshrrev_b32 v7, 15, v2
    v_xor3_b32 v2, v2, v7, v6
    s_sub_u32 s9, s9, 1
    s_cmp_lg_u32 s9, 0
    s_cbranch_scc1 .Lmix
    global_store_b32 v4, v2, s[4:5]
    s_sub_u32 s8, s8, 1
    s_cmp_lg_u32 s8, 0
    s_cbranch_scc1 .Lround
done:
    s_endpgm

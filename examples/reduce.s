; The sum of 65,536 numbers, in two passes. Groups cannot wait for each other, so each sums its
; own 256 numbers, and a second launch of the same kernel sums their 256 results.
; run: --groups 256 --threads 256 --arg out=u32[256] --arg in=u32[65536]:iota
; run: --groups 1 --threads 256 --arg out=u32[1] --arg in=%out
; expect: out=u32[1]:2147450880
.target gfx1100
.kernel reduce, out: u32*, in: u32*
.shared sums, 256 * 4
.reg thread, v0
.reg slot, v1                           ; this thread's byte offset in `sums`
.reg total, v2
.reg other, v3
.reg active, s8                         ; how many threads still add
    s_load_b128 s[4:7], args, out       ; out in s[4:5], in in s[6:7]
    v_lshlrev_b32 slot, 2, thread
    v_lshl_add_u32 v4, group_x, 10, slot
    s_waitcnt lgkmcnt(0)
    global_load_b32 total, v4, s[6:7]
    s_mov_b32 active, 128
    s_waitcnt vmcnt(0)
    ds_store_b32 slot, total offset:sums

    ; In each round the lower half of the threads adds the upper half's sums to its own.
.Lround:
    s_waitcnt lgkmcnt(0)                ; this wave's store is done,
    s_barrier                           ; and now so is every other wave's
    v_cmpx_gt_u32 active, thread        ; switches off the lanes where this is false
    v_lshl_add_u32 other, active, 2, slot
    ds_load_b32 other, other offset:sums
    s_waitcnt lgkmcnt(0)
    v_add_nc_u32 total, total, other
    ds_store_b32 slot, total offset:sums
    s_lshr_b32 active, active, 1        ; sets scc unless the result is 0
    s_cbranch_scc1 .Lround

    ; Only thread 0 is still on.
    v_lshlrev_b32 v4, 2, group_x
    global_store_b32 v4, total, s[4:5]
    s_endpgm

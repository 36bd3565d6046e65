.target gfx1100
.kernel dot, out: f32*, a: f32*, b: f32*, n: u32
.shared sums, 128 * 4
    s_load_b128 s[4:7], args, out
    s_load_b64 s[8:9], args, b
    s_load_b32 s10, args, n
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    v_mov_b32 v2, 0
    v_cmpx_gt_u32 s10, v0
    global_load_b32 v2, v1, s[6:7]
    global_load_b32 v3, v1, s[8:9]
    s_waitcnt vmcnt(0)
    v_mul_f32 v2, v2, v3
    s_mov_b32 exec_lo, -1                   ; every wave is full
    s_mov_b32 s2, 64
halve:
    ds_store_b32 v1, v2 offset:sums
    s_waitcnt lgkmcnt(0)
    s_barrier
    v_cmpx_gt_u32 s2, v0
    v_lshl_add_u32 v3, s2, 2, v1
    ds_load_b32 v3, v3 offset:sums
    s_waitcnt lgkmcnt(0)
    v_add_f32 v2, v2, v3
    s_lshr_b32 s2, s2, 1                    ; sets scc unless the result is 0
    s_cbranch_scc1 halve
    global_store_b32 v1, v2, s[4:5]         ; only thread 0 is on
    s_endpgm

.target gfx1100
.kernel wmma, c: f32*, a: f16*, bt: f16*, depth: u32
    s_load_b128 s[4:7], args, c             ; c in s[4:5], a in s[6:7]
    s_load_b64 s[8:9], args, bt
    s_load_b32 s10, args, depth
    v_and_b32 v1, 15, v0                    ; the lane, modulo 16
    v_lshrrev_b32 v2, 5, v0                 ; the wave
    s_waitcnt lgkmcnt(0)
    s_lshl_b32 s11, s10, 1                  ; bytes in a row
    v_lshl_add_u32 v3, v2, 4, v1
    v_mul_u32_u24 v3, s11, v3               ; this lane's row of a,
    v_mul_u32_u24 v4, s11, v1               ; and of bt
.irp r, 24, 25, 26, 27, 28, 29, 30, 31
    v_mov_b32 v\r, 0
.endr
deeper:
    global_load_b128 v[8:11], v3, s[6:7]
    global_load_b128 v[12:15], v3, s[6:7] offset:16
    global_load_b128 v[16:19], v4, s[8:9]
    global_load_b128 v[20:23], v4, s[8:9] offset:16
    v_add_nc_u32 v3, 32, v3
    v_add_nc_u32 v4, 32, v4
    s_sub_u32 s10, s10, 16
    s_cmp_lg_u32 s10, 0
    s_waitcnt vmcnt(0)
    v_wmma_f32_16x16x16_f16 v[24:31], v[8:15], v[16:23], v[24:31]
    s_cbranch_scc1 deeper

    v_and_b32 v1, 31, v0
    v_lshlrev_b32 v1, 2, v1
    v_lshl_add_u32 v1, v2, 10, v1
.irp r, 0, 1, 2, 3, 4, 5, 6, 7
    global_store_b32 v1, v[24 + \r], s[4:5] offset:128 * \r
.endr
    s_endpgm
